"""The advisor for pub Schocken, which minimizes the estimated risk of losing the half."""

from itertools import product
from random import Random

from rules.games.house_rules import PubRules
from rules.games.moves import Move, Roll, Stop
from rules.games.pub_schocken import PubSchocken
from rules.wirt.advisor import Level, RankedMove, get_rounded_value
from rules.wirt.schocken.azubi import choose_noisy_move
from rules.wirt.schocken.pub_showdown import Showdown
from rules.wirt.schocken.pub_turn import TurnModel, normalize_throw

AZUBI_NOISE = 0.085


class PubSchockenAdvisor:
    def __init__(self) -> None:
        self.turn_model = TurnModel()
        all_rules = (PubRules(*switches) for switches in product((False, True), repeat=2))
        self.showdowns = {rules: Showdown(self.turn_model, rules) for rules in all_rules}

    def choose_move(self, view: PubSchocken, level: Level, rng: Random) -> Move:
        if not view.throws:
            return Roll()
        ranked_moves = self.evaluate_moves(view)
        if level is Level.AZUBI:
            return choose_noisy_move(view, ranked_moves, AZUBI_NOISE, rng)
        return max(ranked_moves, key=get_rounded_value).move

    def evaluate_moves(self, view: PubSchocken) -> list[RankedMove]:
        throw = view.throws[-1]
        stop_values = self.showdowns[view.rules].compute_stop_values(view)
        current_values, *later_values = stop_values[len(view.throws) - 1 :]
        hold_values = self.turn_model.compute_hold_values(later_values).tolist()
        stop_value = current_values[self.turn_model.throw_indices[normalize_throw(throw)]].item()
        holds_by_move = self.turn_model.get_holds_by_move(throw)
        return [
            RankedMove(Stop(), stop_value),
            *(RankedMove(move, hold_values[hold]) for move, hold in holds_by_move.items()),
        ]
