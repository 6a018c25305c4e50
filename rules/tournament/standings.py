"""The standings and the podium, which are recomputed from the matches and never stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rules.tournament.formats import TournamentFormat
from rules.tournament.matches import Final, Round
from rules.tournament.scoring import GameScore, Metric, score_match
from rules.tournament.state import Player, Tournament

LAST_PODIUM_RANK = 3
MIN_ROUNDS_TO_DROP_WORST = 4


@dataclass(frozen=True, kw_only=True)
class Standing:
    entrant_index: int
    player: Player | None
    """None if the user's data has been deleted."""
    rank: int
    """From 1. Equal entrants share a rank, and the following ranks are skipped."""
    points: float
    """A multiple of 0.5."""
    tie_breakers: Mapping[Metric, int]
    round_scores: tuple[GameScore | None, ...]
    """One for each of `Tournament.rounds`; None where the entrant has no result."""
    dropped_round_index: int | None
    final_level: int
    """0 for an entrant outside the final. Among finalists, higher is better."""

    @property
    def has_completed_game(self) -> bool:
        return self.final_level > 0 or any(
            score is not None and not score.result.has_forfeited for score in self.round_scores
        )


def compute_standings(tournament: Tournament) -> list[Standing]:
    """Rank every entrant who has been drawn, best first, counting all matches that have ended."""
    scores_by_round = [_score_round(round_, tournament.format) for round_ in tournament.rounds]
    standings = [
        _build_standing(tournament, index, [scores.get(index) for scores in scores_by_round])
        for index in sorted(tournament.drawn_indices)
    ]
    standings.sort(key=_get_rank_key, reverse=True)
    rank_by_key: dict[tuple[float, ...], int] = {}
    return [
        replace(standing, rank=rank_by_key.setdefault(_get_rank_key(standing), position))
        for position, standing in enumerate(standings, start=1)
    ]


def _score_round(round_: Round, tournament_format: TournamentFormat) -> dict[int, GameScore]:
    return {
        entrant_index: score
        for match in round_.matches
        for entrant_index, score in score_match(match, tournament_format.points_rule).items()
    }


def _build_standing(
    tournament: Tournament, entrant_index: int, round_scores: Sequence[GameScore | None]
) -> Standing:
    dropped_round_index = _find_dropped_round_index(tournament, round_scores)
    counted_scores = [
        score
        for round_index, score in enumerate(round_scores)
        if score is not None and round_index != dropped_round_index
    ]
    return Standing(
        entrant_index=entrant_index,
        player=tournament.entrants[entrant_index].player,
        rank=0,
        points=sum(score.points for score in counted_scores),
        tie_breakers={
            metric: metric.compute_value(counted_scores)
            for metric in tournament.format.tie_breakers
        },
        round_scores=tuple(round_scores),
        dropped_round_index=dropped_round_index,
        final_level=_get_final_level(tournament.final, entrant_index),
    )


def _find_dropped_round_index(
    tournament: Tournament, round_scores: Sequence[GameScore | None]
) -> int | None:
    """Return an entrant's worst round in a league. A round that they missed has 0 points.

    Nothing is dropped before `MIN_ROUNDS_TO_DROP_WORST` rounds have been drawn.
    """
    drawn_round_indices = [
        index for index, round_ in enumerate(tournament.rounds) if not round_.is_called_off
    ]
    if tournament.config.interval is None or len(drawn_round_indices) < MIN_ROUNDS_TO_DROP_WORST:
        return None

    def get_round_key(round_index: int) -> tuple[float, ...]:
        score = round_scores[round_index]
        scores = [] if score is None else [score]
        metrics = tournament.format.tie_breakers
        return (
            0 if score is None else score.points,
            *(metric.to_sort_key(metric.compute_value(scores)) for metric in metrics),
        )

    return min(drawn_round_indices, key=get_round_key)


def _get_final_level(final: Final | None, entrant_index: int) -> int:
    groups = () if final is None else (*final.eliminated_groups, final.remaining_indices)
    return next((level for level, group in enumerate(groups, 1) if entrant_index in group), 0)


def _get_rank_key(standing: Standing) -> tuple[float, ...]:
    return (
        standing.final_level,
        standing.points,
        *(metric.to_sort_key(value) for metric, value in standing.tie_breakers.items()),
    )


@dataclass(frozen=True)
class Highlight:
    """The best value of `metric` over all games, including the final and dropped rounds."""

    metric: Metric
    value: int
    entrant_indices: tuple[int, ...]
    """All who reached `value`."""


@dataclass(frozen=True)
class Podium:
    standings: tuple[Standing, ...]
    """Best first. Shared ranks can make these more than three."""
    highlight: Highlight | None


def compute_podium(tournament: Tournament) -> Podium:
    standings = tuple(
        standing
        for standing in compute_standings(tournament)
        if standing.rank <= LAST_PODIUM_RANK and standing.has_completed_game
    )
    return Podium(standings, _compute_highlight(tournament))


def _compute_highlight(tournament: Tournament) -> Highlight | None:
    metric = tournament.format.highlight_metric
    if metric is None:
        return None
    scores_by_entrant: defaultdict[int, list[GameScore]] = defaultdict(list)
    for match in tournament.all_matches:
        for index, score in score_match(match, tournament.format.points_rule).items():
            scores_by_entrant[index].append(score)
    values = {index: metric.compute_value(scores) for index, scores in scores_by_entrant.items()}
    best_value = max(values.values(), default=0)
    if best_value == 0:
        return None
    best_indices = sorted(index for index, value in values.items() if value == best_value)
    return Highlight(metric, best_value, tuple(best_indices))
