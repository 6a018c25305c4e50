"""The registry of games: their names, position types and properties."""

from enum import StrEnum
from typing import cast

from rules.games.house_rules import HouseRules
from rules.games.maexchen import MAEXCHEN_TYPE, Maexchen, MaexchenRound
from rules.games.pub_schocken import SCHOCKEN_TYPE, PubSchocken
from rules.games.schocken import Schocken, SchockenRound
from rules.games.scorecard import KNIFFEL_TYPE, KNOBEL, KNOBEL_TYPE, Scorecard, Turn, Variant

AnyGame = Scorecard | Schocken | PubSchocken | Maexchen

Recap = Turn | SchockenRound | MaexchenRound
"""A completed turn or round, which each game stores in `last`."""


class GameName(StrEnum):
    KNIFFEL = "kniffel"
    KNOBEL = "knobel"
    SCHOCKEN = "schocken"
    MAEXCHEN = "maexchen"


GAME_TYPES = {
    GameName.KNIFFEL: KNIFFEL_TYPE,
    GameName.KNOBEL: KNOBEL_TYPE,
    GameName.SCHOCKEN: SCHOCKEN_TYPE,
    GameName.MAEXCHEN: MAEXCHEN_TYPE,
}
DAILY_GAME = GameName.KNIFFEL


def create_initial_position(
    name: GameName, seat_count: int, opener: int, house_rules: HouseRules | None
) -> AnyGame:
    return cast(AnyGame, GAME_TYPES[name].create_position(seat_count, opener, house_rules))


def get_completed_round(before: AnyGame, after: AnyGame) -> Recap | None:
    """Return the turn or round that ended between `before` and `after`, or None."""
    return after.last if after.rounds_played > before.rounds_played else None


def get_game_name(variant: Variant) -> GameName:
    return GameName.KNOBEL if variant == KNOBEL else GameName.KNIFFEL
