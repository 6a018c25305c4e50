"""The record of play: matches, the rounds that they form, and the final.

Entrants are referred to by their index in `Tournament.entrants`, so anonymizing a user changes
nothing here.
"""

from enum import StrEnum

from rules.frozen import Frozen


class SeatResult(Frozen, frozen=True):
    place: int
    """Lower is better, and equal values are a tie. Only the order matters."""
    total: int = 0
    halves_lost: int = 0
    schock_aus_count: int = 0
    has_forfeited: bool = False
    """The player left the table, or left every decision to the Azubi."""


class MatchStatus(StrEnum):
    RUNNING = "running"
    COMPLETED = "completed"
    VOID = "void"


class Match(Frozen, frozen=True):
    """One game at one table."""

    table_id: int
    entrant_indices: tuple[int, ...]
    started_at: float
    status: MatchStatus = MatchStatus.RUNNING
    results: tuple[SeatResult, ...] = ()
    """In the order of `entrant_indices`. Empty unless `status` is `COMPLETED`."""

    @property
    def is_running(self) -> bool:
        return self.status is MatchStatus.RUNNING

    @property
    def results_by_entrant(self) -> dict[int, SeatResult]:
        return dict(zip(self.entrant_indices, self.results, strict=False))


class Round(Frozen, frozen=True):
    matches: tuple[Match, ...]

    @property
    def is_called_off(self) -> bool:
        return not self.matches


class Final(Frozen, frozen=True):
    remaining_indices: tuple[int, ...]
    eliminated_groups: tuple[tuple[int, ...], ...] = ()
    """Entrant indices, worst group first. The final did not separate the members of a group."""
    matches: tuple[Match, ...] = ()
