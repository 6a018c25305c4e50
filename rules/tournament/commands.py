"""The inputs of the reducer."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.tournament.matches import SeatResult
from rules.tournament.state import Player


@dataclass(frozen=True)
class Actor:
    user_id: int
    is_moderator: bool = False


@dataclass(frozen=True)
class Join:
    """Enter, check in, or return after an absence or a withdrawal."""

    player: Player


@dataclass(frozen=True)
class Withdraw:
    """Leave all later draws. Points stay, and a running game can still be completed."""

    user_id: int


@dataclass(frozen=True)
class Start:
    """End the sign-up or the check-in, and draw the round now."""

    actor: Actor


@dataclass(frozen=True)
class MoveStart:
    """Set the start of the tournament or, once a league is under way, of its next round only."""

    actor: Actor
    starts_at: float


@dataclass(frozen=True)
class RemoveEntrant:
    """Withdraw `user_id` permanently, also from a running game. Points stay."""

    actor: Actor
    user_id: int


@dataclass(frozen=True)
class Cancel:
    actor: Actor


@dataclass(frozen=True)
class Tick:
    """Apply the transition that is due at `Tournament.due_at`. Earlier, it has no effect."""


@dataclass(frozen=True)
class Resume:
    """Report that the entrants could not reach the bot until now."""


@dataclass(frozen=True)
class RecordResult:
    """Report a table's game. A seated user who is missing from `results` has forfeited."""

    table_id: int
    results: Mapping[int, SeatResult]
    """By user id."""


@dataclass(frozen=True)
class VoidMatch:
    """Report a table that ended without a result. Its players score 0 and stay in the draw."""

    table_id: int


@dataclass(frozen=True)
class AnonymizeUser:
    """Delete the data of `user_id`, as entrant and as organizer. Results keep their ranks."""

    user_id: int


type UserCommand = Join | Withdraw | Start | MoveStart | RemoveEntrant | Cancel

type SystemCommand = Tick | Resume | RecordResult | VoidMatch | AnonymizeUser
"""Idempotent and never rejected, because a rejection would roll back another transaction."""

type Command = UserCommand | SystemCommand
