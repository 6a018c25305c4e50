"""The effects of a transition outside the tournament: on its tables, and in Discord.

A task is stored in the transaction that causes it, and removed once it is done. A crash in between
repeats it, so every task is idempotent.
"""

from rules.frozen import Frozen


class OpenTable(Frozen, frozen=True, tag="open_table"):
    """Start the table of a match, which must end in a `RecordResult` or a `VoidMatch`."""

    table_id: int
    attempt_count: int = 0
    due_at: float = 0
    """Set before each attempt, so that a retry waits for a thread that is still being created."""


class RemovePlayer(Frozen, frozen=True, tag="remove_player"):
    table_id: int
    entrant_index: int


class CloseTable(Frozen, frozen=True, tag="close_table"):
    table_id: int


class ArchiveThread(Frozen, frozen=True, tag="archive_thread"):
    thread_id: int
    due_at: float


class PostCheckIn(Frozen, frozen=True, tag="post_check_in"):
    """Mention the entrants, and ask them to check in before `starts_at`."""

    starts_at: float
    entrant_indices: tuple[int, ...]


class EditCard(Frozen, frozen=True, tag="edit_card"):
    """Update the card after a change that no click on it and no table has caused."""


class RepostCard(Frozen, frozen=True, tag="repost_card"):
    """Move the card to the bottom of its channel, unless it is there."""


class PostCard(Frozen, frozen=True, tag="post_card"):
    """Replace the card with a new message. After the end, that mentions the podium."""


class DeleteMessage(Frozen, frozen=True, tag="delete_message"):
    channel_id: int
    message_id: int


type Task = (
    OpenTable
    | RemovePlayer
    | CloseTable
    | ArchiveThread
    | PostCheckIn
    | EditCard
    | RepostCard
    | PostCard
    | DeleteMessage
)


def get_due_time(task: Task) -> float:
    return task.due_at if isinstance(task, OpenTable | ArchiveThread) else 0
