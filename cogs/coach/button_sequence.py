"""Describes which buttons a player has to click to make a move."""

from typing import Any

from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import Component
from cogs.ui.language import _
from rules.analysis.review import normalize_move
from rules.games.moves import DieIndices, Move
from rules.games.throwing import find_die_indices, get_held_faces
from rules.table.commands import resolve_move


def format_button_sequence(
    presenter: AnyPresenter, public: PublicTable, view: Any, move: Move
) -> str:
    """Name the button that makes `move`, preceded by any dice that must be toggled first."""
    rows = [*presenter.build_buttons(public, public.table.position)]
    if presenter.has_cup(view, view.current_seat):
        rows += presenter.render_cup(public, view, view.current_seat).rows
    buttons = {_get_action(button): button for row in rows for button in row}

    def find_button_text(held_indices: DieIndices) -> str | None:
        expected_move = normalize_move(view, move)
        for action, button in buttons.items():
            parsed_move = presenter.parse_move(action, view)
            if (
                parsed_move
                and normalize_move(view, resolve_move(parsed_move, held_indices)) == expected_move
            ):
                return _format_button(button)
        return None

    held_indices = public.table.held_dice_indices
    if button := find_button_text(held_indices):
        return _("👉 Tap {button}", button=button)
    faces = get_held_faces(view.faces, getattr(move, "held_indices", ()))
    target_indices = (
        find_die_indices(view, faces, preferred_indices=(*view.locked_indices, *held_indices)) or ()
    )
    dice = " ".join(
        _format_button(buttons[f"hold-{index}"])
        for index in sorted({*target_indices} ^ {*held_indices})
    )
    return _("👉 Tap {dice}, then {button}", dice=dice, button=find_button_text(target_indices))


def _get_action(button: Component) -> str:
    return str(button["custom_id"]).rpartition(":")[2]


def _format_button(button: Component) -> str:
    emoji, label = button.get("emoji", {}), " ".join(button.get("label", "").split())
    emoji_text = f"<:{emoji['name']}:{emoji['id']}>" if emoji.get("id") else emoji.get("name", "")
    return f"{emoji_text}`{label}`" if label else emoji_text
