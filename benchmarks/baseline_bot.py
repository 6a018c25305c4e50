"""The baseline bot: plain discord.py with one `View` per game, without rules or storage.

It has the intents, event filter, garbage collector settings and requests of Wirtshaus. Its argument
is a JSON file with the game name and the message templates for the table and the cup. Unless
`--untuned` follows, it also parses and answers a click with the shortcuts of `discord_internals`.
"""

import asyncio
import json
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import discord

from bot import garbage_collection
from cogs import discord_internals

UNTUNED_OPTION = "--untuned"
IS_TUNED = UNTUNED_OPTION not in sys.argv
edit_original_response: Callable[..., Awaitable[object]] = (
    discord_internals.edit_original_response
    if IS_TUNED
    else discord.Interaction.edit_original_response
)

type MessageTemplate = dict[str, Any]


class ButtonView(discord.ui.View):
    def __init__(self, game: Game, template: MessageTemplate) -> None:
        super().__init__(timeout=None)
        for number, row in enumerate(template["rows"]):
            for button in row["components"]:
                self.add_item(Button(game, button, number))


class Game:
    def __init__(self, snapshots: dict[str, Any], command: discord.Interaction) -> None:
        self.id_prefix = f"{snapshots['game']}:{command.id}:10:"
        self.embed = discord.Embed.from_dict(snapshots["table"]["embed"])
        self.view = ButtonView(self, snapshots["table"])
        self.cup = snapshots["cup"]
        self.claims = ButtonView(self, self.cup or {"rows": []})
        self.last_table_interaction = command

    async def on_click(self, interaction: discord.Interaction, action: str) -> None:
        discord_internals.pop_source_message(interaction)
        if action.startswith("claim-"):
            await interaction.response.defer()
            await asyncio.gather(
                interaction.delete_original_response(),
                edit_original_response(
                    self.last_table_interaction, embed=self.embed, view=self.view
                ),
            )
            return
        self.last_table_interaction = interaction
        if IS_TUNED:
            await discord_internals.respond_with_update(
                interaction, embed=self.embed, view=self.view
            )
        else:
            await interaction.response.edit_message(embed=self.embed, view=self.view)
        if self.cup and action in ("roll", "believe"):
            await interaction.followup.send(self.cup["text"], view=self.claims, ephemeral=True)


class Button(discord.ui.Button[ButtonView]):
    def __init__(self, game: Game, template: dict[str, Any], row: int) -> None:
        self.game, self.action = game, template["custom_id"].rpartition(":")[2]
        super().__init__(
            style=discord.ButtonStyle(template["style"]),
            label=template.get("label"),
            emoji=discord.PartialEmoji(**template["emoji"]) if "emoji" in template else None,
            custom_id=game.id_prefix + self.action,
            row=row,
        )

    async def callback(self, interaction: discord.Interaction) -> None:
        await self.game.on_click(interaction, self.action)


class BaselineBot(discord.AutoShardedClient):
    def __init__(self, snapshots: dict[str, Any]) -> None:
        intents = discord.Intents(guilds=True, guild_messages=True)
        super().__init__(intents=intents, max_messages=None)
        discord_internals.ignore_message_edits(self)
        if IS_TUNED:
            discord_internals.replace_interaction_parser(self)
        self.templates = snapshots

    async def setup_hook(self) -> None:
        async def start_game(interaction: discord.Interaction) -> None:
            game = Game(self.templates, interaction)
            for view in (game.view, game.claims):
                self.add_view(view)  # a click can arrive before the response with the message id
            await interaction.response.send_message(embed=game.embed, view=game.view)

        tree, name = discord.app_commands.CommandTree(self), self.templates["game"]
        tree.command(name=name, description=name)(start_game)
        await tree.sync()


def main() -> None:
    snapshots = json.loads(Path(sys.argv[1]).read_bytes())
    garbage_collection.configure_garbage_collector()
    BaselineBot(snapshots).run(os.environ["DISCORD_TOKEN"], log_level=logging.WARNING)
