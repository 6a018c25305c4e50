"""Renders score sheets as text, with Part I and Part II side by side to save height on a phone."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import zip_longest

from cogs.ui.content import format_code_block
from cogs.ui.language import N_, _, cache_by_language
from rules.games.moves import Box
from rules.games.registry import get_game_name
from rules.games.score_sheet import BONUS_THRESHOLD, BOX_INDEX, BOXES, UPPER_BOXES, Sheet
from rules.games.scorecard import Scorecard, Variant

OPEN_SYMBOL, STRUCK_SYMBOL = "·", "×"
LEFT_WIDTH, RIGHT_WIDTH = 12, 14
UPPER_BOX_COUNT = len(UPPER_BOXES)


class LabelStyle(IntEnum):
    """The context in which a box name appears. The value indexes the tuples in `BOX_NAMES`."""

    IN_TEXT = 0
    ON_BUTTON = 1


BOX_NAMES = {
    Box.ONES: (N_("Ones"), N_("1s")),
    Box.TWOS: (N_("Twos"), N_("2s")),
    Box.THREES: (N_("Threes"), N_("3s")),
    Box.FOURS: (N_("Fours"), N_("4s")),
    Box.FIVES: (N_("Fives"), N_("5s")),
    Box.SIXES: (N_("Sixes"), N_("6s")),
    Box.THREE_KIND: (N_("3 of a kind"), N_("3 alike")),
    Box.FOUR_KIND: (N_("4 of a kind"), N_("4 alike")),
    Box.FULL_HOUSE: (N_("Full house"), N_("Full house")),
    Box.SMALL_STRAIGHT: (N_("Small straight"), N_("Sm.straight")),
    Box.LARGE_STRAIGHT: (N_("Large straight"), N_("Lg.straight")),
    Box.CHANCE: (N_("Chance"), N_("Chance")),
}


def get_box_name(view: Scorecard, box: Box, style: LabelStyle = LabelStyle.IN_TEXT) -> str:
    return get_box_names(view.variant, style)[BOX_INDEX[box]]


@cache_by_language
def get_box_names(variant: Variant, style: LabelStyle) -> list[str]:
    five_kind = get_game_name(variant).title()
    return [five_kind if box is Box.FIVE_KIND else _(BOX_NAMES[box][style]) for box in BOXES]


@cache_by_language
def format_sheet(variant: Variant, sheet: Sheet) -> str:
    """Return `sheet` as a code block, in the 27 columns that fit on a phone."""
    names = get_box_names(variant, LabelStyle.ON_BUTTON)
    cells = [OPEN_SYMBOL if entry is None else entry or STRUCK_SYMBOL for entry in sheet.boxes]
    boxes = list(zip(names, cells, strict=True))
    upper_total = sheet.upper_total if sheet.bonus else f"{sheet.upper_total}/{BONUS_THRESHOLD}"
    open_bonus = _("at {threshold}", threshold=BONUS_THRESHOLD)
    bonus = sheet.bonus or (open_bonus if None in sheet.boxes[:UPPER_BOX_COUNT] else STRUCK_SYMBOL)
    left = [*boxes[:UPPER_BOX_COUNT], (_("Part I"), upper_total), (_("Bonus"), bonus)]
    extra = [(_("Extra"), sheet.extra)] if sheet.extra else []
    right = [*boxes[UPPER_BOX_COUNT:], *extra, (_("Part II"), sheet.lower_total)]
    return format_code_block(
        f"{_format_cell(left_cell, LEFT_WIDTH)}│{_format_cell(right_cell, RIGHT_WIDTH)}"
        for left_cell, right_cell in zip_longest(left, right, fillvalue=("", ""))
    )


def _format_cell(cell: Sequence[object], width: int) -> str:
    name, value = map(str, cell)
    return name + value.rjust(width - len(name))
