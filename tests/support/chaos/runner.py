"""Play many tables while the bot is killed and its requests fail, and count invariant violations.

The seed determines the dice, the players' choices and the faults, but not their timing.
"""

import asyncio
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from math import ceil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from data import database_file
from data.database import Database
from data.repositories.guilds import save_settings
from rules.guild_settings import GuildSettings
from tests.support.chaos.audit import (
    TableAudit,
    contains_child_moves,
    count_outdated_messages,
    find_secrets,
    is_avoidable_failure,
    is_replayable,
)
from tests.support.chaos.disruptions import DISRUPTIONS
from tests.support.chaos.simulated_players import SimulatedPlayers, TableSetup
from tests.support.chaos.simulated_tournament import SimulatedTournament
from tests.support.fake_discord import gameplay, openapi
from tests.support.fake_discord.network import Latency, RateLimits
from tests.support.fake_discord.server import FakeDiscordServer, Fault
from tests.support.polling import wait_until
from tests.support.process import fast_timers
from tests.support.process.bot_process import BotProcess, prepare_solutions_dir

TABLE_SETUPS = [
    *(TableSetup(game, 1, True) for game in ("kniffel", "knobel", "schocken", "maexchen")),
    *(TableSetup(game, 2, False) for game in ("kniffel", "schocken")),
    *(TableSetup(game, 2, True) for game in ("knobel", "schocken")),  # pub Schocken
    TableSetup("maexchen", 3, True),
    TableSetup("maexchen", 2, False),
    TableSetup("kniffel", 4, False, is_simultaneous=True),
    TableSetup("knobel", 2, True, is_simultaneous=True),
]
SERVERS, SHARDS, MAX_CONCURRENT_TABLES = 6, 2, 40
TOURNAMENT_GAMES = ("maexchen", "schocken")
TABLES_PER_TOURNAMENT = 50
SHORT_TIMEOUT_SERVER_COUNT = 4
"""These servers have a turn timeout of one second, which triggers reminders."""
CLEANUP_TIMEOUT_SECONDS = 90
FAULT_RATE = 0.03
FAULTS = [
    *({"status": status} for status in (429, 500, 503)),
    {"status": 502, "after_processing": True},
    {"drop": True},
    {"drop": True, "after_processing": True},
    {"delay": 0.4},
    {"delay": 3.1},
    {"delay": 1.8, "after_processing": True},
]
MESSAGE_ROUTES = (
    "create_response",
    "create_follow_up",
    "edit_response",
    "delete_response",
    "create_message",
    "edit_message",
    "delete_message",
    "list_messages",
    "create_thread",
    "list_active_threads",
)
VIOLATION_KINDS = (
    "shown moves lost",
    "moves doubled",
    "tables stuck",
    "tables with more than one message",
    "reminders left behind",
    "rolls leaked",
    "invalid payloads",
    "logs that do not replay to their snapshot",
    "results not stored exactly once",
    "tournaments stuck",
    "rounds drawn twice",
    "tournament results lost or doubled",
    "threads or mentions repeated",
    "unexpected errors",
)
REALISTIC_VIOLATION_KINDS = (
    "failed interactions that had an effect",
    "messages older than the stored state",
)
"""Always counted, but they fail only a realistic run."""
THREAD_TABLE_INTERVAL = 5
DISRUPTION_INTERVAL_SECONDS = 5


