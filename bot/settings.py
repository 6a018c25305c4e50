"""The operator's settings, from the environment or a .env file."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import click
import platformdirs
from dotenv import dotenv_values
from dotenv.parser import parse_stream
from dotenv.variables import Variable, parse_variables

from data.backup_directory import BackupDirectory
from data.data_directory import DataDirectory

ENV_FILE = Path(".env")
ENCODING = "utf-8-sig"
PREFIX = "WIRTSHAUS_"
PREFIXED_NAMES = ("WIRTSHAUS_DATA_DIR", "WIRTSHAUS_BACKUP_DIR", "WIRTSHAUS_LANGUAGE")
VARIABLE_NAMES = ("DISCORD_TOKEN", *PREFIXED_NAMES)
MISSPELLING_SIMILARITY = 0.85


@dataclass(frozen=True)
class Settings:
    token: str | None = field(repr=False)
    data_dir: Path
    backup_dir: Path | None
    language: str

    @property
    def data_directory(self) -> DataDirectory:
        backup_dir = self.backup_dir or self.data_dir / "backups"
        return DataDirectory(self.data_dir.absolute(), BackupDirectory(backup_dir.absolute()))

    @property
    def solutions_dir(self) -> Path:
        return self.data_dir / "wirt"


def load_settings() -> Settings:
    """Read the environment, which overrides .env. Raise `click.ClickException` for bad input."""
    try:
        _validate_env_file(ENV_FILE)
        file_values = _normalize_values(dotenv_values(ENV_FILE, encoding=ENCODING))
    except UnicodeError:
        raise click.ClickException(".env is not UTF-8. Save it again as UTF-8.") from None
    except OSError as error:
        raise click.ClickException(f"Cannot read .env: {error.strerror}.") from None
    values = file_values | _normalize_values(os.environ)
    for name in values.keys() - VARIABLE_NAMES:
        is_misspelled = get_close_matches(name, PREFIXED_NAMES, cutoff=MISSPELLING_SIMILARITY)
        if is_misspelled or (name in file_values and name.startswith(PREFIX)):
            raise click.ClickException(
                f"{name} is not a setting. The settings are {', '.join(VARIABLE_NAMES)}."
            )
    return Settings(
        token=_parse_token(values.get("DISCORD_TOKEN")),
        data_dir=_parse_directory(values, "WIRTSHAUS_DATA_DIR")
        or platformdirs.user_data_path("wirtshaus", appauthor=False),
        backup_dir=_parse_directory(values, "WIRTSHAUS_BACKUP_DIR"),
        language=_parse_language(values.get("WIRTSHAUS_LANGUAGE", "de")),
    )


def expand_home(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:
        raise click.ClickException(
            f"Cannot find {path}: {path.parts[0]} is not a home directory."
        ) from None


def get_missing_token_advice() -> str:
    """Return instructions for setting the token.

    Editors and file managers may add an extension to .env, or drop its dot.
    """
    for name in (".env.txt", ".env.rtf", "env", "env.txt"):
        if Path(name).is_file():
            return f"There is a file {name} here, which is not read. Rename it to .env."
    if ENV_FILE.is_file():
        return "Put your bot's token into .env, after DISCORD_TOKEN=."
    return "Copy .env.example to .env, and put your bot's token there."


def _normalize_values(raw_values: Mapping[str, str | None]) -> dict[str, str]:
    """Return the non-empty `raw_values` by upper-case name, without quotes and spaces around them.

    Docker and systemd pass those as part of the value.
    """
    return {
        name.upper(): value
        for name, raw_value in raw_values.items()
        if (value := (raw_value or "").strip().strip("\"'“”„").strip())
    }


def _parse_token(token: str | None) -> str | None:
    if token is not None and not re.fullmatch(r"[!-~]+", token := token.removeprefix("Bot ")):
        raise click.ClickException(
            "DISCORD_TOKEN holds a space or an invalid character. Copy it again."
        )
    return token


def _parse_directory(values: Mapping[str, str], name: str) -> Path | None:
    if (text := values.get(name)) is None:
        return None
    if re.search(r"[\x00-\x1f]", text):
        raise click.ClickException(
            f"{name} holds a control character: between double quotes, \\n and \\t "
            "are escapes. Leave the quotes out."
        )
    if variable := re.search(r"\$[{(]?[A-Za-z_][\w:]*[})]?|%[A-Za-z_]\w*%", text):
        raise click.ClickException(
            f"{name} holds {variable[0]}, which is not expanded. Write the full path, "
            "or start it with ~ for your home directory."
        )
    try:
        os.fsencode(text)
    except UnicodeEncodeError as error:
        raise click.ClickException(
            f"{name} holds a character that the system's encoding, {error.encoding}, lacks. "
            "Use a UTF-8 locale, or another directory."
        ) from None
    return expand_home(Path(text))


def _parse_language(text: str) -> str:
    language = re.split(r"[-_]", text.lower())[0]
    if language not in ("de", "en"):
        raise click.ClickException("WIRTSHAUS_LANGUAGE must be de or en.")
    return language


def _validate_env_file(path: Path) -> None:
    """Raise `click.ClickException` for a malformed, conflicting or unexpandable line.

    An ignored line could select another data directory, which would look as if all games were lost.
    """
    if not path.is_file():
        return
    with path.open(encoding=ENCODING) as file:
        lines = list(parse_stream(file))
    settings_values: dict[str, str] = {}
    defined_names = set(os.environ)
    for line in lines:
        location = f"Line {line.original.line} of .env"
        if line.error or (line.key and line.value is None):
            raise click.ClickException(f"{location} is not NAME=value, or lacks a quote.")
        name, value = line.key or "", line.value or ""
        if name.upper() in VARIABLE_NAMES:
            if settings_values.get(name.upper(), "") not in ("", value):
                raise click.ClickException(f"{location} sets {name} again. Keep only one line.")
            if undefined_name := _find_undefined_variable(value, defined_names):
                raise click.ClickException(
                    f"{location} uses ${{{undefined_name}}}, which is not set."
                )
            settings_values[name.upper()] = value
        defined_names.add(name)


def _find_undefined_variable(value: str, defined_names: set[str]) -> str | None:
    """Return the first variable in `value` that has no default and is not in `defined_names`.

    python-dotenv would replace it with an empty string.
    """
    for part in parse_variables(value):
        if isinstance(part, Variable) and part.default is None and part.name not in defined_names:
            return part.name
    return None
