"""Estimates a table's height in pixels on a phone that is 390 pixels wide.

The constants are measured in the demo. tests/integration/ui/test_phone_layout.py checks the result.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from math import ceil

from cogs.ui.components import Rows

MAX_TABLE_HEIGHT = 720

FRAME_HEIGHT = 78
"""The author line and the embed's padding."""
NOTE_HEIGHT = 24
"""A mention above the embed, or Discord's note on an ephemeral message."""
TITLE_HEIGHT = 27
FOOTER_MARGIN, FOOTER_SCALE = 9, 0.81
LINE_HEIGHT = 19.3
EMOJI_LINE_EXTRA_HEIGHT = 2.5
CODE_BLOCK_PADDING = 17
HEADING_MARGIN = 11
PARAGRAPH_MARGIN = 8
BUTTON_LINE_HEIGHT = 40

TEXT_WIDTH = 270
QUOTE_INDENT = 16
CHARACTER_WIDTH = 6.9
EMOJI_WIDTH_CHARACTERS = 3
BUTTON_LINE_CHARACTERS = 44
BUTTON_PADDING_CHARACTERS = 4.5

_FONT_SCALES = {"### ": 1.2, "## ": 1.4}
_EMOJI_PATTERN = re.compile("<:\\w+:\\d+>|[\u2700-\u2793\U0001f300-\U0001faff]\ufe0f?")
_MARKUP_PATTERN = re.compile(r"[*`\\]")
_TIMESTAMP_PATTERN = re.compile(r"<t:\d+:\w>")


def estimate_text_height(lines: Iterable[str]) -> float:
    return sum(map(_estimate_line_height, lines))


def estimate_footer_height(footer: str) -> float:
    return FOOTER_MARGIN + FOOTER_SCALE * LINE_HEIGHT * ceil(
        len(footer) * CHARACTER_WIDTH * FOOTER_SCALE / TEXT_WIDTH
    )


def estimate_buttons_height(rows: Rows) -> float:
    widths = (
        sum([len(button.get("label", "")) + BUTTON_PADDING_CHARACTERS for button in row])
        for row in rows
    )
    return BUTTON_LINE_HEIGHT * sum([ceil(width / BUTTON_LINE_CHARACTERS) for width in widths])


@lru_cache(maxsize=4096)
def _estimate_line_height(line: str) -> float:
    if not line:
        return PARAGRAPH_MARGIN
    if line.startswith("```"):
        return CODE_BLOCK_PADDING + LINE_HEIGHT * (line.count("\n") - 1)
    indent = QUOTE_INDENT * line.startswith("> ")
    line = line.removeprefix("> ")
    prefix = next(filter(line.startswith, _FONT_SCALES), "")
    text = _TIMESTAMP_PATTERN.sub("00:00 AM", line.removeprefix(prefix))
    text, emoji_count = _EMOJI_PATTERN.subn("x" * EMOJI_WIDTH_CHARACTERS, text)
    scale = _FONT_SCALES.get(prefix, 1)
    character_count = len(_MARKUP_PATTERN.sub("", text)) - text.count("-") / 2
    width = character_count * CHARACTER_WIDTH * scale
    height = LINE_HEIGHT * scale * max(1, ceil(width / (TEXT_WIDTH - indent)))
    return height + HEADING_MARGIN * (scale > 1) + EMOJI_LINE_EXTRA_HEIGHT * bool(emoji_count)
