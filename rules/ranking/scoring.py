"""Applies game results to leaderboard scores, for every leaderboard type and period."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rules.games.base import Outcome
from rules.ranking import ratings
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.ratings import Rating

OWES, SPARED = "owes", "spared"
"""The outcomes of a game that has a loser and no winner."""


class PlayerResult(NamedTuple):
    """The fields of a member's game result that leaderboards use."""

    user_id: int
    sequence: int
    people: int
    place: int
    """The place among the human players."""
    outcome: str | None
    points: int
    rounds: int


class LeaderboardScore(NamedTuple):
    """A member's stored entry in one period of a leaderboard."""

    score: int = 0
    sequence: int = 0
    rounds: int = 0
    games: int = 0
    wins: int = 0
    best: int = 0
    mu: float = Rating().mu
    sigma: float = Rating().sigma


def update_scores(
    leaderboard_type: LeaderboardType,
    scores: Mapping[int, LeaderboardScore],
    results: Sequence[PlayerResult],
    remaining_user_ids: Sequence[int] = (),
) -> dict[int, LeaderboardScore]:
    """Return the new scores by user id for the players in `results`, which are from one game.

    `remaining_user_ids` stayed at a closed table. They get no result, but the players who left
    are rated against their `scores`.
    """
    old_scores = [scores.get(result.user_id, LeaderboardScore()) for result in results]
    match leaderboard_type:
        case LeaderboardType.WIRT | LeaderboardType.DAILY:
            new_scores = list(map(_keep_best_score, old_scores, results, strict=True))
        case LeaderboardType.OWED:
            new_scores = list(map(_add_round_owed, old_scores, results, strict=True))
        case LeaderboardType.FRIENDS:
            opponents = [scores.get(user_id, LeaderboardScore()) for user_id in remaining_user_ids]
            new_ratings = _compute_ratings(old_scores, results, opponents)
            new_scores = list(map(_apply_rating, old_scores, results, new_ratings, strict=True))
    return {result.user_id: score for result, score in zip(results, new_scores, strict=True)}


def score_games(
    leaderboard_type: LeaderboardType, results: Iterable[PlayerResult]
) -> dict[int, LeaderboardScore]:
    """Return the scores by user id for a period's `results`, which are ordered by `sequence`."""
    scores: dict[int, LeaderboardScore] = {}
    for _sequence, game_results in groupby(results, lambda result: result.sequence):
        scores |= update_scores(leaderboard_type, scores, list(game_results))
    return scores


def _keep_best_score(old_score: LeaderboardScore, result: PlayerResult) -> LeaderboardScore:
    is_better = (result.points, -result.rounds) > (old_score.score, -old_score.rounds)
    if old_score.sequence and not is_better:
        return old_score
    return LeaderboardScore(result.points, result.sequence, result.rounds, best=result.points)


def _add_round_owed(old_score: LeaderboardScore, result: PlayerResult) -> LeaderboardScore:
    return LeaderboardScore(
        old_score.score + (result.outcome == OWES), result.sequence, games=old_score.games + 1
    )


def _apply_rating(
    old_score: LeaderboardScore, result: PlayerResult, rating: Rating
) -> LeaderboardScore:
    return LeaderboardScore(
        rating.display_value,
        result.sequence,
        games=old_score.games + 1,
        wins=old_score.wins + (result.outcome == Outcome.WIN),
        best=max(old_score.best, result.points),
        mu=rating.mu,
        sigma=rating.sigma,
    )


def _compute_ratings(
    old_scores: Sequence[LeaderboardScore],
    results: Sequence[PlayerResult],
    opponents: Sequence[LeaderboardScore],
) -> list[Rating]:
    """Return the new rating for each of `results`.

    `opponents` take the best places that have no result. Deleted members fill the remaining places
    with the default rating.
    """
    places = [result.place for result in results]
    occupied_places = {
        place + offset for place, count in Counter(places).items() for offset in range(count)
    }
    vacant_places = [
        place for place in range(1, results[0].people + 1) if place not in occupied_places
    ]
    old_ratings = [Rating(score.mu, score.sigma) for score in (*old_scores, *opponents)]
    old_ratings += [Rating()] * (len(vacant_places) - len(opponents))
    return ratings.update_ratings(old_ratings, places + vacant_places)[: len(results)]
