"""Pauses the deadlines in a guild that is unavailable while the bot is connected."""

from contextlib import suppress

from cogs.table.runtime import TableRuntime
from data.repositories import tables as table_repository
from rules.table.commands import ExtendDeadlines
from rules.table.errors import TableNotFoundError


class GuildOutageTracker:
    def __init__(self, tables: TableRuntime) -> None:
        self._services = tables.services
        self._service = tables.service
        self._start_times: dict[int, float] = {}
        """By guild id, on the uptime clock."""
        self._recovering_guild_ids: set[int] = set()
        """The guilds that are available again, and whose deadlines are being extended."""

    def update_outages(self, now: float) -> None:
        """Record the outages that have begun, and extend the deadlines after those that ended."""
        unavailable_ids = {guild.id for guild in self._services.bot.guilds if guild.unavailable}
        for guild_id in unavailable_ids:
            self._start_times.setdefault(guild_id, now)
        for guild_id in self._start_times.keys() - unavailable_ids - self._recovering_guild_ids:
            self._recovering_guild_ids.add(guild_id)
            seconds = now - self._start_times.pop(guild_id)
            self._services.start_background_task(self._extend_deadlines(guild_id, seconds))

    async def is_table_paused(self, table_id: int) -> bool:
        if not (self._start_times or self._recovering_guild_ids):
            return False
        guild_id = (await self._service.get_table(table_id)).guild_id
        return guild_id in self._start_times or guild_id in self._recovering_guild_ids

    async def _extend_deadlines(self, guild_id: int, seconds: float) -> None:
        try:
            reader = self._services.db.reader
            for table_id in await table_repository.find_open_table_ids(reader, guild_id):
                with suppress(TableNotFoundError):
                    await self._service.execute_command(table_id, ExtendDeadlines(seconds))
        finally:
            self._recovering_guild_ids.discard(guild_id)
