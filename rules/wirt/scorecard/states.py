"""The state space of a score sheet between turns, and its transitions.

A state is a pair of indices: `lower` identifies the filled lower boxes, and `upper` the filled
upper boxes with their sum. A cell is the index of a state in a flattened [lower, upper] table.

An entry is a box with the points scored in it; throws that score the same share an entry. Entries
that always lead to the same state, such as all entries in Chance, share a transition.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import reduce
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from rules.games.base import Faces
from rules.games.moves import Box
from rules.games.score_sheet import (
    BONUS_POINTS,
    BONUS_THRESHOLD,
    BOXES,
    FIXED_POINTS,
    LOWER_BOXES,
    UPPER_BOXES,
    Sheet,
    score_box,
)
from rules.games.scorecard import Variant
from rules.wirt.advisor import Solution
from rules.wirt.scorecard.holds import Array, get_hold_space

type Entry = tuple[Box, Faces]
"""A box, and a representative of the throws that score the same in it."""

FILLED = -1
"""The successor index of an entry whose box is already filled."""

FIVE_KIND_VALUES = (None, 0, FIXED_POINTS[Box.FIVE_KIND])


class StateBlock(NamedTuple):
    """The Cartesian product of some lower indices and a contiguous range of upper indices."""

    lowers: Array
    uppers: slice


class StateSpace(NamedTuple):
    entry_indices: Array
    """By [box, throw]: the entry index."""
    transition_indices: Array
    """By [entry]: the transition index."""
    lower_indices: Array
    """By [bit mask of filled boxes, whether the Kniffel box holds points]."""
    upper_indices: Array
    """By [bit mask of filled boxes, sum capped at `BONUS_THRESHOLD`]; -1 if unreachable."""
    lower_open_counts: Array
    """By [lower]: the number of open boxes."""
    upper_open_counts: Array
    """By [upper]: the number of open boxes, in ascending order."""
    lower_successors: Array
    """By [transition, lower]: the next lower index, or `FILLED`."""
    upper_successors: Array
    """By [transition, upper]: the next upper index, or `FILLED`."""
    five_kind: Array
    """By [lower]: the Kniffel box as an index into `FIVE_KIND_VALUES`; 0 if it has no effect."""
    gains: Array
    """By [entry, five_kind, upper]: the points, with the bonus, the joker and the extra Kniffel."""

    @classmethod
    def from_variant(cls, variant: Variant) -> Self:
        entries, entry_indices = _enumerate_entries(variant)
        tables = _build_lower_tables(variant, entries) | _build_upper_tables(variant, entries)
        lower, upper = tables["lower_successors"], tables["upper_successors"]
        transition_keys = [
            lower_row.tobytes() + upper_row.tobytes()
            for lower_row, upper_row in zip(lower, upper, strict=True)
        ]
        first_entries, transition_indices = np.unique(
            [transition_keys.index(key) for key in transition_keys], return_inverse=True
        )
        tables |= {
            "lower_successors": lower[first_entries],
            "upper_successors": upper[first_entries],
        }
        return cls(entry_indices, transition_indices, **tables)

    @classmethod
    def from_solution(cls, solution: Solution) -> Self:
        return cls(*(solution[name] for name in cls._fields))

    @property
    def table_shape(self) -> tuple[int, int]:
        """The shape of a [lower, upper] table, with an extra row and column for `FILLED`."""
        return len(self.lower_open_counts) + 1, len(self.upper_open_counts) + 1

    def find_state(self, sheet: Sheet) -> tuple[int, int]:
        """Return the (lower, upper) indices of `sheet`.

        Raise `ValueError` if no dice can produce its upper total.
        """
        filled_mask = sum(1 << bit for bit, entry in enumerate(sheet.boxes) if entry is not None)
        lower_mask, upper_mask = divmod(filled_mask, 1 << len(UPPER_BOXES))
        upper = self.upper_indices.item(upper_mask, min(sheet.upper_total, BONUS_THRESHOLD))
        if upper < 0:
            raise ValueError(f"The filled upper boxes cannot add up to {sheet.upper_total}")
        return self.lower_indices.item(lower_mask, int(bool(sheet[Box.FIVE_KIND]))), upper

    def get_cell_index(self, sheet: Sheet) -> int:
        """Return the index of `sheet` in a flattened [lower, upper] table."""
        lower, upper = self.find_state(sheet)
        return lower * self.table_shape[1] + upper

    def iterate_blocks(self, open_box_count: int, size: int) -> Iterator[StateBlock]:
        """Yield all states with `open_box_count` open boxes, in blocks of about `size` states."""
        for upper_open_count in range(len(UPPER_BOXES) + 1):
            all_lowers = np.flatnonzero(self.lower_open_counts == open_box_count - upper_open_count)
            for uppers in _split_into_chunks(
                np.flatnonzero(self.upper_open_counts == upper_open_count), size
            ):
                for lowers in _split_into_chunks(all_lowers, max(size // len(uppers), 1)):
                    yield StateBlock(lowers, slice(uppers[0], uppers[-1] + 1))

    def get_transitions(self, block: StateBlock) -> tuple[Array, Array]:
        """Return the points by [entry, state] and the next cell by [transition, state]."""
        lowers, uppers = block
        gains = self.gains[:, self.five_kind[lowers], uppers]
        row = self.lower_successors.take(lowers, axis=1) * self.table_shape[1]
        next_cells = row[:, :, None] + self.upper_successors[:, None, uppers]
        return gains.reshape(len(gains), -1), next_cells.reshape(len(next_cells), -1)


class BestEntry:
    """Maps values by [entry, state] to the value of the best entry by [throw, state].

    Many throws have the same entries within a group of related boxes, so the maximum is first
    computed once per distinct combination in each group.
    """

    def __init__(self, entry_indices: Array) -> None:
        groups = np.split(entry_indices, [len(UPPER_BOXES) // 2, len(UPPER_BOXES)])
        self._groups = [np.unique(group, axis=1, return_inverse=True) for group in groups]

    def __call__(self, entry_values: Array) -> Array:
        group_maxima = (
            entry_values.take(unique_columns, axis=0).max(axis=0).take(column_indices, axis=0)
            for unique_columns, column_indices in self._groups
        )
        best: Array = reduce(np.maximum, group_maxima)
        return best


def _split_into_chunks(indices: Array, size: int) -> list[Array]:
    return np.array_split(indices, max(round(len(indices) / size), 1)) if len(indices) else []


def _can_be_extra_kniffel(variant: Variant, faces: Faces) -> bool:
    return variant.extra_kniffel > 0 and len(set(faces)) == 1


def _enumerate_entries(variant: Variant) -> tuple[list[Entry], Array]:
    """Return the distinct entries, and the entry index by [box, throw]."""
    indices: dict[tuple[Box, int | Faces], int] = {}
    entries: list[Entry] = []
    entry_indices = []
    for box, faces in product(BOXES, get_hold_space(variant.dice_count).throws):
        key = box, faces if _can_be_extra_kniffel(variant, faces) else score_box(box, faces)
        if key not in indices:
            indices[key] = len(entries)
            entries.append((box, faces))
        entry_indices.append(indices[key])
    return entries, np.reshape(entry_indices, (len(BOXES), -1))


def _compute_entry_points(variant: Variant, entries: list[Entry]) -> Array:
    """Return the points by [entry, five_kind, upper mask]. Nothing else on a sheet matters."""
    five_kind_values = FIVE_KIND_VALUES if variant.extra_kniffel else FIVE_KIND_VALUES[:1]
    uppers = [Sheet()]
    for box in UPPER_BOXES:
        uppers += [sheet.fill_box(box, 0) for sheet in uppers]
    sheets = [
        sheet if five_kind_points is None else sheet.fill_box(Box.FIVE_KIND, five_kind_points)
        for five_kind_points, sheet in product(five_kind_values, uppers)
    ]
    table = np.empty((len(entries), len(sheets)), np.uint8)
    for row, (box, faces) in zip(table, entries, strict=True):
        if _can_be_extra_kniffel(variant, faces):
            row[:] = [
                variant.score_box(sheet, box, faces) + variant.score_extra_kniffel(sheet, faces)
                for sheet in sheets
            ]
        else:
            row[:] = score_box(box, faces)
    return table.reshape(len(entries), len(five_kind_values), len(uppers))


def _get_box_bits(entries: list[Entry], boxes: tuple[Box, ...]) -> Array:
    """Return a column with each entry's bit in a mask over `boxes`, or 0 for other boxes."""
    return np.array([[1 << boxes.index(box) if box in boxes else 0] for box, _ in entries])


