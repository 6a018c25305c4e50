"""The durations of a tournament, and the dates of a league's rounds."""

from datetime import datetime, time, timedelta, tzinfo
from enum import StrEnum

from msgspec.structs import replace

from rules.durations import DAY, MINUTE
from rules.frozen import Frozen
from rules.tournament.errors import ErrorReason, TournamentError

CHECK_IN_SECONDS = 10 * MINUTE
PAUSE_SECONDS = 30
SIGN_UP_TIMEOUT_SECONDS = 7 * DAY
"""A sign-up without a start time is called off after this long without a change."""
MAX_DAYS_AHEAD = 60


class Interval(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"

    @property
    def duration(self) -> timedelta:
        return timedelta(days=1 if self is Interval.DAILY else 7)


class LeagueSchedule(Frozen, frozen=True):
    """A league's regular start times. A round that is moved or delayed does not shift them."""

    interval: Interval
    first_start: float
    slot_index: int = 0
    """The number of intervals between `first_start` and the current round's regular start."""

    def get_start(self, zone: tzinfo) -> float:
        """Return the current round's regular start: the local time of `first_start` in `zone`."""
        # Addition to an aware datetime preserves the local time across a change of UTC offset.
        first_start = datetime.fromtimestamp(self.first_start, zone)
        return (first_start + self.slot_index * self.interval.duration).timestamp()

    def advance_slot(self, now: float, zone: tzinfo) -> LeagueSchedule:
        """Return the schedule at the next slot whose check-in opens after `now`."""
        schedule = replace(self, slot_index=self.slot_index + 1)
        while schedule.get_start(zone) - CHECK_IN_SECONDS <= now:
            schedule = replace(schedule, slot_index=schedule.slot_index + 1)
        return schedule


def validate_start(starts_at: float, now: float, zone: tzinfo) -> None:
    """Raise `TournamentError` unless `starts_at` is after `now` and within `MAX_DAYS_AHEAD`."""
    if starts_at <= now:
        raise TournamentError(ErrorReason.START_IN_PAST, f"{starts_at=}, {now=}")
    last_day = datetime.fromtimestamp(now, zone).date() + timedelta(days=MAX_DAYS_AHEAD)
    if starts_at > datetime.combine(last_day, time.max, zone).timestamp():
        raise TournamentError(ErrorReason.START_TOO_FAR_AHEAD, f"{starts_at=}, {last_day=!s}")
