"""What is known in memory about one table's messages. Losing it loses no game."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from cogs.common.clocks import get_monotonic_time
from cogs.common.context import InteractionContext
from cogs.common.interaction_message import InteractionMessage
from cogs.common.message_editor import MessageEditor
from cogs.common.services import Services
from cogs.table.messages.ephemeral import EphemeralMessageRegistry
from cogs.table.messages.transport import MessageTransport
from rules.table.state import Simultaneous, Table


class TableSession:
    def __init__(self, table_id: int, services: Services) -> None:
        self.table_id = table_id
        self.transport = MessageTransport(services)
        self.cups = EphemeralMessageRegistry(self.transport)
        self.dialogs = EphemeralMessageRegistry(self.transport)
        self.private_copies: dict[int, InteractionMessage] = {}
        """By user id; see `copies`."""
        self.editors: defaultdict[int | None, MessageEditor] = defaultdict(MessageEditor)
        """By message id."""

        self.revision = 0
        """Counts the visible changes. The ply cannot, since holds and joins do not advance it."""
        self.abandoned_revision: int | None = None
        """A revision that could not be sent, because the message is gone or out of reach."""
        self.standings_sent_at = float("-inf")

        self.interaction_count = 0
        """The interactions with this table that are being handled."""
        self.expected_response_counts: Counter[int | None] = Counter()
        """By message id: those of them whose response is going to edit that message."""
        self.repost_context: InteractionContext | None = None
        """An answered interaction that posts the table again if its message cannot be edited."""
        self.join_contexts: dict[int, InteractionContext] = {}
        """By user id. If the game starts as a simultaneous one, the sheets follow up on these."""

        self.running_jobs: set[Hashable] = set()
        self.delayed_jobs: set[Hashable] = set()
        self.failure_counts: Counter[Hashable] = Counter()
        self.is_recently_used = True

    @property
    def is_busy(self) -> bool:
        """Whether a background request for this table is under way or scheduled."""
        return bool(self.running_jobs or self.delayed_jobs)

    def is_outdated(self, table: Table) -> bool:
        """Return whether the message of `table` may show less than the latest revision."""
        message_id = table.messages.message_id
        return message_id is not None and self.editors[message_id].sent_revision < self.revision

    def record_post(self, table: Table, message_id: int, revision: int) -> None:
        editor = self.editors[message_id]
        editor.sent_revision = max(revision, editor.sent_revision)  # A click may have edited it.
        self.record_delivery(table)

    def record_delivery(self, table: Table) -> None:
        """Record that a post or an edit has shown `table`."""
        self.repost_context = None
        if isinstance(table.phase, Simultaneous):
            self.standings_sent_at = get_monotonic_time()
