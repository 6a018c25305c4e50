"""Time from a click to its visible result, in round trips, with latency and rate limits.

Each scenario is set up without latency, and observes the bot only through the fake Discord server.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from random import Random
from statistics import median
from time import monotonic
from typing import Any

import click

from benchmarks.harness import create_bot
from tests.support.fake_discord import gameplay
from tests.support.fake_discord.network import Latency, RateLimits

ROUND_TRIP_SECONDS = 0.3
TIMEOUT_SECONDS = 45
"""A result that is not shown within this time counts as an infinite wait."""
CROWD_SIZE = 40
BUSY_CHANNEL_TABLE_COUNT = 12
QUICK_CLICK_INTERVAL_SECONDS = 0.05
MENU_CLICK_INTERVAL_SECONDS = 0.2
REPEATS = 3


class WaitingBenchmark:
    def __init__(self, discord: Any) -> None:
        self.discord = discord
        self.round_trips: dict[str, list[float]] = defaultdict(list)
        self._server_index = 0

    def create_members(self, count: int) -> list[Any]:
        """Disable latency and rate limits, and return `count` members of an unused server."""
        self.discord.configure_network()
        self._server_index += 1
        names = (f"Player {number:02}" for number in range(count))
        return [self.discord.create_member(name, self._server_index) for name in names]

    async def enable_latency(self) -> None:
        await asyncio.sleep(0.2)  # exclude the last requests of the setup
        self.discord.configure_network(Latency.from_fixed(ROUND_TRIP_SECONDS), RateLimits())

    async def record_wait(self, label: str, interaction: Any, is_shown: Callable[[], Any]) -> None:
        """Record under `label` the round trips from `interaction` until `is_shown()` is true."""
        seconds = inf
        with suppress(TimeoutError):
            await interaction.member.wait_for_messages(is_shown, TIMEOUT_SECONDS)
            seconds = monotonic() - interaction.sent_at
        self.round_trips[label].append(seconds / ROUND_TRIP_SECONDS)

    async def measure_joins(self) -> None:
        host, *guests = self.create_members(CROWD_SIZE)
        table = gameplay.track_table(host, await host.run_command("kniffel", open=True))
        await host.click_button(table, "together")
        await self.enable_latency()
        lobby = table.snapshot
        async with asyncio.TaskGroup() as tasks:
            for guest in guests:
                join, is_shown = (
                    guest.click_button(lobby, "join"),
                    partial(_find_seat_message, guest, table.table_id),
                )
                tasks.create_task(self.record_wait("Join, 40 players", join, is_shown))
                await asyncio.sleep(1 / CROWD_SIZE)
            start = host.click_button(lobby, "start")
            await self.record_wait(
                "Start after them", start, lambda: "join" not in table.snapshot.buttons
            )

    async def measure_rematches(self) -> None:
        members = self.create_members(CROWD_SIZE)
        message, sheets = await gameplay.start_simultaneous_game("kniffel", *members)
        table = gameplay.track_table(members[0], message)
        for member, sheet in zip(members, sheets, strict=True):
            await gameplay.play_until(
                sheet, [member], Random(0), choose=gameplay.choose_fastest_action
            )
        await members[0].wait_for_messages(lambda: "rematch" in table.snapshot.buttons)
        await self.enable_latency()
        async with asyncio.TaskGroup() as tasks:
            for member in members:
                rematch = member.click_button(table, "rematch")
                is_shown = partial(_find_seat_message, member, table.table_id + 1)
                tasks.create_task(self.record_wait("Rematch, 40 players", rematch, is_shown))
                await asyncio.sleep(1 / CROWD_SIZE)

    async def measure_quick_holds(self) -> None:
        [player] = self.create_members(1)
        table = await player.click_button(await player.run_command("kniffel"), "roll")
        await self.enable_latency()
        label, before = "Three quick holds and Roll", table.snapshot

        def is_rolled() -> bool:
            return bool(table.snapshot.ply > before.ply)

        def is_hold_shown(index: int) -> bool:
            return is_rolled() or _is_held(table, index)

        async with asyncio.TaskGroup() as tasks:
            for index in range(3):
                hold = player.click_button(before, f"hold-{index}")
                tasks.create_task(self.record_wait(label, hold, partial(is_hold_shown, index)))
                await asyncio.sleep(QUICK_CLICK_INTERVAL_SECONDS)
            await self.record_wait(label, player.click_button(before, "roll"), is_rolled)

    async def measure_hold_among_menus(self) -> None:
        player, spectator = self.create_members(2)
        table = await player.click_button(await player.run_command("kniffel"), "roll")
        await self.enable_latency()
        menus = []
        for _ in range(10):
            await asyncio.sleep(MENU_CLICK_INTERVAL_SECONDS)
            menus.append(spectator.click_button(table, "menu"))
        hold = player.click_button(table, "hold-0")
        await self.record_wait("A hold among spectators' menus", hold, partial(_is_held, table, 0))
        await asyncio.gather(*menus)

    async def measure_busy_channel(self) -> None:
        """Slow tables post a message for each turn, so 12 exceed the channel's rate limit."""
        members = self.create_members(2 * BUSY_CHANNEL_TABLE_COUNT)
        games = []
        for pair in zip(members[::2], members[1::2], strict=True):
            message = await gameplay.start_game("kniffel", *pair, pace="slow")
            table = gameplay.track_table(pair[0], message)
            player = gameplay.find_current_member(table.snapshot, pair)
            while "roll" in table.snapshot.enabled_actions:
                await gameplay.play_action(player, table, table, "roll")
            games.append((table, pair))
        await self.enable_latency()

        async def pass_turn_and_roll(table: Any, pair: Sequence[Any]) -> None:
            await gameplay.take_turn(gameplay.find_current_member(table.snapshot, pair), table)
            before = table.snapshot
            roll = gameplay.find_current_member(before, pair).click_button(before, "roll")
            await self.record_wait(
                "Roll in a rate-limited channel", roll, lambda: table.snapshot.ply > before.ply
            )

        await asyncio.gather(*(pass_turn_and_roll(*game) for game in games))

    async def measure_maexchen(self) -> None:
        members = self.create_members(2)
        table = gameplay.track_table(members[0], await gameplay.start_game("maexchen", *members))
        await self.enable_latency()
        player, ply = gameplay.find_current_member(table.snapshot, members), table.snapshot.ply
        find_cup = partial(player.find_latest_message, gameplay.get_claim_actions)
        roll = player.click_button(table, "roll")
        await asyncio.gather(
            self.record_wait("Mäxchen roll: table", roll, lambda: table.snapshot.ply > ply),
            self.record_wait("Mäxchen roll: cup", roll, find_cup),
        )
        await asyncio.sleep(2 * ROUND_TRIP_SECONDS)  # the player reads the cup
        cup, ply = find_cup(), table.snapshot.ply
        claim = player.click_button(cup, gameplay.get_claim_actions(cup.snapshot)[0])
        await asyncio.gather(
            self.record_wait("Mäxchen claim: table", claim, lambda: table.snapshot.ply > ply),
            self.record_wait("Mäxchen claim: cup", claim, lambda: not find_cup()),
        )


