"""Runs each tournament's timeouts and outbox in the background, and keeps its card up to date.

A tournament has at most one run at a time. What fails temporarily stays due, and so is retried at
the scheduler's next tick.
"""

import asyncio
import math
from contextlib import suppress
from typing import assert_never

from cogs.common.channel_messages import delete_message
from cogs.common.clocks import get_monotonic_time
from cogs.common.delivery import DeliveryError
from cogs.table.runtime import TableRuntime
from cogs.tournament import threads
from cogs.tournament.messages import TournamentMessages
from cogs.tournament.service import TournamentService
from cogs.tournament.views.formatting import format_thread_name
from cogs.ui.language import use_language
from data.repositories import members, tournaments
from rules.games.base import MIN_SEATS
from rules.table import commands as table_commands
from rules.table.errors import TableNotFoundError
from rules.table.state import Seat
from rules.table.transition import Transition
from rules.tournament import game_tables, outbox
from rules.tournament.commands import Resume, Tick, VoidMatch
from rules.tournament.errors import TournamentError
from rules.tournament.matches import Match
from rules.tournament.record import TournamentRecord

TABLE_BATCH_SIZE = 8
"""How many tables are opened concurrently."""
THREAD_RETRY_DELAY_SECONDS = 10
THREAD_TIMEOUT_SECONDS = 60
"""A table that has no thread this long after the draw is played in the card's channel."""
MAX_TICK_GAP_SECONDS = 30
"""The scheduler skips its ticks while the bot is unreachable, so a longer gap is downtime."""


