"""The messages and interactions of the fake Discord server."""

import asyncio
import time
from dataclasses import dataclass, field
from functools import cached_property

from tests.support.fake_discord import payloads
from tests.support.message_parsing import get_die_label
from tests.support.polling import WAIT_TIMEOUT_SECONDS

RESPONSE_TIMEOUT_SECONDS = 3
TOKEN_TTL_SECONDS = 15 * 60


@dataclass(frozen=True)
class MessageSnapshot:
    """The content of a message at one time. Its buttons remain clickable after later edits."""

    message: Message = field(compare=False, repr=False)
    content: str = ""
    embeds: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    shown_at: float = field(default_factory=time.monotonic, compare=False)

    @property
    def snapshot(self):
        return self

    @cached_property
    def components(self):
        return [component for row in self.rows for component in row["components"]]

    @cached_property
    def buttons(self):
        """The components by the last segment of their `custom_id`, which is the action."""
        return {button["custom_id"].rpartition(":")[2]: button for button in self.components}

    @property
    def enabled_actions(self):
        return [action for action, button in self.buttons.items() if not button.get("disabled")]

    @property
    def table_id(self):
        return int(self.components[0]["custom_id"].split(":")[1])

    @property
    def ply(self):
        return int(self.components[0]["custom_id"].split(":")[2])

    def get_custom_id(self, action):
        """Return the `custom_id` for `action`, constructing one if no such button exists."""
        if action in self.buttons:
            return self.buttons[action]["custom_id"]
        return f"{self.components[-1]['custom_id'].rpartition(':')[0]}:{action}"

    @property
    def dice(self):
        return [
            get_die_label(button)
            for action, button in self.buttons.items()
            if action[:5] == "hold-"
        ]

    @property
    def text(self):
        parts = [self.content]
        for embed in self.embeds:
            parts += [embed.get("title"), embed.get("description")]
            parts += [f"{item['name']}\n{item['value']}" for item in embed.get("fields", ())]
            parts.append(embed.get("footer", {}).get("text"))
        return "\n".join(filter(None, parts))


class Message:
    def __init__(self, channel_id, ephemeral_recipient=None, author=None):
        self.id = payloads.generate_snowflake()
        self.channel_id = channel_id
        self.ephemeral_recipient = ephemeral_recipient
        """The only member who sees the message, or None if it is public."""
        self.author = author
        """The member who posted the message, or None for the bot."""
        self.snapshot = MessageSnapshot(self)
        self.history = []
        self.files = {}
        self.mentioned_user_ids = []
        self.is_loading = False
        self.is_deleted = False

    @property
    def message(self):
        return self

    @property
    def text(self):
        return self.snapshot.text

    def apply_edit(self, body):
        """Apply `body` as Discord does: omitted fields keep their values."""
        previous = self.snapshot
        self.is_loading = False
        self.snapshot = MessageSnapshot(
            self,
            body.get("content", previous.content) or "",
            body.get("embeds", previous.embeds) or [],
            body.get("components", previous.rows) or [],
        )


class Interaction:
    """A command or click. Awaiting it returns the first message sent or edited in response."""

    TOKEN_PREFIX = "interaction-token-"

    def __init__(self, member, source_message=None):
        self.id = payloads.generate_snowflake()
        self.token = f"{self.TOKEN_PREFIX}{self.id}"
        self.member = member
        self.source_message = source_message
        self.sent_at = time.monotonic()
        self.response_timeout_seconds = member.discord.response_timeout_seconds
        self.token_expires_at = self.sent_at + TOKEN_TTL_SECONDS
        self.acknowledgement_seconds = None
        self.is_disrupted = False
        """Whether an injected fault or a kill affected its acknowledgement."""
        self.original = None
        self.responses = []
        """The messages sent or edited with the token, excluding the offer of the rules."""
        self.request_count = 0
        self.follow_up_count = 0
        self.messages_by_id = {}
        """All messages that the token can edit or delete."""
        self.suggestions = None
        self.responded = asyncio.Event()

    @property
    def has_failed(self):
        """Whether Discord shows "This interaction failed": no acknowledgement came in time."""
        is_expired = time.monotonic() - self.sent_at > self.response_timeout_seconds
        return is_expired and self.acknowledgement_seconds is None

    def __await__(self):
        return self._wait_for_response().__await__()

    async def _wait_for_response(self):
        async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
            await self.responded.wait()
        return self.responses[0] if self.responses else None

    def record_response(self, message):
        self.messages_by_id[message.id] = message
        self.responses.append(message)
        self.responded.set()
