"""Why a table rejects a command, and the checks that several commands share."""

from enum import Enum, auto

from rules.games.moves import IllegalMoveReason
from rules.table.state import Lobby, Running, Table


class RejectionReason(Enum):
    STALE = auto()
    """The table has changed since the button was rendered."""
    TABLE_EXISTS = auto()
    TABLE_ENDED = auto()
    USER_NOT_IN_LOBBY = auto()
    NOT_PLAYING = auto()
    NOT_CURRENT_PLAYER = auto()
    NOT_HOST = auto()
    NOT_INVITED = auto()
    BANNED = auto()
    TABLE_FULL = auto()
    STARTED_WITHOUT_USER = auto()
    ALREADY_STARTED = auto()
    ALREADY_INVITED = auto()
    ALREADY_REMOVED = auto()
    START_REQUIRES_SEAT = auto()
    TOO_FEW_SEATS = auto()
    SIMULTANEOUS_NOT_SUPPORTED = auto()
    NOBODY_WAITING = auto()
    NOT_OVERDUE = auto()
    LEAVING_COST_CHANGED = auto()
    NO_NEXT_GAME = auto()
    NEXT_GAME_FULL = auto()
    NEXT_GAME_EXISTS = auto()
    REMATCH_NOT_ALLOWED = auto()
    SEATED_AT_FIRST_TABLE = auto()
    ALREADY_SHARED = auto()


class CommandError(Exception):
    """A command was rejected because of the state of `table`. Nothing has changed."""

    def __init__(self, reason: RejectionReason | IllegalMoveReason, table: Table) -> None:
        super().__init__(f"table {table.id} rejected the command at ply {table.ply}: {reason.name}")
        self.reason = reason
        self.table = table


class TableNotFoundError(LookupError):
    def __init__(self, table_id: int) -> None:
        super().__init__(f"table {table_id} does not exist")


def require_not_ended(table: Table) -> None:
    if table.is_ended:
        raise CommandError(RejectionReason.TABLE_ENDED, table)


def require_seat(table: Table, user_id: int) -> int:
    """Return the seat index of `user_id`, who must be seated and must not have left."""
    seat_index = table.find_seat_index(user_id)
    if seat_index is None or seat_index in table.departed_seats:
        raise CommandError(RejectionReason.NOT_PLAYING, table)
    return seat_index


def require_host(table: Table, user_id: int) -> Lobby:
    """Return the phase of `table`, which must be a lobby that `user_id` hosts."""
    require_not_ended(table)
    if not isinstance(table.phase, Lobby):
        raise CommandError(RejectionReason.ALREADY_STARTED, table)
    if table.host.user_id != user_id:
        raise CommandError(RejectionReason.NOT_HOST, table)
    return table.phase


def require_turn(table: Table, user_id: int, ply: int) -> Running:
    """Return the phase of `table`, in which `user_id` must be the current player at `ply`."""
    seat_index = None if table.is_ended else require_seat(table, user_id)
    if not isinstance(table.phase, Running) or ply != table.ply:
        raise CommandError(RejectionReason.STALE, table)
    if seat_index != table.phase.position.current_seat:
        raise CommandError(RejectionReason.NOT_CURRENT_PLAYER, table)
    return table.phase
