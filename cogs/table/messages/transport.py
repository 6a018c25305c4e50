"""Posts, edits and deletes a table's messages other than by responding to an interaction.

An interaction's token can edit and delete its message for 15 minutes, needs no permission, and is
exempt from the channel's rate limit. So the newest token is tried first, and then the channel.
"""

from collections.abc import Sequence
from contextlib import suppress

from cogs.common import channel_messages
from cogs.common.context import InteractionContext
from cogs.common.delivery import DeliveryError
from cogs.common.interaction_message import InteractionMessage
from cogs.common.rate_limit import ChannelSlot
from cogs.common.services import Services
from cogs.ui.content import MessageContent
from rules.table.state import Table


class MessageTransport:
    __slots__ = ("_messages", "_services", "followup_context")

    def __init__(self, services: Services) -> None:
        self.followup_context: InteractionContext | None = None
        """An answered interaction, for posts in a channel where the bot cannot write."""
        self._services = services
        self._messages: dict[int, InteractionMessage] = {}

    def store_token(self, message: InteractionMessage) -> None:
        self._messages[message.id] = message

    def has_token(self, message_id: int | None) -> bool:
        message = self._messages.get(message_id or 0)
        return message is not None and message.is_token_valid

    def is_token_of(self, table: Table, context: InteractionContext) -> bool:
        """Return whether the message of `table` is edited through the token of `context`."""
        message = self._messages.get(table.messages.message_id or 0)
        return message is not None and message.interaction is context.interaction

    async def post_message(
        self,
        slot: ChannelSlot,
        table: Table,
        content: MessageContent,
        mention_user_ids: Sequence[int],
        nonce: str,
    ) -> int:
        """Return the new message's id, or that of a recent one with the same `nonce`."""
        if table.messages.can_write:
            return await channel_messages.post_message(
                self._services, slot, table.messages.channel_id, content, mention_user_ids, nonce
            )
        if self.followup_context is None or not self.followup_context.can_follow_up:
            raise DeliveryError(is_permanent=True)
        followup = await self.followup_context.send_public(content, mention_user_ids)
        self.store_token(followup)
        return followup.id

    async def edit_table_message(
        self, slot: ChannelSlot, table: Table, content: MessageContent
    ) -> None:
        message_id = table.messages.message_id
        assert message_id is not None
        if self.has_token(message_id):
            try:
                return await self._messages[message_id].edit_content(content)
            except DeliveryError as error:
                if not error.is_permanent:
                    raise
                self._messages.pop(message_id, None)
        if table.is_ephemeral:
            raise DeliveryError(is_permanent=True)
        channel_id = table.messages.channel_id
        await channel_messages.edit_message(self._services, slot, channel_id, message_id, content)

    async def delete_message(self, channel_id: int, message_id: int) -> None:
        if (message := self._messages.pop(message_id, None)) and message.is_token_valid:
            with suppress(DeliveryError):
                return await message.delete_message()
        await channel_messages.delete_message(self._services.bot, channel_id, message_id)

    def delete_ephemeral_message(self, message_id: int | None) -> None:
        """Delete it in the background, if its token is still valid."""
        if (message := self._messages.pop(message_id or 0, None)) and message.is_token_valid:
            self._services.start_background_task(message.delete_message())
