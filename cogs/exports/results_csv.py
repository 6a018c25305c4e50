"""Exports a guild's results as CSV, for spreadsheets or for programs."""

import asyncio
import codecs
import csv
import io
import re
from collections.abc import AsyncIterable, Iterable
from datetime import datetime, tzinfo
from enum import StrEnum

from cogs.ui.attachments import Document
from data.results_export import ResultRow

FILE_NAME = "wirtshaus-results.csv"
PLAIN_FILE_NAME = "wirtshaus-results-plain.csv"
COLUMNS = (
    *("finished", "game", "name", "user_id", "people", "outcome", "points", "rounds", "list"),
    *("rating", "place", "sequence", "table_id", "mode", "pace", "level", "rules", "switches"),
    *("daily_day", "lost_halves", "schock_aus"),
)
BOOLEAN_LITERALS = ("true", "false", "wahr", "falsch")

# Spreadsheets in Asian locales also accept the full-width forms of these four characters.
_FORMULA = r"""(?=['"\s]*[-=+@\uff0d\uff1d\uff0b\uff20])"""
FORMULA_AT_START = re.compile(f"^{_FORMULA}")
FORMULA_AFTER_DELIMITER = re.compile(rf"(?<=[,;\t\r\n]){_FORMULA}")
"""Matches where a spreadsheet that assumes another delimiter would start a cell inside a name."""


class Dialect(StrEnum):
    """The CSV format: German spreadsheets use semicolons as delimiters, English ones commas."""

    GERMAN = "german"
    ENGLISH = "english"
    PLAIN = "plain"
    """For programs: commas, bare ids, ISO 8601 times and no byte order mark."""


async def build_document(
    batches: AsyncIterable[list[ResultRow]], dialect: Dialect, zone: tzinfo
) -> Document[bytes]:
    """Encode `batches` as CSV in `dialect`, with times in `zone`.

    Each record is a whole batch, since handling a list of a million lines would hold the GIL.
    """
    header = encode_rows([COLUMNS], dialect)
    if dialect is not Dialect.PLAIN:
        header = codecs.BOM_UTF8 + header  # without a BOM, Excel misreads umlauts
    chunks = []
    async for batch in batches:
        cell_rows = (_build_cells(row, dialect, zone) for row in batch)
        chunks.append(await asyncio.to_thread(encode_rows, cell_rows, dialect))
    file_name = PLAIN_FILE_NAME if dialect is Dialect.PLAIN else FILE_NAME
    return Document(file_name, chunks, lambda records: (header, *records))


def encode_rows(rows: Iterable[Iterable[object]], dialect: Dialect) -> bytes:
    buffer = io.StringIO()
    delimiter = ";" if dialect is Dialect.GERMAN else ","
    # All text is quoted, since a spreadsheet may split at both delimiters.
    csv.writer(buffer, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return buffer.getvalue().encode()


def _build_cells(row: ResultRow, dialect: Dialect, zone: tzinfo) -> list[object]:
    cells = row._asdict()
    finished_at = datetime.fromtimestamp(row.finished_at, zone)
    name = FORMULA_AFTER_DELIMITER.sub("'", row.name)
    if dialect is Dialect.PLAIN:
        cells["finished"] = finished_at.isoformat(timespec="seconds")
        cells["name"] = FORMULA_AT_START.sub("'", name)
    else:
        cells["finished"] = finished_at.strftime("%Y-%m-%d %H:%M")
        cells["name"] = escape_as_text(name)
        cells["user_id"] = escape_as_text(str(row.user_id))
        cells["table_id"] = escape_as_text(str(row.table_id))
    return [cells[column] for column in COLUMNS]


def escape_as_text(cell: str) -> str:
    """Return `cell` in the form ="007" if a spreadsheet could read it as anything but text.

    That form is displayed literally, and is not converted to a number, a date or a formula.
    """
    has_digit = any(character.isdigit() for character in cell)
    if cell[:1].isalpha() and not has_digit and cell.casefold() not in BOOLEAN_LITERALS:
        return cell
    return '="{}"'.format(cell.replace('"', '""'))
