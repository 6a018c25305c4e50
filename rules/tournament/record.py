"""A tournament as it is stored: its state, the location of its card, and its outbox."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.durations import DAY, MINUTE
from rules.frozen import Frozen
from rules.tournament import outbox
from rules.tournament.outbox import DeleteMessage, PostCard, RepostCard, Task
from rules.tournament.phases import CalledOff, Cancelled, CheckIn, Finished, LeagueBreak, Pause
from rules.tournament.state import Tournament
from rules.tournament.transition import Transition

RETENTION_SECONDS = 90 * DAY
"""How long an ended tournament is kept. The ranks of its players are stored separately."""
TABLE_CHECK_DELAY_SECONDS = 30 * MINUTE
"""Longer than any game. A round unchanged for this long is checked for deleted tables."""


class TournamentRecord(Frozen, frozen=True, kw_only=True):
    id: int
    guild_id: int
    language: str
    """The organizer's, for a guild without a language setting."""
    tournament: Tournament
    revision: int = 0
    """Counts the changes of `tournament`."""
    channel_id: int
    card_message_id: int | None = None
    tasks: tuple[Task, ...] = ()

    @property
    def timeout_at(self) -> float:
        """When the phase ends, the running tables are checked, or the ended record is deleted."""
        tournament = self.tournament
        if isinstance(tournament.phase, Finished | CalledOff | Cancelled):
            return tournament.phase.ended_at + RETENTION_SECONDS
        return tournament.due_at or tournament.updated_at + TABLE_CHECK_DELAY_SECONDS

    @property
    def due_at(self) -> float:
        return min([self.timeout_at, *map(outbox.get_due_time, self.tasks)])

    def apply_transition(self, transition: Transition) -> TournamentRecord:
        if transition.tournament == self.tournament:
            return self
        record = self.add_tasks(
            *transition.tasks, *_get_card_tasks(self.tournament, transition.tournament)
        )
        return replace(record, tournament=transition.tournament, revision=self.revision + 1)

    def add_tasks(self, *tasks: Task) -> TournamentRecord:
        return replace(self, tasks=tuple(dict.fromkeys((*self.tasks, *tasks))))

    def replace_tasks(self, replacements: Mapping[Task, Task]) -> TournamentRecord:
        return replace(self, tasks=tuple(replacements.get(task, task) for task in self.tasks))

    def remove_task(self, task: Task) -> TournamentRecord:
        return replace(self, tasks=tuple(other for other in self.tasks if other != task))

    def set_card_message(self, channel_id: int, message_id: int) -> TournamentRecord:
        """Return the record with `message_id` as its card, and a task to delete the previous."""
        record = replace(self, channel_id=channel_id, card_message_id=message_id)
        if self.card_message_id is None or self.card_message_id == message_id:
            return record
        return record.add_tasks(DeleteMessage(self.channel_id, self.card_message_id))


def _get_card_tasks(previous: Tournament, tournament: Tournament) -> list[Task]:
    """The card follows the chat between rounds, and is posted once more at the end."""
    if type(tournament.phase) is type(previous.phase):
        return []
    if tournament.has_ended:
        return [PostCard()]
    return [RepostCard()] if isinstance(tournament.phase, CheckIn | Pause | LeagueBreak) else []
