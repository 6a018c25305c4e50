"""Tracks which guilds the bot is a member of, and records its use everywhere else."""

import discord
from discord.ext import commands

from cogs.discord_internals import find_stale_guilds
from data.database import Database, StorageError
from data.repositories import guilds


class GuildMembershipTracker:
    def __init__(self, bot: commands.AutoShardedBot, db: Database) -> None:
        self._bot = bot
        self._db = db
        self._recorded_guild_ids: set[int] = set()
        self._guilds_at_disconnect: dict[int, list[discord.Guild]] = {}
        self._stale_guilds: dict[int, discord.Guild] = {}
        bot.add_listener(self.on_shard_disconnect)
        bot.add_listener(self.on_shard_connect)

    def is_member(self, guild_id: int) -> bool:
        guild = self._bot.get_guild(guild_id)
        return guild is not None and guild is not self._stale_guilds.get(guild_id)

    def get_guild_ids(self) -> list[int]:
        return [guild.id for guild in self._bot.guilds if self.is_member(guild.id)]

    def should_record_use(self, guild_id: int) -> bool:
        """Return whether `record_use` is due for `guild_id`. This runs for every interaction."""
        return not self.is_member(guild_id) and guild_id not in self._recorded_guild_ids

    async def record_use(self, guild_id: int, now: float) -> None:
        self._recorded_guild_ids.add(guild_id)
        try:
            await self._db.run_transaction(guilds.record_use, guild_id, now)
        except StorageError:
            self._recorded_guild_ids.discard(guild_id)  # The next interaction retries.

    def clear_recorded_uses(self) -> None:
        """Make the next use in every guild or conversation be recorded again."""
        self._recorded_guild_ids.clear()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._guilds_at_disconnect[shard_id] = [
            guild for guild in self._bot.guilds if guild.shard_id == shard_id
        ]

    async def on_shard_connect(self, shard_id: int) -> None:
        for guild in find_stale_guilds(self._bot, self._guilds_at_disconnect.pop(shard_id, ())):
            self._stale_guilds[guild.id] = guild
