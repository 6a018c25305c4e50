"""Cost of message events from many servers, and of a full simultaneous game."""

import asyncio
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from statistics import median, quantiles
from time import monotonic
from typing import Any

from benchmarks.harness import (
    MEGABYTE,
    create_bot,
    get_cpu_seconds,
    get_memory_bytes,
    wait_until_ready,
)
from rules.games.base import MAX_SIMULTANEOUS_SEATS
from tests.support.fake_discord import gameplay

MESSAGES_PER_SECOND = 200


async def measure_chat_load(_games: Sequence[str], quick: bool) -> None:
    servers, shards, seconds = (1000, 2, 6) if quick else (5000, 5, 60)
    async with create_bot(servers, shards) as bot:
        await bot.start()
        await wait_until_ready(bot)
        assert bot.discord.gateway.has_message_intent(bot.discord.gateway.guild_ids[0])
        await _post_messages(bot, servers)  # warm-up: one message per server
        start, cpu, warm = monotonic(), get_cpu_seconds(bot), get_memory_bytes(bot)
        await _post_messages(bot, seconds * MESSAGES_PER_SECOND)
        share = (get_cpu_seconds(bot) - cpu) / (monotonic() - start)
        print(
            f"{servers:,} servers with {MESSAGES_PER_SECOND} messages a second, for {seconds} s: "
            f"{share:.1%} of a core, memory {(get_memory_bytes(bot) - warm) / MEGABYTE:+.1f} MB "
            f"on {warm / MEGABYTE:.0f} MB"
        )


async def measure_simultaneous_game(_games: Sequence[str], quick: bool) -> None:
    seconds = 10 if quick else 60
    async with create_bot() as bot:
        await bot.start()
        await wait_until_ready(bot)
        discord = bot.discord
        members = [
            discord.create_member(f"Player {number}") for number in range(MAX_SIMULTANEOUS_SEATS)
        ]
        discord.rest.records_history = True
        table, sheets = await gameplay.start_simultaneous_game("kniffel", *members)
        started, requests = len(table.history), discord.request_counts.total()
        games = [
            _click_every_second(member, sheet, Random(seed), seconds)
            for seed, (member, sheet) in enumerate(zip(members, sheets, strict=True))
        ]
        clicks = [click for game in await asyncio.gather(*games) for click in game]
        requests = discord.request_counts.total() - requests
    latencies = [1e3 * click.acknowledgement_seconds for click in clicks]
    edits = table.history[started - 1 :]
    min_interval = min(later.shown_at - earlier.shown_at for earlier, later in pairwise(edits))
    print(
        f"{MAX_SIMULTANEOUS_SEATS} players all at once, "
        f"each clicking every second: {len(clicks):,} clicks\n"
        f"  response after {median(latencies):.1f} ms, "
        f"p99 {quantiles(latencies, n=100)[-1]:.1f} ms\n"
        f"  {sum(click.request_count for click in clicks) / len(clicks):.2f} requests per click, "
        f"{requests / len(clicks):.2f} with those for the public message\n"
        f"  {len(edits) - 1} edits of that message, at least {min_interval:.2f} s apart"
    )


async def _post_messages(bot: Any, messages: int) -> None:
    """Post `messages` messages at a constant rate, round-robin over servers, from new members."""
    start, servers = monotonic(), len(bot.discord.gateway.guild_ids)
    for number in range(messages):
        await asyncio.sleep(start + number / MESSAGES_PER_SECOND - monotonic())
        bot.discord.create_member("Talker", number % servers).post_message()


async def _click_every_second(member: Any, sheet: Any, rng: Random, seconds: int) -> list[Any]:
    start, clicks = monotonic() + rng.random(), []
    for second in range(seconds):
        await asyncio.sleep(start + second - monotonic())
        if not gameplay.is_over(sheet.snapshot):
            clicks.append(member.click_button(sheet, gameplay.choose_action(sheet.snapshot, rng)))
            assert await clicks[-1] is sheet
    return clicks
