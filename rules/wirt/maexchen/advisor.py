"""The Mäxchen advisor: equilibrium play, the Stammgast's deviations, and probabilities."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from random import Random

from rules.games.base import HIDDEN
from rules.games.maexchen import (
    DEFAULT_LIVES,
    MAEXCHEN,
    RANK_BY_VALUE,
    ClaimBasis,
    ClaimRecord,
    Maexchen,
    is_lie,
)
from rules.games.moves import Believe, Claim, GiveUp, Lift, Move, Reroll, Roll
from rules.wirt.advisor import Level, RankedMove, get_rounded_value
from rules.wirt.maexchen.equilibrium import (
    CLAIMS,
    LOWER_ROLL_PROBABILITIES,
    RANKS,
    ROLL_PROBABILITIES,
    Equilibrium,
    MixedStrategy,
)
from rules.wirt.maexchen.opponent_model import OpponentModel, get_claim_bucket

FULL_EXPLOIT_GAIN = 0.05
"""The gain in value at which the Stammgast deviates fully. Below it he deviates in proportion."""
EXPLOIT_START_LOSS_RATE, FULL_EXPLOIT_LOSS_RATE = 0.46, 0.56
"""The opponent's loss rates at which the Stammgast starts to deviate, and deviates fully.

He plays the equilibrium below the first rate, so counter-exploiting him gains little.
"""
AZUBI_NOISE = 0.26
AZUBI_CLAIM_COUNT = 3
"""The number of claims that the Azubi considers, upwards from his roll or the lowest legal one."""

DEFAULT_OPPONENT_MODEL = OpponentModel()


class MaexchenAdvisor:
    def __init__(self) -> None:
        self._equilibria = {
            (second_roll, double_maexchen): Equilibrium(second_roll, double_maexchen)
            for second_roll, double_maexchen in product((False, True), repeat=2)
        }
        self.opener_round_win_probability = self._equilibria[False, False].stages[0].value
        self.opener_game_win_probability = _compute_opener_win_probability(
            self.opener_round_win_probability
        )

    def choose_move(
        self, view: Maexchen, level: Level, rng: Random, opponent_model: OpponentModel | None = None
    ) -> Move:
        """Return a move for `level`. Only the Stammgast uses `opponent_model`.

        The model describes the claimant when responding, and the responder when claiming.
        """
        if level is Level.AZUBI:
            values = self._evaluate_moves(view, DEFAULT_OPPONENT_MODEL)
            candidates = [move for move in values if _is_azubi_candidate(view, move)]
            return max(candidates, key=lambda move: rng.gauss(values[move], AZUBI_NOISE))
        strategy = self.compute_strategy(view, opponent_model if level is Level.STAMMGAST else None)
        return rng.choices(list(strategy), list(strategy.values()))[0]

    def compute_strategy(
        self, view: Maexchen, opponent_model: OpponentModel | None = None
    ) -> MixedStrategy:
        """Return the equilibrium strategy, shifted toward the best response to `opponent_model`.

        Each move loses probability to the best response in proportion to the gain in value.
        """
        strategy = self._compute_equilibrium_strategy(view)
        if opponent_model is None:
            return strategy
        values = self._evaluate_moves(view, opponent_model)
        best_move = max(values, key=values.__getitem__)
        exploit_weight = _compute_exploit_weight(opponent_model)
        for move in strategy:
            gain = values[best_move] - values[move]
            strategy[move] *= 1 - exploit_weight * min(1.0, gain / FULL_EXPLOIT_GAIN)
        strategy[best_move] = strategy.get(best_move, 0.0) + max(0.0, 1 - sum(strategy.values()))
        return strategy

    def rank_moves(self, view: Maexchen) -> list[RankedMove]:
        """Return the moves, best first, by round win probability against equilibrium play."""
        ranked_moves = map(
            RankedMove._make, self._evaluate_moves(view, DEFAULT_OPPONENT_MODEL).items()
        )
        truthful_claim = Claim(view.cup)
        return sorted(
            ranked_moves,
            key=lambda ranked: (get_rounded_value(ranked), ranked.move == truthful_claim),
            reverse=True,
        )

    def compute_lie_probability(
        self, view: Maexchen, opponent_model: OpponentModel = DEFAULT_OPPONENT_MODEL
    ) -> float:
        """Return the probability that the standing claim is a lie, given the responder's `view`."""
        *previous_claims, claim = view.claims
        if view.cup != HIDDEN:
            return float(is_lie(claim.value, view.cup))
        last_roll_claim = next(
            c for c in reversed(view.claims) if c.claim_basis is not ClaimBasis.PASSED
        )
        if last_roll_claim.claim_basis is ClaimBasis.REROLLED:
            return LOWER_ROLL_PROBABILITIES[RANK_BY_VALUE[claim.value]]
        if claim.claim_basis is ClaimBasis.PASSED:
            # The player who saw these dice claimed less, and understating a roll never gains.
            return 1.0
        stage = self._get_equilibrium(view).stages[_get_min_claim_rank(previous_claims)]
        prior_rate = stage.lie_probabilities[RANK_BY_VALUE[claim.value]]
        return opponent_model.lies[get_claim_bucket(view.claims)].estimate_rate(prior_rate)

    def get_beat_probability(self, claim: int) -> float:
        """Return the probability that a new roll ranks higher than `claim`."""
        return sum(ROLL_PROBABILITIES[RANK_BY_VALUE[claim] + 1 :], 0.0)

    def _get_equilibrium(self, view: Maexchen) -> Equilibrium:
        return self._equilibria[view.rules.second_roll, _can_give_up(view)]

    def _compute_equilibrium_strategy(self, view: Maexchen) -> MixedStrategy:
        stages = self._get_equilibrium(view).stages
        if view.claim_basis is ClaimBasis.LOOKED:
            stage = stages[_get_min_claim_rank(view.claims)]
            return stage.get_claim_strategy(RANK_BY_VALUE[view.cup])
        if view.is_awaiting_response and view.claims[-1].claim_basis is ClaimBasis.LOOKED:
            *previous_claims, claim = view.claims
            stage = stages[_get_min_claim_rank(previous_claims)]
            lift_probability = stage.lift_probabilities[RANK_BY_VALUE[claim.value]]
            return {_get_accept_move(view): 1 - lift_probability, Lift(): lift_probability}
        # The remaining cases have no private information, so a pure strategy is optimal.
        return {self.rank_moves(view)[0].move: 1.0}

    def _evaluate_moves(self, view: Maexchen, opponent_model: OpponentModel) -> dict[Move, float]:
        """Return the value of each move against `opponent_model`.

        `Pass` is omitted, because its value never exceeds that of `Believe`.
        """
        equilibrium = self._get_equilibrium(view)
        if view.claim_basis:
            return _evaluate_claims(view, equilibrium, opponent_model)
        if not view.claims:
            return {Roll(): equilibrium.stages[0].value}
        payoffs = equilibrium.payoffs[RANK_BY_VALUE[view.claims[-1].value]]
        lift_value = payoffs.compute_lift_value(self.compute_lie_probability(view, opponent_model))
        return {_get_accept_move(view): payoffs.accept_value, Lift(): lift_value}


