"""Validation of payloads against Discord's limits. Each function returns a list of violations."""

import re
import unicodedata
from collections import Counter

MAX_EMOJI_BYTES = 256 * 1024
USER_SELECT, CHANNEL_SELECT = 5, 8


def validate_message(body):
    """Validate the request `body` of a new or edited message."""
    embeds, rows = body.get("embeds") or [], body.get("components") or []
    violations = [
        *_validate_length("content", body.get("content"), 2000),
        *_validate_length("embeds", embeds, 10),
        *_validate_length("rows", rows, 5),
    ]
    texts = [text for embed in embeds for text in _iterate_embed_texts(embed)]
    for name, text, minimum, maximum in texts:
        violations += _validate_length(name, text, maximum, minimum)
    violations += _validate_length(
        "all embeds together", "".join(text or "" for _, text, _, _ in texts), 6000
    )
    for embed in embeds:
        violations += _validate_length("fields", embed.get("fields"), 25)
    for row in rows:
        has_menu = any(component["type"] != 2 for component in row["components"])
        violations += _validate_length("row", row["components"], 1 if has_menu else 5, minimum=1)
    components = [component for row in rows for component in row["components"]]
    for component in components:
        violations += _validate_length("custom_id", component.get("custom_id"), 100, minimum=1)
        violations += (
            _validate_button(component) if component["type"] == 2 else _validate_select(component)
        )
    return violations + _validate_unique(
        "custom_id", [component.get("custom_id") for component in components]
    )


def validate_commands(commands):
    """Validate a list of slash commands, or recursively the options of one."""
    names = [name for command in commands for name in set(_get_localizations(command, "name"))]
    violations = _validate_unique("name", names)
    for command in commands:
        for name in _get_localizations(command, "name"):
            if not re.fullmatch(r"[-_\w]{1,32}", name) or name != name.lower():
                violations.append(f"{name!r} is no name for a command or an option")
        for description in _get_localizations(command, "description"):
            violations += _validate_length(
                f"description of {command['name']}", description, 100, minimum=1
            )
        choices, options = command.get("choices") or [], command.get("options") or []
        for name in (name for choice in choices for name in _get_localizations(choice, "name")):
            violations += _validate_length("choice", name, 100, minimum=1)
        violations += _validate_length("choices", choices, 25) + _validate_length(
            "options", options, 25
        )
        violations += validate_commands(options)
    return violations


def validate_emoji(body):
    violations = [] if re.fullmatch(r"\w{2,32}", body["name"]) else [f"{body['name']!r} is no name"]
    return violations + _validate_length(
        "image in base 64", body["image"], MAX_EMOJI_BYTES * 4 // 3
    )


def _iterate_embed_texts(embed):
    yield "title", embed.get("title"), 0, 256
    yield "description", embed.get("description"), 0, 4096
    yield "footer", embed.get("footer", {}).get("text"), 0, 2048
    yield "author", embed.get("author", {}).get("name"), 0, 256
    for field in embed.get("fields", ()):
        yield "field name", field["name"].strip(), 1, 256
        yield "field value", field["value"].strip(), 1, 1024


def _validate_button(button):
    emoji = button.get("emoji")
    violations = _validate_length("label", button.get("label"), 80, minimum=0 if emoji else 1)
    if emoji and not emoji.get("id") and not _is_emoji(emoji["name"]):
        violations.append(f"{emoji['name']!r} is no emoji")
    return violations


def _is_emoji(text):
    """Approximate: an emoji is wide or has variation selector 16, unlike ⚀ and ✓."""
    return unicodedata.east_asian_width(text[0]) == "W" or "\ufe0f" in text


def _validate_select(menu):
    violations = _validate_length("placeholder", menu.get("placeholder"), 150)
    if menu["type"] in (USER_SELECT, CHANNEL_SELECT):
        return violations + _validate_length(
            "choices", range(menu.get("max_values", 1)), 25, minimum=1
        )
    options = menu["options"]
    violations += _validate_length("options", options, 25, minimum=menu.get("max_values", 1))
    chosen = [option for option in options if option.get("default")]
    violations += _validate_length("chosen options", chosen, menu.get("max_values", 1))
    for option in options:
        violations += _validate_length("option label", option["label"], 100, minimum=1)
        violations += _validate_length("option value", option["value"], 100, minimum=1)
    return violations + _validate_unique("option value", [option["value"] for option in options])


def _get_localizations(entry, key):
    return [entry[key], *(entry.get(f"{key}_localizations") or {}).values()]


def _validate_length(name, value, maximum, minimum=0):
    length = len(value or ())
    return (
        []
        if minimum <= length <= maximum
        else [f"{name}: length {length}, not {minimum} to {maximum}"]
    )


def _validate_unique(name, values):
    return [f"{name} {value!r} is used twice" for value, n in Counter(values).items() if n > 1]
