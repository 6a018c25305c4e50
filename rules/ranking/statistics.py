"""Player statistics, and how a finished game changes them."""

from collections.abc import Container, Sequence
from datetime import date, timedelta
from math import sqrt
from typing import NamedTuple

import msgspec

from rules.games.base import Outcome

MAX_FAIR_Z_SCORE = 2.576
"""Fair dice stay within this many standard deviations for 98 or 99 players in 100."""
DIE_MEAN, DIE_VARIANCE = 7 / 2, 35 / 12


class OutcomeCounts(msgspec.Struct, array_like=True):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def add_outcome(self, outcome: Outcome) -> None:
        self.wins += outcome is Outcome.WIN
        self.draws += outcome is Outcome.DRAW
        self.losses += outcome is Outcome.LOSS


class Luck(NamedTuple):
    """The deviation of throws from their expected value, and its variance with fair dice."""

    amount: float = 0
    variance: float = 0

    @property
    def z_score(self) -> float:
        return self.amount / sqrt(self.variance) if self.variance else 0

    @property
    def fair_limit(self) -> float:
        """The largest `amount`, in either direction, that is normal for fair dice."""
        return MAX_FAIR_Z_SCORE * sqrt(self.variance)

    @classmethod
    def from_face_counts(cls, counts: Sequence[int]) -> Luck:
        """Return the luck in pips, given the `counts` of the faces from 1 to 6."""
        pips = sum(face * count for face, count in enumerate(counts, start=1))
        return cls(pips - DIE_MEAN * sum(counts), DIE_VARIANCE * sum(counts))


class GameStatistics(NamedTuple):
    """One member's contribution to the statistics from one finished game."""

    outcome: Outcome
    points: int | None
    """None if the game was forfeited, or awards no points to this seat."""
    is_pub_game: bool
    is_against_wirt: bool
    decision_count: int
    best_move_count: int
    faces: Sequence[int]
    wirt_faces: Sequence[int]
    luck: tuple[Luck, Luck] | None = None
    """The member's and the computer's luck in points, if it was measured."""


class PlayerStatistics(msgspec.Struct, omit_defaults=True):
    games: int = 0
    wins: int = 0
    against_wirt: OutcomeCounts = msgspec.field(default_factory=OutcomeCounts)
    streak: int = 0
    longest_streak: int = 0
    best: int = 0
    points: int = 0
    scored_games: int = 0
    decisions: int = 0
    best_moves: int = 0
    pub_games: int = 0
    rounds_owed: int = 0
    faces: list[int] = msgspec.field(default_factory=lambda: [0] * 6)
    wirt_faces: list[int] = msgspec.field(default_factory=lambda: [0] * 6)
    luck_games: int = 0
    """The games in the four sums below, which excludes all that ended before database format 3."""
    luck: float = 0
    luck_variance: float = 0
    wirt_luck: float = 0
    wirt_luck_variance: float = 0

    def add_game(self, game: GameStatistics) -> None:
        if game.luck:
            luck, wirt_luck = game.luck
            self.luck_games += 1
            self.luck += luck.amount
            self.luck_variance += luck.variance
            self.wirt_luck += wirt_luck.amount
            self.wirt_luck_variance += wirt_luck.variance
        for counts, faces in ((self.faces, game.faces), (self.wirt_faces, game.wirt_faces)):
            for face in faces:
                counts[face - 1] += 1
        if game.is_pub_game:
            self.pub_games += 1
            self.rounds_owed += game.outcome is Outcome.LOSS
            return
        self.games += 1
        self.wins += game.outcome is Outcome.WIN
        self.streak = self.streak + 1 if game.outcome is Outcome.WIN else 0
        if game.is_against_wirt:
            self.against_wirt.add_outcome(game.outcome)
        self.longest_streak = max(self.longest_streak, self.streak)
        self.decisions += game.decision_count
        self.best_moves += game.best_move_count
        if game.points is not None:
            self.best = max(self.best, game.points)
            self.points += game.points
            self.scored_games += 1


def count_consecutive_days(played_days: Container[date], today: date) -> int:
    """Return the length of the run of `played_days` that ends `today` or the day before."""
    last_day = today if today in played_days else today - timedelta(days=1)
    day_count = 0
    while last_day - timedelta(days=day_count) in played_days:
        day_count += 1
    return day_count
