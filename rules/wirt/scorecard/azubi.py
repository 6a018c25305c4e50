"""The Azubi's move selection: softmax sampling among the moves that a person would consider."""

from collections import Counter
from math import exp
from random import Random

from rules.games.moves import Move, Roll, Score
from rules.games.score_sheet import BOX_INDEX, FIXED_POINTS, RUNS, UPPER_BOXES
from rules.games.scorecard import Scorecard
from rules.wirt.advisor import RankedMove

AZUBI_NOISE = 18
"""The softmax temperature: a move that costs this many more points is 1/e times as likely."""
MAX_MISTAKE_COST = 20
"""In expected points."""


def choose_noisy_move(view: Scorecard, ranking: list[RankedMove], rng: Random) -> Move:
    best, *alternatives = ranking
    box = best.move.box if isinstance(best.move, Score) else None
    points = view.score_box(box) if box else 0
    if points and box in FIXED_POINTS:
        return best.move  # Never miss a straight, a full house or a Kniffel.
    # Strike a box by mistake only if the best move scores 0, or fills an upper box with fewer than
    # three matching dice.
    is_weak_throw = points < 3 * (BOX_INDEX[box] + 1) if box in UPPER_BOXES else points == 0
    candidates = (
        ranked_move
        for ranked_move in alternatives
        if best.value - ranked_move.value < MAX_MISTAKE_COST
    )
    ranked_moves = [
        best,
        *(
            ranked_move
            for ranked_move in candidates
            if _is_plausible_move(view, ranked_move.move, is_weak_throw)
        ),
    ]
    weights = [exp((ranked_move.value - best.value) / AZUBI_NOISE) for ranked_move in ranked_moves]
    return rng.choices(ranked_moves, weights)[0].move


def _is_plausible_move(view: Scorecard, move: Move, is_weak_throw: bool) -> bool:
    match move:
        case Roll(held_indices):
            face_counts = Counter(view.faces)
            held_counts = Counter(view.faces[index] for index in held_indices)
            return _is_set_hold(face_counts, held_counts) or _is_partial_straight_hold(
                view, face_counts, held_counts
            )
        case Score(box) if view.throws_left:
            return box in FIXED_POINTS and view.score_box(box) > 0
        case Score(box):
            return view.score_box(box) > 0 or is_weak_throw
    return False


def _is_set_hold(face_counts: Counter[int], held_counts: Counter[int]) -> bool:
    """Return whether the hold is all dice of a most frequent face, alone or with other sets."""
    max_count = max(face_counts.values())
    holds_complete_sets = all(count == face_counts[face] for face, count in held_counts.items())
    return (
        holds_complete_sets
        and max_count in held_counts.values()
        and (len(held_counts) == 1 or min(held_counts.values()) > 1)
    )


def _is_partial_straight_hold(
    view: Scorecard, face_counts: Counter[int], held_counts: Counter[int]
) -> bool:
    """Return whether the hold is one die of each available face of an open straight.

    This needs at least three such faces, and a throw without three equal dice.
    """
    runs = (run for box, runs in RUNS.items() if view.sheet[box] is None for run in runs)
    is_plausible = held_counts.total() == len(held_counts) >= 3 > max(face_counts.values())
    return is_plausible and any(set(held_counts) == run & set(face_counts) for run in runs)
