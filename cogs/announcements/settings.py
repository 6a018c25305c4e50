"""The page of /settings on which a moderator selects the announcement channel."""

import discord

from cogs.common import permissions
from cogs.common.context import (
    InteractionContext,
    UserError,
    require_manage_guild,
)
from cogs.common.services import Route, ServicesCog
from cogs.ui import names
from cogs.ui.components import build_button, build_channel_select
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import _
from data.repositories import announcements
from data.repositories.announcements import AnnouncementTarget


class AnnouncementSettingsCog(ServicesCog):
    def get_routes(self) -> dict[str, Route]:
        return {
            "announcements": self.show_settings,
            "announcements-channel": self.select_channel,
            "announcements-off": self.disable_announcements,
        }

    async def show_settings(self, context: InteractionContext) -> None:
        require_manage_guild(context)
        channel_id = await announcements.find_channel_id(self.services.db.reader, context.guild_id)
        description = _(
            "After midnight I can post the winner of the daily game, and on the first of each "
            "month the champions. That pings nobody. If nobody has played, I post nothing."
        )
        rows = [
            [build_channel_select("announcements-channel", _("Pick a channel"))],
            [
                build_button("announcements-off", _("Switch off"), enabled=channel_id is not None),
                build_button("settings:show", _("Back to the settings")),
            ],
        ]
        embed = build_embed(
            _("Announcements"), [description, *render_announcement_status(context, channel_id)]
        )
        await context.edit_or_send_ephemeral(MessageContent(embed=embed, rows=rows))

    async def select_channel(self, context: InteractionContext) -> None:
        require_manage_guild(context)
        target = AnnouncementTarget(
            context.guild_id, context.parse_selected_number(), context.user_language
        )
        if channel_error := find_channel_error(
            self.services.bot, target.guild_id, target.channel_id
        ):
            # Render again, or the select menu would keep showing the rejected channel.
            await self.show_settings(context)
            raise UserError(channel_error)
        await self.services.db.run_transaction(
            announcements.enable_announcements, target, context.today
        )
        await self.show_settings(context)

    async def disable_announcements(self, context: InteractionContext) -> None:
        require_manage_guild(context)
        await self.services.db.run_transaction(
            announcements.disable_announcements, context.guild_id
        )
        await self.show_settings(context)


def render_announcement_status(context: InteractionContext, channel_id: int | None) -> list[str]:
    if channel_id is None:
        return [_("📣 Announcements are off.")]
    channel = names.format_channel_name(context.interaction.guild, channel_id)
    line = _("📣 Announcements go to {channel}.", channel=channel)
    channel_error = find_channel_error(context.services.bot, context.guild_id, channel_id)
    return [line, f"⚠️ {channel_error}"] if channel_error else [line]


def find_channel_error(bot: discord.Client, guild_id: int, channel_id: int) -> str | None:
    """Return the reason why `bot` cannot post in `channel_id`, or None if it can."""
    guild = bot.get_guild(guild_id)
    if guild is None:
        return _("I cannot post here by myself, because I'm not a member of this server.")
    channel = guild.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel):
        return _("I cannot find that channel. Pick a text channel that I can see.")
    channel_permissions = channel.permissions_for(guild.me)
    missing_permissions = permissions.get_missing_table_permissions(channel_permissions, channel)
    if missing_permissions:
        return _(
            "I cannot post in {channel}. There I lack these permissions: {permissions}.",
            channel=names.format_channel_name(guild, channel_id),
            permissions=", ".join(missing_permissions),
        )
    return None
