"""The content of a message, and helpers that format embeds and text."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import discord
from discord.utils import format_dt

from cogs.discord_internals import RowsView
from cogs.ui.components import Rows
from cogs.ui.language import strip_command_mentions

type EmbedSection = tuple[str, Sequence[str]]
"""A heading and its lines."""

DESCRIPTION_LIMIT = 4096
FIELD_LIMIT = 1024
EMBED_LIMIT = 6000

PODIUM_SIZE = 3

AMBER = 0xD99A2B
GOLD = 0xF7D117
SLATE = 0x80848E


class MessageContent(NamedTuple):
    text: str | None = None
    embed: discord.Embed | None = None
    rows: Rows = ()
    file: discord.File | None = None

    def to_send_arguments(self) -> dict[str, Any]:
        arguments = {
            "content": self.text,
            "embed": self.embed,
            "view": RowsView(self.rows) if self.rows else None,
            "file": self.file,
        }
        return {name: value for name, value in arguments.items() if value is not None}

    def to_edit_arguments(self) -> dict[str, Any]:
        return {
            "content": self.text,
            "embed": self.embed,
            "view": RowsView(self.rows),
            "attachments": [self.file] if self.file else [],
        }


def build_embed(
    title: str,
    lines: Iterable[str] = (),
    sections: Iterable[EmbedSection] = (),
    *,
    footer: str = "",
    colour: int = AMBER,
) -> discord.Embed:
    """Return an embed with `lines` as its description.

    A section that exceeds `FIELD_LIMIT` continues in further fields without a heading.
    """
    embed = discord.Embed(
        title=strip_command_mentions(title) or None,
        description=strip_command_mentions("\n".join(lines)) or None,
        colour=colour,
    )
    for heading, section_lines in sections:
        for index, chunk in enumerate(
            split_into_fields([strip_command_mentions(line) for line in section_lines])
        ):
            name = "\u200b" if index else strip_command_mentions(heading)
            embed.add_field(name=name, value=chunk, inline=False)
    return embed.set_footer(text=strip_command_mentions(footer)) if footer else embed


def format_code_block(lines: Iterable[str]) -> str:
    return "```\n" + "\n".join(lines) + "\n```"


def format_italic(line: str) -> str:
    return f"*{line}*"


def format_relative_time(timestamp: float) -> str:
    """Return markup that clients display as, for example, "in 3 minutes"."""
    return format_dt(datetime.fromtimestamp(round(timestamp), UTC), "R")


def format_time_of_day(timestamp: float) -> str:
    """Return markup that clients display as hours and minutes in the reader's time zone."""
    return format_dt(datetime.fromtimestamp(round(timestamp), UTC), "t")


def format_place(place: int) -> str:
    return "🥇🥈🥉"[place - 1] if place <= PODIUM_SIZE else f"`{place}.`"


def split_into_fields(lines: Sequence[str]) -> list[str]:
    """Join `lines` into as few field values as possible, without splitting a line."""
    chunks: list[str] = []
    for line in lines:
        if chunks and len(chunks[-1]) + 1 + len(line) <= FIELD_LIMIT:
            chunks[-1] += "\n" + line
        else:
            chunks.append(line)
    return chunks
