"""The input from the tables: a match ends with a result, or without one."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.tournament.handlers.entrants import mark_absent
from rules.tournament.handlers.final import end_final_match
from rules.tournament.handlers.rounds import end_round_match
from rules.tournament.matches import Match, MatchStatus, SeatResult
from rules.tournament.state import Tournament
from rules.tournament.transition import Context, Transition


def record_result(
    tournament: Tournament, table_id: int, results: Mapping[int, SeatResult], context: Context
) -> Transition:
    match = _find_running_match(tournament, table_id)
    if match is None:
        return Transition(tournament)
    forfeit = SeatResult(place=len(match.entrant_indices), has_forfeited=True)
    players = (tournament.entrants[index].player for index in match.entrant_indices)
    seat_results = tuple(
        forfeit if player is None else results.get(player.user_id, forfeit) for player in players
    )
    match = replace(match, status=MatchStatus.COMPLETED, results=seat_results)
    # A `Join` during the match counts as the return after a forfeit.
    absent_indices = [
        index
        for index, result in match.results_by_entrant.items()
        if result.has_forfeited and tournament.entrants[index].last_joined_at <= match.started_at
    ]
    return _end_match(mark_absent(tournament, absent_indices), match, context)


def void_match(tournament: Tournament, table_id: int, context: Context) -> Transition:
    match = _find_running_match(tournament, table_id)
    if match is None:
        return Transition(tournament)
    return _end_match(tournament, replace(match, status=MatchStatus.VOID), context)


def _find_running_match(tournament: Tournament, table_id: int) -> Match | None:
    return next((match for match in tournament.running_matches if match.table_id == table_id), None)


def _end_match(tournament: Tournament, match: Match, context: Context) -> Transition:
    if tournament.final is None:
        return end_round_match(tournament, match, context)
    return end_final_match(tournament, tournament.final, match, context)
