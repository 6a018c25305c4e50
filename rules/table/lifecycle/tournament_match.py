"""A table of a tournament, which starts without a lobby and cannot hold up the other tables.

The Azubi replaces an idle player without being asked, and finishes the game at the time limit. In
a simultaneous game, the inactivity rule of `simultaneous` applies instead of the turn deadline.
"""

from msgspec.structs import replace

from rules.table import play, simultaneous
from rules.table.lifecycle import leaving
from rules.table.state import (
    CloseReason,
    Notification,
    NotificationType,
    Table,
)
from rules.table.transition import Transition


def open_match(transition: Transition, lobby: Table) -> None:
    """Start the game of the new `lobby`, and have it posted. An existing table is left as it is."""
    if transition.find_table(lobby.id):
        return
    notification = Notification(NotificationType.START, tuple(lobby.active_user_ids))
    lobby = lobby.update_messages(
        inline_notification=notification,
        needs_repost=True,
        is_turn_mention_scheduled=not lobby.config.is_simultaneous,
    )
    (simultaneous if lobby.config.is_simultaneous else play).start_game(transition, lobby)


def revoke_seat(transition: Transition, table: Table, user_id: int) -> None:
    if user_id in table.active_user_ids:
        leaving.remove_player(transition, table, user_id)


def cancel_match(transition: Transition, table: Table) -> None:
    if not table.is_ended:
        leaving.close_table(transition, table, CloseReason.CANCELLED, closer_id=None)


def substitute_all_seats(transition: Transition, table: Table) -> None:
    for game in simultaneous.get_children(transition, table) or [table]:
        if not game.is_ended:
            seats = tuple(replace(seat, has_substitute=True) for seat in game.seats)
            transition.put_table(replace(game, seats=seats))
