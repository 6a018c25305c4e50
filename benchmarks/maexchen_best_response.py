"""The exact best response to the Stammgast, given his opponent model."""

from msgspec.structs import replace

from benchmarks.maexchen_players import NO_CLAIM, Script
from rules.games.house_rules import MaexchenRules
from rules.games.maexchen import ROLL_VALUES, ClaimBasis, ClaimRecord, Maexchen
from rules.games.moves import Lift
from rules.wirt.maexchen.advisor import MaexchenAdvisor
from rules.wirt.maexchen.equilibrium import CLAIMS, RANKS, ROLL_PROBABILITIES
from rules.wirt.maexchen.opponent_model import OpponentModel


def compute_best_response(advisor: MaexchenAdvisor, opponent_model: OpponentModel) -> Script:
    # The player's round win probability by roller and rank to beat. A Mäxchen is always lifted.
    value_if_player_rolls, value_if_wirt_rolls = {RANKS[-1]: 0.0}, {RANKS[-1]: 0.0}
    claims: dict[tuple[int, int], int] = {}
    lifts: dict[tuple[int, int], bool] = {}
    for to_beat in reversed(range(NO_CLAIM, RANKS[-1])):
        legal = RANKS[to_beat + 1 :]
        lifted = {
            c: advisor.compute_strategy(build_response_view(to_beat, c), opponent_model)[Lift()]
            for c in legal
        }
        value_if_player_rolls[to_beat] = 0.0
        for roll in RANKS:
            payoffs = {
                c: lifted[c] * (roll >= c) + (1 - lifted[c]) * value_if_wirt_rolls[c] for c in legal
            }
            claims[roll, to_beat] = max(payoffs, key=payoffs.__getitem__)
            value_if_player_rolls[to_beat] += ROLL_PROBABILITIES[roll] * max(payoffs.values())

        strategies = [
            advisor.compute_strategy(build_claim_view(to_beat, roll), opponent_model)
            for roll in RANKS
        ]
        value_if_wirt_rolls[to_beat] = 0.0
        for claim in legal:
            roll_weights = [
                ROLL_PROBABILITIES[roll] * strategies[roll].get(CLAIMS[claim], 0) for roll in RANKS
            ]
            lifting, believing = (
                sum(roll_weights[:claim]),
                sum(roll_weights) * value_if_player_rolls[claim],
            )
            lifts[claim, to_beat] = lifting > believing
            value_if_wirt_rolls[to_beat] += max(lifting, believing)
    return Script(
        "the best reply",
        lambda roll, to_beat, _rng: claims[roll, to_beat],
        lambda claim, to_beat, _rng: lifts[claim, to_beat],
    )


def build_response_view(*ranks: int) -> Maexchen:
    """Return the view of seat 0 when it must respond to the last claim in `ranks`."""
    claimed_ranks = [rank for rank in ranks if rank != NO_CLAIM]
    claims = (
        ClaimRecord((len(claimed_ranks) - i) % 2, ROLL_VALUES[rank], ClaimBasis.LOOKED)
        for i, rank in enumerate(claimed_ranks)
    )
    return replace(Maexchen.create_initial(MaexchenRules(), 2, 0), claims=tuple(claims))


def build_claim_view(to_beat: int, roll: int) -> Maexchen:
    """Return the view of seat 0 when it has seen `roll` and must claim more than `to_beat`."""
    return replace(
        build_response_view(to_beat),
        claim_basis=ClaimBasis.LOOKED,
        cup=ROLL_VALUES[roll],
        viewing_seat=0,
    )
