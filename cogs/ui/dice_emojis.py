"""Dice as application emojis, with digits as the fallback until all are uploaded."""

import asyncio
from collections.abc import Container, Mapping
from typing import Any

import discord

from cogs.ui import dice_images
from cogs.ui.dice import ALL_DICE, Colour, Die, DieState

# Fallback emojis for buttons. All have the same width, so that no button shifts.
_COLOUR_EMOJIS = dict(zip(Colour, "⚪⚫🔵🟡🟢🔴🟠", strict=True))
_STATE_EMOJIS = {DieState.HELD: "🟨", DieState.LOCKED: "✅"}


class DiceEmojis:
    def __init__(self, ids: Mapping[Die, int]) -> None:
        self.ids = ids
        self._markup = {die: f"<:{die.emoji_name}:{emoji_id}>" for die, emoji_id in ids.items()}
        self._button_emojis = {
            die: {"id": emoji_id, "name": die.emoji_name} for die, emoji_id in ids.items()
        }

    def format_dice(self, dice: list[Die]) -> str:
        if self.ids:
            return "".join([self._markup[die] for die in dice])
        return " ".join([f"`{die.label}`" for die in dice])

    def get_button_emoji(self, die: Die) -> Mapping[str, Any]:
        if self.ids:
            return self._button_emojis[die]
        return {"id": None, "name": _STATE_EMOJIS.get(die.state) or _COLOUR_EMOJIS[die.colour]}


NO_EMOJIS = DiceEmojis({})


async def upload_missing_emojis(
    bot: discord.Client, names_to_replace: Container[str] = ()
) -> DiceEmojis:
    """Upload every die that the application lacks, and return the complete set.

    Emojis in `names_to_replace` are deleted and uploaded again.
    """
    ids_by_name = {}
    for emoji in await bot.fetch_application_emojis():
        if emoji.name in names_to_replace:
            await emoji.delete()
        else:
            ids_by_name[emoji.name] = emoji.id
    for die in ALL_DICE:
        if die.emoji_name not in ids_by_name:
            image = await asyncio.to_thread(dice_images.render_die_png, die)
            emoji = await bot.create_application_emoji(name=die.emoji_name, image=image)
            ids_by_name[die.emoji_name] = emoji.id
    return DiceEmojis({die: ids_by_name[die.emoji_name] for die in ALL_DICE})
