"""Escaping, disambiguation and abbreviation of display names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import discord

from cogs.ui.language import _

_MARKUP_PATTERN = re.compile(r"[\\*_~`|<>\[\]#@:]|^[-+]|(?<=\d)\.")
_CONTROL_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_BLANK_PATTERN = re.compile("[\\s\u115f\u1160\u2800\u3164\uffa0\U0001d159]+")
"""Whitespace, and the letters and symbols that render as whitespace."""
_VARIABLE_WIDTH_PATTERN = re.compile("[^A-Za-z0-9À-ÖØ-öø-ž]")
_ZERO_WIDTH_CATEGORIES = {"Cf", "Cn", "Me", "Mn"}
"""Unicode's categories for formatting, unassigned code points and combining marks."""
_RIGHT_TO_LEFT_CLASSES = {"R", "AL", "AN"}
_HOMOGLYPHS = str.maketrans(
    "АВЕІЈКМНОРЅСТХԜаеіјорѕсухԝΑΒΕΖΗΙΚΜΝΟΡΤΥΧιο",
    "ABEIJKMHOPSCTXWaeijopscyxwABEZHIKMNOPTYXio",
)


def escape_name(name: str) -> str:
    """Return `name` without active Markdown, links or mentions, or "Nameless" if it is blank."""
    name = _BLANK_PATTERN.sub(" ", _CONTROL_PATTERN.sub("", name)).strip()
    if not _normalize_name(name):
        return _("Nameless")
    text = _MARKUP_PATTERN.sub(r"\\\g<0>", name).replace("@", "@\u200b")
    if not name.isascii() and _RIGHT_TO_LEFT_CLASSES.intersection(
        map(unicodedata.bidirectional, name)
    ):
        # Without isolation, the bidirectional algorithm reorders a Hebrew or Arabic name and
        # adjacent numbers.
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text


def unescape_name(escaped_name: str) -> str:
    """Return a result of `escape_name` without its backslashes, for text that is not Markdown."""
    return re.sub(r"\\(.)", r"\1", escaped_name)


def truncate_name(name: str, max_length: int) -> str:
    return name if len(name) <= max_length else name[: max_length - 1] + "…"


def format_channel_name(guild: discord.Guild | None, channel_id: int) -> str:
    """Return the channel's name if the bot knows it, else a mention.

    The name is preferred because some clients do not render mentions in embeds. Discord replaces
    the name of a channel that the bot cannot view with a placeholder.
    """
    channel = guild.get_channel_or_thread(channel_id) if guild else None
    if channel and (
        isinstance(channel, discord.Thread)
        or channel.permissions_for(channel.guild.me).view_channel
    ):
        return f"#{escape_name(channel.name)}"
    return f"<#{channel_id}>"


def make_names_unique(names: Iterable[str]) -> list[str]:
    """Return `names` with a number appended to duplicates and lookalikes, as in "Anna (2)"."""
    keyed_names = [(name, _normalize_name(name)) for name in names]
    reserved = {key for _name, key in keyed_names}
    seen: set[str] = set()
    result = []
    for name, key in keyed_names:
        suffix = ""
        if key in seen:
            suffix = next(
                f"({number})" for number in count(2) if f"{key}({number})" not in reserved
            )
            reserved.add(key + suffix)
        seen.add(key)
        result.append(f"{name} {suffix}" if suffix else name)
    return result


def shorten_names(names: Sequence[str], width: int) -> list[str]:
    """Return a unique abbreviation of at most `width` (2 or more) characters for each name.

    Every character is one column wide in any font. No abbreviation is a prefix of another name:
    next to Jan and Jana, Janine becomes "Jae", not "Jan".
    """
    spellings = [
        _VARIABLE_WIDTH_PATTERN.sub("", unicodedata.normalize("NFKC", name)) for name in names
    ]
    spellings_by_prefix = defaultdict(set)
    for letters in spellings:
        for length in range(1, width + 1):
            spellings_by_prefix[letters[:length].casefold()].add(letters.casefold())
    full_names = {name.casefold() for name in names}
    reserved: set[str] = set()

    def is_available(abbreviation: str, name: str, letters: str) -> bool:
        if abbreviation in reserved or (abbreviation in full_names and abbreviation != name):
            return False
        return abbreviation == letters or spellings_by_prefix[abbreviation] <= {letters}

    result = []
    seen: set[str] = set()
    for name, letters in zip(names, spellings, strict=True):
        folded_name = name.casefold(), letters.casefold()
        candidates = _generate_abbreviations(
            letters, width, is_duplicate=letters.casefold() in seen
        )
        result.append(
            next(
                abbreviation
                for abbreviation in candidates
                if is_available(abbreviation.casefold(), *folded_name)
            )
        )
        reserved.add(result[-1].casefold())
        seen.add(letters.casefold())
    return result


def _generate_abbreviations(letters: str, width: int, *, is_duplicate: bool) -> Iterator[str]:
    """Yield abbreviations by preference: the prefix, then with a later letter, then numbered."""
    yield letters[:width] or "P1"
    if not is_duplicate:
        yield from (letters[: width - 1] + letter for letter in reversed(letters[width:]))
    for number in map(str, count(2)):
        yield (letters or "P")[: width - len(number)] + number


def _normalize_name(name: str) -> str:
    """Return a key that is equal for names that look alike, and empty for a blank `name`."""
    letters = unicodedata.normalize("NFKC", name).translate(_HOMOGLYPHS).casefold()
    return "".join(
        letter
        for letter in _BLANK_PATTERN.sub("", letters)
        if unicodedata.category(letter) not in _ZERO_WIDTH_CATEGORIES or _is_emoji(letter)
    )


def _is_emoji(letter: str) -> bool:
    """Check by range, because `unicodedata` reports newer emojis as unassigned."""
    return "\U0001f000" <= letter <= "\U0001faff"
