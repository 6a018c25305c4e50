"""The appearance of a die: face, colour and hold state."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from rules.games.base import HIDDEN


class Colour(StrEnum):
    WHITE = "white"
    BLACK = "black"
    BLUE = "blue"
    YELLOW = "yellow"
    GREEN = "green"
    RED = "red"
    ORANGE = "orange"


class DieState(StrEnum):
    FREE = "free"
    HELD = "held"
    LOCKED = "locked"


STATE_SYMBOLS = {DieState.FREE: "", DieState.HELD: " •", DieState.LOCKED: " ✓"}


class Die(NamedTuple):
    face: int
    colour: Colour = Colour.WHITE
    state: DieState = DieState.FREE

    @property
    def emoji_name(self) -> str:
        """A short name, because every emoji's name counts towards the embed's character limit."""
        return f"{self.colour}{self.face}{self.state[0]}"

    @property
    def label(self) -> str:
        return "?" if self.face == HIDDEN else f"{self.face}{STATE_SYMBOLS[self.state]}"


ALL_DICE = [
    *(Die(HIDDEN, colour) for colour in Colour),
    *(Die(face, colour, state) for colour in Colour for state in DieState for face in range(1, 7)),
]


def format_faces(faces: Iterable[int]) -> str:
    return "-".join([str(face or "?") for face in faces])
