"""The equilibrium of a two-player round of Mäxchen, by backward induction over the claims.

Believing discards the roll, so a round is a chain of stages, one per lowest legal claim. This
module represents claims and rolls by their ranks. The payoff of a round is 1 for the winner and 0
for the loser; with a second life at stake, it is 1.5 and -0.5.
"""

from collections import Counter
from itertools import product
from typing import NamedTuple

from rules.games.maexchen import MAEXCHEN, RANK_BY_VALUE, ROLL_VALUES, get_roll_value
from rules.games.moves import Claim, Move, Reroll

RANKS = range(len(ROLL_VALUES))
_ROLL_COUNTS = Counter(get_roll_value(*dice) for dice in product(range(1, 7), repeat=2))
ROLL_PROBABILITIES = tuple(_ROLL_COUNTS[value] / _ROLL_COUNTS.total() for value in ROLL_VALUES)
LOWER_ROLL_PROBABILITIES = tuple(sum(ROLL_PROBABILITIES[:rank]) for rank in RANKS)
"""By rank: the probability that a new roll ranks lower."""
CLAIMS = tuple(map(Claim, ROLL_VALUES))

type MixedStrategy = dict[Move, float]
"""The probability of each move."""


class ClaimPayoffs(NamedTuple):
    """The payoffs of the responses to one claim."""

    accept_value: float
    """The responder's value after believing the claim or, for a Mäxchen, giving up."""
    extra_stake: float
    """The additional gain or loss if the cup is lifted and a second life is at stake."""

    @property
    def break_even(self) -> float:
        """The lie probability above which lifting is better than accepting."""
        return max(0.0, (self.accept_value + self.extra_stake) / (1 + 2 * self.extra_stake))

    def compute_lift_value(self, lie_probability: float) -> float:
        """Return the responder's expected payoff from lifting the cup."""
        return lie_probability * (1 + 2 * self.extra_stake) - self.extra_stake

    def compute_claim_value(self, is_lie: bool, lift_probability: float) -> float:
        """Return the claimant's expected payoff if the responder lifts with `lift_probability`."""
        return (
            1
            - lift_probability * self.compute_lift_value(is_lie)
            - (1 - lift_probability) * self.accept_value
        )

    def compute_blind_claim_value(self, lie_probability: float) -> float:
        """Return the claimant's payoff for unseen dice, where the responder has a pure strategy."""
        return 1 - max(self.compute_lift_value(lie_probability), self.accept_value)


class Stage(NamedTuple):
    """The strategies of both players for one value of the lowest legal claim."""

    value: float
    """The claimant's expected payoff before the roll."""
    truth_probabilities: dict[int, float]
    """By roll: the probability that it is claimed truthfully. It is 0 for missing keys."""
    bluff_weights: dict[Move, float]
    """The relative weights of the moves that replace a truthful claim."""
    lie_probabilities: dict[int, float]
    """By claim: the probability that it is a lie."""
    lift_probabilities: dict[int, float]
    """By claim: the probability that the responder lifts the cup."""

    def get_claim_strategy(self, roll_rank: int) -> MixedStrategy:
        truth_probability = self.truth_probabilities.get(roll_rank, 0.0)
        scale = (1 - truth_probability) / sum(self.bluff_weights.values())
        strategy = {move: scale * weight for move, weight in self.bluff_weights.items()}
        if truth_probability:
            strategy[CLAIMS[roll_rank]] += truth_probability
        return strategy


