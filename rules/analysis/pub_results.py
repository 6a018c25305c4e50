"""Places, lost halves and Schock aus of a finished game of pub Schocken."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rules.games.base import Game
from rules.games.log import Step, replay_steps
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken_hands import HandKind


class PubResult(NamedTuple):
    place: int
    """From 1; equal seats share a place."""
    lost_half_count: int
    schock_aus_count: int
    deckel_taken: int
    """The sum over all rounds that the seat lost."""


def compute_pub_results(first_position: Game, log: Iterable[Step], game: Game) -> list[PubResult]:
    """Return one result per seat of the finished `game`, or none unless it is pub Schocken.

    A position keeps only its latest round, so `log` is replayed from `first_position`. The loser
    is last, another seat that lost a half is next, and the rest rank by `deckel_taken`.
    """
    if not (isinstance(first_position, PubSchocken) and isinstance(game, PubSchocken)):
        return []
    deckel_taken: Counter[int] = Counter()
    schock_aus_counts: Counter[int] = Counter()
    for before, _step, after in replay_steps(first_position, log):
        if after.last and after.rounds_played > before.rounds_played:
            deckel_taken[after.last.loser] += after.last.deckel
            schock_aus_counts.update(
                attempt.seat
                for attempt in after.last.attempts
                if game.evaluate_hand(attempt.throws[-1]).kind is HandKind.SCHOCK_AUS
            )
    sort_keys = [
        (seat == game.loser, seat in game.lost_halves, deckel_taken[seat])
        for seat in range(game.seat_count)
    ]
    return [
        PubResult(
            place=1 + sum(other_key < sort_key for other_key in sort_keys),
            lost_half_count=game.lost_halves.count(seat),
            schock_aus_count=schock_aus_counts[seat],
            deckel_taken=deckel_taken[seat],
        )
        for seat, sort_key in enumerate(sort_keys)
    ]
