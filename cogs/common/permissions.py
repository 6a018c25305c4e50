"""The permissions that the bot requires, and checks that name the missing ones."""

import discord

from cogs.ui.language import N_, _

PERMISSION_NAMES = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "send_messages_in_threads": N_("Send Messages in Threads"),
    "create_public_threads": N_("Create Public Threads"),
    "embed_links": N_("Embed Links"),
    "attach_files": N_("Attach Files"),
}
REQUIRED_PERMISSIONS = discord.Permissions(**dict.fromkeys(PERMISSION_NAMES, True))


def get_missing_write_permissions(interaction: discord.Interaction) -> list[str]:
    """Return the translated names of what the bot lacks to post in the interaction's channel.

    Access is checked first, because `app_permissions` is meaningless where the bot user is absent.
    """
    channel = interaction.channel
    if interaction.guild_id is None:
        return [] if interaction.context.dm_channel else [_("access to this conversation")]
    guild = interaction.client.get_guild(interaction.guild_id)
    if guild is None:
        return [_("access to this server (I'm not a member)")]
    # Discord sends the bot only the private threads that it can access.
    is_private = isinstance(channel, discord.Thread) and channel.is_private()
    if is_private and not guild.get_thread(interaction.channel_id or 0):
        return [_("access to this private thread (mention me in it)")]
    return get_missing_table_permissions(interaction.app_permissions, channel)


def is_access_known(interaction: discord.Interaction) -> bool:
    """Return whether the cache tells if the bot has access to the interaction's channel.

    It holds no archived thread, and no thread of a guild that is still loading.
    """
    channel, guild = interaction.channel, interaction.client.get_guild(interaction.guild_id or 0)
    if not (guild and isinstance(channel, discord.Thread) and channel.is_private()):
        return True
    return not (channel.archived or guild.unavailable)


def get_missing_table_permissions(granted: discord.Permissions, channel: object) -> list[str]:
    """Return the translated names of the permissions for a table that `granted` lacks.

    Interaction responses require none, but reminders and edits through the channel do.
    """
    send_permission = (
        "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    )
    required = ("view_channel", send_permission, "embed_links")
    return [_(PERMISSION_NAMES[name]) for name in required if not getattr(granted, name)]


def format_external_apps_warning() -> str:
    """Return the explanation of a public response that Discord has made ephemeral."""
    return _(
        "Only you can see that message, because you lack the permission Use External Apps here. "
        "An admin can give it to you, or add me to the server."
    )
