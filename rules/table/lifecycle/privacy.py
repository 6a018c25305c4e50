"""Removing a user who deletes their data from a table."""

from msgspec.structs import replace

from rules.table import simultaneous
from rules.table.lifecycle import leaving
from rules.table.lobby import exclude_user, get_pending_invitee_ids, leave_lobby
from rules.table.state import DELETED_USER_ID, Ended, Lobby, Messages, NotificationType, Seat, Table
from rules.table.transition import Transition


def anonymize_user(transition: Transition, table: Table, user_id: int) -> None:
    """Make `user_id` leave `table`, and remove their id, name and preferences from it.

    The message of a table that had already ended is the guild's own history, and stays as it is.
    """
    was_open = not table.is_ended
    for child in simultaneous.get_children(transition, table):
        messages = _remove_mentions(child.messages, user_id)
        if messages != child.messages:
            transition.put_table(replace(child, messages=messages), is_visible=False)
    if user_id in get_pending_invitee_ids(table):
        leave_lobby(transition, table, user_id)
    elif user_id in table.active_user_ids:
        leaving.remove_player(transition, table, user_id)
    table = transition.get_table(table.id)
    seats = tuple(
        _anonymize_seat(seat) if seat.user_id == user_id else seat for seat in table.seats
    )
    reserved_seats = tuple(s for s in table.successors.reserved_seats if s.user_id != user_id)
    table = replace(
        table,
        seats=seats,
        successors=replace(table.successors, reserved_seats=reserved_seats),
        messages=_remove_mentions(table.messages, user_id),
    )
    match table.phase:
        case Lobby() as lobby:
            table = table.update_phase(
                invited_user_ids=exclude_user(lobby.invited_user_ids, user_id),
                allowed_user_ids=exclude_user(lobby.allowed_user_ids, user_id),
                banned_user_ids=exclude_user(lobby.banned_user_ids, user_id),
                starting_user_id=None
                if lobby.starting_user_id == user_id
                else lobby.starting_user_id,
            )
        case Ended(placements=placements):
            table = table.update_phase(
                placements=tuple(each for each in placements if seats[each.seat].is_member)
            )
    transition.put_table(table, is_visible=was_open)


def delete_unreferenced_tables(transition: Transition) -> None:
    """Delete each ended table that has no user left, once its messages are up to date."""
    for table in list(transition.tables.values()):
        if not table.is_ended or table.parent_table_id or table.messages.has_pending_requests:
            continue
        if not any(seat.is_member for seat in table.seats):
            transition.delete_table(table.id)


def _anonymize_seat(seat: Seat) -> Seat:
    return Seat(
        DELETED_USER_ID,
        has_substitute=seat.has_substitute,
        had_substitute=seat.had_substitute,
        has_left=seat.has_left,
    )


def _remove_mentions(messages: Messages, user_id: int) -> Messages:
    standalone = messages.standalone_notification
    if standalone and user_id in standalone.user_ids:
        other_ids = exclude_user(standalone.user_ids, user_id)
        if other_ids and standalone.notification_type is NotificationType.FINAL_REMINDER:
            reminder = replace(standalone, user_ids=other_ids)
            messages = replace(messages, standalone_notification=reminder)
        else:
            messages = messages.clear_standalone_notification()
    if messages.inline_notification and user_id in messages.inline_notification.user_ids:
        messages = replace(messages, inline_notification=None)
    return messages
