"""Suggests the holds that a player most likely wants, so that each can be offered as one button.

The suggestions are heuristics over the dice and the open boxes. They do not use the solver, so they
do not count as hints. The priorities were tuned to minimize the click count that
benchmarks/click_counts.py reports.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from rules.games.base import Faces
from rules.games.moves import Box
from rules.games.schocken import Schocken
from rules.games.score_sheet import RUNS, UPPER_BOXES
from rules.games.scorecard import Scorecard
from rules.games.throwing import ThrowingGame, get_held_faces

MAX_SUGGESTIONS = 2
MAX_NEW_DICE = 4
"""Five newly held dice already complete a combination, and do not fit on a button."""

OF_A_KIND_BOXES = {Box.THREE_KIND, Box.FOUR_KIND, Box.FIVE_KIND}
SUM_BOXES = {Box.THREE_KIND, Box.FOUR_KIND, Box.CHANCE}
END_FACES = {1, 6}
"""A run that contains one of these faces can be extended in only one direction."""


def suggest_scorecard_holds(view: Scorecard) -> list[Faces]:
    if not view.throws or not view.throws_left:
        return []
    candidates = sorted(_generate_candidates(view), key=lambda candidate: -candidate[0])
    return _select_suggestions(view, (faces for _priority, faces in candidates))


def suggest_schocken_holds(view: Schocken) -> list[Faces]:
    """Return up to two of: the ones, a pair, and the ones with the highest other die."""
    ones = [face for face in view.faces if face == 1]
    other_faces = sorted(face for face in view.faces if face != 1)
    pair = [face for face in other_faces if other_faces.count(face) > 1][:2]
    return _select_suggestions(view, (ones, pair, ones + other_faces[-1:]))


def _generate_candidates(view: Scorecard) -> Iterator[tuple[int, Iterable[int]]]:
    """Yield (priority, faces) for each hold that is useful for an open box."""
    faces, boxes = view.faces, set(view.sheet.open_boxes)
    counts = {face: faces.count(face) for face in sorted(faces, reverse=True)}
    priority_per_die = 9 if boxes & OF_A_KIND_BOXES else 7
    for face, count in counts.items():
        priority = priority_per_die * count + 9 * (UPPER_BOXES[face - 1] in boxes)
        yield priority + (face if boxes & SUM_BOXES else 0), [face] * count
        if (count >= 3 and Box.THREE_KIND in boxes) or (count >= 4 and Box.FOUR_KIND in boxes):
            yield 30, [other_face for other_face in faces if other_face == face or other_face >= 5]

    if runs := [run & set(faces) for box in RUNS if box in boxes for run in RUNS[box]]:
        for run in (set(faces) - END_FACES, max(runs, key=len)):
            yield 1 + 8 * len(run) - 4 * len(run & END_FACES), run

    pairs = [face for face, count in counts.items() if count >= 2]
    if Box.FULL_HOUSE in boxes and len(pairs) >= 2:
        yield 25, pairs[:2] * 2

    if Box.CHANCE in boxes:
        min_face = 5 if view.throws_left > 1 else 4
        yield 24, [face for face in faces if face >= min_face]


def _select_suggestions(view: ThrowingGame, candidates: Iterable[Iterable[int]]) -> list[Faces]:
    """Return the first legal `candidates` that change the hold, with the locked dice added."""
    locked_faces = get_held_faces(view.faces, view.locked_indices)
    held_faces = get_held_faces(view.faces, view.held_indices)
    suggestions: list[Faces] = []
    for candidate in candidates:
        faces = tuple(
            sorted(
                (Counter(candidate) | Counter(locked_faces)).elements()
                if locked_faces
                else candidate
            )
        )
        is_valid_size = (
            0 < len(faces) - len(locked_faces) <= MAX_NEW_DICE and len(faces) < view.dice_count
        )
        if is_valid_size and faces != held_faces and faces not in suggestions:
            suggestions.append(faces)
        if len(suggestions) == MAX_SUGGESTIONS:
            break
    return suggestions
