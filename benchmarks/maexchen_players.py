"""Scripted Mäxchen opponents for the strength benchmark. They do not support house rules."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from rules.games.maexchen import MAEXCHEN, RANK_BY_VALUE, ROLL_VALUES, Maexchen
from rules.games.moves import Believe, Claim, Lift, Move, Roll
from rules.wirt.maexchen.equilibrium import LOWER_ROLL_PROBABILITIES

NO_CLAIM = -1


class Script(NamedTuple):
    """A strategy as two functions of ranks."""

    description: str
    claim: Callable[[int, int, Random], int]
    """Maps (roll, rank to beat, rng) to a rank, which is then clamped to the legal range."""
    lift: Callable[[int, int, Random], bool]
    """Maps (standing claim, previous claim, rng) to whether to lift."""

    def choose_move(self, view: Maexchen, rng: Random) -> Move:
        ranks = [NO_CLAIM, *(RANK_BY_VALUE[call.value] for call in view.claims)]
        if view.claim_basis:
            preferred_rank = self.claim(RANK_BY_VALUE[view.cup], ranks[-1], rng)
            return Claim(
                ROLL_VALUES[min(max(preferred_rank, ranks[-1] + 1), RANK_BY_VALUE[MAEXCHEN])]
            )
        if not view.claims:
            return Roll()
        lifts = view.standing_claim == MAEXCHEN or self.lift(ranks[-1], ranks[-2], rng)
        return Lift() if lifts else Believe()


def _choose_truth_or_small_lie(roll: int, to_beat: int, rng: Random) -> int:
    return roll if roll > to_beat else to_beat + rng.randint(1, 3)


CASUAL = Script(
    "lies when forced, by one to three steps; lifts as often as a fresh roll is lower",
    _choose_truth_or_small_lie,
    lambda claim, _, rng: rng.random() < LOWER_ROLL_PROBABILITIES[claim],
)

TIMID = Script(
    "lies when forced, as little as possible; lifts everything above 62",
    lambda roll, _, _rng: roll,
    lambda claim, _, _rng: claim > RANK_BY_VALUE[62],
)
TRUSTING = Script(
    "lies when forced, by one to three steps; lifts only from 44 up",
    _choose_truth_or_small_lie,
    lambda claim, _, _rng: claim >= RANK_BY_VALUE[44],
)
LOUD = Script(
    "passes any roll below 61 off as a double; lifts four in five claims from 53 up",
    lambda roll, to_beat, rng: (
        roll
        if roll > max(to_beat, RANK_BY_VALUE[54])
        else rng.randint(RANK_BY_VALUE[11], RANK_BY_VALUE[66])
    ),
    lambda claim, _, rng: claim >= RANK_BY_VALUE[53] and rng.random() < 0.8,
)

# Held-out opponents: the Stammgast's constants were not tuned against these two.
BOASTFUL = Script(
    "claims two steps above roll or claim; lifts raises of up to two steps, else one in four",
    lambda roll, to_beat, _rng: max(roll, to_beat) + 2,
    lambda claim, to_beat, rng: 0 <= to_beat >= claim - 2 or rng.random() < 0.25,
)
WARY = Script(
    "lies when forced, by two to five steps; lifts one-step raises, and half the claims from 64",
    lambda roll, to_beat, rng: roll if roll > to_beat else to_beat + rng.randint(2, 5),
    lambda claim, to_beat, rng: (
        0 <= to_beat == claim - 1 or (claim >= RANK_BY_VALUE[64] and rng.random() < 0.5)
    ),
)
