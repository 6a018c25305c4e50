"""The throws that can follow one hold. Evaluating these is cheaper than evaluating every hold."""

from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from rules.games.base import Faces
from rules.games.scorecard import Variant
from rules.wirt.scorecard.holds import Array, get_hold_space


class RollOutcomes(NamedTuple):
    """The outcomes are in the order of the throws in the `HoldSpace` of the thrown dice."""

    probabilities: Array
    throw_indices: Array
    """By outcome: the `HoldSpace` index of all dice, held and thrown."""
    next_hold_indices: Array
    """The `HoldSpace` indices of the legal holds after each outcome, concatenated."""
    next_hold_offsets: Array
    """By outcome: where its holds start in `next_hold_indices`."""


@cache
def get_roll_outcomes(variant: Variant, held_faces: Faces) -> RollOutcomes:
    """Return the outcomes of throwing all dice except the sorted `held_faces`."""
    hold_space = get_hold_space(variant.dice_count)
    thrown_count = variant.dice_count - len(held_faces)
    thrown_faces = get_hold_space(thrown_count).throws
    # The held dice are the low bits of a subset's mask, so a stride selects those with all of them.
    locked_mask = 2 ** len(held_faces) - 1 if variant.locks else 0
    subsets = [hold_space.get_subset_indices(held_faces + faces) for faces in thrown_faces]
    next_holds = [set(indices[locked_mask :: locked_mask + 1]) for indices in subsets]
    return RollOutcomes(
        probabilities=hold_space.get_throw_probabilities(thrown_count, np.empty(0)),
        throw_indices=np.array([indices[-1] for indices in subsets]),
        next_hold_indices=np.array([*chain.from_iterable(next_holds)]),
        next_hold_offsets=np.array([*accumulate(map(len, next_holds[:-1]), initial=0)]),
    )
