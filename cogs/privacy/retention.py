"""Deletes expired data, and resumes interrupted deletions."""

import discord
from discord.ext import commands

from cogs.common.scheduling import start_periodic_task
from cogs.privacy.deletion import resume_user_deletions
from cogs.table.runtime import TableRuntimeCog
from data.database import Connection
from data.repositories import daily, guilds, leaderboard_removals
from rules.durations import MINUTE

CLEANUP_INTERVAL_SECONDS = 60 * MINUTE


class RetentionCog(TableRuntimeCog):
    async def cog_load(self) -> None:
        self._background_task = start_periodic_task(
            CLEANUP_INTERVAL_SECONDS, self.delete_expired_data, "data retention"
        )

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        services = self.services
        now = self.services.wall_clock.get_datetime().timestamp()
        services.guild_membership.clear_recorded_uses()
        services.start_background_task(
            services.db.run_transaction(guilds.record_removal, guild.id, now)
        )

    async def delete_expired_data(self) -> None:
        """Record the current guild memberships, and delete all data past its retention period.

        Polling the memberships also detects removals that happened while the bot was offline.
        """
        services = self.services
        await services.bot.wait_until_ready()
        if not services.wall_clock.is_synchronized:
            return  # the system clock may be wrong, which would delete data too early
        guild_ids = services.guild_membership.get_guild_ids()
        now = services.wall_clock.get_datetime()
        services.guild_membership.clear_recorded_uses()

        async def run_cleanup(db: Connection) -> list[int]:
            await daily.delete_expired_attempts(db, now.date())
            await guilds.record_memberships(db, guild_ids, now.timestamp())
            return await guilds.mark_expired_guilds(db, now.timestamp())

        expired_guild_ids = await services.db.run_transaction(run_cleanup)
        await resume_user_deletions(services.db, self.tables.service, now)
        for guild_id in await leaderboard_removals.find_pending_guild_ids(services.db.reader):
            await services.db.run_batches(leaderboard_removals.purge_batch, guild_id)
        for guild_id in expired_guild_ids:
            await services.db.run_batches(guilds.delete_guild_batch, guild_id)
            services.settings_cache.pop(guild_id, None)
