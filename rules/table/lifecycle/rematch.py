"""From one table to the next: reserved seats, the rematch, and the second table."""

from msgspec.structs import replace

from rules.durations import DAY
from rules.games.base import Outcome
from rules.games.house_rules import HouseRules
from rules.table import lobby
from rules.table.commands import JoinSecondTable, RequestRematch
from rules.table.errors import CommandError, RejectionReason, require_not_ended
from rules.table.events import UserSeated
from rules.table.lifecycle import opening
from rules.table.state import (
    WIRT_USER_ID,
    Lobby,
    Notification,
    NotificationType,
    Seat,
    Standalone,
    Table,
)
from rules.table.transition import Transition

SERIES_TIMEOUT_SECONDS = DAY / 4
"""After such a pause at the live pace, a rematch starts a new series and reserves no seats."""
MAX_SERIES_LENGTH = 50


def can_cancel_reservation(table: Table, user_id: int) -> bool:
    successors = table.successors
    has_reservation = any(seat.user_id == user_id for seat in successors.reserved_seats)
    return has_reservation and successors.rematch_table_id is None


def toggle_seat_reservation(transition: Transition, table: Table, seat: Seat) -> None:
    """Reserve `seat` in the rematch of a running game, or cancel its user's reservation."""
    reserved_seats = tuple(s for s in table.successors.reserved_seats if s.user_id != seat.user_id)
    if not can_cancel_reservation(table, seat.user_id):
        require_not_ended(table)
        if not table.allows_seat_reservations:
            raise CommandError(RejectionReason.NO_NEXT_GAME, table)
        reserved_seats = (*reserved_seats, seat)
        expected_ids = {*table.active_user_ids, *(s.user_id for s in reserved_seats)}
        if len(expected_ids) + table.has_wirt > table.max_seats:
            raise CommandError(RejectionReason.NEXT_GAME_FULL, table)
        transition.events.append(UserSeated(table.guild_id, seat))
    _update_successors(transition, table, reserved_seats=reserved_seats)


def request_rematch(transition: Transition, table: Table, command: RequestRematch) -> None:
    """The first request opens the rematch, and later ones join it."""
    if not table.is_finished or not isinstance(table.origin, Standalone):
        raise CommandError(RejectionReason.STALE, table)
    known_ids = {seat.user_id for seat in (*table.seats, *table.successors.reserved_seats)}
    if command.user_id not in known_ids and not table.config.is_open_to_all:
        raise CommandError(RejectionReason.REMATCH_NOT_ALLOWED, table)
    if rematch := _find_successor(transition, table.successors.rematch_table_id):
        _join_successor(transition, rematch, command.new_table.host)
    else:
        rematch = _create_rematch(table, table.origin, command, transition.context.now)
        _update_successors(transition, table, rematch_table_id=rematch.id)
        opening.open_table(transition, rematch)
        lobby.start_if_complete(transition, rematch.id)
    is_player = table.find_seat_index(command.user_id) is not None
    if is_player and not table.successors.is_rematch_announced:
        _announce_rematch(transition, table.id, rematch.id)


def join_second_table(transition: Transition, table: Table, command: JoinSecondTable) -> None:
    """Users who find a lobby full share a second one, until that is full or starts."""
    if not table.is_in_lobby or not table.config.is_open_to_all:
        raise CommandError(RejectionReason.STALE, table)
    if table.find_seat_index(command.user_id) is not None:
        raise CommandError(RejectionReason.SEATED_AT_FIRST_TABLE, table)
    existing = _find_successor(transition, table.successors.second_table_id)
    if existing and existing.is_in_lobby and len(existing.seats) < existing.max_seats:
        return _join_successor(transition, existing, command.new_table.host)
    _update_successors(transition, table, second_table_id=command.new_table.id)
    opening.open_table(transition, _inherit_custom_rules(command.new_table, table))


def _inherit_custom_rules(table: Table, previous: Table) -> Table:
    """Return `table` with the house rules of `previous`, if a host has chosen those."""
    if not previous.config.has_custom_rules:
        return table
    config = replace(table.config, house_rules=previous.config.house_rules, has_custom_rules=True)
    return replace(table, config=config)


