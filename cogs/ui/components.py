"""Buttons and select menus as the plain dicts that Discord receives.

Building two dozen `ui.Button` objects instead would add about 50 % to the CPU time of a click.
"""

from collections.abc import Container, Mapping, Sequence
from itertools import batched
from typing import Any

import discord

from cogs.ui.language import strip_command_mentions

type Component = dict[str, Any]
type Rows = Sequence[Sequence[Component]]

MAX_ROW_LENGTH = 5
MAX_SELECT_OPTIONS = 25

BLUE: int = discord.ButtonStyle.primary.value
GREY: int = discord.ButtonStyle.secondary.value
GREEN: int = discord.ButtonStyle.success.value
RED: int = discord.ButtonStyle.danger.value

_BUTTON_TYPE: int = discord.ComponentType.button.value


def build_button(
    custom_id: str,
    label: str,
    style: int = GREY,
    enabled: bool = True,
    emoji: Mapping[str, Any] | None = None,
) -> Component:
    component = {
        "type": _BUTTON_TYPE,
        "style": style,
        "disabled": not enabled,
        "custom_id": custom_id,
    }
    if label:
        component["label"] = strip_command_mentions(label)
    if emoji:
        component["emoji"] = emoji
    return component


def pad_number(digits: int, number: int | str) -> str:
    """Pad `number` to the width of `digits` digits; "" becomes a dash.

    The result must not start a label, because leading whitespace is stripped.
    """
    return (str(number) or "\N{FIGURE DASH}").rjust(digits, "\N{FIGURE SPACE}")


def build_select(
    custom_id: str,
    placeholder: str,
    options: Mapping[str, str],
    selected_values: Container[str] = (),
    *,
    allows_multiple: bool = False,
) -> Component:
    """Return a select menu. `options` maps each value to its label."""
    return {
        "type": discord.ComponentType.select.value,
        "custom_id": custom_id,
        "placeholder": strip_command_mentions(placeholder),
        "min_values": 0 if allows_multiple else 1,
        "max_values": len(options) if allows_multiple else 1,
        "options": [
            {
                "label": strip_command_mentions(label),
                "value": value,
                "default": value in selected_values,
            }
            for value, label in options.items()
        ],
    }


def build_user_select(custom_id: str, placeholder: str, max_values: int) -> Component:
    return {
        "type": discord.ComponentType.user_select.value,
        "custom_id": custom_id,
        "placeholder": placeholder,
        "min_values": 1,
        "max_values": max_values,
    }


def build_channel_select(custom_id: str, placeholder: str) -> Component:
    """Return a select menu that Discord fills with the guild's text and announcement channels."""
    return {
        "type": discord.ComponentType.channel_select.value,
        "custom_id": custom_id,
        "placeholder": placeholder,
        "channel_types": [discord.ChannelType.text.value, discord.ChannelType.news.value],
    }


def split_into_rows(buttons: Sequence[Component]) -> list[Sequence[Component]]:
    return [list(row) for row in batched(buttons, MAX_ROW_LENGTH, strict=False)]


def build_pagination_rows(id_prefix: str, page: int, page_count: int) -> list[list[Component]]:
    """Return a row of previous and next buttons, or no row if `page_count` is less than 2.

    Each custom id is `id_prefix` followed by the zero-based index of the target page.
    """
    if page_count < 2:
        return []
    previous_button = build_button(f"{id_prefix}{page - 1}#back", "◀", enabled=page > 0)
    indicator = build_button(f"{id_prefix}{page}#here", f"{page + 1} / {page_count}", enabled=False)
    next_button = build_button(f"{id_prefix}{page + 1}#next", "▶", enabled=page + 1 < page_count)
    return [[previous_button, indicator, next_button]]


def get_custom_ids(message: discord.Message) -> list[str]:
    rows: Any = message.components
    return [component.custom_id or "" for row in rows for component in row.children]