class ChaosRun:
    def __init__(self, bot, tables, seed, is_realistic):
        self.bot, self.discord, self.is_realistic = bot, bot.discord, is_realistic
        self.rng = Random(seed)
        self.is_up = asyncio.Event()
        self.groups = [
            SimulatedPlayers(
                bot, setup, self._choose_channel(number), Random(f"{seed}/{number}"), self.is_up
            )
            for number, setup in enumerate(islice(cycle(TABLE_SETUPS), tables))
        ]
        self.tournaments = [
            SimulatedTournament(
                bot,
                game,
                self.discord.channels.get_default_channel(guild_id),
                Random(f"{seed}/{guild_id}"),
                self.is_up,
            )
            for guild_id, game in zip(
                self.discord.gateway.guild_ids[: ceil(tables / TABLES_PER_TOURNAMENT)],
                cycle(TOURNAMENT_GAMES),
                strict=False,
            )
        ]
        self._restart_lock = asyncio.Lock()
        self.finished_count = 0
        self.responses_until_kill = None
        """The number of interaction responses after which the bot is killed."""
        self.statistics = Counter()
        self.violations = dict.fromkeys(VIOLATION_KINDS + REALISTIC_VIOLATION_KINDS, 0)

    @property
    def fatal_violations(self):
        kinds = self.violations if self.is_realistic else VIOLATION_KINDS
        return {kind: self.violations[kind] for kind in kinds if self.violations[kind]}

    async def run_chaos(self, kills):
        await self._shorten_turn_timeout()
        self.discord.inject_fault = self._inject_request_fault
        await self.bot.start()
        self.is_up.set()
        waiting = iter(self.groups)
        async with asyncio.TaskGroup() as task_group:
            for _ in range(MAX_CONCURRENT_TABLES):
                task_group.create_task(self._play_sequentially(waiting))
            for tournament in self.tournaments:
                task_group.create_task(tournament.play_tournament(self._restart_between_rounds))
            if self.is_realistic:
                task_group.create_task(self._inject_disruptions())
            for number in range(kills):
                await self._kill_and_restart(
                    min_finished_count=0.9 * len(self.groups) * number / kills
                )
        with suppress(TimeoutError):  # a timeout appears as a violation below
            await wait_until(self.bot.has_no_unconfirmed_posts, CLEANUP_TIMEOUT_SECONDS)
            await wait_until(self.bot.has_no_due_tables, CLEANUP_TIMEOUT_SECONDS)
        assert await self.bot.stop() == 0
        self._count_violations()

    def _choose_channel(self, table_number):
        channels = self.discord.channels
        channel = channels.get_default_channel(
            self.discord.gateway.guild_ids[table_number % SERVERS]
        )
        is_in_thread = self.is_realistic and table_number % THREAD_TABLE_INTERVAL == 0
        return channels.create_thread(channel) if is_in_thread else channel

    async def _inject_disruptions(self):
        for disrupt in cycle(self.rng.sample(DISRUPTIONS, len(DISRUPTIONS))):
            await asyncio.sleep(DISRUPTION_INTERVAL_SECONDS)
            if self.finished_count == len(self.groups):
                return
            self.statistics["disruptions"] += 1
            await disrupt(self.discord, self.rng.choice(self.groups).spectator.channel)

    async def _shorten_turn_timeout(self):
        database_file.prepare_database(self.bot.database)
        async with await Database.open_file(self.bot.database) as db:
            for guild_id in self.discord.gateway.guild_ids[:SHORT_TIMEOUT_SERVER_COUNT]:
                settings = GuildSettings(turn_seconds=1)
                await db.run_transaction(
                    lambda connection, id_=guild_id, settings=settings: save_settings(
                        connection, id_, settings
                    )
                )

    async def _play_sequentially(self, groups):
        for group in groups:
            await group.play_game()
            self.finished_count += 1

    def _inject_request_fault(self, request):
        if request.route == "create_response" and self.responses_until_kill:
            self.responses_until_kill -= 1
            if not self.responses_until_kill:
                self._mark_pending_interactions()
                self.bot.process.kill()  # worst case: this response is still displayed
        if request.route in MESSAGE_ROUTES and self.rng.random() < FAULT_RATE:
            self.statistics["failed or slow requests"] += 1
            return Fault(**self.rng.choice(FAULTS))

    async def _kill_and_restart(self, min_finished_count):
        await wait_until(lambda: self.finished_count >= min_finished_count, timeout_seconds=600)
        async with self._restart_lock:
            await self._wait_for_kill_moment()
            await self._restart_bot()

    async def _restart_between_rounds(self):
        async with self._restart_lock:
            await self._restart_bot()

    async def _wait_for_kill_moment(self):
        await self._inject_random_fault()
        self.responses_until_kill = self.rng.randint(1, 60)
        with suppress(TimeoutError):  # on timeout, kill at an arbitrary moment
            await wait_until(
                lambda: not self.responses_until_kill, timeout_seconds=self.rng.uniform(0, 1)
            )
        self.responses_until_kill = None

    async def _restart_bot(self):
        self.is_up.clear()
        self._mark_pending_interactions()
        await self.bot.kill()
        self.statistics["kills"] += 1
        self.violations["shown moves lost"] += self._count_unsaved_moves()
        await self.bot.start()
        self.is_up.set()

    async def _inject_random_fault(self):
        gateway, sample = self.discord.gateway, self.rng.random()
        if sample < 0.2:
            self.statistics["gateway reconnects"] += 1
            self.rng.choice((gateway.abort_connections, gateway.request_reconnect))()
            await wait_until(lambda: gateway.is_connected)
        elif sample < 0.3:
            self.statistics["locked databases"] += 1
            with self.bot.lock_database():
                await asyncio.sleep(1.2)

    def _mark_pending_interactions(self):
        for interaction in self.discord.rest.interactions.values():
            if interaction.acknowledgement_seconds is None and not interaction.has_failed:
                interaction.is_disrupted = True

    def _get_all_groups(self):
        return [*self.groups, *(group for each in self.tournaments for group in each.groups)]

    def _load_plies(self):
        return dict(self.bot.fetch_rows("SELECT id, coalesce(snapshot ->> 'ply', 0) FROM tables"))

    def _count_unsaved_moves(self):
        stored = self._load_plies()
        snapshots = [
            snapshot for group in self._get_all_groups() for snapshot in group.get_snapshots()
        ]
        return sum(snapshot.ply > stored.get(snapshot.table_id, 0) for snapshot in snapshots)

    def _count_violations(self):
        violations, log = self.violations, self.bot.log
        violations["invalid payloads"] = len(self.discord.invalid_payloads)
        violations["rolls leaked"] = len(find_secrets(log))
        violations["unexpected errors"] = log.count("Traceback")
        rest, plies = self.discord.rest, self._load_plies()
        public = [message for message in rest.messages.values() if not message.ephemeral_recipient]
        violations["messages older than the stored state"] = count_outdated_messages(public, plies)
        violations["failed interactions that had an effect"] = sum(
            interaction.id in plies  # a table has the id of the interaction that created it
            for interaction in rest.interactions.values()
            if is_avoidable_failure(interaction)
        )
        for tournament in self.tournaments:
            self.statistics["tournaments"] += 1
            for kind, count in tournament.count_violations().items():
                violations[kind] += count
        for group in self._get_all_groups():
            if group.is_stuck:
                print(group.describe_state())
                violations["tables stuck"] += 1
            else:
                self._audit_group(group)

    def _audit_group(self, group):
        table, log = self.bot.load_table(group.find_snapshot().table_id)
        self.statistics["moves"] += len(log)
        self.statistics["interactions"] += len(group.interactions)
        self.violations["logs that do not replay to their snapshot"] += not is_replayable(
            table, log
        )
        messages = _collect_messages(group, table.id)
        if group.setup.is_simultaneous:
            self.statistics["simultaneous games"] += 1
            child_ids = self.bot.fetch_rows(
                "SELECT id FROM tables WHERE snapshot ->> 'part_of' = ?", table.id
            )
            assert len(child_ids) == len(table.seats)
            for child in (self.bot.load_table(id_) for (id_,) in child_ids):
                self.violations["shown moves lost"] += not contains_child_moves(table, log, *child)
                self._audit_moves(TableAudit(*child, messages, group.clicks))
        else:
            self._audit_moves(TableAudit(table, log, messages, group.clicks))
        self._audit_channel(
            table, [message for message in messages if not message.ephemeral_recipient]
        )
        if not table.tournament_match:
            self._audit_results(group, table)

    def _audit_moves(self, audit):
        self.violations["shown moves lost"] += audit.count_lost_moves()
        self.violations["moves doubled"] += audit.count_duplicate_moves()
        self.violations["rolls leaked"] += audit.count_leaked_rolls()
        failed_count = audit.count_failed_clicks_with_effect()
        self.violations["failed interactions that had an effect"] += failed_count

    def _audit_channel(self, table, public):
        copies = [
            message
            for message in public
            if gameplay.get_shown_table_id(message.snapshot) == table.id
        ]
        reminders = [message for message in public if message not in copies]
        self.statistics["reposts"] += len(copies) - 1
        self.statistics["reminders"] += len(reminders)
        if len(remaining := [message for message in copies if not message.is_deleted]) > 1:
            print(
                *(f"Copy {copies.index(message)}: {message.text}" for message in remaining),
                sep="\n",
            )
            self.violations["tables with more than one message"] += 1
        self.violations["reminders left behind"] += sum(
            not message.is_deleted for message in reminders
        )

    def _audit_results(self, group, table):
        for member in group.members:  # each member plays exactly one game
            results = self.bot.fetch_rows(
                "SELECT table_id FROM results WHERE user_id = ?", member.id
            )
            listed = self.bot.fetch_rows("SELECT games FROM entries WHERE user_id = ?", member.id)
            is_once = results == [(table.id,)] and all(games <= 1 for (games,) in listed)
            self.violations["results not stored exactly once"] += not is_once


