"""Finds the facts that support the best move in Kniffel or Knobel."""

from enum import Enum, auto
from functools import cache

import numpy as np

from rules.analysis.scorecard_forecast import ScorecardForecast
from rules.games.moves import Box, Roll
from rules.games.score_sheet import BONUS_POINTS, BOXES, FIXED_POINTS, score_box
from rules.games.scorecard import Scorecard, Variant
from rules.games.throwing import get_held_faces
from rules.wirt.scorecard.holds import get_hold_space
from rules.wirt.scorecard.plan import TurnPlan

MIN_TARGET_SHARE = 0.2
"""The fraction of a turn's expected points that a box must contribute to count as its target."""
MIN_PROBABILITY_GAIN = 0.01
"""A smaller gain is no reason for a move, and could be a rounding error of the bonus table."""
VALUE_TOLERANCE = 1e-6


class Advantage(Enum):
    BONUS = auto()
    THIS_TURN = auto()
    SAVED_BOX = auto()


def find_forgone_box(view: Scorecard, best: ScorecardForecast) -> Box | None:
    """Return the higher-scoring box that `best` does not fill, if any.

    For a roll, that is a completed combination that it breaks up. For a score, it is the box with
    the most points, if that has more.
    """
    if isinstance(best.move, Roll):
        guaranteed_box = find_guaranteed_box(view, best.move)
        boxes = [box for box in view.sheet.open_boxes if box in FIXED_POINTS]
        min_points = FIXED_POINTS[guaranteed_box] if guaranteed_box else 0
    else:
        boxes, min_points = list(view.sheet.open_boxes), view.score_box(*best.used_boxes)
    better_boxes = (box for box in boxes if view.score_box(box) > min_points)
    return max(better_boxes, key=view.score_box, default=None)


def find_guaranteed_box(view: Scorecard, roll: Roll) -> Box | None:
    """Return the most valuable open combination that the held dice of `roll` complete."""
    faces = get_held_faces(view.faces, roll.held_indices)
    boxes = (box for box in view.sheet.open_boxes if box in FIXED_POINTS)
    return max(
        (box for box in boxes if faces and score_box(box, faces)),
        key=FIXED_POINTS.__getitem__,
        default=None,
    )


def find_target_box(view: Scorecard, best: ScorecardForecast) -> Box | None:
    """Return a box that yields much of the turn's points, and for which `best` is optimal."""
    for box, points in best.box_points.items():
        if not points or points < MIN_TARGET_SHARE * best.expected_turn_points:
            break
        values = dict(_create_single_box_plan(view.variant, box).rank_moves(view))
        is_optimal = values[best.move] >= max(values.values()) - VALUE_TOLERANCE
        if is_optimal and values[best.move] > view.score_box(box) + VALUE_TOLERANCE:
            return box
    return None


def find_saved_box(best: ScorecardForecast, other: ScorecardForecast) -> Box | None:
    """Return the box that `best` leaves open most often where `other` fills it."""
    gains = {box: other.used_boxes[box] - best.used_boxes.get(box, 0) for box in other.used_boxes}
    box = max(gains, key=gains.__getitem__)
    return box if gains[box] >= MIN_PROBABILITY_GAIN else None


def find_advantage(best: ScorecardForecast, other: ScorecardForecast) -> Advantage | None:
    """Return the largest part of the lead of `best` over `other`, or None if none is notable."""
    bonus_gain = best.bonus_probability - other.bonus_probability
    turn_gain = best.expected_turn_points - other.expected_turn_points
    later_gain = best.expected_total - other.expected_total - turn_gain - BONUS_POINTS * bonus_gain
    gains = {
        Advantage.BONUS: BONUS_POINTS * bonus_gain if bonus_gain >= MIN_PROBABILITY_GAIN else 0,
        Advantage.THIS_TURN: turn_gain,
        Advantage.SAVED_BOX: later_gain if find_saved_box(best, other) else 0,
    }
    advantage = max(gains, key=gains.__getitem__)
    return advantage if gains[advantage] > VALUE_TOLERANCE else None


@cache
def _create_single_box_plan(variant: Variant, box: Box) -> TurnPlan:
    """Return the plan of a turn that must end in `box`, ignoring jokers."""
    throws = get_hold_space(variant.dice_count).throws
    points = np.array([score_box(box, faces) for faces in throws], dtype=float)
    entry_indices = np.tile(np.arange(len(throws)), (len(BOXES), 1))
    return TurnPlan.from_entry_values(points, entry_indices, variant)
