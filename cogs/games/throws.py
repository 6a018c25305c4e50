"""Texts and buttons for throws and holds, shared by Kniffel, Knobel and Schocken."""

import re
from collections.abc import Sequence
from itertools import pairwise

from cogs.table.views.public_table import PublicTable
from cogs.ui.components import BLUE, GREY, MAX_ROW_LENGTH, Component, pad_number
from cogs.ui.content import format_italic
from cogs.ui.dice import Colour, Die, DieState, format_faces
from cogs.ui.language import _, cache_by_language
from rules.games import hold_suggestions
from rules.games.base import HIDDEN, Faces
from rules.games.moves import DieIndices, Roll
from rules.games.throwing import Throw, ThrowingGame, find_die_indices, get_held_faces
from rules.table.commands import WithHeldDice

DEFAULT_COLOURS = (Colour.WHITE,) * 6
COVERED_DIE = "❔"
KEEP_SYMBOL = "📌"
KEEP_ACTION_PATTERN = re.compile("keep-([1-6]+)")


def parse_roll(action: str, view: ThrowingGame) -> Roll | WithHeldDice | None:
    """Return the move for the action `roll` or `keep-<faces>`, or None if `action` is invalid."""
    if action == "roll":
        return WithHeldDice(Roll)
    match = KEEP_ACTION_PATTERN.fullmatch(action)
    if not match:
        return None
    held_indices = find_die_indices(view, tuple(map(int, match[1])), view.held_indices)
    return None if held_indices is None else Roll(held_indices)


def select_visible_throws(
    public: PublicTable, seat: int, throws: tuple[Throw, ...]
) -> tuple[Throw, ...]:
    """Return all `throws` of the computer, which nobody watched, but only a human's last."""
    return throws if public.table.seats[seat].shows_every_throw else throws[-1:]


def render_throws(
    public: PublicTable, throws: tuple[Throw, ...], dice: list[Die], result: str
) -> list[str]:
    """Return the final `dice` with `result`, then a line with the earlier `throws`."""
    lines = [f"{format_dice(public, dice)} {result}"]
    return [*lines, format_italic(_format_holds(throws))] if len(throws) > 1 else lines


def format_dice(public: PublicTable, dice: list[Die]) -> str:
    """Format `dice`, with a question mark for each covered one."""
    visible_dice = [die for die in dice if die.face != HIDDEN]
    return public.emojis.format_dice(visible_dice) + COVERED_DIE * (len(dice) - len(visible_dice))


def format_throws(throws: tuple[Throw, ...]) -> str:
    """Format `throws` as digits, each followed by the dice that were held for the next."""
    last_faces = format_faces(throws[-1].faces)
    return f"{_format_holds(throws)} › {last_faces}" if len(throws) > 1 else last_faces


def _has_turned_sixes(throw: Throw, next_throw: Throw) -> bool:
    return any(throw.faces[index] != next_throw.faces[index] for index in next_throw.held_indices)


def render_headline(public: PublicTable, view: ThrowingGame, dice: list[Die]) -> list[str]:
    """Return the current player and `dice`, which the second line repeats for screen readers."""
    pictures = f" {public.emojis.format_dice(dice)}" if public.emojis.ids else ""
    faces = format_faces(die.face for die in dice) if view.throws else _("No dice yet")
    return [
        public.format_headline() + pictures,
        _("{dice} · throws left: {count}", dice=faces, count=view.throws_left),
    ]


def build_current_dice(
    public: PublicTable, view: ThrowingGame, colours: Sequence[Colour] = DEFAULT_COLOURS
) -> list[Die]:
    held_indices = public.table.held_dice_indices if view.throws_left else ()
    faces = view.faces or (HIDDEN,) * view.dice_count
    return build_dice(faces, colours, held_indices, view.locked_indices)


def build_hold_buttons(
    public: PublicTable, view: ThrowingGame, colours: Sequence[Colour] = DEFAULT_COLOURS
) -> list[Component]:
    """Return one button for each die.

    A rolled die stays enabled even if it cannot be toggled, because Discord dims disabled buttons.
    """
    return [
        public.build_button(
            f"hold-{index}",
            "" if public.emojis.ids else pad_number(1, die.face or ""),
            BLUE if die.state is DieState.HELD else GREY,
            die.face != HIDDEN,
            public.emojis.get_button_emoji(die),
        )
        for index, die in enumerate(build_current_dice(public, view, colours))
    ]


def format_hold_instruction() -> str:
    return _("Tap dice to hold. {symbol} holds and rolls.", symbol=KEEP_SYMBOL)


def build_roll_buttons(
    public: PublicTable, view: ThrowingGame, suggested_holds: list[Faces]
) -> list[Component]:
    """Return Roll and a button for each suggested hold, padded with disabled placeholders."""
    buttons = []
    for faces in suggested_holds:
        all_faces = new_faces = "".join(map(str, faces))
        for index in view.locked_indices:
            new_faces = new_faces.replace(str(view.faces[index]), "", 1)
        label = _format_keep_label(new_faces, view.dice_count)
        buttons.append(public.build_button(f"keep-{all_faces}", label))
    for index in range(len(suggested_holds), hold_suggestions.MAX_SUGGESTIONS):
        label = _format_keep_label("", view.dice_count)
        buttons.append(public.build_button(f"spare-{index}", label, GREY, False))
    can_roll = view.validate_move(Roll(public.table.held_dice_indices)) is None
    roll_button = public.build_button("roll", _("Roll"), BLUE, can_roll)
    # With a sixth die the row can wrap, and Roll has to stay in the lowest line.
    return [*buttons, roll_button] if view.dice_count > MAX_ROW_LENGTH else [roll_button, *buttons]


def build_dice(
    faces: Faces,
    colours: Sequence[Colour] = DEFAULT_COLOURS,
    held_indices: DieIndices = (),
    locked_indices: DieIndices = (),
) -> list[Die]:
    states = dict.fromkeys(held_indices, DieState.HELD)
    states |= dict.fromkeys(locked_indices, DieState.LOCKED)
    return [
        Die(face, colours[index], states.get(index, DieState.FREE))
        for index, face in enumerate(faces)
    ]


def _format_keep_label(digits: str, dice_count: int) -> str:
    """Return a label whose width depends only on `dice_count`, so that no button moves.

    Dots keep `digits` from reading as a number. With a sixth die in the row, they do not fit.
    """
    separator, gap = ("", "") if dice_count > MAX_ROW_LENGTH else ("·", "\N{PUNCTUATION SPACE}")
    max_digit_count = min(dice_count - 1, hold_suggestions.MAX_NEW_DICE)
    padding = f"\N{FIGURE SPACE}{gap}" * (max_digit_count - max(1, len(digits)))
    return KEEP_SYMBOL + padding + pad_number(1, separator.join(digits))


@cache_by_language
def _format_holds(throws: tuple[Throw, ...]) -> str:
    """Format all but the last of `throws`, each with the dice that were held for the next."""
    return " › ".join(
        f"{format_faces(throw.faces)} {_format_hold(throw, next_throw)}"
        for throw, next_throw in pairwise(throws)
    )


def _format_hold(throw: Throw, next_throw: Throw) -> str:
    dice = format_faces(get_held_faces(next_throw.faces, next_throw.held_indices))
    if _has_turned_sixes(throw, next_throw):
        return _("turns sixes, holds {dice}", dice=dice)
    return _("holds {dice}", dice=dice) if dice else _("holds nothing")
