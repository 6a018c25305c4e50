"""The three ends of a tournament: finished, called off and cancelled."""

from msgspec.structs import replace

from rules.tournament.matches import Match, MatchStatus, Round
from rules.tournament.outbox import CloseTable
from rules.tournament.phases import CalledOff, CallOffReason, Cancelled, Finished
from rules.tournament.state import Tournament
from rules.tournament.transition import (
    Transition,
)


def finish_tournament(tournament: Tournament, now: float) -> Transition:
    """End `tournament` with a podium or, if nobody has completed a game, call it off."""
    matches = tournament.all_matches
    if not matches:
        return call_off_tournament(tournament, CallOffReason.TOO_FEW_PLAYERS, now)
    if all(result.has_forfeited for match in matches for result in match.results):
        return call_off_tournament(tournament, CallOffReason.NO_GAME_COMPLETED, now)
    return Transition(replace(tournament, phase=Finished(now)))


def call_off_tournament(tournament: Tournament, reason: CallOffReason, now: float) -> Transition:
    return Transition(replace(tournament, phase=CalledOff(now, reason)))


def cancel_tournament(tournament: Tournament, now: float) -> Transition:
    tasks = tuple(CloseTable(match.table_id) for match in tournament.running_matches)
    rounds = tuple(Round(_void_running_matches(round_.matches)) for round_ in tournament.rounds)
    final = tournament.final
    if final is not None:
        final = replace(final, matches=_void_running_matches(final.matches))
    tournament = replace(tournament, rounds=rounds, final=final, phase=Cancelled(now))
    return Transition(tournament, tasks)


def _void_running_matches(matches: tuple[Match, ...]) -> tuple[Match, ...]:
    return tuple(
        replace(match, status=MatchStatus.VOID) if match.is_running else match for match in matches
    )