def _compute_opener_win_probability(round_win_probability: float) -> float:
    """Return the opener's game win probability, given that a round's loser opens the next."""

    @cache
    def compute_win_probability(player_lives: int, opponent_lives: int, is_opener: bool) -> float:
        if not (player_lives and opponent_lives):
            return float(player_lives > 0)
        probability = round_win_probability if is_opener else 1 - round_win_probability
        after_win = compute_win_probability(player_lives, opponent_lives - 1, False)
        after_loss = compute_win_probability(player_lives - 1, opponent_lives, True)
        return probability * after_win + (1 - probability) * after_loss

    return compute_win_probability(DEFAULT_LIVES, DEFAULT_LIVES, True)


def _compute_exploit_weight(opponent_model: OpponentModel) -> float:
    """Return the weight of the best response, from 0 to 1, by the opponent's loss rate."""
    excess_rate = opponent_model.losses.estimate_rate(0.5) - EXPLOIT_START_LOSS_RATE
    return min(1.0, max(0.0, excess_rate / (FULL_EXPLOIT_LOSS_RATE - EXPLOIT_START_LOSS_RATE)))


def _evaluate_claims(
    view: Maexchen, equilibrium: Equilibrium, opponent_model: OpponentModel
) -> dict[Move, float]:
    min_rank = _get_min_claim_rank(view.claims)
    if view.claim_basis is not ClaimBasis.LOOKED:
        return {
            CLAIMS[claim]: value
            for claim, value in equilibrium.evaluate_blind_claims(min_rank).items()
        }
    values: dict[Move, float] = {}
    for claim in RANKS[min_rank:]:
        lift_probability = opponent_model.lifts[claim].estimate_rate(
            equilibrium.stages[min_rank].lift_probabilities[claim]
        )
        values[CLAIMS[claim]] = equilibrium.payoffs[claim].compute_claim_value(
            RANK_BY_VALUE[view.cup] < claim, lift_probability
        )
    if view.rules.second_roll:
        values[Reroll()] = max(equilibrium.evaluate_blind_claims(min_rank).values())
    return values


def _get_min_claim_rank(claims: Sequence[ClaimRecord]) -> int:
    """Return the rank of the lowest legal claim after `claims`."""
    return RANK_BY_VALUE[claims[-1].value] + 1 if claims else 0


def _can_give_up(view: Maexchen) -> bool:
    """Return whether the next responder can give up against a Mäxchen and keep a life."""
    responding_seat = view.responding_seat if view.claim_basis else view.current_seat
    return view.rules.double_maexchen and view.lives[responding_seat] > 1


def _get_accept_move(view: Maexchen) -> Move:
    """Return the alternative to lifting the cup, or `Lift` if there is none."""
    if view.standing_claim != MAEXCHEN:
        return Believe()
    return GiveUp() if _can_give_up(view) else Lift()


def _is_azubi_candidate(view: Maexchen, move: Move) -> bool:
    min_rank = _get_min_claim_rank(view.claims)
    if isinstance(move, Claim):
        first_rank = (
            max(min_rank, RANK_BY_VALUE[view.cup])
            if view.claim_basis is ClaimBasis.LOOKED
            else min_rank
        )
        return first_rank <= RANK_BY_VALUE[move.value] < first_rank + AZUBI_CLAIM_COUNT
    return not isinstance(move, Reroll) or RANK_BY_VALUE[view.cup] < min_rank
