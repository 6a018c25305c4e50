"""What a command has caused outside its tables. Events are stored in the same transaction."""

from datetime import date

from msgspec import Struct

from rules.table.state import Seat


class UserSeated(Struct, frozen=True):
    """A user has taken or reserved a seat, under the name in `seat`."""

    guild_id: int
    seat: Seat


class ScorePreviewChanged(Struct, frozen=True):
    guild_id: int
    seat: Seat


class DailyGameStarted(Struct, frozen=True):
    guild_id: int
    user_id: int
    day: date
    table_id: int


class GameEnded(Struct, frozen=True):
    """A game has ended, with or without a result. Child tables do not emit it."""

    table_id: int


class UsersInvited(Struct, frozen=True):
    """A user has invited others, other than by asking for a rematch."""

    guild_id: int
    inviter_id: int
    invitee_ids: tuple[int, ...]


class InvitationDeclined(Struct, frozen=True):
    guild_id: int
    inviter_id: int
    invitee_id: int


type Event = (
    UserSeated
    | ScorePreviewChanged
    | DailyGameStarted
    | GameEnded
    | UsersInvited
    | InvitationDeclined
)
