"""A message that is edited or deleted with an interaction's token."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import discord

from cogs.common.clocks import get_monotonic_time
from cogs.common.delivery import send_request
from cogs.common.services import Services
from cogs.discord_internals import edit_original_response
from cogs.ui.content import MessageContent

TOKEN_TTL_SECONDS = 14 * 60
"""Discord's 15 minutes, minus a safety margin."""


class InteractionMessage(NamedTuple):
    """Requires no channel permission, and is the only way to change an ephemeral message."""

    id: int
    services: Services
    interaction: discord.Interaction
    received_at: float
    """When the interaction arrived, on the monotonic clock."""
    is_follow_up: bool = False

    @property
    def is_token_valid(self) -> bool:
        return get_monotonic_time() - self.received_at < TOKEN_TTL_SECONDS

    async def edit_content(self, content: MessageContent) -> None:
        edit: Callable[..., Awaitable[object]] = partial(edit_original_response, self.interaction)
        if self.is_follow_up:
            edit = partial(self.interaction.followup.edit_message, self.id)
        await self.services.send_content(
            content, lambda version: edit(**version.to_edit_arguments())
        )

    async def delete_message(self) -> None:
        if self.is_follow_up:
            await send_request(self.interaction.followup.delete_message(self.id))
        else:
            await send_request(self.interaction.delete_original_response())
