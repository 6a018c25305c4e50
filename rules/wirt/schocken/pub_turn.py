"""The transition model of a turn of pub Schocken, derived from the rules as arrays."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from rules.games.base import Faces
from rules.games.moves import Move, Roll, Stop, TurnSixes
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Schocken
from rules.games.schocken_hands import HandKind
from rules.games.throwing import MAX_THROWS, Throw, get_held_faces
from rules.wirt.schocken.solver import FACES, HOLD_INDICES, Values


def choose_baseline_move(view: Schocken) -> Move:
    """Return a typical player's move: hold ones, turn sixes, and stop on a General or better."""
    if view.throws and view.evaluate_hand(view.throws[-1]).kind.value >= HandKind.GENERAL.value:
        return Stop()
    ones = tuple(index for index, face in enumerate(view.faces) if face == 1)
    return next(
        move for move in (TurnSixes(ones), Roll(ones), Stop()) if not view.validate_move(move)
    )


def normalize_throw(throw: Throw) -> Throw:
    """Return `throw` with the held dice first, and the held and the thrown dice each sorted."""
    return Throw(
        tuple(throw.faces[i] for i in _sort_die_indices(throw)),
        tuple(range(len(throw.held_indices))),
    )


def _sort_die_indices(throw: Throw) -> list[int]:
    return sorted(range(3), key=lambda i: (i not in throw.held_indices, throw.faces[i]))


def get_hold_index(throw: Throw) -> int:
    return HOLD_INDICES[get_held_faces(throw.faces, throw.held_indices)]


def _build_holds_by_move(throw: Throw) -> dict[Roll | TurnSixes, int]:
    view = replace(PubSchocken.create_initial(2, 0), throws=(throw,))
    moves = (move for move in view.get_legal_moves() if isinstance(move, Roll | TurnSixes))
    # Throwing twos never ends the turn, so the new throw can be read from `throws`.
    return {
        move: get_hold_index(view.apply_move(move, lambda _die_index: 2).throws[-1])
        for move in moves
    }


class TurnModel:
    """The throws and holds of a turn. Throws with equal faces differ by which dice were held."""

    def __init__(self) -> None:
        throw_counts = Counter(
            throw for held_faces in HOLD_INDICES for throw in _enumerate_throws(held_faces)
        )
        self.throw_indices = {throw: i for i, throw in enumerate(throw_counts)}
        self.transition_probabilities = np.zeros((len(HOLD_INDICES), len(throw_counts)))
        """By [hold, throw]."""
        for throw, count in throw_counts.items():
            self.transition_probabilities[get_hold_index(throw), self.throw_indices[throw]] = (
                count / 6 ** (3 - len(throw.held_indices))
            )

        self._holds = {throw: _build_holds_by_move(throw) for throw in throw_counts}
        choices = [list(dict.fromkeys(holds.values())) for holds in self._holds.values()]
        max_choice_count = max(map(len, choices))
        self.hold_choices = np.array([np.resize(holds, max_choice_count) for holds in choices]).T

    def get_holds_by_move(self, throw: Throw) -> dict[Move, int]:
        """Return the resulting hold index for each legal move that throws again after `throw`."""
        die_indices = _sort_die_indices(throw)
        return {
            type(move)(tuple(sorted(die_indices[i] for i in move.held_indices))): hold
            for move, hold in self._holds[normalize_throw(throw)].items()
        }

    def compute_hold_values(self, stop_values: Sequence[Values]) -> Values:
        """Return the value of each hold, given `stop_values` by [later throw number][throw]."""
        hold_values: Values = self.transition_probabilities @ stop_values[-1]
        for values in reversed(stop_values[:-1]):
            best_hold_values = hold_values[self.hold_choices].max(axis=0)
            hold_values = self.transition_probabilities @ np.maximum(values, best_hold_values)
        return hold_values

    def compute_baseline_endings(self, game: PubSchocken) -> list[Values]:
        """Return by [throw number, throw] the probability that a baseline player stops there.

        The list has one array for each throw limit from 1 to 3.
        """
        policy = np.zeros((len(HOLD_INDICES), len(self.throw_indices)))
        for throw, i in self.throw_indices.items():
            view = replace(game, throws=(throw,))
            if isinstance(move := choose_baseline_move(view), Roll | TurnSixes):
                policy[self._holds[throw][move], i] = 1
        reach_probabilities = [self.transition_probabilities[HOLD_INDICES[()]]]
        for _ in range(1, MAX_THROWS):
            reach_probabilities.append(
                policy @ reach_probabilities[-1] @ self.transition_probabilities
            )
        stop_probabilities = np.array(reach_probabilities) * (1 - policy.sum(axis=0))
        return [
            np.vstack(
                [stop_probabilities[:last_throw_index], reach_probabilities[last_throw_index]]
            )
            for last_throw_index in range(MAX_THROWS)
        ]


def _enumerate_throws(held_faces: Faces) -> list[Throw]:
    held_indices = tuple(range(len(held_faces)))
    return [
        normalize_throw(Throw(held_faces + thrown_faces, held_indices))
        for thrown_faces in product(FACES, repeat=3 - len(held_faces))
    ]
