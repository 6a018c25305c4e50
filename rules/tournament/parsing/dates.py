"""Calendar dates: `2027-01-15`, `15.1.`, `1/15`, `15. Januar`, `Jan 15th, 2027`."""

import re
from contextlib import suppress
from datetime import date

from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.parsing.calendar_names import MONTHS

_DAY = r"(?P<day>\d\d?)"
_ORDINAL_DAY = rf"{_DAY}(?:\.|st|nd|rd|th)?"
_MONTH = r"(?P<month>\d\d?)"
_MONTH_NAME = rf"(?P<month>{'|'.join(MONTHS)})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FULL_YEAR = r"(?P<year>\d{4})"

_DATE_PATTERNS = (
    rf"{_FULL_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}\. ?{_MONTH}(?:\.{_YEAR}?)?",
    rf"{_DAY}\. ?{_MONTH}\. {_FULL_YEAR}",
    # With slashes or hyphens, both orders are common.
    rf"{_DAY}[-/]{_MONTH}(?:[-/]{_YEAR})?",
    rf"{_MONTH}[-/]{_DAY}(?:[-/]{_YEAR})?",
    rf"{_ORDINAL_DAY} ?(?:of )?{_MONTH_NAME}(?:,? {_FULL_YEAR})?",
    rf"{_MONTH_NAME} ?{_ORDINAL_DAY}(?:,? {_FULL_YEAR})?",
)


def parse_date(text: str, today: date) -> date:
    """Parse the normalized `text`. Without a year, return the occurrence nearest to `today`.

    Raises:
        TournamentError: `text` denotes no date, or more than one.
    """
    matches = [match for pattern in _DATE_PATTERNS if (match := re.fullmatch(pattern, text))]
    if not matches:
        raise TournamentError(ErrorReason.UNREADABLE_DAY, f"{text=}")
    dates = {result for match in matches if (result := _build_date(match, today))}
    if not dates:
        raise TournamentError(ErrorReason.NONEXISTENT_DATE, f"{text=}")
    if len(dates) > 1:
        raise TournamentError(ErrorReason.AMBIGUOUS_DATE, f"{text=}")
    return dates.pop()


def _build_date(match: re.Match[str], today: date) -> date | None:
    month = MONTHS.get(match["month"]) or int(match["month"])
    if match["year"] is None:
        years = [today.year - 1, today.year, today.year + 1]
    else:
        years = [int(match["year"]) + (2000 if len(match["year"]) == 2 else 0)]
    candidates = []
    for year in years:
        with suppress(ValueError):
            candidates.append(date(year, month, int(match["day"])))
    return min(candidates, key=lambda candidate: abs(candidate - today), default=None)
