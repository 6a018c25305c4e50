"""The value of every decision in one turn, given the values of the entries that can end it."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np

from rules.games.moves import DieIndices, Move, Roll, Score
from rules.games.score_sheet import BOXES
from rules.games.scorecard import Scorecard, Variant
from rules.games.throwing import get_all_holds
from rules.wirt.advisor import RankedMove
from rules.wirt.scorecard.holds import Array, get_hold_space
from rules.wirt.scorecard.roll_outcomes import RollOutcomes

DECIMALS = 9
"""Values are rounded to this many decimals, so that floating-point errors break no ties."""

SCORE_MOVES = tuple(map(Score, BOXES))


class TurnPlan(NamedTuple):
    score_values: Array
    """By [box, throw]; -inf for a filled box."""
    hold_values: dict[int, Array]
    """By throws left, then by hold."""

    @classmethod
    def from_entry_values(cls, entry_values: Array, entry_indices: Array, variant: Variant) -> Self:
        hold_space = get_hold_space(variant.dice_count)
        score_values = entry_values[entry_indices]
        second_hold_values = hold_space.compute_expected_values(score_values.max(axis=0))
        first_hold_values = hold_space.compute_first_hold_values(
            second_hold_values.copy(), locks=variant.locks
        )
        return cls(score_values, {1: second_hold_values, 2: first_hold_values})

    def get_best_move(self, view: Scorecard) -> RankedMove:
        moves, values = self._evaluate_moves(view)
        best_index = int(values.argmax())
        return RankedMove(moves[best_index], values.item(best_index))

    def rank_moves(self, view: Scorecard) -> list[RankedMove]:
        moves, values = self._evaluate_moves(view)
        ranked_moves = [
            RankedMove(move, value)
            for move, value in zip(moves, values.tolist(), strict=True)
            if value > -np.inf
        ]
        return sorted(ranked_moves, key=lambda ranked_move: -ranked_move.value)

    def evaluate_outcomes(self, outcomes: RollOutcomes, throws_left: int) -> Array:
        """Return the best move's value after each of `outcomes`, when `throws_left` remain."""
        if not throws_left:  # Holding all dice has the value of the best box.
            return self.hold_values[1].take(outcomes.throw_indices)
        next_values = self.hold_values[throws_left].take(outcomes.next_hold_indices)
        return np.maximum.reduceat(next_values, outcomes.next_hold_offsets)

    def _evaluate_moves(self, view: Scorecard) -> tuple[list[Move], Array]:
        """Return the moves and their values. Scores come first, so they win ties with rolls."""
        hold_space, faces = get_hold_space(view.dice_count), view.faces
        moves: list[Move] = [*SCORE_MOVES]
        values = self.score_values[:, hold_space.get_throw_index(faces)]
        if view.throws_left:
            legal_rolls = _list_legal_rolls(view.dice_count, view.held_indices, view.locked_indices)
            hold_indices = hold_space.get_subset_indices(faces)
            rolls = {hold_indices[mask]: roll for mask, roll in legal_rolls}
            moves += rolls.values()
            values = np.concatenate([values, self.hold_values[view.throws_left][list(rolls)]])
        return moves, values.round(DECIMALS)


@cache
def _list_legal_rolls(
    dice_count: int, previous_indices: DieIndices, locked_indices: DieIndices
) -> list[tuple[int, Roll]]:
    """Return a (bit mask of held dice, roll) pair for each legal roll.

    Rolls that hold more of `previous_indices` come later, so they replace equivalent rolls in a
    dictionary.
    """
    legal_holds = [
        held_indices
        for held_indices in get_all_holds(dice_count)[-2::-1]
        if set(locked_indices) <= set(held_indices)
    ]
    legal_holds.sort(key=lambda held_indices: len(set(held_indices) & set(previous_indices)))
    return [
        (sum(1 << index for index in held_indices), Roll(held_indices))
        for held_indices in legal_holds
    ]
