"""Simulated guests, who fill the demo's tournaments and play their seats."""

from collections.abc import Sequence
from contextlib import suppress

from discord.ext import commands

from bot.client import Wirtshaus
from cogs.common.scheduling import start_periodic_task
from data.repositories import tournaments
from rules.table.commands import MakeMove
from rules.table.errors import CommandError
from rules.table.state import Running, Simultaneous, Table
from rules.tournament.commands import Join
from rules.tournament.handlers.entrants import get_present_indices
from rules.tournament.phases import CheckIn, SignUp
from rules.tournament.record import TournamentRecord
from rules.tournament.state import Player
from rules.wirt.advisor import Level

GUEST_NAMES = (
    *("Doris", "Emil", "Frieda", "Gustav", "Heike", "Ingo"),
    *("Karin", "Lutz", "Moni", "Norbert", "Otti"),
)
TURN_INTERVAL_SECONDS = 1


class GuestsCog(commands.Cog):
    def __init__(self, bot: Wirtshaus) -> None:
        self.players: Sequence[Player] = ()
        """Set once the guild has its members."""
        self._bot = bot

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self._task = start_periodic_task(TURN_INTERVAL_SECONDS, self._play_turns, "the guests")

    async def cog_unload(self) -> None:
        self._task.cancel()

    async def _play_turns(self) -> None:
        bot = self._bot
        for tournament_id in await tournaments.find_open_tournament_ids(bot.services.db.reader):
            record = await bot.tournaments.service.get_record(tournament_id)
            if isinstance(record.tournament.phase, SignUp | CheckIn):
                await self._join_tournament(record)
            for match in record.tournament.running_matches:
                table = await bot.tables.service.find_table(match.table_id)
                if table and table.messages.message_id:
                    with suppress(CommandError):  # A person has changed the table meanwhile.
                        await self._play_table(table)

    async def _join_tournament(self, record: TournamentRecord) -> None:
        tournament = record.tournament
        present_indices = get_present_indices(tournament)
        for player in self.players:
            index = tournament.find_entrant_index(player.user_id)
            if index is None or (
                tournament.entrants[index].is_entered and index not in present_indices
            ):
                await self._bot.tournaments.service.execute_command(record.id, Join(player))
                self._bot.tournaments.worker.request_run(record.id)

    async def _play_table(self, table: Table) -> None:
        """Keep pace with the people at `table` or, if none is playing, finish the game."""
        if isinstance(table.phase, Simultaneous):
            children = await self._bot.tables.service.get_tables(table.phase.child_table_ids)
            turn_counts = [
                each.position.rounds_played for each in children if self._has_person(each)
            ]
            for child in children:
                while self._is_guests_turn(child) and all(
                    child.position.rounds_played <= turn_count for turn_count in turn_counts
                ):
                    child = await self._make_move(child)
        elif self._is_guests_turn(table):
            seat_index = table.position.current_seat
            while self._is_guests_turn(table) and (
                table.position.current_seat == seat_index or not self._has_person(table)
            ):
                table = await self._make_move(table)

    async def _make_move(self, table: Table) -> Table:
        tables, position = self._bot.tables, table.position
        view = position.get_player_view(position.current_seat)
        move = tables.services.wirt.choose_move(view, Level.AZUBI, tables.rng)
        command = MakeMove(table.current_seat.user_id, table.ply, move)
        return (await tables.service.execute_command(table.id, command)).get_table(table.id)

    def _is_guests_turn(self, table: Table) -> bool:
        return isinstance(table.phase, Running) and self._is_guest(table.current_seat.user_id)

    def _has_person(self, table: Table) -> bool:
        return not table.is_ended and not all(
            self._is_guest(table.seats[index].user_id) or table.position.is_eliminated(index)
            for index in table.human_seat_indices
        )

    def _is_guest(self, user_id: int) -> bool:
        return any(player.user_id == user_id for player in self.players)
