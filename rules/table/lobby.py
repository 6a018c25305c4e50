"""The lobby: joining and leaving it, the host's choices, and the start of the game."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.games.base import MIN_SEATS
from rules.games.house_rules import select_house_rules
from rules.games.registry import GAME_TYPES
from rules.table import play, simultaneous
from rules.table.commands import InviteUsers, PlyCommand, RemoveUser, SetHouseRules
from rules.table.deadlines import get_host_deadline
from rules.table.errors import CommandError, RejectionReason, require_host, require_not_ended
from rules.table.events import InvitationDeclined, UserSeated, UsersInvited
from rules.table.state import (
    WIRT_USER_ID,
    CloseReason,
    Lobby,
    Notification,
    NotificationType,
    Seat,
    Table,
)
from rules.table.transition import Transition


def get_pending_invitee_ids(table: Table) -> list[int]:
    """Return the invited users who have neither joined nor declined."""
    invited_ids = table.phase.invited_user_ids if isinstance(table.phase, Lobby) else ()
    return [user_id for user_id in invited_ids if table.find_seat_index(user_id) is None]


def count_free_seats(lobby: Table) -> int:
    """Return the number of seats that are neither taken nor held for a pending invitee."""
    return lobby.max_seats - len(lobby.seats) - len(get_pending_invitee_ids(lobby))


def should_start_automatically(lobby: Table) -> bool:
    """Return whether `lobby` starts once all invitees have answered: a challenge or a rematch."""
    return lobby.is_rematch or not lobby.config.is_open_to_all


def should_play_simultaneously(lobby: Table) -> bool:
    has_too_many_seats = len(lobby.seats) > GAME_TYPES[lobby.game].max_seats
    return has_too_many_seats or (lobby.config.is_simultaneous and lobby.player_count > 1)


def exclude_user(user_ids: Iterable[int], user_id: int | None) -> tuple[int, ...]:
    return tuple(other_id for other_id in user_ids if other_id != user_id)


def join_table(transition: Transition, table: Table, seat: Seat) -> None:
    user_id, lobby = seat.user_id, table.phase
    if table.is_ended or table.find_seat_index(user_id) is not None:
        raise CommandError(RejectionReason.STALE, table)
    if not isinstance(lobby, Lobby):
        raise CommandError(RejectionReason.STARTED_WITHOUT_USER, table)
    if user_id in lobby.banned_user_ids:
        raise CommandError(RejectionReason.BANNED, table)
    if user_id not in lobby.invited_user_ids:
        if not table.config.is_open_to_all and user_id not in lobby.allowed_user_ids:
            raise CommandError(RejectionReason.NOT_INVITED, table)
        _require_free_seats(table, 1)
    table = replace(table, seats=(*table.seats, seat), updated_at=transition.context.now)
    transition.put_table(table.update_messages(inline_notification=None))
    transition.events.append(UserSeated(table.guild_id, seat))
    start_if_complete(transition, table.id)


def leave_lobby(transition: Transition, table: Table, user_id: int) -> None:
    """Free the seat of `user_id`, or decline their invitation."""
    require_not_ended(table)
    lobby, is_declining = table.phase, user_id in get_pending_invitee_ids(table)
    if not isinstance(lobby, Lobby):
        raise CommandError(RejectionReason.LEAVING_COST_CHANGED, table)
    if not is_declining and user_id not in table.active_user_ids:
        raise CommandError(RejectionReason.USER_NOT_IN_LOBBY, table)
    if not is_declining and table.player_count == 1:
        table = table.update_messages(inline_notification=None, needs_repost=False)
        return play.close_table(transition, table, CloseReason.EMPTY)

    table = _remove_seat(table, user_id).update_phase(
        invited_user_ids=exclude_user(lobby.invited_user_ids, user_id),
        allowed_user_ids=(*exclude_user(lobby.allowed_user_ids, user_id), user_id),
    )
    table = table.update_messages(inline_notification=None)
    if is_declining and not table.is_rematch:
        if transition.actor_id == user_id:  # Deleting one's data must not record the id again.
            transition.events.append(
                InvitationDeclined(table.guild_id, table.host.user_id, user_id)
            )
        notification = Notification(NotificationType.DECLINED, (table.host.user_id,))
        table = table.update_messages(inline_notification=notification, needs_repost=True)
        is_host_alone = table.player_count == 1 and not get_pending_invitee_ids(table)
        if is_host_alone and should_start_automatically(table):
            return play.close_table(transition, table, CloseReason.DECLINED)
    transition.put_table(table)
    start_if_complete(transition, table.id)


def invite_users(transition: Transition, table: Table, command: InviteUsers) -> None:
    lobby = require_host(table, command.user_id)
    known_ids = {*lobby.invited_user_ids, *table.active_user_ids}
    invitee_ids = tuple(user_id for user_id in command.invitee_ids if user_id not in known_ids)
    if not invitee_ids:
        raise CommandError(RejectionReason.ALREADY_INVITED, table)
    _require_free_seats(table, len(invitee_ids))
    table = table.update_phase(
        invited_user_ids=(*lobby.invited_user_ids, *invitee_ids),
        banned_user_ids=tuple(id_ for id_ in lobby.banned_user_ids if id_ not in invitee_ids),
    )
    transition.events.append(UsersInvited(table.guild_id, command.user_id, invitee_ids))
    # An edit mentions nobody, so the lobby is posted again.
    invitation = Notification(NotificationType.INVITATION, invitee_ids)
    table = table.update_messages(inline_notification=invitation, needs_repost=True)
    transition.put_table(replace(table, updated_at=transition.context.now))


def remove_user(transition: Transition, table: Table, command: RemoveUser) -> None:
    lobby, removed_id = require_host(table, command.user_id), command.removed_user_id
    if removed_id not in exclude_user(table.active_user_ids, command.user_id):
        raise CommandError(RejectionReason.ALREADY_REMOVED, table)
    transition.put_table(
        _remove_seat(table, removed_id).update_phase(
            invited_user_ids=exclude_user(lobby.invited_user_ids, removed_id),
            banned_user_ids=(*lobby.banned_user_ids, removed_id),
        )
    )


def toggle_wirt(transition: Transition, table: Table, command: PlyCommand) -> None:
    if command.ply < _require_lobby_host(table, command.user_id).wirt_toggled_at_ply:
        raise CommandError(RejectionReason.STALE, table)
    if table.has_wirt:
        table = _remove_seat(table, WIRT_USER_ID)
    else:
        _require_free_seats(table, 1)
        table = replace(table, seats=(*table.seats, Seat(WIRT_USER_ID)))
    table = replace(table, ply=table.ply + 1)
    transition.put_table(table.update_phase(wirt_toggled_at_ply=table.ply))


def toggle_simultaneous(transition: Transition, table: Table, command: PlyCommand) -> None:
    if command.ply < _require_lobby_host(table, command.user_id).simultaneous_toggled_at_ply:
        raise CommandError(RejectionReason.STALE, table)
    if not GAME_TYPES[table.game].supports_simultaneous:
        raise CommandError(RejectionReason.SIMULTANEOUS_NOT_SUPPORTED, table)
    config = replace(table.config, is_simultaneous=not table.config.is_simultaneous)
    table = replace(table, config=config, ply=table.ply + 1)
    transition.put_table(table.update_phase(simultaneous_toggled_at_ply=table.ply))


def set_house_rules(transition: Transition, table: Table, command: SetHouseRules) -> None:
    _require_lobby_host(table, command.user_id)
    house_rules = select_house_rules(command.keys, table.config.house_rules)
    is_changed = bool(command.keys) and GAME_TYPES[table.game].is_affected_by_house_rules(
        house_rules
    )
    config = replace(
        table.config, house_rules=house_rules if is_changed else None, has_custom_rules=True
    )
    transition.put_table(replace(table, config=config))


def request_start(transition: Transition, table: Table, user_id: int) -> None:
    if not table.is_in_lobby:
        raise CommandError(RejectionReason.STALE, table)
    if table.find_seat_index(user_id) is None:
        raise CommandError(RejectionReason.START_REQUIRES_SEAT, table)
    if user_id != table.host.user_id and transition.context.now < get_host_deadline(table):
        raise CommandError(RejectionReason.NOT_HOST, table)
    if len(table.seats) < MIN_SEATS:
        raise CommandError(RejectionReason.TOO_FEW_SEATS, table)
    _start_game(transition, table)


def start_if_complete(transition: Transition, table_id: int) -> None:
    """Start the game if the table is a challenge or a rematch that waits for nobody else."""
    table = transition.get_table(table_id)
    is_complete = table.player_count > 1 and not get_pending_invitee_ids(table)
    if table.is_in_lobby and is_complete and should_start_automatically(table):
        _start_game(transition, table)


def _start_game(transition: Transition, lobby: Table) -> None:
    is_simultaneous = should_play_simultaneously(lobby)
    lobby = replace(lobby, config=replace(lobby.config, is_simultaneous=is_simultaneous))
    (simultaneous if is_simultaneous else play).start_game(transition, lobby)


def _remove_seat(table: Table, user_id: int) -> Table:
    return replace(table, seats=tuple(seat for seat in table.seats if seat.user_id != user_id))


def _require_free_seats(table: Table, seat_count: int) -> None:
    if count_free_seats(table) < seat_count:
        raise CommandError(RejectionReason.TABLE_FULL, table)


def _require_lobby_host(table: Table, user_id: int) -> Lobby:
    """Like `require_host`, but reject with `STALE` once the table has left the lobby phase."""
    if not table.is_in_lobby:
        raise CommandError(RejectionReason.STALE, table)
    return require_host(table, user_id)
