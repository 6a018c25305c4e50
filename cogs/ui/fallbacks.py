"""Simplified versions of a message, for content that is too long or that Discord rejects."""

import re
from collections.abc import Callable

import discord

from cogs.ui.components import MAX_ROW_LENGTH, Component
from cogs.ui.content import DESCRIPTION_LIMIT, EMBED_LIMIT, FIELD_LIMIT, MessageContent
from cogs.ui.dice import ALL_DICE
from cogs.ui.dice_emojis import NO_EMOJIS

TEXT_LIMIT = 2000
TITLE_LIMIT = 256
FOOTER_LIMIT = 2048
LABEL_LIMIT = 80
MAX_FIELDS = 25
MAX_ROWS = 5

_EMOJI_PATTERN = re.compile(r"<a?:(\w+):\d+>")
_EMOJI_BOUNDARY_PATTERN = re.compile(r"(?<=\d>)(?=<a?:)")
_DICE_BY_EMOJI_NAME = {die.emoji_name: die for die in ALL_DICE}
_LABELS_BY_EMOJI_NAME = {name: die.label for name, die in _DICE_BY_EMOJI_NAME.items()}


def fit_to_limits(content: MessageContent) -> MessageContent:
    """Return `content` within Discord's length limits.

    Emoji markup takes the most characters, so it is replaced before any text is truncated.
    """
    if _is_within_limits(content):
        return content
    content = replace_emojis_with_digits(content)
    return content if _is_within_limits(content) else _truncate_to_limits(content)


def replace_emojis_with_digits(content: MessageContent) -> MessageContent:

    def replace_emojis(text: str, _limit: int = 0) -> str:
        spaced = _EMOJI_BOUNDARY_PATTERN.sub(" ", text)  # Keeps adjacent code spans apart.
        return _EMOJI_PATTERN.sub(
            lambda emoji: f"`{_LABELS_BY_EMOJI_NAME.get(emoji[1], '·')}`", spaced
        )

    return content._replace(
        text=content.text and replace_emojis(content.text),
        embed=content.embed and _transform_embed(content.embed, replace_emojis),
        rows=[list(map(_replace_button_emoji, row)) for row in content.rows],
    )


def to_plain_text(content: MessageContent) -> MessageContent:
    """Return the last fallback: no embed, file or custom emoji, and buttons with only labels."""
    rows = [list(map(_to_text_button, row[:MAX_ROW_LENGTH])) for row in content.rows if row]
    content = replace_emojis_with_digits(content)
    parts = [content.text]
    if embed := content.embed:
        fields = [part for field in embed.fields for part in (field.name, field.value)]
        parts += [embed.title, embed.description, *fields, embed.footer.text]
    return MessageContent(
        _truncate_text("\n".join(filter(None, parts)), TEXT_LIMIT) or "…", rows=rows[:MAX_ROWS]
    )


def get_custom_emoji_name(component: Component) -> str | None:
    emoji = component.get("emoji")
    return emoji["name"] if emoji and emoji.get("id") else None


def _replace_button_emoji(component: Component) -> Component:
    if (name := get_custom_emoji_name(component)) is None:
        return component
    if (die := _DICE_BY_EMOJI_NAME.get(name)) is None:
        return _to_text_button(component)
    return component | {"label": str(die.face or "?"), "emoji": NO_EMOJIS.get_button_emoji(die)}


def _to_text_button(component: Component) -> Component:
    if "style" not in component:  # A select menu.
        return component
    emoji = component.get("emoji", {}).get("name", "")
    label = (component.get("label") or "").strip() or _LABELS_BY_EMOJI_NAME.get(emoji, emoji) or "·"
    without_emoji = {key: value for key, value in component.items() if key != "emoji"}
    return without_emoji | {"label": _truncate_text(label, LABEL_LIMIT)}


def _is_within_limits(content: MessageContent) -> bool:
    if len(content.text or "") > TEXT_LIMIT:
        return False
    if (embed := content.embed) is None:
        return True
    fields = embed.fields
    return (
        len(embed) <= EMBED_LIMIT
        and len(embed.title or "") <= TITLE_LIMIT
        and len(embed.description or "") <= DESCRIPTION_LIMIT
        and len(embed.footer.text or "") <= FOOTER_LIMIT
        and len(fields) <= MAX_FIELDS
        and all(len(field.name or "") <= TITLE_LIMIT for field in fields)
        and all(len(field.value or "") <= FIELD_LIMIT for field in fields)
    )


def _truncate_to_limits(content: MessageContent) -> MessageContent:
    embed = content.embed and _transform_embed(content.embed, _truncate_text)
    # A table's embed lists past events first and the next action last, so leading fields are
    # dropped.
    while embed and embed.fields and (len(embed) > EMBED_LIMIT or len(embed.fields) > MAX_FIELDS):
        embed.remove_field(0)
    if embed and len(embed) > EMBED_LIMIT:
        embed.remove_footer()
    return content._replace(
        text=content.text and _truncate_text(content.text, TEXT_LIMIT), embed=embed
    )


def _transform_embed(embed: discord.Embed, transform: Callable[[str, int], str]) -> discord.Embed:
    """Return a copy of `embed` with each text replaced by `transform(text, limit)`."""
    copy = discord.Embed.from_dict(embed.to_dict() | {"fields": []})
    copy.title = embed.title and transform(embed.title, TITLE_LIMIT)
    copy.description = embed.description and transform(embed.description, DESCRIPTION_LIMIT)
    for field in embed.fields:
        name = transform(field.name or "", TITLE_LIMIT)
        copy.add_field(name=name, value=transform(field.value or "", FIELD_LIMIT), inline=False)
    footer = embed.footer.text
    return copy.set_footer(text=transform(footer, FOOTER_LIMIT)) if footer else copy


def _truncate_text(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    prefix = text[: limit - len("…```")]
    return prefix + ("…```" if prefix.count("```") % 2 else "…")
