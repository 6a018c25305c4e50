"""Drives a tournament in SimCord through its command and its buttons."""

from collections import Counter
from random import Random

import simcord

from data.repositories import tables, tournaments
from rules.tournament.game_tables import TIME_LIMIT_SECONDS
from rules.tournament.schedule import PAUSE_SECONDS
from rules.wirt.advisor import Level
from tests.support.harness import MessageHandle


class TournamentHarness:
    def __init__(self, harness):
        self.harness, self.id = harness, None

    async def open_sign_up(self, game, player_count, **options):
        """Open a tournament as Anna, and let the next members join."""
        harness = self.harness
        harness.members += [
            harness.add_member(f"Guest {number}")
            for number in range(len(harness.members), player_count)
        ]
        await harness.run_command(harness.anna, "tournament", game=game, **options)
        [(self.id,)] = await harness.query_database("SELECT max(id) FROM tournaments")
        await self.join_members(harness.members[1:player_count])

    async def start_tournament(self, game, player_count, **options):
        await self.open_sign_up(game, player_count, **options)
        await self.click_card(self.harness.anna, "start")

    async def join_members(self, members):
        for member in members:
            await self.click_card(member, "join")

    async def load_record(self):
        return await tournaments.load_tournament(self.harness.services.db.reader, self.id)

    async def get_card(self):
        record = await self.load_record()
        return self._get_message(record.channel_id, record.card_message_id)

    async def click_card(self, member, action):
        return await self.click_button(member, await self.get_card(), action)

    async def click_button(self, member, message, action):
        return await self.harness.click_button(member, message, self.get_custom_id(action))

    def get_custom_id(self, action):
        return f"tournament:{self.id}:{action}"

    async def load_running_tables(self):
        matches = (await self.load_record()).tournament.running_matches
        table_ids = [match.table_id for match in matches]
        return await tables.load_tables(self.harness.services.db.reader, table_ids)

    def get_table_message(self, table):
        message = self._get_message(table.messages.channel_id, table.messages.message_id)
        self.harness.table_ids[message.id] = table.id
        return message

    def get_member(self, user_id):
        return next(member for member in self.harness.members if member.id == user_id)

    async def play_round(self):
        """Let every player make a move, and the Azubi finish the games at the time limit."""
        harness = self.harness
        for table in await self.load_running_tables():
            if table.config.is_simultaneous:
                for member in map(self.get_member, table.active_user_ids):
                    await harness.click_button(
                        member, await self.click_card(member, "table"), "roll"
                    )
            else:
                await self._play_first_moves(table)
        await harness.advance_clock(TIME_LIMIT_SECONDS + 5)

    async def play_until_end(self):
        while not (await self.load_record()).tournament.has_ended:
            await self.play_round()
            await self.harness.env.advance_time(PAUSE_SECONDS + 5)

    async def _play_first_moves(self, table):
        moved_indices = set()

        def choose_move(view):
            moved_indices.add(view.current_seat)
            return self.harness.wirt.choose_move(view, Level.AZUBI, Random(0))

        await self.harness.play_game(
            self.get_table_message(table),
            until=lambda table: len(moved_indices) == len(table.seats),
            choose=choose_move,
        )

    async def count_points(self, table_ids):
        """Recount each user's points at `table_ids` from the stored places of the games."""
        points = Counter()
        for table_id in table_ids:
            query = f"SELECT user_id, place FROM results WHERE table_id = {table_id}"
            places = dict(await self.harness.query_database(query))
            for user_id, place in places.items():
                others = [other for other_id, other in places.items() if other_id != user_id]
                beaten_count = sum((other > place) + (other == place) / 2 for other in others)
                points[user_id] += 12 * beaten_count / len(others)
        return dict(points)

    def _get_message(self, channel_id, message_id):
        env = self.harness.env
        stored = env.backend.get_message(channel_id, message_id)
        return MessageHandle(self.harness, simcord.ResponseMessage(env, stored))


async def finish_tournament(harness):
    """Play one round of Mäxchen with Anna, Ben and Clara."""
    tournament = TournamentHarness(harness)
    await tournament.start_tournament("maexchen", 3, rounds=1)
    await tournament.play_round()
