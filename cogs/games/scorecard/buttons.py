"""The button rows of Kniffel and Knobel: open boxes at the top, dice and Roll at the bottom."""

from collections.abc import Sequence

from cogs.games import throws
from cogs.games.scorecard.sheet import LabelStyle, get_box_names
from cogs.table.views.height import BUTTON_LINE_CHARACTERS, BUTTON_PADDING_CHARACTERS
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import (
    GREEN,
    GREY,
    MAX_ROW_LENGTH,
    RED,
    Component,
    Rows,
    pad_number,
    split_into_rows,
)
from cogs.ui.dice import Colour
from rules.games import hold_suggestions
from rules.games.score_sheet import BOXES
from rules.games.scorecard import Scorecard

BOX_ACTIONS = [f"box-{box}" for box in BOXES]
NO_PREVIEW: Sequence[int | str] = ("",) * len(BOXES)

MAX_BOX_ROWS = 3


def build_rows(
    public: PublicTable,
    view: Scorecard,
    colours: Sequence[Colour],
    utility_buttons: list[Component],
) -> Rows:
    hold_buttons = throws.build_hold_buttons(public, view, colours)
    roll_buttons = throws.build_roll_buttons(
        public, view, hold_suggestions.suggest_scorecard_holds(view)
    )
    box_rows = _pack_rows([*_build_box_buttons(public, view), *utility_buttons])
    return [
        *box_rows,
        hold_buttons[:MAX_ROW_LENGTH],
        [*hold_buttons[MAX_ROW_LENGTH:], *roll_buttons],
    ]


def _build_box_buttons(public: PublicTable, view: Scorecard) -> list[Component]:
    has_rolled = bool(view.throws)
    shows_preview = has_rolled and public.table.seats[view.current_seat].shows_score_preview
    previews = view.score_all_boxes() if shows_preview else NO_PREVIEW
    names = get_box_names(view.variant, LabelStyle.ON_BUTTON)
    return [
        public.build_button(
            action, f"{name} {pad_number(2, points)}", _get_box_style(points), has_rolled
        )
        for action, name, entry, points in zip(
            BOX_ACTIONS, names, view.sheet.boxes, previews, strict=True
        )
        if entry is None
    ]


def _get_box_style(preview: int | str) -> int:
    return GREY if preview == "" else GREEN if preview else RED


def _pack_rows(buttons: list[Component]) -> Rows:
    """Split `buttons` into rows that end where a phone wraps, to minimise the total height."""
    lines: list[list[Component]] = []
    remaining_width = 0.0
    for button in buttons:
        width = len(button["label"]) + BUTTON_PADDING_CHARACTERS
        if width > remaining_width:
            lines.append([])
            remaining_width = BUTTON_LINE_CHARACTERS
        lines[-1].append(button)
        remaining_width -= width
    rows = [lines[0]]
    for line in lines[1:]:
        if len(rows[-1]) + len(line) <= MAX_ROW_LENGTH:
            rows[-1] += line
        else:
            rows.append(line)
    return rows if len(rows) <= MAX_BOX_ROWS else split_into_rows(buttons)
