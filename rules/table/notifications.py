"""Whom a table mentions, and when."""

from msgspec.structs import replace

from rules.table.commands import AcknowledgeTurn
from rules.table.deadlines import get_turn_deadline
from rules.table.lobby import exclude_user, should_start_automatically
from rules.table.play import has_turn_passed
from rules.table.state import (
    Ended,
    Messages,
    Notification,
    NotificationType,
    Running,
    Simultaneous,
    Table,
)
from rules.table.transition import Transition


def update_notifications(transition: Transition) -> None:
    """Remove the notifications that `transition` has made obsolete, and add those now due."""
    for table in list(transition.tables.values()):
        previous = transition.snapshot.tables.get(table.id)
        if previous is None or previous.is_ended:
            continue
        messages = _get_updated_messages(transition, previous, table)
        is_awaited = transition.actor_id is not None and table.id == transition.table_id
        if table.id in transition.outdated_table_ids and not is_awaited:
            messages = replace(messages, needs_render=True)
        if messages is not table.messages:
            transition.put_table(replace(table, messages=messages), is_visible=False)


def can_acknowledge_turn(table: Table, user_id: int, ply: int) -> bool:
    """Return whether a click by `user_id` at `ply` cancels a scheduled turn mention."""
    is_scheduled = table.messages.is_turn_mention_scheduled and not table.is_ended
    return is_scheduled and table.ply == ply and table.current_seat.user_id == user_id


def acknowledge_turn(transition: Transition, table: Table, command: AcknowledgeTurn) -> None:
    if can_acknowledge_turn(table, command.user_id, command.ply):
        table = table.update_messages(is_turn_mention_scheduled=False)
        transition.put_table(table, is_visible=False)


def _get_updated_messages(transition: Transition, previous: Table, table: Table) -> Messages:
    messages = table.messages
    match table.phase:
        case Ended(close_reason=None):
            return _notify_finish(transition, previous, table)
        case Ended():
            return messages.clear_standalone_notification()
        case Running() | Simultaneous() if has_turn_passed(transition, table.id):
            return _notify_turn(transition, previous, table)
        case Running(position=position):
            is_current_player = transition.actor_id == table.current_seat.user_id
            if messages.is_turn_mention_scheduled and is_current_player:
                messages = replace(messages, is_turn_mention_scheduled=False)
            steps = transition.steps_by_table.get(table.id, ())
            if any(step.seat == position.current_seat for step in steps):
                # The player has noticed their turn, and a table never moves in mid-turn.
                return replace(messages.clear_standalone_notification(), needs_repost=False)
            if _is_reminder_obsolete(table):
                return messages.clear_standalone_notification()
    return messages


def _is_reminder_obsolete(table: Table) -> bool:
    """Return whether the table has a reminder although nobody is waiting any more."""
    notification = table.messages.standalone_notification
    is_reminder = notification and notification.notification_type is NotificationType.REMINDER
    return bool(is_reminder) and get_turn_deadline(table) is None


def _notify_turn(transition: Transition, previous: Table, table: Table) -> Messages:
    messages = table.messages.clear_standalone_notification()
    messages = replace(
        messages, inline_notification=None, needs_repost=False, is_turn_mention_scheduled=False
    )
    if table.player_count == 1 or table.active_user_ids == [transition.actor_id]:
        return messages
    notification = _create_turn_notification(previous, table, transition.actor_id)
    if transition.context.should_repost(previous) or (table.config.is_slow_pace and notification):
        return replace(messages, inline_notification=notification, needs_repost=True)
    if previous.is_in_lobby and should_start_automatically(previous):
        # Nobody chose the moment of this start, so the players may be elsewhere.
        messages = replace(messages, standalone_notification=notification)
        if notification and notification.notification_type is NotificationType.TURN:
            return messages
    is_live_turn = isinstance(table.phase, Running) and not table.config.is_slow_pace
    return replace(messages, is_turn_mention_scheduled=is_live_turn)


def _create_turn_notification(
    previous: Table, table: Table, actor_id: int | None
) -> Notification | None:
    is_accepted_challenge = previous.is_in_lobby and not (
        table.config.is_open_to_all or table.is_rematch
    )
    if isinstance(table.phase, Simultaneous):
        return _create_notification(NotificationType.START, table.active_user_ids, actor_id)
    if is_accepted_challenge and table.current_seat.user_id == actor_id:
        return _create_notification(NotificationType.START, [table.host.user_id], actor_id)
    return _create_notification(NotificationType.TURN, [table.current_seat.user_id], actor_id)


def _notify_finish(transition: Transition, previous: Table, table: Table) -> Messages:
    notification = None
    if table.config.is_slow_pace and table.player_count > 1:
        user_ids = table.active_user_ids
        notification = _create_notification(NotificationType.FINISH, user_ids, transition.actor_id)
    is_out_of_view = table.config.is_simultaneous and transition.context.should_repost(previous)
    return replace(
        table.messages.clear_standalone_notification(),
        inline_notification=notification,
        needs_repost=notification is not None or is_out_of_view,
    )


def _create_notification(
    notification_type: NotificationType, user_ids: list[int], actor_id: int | None
) -> Notification | None:
    """The user who issued the command needs no mention."""
    mentioned_ids = exclude_user(user_ids, actor_id)
    return Notification(notification_type, mentioned_ids) if mentioned_ids else None
