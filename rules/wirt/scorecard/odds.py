"""Probabilities between turns of Kniffel and Knobel: of the bonus, and of winning the game."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rules.games.score_sheet import BONUS_THRESHOLD, UPPER_BOXES, Sheet
from rules.wirt.estimates import clamp_estimate
from rules.wirt.scorecard.holds import Array
from rules.wirt.scorecard.plan import TurnPlan
from rules.wirt.scorecard.planner import Planner
from rules.wirt.scorecard.spectra import (
    FREQUENCIES,
    PERIOD,
    compute_taper,
    compute_win_probabilities,
)

MAX_DEVIATION = PERIOD // 4
"""The largest distance from the mean at which a spectrum distinguishes totals."""
TOTALS = np.arange(2 * PERIOD)


class OpponentField(NamedTuple):
    """The distribution of the highest final total among a player's opponents."""

    spectrum: Array
    leader_mean: float


class Odds:
    """Probabilities under the assumption that all players maximize their expected score.

    Variants with the extra Kniffel have no spectra, so they use those of `base_planner`, which is
    the planner of the same game without that house rule.
    """

    def __init__(self, planner: Planner, base_planner: Planner) -> None:
        self._planner, self._base_planner = planner, base_planner
        lower_indices = planner.states.lower_indices
        self._base_lower_indices = np.empty(lower_indices.max() + 1, int)
        self._base_lower_indices[lower_indices] = base_planner.states.lower_indices

    def get_bonus_probability(self, sheet: Sheet) -> float:
        """Return 1 only if `sheet` has the bonus, and 0 only if no dice could still earn it."""
        if sheet.bonus:
            return 1.0
        open_faces = (face for face, box in enumerate(UPPER_BOXES, 1) if sheet[box] is None)
        if sheet.upper_total + self._planner.variant.dice_count * sum(open_faces) < BONUS_THRESHOLD:
            return 0.0
        cell = self._planner.states.get_cell_index(sheet)
        return clamp_estimate(self._planner.spectra.get_bonus_probability(cell))

    def compute_opponent_field(self, opponent_sheets: Sequence[Sheet]) -> OpponentField:
        if len(opponent_sheets) == 1:
            [spectrum] = self._get_sheet_spectra(opponent_sheets[0])
            return OpponentField(
                spectrum * _compute_phase_shift(opponent_sheets[0].total, len(spectrum)),
                self._get_expected_total(opponent_sheets[0]),
            )
        max_cdf, leader_mean = np.ones(len(TOTALS)), 0.0
        for open_box_count, group in groupby(
            sorted(opponent_sheets, key=_count_open_boxes), _count_open_boxes
        ):
            sheets = list(group)
            cells = np.array([self._planner.states.get_cell_index(sheet) for sheet in sheets])
            totals = np.array([sheet.total for sheet in sheets])
            remaining_scores = self._planner.expected_scores.take(cells)
            spectra = self._get_remaining_spectra(open_box_count, cells)
            max_cdf *= _compute_total_cdfs(spectra, totals, remaining_scores).prod(axis=0)
            leader_mean = max(leader_mean, (totals + remaining_scores).max())
        max_distribution = np.diff(max_cdf, prepend=0).reshape(-1, PERIOD).sum(axis=0)
        return OpponentField(np.fft.rfft(max_distribution)[1::2].conj(), leader_mean)

    def compute_win_probability(self, sheet: Sheet, field: OpponentField) -> float:
        """Return the probability that `sheet` finishes above `field`, counting a draw as half."""
        spectra = self._get_sheet_spectra(sheet)
        return float(
            self._compute_win_probabilities(sheet, spectra, np.zeros(1, int), field).item()
        )

    def create_win_plan(self, sheet: Sheet, field: OpponentField) -> TurnPlan:
        """Return the plan of the next turn of `sheet`, with win probabilities as move values."""
        gains, next_cells, entry_values = self._planner.evaluate_entries(sheet)
        open_entries = np.flatnonzero(entry_values > -np.inf)
        spectra = self._get_remaining_spectra(
            _count_open_boxes(sheet) - 1, next_cells[open_entries]
        )
        values = np.full(len(entry_values), -np.inf)
        values[open_entries] = self._compute_win_probabilities(
            sheet, spectra, gains[open_entries], field
        )
        return TurnPlan.from_entry_values(
            values, self._planner.states.entry_indices, self._planner.variant
        )

    def _compute_win_probabilities(
        self, sheet: Sheet, spectra: Array, gains: Array, field: OpponentField
    ) -> Array:
        # A margin beyond MAX_DEVIATION would wrap around, and already decides the game.
        margin = round(self._get_expected_total(sheet) - field.leader_mean)
        lead = sheet.total - margin + max(-MAX_DEVIATION, min(margin, MAX_DEVIATION))
        return compute_win_probabilities(spectra, gains, field.spectrum, lead).clip(0, 1)

    def _get_expected_total(self, sheet: Sheet) -> float:
        return sheet.total + self._planner.get_remaining_score(sheet)

    def _get_sheet_spectra(self, sheet: Sheet) -> Array:
        return self._get_remaining_spectra(
            _count_open_boxes(sheet), np.array([self._planner.states.get_cell_index(sheet)])
        )

    def _get_remaining_spectra(self, open_box_count: int, cells: Array) -> Array:
        """Return by [cell, harmonic] the spectra of the remaining points."""
        extra_points = self._planner.variant.extra_kniffel
        if not extra_points:
            return self._planner.spectra.get_spectra(open_box_count, cells)
        width = self._planner.states.table_shape[1]
        base_cells = self._base_lower_indices[cells // width] * width + cells % width
        spectra = self._base_planner.spectra.get_spectra(open_box_count, base_cells)
        # Model the mean that the house rule adds as Poisson events of `extra_points` each.
        base_means = self._base_planner.expected_scores.take(base_cells)
        extra_means = self._planner.expected_scores.take(cells) - base_means
        phase_shift = _compute_phase_shift(extra_points, spectra.shape[1])
        event_rates = extra_means / extra_points
        adjusted_spectra: Array = spectra * np.exp(np.outer(event_rates, phase_shift - 1))
        return adjusted_spectra


def _count_open_boxes(sheet: Sheet) -> int:
    return sheet.boxes.count(None)


def _compute_phase_shift(points: int, harmonic_count: int) -> Array:
    """Return the factors that shift the distribution of a spectrum by `points`."""
    return np.exp(1j * points * FREQUENCIES[:harmonic_count])


def _compute_total_cdfs(spectra: Array, totals: Array, remaining_scores: Array) -> Array:
    """Return by [sheet, total in `TOTALS`] the probability of finishing with at most that total."""
    harmonic_count = spectra.shape[1]
    harmonics = np.zeros((len(spectra), PERIOD // 2 + 1), complex)
    harmonics[:, 1 : 2 * harmonic_count : 2] = spectra.conj() * compute_taper(harmonic_count)
    min_scores = np.rint(remaining_scores).astype(int)[:, None] - MAX_DEVIATION
    window = (min_scores + np.arange(2 * MAX_DEVIATION)) % PERIOD
    probabilities = 2 * np.take_along_axis(np.fft.irfft(harmonics), window, axis=1)
    cdfs = np.pad(probabilities.cumsum(axis=1).clip(0, 1), ((0, 0), (1, 1)), constant_values=(0, 1))
    indices = (TOTALS - totals[:, None] - min_scores + 1).clip(0, 2 * MAX_DEVIATION + 1)
    return np.take_along_axis(cdfs, indices, axis=1)
