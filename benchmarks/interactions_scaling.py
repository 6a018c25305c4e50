"""Memory, startup time and disk usage by the number of tables, clicks and servers."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import islice
from random import Random
from statistics import mean, median
from time import monotonic
from typing import Any, NamedTuple

from benchmarks import synthetic_data
from benchmarks.harness import (
    MEGABYTE,
    SoloPlayer,
    create_bot,
    get_cpu_seconds,
    get_memory_bytes,
    run_concurrently,
    wait_until_ready,
)
from tests.support.fake_discord import gameplay
from tests.support.polling import wait_until
from tests.support.process.bot_process import STARTUP_TIMEOUT_SECONDS

SOURCE_TABLES_PER_GAME = 5
REPEATS = 7


class TableCopy(NamedTuple):
    """A database copy of a running table, which shares the message of its source table."""

    id: int
    model: SoloPlayer
    snapshot: Any

    async def click_button(self) -> None:
        action = gameplay.choose_action(self.snapshot, Random(self.id))
        custom_id = f"{self.model.game}:{self.id}:{self.snapshot.ply}:{action}"
        response = await self.model.member.send_custom_id(self.snapshot, custom_id)
        assert response is self.snapshot.message, response.text


async def measure_startup(_games: Sequence[str], quick: bool) -> None:
    print("Start-up, to the login")
    async with create_bot(solved=quick) as bot:
        started_at = monotonic()
        login_seconds = await _measure_login_seconds(bot)
        command = bot.discord.create_member("Player").run_command("kniffel")
        await wait_until(lambda: command.responses, STARTUP_TIMEOUT_SECONDS)
        if not quick:
            response_seconds = monotonic() - started_at
            print(f"  first: {login_seconds:.1f} s, and {response_seconds:.1f} s to a game")
        durations = [await _measure_start_after_stop(bot) for _ in range(REPEATS)]
        print(f"  later: {median(durations):.2f} s")
        await wait_until_ready(bot)
        print(f"  idle memory: {get_memory_bytes(bot) / MEGABYTE:.0f} MB")


async def measure_table_memory(games: Sequence[str], quick: bool) -> None:
    count = 1000 if quick else 3000
    print(f"Memory for a live table, from clicking {count:,} stored ones")
    for game in games:
        async with create_bot() as bot:
            copies = await _store_copies(bot, [game], 3 * count)
            await bot.start()
            await run_concurrently(
                copies[count:], TableCopy.click_button
            )  # warm up the database caches
            before = get_memory_bytes(bot)
            await run_concurrently(copies[:count], TableCopy.click_button)
            print(f"  {game:<9}{(get_memory_bytes(bot) - before) / count / 1000:.1f} KB")


async def measure_memory_growth(games: Sequence[str], quick: bool) -> None:
    clicks_per_table = 25 if quick else 250
    async with create_bot() as bot:
        await bot.start()
        players = [SoloPlayer(bot, games[number % len(games)], number) for number in range(200)]
        await run_concurrently(players, SoloPlayer.advance_to_random_stage)
        await run_concurrently(players, lambda player: player.play_actions(clicks_per_table // 10))
        warm = get_memory_bytes(bot)
        await run_concurrently(players, lambda player: player.play_actions(clicks_per_table))
        print(
            f"Memory growth over {clicks_per_table * len(players):,} clicks, once warm: "
            f"{(get_memory_bytes(bot) - warm) / MEGABYTE:+.1f} MB on {warm / MEGABYTE:.0f} MB"
        )


async def measure_stored_tables(games: Sequence[str], quick: bool) -> None:
    few, many = 1000, 10_000 if quick else 100_000
    print(f"{many:,} stored tables against {few:,}, half of them finished")
    async with create_bot() as small, create_bot() as large:
        unloaded = {}
        for bot, count in ((small, few), (large, many)):
            copies = await _store_copies(bot, games, count // 2, finished=count // 2)
            unloaded[bot] = iter(Random(0).sample(copies, few // 2))
            await bot.start()

        async def click_sequentially(bot: Any) -> float:
            before, copies = get_cpu_seconds(bot), list(islice(unloaded[bot], few // 2 // REPEATS))
            for copy in copies:
                await copy.click_button()
            return (get_cpu_seconds(bot) - before) / len(copies)

        await _compare_bots("start-up", _measure_start_after_stop, small, large)
        await _compare_bots("start-up after a crash", _measure_start_after_crash, small, large)
        await asyncio.gather(wait_until_ready(small), wait_until_ready(large))
        idle = (get_memory_bytes(large) - get_memory_bytes(small)) / (many - few)
        disk = (large.database.stat().st_size - small.database.stat().st_size) / (many - few)
        await _compare_bots(
            "CPU for a click that loads its table", click_sequentially, small, large
        )
    print(f"  memory for an idle table: {idle:z.0f} bytes")
    print(f"  disk for a table, with its indexes: {disk:,.0f} bytes")


async def measure_row_sizes(games: Sequence[str], _quick: bool) -> None:
    print("A finished table's row on disk")
    async with create_bot() as bot:
        await bot.start()
        for game in games:
            sql = (
                "SELECT length(snapshot), length(log_tail) + (SELECT total(length(steps)) "
                "FROM log_segments WHERE table_id = tables.id) FROM tables WHERE id = ?"
            )
            players = [
                await _play_finished_game(bot, game, number)
                for number in range(SOURCE_TABLES_PER_GAME)
            ]
            sizes = [bot.fetch_rows(sql, player.table.snapshot.table_id)[0] for player in players]
            snapshot, log = map(mean, zip(*sizes, strict=True))
            print(f"  {game:<9}{snapshot:,.0f} bytes of snapshot, {log:,.0f} of log")


async def measure_many_servers(games: Sequence[str], quick: bool) -> None:
    servers, shards = (1000, 2) if quick else (5000, 5)
    async with create_bot(servers, shards) as bot:
        start = monotonic()
        await bot.start()
        await wait_until_ready(bot)
        print(
            f"{servers:,} servers on {shards} shards: ready after {monotonic() - start:.1f} s "
            f"(Discord adds 5 s between shards), in {get_memory_bytes(bot) / MEGABYTE:.0f} MB"
        )
        players = [SoloPlayer(bot, games[number % len(games)], number) for number in range(servers)]
        await run_concurrently(players, lambda player: player.play_actions(2))
        print(f"  with a live table in each: {get_memory_bytes(bot) / MEGABYTE:.0f} MB")


async def _compare_bots(
    label: str, seconds: Callable[[Any], Awaitable[float]], small: Any, large: Any
) -> None:
    """Print the ratio of `seconds(large)` to `seconds(small)`, measured alternately."""
    readings = [(await seconds(small), await seconds(large)) for _ in range(REPEATS)]
    one, other = map(median, zip(*readings, strict=True))
    print(f"  {label}: {other / one:.2f}× ({1e3 * other:.2f} ms against {1e3 * one:.2f} ms)")


async def _measure_login_seconds(bot: Any) -> float:
    requests, gateway = bot.discord.request_counts, bot.discord.gateway
    logins, start, bot.log = requests["get_current_user"], monotonic(), ""
    await bot.launch()
    await wait_until(lambda: requests["get_current_user"] > logins, STARTUP_TIMEOUT_SECONDS)
    seconds = monotonic() - start
    await wait_until(lambda: gateway.is_connected)
    return seconds


async def _measure_start_after_stop(bot: Any) -> float:
    await bot.stop()
    return await _measure_login_seconds(bot)


async def _measure_start_after_crash(bot: Any) -> float:
    await bot.kill()
    return await _measure_login_seconds(bot)


async def _play_finished_game(bot: Any, game: str, number: int) -> SoloPlayer:
    player = SoloPlayer(bot, game, number)
    await player.play_actions(1)
    await gameplay.play_until(player.table, [player.member], player.rng)
    return player


async def _store_copies(
    bot: Any, games: Sequence[str], running: int, finished: int = 0
) -> list[TableCopy]:
    """Store `running` and `finished` copies of played tables, and return the running ones."""
    await bot.start()
    kinds = list(enumerate([*games] * SOURCE_TABLES_PER_GAME))
    models = [SoloPlayer(bot, game, number) for number, game in kinds]
    for model in models:
        await model.advance_to_random_stage()
        while model.cup or gameplay.is_over(model.table.snapshot):  # a copy has no cup message
            await model.play_actions(1)
    ended = (
        [await _play_finished_game(bot, game, number) for number, game in kinds] if finished else []
    )
    await bot.stop()
    sources = [models[n % len(models)] for n in range(running)]
    sources += [ended[n % len(ended)] for n in range(finished)]
    pairs = [(id_, player.table.snapshot.table_id) for id_, player in enumerate(sources, start=1)]
    await asyncio.to_thread(synthetic_data.copy_tables, bot.database, pairs)
    return [TableCopy(id_, p, p.table.snapshot) for id_, p in enumerate(sources[:running], start=1)]
