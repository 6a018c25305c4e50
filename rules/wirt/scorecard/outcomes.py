"""The distribution of a turn's final entry under score-maximizing play without locked dice."""

import numpy as np

from rules.games.scorecard import Variant
from rules.wirt.scorecard.holds import Array, get_hold_space
from rules.wirt.scorecard.states import BestEntry

ROW_BITS = 10
STEPS_PER_POINT = 4096
"""The fixed-point scale. With `ROW_BITS`, 1,024 rows and 512 points fit into 32 bits."""


def compute_entry_probabilities(
    variant: Variant, best_entry: BestEntry, entry_values: Array
) -> Array:
    """Return by [entry, state] the probability of ending the turn with that entry.

    `entry_values` has the same shape.
    """
    hold_space = get_hold_space(variant.dice_count)
    entry_choices = best_entry(_pack_row_indices(np.maximum(entry_values + 1, 0) * STEPS_PER_POINT))
    second_choices = hold_space.compute_best_values(
        _pack_row_indices(hold_space.compute_expected_values(_unpack_values(entry_choices)))
    )
    first_choices = hold_space.compute_best_values(
        _pack_row_indices(hold_space.compute_expected_values(_unpack_values(second_choices)))
    )

    state_count = entry_values.shape[1]
    probabilities = hold_space.get_throw_probabilities(variant.dice_count, entry_values).repeat(
        state_count
    )
    for choices in (first_choices, second_choices):
        probabilities = hold_space.compute_throw_probabilities(
            _accumulate_by_choice(probabilities, choices, len(hold_space.indices))
        )
    return _accumulate_by_choice(probabilities, entry_choices, len(entry_values))


def _pack_row_indices(values: Array) -> Array:
    """Return `values` as integers with the row index in the low bits, so that max yields argmax."""
    packed = values.astype(np.int32)
    packed <<= ROW_BITS
    packed |= np.arange(len(values), dtype=np.int32)[:, None]
    return packed


def _unpack_values(packed: Array) -> Array:
    return (packed >> ROW_BITS).astype(np.float32)


def _accumulate_by_choice(probabilities: Array, choices: Array, row_count: int) -> Array:
    """Return by [row, state] the total probability of the throws whose choice is that row."""
    width = choices.shape[1]
    cells = choices & (2**ROW_BITS - 1)
    cells *= width
    cells += np.arange(width, dtype=np.int32)
    sums = np.zeros(row_count * width, np.float32)
    np.add.at(sums, cells.ravel(), probabilities.ravel())
    return sums.reshape(row_count, width)