class Equilibrium:
    def __init__(self, second_roll: bool, double_maexchen: bool) -> None:
        self._second_roll = second_roll
        self.payoffs = {RANK_BY_VALUE[MAEXCHEN]: ClaimPayoffs(0.0, 0.5 if double_maexchen else 0.0)}
        self.stages: dict[int, Stage] = {}
        for min_rank in reversed(RANKS):
            self.stages[min_rank] = self._solve_stage(RANKS[min_rank:])
            if min_rank:
                self.payoffs[min_rank - 1] = ClaimPayoffs(self.stages[min_rank].value, 0.0)

    def evaluate_blind_claims(self, min_rank: int) -> dict[int, float]:
        """Return the value of each claim from `min_rank` upwards, after an unseen second roll."""
        return {
            claim: self.payoffs[claim].compute_blind_claim_value(LOWER_ROLL_PROBABILITIES[claim])
            for claim in RANKS[min_rank:]
        }

    def _solve_stage(self, legal_ranks: range) -> Stage:
        """Return the equilibrium of the stage in which the claims in `legal_ranks` are allowed.

        High rolls are claimed truthfully. Low rolls bluff with those same claims, up to each
        claim's bluff capacity, and the surplus plays a fallback move. The responder's lift
        probabilities make every bluff worth exactly the fallback's value. The fallback is the
        lowest-valued one that leaves enough low rolls to fill all capacities.
        """
        capacities = {claim: self._compute_bluff_capacity(claim) for claim in legal_ranks}
        for fallback_value, fallback_move in self._list_fallbacks(legal_ranks):  # noqa: B007
            truthful_ranks = [
                rank
                for rank in legal_ranks
                if not capacities[rank] or 1 - self.payoffs[rank].accept_value > fallback_value
            ]
            low_roll_mass = 1 - sum(ROLL_PROBABILITIES[claim] for claim in truthful_ranks)
            surplus_mass = low_roll_mass - sum(capacities[claim] for claim in truthful_ranks)
            if surplus_mass >= 0:
                break

        truth_probabilities = dict.fromkeys(truthful_ranks, 1.0)
        if (
            isinstance(fallback_move, Claim)
            and (pivot_rank := RANK_BY_VALUE[fallback_move.value]) not in truthful_ranks
        ):
            truth_probabilities[pivot_rank] = min(
                1.0, surplus_mass / ROLL_PROBABILITIES[pivot_rank]
            )
            surplus_mass = max(0.0, surplus_mass - ROLL_PROBABILITIES[pivot_rank])
        bluff_weights: dict[Move, float] = {
            CLAIMS[claim]: capacities[claim] for claim in truthful_ranks
        }
        bluff_weights[fallback_move] = bluff_weights.get(fallback_move, 0.0) + surplus_mass

        # For a claim that is never made, assume the probability that the roll forces a lie.
        lie_probabilities = {
            claim: min(LOWER_ROLL_PROBABILITIES[legal_ranks[0]], self.payoffs[claim].break_even)
            for claim in legal_ranks
        }
        for claim, truth_probability in truth_probabilities.items():
            lie_mass = bluff_weights[CLAIMS[claim]]
            lie_probabilities[claim] = lie_mass / (
                lie_mass + truth_probability * ROLL_PROBABILITIES[claim]
            )

        lift_probabilities = dict.fromkeys(legal_ranks, 0.0)
        value = low_roll_mass * fallback_value
        for claim in truthful_ranks:
            payoffs = self.payoffs[claim]
            believed_value = payoffs.compute_claim_value(True, 0)
            caught_value = payoffs.compute_claim_value(True, 1)
            lift_probabilities[claim] = (
                (believed_value - fallback_value) / (believed_value - caught_value)
                if capacities[claim]
                else 1.0
            )
            truth_value = payoffs.compute_claim_value(False, lift_probabilities[claim])
            value += ROLL_PROBABILITIES[claim] * truth_value
        return Stage(
            value, truth_probabilities, bluff_weights, lie_probabilities, lift_probabilities
        )

    def _compute_bluff_capacity(self, claim: int) -> float:
        """Return the probability mass of rolls that can bluff with `claim` before lifting gains."""
        break_even = self.payoffs[claim].break_even
        return ROLL_PROBABILITIES[claim] * break_even / (1 - break_even)

    def _list_fallbacks(self, legal_ranks: range) -> list[tuple[float, Move]]:
        """Return (value, move) pairs for a low roll, in ascending order of value.

        The first is a second roll or, without that rule, a lie that is always caught. It is
        followed by each claim that is worth more if it is believed.
        """
        last_resort: tuple[float, Move]
        if self._second_roll:
            last_resort = max(self.evaluate_blind_claims(legal_ranks[0]).values()), Reroll()
        else:
            last_resort = (
                self.payoffs[legal_ranks[0]].compute_claim_value(True, 1),
                CLAIMS[legal_ranks[0]],
            )
        believed_claims = [
            (1 - self.payoffs[claim].accept_value, CLAIMS[claim]) for claim in legal_ranks
        ]
        return [
            last_resort,
            *(fallback for fallback in believed_claims if fallback[0] > last_resort[0]),
        ]