def _collect_messages(group, table_id):
    """Return the ephemeral messages of `group` and the public ones of `table_id`, even deleted."""
    return [
        message
        for message in group.bot.discord.rest.messages_by_channel[group.spectator.channel_id]
        if any(
            message.ephemeral_recipient is member for member in (*group.members, group.spectator)
        )
        or (not message.ephemeral_recipient and f":{table_id}:" in str(message.snapshot.rows))
    ]


async def run_chaos(home, solutions_dir, tables, kills, seed, is_realistic=False):
    network = {"latency": Latency(rng=Random(seed)), "rate_limits": RateLimits()}
    async with (
        FakeDiscordServer(SERVERS, SHARDS, **(network if is_realistic else {})) as discord,
        BotProcess(discord, home, solutions_dir, str(seed), fast_timers.PROGRAM) as bot,
    ):
        chaos = ChaosRun(bot, tables, seed, is_realistic)
        await chaos.run_chaos(kills)
    return chaos


@click.command(help=__doc__)
@click.option("--tables", default=200, show_default=True, type=click.IntRange(min=1))
@click.option("--kills", default=100, show_default=True, type=click.IntRange(min=0))
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--realistic/--instant",
    "is_realistic",
    default=True,
    show_default=True,
    help="With or without latency, rate limits, threads, outages, permission changes and AutoMod.",
)
def main(tables, kills, seed, is_realistic):
    with TemporaryDirectory() as home:
        chaos = asyncio.run(
            run_chaos(Path(home), prepare_solutions_dir(), tables, kills, seed, is_realistic)
        )
    summary = ", ".join(f"{count:,} {label}" for label, count in sorted(chaos.statistics.items()))
    print(f"Seed {seed}: {tables} tables, {summary}")
    if not openapi.is_available():
        print("DISCORD_OPENAPI is not set, so payloads were checked against the limits only.")
    for label, count in chaos.violations.items():
        print(f"{count:>5} {label}")
    if chaos.fatal_violations:
        errors = chaos.bot.log.partition("Traceback")[2][:3000]
        raise click.ClickException(
            "\n".join(
                ["The chaos run found violations.", *chaos.discord.invalid_payloads[:5], errors]
            )
        )


if __name__ == "__main__":
    main()
