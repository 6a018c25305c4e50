"""Measures the luck of a throw in Kniffel and Knobel, in expected points."""

from typing import NamedTuple, TypeIs

from rules.games.log import Step
from rules.games.moves import Roll
from rules.games.registry import AnyGame
from rules.games.scorecard import Scorecard
from rules.games.throwing import get_held_faces
from rules.wirt.scorecard.holds import get_hold_space
from rules.wirt.scorecard.roll_outcomes import get_roll_outcomes
from rules.wirt.wirt import Wirt


class ThrowLuck(NamedTuple):
    seat: int
    points: float
    """The change of the expected total. With fair dice its mean is 0, whatever was held."""
    variance: float
    """The variance of `points` with fair dice."""


def is_luck_measurable(position: AnyGame) -> TypeIs[Scorecard]:
    return isinstance(position, Scorecard)


def measure_luck(wirt: Wirt, position: AnyGame, step: Step) -> ThrowLuck | None:
    """Return the luck of `step` in `position`, or None unless it is a roll for a score sheet."""
    if not (is_luck_measurable(position) and isinstance(step.move, Roll)):
        return None
    plan = wirt.scorecard_advisors[position.variant].get_points_plan(position.sheet)
    held_faces = get_held_faces(position.faces, step.move.held_indices)
    outcomes = get_roll_outcomes(position.variant, held_faces)
    values = plan.evaluate_outcomes(outcomes, position.throws_left - 1)
    deviations = values - outcomes.probabilities @ values
    points = deviations.item(get_hold_space(len(step.faces)).get_throw_index(step.faces))
    return ThrowLuck(step.seat, points, float(outcomes.probabilities @ deviations**2))