def _find_seat_message(member: Any, min_table_id: int) -> Any:
    """Return a message of a table from `min_table_id` on that names `member` or has started."""

    def is_seat_shown(snapshot: Any) -> bool:
        is_table = (gameplay.get_shown_table_id(snapshot) or 0) >= min_table_id
        return is_table and (member.name in snapshot.text or "join" not in snapshot.buttons)

    return member.find_latest_message(is_seat_shown)


def _is_held(table: Any, index: int) -> bool:
    return bool(table.snapshot.dice[index].endswith("•"))


async def _run_benchmark(repeats: int) -> dict[str, list[float]]:
    async with create_bot() as bot:
        await bot.start()
        benchmark = WaitingBenchmark(bot.discord)
        for measure in (
            benchmark.measure_joins,
            benchmark.measure_rematches,
            benchmark.measure_quick_holds,
            benchmark.measure_hold_among_menus,
            benchmark.measure_busy_channel,
            benchmark.measure_maexchen,
        ):
            for _ in range(repeats):
                await measure()
        return benchmark.round_trips


def main(repeats: int = REPEATS) -> None:
    round_trips = asyncio.run(_run_benchmark(repeats))
    print(f"Round trips of {1e3 * ROUND_TRIP_SECONDS:.0f} ms from a click to its visible result")
    print(f"{'':<32}{'median':>8}{'worst':>8}{'clicks':>8}")
    for label, samples in round_trips.items():
        print(f"{label:<32}{median(samples):>8.1f}{max(samples):>8.1f}{len(samples):>8}")


@click.command(help=__doc__)
@click.option("--repeats", default=REPEATS, type=click.IntRange(1, 10), help="Runs per scenario.")
def command(repeats: int) -> None:
    main(repeats)


if __name__ == "__main__":
    command()
