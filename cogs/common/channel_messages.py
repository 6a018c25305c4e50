"""Requests for a channel's messages with the bot's own token. Each raises `DeliveryError`."""

from collections.abc import Sequence
from datetime import datetime

import discord

from cogs.common.context import build_allowed_mentions
from cogs.common.delivery import DeliveryError, send_request
from cogs.common.rate_limit import ChannelSlot
from cogs.common.services import Services
from cogs.ui.content import MessageContent

HISTORY_PAGE_SIZE = 100


async def post_message(
    services: Services,
    slot: ChannelSlot,
    channel_id: int,
    content: MessageContent,
    mention_user_ids: Sequence[int],
    nonce: str,
) -> int:
    """Return the new message's id, or that of one with the same `nonce` from the last minutes."""
    request = services.send_to_channel(
        services.bot.get_partial_messageable(channel_id),
        content,
        allowed_mentions=build_allowed_mentions(mention_user_ids),
        nonce=nonce,
    )
    return await slot.send_request(request)


async def edit_message(
    services: Services, slot: ChannelSlot, channel_id: int, message_id: int, content: MessageContent
) -> None:
    message = services.bot.get_partial_messageable(channel_id).get_partial_message(message_id)
    await slot.send_request(services.edit_channel_message(message, content))


async def delete_message(bot: discord.Client, channel_id: int, message_id: int) -> None:
    message = bot.get_partial_messageable(channel_id).get_partial_message(message_id)
    await send_request(message.delete())


async def fetch_own_messages(
    bot: discord.Client, channel_id: int, after: datetime
) -> list[discord.Message]:
    """Return the bot's own among the first `HISTORY_PAGE_SIZE` messages from `after` on."""
    channel = bot.get_channel(channel_id)
    if (
        isinstance(channel, discord.abc.GuildChannel)
        and not channel.permissions_for(channel.guild.me).read_message_history
    ):
        raise DeliveryError(is_permanent=True)

    async def fetch_page() -> list[discord.Message]:
        history = bot.get_partial_messageable(channel_id).history(
            limit=HISTORY_PAGE_SIZE, after=after
        )
        return [message async for message in history if message.author == bot.user]

    return await send_request(fetch_page())