def _announce_rematch(transition: Transition, table_id: int, rematch_id: int) -> None:
    """Mention the invitees of the rematch, and the users whom a reservation has seated there."""
    table, rematch = transition.get_table(table_id), transition.get_table(rematch_id)
    _update_successors(transition, table, is_rematch_announced=True)
    is_posted = rematch.messages.message_id is not None
    reserved_ids = {seat.user_id for seat in table.successors.reserved_seats}
    seated_ids = [user_id for user_id in rematch.active_user_ids if user_id in reserved_ids]
    user_ids = lobby.exclude_user(
        [*lobby.get_pending_invitee_ids(rematch), *seated_ids], transition.actor_id
    )
    if user_ids:
        invitation = Notification(NotificationType.INVITATION, user_ids)
        transition.put_table(
            rematch.update_messages(inline_notification=invitation, needs_repost=is_posted)
        )


def _find_successor(transition: Transition, table_id: int | None) -> Table | None:
    """Return the table `table_id`, unless it has been closed or deleted."""
    table = transition.find_table(table_id) if table_id else None
    return None if table and table.close_reason else table


def _join_successor(transition: Transition, successor: Table, seat: Seat) -> None:
    if successor.is_ended or successor.find_seat_index(seat.user_id) is not None:
        raise CommandError(RejectionReason.NEXT_GAME_EXISTS, successor)
    lobby.join_table(transition, successor, seat)


def _update_successors(transition: Transition, table: Table, **changes: object) -> None:
    successors = replace(table.successors, **changes)
    transition.put_table(replace(table, successors=successors), is_visible=False)


def _create_rematch(
    previous: Table, origin: Standalone, command: RequestRematch, now: float
) -> Table:
    """Seat the requester and the users with a reservation, and invite those who stayed.

    A reservation from an earlier series, or of an unavailable user, becomes an invitation.
    """
    table = _inherit_custom_rules(command.new_table, previous)
    reservations = previous.successors.reserved_seats
    is_recent = now - previous.updated_at < SERIES_TIMEOUT_SECONDS
    continues_series = previous.config.is_slow_pace or is_recent
    excluded_ids = {command.user_id, *command.unavailable_user_ids}
    reserved_seats = [s for s in reservations if continues_series and s.user_id not in excluded_ids]
    wirt_seats = [Seat(WIRT_USER_ID)] if previous.has_wirt else []
    seats = (*table.seats, *reserved_seats, *wirt_seats)[: table.max_seats]

    seated_ids = {seat.user_id for seat in seats}
    expected_ids = dict.fromkeys([*previous.active_user_ids, *(s.user_id for s in reservations)])
    invited_ids = [id_ for id_ in expected_ids if id_ not in seated_ids]
    del invited_ids[table.max_seats - len(seats) :]
    expects_other_users = bool(invited_ids or reserved_seats)

    house_rules, starting_user_id = table.config.house_rules, None
    if not previous.position.has_winner:
        # The loser opens the same game again. Any house rules select it, also for two seats.
        outcomes = [standing.outcome for standing in previous.position.compute_standings()]
        starting_user_id = previous.seats[outcomes.index(Outcome.LOSS)].user_id
        house_rules = house_rules or HouseRules()

    was_multiplayer = previous.player_count > 1
    series_table_ids = (*origin.series_table_ids, previous.id) if continues_series else ()
    return replace(
        table,
        config=replace(
            table.config,
            house_rules=house_rules,
            is_simultaneous=previous.config.is_simultaneous,
            is_open_to_all=was_multiplayer
            and (previous.config.is_open_to_all or not expects_other_users),
        ),
        origin=Standalone(
            is_rematch=True, series_table_ids=series_table_ids[1 - MAX_SERIES_LENGTH :]
        ),
        seats=seats,
        phase=Lobby(
            invited_user_ids=tuple(invited_ids),
            allowed_user_ids=tuple(
                s.user_id for s in previous.seats if s.is_member and was_multiplayer
            ),
            starting_user_id=starting_user_id,
        ),
    )
