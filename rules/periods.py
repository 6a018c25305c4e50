"""The periods for which leaderboards are kept: days, weeks, months and all time."""

from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from typing import NamedTuple


class PeriodType(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"

    def get_period(self, day: date) -> Period:
        """Return the period of this type that contains `day`. A week starts on Monday."""
        match self:
            case PeriodType.DAY:
                return Period(self, day)
            case PeriodType.WEEK:
                return Period(self, day - timedelta(days=day.weekday()))
            case PeriodType.MONTH:
                return Period(self, day.replace(day=1))
            case PeriodType.ALL:
                return ALL_TIME


class Period(NamedTuple):
    """One particular day, week or month, or all time."""

    period_type: PeriodType
    start: date

    @property
    def previous(self) -> Period:
        return self.period_type.get_period(self.start - timedelta(days=1))

    @property
    def next(self) -> Period:
        max_days = {PeriodType.DAY: 1, PeriodType.WEEK: 7, PeriodType.MONTH: 31}[self.period_type]
        return self.period_type.get_period(self.start + timedelta(days=max_days))


ALL_TIME = Period(PeriodType.ALL, date.min)


def get_ranking_periods(day: date) -> list[Period]:
    """Return the periods that count a game which ends on `day`, starting with `ALL_TIME`."""
    return [
        period_type.get_period(day)
        for period_type in (PeriodType.ALL, PeriodType.MONTH, PeriodType.WEEK)
    ]


def get_midnight_timestamp(day: date, time_zone: tzinfo | None) -> int:
    """Return the Unix timestamp of the start of `day` in `time_zone`."""
    return int(datetime.combine(day, time(), time_zone).timestamp())
