"""The types and protocols that all advisors share."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from random import Random
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from rules.games.base import Game
from rules.games.moves import Move

type Solution = Mapping[str, NDArray[Any]]
"""A solved game, as named arrays that can be cached on disk."""

type ProgressCallback = Callable[[float], None]
"""Receives the completed fraction of a solver's work, from 0 to 1."""

PROBABILITY_DECIMALS = 12
"""Probabilities are compared at this many decimals, so that rounding errors break no ties."""


class Level(StrEnum):
    WIRT = "wirt"
    AZUBI = "azubi"
    STAMMGAST = "stammgast"


class RankedMove(NamedTuple):
    move: Move
    value: float


def get_rounded_value(ranked_move: RankedMove) -> float:
    """Return the sort key of a move whose value is a probability."""
    return round(ranked_move.value, PROBABILITY_DECIMALS)


class Advisor[View: Game](Protocol):
    def choose_move(self, view: View, level: Level, rng: Random) -> Move: ...


class Coach[View: Game](Advisor[View], Protocol):
    """The advisor of a game that is solved exactly."""

    tolerance: float
    """The largest difference in value at which two moves still count as equally good."""

    def get_secured_value(self, view: View, seat: int) -> float:
        """Return the value that `seat` has already earned, which `evaluate_position` excludes."""

    def rank_moves(self, view: View) -> list[RankedMove]:
        """Return the legal moves, best first, without duplicates that hold the same faces."""

    def evaluate_position(self, view: View, seat: int) -> float:
        """Return the value of `view`, which may be finished, for `seat` under optimal play.

        For the current seat, this equals the value of the first result of `rank_moves`.
        """
