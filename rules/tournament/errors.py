"""The reasons for which a command or a typed start time is rejected."""

from enum import Enum, auto


class ErrorReason(Enum):
    # Configuration
    INVALID_ROUND_COUNT = auto()
    NAME_TOO_LONG = auto()
    ALREADY_ORGANIZING = auto()
    TOO_MANY_TOURNAMENTS = auto()

    # Commands
    NOT_FOUND = auto()
    ALREADY_ENDED = auto()
    ALREADY_STARTED = auto()
    NOT_AUTHORIZED = auto()
    NOT_ENTERED = auto()
    NO_ROUND_LEFT = auto()
    REMOVED_BY_ORGANIZER = auto()
    TOO_FEW_PLAYERS = auto()
    TOURNAMENT_FULL = auto()

    # The range of a start time
    START_IN_PAST = auto()
    START_TOO_FAR_AHEAD = auto()

    # Typed input
    UNREADABLE_DAY = auto()
    UNREADABLE_TIME = auto()
    MISSING_TIME = auto()
    NONEXISTENT_DATE = auto()
    WEEKDAY_MISMATCH = auto()
    """The weekday is not that of the date beside it."""
    AMBIGUOUS_DATE = auto()
    """`2/3` can be in February or in March."""
    AMBIGUOUS_WEEKDAY = auto()
    """`next Friday`, typed on a Monday, can be in this week or in the next."""
    AMBIGUOUS_HOUR = auto()
    """`8` can be in the morning or in the evening."""
    SKIPPED_LOCAL_TIME = auto()
    """The change to summer time skips this time."""
    REPEATED_LOCAL_TIME = auto()
    """The change from summer time repeats this time."""


class TournamentError(Exception):
    """A rejection. The cogs translate `reason`; `detail` names the values, for logs."""

    def __init__(self, reason: ErrorReason, detail: str) -> None:
        super().__init__(f"{reason.name}: {detail}")
        self.reason = reason
