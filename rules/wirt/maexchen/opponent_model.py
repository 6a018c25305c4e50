"""The Stammgast's model of a Mäxchen player: how often the player lifts, lies and loses."""

from bisect import bisect_right
from collections.abc import Sequence

from rules.frozen import Frozen, replace_item
from rules.games.base import HIDDEN
from rules.games.maexchen import (
    MAEXCHEN,
    RANK_BY_VALUE,
    ClaimBasis,
    ClaimRecord,
    MaexchenRound,
    is_lie,
)

OBSERVATION_WEIGHT = 100
"""The weight of a new observation. Integer weights keep the stored JSON short."""
RETENTION_PERCENT = 99
"""The percentage of each weight kept per round, so that the model follows a change of style."""
PRIOR_WEIGHT = 3 * OBSERVATION_WEIGHT
"""The weight of the prior, which assumes that the player follows the equilibrium."""

# Lifts are rare, so claims with a similar rank and a similar raise share a bucket.
RANK_BUCKET_BOUNDS = (
    RANK_BY_VALUE[61],
    RANK_BY_VALUE[64],
    RANK_BY_VALUE[11],
    RANK_BY_VALUE[44],
    RANK_BY_VALUE[MAEXCHEN],
)
RAISE_BUCKET_BOUNDS = (2, 4)
OPENING_BUCKET = len(RAISE_BUCKET_BOUNDS) + 1
CLAIM_BUCKET_COUNT = (len(RANK_BUCKET_BOUNDS) + 1) * (OPENING_BUCKET + 1)


class Frequency(Frozen, frozen=True, array_like=True):
    event_weight: int = 0
    total_weight: int = 0

    def add_observation(self, has_occurred: bool) -> Frequency:
        return Frequency(
            self.event_weight + has_occurred * OBSERVATION_WEIGHT,
            self.total_weight + OBSERVATION_WEIGHT,
        )

    def apply_decay(self) -> Frequency:
        return Frequency(
            self.event_weight * RETENTION_PERCENT // 100,
            self.total_weight * RETENTION_PERCENT // 100,
        )

    def estimate_rate(self, prior_rate: float) -> float:
        """Return the observed rate of the event, smoothed toward `prior_rate`."""
        return (self.event_weight + prior_rate * PRIOR_WEIGHT) / (self.total_weight + PRIOR_WEIGHT)


class OpponentModel(Frozen, frozen=True):
    lifts: tuple[Frequency, ...] = (Frequency(),) * len(RANK_BY_VALUE)
    """By claim rank: how often the player lifted the cup."""
    lies: tuple[Frequency, ...] = (Frequency(),) * CLAIM_BUCKET_COUNT
    """By `get_claim_bucket`: how often the player's claim was a lie when the cup was lifted."""
    losses: Frequency = Frequency()
    """How often the player lost a round that ended with their claim or response."""


def get_claim_bucket(claims: Sequence[ClaimRecord]) -> int:
    """Return the index into `OpponentModel.lies` for the last of a round's `claims`."""
    rank = RANK_BY_VALUE[claims[-1].value]
    raise_bucket = (
        bisect_right(RAISE_BUCKET_BOUNDS, rank - RANK_BY_VALUE[claims[-2].value])
        if len(claims) > 1
        else OPENING_BUCKET
    )
    return bisect_right(RANK_BUCKET_BOUNDS, rank) * (OPENING_BUCKET + 1) + raise_bucket


def observe_round(
    opponent_model: OpponentModel, completed_round: MaexchenRound, seat: int
) -> OpponentModel:
    """Return `opponent_model` updated with the public moves of `seat` in `completed_round`."""
    claims, was_lifted = completed_round.claims, completed_round.roll != HIDDEN
    responding_seats = [*(claim.seat for claim in claims[1:]), completed_round.answered_by]
    if not claims or seat not in (claims[0].seat, *responding_seats):
        return opponent_model
    lifts = tuple(frequency.apply_decay() for frequency in opponent_model.lifts)
    lies = tuple(frequency.apply_decay() for frequency in opponent_model.lies)
    # Skip blind claims and Mäxchen: the odds and the house rules determine those responses.
    for claim, responding_seat in zip(claims, responding_seats, strict=True):
        if (
            responding_seat == seat
            and claim.claim_basis is ClaimBasis.LOOKED
            and claim.value != MAEXCHEN
        ):
            rank = RANK_BY_VALUE[claim.value]
            lifts = replace_item(
                lifts, rank, lifts[rank].add_observation(was_lifted and claim is claims[-1])
            )
    last_claim = claims[-1]
    if was_lifted and last_claim.seat == seat and last_claim.claim_basis is ClaimBasis.LOOKED:
        bucket = get_claim_bucket(claims)
        lies = replace_item(
            lies,
            bucket,
            lies[bucket].add_observation(is_lie(last_claim.value, completed_round.roll)),
        )
    losses = opponent_model.losses.apply_decay()
    if completed_round.loser is not None and seat in (last_claim.seat, completed_round.answered_by):
        losses = losses.add_observation(completed_round.loser == seat)
    return OpponentModel(lifts, lies, losses)
