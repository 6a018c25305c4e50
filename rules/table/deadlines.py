"""When each of a table's timeouts expires. `timeouts` says what happens then."""

from rules.durations import DAY, MINUTE
from rules.table.state import ChildTable, CloseReason, Ended, Lobby, Running, Simultaneous, Table

LOBBY_TIMEOUT_SECONDS = 15 * MINUTE
SLOW_LOBBY_TIMEOUT_SECONDS = DAY
LIVE_GAME_TIMEOUT_SECONDS = DAY
SLOW_GAME_TIMEOUT_SECONDS = 7 * DAY
SOLO_GAME_TIMEOUT_SECONDS = 90 * DAY
ENDED_TABLE_RETENTION_SECONDS = 90 * DAY
CHILD_TABLE_RETENTION_SECONDS = DAY
CLOSED_LOBBY_RETENTION_SECONDS = MINUTE
DECLINED_LOBBY_RETENTION_SECONDS = 10 * MINUTE
"""Longer, because its message mentions the host."""
TURN_MENTION_DELAY_SECONDS = 30
LONG_TIMEOUTS_SECONDS = frozenset(
    {
        LIVE_GAME_TIMEOUT_SECONDS,
        SLOW_LOBBY_TIMEOUT_SECONDS,
        SOLO_GAME_TIMEOUT_SECONDS,
        ENDED_TABLE_RETENTION_SECONDS,
    }
)
"""The values of `get_due_time(table) - table.updated_at` that exceed an hour."""


def get_turn_deadline(table: Table) -> float | None:
    """Return when the current player's time is up, or None if no other person is waiting."""
    if not isinstance(table.phase, Running):
        return None
    if len(table.human_seat_indices) < 2 and not table.tournament_match:
        return None
    return table.updated_at + table.config.turn_seconds


def get_turn_mention_time(table: Table) -> float | None:
    """Return when the current player is mentioned, or None unless that is before a deadline."""
    if not table.messages.is_turn_mention_scheduled:
        return None
    mention_time, deadline = table.updated_at + TURN_MENTION_DELAY_SECONDS, get_turn_deadline(table)
    return mention_time if deadline is not None and mention_time < deadline else None


def is_overdue(table: Table) -> bool:
    """Return whether another player may assign the Azubi to the current player's seat."""
    is_reminder_sent = isinstance(table.phase, Running) and table.phase.is_reminder_sent
    return is_reminder_sent and get_turn_deadline(table) is not None


def has_visible_deadline(table: Table) -> bool:
    """Return whether the table's message shows a time that a pause of the clock postpones."""
    return table.is_in_lobby or get_turn_deadline(table) is not None


def get_host_deadline(lobby: Table) -> float:
    """Return from when any seated user may start the game: well before the lobby expires."""
    if lobby.is_rematch:
        return 0
    lobby_seconds = get_expiry_time(lobby) - lobby.updated_at
    return lobby.updated_at + min(lobby.config.turn_seconds, lobby_seconds * 2 / 3)


def get_expiry_time(table: Table) -> float:
    """Return when an open table is closed, or an ended table is deleted."""
    is_slow_pace = table.config.is_slow_pace
    match table.origin, table.phase:
        case ChildTable(), _:
            seconds = CHILD_TABLE_RETENTION_SECONDS
        case _, Ended(close_reason=CloseReason.DECLINED):
            seconds = DECLINED_LOBBY_RETENTION_SECONDS
        case _, Ended(play=None):
            seconds = CLOSED_LOBBY_RETENTION_SECONDS
        case _, Ended():
            seconds = ENDED_TABLE_RETENTION_SECONDS
        case _, Lobby():
            seconds = SLOW_LOBBY_TIMEOUT_SECONDS if is_slow_pace else LOBBY_TIMEOUT_SECONDS
        case _ if table.player_count == 1:
            seconds = SOLO_GAME_TIMEOUT_SECONDS
        case _:
            seconds = SLOW_GAME_TIMEOUT_SECONDS if is_slow_pace else LIVE_GAME_TIMEOUT_SECONDS
    return table.updated_at + seconds


def get_due_time(table: Table) -> float:
    """Return when the scheduler next has to process `table`."""
    if table.messages.has_pending_requests:
        return 0  # The scheduler resumes them if the bot stops before they are made.
    due_times = [post.check_at for post in table.messages.unconfirmed_posts]
    if (match := table.tournament_match) and not table.is_ended:
        due_times.append(match.ends_at if match.is_warning_shown else match.warning_at)
    return min([_get_phase_due_time(table), *due_times])


def _get_phase_due_time(table: Table) -> float:
    match table.phase:
        case Simultaneous(check_at=check_at):
            return check_at
        case Running(is_reminder_sent=False):
            return (
                get_turn_mention_time(table) or get_turn_deadline(table) or get_expiry_time(table)
            )
    return get_expiry_time(table)
