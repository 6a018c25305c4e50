"""Dynamic programming within a turn: the value of each hold, given the final throws' values."""

from functools import cache
from itertools import accumulate, combinations, combinations_with_replacement, pairwise, zip_longest
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.games.base import Faces

type Array = NDArray[Any]

FACES = range(1, 7)


class HoldSpace:
    """An index of all multisets of up to `dice_count` dice (holds), in ascending order of size.

    The holds of the largest size are the throws. The methods take and return arrays with a row per
    hold or throw and a column per state. They add or remove one die at a time, which takes far
    fewer operations than multiplying by a transition matrix.
    """

    def __init__(self, dice_count: int) -> None:
        lexicographic_holds = [
            list(combinations_with_replacement(FACES, size)) for size in range(dice_count + 1)
        ]
        holds_by_size = [
            sorted(holds, key=lambda hold: -len(set(hold))) for holds in lexicographic_holds
        ]
        self.throws: list[Faces] = holds_by_size[-1]
        self.indices = {
            hold: i for i, hold in enumerate(h for holds in holds_by_size for h in holds)
        }
        ends = accumulate(map(len, holds_by_size), initial=0)
        self._rows_by_size = [slice(start, stop) for start, stop in pairwise(ends)]
        self.throw_rows = self._rows_by_size[-1]
        self._add_die = np.array(
            [
                [self.get_index((*h, face)) for holds in holds_by_size[:-1] for h in holds]
                for face in FACES
            ]
        )
        """By [face, hold]: the index of the hold with one more die of that face."""
        self._add_die_lists: list[list[int]] = self._add_die.tolist()
        self._remove_die = [
            np.array(
                [[self.indices[subset] for subset in combinations(hold, size)] for hold in holds]
            ).T
            for size, holds in enumerate(holds_by_size[1:])
        ]
        """By [size - 1][die, hold of that size]: the index of the hold without that die."""
        self._remove_face = list(map(_deduplicate_columns, self._remove_die))
        """`_remove_die` without duplicates.

        Holds with more distinct faces come first, so each row covers a prefix of the holds.
        """
        self._probabilities = np.zeros(len(self.indices))
        """By hold: the probability of throwing exactly its faces with that number of dice."""
        self._probabilities[0] = 1
        for hold, successors in enumerate(self._add_die.T):
            self._probabilities[successors] += self._probabilities[hold] / len(FACES)
        self._lexicographic_probabilities = [
            self._probabilities[[self.indices[h] for h in same_size_holds]]
            for same_size_holds in lexicographic_holds
        ]
        """`_probabilities` by size, in the order in which `_add_free_die` lists free dice."""

    def get_index(self, faces: Faces) -> int:
        return self.indices[tuple(sorted(faces))]

    def get_throw_index(self, faces: Faces) -> int:
        """Return the index of `faces` in `throws`."""
        return self.get_index(faces) - self.throw_rows.start

    def get_subset_indices(self, faces: Faces) -> list[int]:
        """Return the hold index of each subset of `faces`, by bit mask of die indices."""
        indices = [0]
        for face in faces:
            with_face = self._add_die_lists[face - 1]
            indices += [with_face[index] for index in indices]
        return indices

    def get_throw_probabilities(self, dice_count: int, dtype_source: Array) -> Array:
        """Return the probability of each throw of `dice_count` dice, typed as `dtype_source`."""
        return self._probabilities[self._rows_by_size[dice_count]].astype(dtype_source.dtype)

    def compute_expected_values(self, throw_values: Array) -> Array:
        """Return for each hold the expectation of `throw_values` over the dice that are thrown."""
        hold_values = np.empty((len(self.indices), *throw_values.shape[1:]), throw_values.dtype)
        hold_values[self.throw_rows] = throw_values
        # A matrix product adds rows faster than `sum`. Weights of 1/6 would bias the result.
        ones = np.ones(len(FACES), throw_values.dtype)
        for rows in self._rows_by_size[-2::-1]:
            by_face = hold_values.take(self._add_die[:, rows], axis=0).reshape(len(FACES), -1)
            np.divide(ones @ by_face, len(FACES), out=hold_values[rows].reshape(-1))
        return hold_values

    def compute_best_values(self, hold_values: Array) -> Array:
        """Return for each throw the maximum of `hold_values` over its subsets.

        Holding all dice represents scoring the throw. `hold_values` is overwritten.
        """
        for rows, subset_rows in zip(self._rows_by_size[1:], self._remove_face, strict=True):
            for subset_indices in subset_rows:
                prefix = hold_values[rows.start : rows.start + len(subset_indices)]
                np.maximum(prefix, hold_values.take(subset_indices, axis=0), out=prefix)
        return hold_values[self.throw_rows]

    def compute_throw_probabilities(self, hold_probabilities: Array) -> Array:
        """Return the distribution of the next throw, given `hold_probabilities`.

        This is the transpose of `compute_expected_values`.
        """
        probabilities = self._probabilities[:, None].astype(hold_probabilities.dtype)
        weights: Array = hold_probabilities / probabilities
        for rows, predecessors in zip(self._rows_by_size[1:], self._remove_die, strict=True):
            weights[rows] += np.add.reduce(weights.take(predecessors, axis=0)) / len(predecessors)
        weights *= probabilities
        return weights[self.throw_rows]

    def compute_first_hold_values(self, second_hold_values: Array, *, locks: bool) -> Array:
        """Return the hold values with two throws left, given those with one throw left.

        If `locks` is true, the second hold must include the first. `second_hold_values` may be
        overwritten.
        """
        if not locks:
            return self.compute_expected_values(self.compute_best_values(second_hold_values))
        hold_values = second_hold_values.copy()
        best_values = second_hold_values[None]
        for free_count, locked_rows in enumerate(self._rows_by_size[-2::-1], start=1):
            best_values = self._add_free_die(best_values, free_count)
            probabilities = self._lexicographic_probabilities[free_count].astype(best_values.dtype)
            hold_values[locked_rows] = np.einsum(
                "f,f...->...", probabilities, best_values[:, locked_rows]
            )
        return hold_values

    def _add_free_die(self, previous_values: Array, free_count: int) -> Array:
        """Return by [free dice, locked dice] the best hold of all locked and any free dice.

        `previous_values` is the result for `free_count - 1`. The best hold either omits the lowest
        free die or includes it, which is equivalent to locking it.
        """
        width = self._rows_by_size[-1 - free_count].stop
        best_values = np.empty(
            (comb(len(FACES) - 1 + free_count, free_count), width, *previous_values.shape[2:]),
            previous_values.dtype,
        )
        start = 0
        for face, successors in zip(FACES, self._add_die, strict=True):
            # The sets of free dice with no face below `face` form a suffix.
            suffix_length = comb(FACES[-1] - face + free_count - 1, free_count - 1)
            suffix_values = previous_values[-suffix_length:]
            held_values = suffix_values.take(successors[:width], axis=1)
            np.maximum(
                held_values,
                suffix_values[:, :width],
                out=best_values[start : start + len(suffix_values)],
            )
            start += len(suffix_values)
        return best_values


def _deduplicate_columns(columns: Array) -> list[Array]:
    """Return the distinct values of each column, moved to the top, as rows of decreasing length."""
    unique_values = [sorted(set(column)) for column in columns.T.tolist()]
    return [
        np.array([value for value in row if value is not None])
        for row in zip_longest(*unique_values)
    ]


get_hold_space = cache(HoldSpace)
