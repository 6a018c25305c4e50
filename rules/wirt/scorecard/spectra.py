"""The distribution of the remaining points, and from it the probability of beating an opponent.

A state's distribution is stored as a spectrum: the lowest harmonics of its Fourier transform.
Adding points shifts the phases, and a mixture of outcomes is a weighted sum. Backward induction
therefore treats each harmonic independently, and truncating the high ones leaves the low ones
exact.
"""

from functools import cache

import numpy as np

from rules.games.scorecard import Variant
from rules.wirt.advisor import ProgressCallback, Solution
from rules.wirt.scorecard.holds import Array
from rules.wirt.scorecard.outcomes import compute_entry_probabilities
from rules.wirt.scorecard.states import BestEntry, StateSpace

PERIOD = 768
"""The period of the transform in points. Margins within half of it are distinguishable."""
FREQUENCIES = 2 * np.pi * np.arange(1, PERIOD // 2, 2) / PERIOD
"""The game result is a square wave over the margin, so only odd harmonics are needed."""
MAX_HARMONICS = len(FREQUENCIES)
HARMONICS = (MAX_HARMONICS, MAX_HARMONICS, MAX_HARMONICS, 48, 26, 16, 12, 10, 10, 9, 9, 9, 9, 9)
"""The harmonic count by open boxes. More open boxes give a smoother distribution."""
TAPER = 1
"""Truncated spectra are damped to `exp(-TAPER)` at the cutoff, or ringing favours fewer points."""

HARMONIC_SCALE = np.iinfo(np.int16).max
"""A harmonic is stored as two 16-bit multiples of `1 / HARMONIC_SCALE`."""
PROBABILITY_SCALE = np.iinfo(np.uint8).max
"""A bonus probability is stored as an 8-bit multiple of `1 / PROBABILITY_SCALE`."""
BLOCK_SIZE = 128


def has_spectra(variant: Variant) -> bool:
    """Return false for the extra Kniffel, whose spectra would more than double the memory use."""
    return not variant.extra_kniffel


class Spectra:
    """Read access to the spectra: a table per open box count, with a row per state."""

    def __init__(self, tables: Solution) -> None:
        self._tables = tables

    def get_spectra(self, open_box_count: int, cells: Array | int) -> Array:
        rows = self._tables["spectrum_row"].take(cells)
        pairs = self._tables[f"spectra_{open_box_count}"].take(rows, axis=0)
        spectra: Array = np.multiply(pairs, 1 / HARMONIC_SCALE, dtype=np.float32).view(np.complex64)
        return spectra

    def get_bonus_probability(self, cell: int) -> float:
        return float(self._tables["bonus"].item(cell) / PROBABILITY_SCALE)


def compute_win_probabilities(
    player_spectra: Array, gains: Array, opponent_spectrum: Array, lead: int
) -> Array:
    """Return the win probability for each row of `player_spectra`, counting a draw as half.

    `gains` holds the points scored on the transition to each row's state, and `lead` is the
    player's current total minus the opponent's.
    """
    harmonic_count = min(player_spectra.shape[1], len(opponent_spectrum))
    gain_shifts = _get_phase_shifts(harmonic_count).take(gains, axis=0)
    player_spectra = player_spectra[:, :harmonic_count] * gain_shifts
    lead_shift = np.exp(1j * lead * FREQUENCIES[:harmonic_count])
    opponent_terms = opponent_spectrum[:harmonic_count].conj() * lead_shift
    weighted_terms = opponent_terms * _get_square_wave_weights(harmonic_count)
    probabilities: Array = 0.5 + np.einsum("eh,h->e", player_spectra, weighted_terms).imag
    return probabilities


def compute_spectra_tables(
    variant: Variant, states: StateSpace, expected_scores: Array, progress: ProgressCallback
) -> Solution:
    """Return each state's spectrum and bonus probability under score-maximizing play."""
    best_entry = BestEntry(states.entry_indices)
    row_indices = np.zeros(states.table_shape, np.uint16)
    bonus_probabilities = np.zeros(states.table_shape, np.float32)
    gains_without_bonus = states.gains.min(axis=(1, 2))
    tables = {
        "spectrum_row": row_indices,
        "spectra_0": _encode_spectra(np.ones((1, MAX_HARMONICS), np.complex64)),
    }
    for open_box_count, harmonic_count in enumerate(HARMONICS[1:], start=1):
        phases, block_spectra, row_count = _get_phase_shifts(harmonic_count), [], 0
        for block in states.iterate_blocks(open_box_count, BLOCK_SIZE):
            gains, next_cells = states.get_transitions(block)
            next_cells = next_cells.take(states.transition_indices, axis=0)
            entry_values = gains + expected_scores.take(next_cells)
            probabilities = compute_entry_probabilities(variant, best_entry, entry_values)
            # Select the entries with a positive probability, grouped by state from `starts`.
            state_indices, entry_indices = np.divmod(
                np.flatnonzero(probabilities.T > 0), len(probabilities)
            )
            reachable = entry_indices * probabilities.shape[1] + state_indices
            weights = probabilities.take(reachable)
            starts = np.flatnonzero(np.diff(state_indices, prepend=-1))

            terms = phases.take(gains.take(reachable), axis=0)
            next_spectra = Spectra(tables).get_spectra(
                open_box_count - 1, next_cells.take(reachable)
            )
            terms *= next_spectra[:, :harmonic_count]
            terms *= weights[:, None]
            spectra = np.add.reduceat(terms, starts)
            # Model the cost of Knobel's lock as a probability of losing one point, which keeps the
            # mean exact.
            lock_costs = (
                np.add.reduceat(weights * entry_values.take(reachable), starts)
                - expected_scores[block].ravel()
            )
            spectra *= 1 + lock_costs[:, None] * (phases[1].conj() - 1)

            earns_bonus = gains.take(reachable) > gains_without_bonus.take(entry_indices)
            block_bonus = np.add.reduceat(
                weights * (earns_bonus + bonus_probabilities.take(next_cells.take(reachable))),
                starts,
            )
            bonus_probabilities[block] = block_bonus.reshape(len(block.lowers), -1)

            row_indices[block] = row_count + np.arange(len(spectra)).reshape(len(block.lowers), -1)
            row_count += len(spectra)
            block_spectra.append(_encode_spectra(spectra))
        tables[f"spectra_{open_box_count}"] = np.concatenate(block_spectra)
        progress(open_box_count / (len(HARMONICS) - 1))
    return {**tables, "bonus": np.rint(bonus_probabilities * PROBABILITY_SCALE).astype(np.uint8)}


def _encode_spectra(spectra: Array) -> Array:
    pairs: Array = np.rint(spectra.view(np.float32).clip(-1, 1) * HARMONIC_SCALE).astype(np.int16)
    return pairs


@cache
def _get_phase_shifts(harmonic_count: int) -> Array:
    """Return by [points, harmonic] the factors that shift a spectrum by that many points."""
    gains = np.arange(np.iinfo(np.uint8).max)
    phases: Array = np.exp(1j * np.outer(gains, FREQUENCIES[:harmonic_count])).astype(np.complex64)
    return phases


@cache
def _get_square_wave_weights(harmonic_count: int) -> Array:
    """Return the sine weights of the wave that is ½ for a win, 0 for a draw and -½ for a loss."""
    frequencies = FREQUENCIES[:harmonic_count]
    weights: Array = 2 / PERIOD / np.tan(frequencies / 2)
    return weights * compute_taper(harmonic_count)


def compute_taper(harmonic_count: int) -> Array:
    """Return the damping factor of each harmonic in a spectrum truncated to `harmonic_count`."""
    cutoff = FREQUENCIES[harmonic_count] if harmonic_count < MAX_HARMONICS else np.inf
    weights: Array = np.exp(-TAPER * (FREQUENCIES[:harmonic_count] / cutoff) ** 2)
    return weights
