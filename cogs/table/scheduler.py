"""Runs the uptime clock, and sends `ProcessTimeouts` to the tables that are due."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import batched

from discord.ext import commands

from cogs.common.scheduling import sleep_seconds, start_periodic_task
from cogs.table.outages import GuildOutageTracker
from cogs.table.runtime import TableRuntime, TableRuntimeCog
from data.database import StorageError
from data.repositories import installation
from data.repositories import tables as table_repository
from rules.durations import MINUTE
from rules.table.commands import ProcessTimeouts
from rules.table.deadlines import LONG_TIMEOUTS_SECONDS, get_due_time, has_visible_deadline
from rules.table.errors import TableNotFoundError
from rules.table.state import Simultaneous

logger = logging.getLogger(__name__)

TICK_INTERVAL_SECONDS = 5
MAX_TICK_GAP_SECONDS = MINUTE
"""A longer gap between two ticks means that the machine was suspended."""
MAX_TABLES_PER_TICK = 100
EVICTION_INTERVAL_SECONDS = 15 * MINUTE
COUNTDOWN_HORIZON_SECONDS = 60 * MINUTE
"""After a pause of the clock, the tables that are due within this time are rendered again."""
RECENT_CHANGE_SECONDS = 30
"""A change this close to the last saved tick may have been committed, but not shown."""
RENDERS_PER_SECOND = 20
RETRY_DELAY_SECONDS = 60 * MINUTE
OUTAGE_DELAY_SECONDS = MINUTE


class TableScheduler(TableRuntimeCog):
    def __init__(self, tables: TableRuntime, on_tick: Callable[[], Awaitable[None]]) -> None:
        """`on_tick` is called after the tables, at each tick at which the bot is connected."""
        super().__init__(tables)
        self._on_tick = on_tick
        self.saved_clock_seconds = self._evicted_at = self.services.uptime_clock.get_seconds()
        self._disconnected_shard_ids: set[int] = set()
        self._outages = GuildOutageTracker(tables)
        self._outdated_table_ids: list[int] = []
        """The tables whose message can be outdated because the clock was paused."""

    async def cog_load(self) -> None:
        self._background_task = start_periodic_task(
            TICK_INTERVAL_SECONDS, self._run_tick, "the table scheduler"
        )

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._disconnected_shard_ids.add(shard_id)

    @commands.Cog.listener("on_shard_resumed")
    @commands.Cog.listener("on_shard_connect")
    async def on_shard_reconnect(self, shard_id: int) -> None:
        self._disconnected_shard_ids.discard(shard_id)

    async def _run_tick(self) -> None:
        services = self.services
        now = services.uptime_clock.get_seconds()
        is_connected = services.bot.is_ready() and not self._disconnected_shard_ids
        was_suspended = now - self.saved_clock_seconds > MAX_TICK_GAP_SECONDS
        accepts_moves = services.wirt_future.done() and not services.is_shutting_down
        if not is_connected or was_suspended or not accepts_moves:
            return await self._pause_clock()
        try:
            await services.db.run_transaction(installation.save_clock, now)
        except StorageError:
            await self._pause_clock()  # Nobody can move while the database takes no writes.
            raise
        paused_at, self.saved_clock_seconds = self.saved_clock_seconds, now
        if self._outdated_table_ids:
            services.start_background_task(
                self._render_outdated_tables(self._outdated_table_ids, paused_at)
            )
            self._outdated_table_ids = []
        self._evict_unused_tables(now)
        self._outages.update_outages(now)
        await self._process_due_tables(now)
        await self._on_tick()

    async def _pause_clock(self) -> None:
        self.services.uptime_clock.set_seconds(self.saved_clock_seconds)
        reader, paused_at = self.services.db.reader, self.saved_clock_seconds
        table_ids = await table_repository.find_due_table_ids(
            reader, paused_at + COUNTDOWN_HORIZON_SECONDS
        )
        # A table's due time is its last change plus a timeout, so the index finds recent changes.
        for timeout_seconds in LONG_TIMEOUTS_SECONDS:
            due_at = paused_at + timeout_seconds
            table_ids += await table_repository.find_table_ids_due_between(
                reader, due_at - RECENT_CHANGE_SECONDS, due_at + RECENT_CHANGE_SECONDS
            )
        self._outdated_table_ids = table_ids

    def _evict_unused_tables(self, now: float) -> None:
        if now - self._evicted_at >= EVICTION_INTERVAL_SECONDS:
            self._evicted_at = now
            self.tables.synchronizer.evict_unused_sessions()
            self.tables.service.evict_unused_tables()
            self.tables.service.invitation_history.remove_expired_records(now)

    async def _process_due_tables(self, now: float) -> None:
        # A table stays due while its requests are pending, and must not crowd out the others.
        limit = MAX_TABLES_PER_TICK + self.tables.synchronizer.busy_table_count
        table_ids = await table_repository.find_due_table_ids(self.services.db.reader, now, limit)
        await asyncio.gather(*(self._process_due_table(id_, now) for id_ in table_ids))

    async def _process_due_table(self, table_id: int, now: float) -> None:
        try:
            if await self._outages.is_table_paused(table_id):
                return await self._postpone_table(table_id, now, OUTAGE_DELAY_SECONDS)
            transition = await self.tables.service.execute_command(table_id, ProcessTimeouts())
            if table_id in transition.deleted_table_ids:
                return None
            table = transition.get_table(table_id)
            if table.messages.has_pending_requests or table.messages.find_due_post(now):
                return self.tables.synchronizer.resume_pending_requests(table_id)
            if table_id in transition.tables and get_due_time(table) > now:
                return None
        except StorageError:
            raise
        except TableNotFoundError:
            return await self.tables.service.delete_damaged_table(table_id)
        except Exception:
            logger.exception("Failed to process the timeouts of table %d", table_id)
        # The table is still due, and must not take another table's turn at every tick.
        await self._postpone_table(table_id, now, RETRY_DELAY_SECONDS)

    async def _postpone_table(self, table_id: int, now: float, seconds: float) -> None:
        await self.services.db.run_transaction(
            table_repository.postpone_table, table_id, now, now + seconds
        )

    async def _render_outdated_tables(self, table_ids: list[int], paused_at: float) -> None:
        for index, batch in enumerate(batched(table_ids, RENDERS_PER_SECOND, strict=False)):
            if index:
                await sleep_seconds(1)
            if self.services.is_shutting_down:
                return
            for table in await table_repository.load_tables(self.services.db.reader, batch):
                is_recent = table.updated_at >= paused_at - RECENT_CHANGE_SECONDS
                has_standings = isinstance(table.phase, Simultaneous)  # Its children change it.
                if not table.is_ephemeral and (
                    is_recent or has_standings or has_visible_deadline(table)
                ):
                    self.tables.synchronizer.mark_outdated(table.id)
