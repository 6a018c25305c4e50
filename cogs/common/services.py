"""The dependencies that all cogs share, and the base class of the cogs."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import aiohttp
import discord
from discord.ext import commands

from cogs.common import scheduling
from cogs.common.clocks import UptimeClock, WallClock
from cogs.common.delivery import DeliveryError, send_with_fallbacks
from cogs.common.errors import log_error
from cogs.common.guild_membership import GuildMembershipTracker
from cogs.common.job_queue import JobQueue, JobType
from cogs.common.rate_limit import ChannelQueue, GlobalRateLimit
from cogs.common.settings_access import SettingsGrants
from cogs.ui.content import MessageContent
from cogs.ui.dice_emojis import NO_EMOJIS
from data.database import Database
from data.repositories import guilds
from data.repositories.installation import Installation
from rules.guild_settings import GuildSettings
from rules.wirt.wirt import Wirt

MAX_RATE_LIMIT_WAIT_SECONDS = 1.0
"""A channel request fails immediately if a global rate limit lasts longer than this."""

type CoroutineFactory = Callable[[], Coroutine[Any, Any, object]]
type Route = Callable[..., Awaitable[None]]
"""A handler that takes the `InteractionContext` and the custom id's parts after the prefix."""


@dataclass(repr=False)  # The repr would expose the secret of the daily dice.
class Services:
    bot: commands.AutoShardedBot
    db: Database
    installation: Installation
    wirt_future: asyncio.Future[Wirt]
    """Pending while the games are being solved, and cancelled by a shutdown during that."""
    default_language: str
    global_rate_limit: GlobalRateLimit
    wall_clock: WallClock

    def __post_init__(self) -> None:
        self.secret = self.installation.secret
        self.uptime_clock = UptimeClock(self.installation.clock_seconds, self.wall_clock)
        self.guild_membership = GuildMembershipTracker(self.bot, self.db)
        self.channel_queue = ChannelQueue()
        self.response_session: aiohttp.ClientSession | None = None
        """For interaction responses, which `GlobalRateLimit` need not trace. None in SimCord."""
        self.emojis = NO_EMOJIS
        self.on_emojis_rejected: Callable[[set[str]], None] = lambda _names: None
        self.is_shutting_down = False
        self.active_tasks: set[asyncio.Task[Any]] = set()
        self.job_queues = {job_type: JobQueue() for job_type in JobType}
        self.settings_grants = SettingsGrants()
        self.settings_cache: dict[int, GuildSettings] = {}
        self._scheduled_tasks: dict[asyncio.Task[None], CoroutineFactory] = {}

    @property
    def wirt(self) -> Wirt:
        """For interaction handlers, which start only when `wirt_future` has its result."""
        return self.wirt_future.result()

    async def get_settings(self, guild_id: int) -> GuildSettings:
        if guild_id not in self.settings_cache:
            settings = await guilds.load_settings(self.db.reader, guild_id)
            self.settings_cache.setdefault(guild_id, settings)
        return self.settings_cache[guild_id]

    async def send_content[T](
        self, content: MessageContent, send: Callable[[MessageContent], Awaitable[T]]
    ) -> T:
        """Call `send` with `content`, or with a fallback if Discord rejects it.

        All messages are sent through this method. Raises `DeliveryError` on failure.
        """
        return await send_with_fallbacks(content, send, self._disable_emojis)

    async def send_to_channel(
        self, channel: discord.abc.Messageable, content: MessageContent, **options: Any
    ) -> discord.Message:
        """Post `content` in `channel` without an interaction. Raises `DeliveryError`."""
        self._check_global_rate_limit()
        return await self.send_content(
            content, lambda version: channel.send(**version.to_send_arguments(), **options)
        )

    async def edit_channel_message(
        self, message: discord.PartialMessage, content: MessageContent
    ) -> discord.Message:
        self._check_global_rate_limit()
        return await self.send_content(
            content, lambda version: message.edit(**version.to_edit_arguments())
        )

    def _check_global_rate_limit(self) -> None:
        """Raise `DeliveryError` rather than wait for a long global rate limit.

        The caller may hold a lock that interactions need, and those are exempt from the limit.
        """
        if self.global_rate_limit.remaining_seconds > MAX_RATE_LIMIT_WAIT_SECONDS:
            raise DeliveryError(is_permanent=False)

    def _disable_emojis(self, names: set[str]) -> None:
        if self.emojis.ids:
            self.emojis = NO_EMOJIS
            self.on_emojis_rejected(names)

    def schedule_task(self, delay_seconds: float, factory: CoroutineFactory) -> None:
        """Run `factory()` in the background after `delay_seconds`, or at shutdown if earlier."""

        async def start_after_delay() -> None:
            await scheduling.sleep_seconds(0 if self.is_shutting_down else delay_seconds)
            self.start_background_task(self._scheduled_tasks.pop(timer)())

        timer = asyncio.create_task(start_after_delay())
        self._scheduled_tasks[timer] = factory

    def start_background_task(self, coroutine: Coroutine[Any, Any, object]) -> None:
        """Run `coroutine` without waiting for it. Errors are logged, and shutdown drains it."""

        async def run_and_log_errors() -> None:
            try:
                with suppress(DeliveryError):
                    await coroutine
            except Exception as error:
                log_error(error, "a background task")

        task = asyncio.create_task(run_and_log_errors())
        self.active_tasks.add(task)
        task.add_done_callback(self.active_tasks.discard)

    async def drain_tasks(self, timeout_seconds: float) -> None:
        """Reject new clicks, start all scheduled tasks, and wait for the active tasks.

        Tasks that are still running after `timeout_seconds` are cancelled.
        """
        self.is_shutting_down = True
        while self._scheduled_tasks:
            timer, factory = self._scheduled_tasks.popitem()
            timer.cancel()
            self.start_background_task(factory())
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_seconds):
                while pending := [task for task in self.active_tasks if not task.done()]:
                    await asyncio.wait(pending)
        for task in self.active_tasks:
            task.cancel()
        await asyncio.gather(*self.active_tasks, return_exceptions=True)


class ServicesCog(commands.Cog):
    def __init__(self, services: Services) -> None:
        self.services = services
        self._background_task: asyncio.Task[None] | None = None
        """Set by subclasses that run a task. It is cancelled when the cog is unloaded."""

    async def cog_unload(self) -> None:
        if self._background_task:
            self._background_task.cancel()

    def get_routes(self) -> dict[str, Route]:
        """Return this cog's component handlers by custom id prefix."""
        return {}
