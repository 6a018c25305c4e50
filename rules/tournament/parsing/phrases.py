"""A day followed by a time in one option: `heute Abend`, `morgen um 20 Uhr`, `Friday, 8pm`."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial

from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.parsing.days import parse_day
from rules.tournament.parsing.normalization import normalize_text
from rules.tournament.parsing.times import parse_time

_REPLACEMENTS = {
    r"\btonight\b": "today evening",
    r"\bthis (?=morning|afternoon|evening)": "today ",
    r"(?:(?<=tag)|(?<=mittwoch))(?=abend|(?:vor|nach)?mittag)": " ",  # Freitagabend
}


def split_day_and_time(text: str, today: date) -> tuple[str, str] | None:
    """Return the day and the time in `text`, or None unless it consists of both.

    A number alone is not a time here, because `Fr 15` could be a date.
    """
    parse_day_text = partial(parse_day, today=today)
    if _is_readable(parse_day_text, text) or _is_readable(parse_time, text):
        return None
    text = normalize_text(text)
    for pattern, replacement in _REPLACEMENTS.items():
        text = re.sub(pattern, replacement, text)
    for separator in re.finditer(",? ", text):
        day_text, time_text = text[: separator.start()], text[separator.end() :]
        is_time = not time_text.isdecimal() and _is_readable(parse_time, time_text)
        if is_time and _is_readable(parse_day_text, day_text):
            return day_text, time_text
    return None


def _is_readable(parse: Callable[[str], object], text: str) -> bool:
    """Return whether `parse` recognizes the form of `text`, even if it rejects the value."""
    try:
        parse(text)
    except TournamentError as error:
        return error.reason not in (ErrorReason.UNREADABLE_DAY, ErrorReason.UNREADABLE_TIME)
    return True