class TournamentWorker:
    def __init__(
        self, tables: TableRuntime, service: TournamentService, messages: TournamentMessages
    ) -> None:
        self._services = tables.services
        self._table_service = tables.service
        self._service = service
        self._messages = messages
        self._running_ids: set[int] = set()
        self._requested_ids: set[int] = set()
        self._last_tick_at = -math.inf
        self._interrupted_ids: set[int] = set()
        """The tournaments whose entrants could not reach the bot, until they get `Resume`."""

    async def process_due_tournaments(self) -> None:
        reader, now = self._services.db.reader, get_monotonic_time()
        if now - self._last_tick_at > MAX_TICK_GAP_SECONDS:
            self._interrupted_ids.update(await tournaments.find_open_tournament_ids(reader))
        self._last_tick_at = now
        for guild in [guild for guild in self._services.bot.guilds if guild.unavailable]:
            records = await tournaments.find_open_tournaments(reader, guild.id)
            self._interrupted_ids.update(record.id for record in records)
        due_ids = await tournaments.find_due_tournament_ids(reader, self._get_timestamp())
        for tournament_id in {*due_ids, *self._interrupted_ids, *self._requested_ids}:
            self.request_run(tournament_id)

    def handle_table_transition(self, transition: Transition) -> None:
        for table in transition.tables.values():
            if table.tournament_match and table.is_ended and transition.events:
                self.request_run(table.tournament_match.tournament_id)

    def request_run(self, tournament_id: int) -> None:
        self._requested_ids.add(tournament_id)
        if tournament_id not in self._running_ids:
            self._running_ids.add(tournament_id)
            self._services.start_background_task(self._run_tournament(tournament_id))

    async def _run_tournament(self, tournament_id: int) -> None:
        try:
            while tournament_id in self._requested_ids and not self._services.is_shutting_down:
                self._requested_ids.remove(tournament_id)
                if await self._run_step(await self._service.get_record(tournament_id)):
                    self._requested_ids.add(tournament_id)
        except DeliveryError:
            self._requested_ids.add(tournament_id)
        except TournamentError:  # The record is missing, or its snapshot is damaged.
            self._interrupted_ids.discard(tournament_id)
            await self._services.db.run_transaction(tournaments.delete_tournament, tournament_id)
        finally:
            self._running_ids.remove(tournament_id)

    async def _run_step(self, record: TournamentRecord) -> bool:
        """Do the most urgent work for `record`, and return whether more may be due."""
        guild = self._services.bot.get_guild(record.guild_id)
        if guild and guild.unavailable:
            return False
        now = self._get_timestamp()
        tasks = [task for task in record.tasks if outbox.get_due_time(task) <= now]
        # The tables come first, so that a message that keeps failing cannot delay a round.
        openings = [task for task in tasks if isinstance(task, outbox.OpenTable)]
        if record.id in self._interrupted_ids:
            await self._service.execute_command(record.id, Resume())
            self._interrupted_ids.discard(record.id)
        elif record.tournament.due_at is not None and record.tournament.due_at <= now:
            await self._service.execute_command(record.id, Tick())
        elif openings:
            await self._open_tables(record, openings)
        elif tasks:
            await self._run_task(record, tasks[0])
        elif self._messages.needs_edit(record):
            await self._messages.edit_card(record)
        elif record.timeout_at <= now and record.tournament.has_ended:
            await self._services.db.run_transaction(tournaments.delete_tournament, record.id)
            return False
        else:
            return record.timeout_at <= now and await self._void_lost_matches(record)
        return True

    async def _open_tables(self, record: TournamentRecord, tasks: list[outbox.OpenTable]) -> None:
        retry_at = self._get_timestamp() + THREAD_RETRY_DELAY_SECONDS
        attempts: dict[outbox.Task, outbox.Task] = {
            task: outbox.OpenTable(task.table_id, task.attempt_count + 1, retry_at)
            for task in tasks[:TABLE_BATCH_SIZE]
        }
        await self._service.update_record(record.id, lambda latest: latest.replace_tasks(attempts))
        runs = [self._run_task(record, attempt) for attempt in attempts.values()]
        for error in filter(None, await asyncio.gather(*runs, return_exceptions=True)):
            raise error

    async def _run_task(self, record: TournamentRecord, task: outbox.Task) -> None:
        try:
            with suppress(TableNotFoundError):
                await self._dispatch_task(record, task)
        except DeliveryError as error:
            if not error.is_permanent:
                raise
        await self._service.update_record(record.id, lambda latest: latest.remove_task(task))

    async def _dispatch_task(self, record: TournamentRecord, task: outbox.Task) -> None:
        bot, execute_command = self._services.bot, self._table_service.execute_command
        match task:
            case outbox.OpenTable(table_id, attempt_count):
                for match in record.tournament.running_matches:
                    if match.table_id == table_id:
                        await self._open_table(record, match, is_retry=attempt_count > 1)
            case outbox.RemovePlayer(table_id, entrant_index):
                for player in record.tournament.get_players([entrant_index]):
                    await execute_command(table_id, table_commands.RevokeSeat(player.user_id))
            case outbox.CloseTable(table_id):
                await execute_command(table_id, table_commands.CancelMatch())
            case outbox.ArchiveThread(thread_id):
                await threads.archive_thread(bot, thread_id)
            case outbox.PostCheckIn():
                await self._messages.post_check_in(record, task)
            case outbox.EditCard():
                await self._messages.edit_card(record)
            case outbox.RepostCard():
                await self._messages.repost_card(record)
            case outbox.PostCard():
                await self._messages.post_card(record)
            case outbox.DeleteMessage(channel_id, message_id):
                await delete_message(bot, channel_id, message_id)
            case _:
                assert_never(task)

    async def _open_table(self, record: TournamentRecord, match: Match, *, is_retry: bool) -> None:
        if await self._table_service.find_table(match.table_id):
            return
        thread_id = await self._create_thread(record, match, is_retry=is_retry)
        record = await self._service.get_record(record.id)  # A player may have deleted their data.
        seats = []
        for player in game_tables.get_seated_players(record.tournament, match):
            reader = self._services.db.reader
            member = await members.load_member(reader, record.guild_id, player.user_id)
            shows_preview = member is None or member.shows_score_preview
            seats.append(Seat(player.user_id, player.name, player.language, shows_preview))
        if len(seats) < MIN_SEATS:
            await self._service.execute_command(record.id, VoidMatch(match.table_id))
            return
        uptime_seconds = self._services.uptime_clock.get_seconds()
        table = game_tables.create_table(record, match.table_id, seats, thread_id, uptime_seconds)
        await self._table_service.execute_command(table.id, table_commands.OpenMatch(table))

    async def _create_thread(
        self, record: TournamentRecord, match: Match, *, is_retry: bool
    ) -> int | None:
        with use_language(await self._messages.get_language(record)):
            name = format_thread_name(record.tournament, match)
        try:
            return await threads.create_thread(
                self._services.bot, record.channel_id, name, is_retry=is_retry
            )
        except DeliveryError as error:
            has_timed_out = self._get_timestamp() > match.started_at + THREAD_TIMEOUT_SECONDS
            if error.is_permanent or has_timed_out:
                return None
            raise

    async def _void_lost_matches(self, record: TournamentRecord) -> bool:
        """End the matches whose table was deleted as damaged. Return whether there was any."""
        lost_table_ids = [
            match.table_id
            for match in record.tournament.running_matches
            if not await self._table_service.find_table(match.table_id)
        ]
        for table_id in lost_table_ids:
            await self._service.execute_command(record.id, VoidMatch(table_id))
        return bool(lost_table_ids)

    def _get_timestamp(self) -> float:
        return self._services.wall_clock.get_datetime().timestamp()
