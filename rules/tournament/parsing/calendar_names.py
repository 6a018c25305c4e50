"""The German and English words for days and months, in normalized spelling."""

from collections.abc import Mapping

from babel.dates import get_day_names, get_month_names

from rules.tournament.parsing.normalization import normalize_text

_LOCALES = ("de", "en")


def _index_prefixes(names: list[Mapping[int, str]], min_length: int) -> dict[str, int]:
    """Map each prefix of at least `min_length` characters to the number of its name."""
    return {
        normalize_text(name[:length]): number
        for names_by_number in names
        for number, name in names_by_number.items()
        for length in range(min_length, len(name) + 1)
    }


WEEKDAYS = _index_prefixes([get_day_names(locale=locale) for locale in _LOCALES], 2)
WEEKDAYS |= {"sonnabend": 5, "weds": 2}

MONTHS = _index_prefixes([get_month_names(locale=locale) for locale in _LOCALES], 3)
MONTHS |= {"jaenner": 1, "marz": 3, "mrz": 3}

DAY_OFFSETS = {
    "gestern": -1,
    "yesterday": -1,
    "heute": 0,
    "today": 0,
    "morgen": 1,
    "tomorrow": 1,
    "uebermorgen": 2,
    "day after tomorrow": 2,
}
