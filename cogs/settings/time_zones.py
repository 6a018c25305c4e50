"""Resolves a city, a country or a UTC offset to a time zone.

The first call of `find_zone` or `find_similar_zones` reads files, so run both in a thread.
"""

import difflib
import re
import unicodedata
from datetime import datetime, timedelta
from functools import cache
from importlib import resources
from zoneinfo import ZoneInfo

from babel import Locale
from babel.core import get_global

from cogs.ui.language import LANGUAGES

ZONE_ALIASES = {
    "Europe/Berlin": (
        *("Hamburg", "München", "Munich", "Köln", "Cologne", "Frankfurt", "Stuttgart"),
        *("Düsseldorf", "Leipzig", "Dortmund", "Essen", "Bremen", "Dresden", "Hannover"),
        *("Nürnberg", "MEZ", "MESZ", "CET", "CEST"),
    ),
    "Europe/Vienna": ("Graz", "Linz", "Salzburg", "Innsbruck"),
    "Europe/Zurich": ("Bern", "Basel", "Genf", "Geneva"),
    "Europe/London": ("UK", "England", "BST"),
    "America/New_York": ("EST", "EDT"),
    "America/Chicago": ("CST", "CDT"),
    "America/Denver": ("MST", "MDT"),
    "America/Los_Angeles": ("PST", "PDT"),
    "UTC": ("GMT",),
}
"""Additional names by zone, since the time zone database and Babel list one city per zone.

CET, EST and MST override the database's zones of those names, which are not what users intend:
its EST and MST have no daylight saving time.
"""

_OFFSET_PATTERN = re.compile(r"(?:utc|gmt)?([+-])([0-9]{1,2})(?:[:.]?([0-9]{2}))?")
_FIXED_ZONE_PATTERN = re.compile(r"Etc/GMT([+-])([0-9]+)")


def find_zone(query: str, now: datetime) -> str | None:
    """Return the zone that `query` identifies, or None if it is unknown or ambiguous at `now`."""
    normalized_query = _normalize_name(query)
    offset = _parse_offset(normalized_query)
    if offset is None:
        zones = _load_zones_by_name().get(normalized_query, [])
        return zones[0] if len({_get_utc_offset(zone, now) for zone in zones}) == 1 else None
    hours, remainder = divmod(offset, timedelta(hours=1))
    zone = f"Etc/GMT{-hours:+}" if hours else "UTC"  # Etc/GMT names invert the sign
    return zone if not remainder and zone in _load_zones() else None


def find_similar_zones(query: str, now: datetime) -> list[str]:
    """Return the zones that may match `query`, best match first."""
    normalized_query = _normalize_name(query)
    zones_by_name = _load_zones_by_name()
    zones = [zone] if (zone := find_zone(query, now)) else []
    if (offset := _parse_offset(normalized_query)) is not None:
        zones += [zone for zone in _load_zones() if _get_utc_offset(zone, now) == offset]
    else:
        names = [name for name in zones_by_name if normalized_query in name]
        names.sort(key=lambda name: name.find(normalized_query))
        names = names or difflib.get_close_matches(normalized_query, zones_by_name, cutoff=0.75)
        zones += [zone for name in names for zone in zones_by_name[name]]
    return list(dict.fromkeys(zones))


def is_fixed_offset(zone: str) -> bool:
    """Return whether `zone` is a fixed UTC offset, which has no daylight saving time."""
    return _FIXED_ZONE_PATTERN.fullmatch(zone) is not None


def format_zone(zone: str) -> str:
    if match := _FIXED_ZONE_PATTERN.fullmatch(zone):
        return f"UTC{'+' if match[1] == '-' else '−'}{match[2]}"
    return zone.replace("_", " ")


def _parse_offset(normalized_query: str) -> timedelta | None:
    if match := _OFFSET_PATTERN.fullmatch(normalized_query):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return -offset if match[1] == "-" else offset
    return None


def _get_utc_offset(zone: str, now: datetime) -> timedelta | None:
    return now.astimezone(ZoneInfo(zone)).utcoffset()


@cache
def _load_zones() -> list[str]:
    # zoneinfo.available_timezones() adds host-specific files, such as "build/etc/localtime".
    zones = resources.read_text("tzdata", "zones").split()
    return sorted(set(zones) - {"Factory"})


@cache
def _load_zones_by_name() -> dict[str, list[str]]:
    """Return the zones by normalized name. A country can have several zones.

    If two names normalize to the same key, the one added later takes precedence.
    """
    zones_by_name: dict[str, list[str]] = {}
    for locale in map(Locale, LANGUAGES):
        for country, zones in get_global("territory_zones").items():
            zones_by_name[locale.territories.get(country, country)] = list(zones)
        for zone, names in locale.time_zones.items():
            zones_by_name[names.get("city", zone)] = [zone]
    zones_by_name["USA"] = list(get_global("territory_zones")["US"])
    for zone in _load_zones():
        zones_by_name[zone] = [zone]
        if not is_fixed_offset(zone):
            zones_by_name[zone.rpartition("/")[2]] = [zone]
    zones_by_name |= {name: [zone] for zone, names in ZONE_ALIASES.items() for name in names}
    known_zones = set(_load_zones())
    return {
        _normalize_name(name): [zone for zone in zones if zone in known_zones]
        for name, zones in zones_by_name.items()
    }


def _normalize_name(name: str) -> str:
    """Return a key that is equal for München, Muenchen and munchen, or New York and New_York."""
    decomposed_name = unicodedata.normalize("NFKD", re.sub("[−–]", "-", name.casefold()))
    return re.sub(r"[\s_\u0300-\u036f]|(?<=[aou])e", "", decomposed_name)
