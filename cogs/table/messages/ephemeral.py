"""Keeps private messages from piling up beside a table."""

from cogs.common.interaction_message import InteractionMessage
from cogs.table.messages.transport import MessageTransport


class EphemeralMessageRegistry:
    """At most one message for each user. A table has one registry for cups, and one for dialogs."""

    __slots__ = ("_message_ids", "_transport")

    def __init__(self, transport: MessageTransport) -> None:
        self._transport = transport
        self._message_ids: dict[int, int] = {}

    @property
    def user_ids(self) -> list[int]:
        return list(self._message_ids)

    def register_message(self, user_id: int, message: InteractionMessage) -> None:
        """Delete the previous message of `user_id`, unless it is `message` itself."""
        if self._message_ids.get(user_id) != message.id:
            self.delete_message(user_id)
        self._message_ids[user_id] = message.id
        self._transport.store_token(message)

    def delete_message(self, user_id: int) -> None:
        self._transport.delete_ephemeral_message(self._message_ids.pop(user_id, None))

    def release_message(self, user_id: int, message_id: int) -> None:
        """Stop tracking a clicked message, which must exist until that click is answered."""
        if self._message_ids.get(user_id) == message_id:
            del self._message_ids[user_id]
