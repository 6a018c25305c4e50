"""The `day:` option: a relative day, a weekday, a date, or a weekday with a date."""

import re
from datetime import date, timedelta

from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.parsing.calendar_names import DAY_OFFSETS, WEEKDAYS
from rules.tournament.parsing.dates import parse_date
from rules.tournament.parsing.normalization import normalize_text

_DAYS_PER_WEEK = 7
_PREFIX_PATTERN = re.compile(r"^(?:(?:am|on|den|the|this|coming|diese[nmr]|kommende[nr]) )+")
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)})s?\.?"
_OFFSET_PATTERN = re.compile(r"in (?P<day_count>\d{1,3}) (?:days?|tag(?:en)?)")
_NEXT_WEEKDAY_PATTERN = re.compile(rf"(?:next|naechste[nr]) {_WEEKDAY}")
_WEEKDAY_PATTERN = re.compile(rf"{_WEEKDAY}(?:(?:, ?| )(?:de[nr] |the )?(?P<date>.+))?")


def parse_day(text: str, today: date, *, skip_today: bool = False) -> date:
    """Return the day that `text` denotes, which can be in the past.

    A weekday denotes its next occurrence. That includes `today`, unless `skip_today` is set.

    Raises:
        TournamentError: `text` is unreadable, ambiguous or contradictory.
    """
    text = _PREFIX_PATTERN.sub("", normalize_text(text))
    if text in DAY_OFFSETS:
        return today + timedelta(days=DAY_OFFSETS[text])
    if match := _OFFSET_PATTERN.fullmatch(text):
        return today + timedelta(days=int(match["day_count"]))
    if match := _NEXT_WEEKDAY_PATTERN.fullmatch(text):
        day = _find_weekday(WEEKDAYS[match["weekday"]], today, skip_today=True)
        if day.isocalendar().week == today.isocalendar().week:
            raise TournamentError(ErrorReason.AMBIGUOUS_WEEKDAY, f"{text=}, {today=!s}")
        return day
    if match := _WEEKDAY_PATTERN.fullmatch(text):
        weekday = WEEKDAYS[match["weekday"]]
        if match["date"] is None:
            return _find_weekday(weekday, today, skip_today=skip_today)
        day = parse_date(match["date"], today)
        if day.weekday() != weekday:
            raise TournamentError(ErrorReason.WEEKDAY_MISMATCH, f"{text=}, {day=!s}")
        return day
    return parse_date(text, today)


def _find_weekday(weekday: int, today: date, *, skip_today: bool) -> date:
    first_day = today + timedelta(days=1) if skip_today else today
    return first_day + timedelta(days=(weekday - first_day.weekday()) % _DAYS_PER_WEEK)
