"""The end of a round of pub Schocken: the probability and value of each outcome."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from rules.games.base import HIDDEN
from rules.games.house_rules import PubRules
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Attempt
from rules.games.schocken_hands import TOTAL_DECKEL
from rules.games.throwing import MAX_THROWS
from rules.wirt.schocken.pub_turn import TurnModel, get_hold_index, normalize_throw
from rules.wirt.schocken.solver import Values

UNIFORM_RISK_SHARE = 0.4
"""The fraction of the risk of losing a half that is independent of the piles (Schock aus)."""


class Showdown:
    """Evaluates stopping on a throw against the distributions of the opponents' final hands.

    A rank is the index of a `get_hand_rank` result in ascending order. Each opponent is represented
    by a cumulative distribution (CDF): `cdf[rank]` is the probability of finishing below `rank`.
    Opponents who have not thrown yet follow `choose_baseline_move`.
    """

    def __init__(self, turn_model: TurnModel, rules: PubRules) -> None:
        self._turn_model = turn_model
        game = replace(PubSchocken.create_initial(2, 0), rules=rules)
        throw_counts = range(1, MAX_THROWS + 1)
        attempts = [
            [Attempt(0, (throw,) * count) for throw in turn_model.throw_indices]
            for count in throw_counts
        ]
        hands = {
            game.get_hand_rank(attempt): game.evaluate_hand(attempt.throws[-1])
            for row in attempts
            for attempt in row
        }
        rank_indices = {hand_rank: index for index, hand_rank in enumerate(sorted(hands))}
        self._ranks = np.array(
            [[rank_indices[game.get_hand_rank(attempt)] for attempt in row] for row in attempts]
        )

        # Adjacent ranks whose hands transfer the same number of Deckel form one class.
        sorted_hands = [hands[hand_rank] for hand_rank in rank_indices]
        classes = [list(group) for _, group in groupby(sorted_hands, lambda hand: hand.deckel)]
        self._class_hands = [members[0] for members in classes]
        self._class_sizes = np.array([len(members) for members in classes])
        self._class_ends = self._class_sizes.cumsum()
        self._baseline_cdfs = [
            self._build_cdf(self._ranks[: len(endings)], endings)
            for endings in turn_model.compute_baseline_endings(game)
        ]

    def get_baseline_schock_aus_probabilities(self) -> Values:
        """Return a baseline player's probability of Schock aus (the top class) in 1 to 3 throws."""
        return np.array([1 - cdf[self._class_ends[-2]] for cdf in self._baseline_cdfs])

    def compute_stop_values(self, view: PubSchocken) -> list[Values]:
        """Return by [throw number][throw] the probability of not losing the half after stopping."""
        return self._evaluate_stops(view, None)

    def compute_not_lowest_probabilities(self, view: PubSchocken) -> list[Values]:
        """Return by [throw number][throw] the probability of not having the lowest hand."""
        return self._evaluate_stops(view, np.outer([1, 0, 1], np.ones(len(self._class_hands))))

    def _evaluate_stops(self, view: PubSchocken, outcome_values: Values | None) -> list[Values]:
        """Return by [throw number][throw] the expectation of `outcome_values` after stopping.

        If `outcome_values` is None, use the result of `_compute_outcome_values`.
        """
        earlier_cdfs = {attempt.seat: self._build_attempt_cdf(attempt) for attempt in view.attempts}
        later_seats = [
            seat
            for seat in view.participating_seats
            if seat != view.current_seat and seat not in earlier_cdfs
        ]
        baseline_cdf = self._baseline_cdfs[view.throws_allowed - 1]
        if outcome_values is None:
            outcome_values = self._compute_outcome_values(
                view, earlier_cdfs | dict.fromkeys(later_seats, baseline_cdf)
            )
        if earlier_cdfs:
            rank_values = self._compute_rank_values(
                [*earlier_cdfs.values()], [baseline_cdf] * len(later_seats), outcome_values
            )
            return list(rank_values[self._ranks[: view.throws_allowed]])
        # The opener's throw count is the limit for all other seats.
        return [
            self._compute_rank_values([], [capped_cdf] * len(later_seats), outcome_values)[ranks]
            for capped_cdf, ranks in zip(self._baseline_cdfs, self._ranks, strict=True)
        ]

    def _build_cdf(self, ranks: NDArray[np.int_], probabilities: Values) -> Values:
        rank_count = self._class_ends[-1]
        return np.bincount(ranks.ravel() + 1, probabilities.ravel(), rank_count + 1).cumsum()

    def _build_attempt_cdf(self, attempt: Attempt) -> Values:
        throw, ranks = attempt.throws[-1], self._ranks[len(attempt.throws) - 1]
        if HIDDEN in throw.faces:
            return self._build_cdf(
                ranks, self._turn_model.transition_probabilities[get_hold_index(throw)]
            )
        return self._build_cdf(
            ranks[[self._turn_model.throw_indices[normalize_throw(throw)]]], np.ones(1)
        )

    def _compute_outcome_values(
        self, view: PubSchocken, opponent_cdfs: dict[int, Values]
    ) -> Values:
        """Return by [outcome, class of the winning hand] the probability of not losing the half.

        The outcomes are that the current seat is highest, lowest, or neither. Where an opponent
        wins or loses the round, it is assumed to be the one with the best or worst distribution.
        """
        ranking = sorted(opponent_cdfs, key=lambda seat: opponent_cdfs[seat].sum())
        current_seat, best_seat, worst_seat = view.current_seat, ranking[0], ranking[-1]
        seat_count = len(opponent_cdfs) + 1
        return np.array(
            [
                [
                    estimate_survival_probability(
                        view.compute_piles_after(hand, *pair), current_seat, seat_count
                    )
                    for hand in self._class_hands
                ]
                for pair in (
                    (current_seat, worst_seat),
                    (best_seat, current_seat),
                    (best_seat, worst_seat),
                )
            ]
        )

    def _compute_rank_values(
        self, earlier_cdfs: Sequence[Values], later_cdfs: Sequence[Values], outcome_values: Values
    ) -> Values:
        """Return the expectation of `outcome_values` for each rank of the current seat.

        The current seat wins a tie only against an opponent who throws later.
        """
        beat_probabilities = np.array(
            [*(cdf[:-1] for cdf in earlier_cdfs), *(cdf[1:] for cdf in later_cdfs)]
        )
        class_cdfs = np.array([*earlier_cdfs, *later_cdfs])[:, self._class_ends, None]
        highest_probabilities = beat_probabilities.prod(axis=0)
        # These two are cumulative over the classes: the best opponent's class is at most this one.
        lowest_cdf = np.maximum(class_cdfs - beat_probabilities[:, None], 0).prod(axis=0)
        not_highest_cdf = np.maximum(class_cdfs.prod(axis=0) - highest_probabilities, 0)
        highest_values, lowest_values, middle_values = outcome_values
        rank_values: Values = (
            highest_probabilities * highest_values.repeat(self._class_sizes)
            + _compute_differences(lowest_values) @ lowest_cdf
            + _compute_differences(middle_values) @ (not_highest_cdf - lowest_cdf)
        )
        return rank_values


def _compute_differences(values: Values) -> Values:
    """Return weights for which `weights @ p.cumsum()` equals `values @ p`, for any `p`."""
    differences = values.copy()
    differences[:-1] -= values[1:]
    return differences


def estimate_survival_probability(piles: tuple[int, ...], seat: int, seat_count: int) -> float:
    """Estimate the probability that `seat` does not lose the half, linearly in its Deckel."""
    middle_deckel = TOTAL_DECKEL - sum(piles)
    if not middle_deckel:
        if not piles[seat]:
            return 1.0
        seat_count = len(piles) - piles.count(0)
    return (
        1
        - UNIFORM_RISK_SHARE / seat_count
        - (1 - UNIFORM_RISK_SHARE) * (piles[seat] + middle_deckel / seat_count) / TOTAL_DECKEL
    )
