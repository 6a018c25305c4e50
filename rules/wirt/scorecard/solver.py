"""Computes the optimal expected score of every state by backward induction from the full sheet."""

import numpy as np

from rules.games.score_sheet import BOXES
from rules.games.scorecard import Variant
from rules.wirt.advisor import ProgressCallback, Solution
from rules.wirt.scorecard.holds import Array, get_hold_space
from rules.wirt.scorecard.spectra import compute_spectra_tables, has_spectra
from rules.wirt.scorecard.states import FILLED, BestEntry, StateSpace

BLOCK_SIZE = {5: 700, 6: 128}
"""States per block, by dice count: enough to amortize NumPy calls, few enough for the CPU cache."""


def solve_variant(variant: Variant, progress: ProgressCallback) -> Solution:
    states = StateSpace.from_variant(variant)
    if not has_spectra(variant):
        return {**states._asdict(), "expected": compute_expected_scores(variant, states, progress)}
    expected_scores = compute_expected_scores(
        variant, states, lambda fraction: progress(fraction / 3)
    )
    spectra = compute_spectra_tables(
        variant, states, expected_scores, lambda fraction: progress((1 + 2 * fraction) / 3)
    )
    return {**states._asdict(), "expected": expected_scores, **spectra}


def compute_expected_scores(
    variant: Variant, states: StateSpace, progress: ProgressCallback
) -> Array:
    """Return by [lower, upper] the expected remaining points under optimal play."""
    # Freeing a large array raises glibc's mmap threshold, so it reuses the memory of temporary
    # arrays. Requesting it from the kernel for each block would take longer than solving.
    np.empty(2**24, np.uint8)
    hold_space = get_hold_space(variant.dice_count)
    expected_scores = np.zeros(states.table_shape, np.float32)
    expected_scores[FILLED] = expected_scores[:, FILLED] = -np.inf
    best_entry = BestEntry(states.entry_indices)
    first_throw_probabilities = hold_space.get_throw_probabilities(
        variant.dice_count, expected_scores
    )
    for open_box_count in range(1, len(BOXES) + 1):
        for block in states.iterate_blocks(open_box_count, BLOCK_SIZE[variant.dice_count]):
            gains, next_cells = states.get_transitions(block)
            entry_values = expected_scores.take(next_cells).take(states.transition_indices, axis=0)
            entry_values += gains
            # Values near 0 have a smaller absolute error in single precision.
            offsets = entry_values.max(axis=0)
            entry_values -= offsets
            second_hold_values = hold_space.compute_expected_values(best_entry(entry_values))
            first_hold_values = hold_space.compute_first_hold_values(
                second_hold_values, locks=variant.locks
            )
            first_throw_values = hold_space.compute_best_values(first_hold_values)
            turn_values = offsets + first_throw_probabilities @ first_throw_values
            expected_scores[block] = turn_values.reshape(len(block.lowers), -1)
        progress(open_box_count / len(BOXES))
    return expected_scores
