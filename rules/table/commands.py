"""Everything that can be asked of a table. `reducer.apply_command` names each one's handler."""

from collections.abc import Callable

from msgspec import Struct

from rules.games.moves import DieIndices, Move
from rules.table.state import MessageLocation, Notification, Seat, Table, UnconfirmedPost


class UserCommand(Struct, frozen=True):
    user_id: int
    """The user who issued the command."""


class PlyCommand(UserCommand, frozen=True):
    """A command that is rejected as stale if its meaning has changed since `ply`."""

    ply: int


class OpenTable(UserCommand, frozen=True):
    table: Table
    """A new lobby, with the user in its first seat."""


class JoinTable(UserCommand, frozen=True):
    seat: Seat


class LeaveLobby(UserCommand, frozen=True):
    """Give up a seat in the lobby, or decline an invitation to it."""


class InviteUsers(UserCommand, frozen=True):
    invitee_ids: tuple[int, ...]


class RemoveUser(UserCommand, frozen=True):
    removed_user_id: int


class ToggleWirt(PlyCommand, frozen=True):
    pass


class ToggleSimultaneous(PlyCommand, frozen=True):
    pass


class SetHouseRules(UserCommand, frozen=True):
    keys: tuple[str, ...]
    """The selected options. Without any, the table plays the original rules."""


class StartGame(UserCommand, frozen=True):
    pass


class ToggleHold(PlyCommand, frozen=True):
    die_index: int


class WithHeldDice(Struct, frozen=True):
    """A throw that keeps the dice that are held when it is applied, not when it is sent."""

    build_move: Callable[[DieIndices], Move]


def resolve_move(move: Move | WithHeldDice, held_dice_indices: DieIndices) -> Move:
    return move.build_move(held_dice_indices) if isinstance(move, WithHeldDice) else move


class MakeMove(PlyCommand, frozen=True):
    move: Move | WithHeldDice


class AcknowledgeTurn(PlyCommand, frozen=True):
    """Record a click of the current player that changes nothing, such as opening the menu."""


class UseHint(UserCommand, frozen=True):
    pass


class ToggleScorePreview(UserCommand, frozen=True):
    pass


class SetResultShared(UserCommand, frozen=True):
    """Record whether the result of a daily game has been posted."""

    is_shared: bool


class StepOut(UserCommand, frozen=True):
    """Let the Azubi play the user's own seat."""


class SubstituteIdlePlayer(UserCommand, frozen=True):
    """Let the Azubi play the seat of the current player, whose time is up."""


class ReturnToSeat(UserCommand, frozen=True):
    pass


class LeaveGame(UserCommand, frozen=True):
    confirmed_at_ply: int
    """The ply at which the user was told what leaving costs."""


class CloseTable(UserCommand, frozen=True):
    """Close the table as a moderator. The caller has checked the permission."""


class ToggleSeatReservation(UserCommand, frozen=True):
    seat: Seat


class RequestRematch(UserCommand, frozen=True):
    new_table: Table
    """A lobby with only the user seated. It is opened unless a rematch exists."""
    unavailable_user_ids: frozenset[int] = frozenset()
    """The users with a reserved seat who have reached their limit of open tables."""


class JoinSecondTable(UserCommand, frozen=True):
    new_table: Table
    """A lobby with only the user seated. It is opened unless a second table has a free seat."""


class AnonymizeUser(Struct, frozen=True):
    """Make the user leave, and remove everything that identifies them."""

    user_id: int


class ProcessTimeouts(Struct, frozen=True):
    pass


class ExtendDeadlines(Struct, frozen=True):
    """Postpone the timeouts by `seconds`, during which the table was unreachable."""

    seconds: float


class SetWritePermission(Struct, frozen=True):
    can_write: bool


class StartPost(Struct, frozen=True):
    post: UnconfirmedPost


class SetTableMessage(Struct, frozen=True):
    """Of this copy of the table and its own message, keep the newer and delete the other."""

    location: MessageLocation
    can_write: bool
    confirmed_post: UnconfirmedPost | None = None


class RecordNotification(Struct, frozen=True):
    """Record that `notification` has been posted at `location`."""

    notification: Notification
    location: MessageLocation
    confirmed_post: UnconfirmedPost | None = None


class ReconcileHistory(Struct, frozen=True):
    """Resolve `post` with the table's messages that its channel has received since."""

    post: UnconfirmedPost
    table_message_ids: tuple[int, ...] = ()
    notification_ids: tuple[int, ...] = ()


class ScheduleDeletion(Struct, frozen=True):
    location: MessageLocation


class RecordDeletion(Struct, frozen=True):
    location: MessageLocation


class RecordRender(Struct, frozen=True):
    """Record that the table's message is up to date, or can no longer be updated."""


class CancelPendingPosts(Struct, frozen=True):
    pass


class OpenMatch(Struct, frozen=True):
    table: Table
    """A lobby whose origin is a `TournamentMatch`, with all its seats."""


class RevokeSeat(Struct, frozen=True):
    """A tournament's organizer has removed `removed_user_id`."""

    removed_user_id: int


class CancelMatch(Struct, frozen=True):
    """The table's tournament has been cancelled."""


type Command = (
    OpenTable
    | JoinTable
    | LeaveLobby
    | InviteUsers
    | RemoveUser
    | ToggleWirt
    | ToggleSimultaneous
    | SetHouseRules
    | StartGame
    | ToggleHold
    | MakeMove
    | AcknowledgeTurn
    | UseHint
    | ToggleScorePreview
    | SetResultShared
    | StepOut
    | SubstituteIdlePlayer
    | ReturnToSeat
    | LeaveGame
    | CloseTable
    | ToggleSeatReservation
    | RequestRematch
    | JoinSecondTable
    | AnonymizeUser
    | ProcessTimeouts
    | ExtendDeadlines
    | SetWritePermission
    | OpenMatch
    | RevokeSeat
    | CancelMatch
    | StartPost
    | SetTableMessage
    | RecordNotification
    | ReconcileHistory
    | ScheduleDeletion
    | RecordDeletion
    | RecordRender
    | CancelPendingPosts
)
