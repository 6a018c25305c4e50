"""Ratings for the friends leaderboard, by openskill's Bradley-Terry model, which handles ties."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

MAX_GAME_WEIGHT = 3
"""The model rates a game as one duel per opponent. Larger games are scaled to this many duels."""

# Without the limit, a rising sigma could lower the displayed rating of a winner.
_model = BradleyTerryFull(limit_sigma=True)


class Rating(NamedTuple):
    mu: float = _model.mu
    sigma: float = _model.sigma

    @property
    def display_value(self) -> int:
        """The skill estimate `mu - 3 * sigma`, scaled so that a new player has 1000."""
        return round(1000 + 25 * (self.mu - 3 * self.sigma))


def update_ratings(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    teams = _model.rate([[_model.rating(*rating)] for rating in ratings], ranks=list(places))
    weight = min(1, MAX_GAME_WEIGHT / (len(ratings) - 1))
    return [
        Rating(old.mu + weight * (new.mu - old.mu), old.sigma + weight * (new.sigma - old.sigma))
        for old, (new,) in zip(ratings, teams, strict=True)
    ]
