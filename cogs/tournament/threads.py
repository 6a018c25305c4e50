"""Creates and archives the thread of a tournament's table."""

import discord

from cogs.common.delivery import send_request
from cogs.discord_internals import create_public_thread

AUTO_ARCHIVE_MINUTES = 60
THREAD_PERMISSIONS = discord.Permissions(create_public_threads=True, send_messages_in_threads=True)


def can_create_threads(channel: object, granted: discord.Permissions) -> bool:
    is_text_channel = isinstance(channel, discord.TextChannel) and not channel.is_news()
    return is_text_channel and granted.is_superset(THREAD_PERMISSIONS)


async def create_thread(
    bot: discord.Client, channel_id: int, name: str, *, is_retry: bool
) -> int | None:
    """Return the id of an empty thread with `name`, or None if the channel allows no threads.

    A thread has no nonce, so with `is_retry` one from an earlier attempt is searched by its name.

    Raises:
        DeliveryError: Discord did not confirm the thread.
    """
    channel = bot.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel):
        return None
    if not can_create_threads(channel, channel.permissions_for(channel.guild.me)):
        return None
    if is_retry and (thread_id := await send_request(_find_empty_thread(channel, name))):
        return thread_id
    return await send_request(create_public_thread(bot, channel_id, name, AUTO_ARCHIVE_MINUTES))


async def archive_thread(bot: discord.Client, thread_id: int) -> None:
    thread = bot.get_channel(thread_id)
    if isinstance(thread, discord.Thread) and not thread.archived:
        await send_request(thread.edit(archived=True))


async def _find_empty_thread(channel: discord.TextChannel, name: str) -> int | None:
    """Ask Discord, since the cache lacks archived threads, and can be behind after an outage."""
    me, threads = channel.guild.me, await channel.guild.active_threads()
    if channel.permissions_for(me).read_message_history:
        threads += [thread async for thread in channel.archived_threads()]
    for thread in threads:
        is_own = thread.owner_id == me.id and thread.parent_id == channel.id
        if is_own and thread.name == name and thread.last_message_id is None:
            return thread.id
    return None
