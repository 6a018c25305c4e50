"""All that differs between the games' tournaments. No other module here names a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from msgspec.structs import replace

from rules.games.house_rules import HouseRules
from rules.games.registry import GameName
from rules.tournament.scoring import Metric, PointsRule, compute_place_points, get_total_points


class FinalType(Enum):
    SINGLE_GAME = auto()
    KNOCKOUT = auto()
    """Each game eliminates its loser, until one player remains."""


@dataclass(frozen=True, kw_only=True)
class TournamentFormat:
    points_rule: PointsRule
    tie_breakers: tuple[Metric, ...]
    is_simultaneous: bool = False
    """The game is played all at once at large tables, instead of in turn at small ones."""
    final_type: FinalType | None = None
    highlight_metric: Metric | None = None
    resolve_house_rules: Callable[[HouseRules | None], HouseRules | None] = lambda rules: rules
    """Maps the rules that the organizer chose to the rules of each table."""


def _require_pub_game(house_rules: HouseRules | None) -> HouseRules:
    # Without house rules, the last two players of the final would play the original game.
    return house_rules or HouseRules()


def _require_three_lives(house_rules: HouseRules | None) -> HouseRules:
    house_rules = house_rules or HouseRules()
    return replace(house_rules, maexchen=replace(house_rules.maexchen, three_lives=True))


_SCORECARD_FORMAT = TournamentFormat(
    points_rule=get_total_points,
    tie_breakers=(Metric.BEST_TOTAL,),
    is_simultaneous=True,
    highlight_metric=Metric.BEST_TOTAL,
)

FORMATS: Mapping[GameName, TournamentFormat] = {
    GameName.KNIFFEL: _SCORECARD_FORMAT,
    GameName.KNOBEL: _SCORECARD_FORMAT,
    GameName.SCHOCKEN: TournamentFormat(
        points_rule=compute_place_points,
        tie_breakers=(Metric.HALVES_LOST, Metric.SCHOCK_AUS_COUNT),
        final_type=FinalType.KNOCKOUT,
        highlight_metric=Metric.SCHOCK_AUS_COUNT,
        resolve_house_rules=_require_pub_game,
    ),
    GameName.MAEXCHEN: TournamentFormat(
        points_rule=compute_place_points,
        tie_breakers=(Metric.GAMES_WON,),
        final_type=FinalType.SINGLE_GAME,
        resolve_house_rules=_require_three_lives,
    ),
}
