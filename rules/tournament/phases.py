"""The phases of a tournament. All times are POSIX timestamps.

    SignUp -> [CheckIn] -> RoundRunning -> Pause -> RoundRunning ... -> Finished
                                           Pause -> FinalRunning ... -> Finished
                           RoundRunning -> LeagueBreak -> CheckIn -> RoundRunning ...

`CalledOff` and `Cancelled` end a tournament without a podium.
"""

from enum import StrEnum

from rules.frozen import Frozen


class CallOffReason(StrEnum):
    NEVER_STARTED = "never_started"
    TOO_FEW_PLAYERS = "too_few_players"
    NO_GAME_COMPLETED = "no_game_completed"


class SignUp(Frozen, frozen=True, tag="sign_up"):
    starts_at: float | None
    """None if the tournament waits for a `Start` command."""


class CheckIn(Frozen, frozen=True, tag="check_in"):
    starts_at: float


class RoundRunning(Frozen, frozen=True, tag="round_running"):
    """At least one match of the latest round is running."""


class Pause(Frozen, frozen=True, tag="pause"):
    """Precedes the next round or, after the last round, each game of the final."""

    ends_at: float


class LeagueBreak(Frozen, frozen=True, tag="league_break"):
    """The day or week before a league's next check-in."""

    starts_at: float


class FinalRunning(Frozen, frozen=True, tag="final_running"):
    """The latest match of the final is running."""


class Finished(Frozen, frozen=True, tag="finished"):
    ended_at: float


class CalledOff(Frozen, frozen=True, tag="called_off"):
    ended_at: float
    reason: CallOffReason


class Cancelled(Frozen, frozen=True, tag="cancelled"):
    ended_at: float


type Phase = (
    SignUp
    | CheckIn
    | RoundRunning
    | Pause
    | LeagueBreak
    | FinalRunning
    | Finished
    | CalledOff
    | Cancelled
)
