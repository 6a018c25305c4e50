"""The probability of earning the bonus, for the variants that `spectra` only approximates.

Under score-maximizing play, that probability is the derivative of the expected score with respect
to the bonus points (the envelope theorem). So solving again with a slightly larger bonus gives it
for every state, under all rules that the solver knows.
"""

import numpy as np

from rules.games.scorecard import Variant
from rules.wirt.advisor import ProgressCallback, Solution
from rules.wirt.scorecard.holds import Array
from rules.wirt.scorecard.solver import compute_expected_scores
from rules.wirt.scorecard.spectra import PROBABILITY_SCALE
from rules.wirt.scorecard.states import StateSpace

BONUS_INCREMENT = 1 / 32
"""In points: far above the rounding error of the scores, and too small to change most moves."""


def compute_bonus_table(variant: Variant, solution: Solution, progress: ProgressCallback) -> Array:
    """Return by [lower, upper] the probability, in multiples of `1 / PROBABILITY_SCALE`."""
    states = StateSpace.from_solution(solution)
    # While the Kniffel box is open, an entry's points depend on the state only through the bonus.
    plain_gains = states.gains[:, :1]
    earns_bonus = plain_gains > plain_gains.min(axis=2, keepdims=True)
    raised_states = states._replace(gains=states.gains + earns_bonus * np.float32(BONUS_INCREMENT))
    raised_scores = compute_expected_scores(variant, raised_states, progress)
    differences = np.zeros_like(raised_scores)
    np.subtract(raised_scores, solution["expected"], out=differences, where=raised_scores > -np.inf)
    table: Array = np.rint((differences / BONUS_INCREMENT).clip(0, 1) * PROBABILITY_SCALE)
    return table.astype(np.uint8)
