"""What precedes a draw: the start time, the check-in, the manual start and the pause."""

from itertools import batched

from msgspec.structs import replace

from rules.durations import MINUTE
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.handlers.ending import call_off_tournament
from rules.tournament.handlers.entrants import (
    get_entered_indices,
    get_present_indices,
    join_tournament,
    keep_check_ins,
)
from rules.tournament.handlers.final import start_final_game
from rules.tournament.handlers.rounds import start_round
from rules.tournament.outbox import PostCheckIn
from rules.tournament.phases import CallOffReason, CheckIn, LeagueBreak, Pause, SignUp
from rules.tournament.schedule import CHECK_IN_SECONDS, LeagueSchedule, validate_start
from rules.tournament.state import MIN_PLAYERS, Tournament
from rules.tournament.transition import Context, Transition

MAX_MENTIONS_PER_MESSAGE = 75
"""More would exceed the 2,000 characters of a message."""
MIN_CHECK_IN_SECONDS = CHECK_IN_SECONDS / 2
"""If downtime leaves less than this before the start, a full check-in delays the start."""
MAX_START_DELAY_SECONDS = 30
"""A later `Tick` implies that the bot was down at the start, so the check-in is repeated."""


def schedule_start(tournament: Tournament, starts_at: float, context: Context) -> Transition:
    if not isinstance(tournament.phase, SignUp | CheckIn | LeagueBreak):
        raise TournamentError(ErrorReason.ALREADY_STARTED, f"phase={tournament.phase}")
    validate_start(starts_at, context.now, context.zone)
    if not tournament.rounds:
        tournament = _set_first_start(tournament, starts_at)
    if starts_at - context.now > CHECK_IN_SECONDS:
        phase = LeagueBreak(starts_at) if tournament.rounds else SignUp(starts_at)
        return Transition(replace(tournament, phase=phase))
    if isinstance(tournament.phase, CheckIn):  # The entrants have been mentioned already.
        return Transition(replace(keep_check_ins(tournament, starts_at), phase=CheckIn(starts_at)))
    return _open_check_in(tournament, starts_at)


def start_manually(tournament: Tournament, actor_id: int, context: Context) -> Transition:
    if not isinstance(tournament.phase, SignUp | CheckIn):
        raise TournamentError(ErrorReason.ALREADY_STARTED, f"phase={tournament.phase}")
    # An entrant who starts the round is present, and needs no separate check-in.
    for player in tournament.get_players(get_entered_indices(tournament)):
        if player.user_id == actor_id:
            tournament = join_tournament(tournament, player, context.now).tournament
    present_count = len(get_present_indices(tournament))
    if present_count < MIN_PLAYERS:
        raise TournamentError(ErrorReason.TOO_FEW_PLAYERS, f"{present_count=}, {MIN_PLAYERS=}")
    if tournament.league_schedule is None:
        tournament = _set_first_start(tournament, context.now // MINUTE * MINUTE)
    return start_round(tournament, context)


def apply_tick(tournament: Tournament, context: Context) -> Transition:
    now = context.now
    if tournament.due_at is None or now < tournament.due_at:
        return Transition(tournament)
    match tournament.phase:
        case SignUp(starts_at) | LeagueBreak(starts_at):
            if starts_at is None:
                return call_off_tournament(tournament, CallOffReason.NEVER_STARTED, now)
            if starts_at - now < MIN_CHECK_IN_SECONDS:
                starts_at = now + CHECK_IN_SECONDS
            return _open_check_in(tournament, starts_at)
        case CheckIn(starts_at) if now - starts_at > MAX_START_DELAY_SECONDS:
            return _open_check_in(tournament, now + CHECK_IN_SECONDS)
        case Pause() if not tournament.has_rounds_left:
            return start_final_game(tournament, context)
        case _:
            return start_round(tournament, context)


def resume_check_in(tournament: Tournament, now: float) -> Transition:
    """After downtime, repeat a check-in that leaves an entrant too little time to check in."""
    phase = tournament.phase
    if not isinstance(phase, CheckIn) or phase.starts_at - now >= MIN_CHECK_IN_SECONDS:
        return Transition(tournament)
    if get_present_indices(tournament) == get_entered_indices(tournament):
        return Transition(tournament)
    return _open_check_in(tournament, now + CHECK_IN_SECONDS)


def _open_check_in(tournament: Tournament, starts_at: float) -> Transition:
    tournament = keep_check_ins(tournament, starts_at)
    batches = batched(get_entered_indices(tournament), MAX_MENTIONS_PER_MESSAGE, strict=False)
    tasks = tuple(PostCheckIn(starts_at, entrant_indices) for entrant_indices in batches)
    return Transition(replace(tournament, phase=CheckIn(starts_at)), tasks)


def _set_first_start(tournament: Tournament, starts_at: float) -> Tournament:
    interval = tournament.config.interval
    if interval is None:
        return tournament
    return replace(tournament, league_schedule=LeagueSchedule(interval, starts_at))
