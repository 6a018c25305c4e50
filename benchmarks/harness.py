"""Shared benchmark setup: a bot process on a fake Discord server, players and process metrics."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from tests.support.fake_discord import gameplay
from tests.support.fake_discord.server import FakeDiscordServer
from tests.support.polling import wait_until
from tests.support.process.bot_process import (
    STARTUP_TIMEOUT_SECONDS,
    BotProcess,
    prepare_solutions_dir,
)

SERVERS = 100
MEGABYTE = 1e6
NEW_GAME = "new game"


@asynccontextmanager
async def create_bot(
    servers: int = SERVERS, shards: int = 1, solved: bool = True, **options: Any
) -> AsyncIterator[Any]:
    """Yield an unstarted `BotProcess`. If `solved` is false, its solver cache is empty."""
    solutions_dir = prepare_solutions_dir() if solved else None
    with TemporaryDirectory() as home:
        async with (
            FakeDiscordServer(servers, shards, validates_payloads=False) as discord,
            BotProcess(discord, Path(home), solutions_dir, **options) as bot,
        ):
            yield bot


async def wait_until_ready(bot: Any) -> None:
    await wait_until(lambda: "Connected:" in bot.log, STARTUP_TIMEOUT_SECONDS)


def get_cpu_seconds(bot: Any) -> float:
    """Return the user and system CPU time of all threads of `bot`."""
    times = psutil.Process(bot.process.pid).cpu_times()
    return times.user + times.system


def get_memory_bytes(bot: Any) -> int:
    return psutil.Process(bot.process.pid).memory_info().rss


async def run_concurrently[T](
    items: Iterable[T], operation: Callable[[T], Awaitable[object]]
) -> None:
    """Apply `operation` to `items` with 20 workers, few enough that no interaction expires."""
    remaining = iter(items)

    async def run_worker() -> None:
        for item in remaining:
            await operation(item)

    await asyncio.gather(*(run_worker() for _ in range(20)))


class SoloPlayer:
    """A member who plays consecutive games against the Wirt."""

    def __init__(self, bot: Any, game: str, number: int) -> None:
        servers = len(bot.discord.gateway.guild_ids)
        self.member = bot.discord.create_member(f"Player {number}", number % servers)
        self.game = game
        self.rng = Random(number)
        self.table: Any = None
        self.cup: Any = None
        """The cup message while a claim is pending, else None."""

    def choose_action(self) -> str:
        if self.table is None or gameplay.is_over(self.table.snapshot):
            return NEW_GAME
        return str(gameplay.choose_action((self.cup or self.table).snapshot, self.rng))

    async def perform_action(self, action: str) -> None:
        """Perform `action`, and wait for the table update and the cup message, if there is one."""
        member, cup, self.cup = self.member, self.cup, None
        if action == NEW_GAME:
            self.table = await member.run_command(self.game)
        elif action.startswith("claim-"):
            before = self.table.snapshot
            member.click_button(cup, action)
            await member.wait_for_messages(lambda: self.table.snapshot is not before)
        elif "peek" in self.table.snapshot.buttons and action in ("roll", "believe"):
            before, click = self.table.snapshot, member.click_button(self.table, action)
            [self.cup] = await member.wait_for_messages(
                lambda: (
                    self.table.snapshot is not before
                    and [message for message in click.responses if message is not self.table]
                )
            )
        else:
            click = member.click_button(self.table, action)
            assert await click is self.table, click.responses[0].text

    async def play_actions(self, clicks: int) -> None:
        for _ in range(clicks):
            await self.perform_action(self.choose_action())

    async def advance_to_random_stage(self) -> None:
        """Play a random number of actions, so that the tables do not all end at the same time."""
        await self.perform_action(NEW_GAME)
        for _ in range(self.rng.randrange(52)):
            can_roll = "roll" in self.table.snapshot.enabled_actions
            await self.perform_action("roll" if can_roll else self.choose_action())
        await self.play_actions(self.rng.randrange(7))
