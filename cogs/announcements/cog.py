"""Posts daily winners and monthly champions once, in guilds that enabled announcements."""

from contextlib import suppress
from datetime import date, timedelta

import discord

from cogs.announcements.settings import find_channel_error
from cogs.common.delivery import DeliveryError, send_request
from cogs.common.scheduling import start_periodic_task
from cogs.common.services import Services, ServicesCog
from cogs.daily.views import render_podium
from cogs.leaderboards import pages
from cogs.ui.content import GOLD, MessageContent, build_embed
from cogs.ui.language import _, use_language
from cogs.ui.start_buttons import build_ranked_play_buttons
from data.repositories import announcements, champions
from data.repositories.announcements import AnnouncementAttempt, AnnouncementTarget
from rules.durations import MINUTE
from rules.periods import Period, PeriodType

RESULT_GRACE_PERIOD = timedelta(seconds=30)
"""The delay after midnight, so that a game that ended just before it has been committed."""
SEARCH_MARGIN = timedelta(minutes=2)
"""The maximum difference between the start of an attempt and the timestamp of its message."""


class AnnouncementsCog(ServicesCog):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._completed_dates: dict[int, date] = {}
        """The latest date on which all due announcements were posted, by guild ID."""

    async def cog_load(self) -> None:
        self._background_task = start_periodic_task(
            MINUTE, self._post_due_announcements, "announcements"
        )

    async def _post_due_announcements(self) -> None:
        await self.services.bot.wait_until_ready()
        for target in await announcements.load_targets(self.services.db.reader):
            if not self.services.is_shutting_down:
                with suppress(DeliveryError):  # the next run retries
                    await self._post_guild_announcements(target)

    async def _post_guild_announcements(self, target: AnnouncementTarget) -> None:
        services = self.services
        guild_id = target.guild_id
        db = services.db.reader
        settings = await services.get_settings(guild_id)
        today = settings.get_daily_date(services.wall_clock.get_datetime() - RESULT_GRACE_PERIOD)
        if self._completed_dates.get(guild_id) == today:
            return
        if find_channel_error(services.bot, guild_id, target.channel_id):
            return
        if attempt := await announcements.load_attempt(db, guild_id):
            await self._resolve_attempt(guild_id, attempt)
        for period_type in (PeriodType.DAY, PeriodType.MONTH):
            for period in await announcements.find_due_periods(db, guild_id, period_type, today):
                with use_language(settings.language or target.language):
                    content = await self._render_announcement(guild_id, period, today)
                if content:
                    await self._post_announcement(target, period, content)
        self._completed_dates[guild_id] = today

    async def _render_announcement(
        self, guild_id: int, period: Period, today: date
    ) -> MessageContent | None:
        """Return the announcement of `period`, or None if it has no winner."""
        db = self.services.db.reader
        if period.period_type is PeriodType.DAY:
            return await render_podium(db, guild_id, period.start)
        if champions_by_key := await champions.find_champions(db, guild_id, period, today):
            title = _("👑 The champions of {month}", month=pages.format_month(period))
            lines = pages.render_champions(champions_by_key)
            buttons = build_ranked_play_buttons()
            return MessageContent(embed=build_embed(title, lines, colour=GOLD), rows=[buttons])
        return None

    async def _post_announcement(
        self, target: AnnouncementTarget, period: Period, content: MessageContent
    ) -> None:
        """Send `content` to `target` and mark `period` as announced, or raise `DeliveryError`.

        If the outcome of the request is unknown, the attempt stays stored for `_resolve_attempt`.
        """
        services = self.services
        guild_id = target.guild_id
        assert content.embed
        title = content.embed.title or ""
        now = services.wall_clock.get_datetime()
        attempt = AnnouncementAttempt(
            period.period_type, period.start, target.channel_id, title, now
        )
        await services.db.run_transaction(announcements.save_attempt, guild_id, attempt)
        channel = services.bot.get_partial_messageable(target.channel_id, guild_id=guild_id)
        # Discord deduplicates by nonce, which covers a request that arrives after its retry.
        nonce = f"{period.period_type[0]}{period.start:%y%m%d}{guild_id:x}"
        try:
            await services.send_to_channel(channel, content, nonce=nonce)
        except DeliveryError as error:
            if error.is_permanent:  # Discord refused the request, so no message exists
                await services.db.run_transaction(announcements.clear_attempt, guild_id)
            raise
        await services.db.run_transaction(announcements.mark_announced, guild_id, period)

    async def _resolve_attempt(self, guild_id: int, attempt: AnnouncementAttempt) -> None:
        """Make the period of `attempt` due again only if the channel history lacks its message."""
        db = self.services.db
        channel = self.services.bot.get_channel(attempt.channel_id)
        if (
            isinstance(channel, discord.TextChannel)
            and channel.permissions_for(channel.guild.me).read_message_history
            and not await send_request(_contains_announcement(channel, attempt))
        ):
            await db.run_transaction(announcements.clear_attempt, guild_id)
        else:
            await db.run_transaction(announcements.mark_announced, guild_id, attempt.period)


async def _contains_announcement(
    channel: discord.TextChannel, attempt: AnnouncementAttempt
) -> bool:
    async for message in channel.history(
        limit=None,
        after=attempt.started_at - SEARCH_MARGIN,
        before=attempt.started_at + SEARCH_MARGIN,
    ):
        # A posted daily result has the same title, but responds to an interaction.
        if message.author == channel.guild.me and message.interaction_metadata is None:
            text = message.embeds[0].title if message.embeds else message.content
            if text and text.startswith(attempt.title):
                return True
    return False
