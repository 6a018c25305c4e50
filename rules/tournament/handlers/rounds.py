"""The start and the end of a round."""

from msgspec.structs import replace

from rules.tournament.handlers.ending import finish_tournament
from rules.tournament.handlers.entrants import get_entered_indices, get_present_indices, mark_absent
from rules.tournament.handlers.final import has_final
from rules.tournament.handlers.seating import draw_simultaneous_tables, draw_small_tables
from rules.tournament.matches import Match, Round
from rules.tournament.outbox import OpenTable
from rules.tournament.phases import LeagueBreak, Pause, RoundRunning
from rules.tournament.schedule import PAUSE_SECONDS
from rules.tournament.state import MIN_PLAYERS, Tournament
from rules.tournament.transition import Context, Transition


def start_round(tournament: Tournament, context: Context) -> Transition:
    """Seat the entrants who are present or, if they are too few, call the round off."""
    present_indices = get_present_indices(tournament)
    no_show_indices = set(get_entered_indices(tournament)).difference(present_indices)
    tournament = mark_absent(tournament, no_show_indices)
    if len(present_indices) < MIN_PLAYERS:
        return _call_off_round(tournament, context)

    if tournament.format.is_simultaneous:
        tables = draw_simultaneous_tables(present_indices, context.rng)
    else:
        previous_tables = [match.entrant_indices for match in tournament.round_matches]
        tables = draw_small_tables(present_indices, previous_tables, context.rng)
    matches = tuple(map(context.create_match, tables))
    rounds = (*tournament.rounds, Round(matches))
    tasks = tuple(OpenTable(match.table_id) for match in matches)
    return Transition(replace(tournament, rounds=rounds, phase=RoundRunning()), tasks)


def end_round_match(tournament: Tournament, ended_match: Match, context: Context) -> Transition:
    """Store `ended_match` in the latest round, and end that round if no match is running."""
    matches = tuple(
        ended_match if match.table_id == ended_match.table_id else match
        for match in tournament.rounds[-1].matches
    )
    tournament = replace(tournament, rounds=(*tournament.rounds[:-1], Round(matches)))
    if tournament.running_matches:
        return Transition(tournament)
    return _end_round(tournament, context)


def _end_round(tournament: Tournament, context: Context) -> Transition:
    if not tournament.has_rounds_left and not has_final(tournament):
        return finish_tournament(tournament, context.now)
    if tournament.league_schedule is None:
        return Transition(replace(tournament, phase=Pause(context.now + PAUSE_SECONDS)))
    schedule = tournament.league_schedule.advance_slot(context.now, context.zone)
    phase = LeagueBreak(schedule.get_start(context.zone))
    return Transition(replace(tournament, league_schedule=schedule, phase=phase))


def _call_off_round(tournament: Tournament, context: Context) -> Transition:
    """A league continues with its next round. Any other tournament ends with its standings."""
    tournament = replace(tournament, rounds=(*tournament.rounds, Round(matches=())))
    if tournament.league_schedule is None:
        return finish_tournament(tournament, context.now)
    return _end_round(tournament, context)
