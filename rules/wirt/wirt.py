"""The facade that dispatches each position to the advisor of its game."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from rules.games.maexchen import Maexchen, MaexchenRound
from rules.games.moves import Move
from rules.games.pub_schocken import PubSchocken
from rules.games.registry import AnyGame, Recap
from rules.games.schocken import Schocken
from rules.games.scorecard import Variant
from rules.wirt.advisor import Advisor, Coach, Level, Solution
from rules.wirt.maexchen.advisor import MaexchenAdvisor
from rules.wirt.maexchen.opponent_model import OpponentModel, observe_round
from rules.wirt.schocken.advisor import SchockenAdvisor
from rules.wirt.schocken.pub_advisor import PubSchockenAdvisor
from rules.wirt.scorecard import ScorecardAdvisor
from rules.wirt.scorecard.odds import Odds


class Wirt:
    def __init__(self, solutions: Mapping[Variant, Solution]) -> None:
        self.scorecard_advisors = {
            variant: ScorecardAdvisor(variant, solution) for variant, solution in solutions.items()
        }
        self.schocken_advisor = SchockenAdvisor()
        self.pub_schocken_advisor = PubSchockenAdvisor()
        self.maexchen_advisor = MaexchenAdvisor()
        self._coaches: dict[Hashable, Coach[Any]] = {Schocken: self.schocken_advisor}
        self._coaches.update(self.scorecard_advisors.items())
        self._advisors: dict[Hashable, Advisor[Any]] = {
            **self._coaches,
            PubSchocken: self.pub_schocken_advisor,
            Maexchen: self.maexchen_advisor,
        }

    def choose_move(
        self,
        view: AnyGame,
        level: Level,
        rng: Random,
        opponent_models: Sequence[OpponentModel | None] = (),
    ) -> Move:
        """Return a move based only on the current seat's `view`.

        `rng` randomizes bluffs and mistakes, never the dice. `opponent_models` holds the
        Stammgast's model of each seat.
        """
        if opponent_models and isinstance(view, Maexchen):
            seat = view.claims[-1].seat if view.is_awaiting_response else view.responding_seat
            return self.maexchen_advisor.choose_move(view, level, rng, opponent_models[seat])
        return self._advisors[view.ruleset].choose_move(view, level, rng)

    def get_coach(self, game: AnyGame) -> Coach[Any] | None:
        """Return the coach of `game`, or None if the game has no exact solution."""
        return self._coaches.get(game.ruleset)

    def get_odds(self, variant: Variant) -> Odds:
        base_advisor = self.scorecard_advisors[replace(variant, extra_kniffel=0)]
        return Odds(self.scorecard_advisors[variant].planner, base_advisor.planner)


def update_opponent_model(opponent_model: OpponentModel, recap: Recap, seat: int) -> OpponentModel:
    """Return `opponent_model` updated with the moves of `seat` in `recap`, if it is Mäxchen."""
    if isinstance(recap, MaexchenRound):
        return observe_round(opponent_model, recap, seat)
    return opponent_model
