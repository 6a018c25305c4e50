"""The places and points that a match awards, and the metrics that break ties."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from rules.tournament.matches import Match, SeatResult

FIRST_PLACE_POINTS = 12

type PointsRule = Callable[[SeatResult, Sequence[SeatResult]], float]
"""Maps one seat's result, and the results of its whole table, to that seat's points."""


@dataclass(frozen=True, slots=True)
class GameScore:
    result: SeatResult
    place: int
    """From 1. Unlike in `result`, all who forfeited share the last place."""
    points: float


def compute_place_points(result: SeatResult, table_results: Sequence[SeatResult]) -> float:
    """Scale linearly from `FIRST_PLACE_POINTS` to 0. Equal places share their mean."""
    opponent_count = len(table_results) - 1
    key = _get_place_key(result)
    worse_count = sum(_get_place_key(other) > key for other in table_results)
    tied_count = sum(_get_place_key(other) == key for other in table_results) - 1
    return FIRST_PLACE_POINTS * (worse_count + tied_count / 2) / opponent_count


def get_total_points(result: SeatResult, _table_results: Sequence[SeatResult]) -> float:
    return result.total


def score_match(match: Match, points_rule: PointsRule) -> dict[int, GameScore]:
    """Return the scores by entrant index: none if `match` is running or void."""
    sorted_keys = sorted(map(_get_place_key, match.results))
    return {
        entrant_index: GameScore(
            result,
            place=1 + sorted_keys.index(_get_place_key(result)),
            points=0 if result.has_forfeited else points_rule(result, match.results),
        )
        for entrant_index, result in match.results_by_entrant.items()
    }


def _get_place_key(result: SeatResult) -> float:
    return math.inf if result.has_forfeited else result.place


class Metric(Enum):
    HALVES_LOST = auto()
    SCHOCK_AUS_COUNT = auto()
    GAMES_WON = auto()
    BEST_TOTAL = auto()

    def compute_value(self, scores: Sequence[GameScore]) -> int:
        """Aggregate one entrant's `scores`. A forfeited game can only count against them."""
        completed = [score for score in scores if not score.result.has_forfeited]
        match self:
            case Metric.HALVES_LOST:
                return sum(score.result.halves_lost for score in scores)
            case Metric.SCHOCK_AUS_COUNT:
                return sum(score.result.schock_aus_count for score in completed)
            case Metric.GAMES_WON:
                return sum(score.place == 1 for score in completed)
            case Metric.BEST_TOTAL:
                return max((score.result.total for score in completed), default=0)

    def to_sort_key(self, value: int) -> int:
        """Return `value` with the sign that makes a higher key better."""
        return -value if self is Metric.HALVES_LOST else value
