"""The `time:` option: `20`, `20:00`, `20.30`, `2030`, `20 Uhr`, `8pm`, `8 Uhr abends`, `abends`."""

import re
from datetime import timedelta

from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.parsing.normalization import normalize_text

EVENING_HOUR = 20
"""The start if the text names the evening, but no hour."""

_NAMED_HOURS = {"noon": 12, "mittag": 12, "mittags": 12, "midnight": 24, "mitternacht": 24}
_PREFIX_PATTERN = re.compile(r"^(?:um|ab|at) ")
_DAY_PART_PATTERN = re.compile(
    r"""
    (?:\b(?:am|at|in\ the)\ )?
    (?: (?P<morning>morgens|vormittags?|frueh|morning)
      | (?P<afternoon>nachmittags?|afternoon)
      | (?P<evening>abends?|evening|\bnight)
    )\b
    """,
    re.VERBOSE,
)
_TIME_PATTERN = re.compile(
    r"""
    (?P<hour>\d\d?)
    (?: (?:[:.,h\ ]|\ ?uhr\ )? (?P<minute>[0-5]\d) (?::00)? )?
    \ ?(?:uhr|h)?
    \ ?(?: (?P<am>a\.?m\.?) | (?P<pm>p\.?m\.?) )?
    """,
    re.VERBOSE,
)
_AMBIGUOUS_HOURS = {"morning": (12,), "evening": (12, 1, 2, 3, 4)}
"""By part of the day, the hours that could also denote the night."""


def parse_time(text: str) -> timedelta:
    """Return the local time that `text` denotes, as an offset from 0:00 of at most 24 hours.

    Raises:
        TournamentError: `text` is unreadable, or does not determine the hour.
    """
    text = normalize_text(text)
    day_parts = {match.lastgroup or "" for match in _DAY_PART_PATTERN.finditer(text)}
    clock_text = _PREFIX_PATTERN.sub("", normalize_text(_DAY_PART_PATTERN.sub("", text)))
    if clock_text in _NAMED_HOURS:
        return timedelta(hours=_NAMED_HOURS[clock_text])
    if clock_text:
        return _parse_clock_time(clock_text, day_parts)
    if day_parts == {"evening"}:
        return timedelta(hours=EVENING_HOUR)
    raise TournamentError(ErrorReason.MISSING_TIME, f"{text=}")


def _parse_clock_time(text: str, day_parts: set[str]) -> timedelta:
    """`day_parts` has the group names of `_DAY_PART_PATTERN` that accompanied `text`."""
    match = _TIME_PATTERN.fullmatch(text)
    if match is None:
        raise TournamentError(ErrorReason.UNREADABLE_TIME, f"{text=}")
    hour = int(match["hour"])
    is_am = match["am"] or "morning" in day_parts
    is_pm = match["pm"] or day_parts - {"morning"}
    is_bare_hour = not day_parts and text == str(hour) and 1 <= hour < 12
    if is_bare_hour or any(hour in _AMBIGUOUS_HOURS.get(part, ()) for part in day_parts):
        raise TournamentError(ErrorReason.AMBIGUOUS_HOUR, f"{text=}, {day_parts=}")
    if is_pm and 1 <= hour < 12:
        hour += 12
    elif is_am and hour == 12:
        hour = 0
    offset = timedelta(hours=hour, minutes=int(match["minute"] or 0))
    is_contradictory = (is_am and hour >= 12) or (is_pm and hour < 12)
    if is_contradictory or offset > timedelta(days=1):
        raise TournamentError(ErrorReason.UNREADABLE_TIME, f"{text=}, {day_parts=}")
    return offset
