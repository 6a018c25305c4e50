"""Probabilities for a claim in Mäxchen, against a responder who plays the equilibrium."""

from rules.games.base import HIDDEN
from rules.games.maexchen import RANK_BY_VALUE, ClaimBasis, Maexchen
from rules.games.moves import Claim, Lift
from rules.wirt.maexchen.advisor import MaexchenAdvisor
from rules.wirt.maexchen.equilibrium import LOWER_ROLL_PROBABILITIES


def compute_lift_probability(advisor: MaexchenAdvisor, view: Maexchen, claim: Claim) -> float:
    response_view = view.apply_move(claim, lambda _die_index: HIDDEN).get_player_view(None)
    strategy = advisor.compute_strategy(response_view)
    return strategy.get(Lift(), 0.0) / sum(strategy.values())


def get_reach_probability(claim: int) -> float:
    """Return the probability that an unseen roll ranks at least as high as `claim`."""
    return 1 - LOWER_ROLL_PROBABILITIES[RANK_BY_VALUE[claim]]


def is_passing_seen_dice(view: Maexchen) -> bool:
    """Return whether the current seat must claim, unseen, dice that another player has seen."""
    is_seen_by_other = view.viewing_seat not in (None, view.current_seat)
    return view.claim_basis is ClaimBasis.PASSED and is_seen_by_other
