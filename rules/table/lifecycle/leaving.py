"""Leaving a table: for a while with a substitute, for good, or because the table is closed."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec.structs import replace

from rules.games.moves import Leave
from rules.table import lobby, play, simultaneous
from rules.table.commands import LeaveGame
from rules.table.deadlines import get_turn_deadline, is_overdue
from rules.table.errors import CommandError, RejectionReason, require_not_ended, require_seat
from rules.table.state import ChildTable, CloseReason, Lobby, Running, Simultaneous, Table
from rules.table.transition import Transition


class LeavingCost(Enum):
    AZUBI_FINISHES = auto()
    """The game has no winner. The Azubi plays the seat to the end, and may lose it."""
    ALREADY_ELIMINATED = auto()
    ALREADY_FINISHED = auto()
    LAST_PLAYER = auto()
    """The others have left a simultaneous game, so it is a win, but without a total."""
    LOSS = auto()
    LOSS_IF_OTHERS_CONTINUE = auto()
    NO_RESULT = auto()


def get_leaving_cost(
    table: Table, seat_index: int, siblings: Sequence[Table], *, has_moves: bool
) -> LeavingCost:
    """Return what leaving `table` would mean for a seat.

    In a simultaneous game, `table` is the player's child table and `siblings` are the others.
    `has_moves` is whether any of these tables has a move in its log.
    """
    position = table.position
    if not position.has_winner:
        return LeavingCost.AZUBI_FINISHES
    if position.is_eliminated(seat_index):
        return LeavingCost.ALREADY_ELIMINATED
    if table.is_ended:
        return LeavingCost.ALREADY_FINISHED
    if siblings and all(sibling.departed_seats for sibling in siblings):
        return LeavingCost.LAST_PLAYER
    if has_moves:
        return LeavingCost.LOSS
    if siblings or not position.remove_player(seat_index).is_over:
        return LeavingCost.LOSS_IF_OTHERS_CONTINUE
    return LeavingCost.NO_RESULT


def can_step_out(table: Table, seat_index: int) -> bool:
    """Return whether another person plays on. Otherwise the Azubi would end the game at once."""
    if not isinstance(table.phase, Running):
        return False
    playing_indices = [i for i in table.human_seat_indices if not table.position.is_eliminated(i)]
    return seat_index in playing_indices and len(playing_indices) > 1


def is_closing_a_forfeit(table: Table, user_id: int | None) -> bool:
    """Return whether `user_id` plays at `table`, and so must not avoid a loss by closing it."""
    return isinstance(table.phase, Running | Simultaneous) and user_id in table.active_user_ids


def step_out(transition: Transition, table: Table, user_id: int) -> None:
    require_not_ended(table)
    seat_index = require_seat(table, user_id)
    if not (can_step_out(table, seat_index) or table.seats[seat_index].has_substitute):
        raise CommandError(RejectionReason.NOBODY_WAITING, table)
    _assign_substitute(transition, table, seat_index)


def substitute_idle_player(transition: Transition, table: Table, user_id: int) -> None:
    if not table.is_ended:
        require_seat(table, user_id)
    if not is_overdue(table):
        raise CommandError(RejectionReason.NOT_OVERDUE, table)
    _assign_substitute(transition, table, table.position.current_seat)


def return_to_seat(transition: Transition, table: Table, user_id: int) -> None:
    """End the substitution of `user_id`. If that creates a turn deadline, it runs from now."""
    require_not_ended(table)
    had_deadline = get_turn_deadline(table) is not None
    table = table.update_seat(require_seat(table, user_id), has_substitute=False)
    if not had_deadline and get_turn_deadline(table) is not None:
        table = replace(table.clear_standalone_notification(), updated_at=transition.context.now)
        table = table.update_phase(is_reminder_sent=False)
    transition.put_table(table)


def leave_game(transition: Transition, table: Table, command: LeaveGame) -> None:
    """Remove the user, unless the first move has made leaving a loss since they confirmed it."""
    require_not_ended(table)
    require_seat(table, command.user_id)
    if command.confirmed_at_ply != table.ply:
        [steps] = transition.get_logs([table.id])
        move_count = sum(not isinstance(step.move, Leave) for step in steps)
        if 0 < move_count <= table.ply - command.confirmed_at_ply:
            raise CommandError(RejectionReason.LEAVING_COST_CHANGED, table)
    remove_player(transition, table, command.user_id)


def remove_player(transition: Transition, table: Table, user_id: int) -> None:
    """Make the seated `user_id` leave `table`, in any phase. An ended table does not change."""
    seat_index = table.find_seat_index(user_id)
    assert seat_index is not None
    match table.phase:
        case Lobby():
            lobby.leave_lobby(transition, table, user_id)
        case Simultaneous():
            child = simultaneous.get_children(transition, table)[seat_index]
            remove_player(transition, child, child.host.user_id)
        case Running() if not table.position.has_winner:
            # Removing the seat would end the game for all, and decide who owes the round.
            _assign_substitute(transition, table.update_seat(seat_index, has_left=True), seat_index)
        case Running():
            play.forfeit_seat(transition, _record_leave_order(transition, table), seat_index)


def close_table(
    transition: Transition, table: Table, reason: CloseReason, closer_id: int | None
) -> None:
    """End `table` before its game is over. If `closer_id` plays there, that seat forfeits."""
    require_not_ended(table)
    is_forfeit = is_closing_a_forfeit(table, closer_id)
    seat_index = table.find_seat_index(closer_id) if closer_id and is_forfeit else None
    if isinstance(table.phase, Simultaneous):
        return simultaneous.close_game(transition, table, reason, seat_index)
    table = table.update_messages(inline_notification=None, needs_repost=False)
    if seat_index is not None:
        table = play.forfeit_seat(transition, table, seat_index)
    play.close_table(transition, table, reason)


def _assign_substitute(transition: Transition, table: Table, seat_index: int) -> None:
    """Only mark the seat: `reducer.resume_transition` makes the substitute's moves."""
    transition.put_table(table.update_seat(seat_index, has_substitute=True))


def _record_leave_order(transition: Transition, table: Table) -> Table:
    if not isinstance(table.origin, ChildTable):
        return table
    children = simultaneous.get_children(
        transition, transition.get_table(table.origin.parent_table_id)
    )
    leave_order = sum(bool(child.departed_seats) for child in children)
    return replace(table, origin=replace(table.origin, leave_order=leave_order))
