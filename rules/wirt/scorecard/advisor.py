"""The advisor for Kniffel and Knobel, which reads a solved variant."""

from functools import lru_cache
from random import Random

from rules.games.moves import Move, Roll
from rules.games.scorecard import Scorecard, Variant
from rules.wirt.advisor import Level, RankedMove, Solution
from rules.wirt.scorecard import azubi
from rules.wirt.scorecard.planner import Planner
from rules.wirt.scorecard.spectra import has_spectra

PLAN_CACHE_SIZE = 8
"""The decisions of a turn share one plan and are close in time, so a small cache suffices."""


class ScorecardAdvisor:
    """A `Coach` whose values are expected remaining points, including a bonus not yet earned.

    The tables and plans are read-only, so threads can share one advisor.
    """

    tolerance = 0.05  # A smaller difference would be displayed as 0.0 points.

    def __init__(self, variant: Variant, solution: Solution) -> None:
        self.planner = Planner(variant, solution)
        self.get_points_plan = lru_cache(PLAN_CACHE_SIZE)(self.planner.create_points_plan)
        self._get_win_plan = lru_cache(PLAN_CACHE_SIZE)(self.planner.create_win_plan)

    def choose_move(self, view: Scorecard, level: Level, rng: Random) -> Move:
        if not view.throws:
            return Roll()
        if level is Level.AZUBI:
            return azubi.choose_noisy_move(view, self.rank_moves(view), rng)
        opponent = self.planner.find_strongest_opponent(view)
        if opponent and has_spectra(view.variant):
            return self._get_win_plan(view.sheet, opponent).get_best_move(view).move
        return self.get_points_plan(view.sheet).get_best_move(view).move

    def rank_moves(self, view: Scorecard) -> list[RankedMove]:
        if not view.throws:
            return [RankedMove(Roll(), self.planner.get_remaining_score(view.sheet))]
        return self.get_points_plan(view.sheet).rank_moves(view)

    def get_secured_value(self, view: Scorecard, seat: int) -> float:
        return view.sheets[seat].total

    def evaluate_position(self, view: Scorecard, seat: int) -> float:
        if seat == view.to_move and view.throws:
            return self.get_points_plan(view.sheet).get_best_move(view).value
        return self.planner.get_remaining_score(view.sheets[seat])
