"""Forecasts for a Kniffel or Knobel move, assuming the rest of the turn follows the coach."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from rules.games.base import Faces
from rules.games.moves import Box, Move, Roll, Score
from rules.games.score_sheet import BOXES
from rules.games.scorecard import Scorecard
from rules.games.throwing import get_held_faces
from rules.wirt.advisor import RankedMove
from rules.wirt.estimates import clamp_estimate
from rules.wirt.scorecard.holds import FACES, get_hold_space
from rules.wirt.scorecard.odds import Odds
from rules.wirt.scorecard.plan import DECIMALS, TurnPlan


class ScorecardForecast(NamedTuple):
    move: Move
    expected_total: float
    used_boxes: dict[Box, float]
    """The probability of filling each box in this turn, if only with 0 points."""
    box_points: dict[Box, float]
    """Each box's contribution to `expected_turn_points`, highest first."""
    expected_turn_points: float
    """Excludes the bonus."""
    bonus_probability: float
    """The probability of having the bonus at the end of the game."""


def compute_forecast(
    view: Scorecard, ranked_move: RankedMove, plan: TurnPlan, odds: Odds
) -> ScorecardForecast:
    sheet, variant = view.sheet, view.variant
    entry_probabilities: dict[tuple[Box, int, int], float] = defaultdict(float)
    for box, faces, probability in _iterate_final_throws(view, ranked_move.move, plan):
        points = variant.score_box(sheet, box, faces)
        extra = variant.score_extra_kniffel(sheet, faces)
        entry_probabilities[box, points, extra] += probability

    used_boxes: dict[Box, float] = defaultdict(float)
    box_points: dict[Box, float] = defaultdict(float)
    bonus_weights: dict[float, float] = defaultdict(float)
    for (box, points, extra), probability in entry_probabilities.items():
        used_boxes[box] += probability
        box_points[box] += probability * (points + extra)
        bonus_weights[odds.get_bonus_probability(sheet.fill_box(box, points))] += probability
    if len(bonus_weights) == 1:
        [bonus_probability] = bonus_weights
    else:
        bonus_probability = clamp_estimate(
            sum(value * weight for value, weight in bonus_weights.items())
        )
    return ScorecardForecast(
        ranked_move.move,
        sheet.total + ranked_move.value,
        dict(used_boxes),
        dict(sorted(box_points.items(), key=lambda item: -item[1])),
        sum(box_points.values()),
        bonus_probability,
    )


def _iterate_final_throws(
    view: Scorecard, move: Move, plan: TurnPlan
) -> Iterator[tuple[Box, Faces, float]]:
    """Yield (best box, faces, probability) for each throw that can end the turn after `move`."""
    if isinstance(move, Score):
        yield move.box, view.faces, 1.0
        return
    assert isinstance(move, Roll)
    hold_space = get_hold_space(view.dice_count)
    held_faces = get_held_faces(view.faces, move.held_indices)
    hold_probabilities = np.zeros((len(hold_space.indices), 1))
    hold_probabilities[hold_space.indices[held_faces]] = 1
    throw_probabilities = hold_space.compute_throw_probabilities(hold_probabilities)
    if view.throws_left > 1:
        hold_probabilities[:] = 0
        hold_values = plan.hold_values[1].round(DECIMALS).tolist()
        for thrown_faces in combinations_with_replacement(FACES, view.dice_count - len(held_faces)):
            # The full hold comes first, because the coach breaks ties by ending the turn. The held
            # dice are the low bits of the list index, so the stride keeps locked dice held.
            stride = 2 ** len(held_faces) if view.locks_held_dice else 1
            choices = hold_space.get_subset_indices(held_faces + thrown_faces)[::-stride]
            best_hold = max(choices, key=hold_values.__getitem__)
            throw_index = choices[0] - hold_space.throw_rows.start
            hold_probabilities[best_hold] += throw_probabilities[throw_index]
        throw_probabilities = hold_space.compute_throw_probabilities(hold_probabilities)
    boxes = plan.score_values.round(DECIMALS).argmax(axis=0).tolist()
    for box, faces, probability in zip(
        boxes, hold_space.throws, throw_probabilities.ravel().tolist(), strict=True
    ):
        if probability:
            yield BOXES[box], faces, probability
