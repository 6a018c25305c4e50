"""The input for rendering a table: its state without hidden information, and display names."""

from collections.abc import Mapping
from typing import Any

from cogs.ui import names
from cogs.ui.components import GREY, Component, build_button
from cogs.ui.dice_emojis import DiceEmojis
from cogs.ui.language import _, cache_by_language
from rules.table.state import DELETED_USER_ID, WIRT_USER_ID, Table
from rules.wirt.advisor import Level

WIRT_NAMES = {Level.WIRT: "Wirt", Level.AZUBI: "Azubi", Level.STAMMGAST: "Stammgast"}
MAX_SHORT_NAME_LENGTH = 12


class PublicTable:
    def __init__(self, table: Table, emojis: DiceEmojis, tag_width: int) -> None:
        """Hide the secrets of `table`, and compute the display names of its seats.

        `names` and `short_names` are escaped. `tags` are abbreviations of at most `tag_width`
        characters for the columns of a code block.
        """
        self.table = table.hide_secrets()
        self.emojis = emojis
        occupants = tuple([(seat.user_id, seat.name) for seat in table.seats])
        self.names, self.short_names, self.tags = _build_display_names(
            occupants, table.config.level, tag_width
        )
        self._prefix = build_custom_id(table, "")

    def build_button(
        self,
        action: str,
        label: str,
        style: int = GREY,
        enabled: bool = True,
        emoji: Mapping[str, Any] | None = None,
    ) -> Component:
        return build_button(self._prefix + action, label, style, enabled, emoji)

    def build_menu_button(self) -> Component:
        return self.build_button("menu", _("Menu"))

    def format_headline(self) -> str:
        name = self.names[self.table.position.current_seat]
        return f"### {_('**{name}** is up', name=name)}"

    def is_wirt(self, seat: int) -> bool:
        """Return whether the Wirt himself has `seat`, as opposed to the Azubi or the Stammgast."""
        table = self.table
        return table.seats[seat].user_id == WIRT_USER_ID and table.config.level is Level.WIRT

    def _format_tagged_name(self, seat: int) -> str:
        """Return the short name of `seat`, prefixed with its tag unless it starts with the tag."""
        name, tag = self.short_names[seat], self.tags[seat]
        return name if name.startswith(tag) else f"`{tag}`\N{NO-BREAK SPACE}{name}"

    def render_legend(self) -> list[str]:
        """Return a line that maps tags to names, or no line if every tag is a name's prefix."""
        tagged_names = map(self._format_tagged_name, range(len(self.tags)))
        entries = [name for name in tagged_names if name not in self.short_names]
        return [" · ".join(entries)] if entries else []


def build_custom_id(table: Table, action: str) -> str:
    return f"{table.game}:{table.id}:{table.ply}:{action}"


@cache_by_language
def _build_display_names(
    occupants: tuple[tuple[int, str], ...], level: Level, tag_width: int
) -> list[list[str]]:
    """Return the full names, the short names and the tags, each in seat order."""
    reserved_names = {WIRT_USER_ID: WIRT_NAMES[level], DELETED_USER_ID: _("Former guest")}
    # The Wirt comes first, so that a member with the same name gets the numeric suffix.
    order = sorted(range(len(occupants)), key=lambda seat: occupants[seat][0] != WIRT_USER_ID)
    raw_names = [reserved_names.get(*occupants[seat]) for seat in order]
    full_names = names.make_names_unique(map(names.escape_name, raw_names))
    short_names = names.make_names_unique(
        names.escape_name(names.truncate_name(name, MAX_SHORT_NAME_LENGTH)) for name in raw_names
    )
    indices = [order.index(seat) for seat in range(len(occupants))]
    tags = names.shorten_names(raw_names, tag_width)
    return [[labels[index] for index in indices] for labels in (full_names, short_names, tags)]
