"""Decides when filling a box of Kniffel or Knobel needs a confirmation."""

from itertools import combinations_with_replacement

from rules.games.moves import Box
from rules.games.scorecard import Scorecard
from rules.games.throwing import get_held_faces


def can_improve_box(view: Scorecard, box: Box) -> bool:
    """Return whether a remaining throw could raise the points for the open `box`."""
    if not view.throws_left:
        return False
    points, locked_faces = view.score_box(box), get_held_faces(view.faces, view.locked_indices)
    free_count = view.dice_count - len(locked_faces)
    return any(
        view.variant.score_box(view.sheet, box, locked_faces + free_faces) > points
        for free_faces in combinations_with_replacement(range(6, 0, -1), free_count)
    )
