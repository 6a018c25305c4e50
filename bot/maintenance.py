"""The background jobs of `wirtshaus run`: the daily backup and the heartbeat."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot import heartbeat
from bot.client import Wirtshaus
from cogs.common.scheduling import start_periodic_task
from data.data_directory import DataDirectory
from data.database_file import UnusableDatabaseError

log = logging.getLogger(__name__)

BACKUP_CHECK_INTERVAL_SECONDS = 3600
CONNECTION_EVENTS = ("on_ready", "on_shard_ready", "on_shard_resumed", "on_shard_disconnect")


@asynccontextmanager
async def run_maintenance(bot: Wirtshaus, directory: DataDirectory) -> AsyncIterator[None]:
    jobs = MaintenanceJobs(bot, directory)
    for event_name in CONNECTION_EVENTS:
        bot.add_listener(jobs.write_heartbeat, event_name)
    await jobs.write_heartbeat()
    tasks = (
        start_periodic_task(heartbeat.INTERVAL_SECONDS, jobs.write_heartbeat, "the heartbeat"),
        start_periodic_task(BACKUP_CHECK_INTERVAL_SECONDS, jobs.rotate_backups, "the daily backup"),
    )
    try:
        yield
    finally:
        jobs.stop_event.set()
        for task in tasks:
            task.cancel()
        await jobs.write_heartbeat()


class MaintenanceJobs:
    def __init__(self, bot: Wirtshaus, directory: DataDirectory) -> None:
        self.stop_event = threading.Event()
        """Aborts a backup in its thread, which would otherwise delay the shutdown."""
        self._bot = bot
        self._directory = directory
        self._backup_error = heartbeat.read_heartbeat(directory.path).backup_error
        self._heartbeat_lock = asyncio.Lock()

    async def write_heartbeat(self, *_event_arguments: object) -> None:
        async with self._heartbeat_lock:
            with suppress(OSError):  # `wirtshaus status` then reports the bot as not connected
                await asyncio.to_thread(
                    heartbeat.write_heartbeat,
                    self._directory.path,
                    self._is_connected(),
                    self._backup_error,
                )

    async def rotate_backups(self) -> None:
        await self._bot.wait_until_ready()
        wall_clock, backups = self._bot.services.wall_clock, self._directory.backups
        if not wall_clock.is_synchronized:
            return
        try:
            backup_path = await asyncio.to_thread(
                backups.rotate_backups,
                self._directory.database_path,
                wall_clock.get_datetime(),
                self.stop_event.is_set,
            )
        except (OSError, UnusableDatabaseError) as error:
            self._backup_error = str(error)
            log.error("The daily backup failed, and is tried again in an hour: %s", error)
        else:
            self._backup_error = None
            if backup_path:
                log.info("Saved the daily backup to %s", backup_path)
        await self.write_heartbeat()

    def _is_connected(self) -> bool:
        if self.stop_event.is_set() or not self._bot.is_ready():
            return False
        return not any(shard.is_closed() for shard in self._bot.shards.values())
