"""The Azubi's move selection for original and pub Schocken."""

from collections.abc import Sequence
from random import Random

from rules.games.base import HIDDEN
from rules.games.moves import Move, Roll, TurnSixes
from rules.games.schocken import Attempt, Schocken
from rules.wirt.advisor import RankedMove


def choose_noisy_move(
    view: Schocken, ranked_moves: Sequence[RankedMove], noise: float, rng: Random
) -> Move:
    """Return the best plausible move after adding Gaussian noise with deviation `noise`."""
    plausible_moves = [
        ranked_move
        for ranked_move in ranked_moves
        if not _is_implausible_move(view, ranked_move.move)
    ]
    return max(
        plausible_moves or ranked_moves, key=lambda ranked_move: rng.gauss(ranked_move.value, noise)
    ).move


def _is_implausible_move(view: Schocken, move: Move) -> bool:
    """Return whether `move` rerolls a 1, or stops on a hand that is visibly the lowest so far."""
    if isinstance(move, Roll | TurnSixes):
        return any(face == 1 and i not in move.held_indices for i, face in enumerate(view.faces))
    hand_rank = view.get_hand_rank(Attempt(view.current_seat, view.throws))
    return bool(view.attempts) and all(
        HIDDEN not in attempt.throws[-1].faces and view.get_hand_rank(attempt) >= hand_rank
        for attempt in view.attempts
    )
