"""The score sheet of Kniffel and Knobel: the points for each box, and the totals."""

from collections import Counter
from functools import cache

from rules.frozen import Frozen, replace_item
from rules.games.base import Faces
from rules.games.moves import Box

BOXES = tuple(Box)
UPPER_BOXES = BOXES[:6]
LOWER_BOXES = BOXES[6:]
BOX_INDEX = {box: index for index, box in enumerate(BOXES)}

BONUS_POINTS = 35
BONUS_THRESHOLD = 63
FIXED_POINTS = {
    Box.FULL_HOUSE: 25,
    Box.SMALL_STRAIGHT: 30,
    Box.LARGE_STRAIGHT: 40,
    Box.FIVE_KIND: 50,
}
RUNS = {
    Box.SMALL_STRAIGHT: ({2, 3, 4, 5}, {3, 4, 5, 6}, {1, 2, 3, 4}),
    Box.LARGE_STRAIGHT: ({2, 3, 4, 5, 6}, {1, 2, 3, 4, 5}),
}
JOKER_BOXES = (Box.FULL_HOUSE, Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT)


def score_box(box: Box, faces: Faces) -> int:
    """Return the points for `faces` in `box`, ignoring jokers; 0 if they do not qualify."""
    return score_all_boxes(faces)[BOX_INDEX[box]]


def score_all_boxes(faces: Faces) -> tuple[int, ...]:
    return _score_sorted_faces(tuple(sorted(faces)))


@cache
def _score_sorted_faces(faces: Faces) -> tuple[int, ...]:
    max_count, second_count, *_ = [*sorted(Counter(faces).values(), reverse=True), 0]
    is_satisfied = {
        Box.THREE_KIND: max_count >= 3,
        Box.FOUR_KIND: max_count >= 4,
        Box.FULL_HOUSE: max_count >= 3 and second_count >= 2,
        **{box: any(run <= set(faces) for run in runs) for box, runs in RUNS.items()},
        Box.FIVE_KIND: max_count >= 5,
        Box.CHANCE: True,
    }
    upper_points = (face * faces.count(face) for face in range(1, 7))
    lower_points = (
        FIXED_POINTS.get(box, sum(faces)) if is_satisfied[box] else 0 for box in LOWER_BOXES
    )
    return (*upper_points, *lower_points)


class Sheet(Frozen, frozen=True):
    boxes: tuple[int | None, ...] = (None,) * len(BOXES)
    """The points in the order of `BOXES`: None for an open box, 0 for a struck one."""
    extra: int = 0
    """The points from the extra Kniffel house rule."""

    def __getitem__(self, box: Box) -> int | None:
        return self.boxes[BOX_INDEX[box]]

    @property
    def open_boxes(self) -> tuple[Box, ...]:
        return tuple(box for box, entry in zip(BOXES, self.boxes, strict=True) if entry is None)

    @property
    def upper_total(self) -> int:
        return sum(filter(None, self.boxes[: len(UPPER_BOXES)]))

    @property
    def bonus(self) -> int:
        return BONUS_POINTS if self.upper_total >= BONUS_THRESHOLD else 0

    @property
    def lower_total(self) -> int:
        return sum(filter(None, self.boxes[len(UPPER_BOXES) :])) + self.extra

    @property
    def total(self) -> int:
        return self.upper_total + self.bonus + self.lower_total

    def fill_box(self, box: Box, points: int, extra: int = 0) -> Sheet:
        return Sheet(replace_item(self.boxes, BOX_INDEX[box], points), self.extra + extra)
