"""The moves of all games, and the reasons for which a move can be illegal."""

from enum import Enum, StrEnum, auto

from rules.frozen import Frozen

type DieIndices = tuple[int, ...]
"""The indices of dice in a throw, in ascending order."""


class Box(StrEnum):
    ONES = "ones"
    TWOS = "twos"
    THREES = "threes"
    FOURS = "fours"
    FIVES = "fives"
    SIXES = "sixes"
    THREE_KIND = "three_kind"
    FOUR_KIND = "four_kind"
    FULL_HOUSE = "full_house"
    SMALL_STRAIGHT = "small_straight"
    LARGE_STRAIGHT = "large_straight"
    FIVE_KIND = "five_kind"
    CHANCE = "chance"


class _Move(Frozen, frozen=True, array_like=True):
    pass


class Roll(_Move, frozen=True, tag="roll"):
    """Throw all dice that are not held. In Mäxchen, open a round."""

    held_indices: DieIndices = ()


class Score(_Move, frozen=True, tag="score"):
    box: Box


class Stop(_Move, frozen=True, tag="stop"):
    """Schocken: end the turn with the current dice."""


class TurnSixes(_Move, frozen=True, tag="turnsixes"):
    """Pub Schocken: turn all but one of the sixes just thrown into ones, and throw again."""

    held_indices: DieIndices = ()


class Claim(_Move, frozen=True, tag="claim"):
    value: int


class Believe(_Move, frozen=True, tag="believe"):
    """Accept the standing claim and roll again."""


class Lift(_Move, frozen=True, tag="lift"):
    """Challenge the standing claim by lifting the cup."""


class Pass(_Move, frozen=True, tag="pass"):
    """Accept the cup without looking, to pass it on with a higher claim."""


class Reroll(_Move, frozen=True, tag="reroll"):
    """Roll once more, to claim without looking."""


class GiveUp(_Move, frozen=True, tag="giveup"):
    """Lose one life instead of challenging a Mäxchen, which could cost two."""


class Leave(_Move, frozen=True, tag="leave"):
    """Leave the game. Any seat can do so at any time, so it is not part of `Move`."""


Move = Roll | Score | Stop | TurnSixes | Claim | Believe | Lift | Pass | Reroll | GiveUp


class IllegalMoveReason(Enum):
    GAME_OVER = auto()
    NOT_IN_THIS_GAME = auto()
    THROW_FIRST = auto()
    NO_THROW_LEFT = auto()
    NO_FREE_DIE = auto()
    NO_SUCH_DIE = auto()
    DIE_LOCKED = auto()
    BOX_FILLED = auto()
    NO_SIXES_TO_TURN = auto()
    CLAIM_TOO_LOW = auto()
    CLAIM_FIRST = auto()
    ANSWER_FIRST = auto()
    MUST_LIFT = auto()
    NOT_A_MAEXCHEN = auto()


class IllegalMoveError(Exception):
    """A move is not allowed in the position. The argument is the `IllegalMoveReason`."""
