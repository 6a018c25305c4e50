"""Parsers for rendered messages: button actions, dice labels and deadlines."""

import re

from cogs.ui.dice import ALL_DICE
from rules.games.moves import Claim, Score

LABELS_BY_EMOJI_NAME = {die.emoji_name: die.label for die in ALL_DICE}
SUFFIXES_BY_EMOJI = {"🟨": " •", "✅": " ✓"}


def get_move_action(move):
    match move:
        case Score(box):
            return f"box-{box}"
        case Claim(value):
            return f"claim-{value}"
    return re.sub(r"\B([A-Z])", r"-\1", type(move).__name__).lower()


def get_die_label(button):
    """Return the die on `button` as text: "4", "4 •" if it is held, or "4 ✓" if it is locked."""
    emoji_name = button["emoji"]["name"]
    if emoji_name in LABELS_BY_EMOJI_NAME:
        return LABELS_BY_EMOJI_NAME[emoji_name]
    return button["label"] + SUFFIXES_BY_EMOJI.get(emoji_name, "")


def parse_deadline(message):
    return int(re.search(r"<t:(\d+):R>", message.text)[1])


def replace_dice_emojis(text):
    """Return `text` with each die emoji as its face in brackets."""
    return re.sub(r"<:[a-z]+(\d)[a-z]:\d+>", r"[\1]", text)


def get_attachment_description(message):
    [attachment] = message.stored.attachments
    return attachment["description"]
