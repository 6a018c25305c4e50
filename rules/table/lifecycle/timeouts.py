"""What happens to a table at which nobody acts. `deadlines` says when."""

from msgspec.structs import replace

from rules.table import simultaneous
from rules.table.deadlines import get_expiry_time, get_turn_deadline, get_turn_mention_time
from rules.table.lifecycle import leaving, tournament_match
from rules.table.state import (
    CloseReason,
    Notification,
    NotificationType,
    Running,
    Simultaneous,
    Table,
)
from rules.table.transition import Transition


def process_timeouts(transition: Transition, table: Table) -> None:
    """Apply the timeout of `table` that has expired, if there is one."""
    now, turn_deadline = transition.context.now, get_turn_deadline(table)
    if (match := table.tournament_match) and not table.is_ended:
        if match.ends_at <= now:
            return tournament_match.substitute_all_seats(transition, table)
        if match.warning_at <= now and not match.is_warning_shown:
            table = replace(table, origin=replace(match, is_warning_shown=True))
            transition.put_table(table)
    match table.phase:
        case Simultaneous() as phase:
            simultaneous.process_timeouts(transition, table, phase)
        case Running(is_reminder_sent=False) if turn_deadline is not None:
            if turn_deadline <= now and table.tournament_match:
                seat_index = table.position.current_seat
                transition.put_table(table.update_seat(seat_index, has_substitute=True))
            elif turn_deadline <= now:
                transition.put_table(_remind_current_player(table, turn_deadline))
            elif (mention_time := get_turn_mention_time(table)) and mention_time <= now:
                table = _mention_current_player(table, NotificationType.TURN)
                transition.put_table(table, is_visible=False)
        case _ if get_expiry_time(table) <= now:
            _expire_table(transition, table)


def extend_deadlines(transition: Transition, table: Table, seconds: float) -> None:
    """Delay the timeouts of an open `table` and its children by `seconds`, or restart them.

    A game against the Wirt alone shows no deadline, and is left as it is.
    """
    if table.is_ended or not (table.is_in_lobby or table.player_count > 1):
        return

    def delay_start(started_at: float) -> float:
        return min(started_at + seconds, transition.context.now)

    for child in simultaneous.get_children(transition, table):
        delayed_child = replace(child, updated_at=delay_start(child.updated_at))
        transition.put_table(delayed_child, is_visible=False)
    if isinstance(table.phase, Simultaneous) and table.phase.half_finished_at is not None:
        table = table.update_phase(half_finished_at=delay_start(table.phase.half_finished_at))
    transition.put_table(replace(table, updated_at=delay_start(table.updated_at)))


def _remind_current_player(table: Table, deadline: float) -> Table:
    table = table.update_phase(is_reminder_sent=True)
    if table.config.is_slow_pace:
        return table  # The player was mentioned when the turn began.
    table = table.update_messages(inline_notification=None)
    return _mention_current_player(table, NotificationType.REMINDER, deadline)


def _mention_current_player(
    table: Table, notification_type: NotificationType, deadline: float = 0
) -> Table:
    notification = Notification(notification_type, (table.current_seat.user_id,), deadline=deadline)
    return table.clear_standalone_notification().update_messages(
        standalone_notification=notification, is_turn_mention_scheduled=False
    )


def _expire_table(transition: Transition, table: Table) -> None:
    if table.parent_table_id:
        parent = transition.find_table(table.parent_table_id)
        if parent is None or parent.is_ended:
            transition.delete_table(table.id)
    elif table.is_ended and table.play is None:
        _delete_closed_lobby(transition, table)
    elif table.is_ended:
        transition.delete_table(table.id)
    else:
        # Against the Wirt alone, expiry is a loss. Otherwise a player could avoid every loss.
        closer_id = table.host.user_id if table.player_count == 1 else None
        leaving.close_table(transition, table, CloseReason.EXPIRED, closer_id)


def _delete_closed_lobby(transition: Transition, table: Table) -> None:
    """Schedule the deletion of the message, and delete the table at the first call after it."""
    messages = table.messages
    if messages.message_id is not None:
        messages = messages.schedule_deletion(messages.message_id)
        messages = replace(messages, message_id=None, needs_repost=False, needs_render=False)
        transition.put_table(replace(table, messages=messages), is_visible=False)
    elif not messages.pending_deletions:
        transition.delete_table(table.id)
