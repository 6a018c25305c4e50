"""Selects the notable rounds of games for which the coach has no win probability."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rules.analysis.review import ReplayStep
from rules.games.base import HIDDEN
from rules.games.maexchen import (
    RANK_BY_VALUE,
    ClaimBasis,
    ClaimRecord,
    Maexchen,
    MaexchenRound,
    is_lie,
)
from rules.games.moves import Believe, GiveUp, Pass
from rules.games.schocken import SchockenRound


class Bluff(NamedTuple):
    """A false claim that was not challenged."""

    round_number: int
    claim: ClaimRecord
    roll: int
    believing_seat: int


def find_deciding_rounds(rounds: Iterable[SchockenRound]) -> Iterator[list[SchockenRound]]:
    """Yield for each completed half the round that cost its loser most, and the last round."""
    half: list[SchockenRound] = []
    for last_round in rounds:
        half.append(last_round)
        if last_round.ended_half:
            lost_rounds = (
                game_round for game_round in reversed(half) if game_round.loser == last_round.loser
            )
            costliest_round = max(lost_rounds, key=lambda game_round: game_round.deckel)
            yield [last_round] if costliest_round is last_round else [costliest_round, last_round]
            half = []


def find_final_lead_position(positions: Sequence[Maexchen]) -> Maexchen | None:
    """Return the first of `positions` from which the winner always had the most lives.

    `positions` holds the position after each round. Return None unless the game ended with an
    elimination.
    """
    last_round = positions[-1].last if positions else None
    if not (last_round and last_round.knocked_out and positions[-1].is_over):
        return None
    [winner], lead_position = positions[-1].active_seats, None
    for game in reversed(positions):
        if any(
            game.lives[seat] >= game.lives[winner] for seat in game.active_seats if seat != winner
        ):
            break
        lead_position = game
    return lead_position


def find_best_bluff(steps: Iterable[ReplayStep]) -> Bluff | None:
    """Return the bluff furthest above its roll, preferring those whose claimant saw the dice."""
    bluffs = (
        Bluff(before.rounds_played + 1, before.claims[-1], before.cup, step.seat)
        for before, step, _after in steps
        if isinstance(step.move, Believe | Pass | GiveUp)
        and is_lie(before.claims[-1].value, before.cup)
    )
    return max(
        bluffs,
        key=lambda bluff: (
            bluff.claim.claim_basis is ClaimBasis.LOOKED,
            RANK_BY_VALUE[bluff.claim.value] - RANK_BY_VALUE[bluff.roll],
        ),
        default=None,
    )


class LifeLoss(Enum):
    CAUGHT_LYING = auto()
    LIFTED_TRUE_CLAIM = auto()
    GAVE_UP = auto()


def count_life_losses(rounds: Iterable[MaexchenRound], seats: Container[int]) -> Counter[LifeLoss]:
    """Return the lives that `seats` lost in `rounds`, by cause."""
    losses = Counter[LifeLoss]()
    for recap in rounds:
        if recap.loser is None or recap.loser not in seats:
            continue
        if recap.roll == HIDDEN:
            cause = LifeLoss.GAVE_UP
        elif recap.loser == recap.answered_by:
            cause = LifeLoss.LIFTED_TRUE_CLAIM
        else:
            cause = LifeLoss.CAUGHT_LYING
        losses[cause] += recap.lives_lost
    return losses
