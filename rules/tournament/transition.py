"""What each step of the reducer receives and returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import tzinfo
from random import Random

from rules.tournament.matches import Match
from rules.tournament.outbox import Task
from rules.tournament.state import Tournament


@dataclass(frozen=True, kw_only=True)
class Context:
    now: float
    """A POSIX timestamp."""
    zone: tzinfo
    """The guild's time zone."""
    rng: Random
    allocate_table_id: Callable[[], int]

    def create_match(self, entrant_indices: Iterable[int]) -> Match:
        return Match(self.allocate_table_id(), tuple(entrant_indices), started_at=self.now)


@dataclass(frozen=True)
class Transition:
    tournament: Tournament
    tasks: tuple[Task, ...] = ()
