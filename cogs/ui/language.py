"""Translation and number formatting. Source texts are English; catalogues are in cogs/locale.

A text and its translations refer to a command by its English name, as in "Try /daily.", or as
"/{game}". The reference becomes a clickable mention if the command is registered, and its localized
name otherwise.
"""

import gettext
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from importlib.resources import files
from typing import Any

import discord
from babel import Locale, numbers
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from discord import app_commands

SOURCE_LANGUAGE = "en"
LANGUAGES = {"de": "Deutsch", "en": "English"}
RENDER_CACHE_SIZE = 2048
"""Enough for one current entry of each table, while 1,000 are in use."""

_current_language = ContextVar("current_language", default=SOURCE_LANGUAGE)
get_current_language = _current_language.get

COMMAND_PATTERN = re.compile(r"(?<![\w/}<])/([a-z]+)\b")
_GAME_COMMAND_PLACEHOLDER = "/{game}"
_MENTION_PATTERN = re.compile(r"</([a-z]+):\d+>")
_mentions_by_command: dict[str, str] = {}


@contextmanager
def use_language(language: str) -> Iterator[None]:
    token = _current_language.set(language)
    try:
        yield
    finally:
        _current_language.reset(token)


def cache_by_language[*Ts, T](function: Callable[[*Ts], T]) -> Callable[[*Ts], T]:
    """Cache the results of `function` by its arguments and the current language."""

    @lru_cache(RENDER_CACHE_SIZE)
    def call_in_language(_language: str, *arguments: *Ts) -> T:
        return function(*arguments)

    @wraps(function)
    def call_cached(*arguments: *Ts) -> T:
        return call_in_language(get_current_language(), *arguments)

    return call_cached


def _(text: str, /, **values: object) -> str:
    """Translate `text` into the current language and fill its placeholders with `values`."""
    translated = _translate_text(get_current_language(), text)
    return _fill_placeholders(translated, values) if values else translated


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    return _fill_placeholders(
        _translate_plural(get_current_language(), singular, plural, count),
        {"count": count, **values},
    )


def N_(text: str) -> str:  # noqa: N802 (the gettext convention)
    """Mark `text` for extraction. It is translated later, by `_` or by `CommandTranslator`."""
    return text


def register_command_mentions(commands: Iterable[app_commands.AppCommand]) -> None:
    """Store the mentions of `commands`, whose ids Discord assigns on registration."""
    _mentions_by_command.clear()
    _mentions_by_command.update({command.name: command.mention for command in commands})
    _translate_text.cache_clear()
    _translate_plural.cache_clear()


def strip_command_mentions(text: str) -> str:
    """Replace the command mentions in `text` with localized command names.

    Labels would show a mention's raw markup, and in embeds it is not clickable on phones.
    """
    if "</" not in text:
        return text
    return _MENTION_PATTERN.sub(
        lambda match: _format_command_name(get_current_language(), match[1]), text
    )


def format_decimal(value: float, digits: int = 1, *, signed: bool = False) -> str:
    """Format `value` with `digits` decimal places, and with a plus sign if `signed`."""
    number = f"0.{'0' * digits}" if digits else "0"
    pattern = f"{'+' if signed else ''}{number};\N{MINUS SIGN}{number}"
    rounded = round(value, digits) or 0  # Babel would keep the sign of -0.0.
    return numbers.format_decimal(rounded, pattern, get_current_language())


def format_percent(ratio: float, digits: int = 0, *, signed: bool = False) -> str:
    suffix: str = Locale.parse(get_current_language()).percent_formats[None].suffix[0]
    return format_decimal(100 * ratio, digits, signed=signed) + suffix


def get_locale_language(locale: discord.Locale) -> str | None:
    language = locale.value.partition("-")[0]
    return language if language in LANGUAGES else None


@cache
def load_translations(language: str) -> gettext.NullTranslations:
    if language == SOURCE_LANGUAGE:
        return gettext.NullTranslations()
    catalog, mo_file = Catalog(language), io.BytesIO()
    for path in (files("cogs") / "locale" / language).iterdir():
        with path.open("rb") as po_file:
            for message in filter(lambda message: message.id, read_po(po_file)):
                catalog[message.id] = message
    write_mo(mo_file, catalog)
    return gettext.GNUTranslations(io.BytesIO(mo_file.getvalue()))


@cache
def _translate_text(language: str, text: str) -> str:
    return _insert_mentions(language, load_translations(language).gettext(text))


@lru_cache
def _translate_plural(language: str, singular: str, plural: str, count: int) -> str:
    return _insert_mentions(language, load_translations(language).ngettext(singular, plural, count))


def _fill_placeholders(text: str, values: Mapping[str, object]) -> str:
    """Insert `values` last, so that a display name is never parsed as a command reference."""
    if _GAME_COMMAND_PLACEHOLDER in text:
        text = text.replace(
            _GAME_COMMAND_PLACEHOLDER, _translate_text(get_current_language(), f"/{values['game']}")
        )
    return text.format_map(values)


def _insert_mentions(language: str, text: str) -> str:
    return COMMAND_PATTERN.sub(
        lambda match: (
            _mentions_by_command.get(match[1]) or _format_command_name(language, match[1])
        ),
        text,
    )


def _format_command_name(language: str, command: str) -> str:
    return "/" + load_translations(language).gettext(command)


class CommandTranslator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContext[Any, Any],
    ) -> str | None:
        language = get_locale_language(locale)
        if language is None or language == SOURCE_LANGUAGE:
            return None
        with use_language(language):
            return strip_command_mentions(_(string.message))
