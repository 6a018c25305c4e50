"""A seat's win probability over a finished game, and the cause of each change."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from rules.analysis.review import Decision, ReplayStep, evaluate_decision
from rules.games.moves import Leave
from rules.games.schocken import Schocken
from rules.wirt.schocken.advisor import SchockenAdvisor

MAX_TURNING_POINTS = 3
MIN_TURNING_POINT_CHANGE = 0.05
"""The smallest change in win probability that counts as a turning point."""


class Cause(Enum):
    DICE = auto()
    MISTAKE = auto()
    OTHERS = auto()
    """An opponent's departure or, with three or more seats, all consecutive opponent moves."""


class CurvePoint(NamedTuple):
    number: int
    """The turn or round number; 0 for the initial position."""
    win_probability: float
    cause: Cause
    position: Any
    mistake: Decision | None = None


def get_probability_change(curve: Sequence[CurvePoint], index: int) -> float:
    return curve[index].win_probability - curve[index - 1].win_probability


def find_turning_points(curve: Sequence[CurvePoint]) -> list[int]:
    """Return the indices of the largest changes in `curve`, in ascending order.

    Dice change the curve far more than mistakes do, so the largest mistake is always included if it
    reaches `MIN_TURNING_POINT_CHANGE`.
    """
    sorted_indices = sorted(
        range(1, len(curve)), key=lambda index: -abs(get_probability_change(curve, index))
    )
    significant_indices = [
        index
        for index in sorted_indices
        if abs(get_probability_change(curve, index)) >= MIN_TURNING_POINT_CHANGE
    ]
    mistake_indices = [index for index in significant_indices if curve[index].mistake]
    return sorted({*significant_indices[:MAX_TURNING_POINTS], *mistake_indices[:1]})


def compute_schocken_curve(
    advisor: SchockenAdvisor, first_position: Schocken, steps: Iterable[ReplayStep], seat: int
) -> Iterator[CurvePoint]:
    yield CurvePoint(0, advisor.evaluate_position(first_position, seat), Cause.DICE, first_position)
    for before, step, after in steps:
        if isinstance(step.move, Leave):
            return
        number = before.rounds_played + 1
        decision = evaluate_decision(advisor, before, step)
        if decision and not decision.was_best:
            probability = advisor.evaluate_position(before, seat)
            cost = decision.cost if step.seat == seat else -decision.cost
            yield CurvePoint(number, probability, Cause.DICE, before)
            yield CurvePoint(number, probability - cost, Cause.MISTAKE, before, decision)
        if after.rounds_played == number:
            yield CurvePoint(number, advisor.evaluate_position(after, seat), Cause.DICE, after)
