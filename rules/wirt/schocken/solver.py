"""The solver for one half of two-player Schocken, which maximizes the win probability.

A state is the pair of Deckel piles at the start of a round, and its value is the opener's
probability of winning the half. The first axis of an array indexes the 56 throws or the 28 holds.
"""

from collections.abc import Sequence
from itertools import chain, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from rules.games.base import Faces
from rules.games.schocken import Schocken
from rules.games.schocken_hands import TOTAL_DECKEL, Hand, HandKind, evaluate_original_hand
from rules.games.throwing import MAX_THROWS, get_all_holds, get_held_faces

type Values = NDArray[np.float64]
type Piles = tuple[int, ...]
"""The Deckel of the opener and of the second player."""

CONVERGENCE_TOLERANCE = 1e-11
FACES = range(1, 7)
_FACES_BY_SIZE: list[list[Faces]] = [
    [*combinations_with_replacement(FACES, size)] for size in range(4)
]
THROW_INDICES = {faces: i for i, faces in enumerate(_FACES_BY_SIZE[3])}
HOLD_INDICES = {faces: i for i, faces in enumerate(chain(*_FACES_BY_SIZE[:3]))}
HANDS = sorted(
    {evaluate_original_hand(faces) for faces in THROW_INDICES}, key=lambda hand: hand.strength
)
HAND_INDEX_BY_THROW = np.array(
    [HANDS.index(evaluate_original_hand(faces)) for faces in THROW_INDICES]
)
"""By throw: the index of its hand in `HANDS`."""


def _build_transition_probabilities() -> Values:
    probabilities = np.zeros((len(HOLD_INDICES), len(THROW_INDICES)))
    for held_faces, row in HOLD_INDICES.items():
        for thrown_faces in product(FACES, repeat=3 - len(held_faces)):
            probabilities[row, THROW_INDICES[tuple(sorted(held_faces + thrown_faces))]] += (
                6.0 ** -len(thrown_faces)
            )
    return probabilities


TRANSITION_PROBABILITIES = _build_transition_probabilities()
"""By [hold, throw]."""
HOLD_CHOICES = np.array(
    [
        [HOLD_INDICES[get_held_faces(faces, held_indices)] for faces in THROW_INDICES]
        for held_indices in get_all_holds(3)[:-1]
    ]
)
"""By [subset of fewer than three dice, throw]: the index of the resulting hold."""


class TurnValues(NamedTuple):
    """The current seat's probability of winning the half, by the number of throws left."""

    stop_values: Sequence[Values]
    """By [throws left][throw]: the value of stopping."""
    hold_values: Sequence[Values]
    """By [throws left after the next throw][hold]: the value of throwing again."""

    @classmethod
    def from_stop_values(cls, stop_values: Sequence[Values]) -> TurnValues:
        hold_values = [TRANSITION_PROBABILITIES @ stop_values[0]]
        for values in stop_values[1:]:
            hold_values.append(
                TRANSITION_PROBABILITIES
                @ np.maximum(values, hold_values[-1][HOLD_CHOICES].max(axis=0))
            )
        return cls(stop_values, hold_values)

    def get_initial_value(self, throws_allowed: int) -> Values:
        """Return the value before the first throw of a turn with `throws_allowed` throws."""
        value: Values = self.hold_values[throws_allowed - 1][HOLD_INDICES[()]]
        return value


class HalfSolver:
    def __init__(self) -> None:
        all_piles = [
            (opener_deckel, total - opener_deckel)
            for total in range(TOTAL_DECKEL + 1)
            for opener_deckel in range(total + 1)
        ]
        self._state_indices: dict[Piles, int] = {piles: i for i, piles in enumerate(all_piles)}
        self._states_after_win = np.array(
            [self._get_successor_states(piles, winner=0) for piles in all_piles]
        ).T
        self._states_after_loss = np.array(
            [self._get_successor_states(piles, winner=1) for piles in all_piles]
        ).T
        self._values = np.full(len(all_piles), 0.5)
        self._values[self._state_indices[TOTAL_DECKEL, 0]] = 0
        self._values[self._state_indices[0, TOTAL_DECKEL]] = 1
        self._opening_values: dict[Piles, TurnValues] = {}

        # States with an empty middle form cycles and need value iteration. In all others the middle
        # only shrinks, so one backward pass is exact.
        while self._update_values(TOTAL_DECKEL) > CONVERGENCE_TOLERANCE:
            pass
        for total in reversed(range(TOTAL_DECKEL)):
            self._update_values(total)

    def get_opener_win_probability(self, piles: Piles) -> float:
        return float(self._values[self._state_indices[piles]])

    def get_opening_values(self, piles: Piles) -> TurnValues:
        return self._opening_values[piles]

    def compute_reply_values(self, piles: Piles, target_hand: Hand) -> TurnValues:
        return self._solve_replies([self._state_indices[piles]], [HANDS.index(target_hand)])

    def _get_successor_states(self, piles: Piles, winner: int) -> list[int]:
        """Return the next state for each hand that `winner` can win with. The loser opens it."""
        game, loser = replace(Schocken.create_initial(2, 0), deckel=piles), 1 - winner
        successor_piles = (game.compute_piles_after(hand, winner, loser) for hand in HANDS)
        return [self._state_indices[deckel[loser], deckel[winner]] for deckel in successor_piles]

    def _solve_replies(self, states: Sequence[int], target_hands: Sequence[int]) -> TurnValues:
        """Return the second player's values, with a column per pair of target hand and state."""
        loss_values = self._values[self._states_after_win[:, states][target_hands]]
        win_values = (
            1 - self._values[self._states_after_loss[:, states][HAND_INDEX_BY_THROW]][:, None]
        )
        rank_difference = (HAND_INDEX_BY_THROW[:, None] - target_hands)[..., None]
        # An equal hand wins before the last throw, because it took fewer throws than the opener's.
        last_throw_values, earlier_throw_values = (
            np.where(is_win, win_values, loss_values).reshape(len(THROW_INDICES), -1)
            for is_win in (rank_difference > 0, rank_difference >= 0)
        )
        return TurnValues.from_stop_values(
            [last_throw_values, *[earlier_throw_values] * (MAX_THROWS - 1)]
        )

    def _update_values(self, total: int) -> float:
        """Apply a Bellman update where the piles sum to `total`, and return the largest change."""
        # A pile of `TOTAL_DECKEL` has lost the half, so its value is fixed.
        layer = [(n, total - n) for n in range(total + 1) if TOTAL_DECKEL not in (n, total - n)]
        states = [self._state_indices[piles] for piles in layer]
        replies = self._solve_replies(states, range(len(HANDS)))
        stop_values = []
        for throw_count in range(MAX_THROWS, 0, -1):
            hand_values = 1 - replies.get_initial_value(throw_count).reshape(len(HANDS), -1)
            hand_values[[hand.kind is HandKind.SCHOCK_AUS for hand in HANDS]] = 1
            stop_values.append(hand_values[HAND_INDEX_BY_THROW])
        opening = TurnValues.from_stop_values(stop_values)
        for column, piles in enumerate(layer):
            self._opening_values[piles] = TurnValues(
                *([array[:, column] for array in arrays] for arrays in opening)
            )
        previous_values = self._values[states]
        self._values[states] = opening.get_initial_value(MAX_THROWS)
        return float(np.abs(self._values[states] - previous_values).max())
