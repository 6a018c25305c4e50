"""The final: its qualification, its games and its eliminations."""

from random import Random

from msgspec.structs import replace

from rules.tournament.formats import FinalType
from rules.tournament.handlers.ending import finish_tournament
from rules.tournament.handlers.entrants import get_present_indices
from rules.tournament.matches import Final, Match, MatchStatus
from rules.tournament.outbox import OpenTable
from rules.tournament.phases import FinalRunning, Pause
from rules.tournament.schedule import PAUSE_SECONDS
from rules.tournament.scoring import score_match
from rules.tournament.standings import compute_standings
from rules.tournament.state import Tournament
from rules.tournament.transition import Context, Transition

MIN_PLAYERS_FOR_FINAL = 8
MAX_FINALISTS = 4
MIN_FINALISTS = 2


def has_final(tournament: Tournament) -> bool:
    """Whether a final follows the last round, given the entrants who have been drawn so far."""
    return (
        tournament.format.final_type is not None
        and tournament.config.interval is None
        and len(tournament.drawn_indices) >= MIN_PLAYERS_FOR_FINAL
    )


def start_final_game(tournament: Tournament, context: Context) -> Transition:
    """Seat the finalists who are present or, if they are too few, finish the tournament."""
    present_indices = set(get_present_indices(tournament))
    if tournament.final is None:
        final = Final(_select_finalists(tournament, present_indices, context.rng))
    else:
        absent_indices = set(tournament.final.remaining_indices) - present_indices
        final = _eliminate_finalists(tournament.final, absent_indices)
        tournament = replace(tournament, final=final)
    if len(final.remaining_indices) < MIN_FINALISTS:
        return finish_tournament(tournament, context.now)

    seat_order = context.rng.sample(final.remaining_indices, len(final.remaining_indices))
    match = context.create_match(seat_order)
    final = replace(final, matches=(*final.matches, match))
    tournament = replace(tournament, final=final, phase=FinalRunning())
    return Transition(tournament, (OpenTable(match.table_id),))


def end_final_match(
    tournament: Tournament, final: Final, ended_match: Match, context: Context
) -> Transition:
    """Store `ended_match` in `final`, and eliminate the finalists whose place it decides.

    A void match ends the final, and the rounds' standings then order the remaining finalists.
    """
    final = replace(final, matches=(*final.matches[:-1], ended_match))
    scores = score_match(ended_match, tournament.format.points_rule)
    places = sorted({score.place for score in scores.values()}, reverse=True)
    is_knockout = tournament.format.final_type is FinalType.KNOCKOUT
    for place in places[:1] if is_knockout else places:
        group = {index for index, score in scores.items() if score.place == place}
        final = _eliminate_finalists(final, group)

    tournament = replace(tournament, final=final)
    if ended_match.status is MatchStatus.VOID or len(final.remaining_indices) < MIN_FINALISTS:
        return finish_tournament(tournament, context.now)
    return Transition(replace(tournament, phase=Pause(context.now + PAUSE_SECONDS)))


def _select_finalists(
    tournament: Tournament, present_indices: set[int], rng: Random
) -> tuple[int, ...]:
    candidates = [
        standing
        for standing in compute_standings(tournament)
        if standing.entrant_index in present_indices
    ]
    # The sort is stable, so the shuffle decides between equal ranks.
    rng.shuffle(candidates)
    candidates.sort(key=lambda standing: standing.rank)
    return tuple(standing.entrant_index for standing in candidates[:MAX_FINALISTS])


def _eliminate_finalists(final: Final, group: set[int]) -> Final:
    if not group:
        return final
    return replace(
        final,
        remaining_indices=tuple(index for index in final.remaining_indices if index not in group),
        eliminated_groups=(*final.eliminated_groups, tuple(sorted(group))),
    )
