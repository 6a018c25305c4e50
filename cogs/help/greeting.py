"""Posts the help card when the bot joins a guild, and in response to a mention."""

from datetime import timedelta
from typing import Any

import discord
from discord.ext import commands

from cogs.common.clocks import get_monotonic_time
from cogs.common.permissions import get_missing_table_permissions
from cogs.common.services import Services, ServicesCog
from cogs.games.base import GameCogs
from cogs.help.card import render_help_card
from cogs.ui.language import SOURCE_LANGUAGE, get_locale_language, use_language
from data.repositories import guilds
from rules.durations import MINUTE

MENTION_COOLDOWN_SECONDS = MINUTE
"""The minimum time between two responses to mentions in one channel."""
MAX_GREETING_DELAY = timedelta(days=7)
"""A guild that added the bot earlier is not greeted, even if nothing is stored about it."""
USER_MESSAGE_TYPES = (discord.MessageType.default.value, discord.MessageType.reply.value)
"""System messages can mention the bot too, as when it is added to a thread."""


class GreetingCog(ServicesCog):
    def __init__(self, services: Services, games: GameCogs) -> None:
        super().__init__(services)
        self._games = games
        self._known_guild_ids: set[int] = set()
        self._cooldown_ends_by_channel: dict[int, float] = {}

    @commands.Cog.listener()
    async def on_shard_connect(self, _shard_id: int) -> None:
        """Record the guilds of the READY event, which lists the unavailable ones too."""
        self._known_guild_ids.update(guild.id for guild in self.services.bot.guilds)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._known_guild_ids.discard(guild.id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Greet `guild`, unless it is known from this gateway session.

        Discord sends the same event for a join and for the end of an outage, and discord.py tells
        them apart only by an optional field.
        """
        if guild.id in self._known_guild_ids:
            return await self.on_guild_available(guild)
        self._known_guild_ids.add(guild.id)
        self.services.start_background_task(self._post_greeting(guild, is_join_event=True))

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Greet a guild of the READY event that added the bot recently, while it was offline."""
        if guild.id not in self._known_guild_ids or guild.me is None or not guild.me.joined_at:
            return
        if self.services.wall_clock.get_datetime() - guild.me.joined_at < MAX_GREETING_DELAY:
            self.services.start_background_task(self._post_greeting(guild, is_join_event=False))

    async def _post_greeting(self, guild: discord.Guild, *, is_join_event: bool) -> None:
        """Post the card in the system channel, or else in the first writable text channel.

        Without `is_join_event`, only a guild that is not stored is greeted. It is stored before
        the post, so that no restart repeats the greeting.
        """
        is_new = await self.services.db.run_transaction(guilds.register_guild, guild.id)
        candidates = filter(None, [guild.system_channel, *guild.text_channels])
        channel = next(filter(_can_post_card, candidates), None)
        if channel and (is_new or is_join_event):
            await self._post_card(channel)

    def handle_message(self, payload: Any) -> None:
        """Respond if the raw `MESSAGE_CREATE` event `payload` mentions the bot."""
        if not (payload.get("mentions") or payload.get("mention_roles")):
            return
        guild = self.services.bot.get_guild(int(payload.get("guild_id", 0)))
        if guild is None or guild.unavailable or not _is_bot_mentioned(payload, guild):
            return
        channel: Any = guild.get_channel_or_thread(int(payload["channel_id"]))
        if channel and _can_post_card(channel) and self._start_cooldown(channel.id):
            self.services.start_background_task(self._post_card(channel))

    def _start_cooldown(self, channel_id: int) -> bool:
        """Start the cooldown of `channel_id` and return True, unless it is already running."""
        now = get_monotonic_time()
        if self._cooldown_ends_by_channel.get(channel_id, now) > now:
            return False
        running = {id_: end for id_, end in self._cooldown_ends_by_channel.items() if end > now}
        self._cooldown_ends_by_channel = running | {channel_id: now + MENTION_COOLDOWN_SECONDS}
        return True

    async def _post_card(self, channel: discord.TextChannel | discord.Thread) -> None:
        settings = await self.services.get_settings(channel.guild.id)
        guild_language = get_locale_language(channel.guild.preferred_locale)
        if guild_language == SOURCE_LANGUAGE:  # Most guilds report English, whatever they speak.
            guild_language = None
        with use_language(settings.language or guild_language or self.services.default_language):
            card = render_help_card(self._games)
        await self.services.send_to_channel(channel, card)


def _can_post_card(channel: discord.TextChannel | discord.Thread) -> bool:
    if channel.guild.me is None or (isinstance(channel, discord.Thread) and not channel.parent):
        return False  # `permissions_for` would raise.
    return not get_missing_table_permissions(channel.permissions_for(channel.guild.me), channel)


def _is_bot_mentioned(payload: Any, guild: discord.Guild) -> bool:
    """Return whether a user mentions the bot, or its role of the same name, in `payload`.

    The content is not read. A reply to the bot is excluded, because it mentions the bot by default.
    """
    if payload["author"].get("bot") or payload.get("type") not in USER_MESSAGE_TYPES:
        return False
    if guild.self_role and str(guild.self_role.id) in payload.get("mention_roles", ()):
        return True
    bot_id = str(guild.me.id) if guild.me else None
    replied_author = (payload.get("referenced_message") or {}).get("author", {})
    is_mentioned = any(user["id"] == bot_id for user in payload.get("mentions", ()))
    return is_mentioned and replied_author.get("id") != bot_id
