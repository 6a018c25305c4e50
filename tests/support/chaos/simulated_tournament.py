"""The entrants of one chaos run tournament, and the audit of its messages and its results."""

import asyncio
from collections import Counter
from contextlib import suppress

import msgspec

from rules.tournament.phases import Finished, SignUp
from rules.tournament.record import TournamentRecord
from tests.support.chaos.simulated_players import (
    MAX_ATTEMPTS,
    RESPONSE_WAIT_SECONDS,
    SimulatedPlayers,
    TableSetup,
)
from tests.support.fake_discord import gameplay
from tests.support.fake_discord.member import Member
from tests.support.polling import wait_until

NAMES = ("Anna", "Ben", "Cleo", "Dirk", "Emma", "Finn", "Gerd")
ROUND_COUNT = 2
ROUND_TIMEOUT_SECONDS = 120


class MatchPlayers(SimulatedPlayers):
    """The players of a table that a tournament has opened."""

    def __init__(self, bot, table, entrants, rng, is_up):
        channel = bot.discord.channels[table.messages.channel_id]
        super().__init__(bot, TableSetup(table.game, 0, False), channel, rng, is_up)
        self.members = [
            member.enter_channel(channel)
            for member in entrants
            if member.id in table.active_user_ids
        ]
        self.table_id = table.id
        self._command_ids = {table.id}


class SimulatedTournament:
    def __init__(self, bot, game, channel, rng, is_up):
        self.bot, self.game, self.channel, self.rng, self.is_up = bot, game, channel, rng, is_up
        self.members = [Member(bot.discord, name, channel.guild_id, channel.id) for name in NAMES]
        self.groups = []
        self.is_stuck = False

    def load_record(self):
        sql = "SELECT snapshot FROM tournaments WHERE guild_id = ?"
        rows = self.bot.fetch_rows(sql, self.channel.guild_id)
        return msgspec.json.decode(rows[0][0], type=TournamentRecord) if rows else None

    async def play_tournament(self, restart_bot):
        """Play to the podium, and await `restart_bot()` as each round ends."""
        try:
            await self._start_tournament()
            for round_index in range(ROUND_COUNT):
                matches = await wait_until(
                    lambda index=round_index: self._find_opened_matches(index),
                    ROUND_TIMEOUT_SECONDS,
                )
                await asyncio.gather(*map(self._play_match, matches))
                await restart_bot()
            await wait_until(self._is_settled, ROUND_TIMEOUT_SECONDS)
        except TimeoutError:
            print(self.load_record())
            self.is_stuck = True

    def count_violations(self):
        if self.is_stuck:
            return {"tournaments stuck": 1}
        record, discord = self.load_record(), self.bot.discord
        drawn_ids = {match.table_id for match in record.tournament.all_matches}
        sql = "SELECT id FROM tables WHERE snapshot ->> '$.tournament_match.tournament_id' = ?"
        opened_ids = {table_id for (table_id,) in self.bot.fetch_rows(sql, record.id)}
        threads = discord.channels.get_threads(record.guild_id)
        podiums = [
            message
            for message in discord.rest.messages_by_channel[self.channel.id]
            if message.snapshot.content.startswith("Cheers to")
        ]
        name_counts = Counter(thread.name for thread in threads if "Round" in thread.name)
        repeated_thread_count = name_counts.total() - len(name_counts)
        return {
            "rounds drawn twice": len(drawn_ids ^ opened_ids),
            "tournament results lost or doubled": self._count_wrong_results(record),
            "threads or mentions repeated": repeated_thread_count
            + len(podiums[1:])
            + sum(map(_count_repeated_calls, self.groups)),
        }

    async def _start_tournament(self):
        organizer = self.members[0]
        await self._retry_until(
            self.load_record,
            lambda: organizer.run_command("tournament", game=self.game, rounds=ROUND_COUNT),
        )
        await self._retry_until(self._find_card, lambda: organizer.run_command("tournament"))
        for member in self.members:
            await self._retry_until(
                lambda member=member: self._has_joined(member),
                lambda member=member: member.click_button(self._find_card(), "join"),
            )
        await self._retry_until(
            lambda: not isinstance(self.load_record().tournament.phase, SignUp),
            lambda: organizer.click_button(self._find_card(), "start"),
        )

    async def _retry_until(self, condition, act):
        for _ in range(MAX_ATTEMPTS):
            await self.is_up.wait()
            if condition():
                return
            act()
            with suppress(TimeoutError):
                await wait_until(condition, RESPONSE_WAIT_SECONDS)
        raise TimeoutError

    async def _play_match(self, match):
        table, _log = self.bot.load_table(match.table_id)
        group = MatchPlayers(self.bot, table, self.members, self.rng, self.is_up)
        self.groups.append(group)
        with suppress(TimeoutError):  # Without a message, the players run /table.
            await wait_until(group.find_snapshot, RESPONSE_WAIT_SECONDS)
        await group.play_game()

    def _find_card(self):
        return self.members[0].find_latest_message(
            lambda snapshot: (
                gameplay.is_tournament_card(snapshot) and not snapshot.message.ephemeral_recipient
            )
        )

    def _has_joined(self, member):
        return self.load_record().tournament.find_entrant_index(member.id) is not None

    def _find_opened_matches(self, round_index):
        rounds = self.load_record().tournament.rounds
        matches = rounds[round_index].matches if round_index < len(rounds) else ()
        sql = "SELECT 1 FROM tables WHERE id = ?"
        return all(self.bot.fetch_rows(sql, match.table_id) for match in matches) and matches

    def _is_settled(self):
        record = self.load_record()
        return isinstance(record.tournament.phase, Finished) and record.due_at > 0

    def _count_wrong_results(self, record):
        """Count the matches whose places differ from those that the game itself has stored."""
        wrong_count = 0
        for match in record.tournament.all_matches:
            players = record.tournament.get_players(match.entrant_indices)
            places = [
                (each.user_id, result.place)
                for each, result in zip(players, match.results, strict=False)
            ]
            sql = "SELECT user_id, place FROM results WHERE table_id = ?"
            wrong_count += sorted(places) != sorted(self.bot.fetch_rows(sql, match.table_id))
        return wrong_count


def _count_repeated_calls(group):
    """Count the messages after the first that mention all players of the table of `group`."""
    calls = [
        message
        for message in group.bot.discord.rest.messages_by_channel[group.spectator.channel_id]
        if len(message.mentioned_user_ids) > 1
        and gameplay.get_shown_table_id(message.snapshot) == group.table_id
    ]
    return len(calls[1:])
