"""Builds turn plans that maximize the expected score or the win probability."""

import numpy as np

from rules.games.score_sheet import Sheet
from rules.games.scorecard import Scorecard, Variant
from rules.wirt.advisor import Solution
from rules.wirt.scorecard.holds import Array
from rules.wirt.scorecard.plan import TurnPlan
from rules.wirt.scorecard.spectra import MAX_HARMONICS, Spectra, compute_win_probabilities
from rules.wirt.scorecard.states import StateBlock, StateSpace

EXACT_POINT_WEIGHT = 2e-5
SMOOTHED_POINT_WEIGHT = 3e-4
"""The weight of an expected point in a win plan, which keeps play sensible in a decided game.

Each is just large enough to outweigh the error of the win probability, with all harmonics and with
truncated spectra respectively.
"""


class Planner:
    def __init__(self, variant: Variant, solution: Solution) -> None:
        self.variant = variant
        self.states = StateSpace.from_solution(solution)
        self.expected_scores = solution["expected"]
        self.spectra = Spectra(solution)

    def get_remaining_score(self, sheet: Sheet) -> float:
        """Return the expected remaining points of `sheet` before the first throw of a turn."""
        return float(self.expected_scores[self.states.find_state(sheet)])

    def find_strongest_opponent(self, view: Scorecard) -> Sheet | None:
        excluded_seats = (view.current_seat, *view.departed_seats)
        opponent_sheets = [
            sheet for seat, sheet in enumerate(view.sheets) if seat not in excluded_seats
        ]
        if len(opponent_sheets) > 1:
            return max(
                opponent_sheets, key=lambda sheet: sheet.total + self.get_remaining_score(sheet)
            )
        return next(iter(opponent_sheets), None)

    def create_points_plan(self, sheet: Sheet) -> TurnPlan:
        _, _, entry_values = self.evaluate_entries(sheet)
        return TurnPlan.from_entry_values(entry_values, self.states.entry_indices, self.variant)

    def create_win_plan(self, sheet: Sheet, opponent_sheet: Sheet) -> TurnPlan:
        """Return a plan that maximizes the probability of beating `opponent_sheet`.

        Both players are assumed to maximize their expected score after this turn.
        """
        gains, next_cells, entry_values = self.evaluate_entries(sheet)
        open_entries = np.flatnonzero(entry_values > -np.inf)
        player_spectra = self.spectra.get_spectra(
            sheet.boxes.count(None) - 1, next_cells[open_entries]
        )
        opponent_spectra = self.spectra.get_spectra(
            opponent_sheet.boxes.count(None), self.states.get_cell_index(opponent_sheet)
        )
        values = entry_values * (
            EXACT_POINT_WEIGHT if len(opponent_spectra) == MAX_HARMONICS else SMOOTHED_POINT_WEIGHT
        )
        lead = sheet.total - opponent_sheet.total
        values[open_entries] += compute_win_probabilities(
            player_spectra, gains[open_entries], opponent_spectra, lead
        )
        return TurnPlan.from_entry_values(values, self.states.entry_indices, self.variant)

    def evaluate_entries(self, sheet: Sheet) -> tuple[Array, Array, Array]:
        """Return by entry its points, the next cell, and the expected remaining points.

        The last array includes the entry's points, and is -inf where the box is filled.
        """
        lower, upper = self.states.find_state(sheet)
        block = StateBlock(np.array([lower]), slice(upper, upper + 1))
        gains, next_cells = (column.ravel() for column in self.states.get_transitions(block))
        next_cells = next_cells[self.states.transition_indices]
        return gains, next_cells, np.add(gains, self.expected_scores.take(next_cells), dtype=float)
