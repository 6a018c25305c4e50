"""The entry points, `create_tournament` and `apply_command`, and who may issue a command."""

from msgspec.structs import replace

from rules.tournament.commands import (
    Actor,
    AnonymizeUser,
    Cancel,
    Command,
    Join,
    MoveStart,
    RecordResult,
    RemoveEntrant,
    Resume,
    Start,
    Tick,
    UserCommand,
    VoidMatch,
    Withdraw,
)
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.handlers.ending import cancel_tournament
from rules.tournament.handlers.entrants import (
    anonymize_user,
    get_entered_indices,
    join_tournament,
    remove_entrant,
    withdraw_entrant,
)
from rules.tournament.handlers.results import record_result, void_match
from rules.tournament.handlers.starting import (
    apply_tick,
    resume_check_in,
    schedule_start,
    start_manually,
)
from rules.tournament.phases import SignUp
from rules.tournament.state import (
    MAX_NAME_LENGTH,
    MAX_ROUND_COUNT,
    Entrant,
    Player,
    Tournament,
    TournamentConfig,
)
from rules.tournament.transition import Context, Transition


def create_tournament(
    config: TournamentConfig, organizer: Player, starts_at: float | None, context: Context
) -> Tournament:
    """Open the sign-up with `organizer` entered. Without `starts_at`, it waits for `Start`.

    Raises:
        TournamentError: `config` or `starts_at` is out of range.
    """
    if not 1 <= config.round_count <= MAX_ROUND_COUNT:
        raise TournamentError(ErrorReason.INVALID_ROUND_COUNT, f"{config.round_count=}")
    if len(config.name) > MAX_NAME_LENGTH:
        raise TournamentError(ErrorReason.NAME_TOO_LONG, f"{len(config.name)=}")
    tournament = Tournament(
        config=config,
        organizer_id=organizer.user_id,
        phase=SignUp(starts_at=None),
        updated_at=context.now,
        entrants=(Entrant(organizer, last_joined_at=context.now),),
    )
    if starts_at is None:
        return tournament
    # The tasks are dropped: an immediate check-in has only the organizer, who is checked in.
    return schedule_start(tournament, starts_at, context).tournament


def apply_command(tournament: Tournament, command: Command, context: Context) -> Transition:
    """Return the next state and its tasks. A command without effect returns `tournament` itself.

    Raises:
        TournamentError: `command` is a `UserCommand` that is not allowed in this state.
    """
    match command:
        case Tick():
            transition = apply_tick(tournament, context)
        case Resume():
            transition = resume_check_in(tournament, context.now)
        case RecordResult(table_id, results):
            transition = record_result(tournament, table_id, results, context)
        case VoidMatch(table_id):
            transition = void_match(tournament, table_id, context)
        case AnonymizeUser(user_id):
            transition = anonymize_user(tournament, user_id)
        case _:
            transition = _apply_user_command(tournament, command, context)
    if transition.tournament == tournament:
        return Transition(tournament)
    return Transition(replace(transition.tournament, updated_at=context.now), transition.tasks)


def _apply_user_command(
    tournament: Tournament, command: UserCommand, context: Context
) -> Transition:
    if tournament.has_ended:
        raise TournamentError(ErrorReason.ALREADY_ENDED, f"phase={tournament.phase}")
    match command:
        case Join(player):
            return join_tournament(tournament, player, context.now)
        case Withdraw(user_id):
            return withdraw_entrant(tournament, user_id)
        case Start(actor) if can_start(tournament, actor):
            return start_manually(tournament, actor.user_id, context)
        case MoveStart(actor, starts_at) if can_manage(tournament, actor):
            return schedule_start(tournament, starts_at, context)
        case RemoveEntrant(actor, user_id) if can_manage(tournament, actor):
            return remove_entrant(tournament, user_id)
        case Cancel(actor) if can_manage(tournament, actor):
            return cancel_tournament(tournament, context.now)
        case _:
            raise TournamentError(ErrorReason.NOT_AUTHORIZED, f"{command=}")


def can_manage(tournament: Tournament, actor: Actor) -> bool:
    return actor.is_moderator or actor.user_id == tournament.organizer_id


def can_start(tournament: Tournament, actor: Actor) -> bool:
    """Without an organizer any entrant may start, so that the sign-up is not blocked."""
    if can_manage(tournament, actor):
        return True
    actor_index = tournament.find_entrant_index(actor.user_id)
    return tournament.organizer_id is None and actor_index in get_entered_indices(tournament)