def _build_lower_tables(variant: Variant, entries: list[Entry]) -> dict[str, Array]:
    masks = np.arange(1 << len(LOWER_BOXES))
    has_five_kind = masks >> LOWER_BOXES.index(Box.FIVE_KIND) & (variant.extra_kniffel > 0)
    # Whether the Kniffel box was struck matters only under the house rule.
    scored_masks = np.flatnonzero(has_five_kind)
    lower_indices = np.column_stack([masks, masks])
    lower_indices[scored_masks, 1] = len(masks) + np.arange(len(scored_masks))
    mask = np.concatenate([masks, scored_masks])
    is_scored = np.arange(len(mask)) >= len(masks)

    bit = _get_box_bits(entries, LOWER_BOXES)
    scores_five_kind = np.array(
        [[box is Box.FIVE_KIND and score_box(box, faces) > 0] for box, faces in entries]
    )
    next_states = lower_indices[mask | bit, (is_scored | scores_five_kind).astype(int)]
    return {
        "lower_indices": lower_indices,
        "lower_open_counts": len(LOWER_BOXES) - np.bitwise_count(mask),
        "lower_successors": np.where(mask & bit, FILLED, next_states),
        "five_kind": has_five_kind[mask] + is_scored,
    }


def _build_upper_tables(variant: Variant, entries: list[Entry]) -> dict[str, Array]:
    """Return the upper tables of `StateSpace`.

    Two sums share an index if the same future entries earn the bonus for both, or none do.
    """
    sums = [{0}]  # The reachable sums, by bit mask of filled boxes.
    for box in UPPER_BOXES:
        box_points = [score_box(*entry) for entry in entries if entry[0] is box]
        sums += [{total + points for total in totals for points in box_points} for totals in sums]
    states: list[tuple[int, int]] = []
    upper_indices = np.full((len(sums), BONUS_THRESHOLD + 1), -1, np.int16)
    for filled_mask in sorted(range(len(sums)), key=int.bit_count, reverse=True):
        remaining_sums = sorted(sums[~filled_mask])
        indices: dict[int, int] = {}
        for total in sorted({min(total, BONUS_THRESHOLD) for total in sums[filled_mask]}):
            deficit = BONUS_THRESHOLD - total
            insufficient_count = bisect_left(remaining_sums, deficit) or len(remaining_sums)
            if insufficient_count not in indices:
                indices[insufficient_count] = len(states)
                states.append((filled_mask, total))
            upper_indices[filled_mask, total] = indices[insufficient_count]

    mask, previous_sums = np.array(states).T
    bit = _get_box_bits(entries, UPPER_BOXES)
    next_sums = np.minimum(
        previous_sums + (bit > 0) * [[score_box(*entry)] for entry in entries], BONUS_THRESHOLD
    )
    bonus = BONUS_POINTS * ((previous_sums < BONUS_THRESHOLD) & (next_sums == BONUS_THRESHOLD))
    return {
        "upper_indices": upper_indices,
        "upper_open_counts": len(UPPER_BOXES) - np.bitwise_count(mask),
        "upper_successors": np.where(mask & bit, FILLED, upper_indices[mask | bit, next_sums]),
        "gains": _compute_entry_points(variant, entries).take(mask, axis=2)
        + bonus[:, None].astype(np.uint8),
    }
