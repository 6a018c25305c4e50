"""The help card, the /help command, and the handler of all start buttons."""

import discord
from discord import app_commands

from cogs.common.context import InteractionContext, create_unknown_button_error, handle_interaction
from cogs.common.services import Route
from cogs.daily.cog import DailyCog
from cogs.games.base import GameCogs
from cogs.table.runtime import TableRuntime, TableRuntimeCog
from cogs.ui.components import build_button
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import N_, _
from cogs.ui.start_buttons import Ruleset, build_daily_button, build_lobby_button, build_play_button
from rules.games.registry import GameName
from rules.table.lifecycle.opening import TableOptions


class HelpCog(TableRuntimeCog):
    def __init__(self, tables: TableRuntime, games: GameCogs, daily: DailyCog) -> None:
        super().__init__(tables)
        self._games = games
        self._daily = daily

    def get_routes(self) -> dict[str, Route]:
        return {"start": self.start_game}

    @app_commands.command(name=N_("help"), description=N_("Pick a game and start playing"))
    async def help(self, interaction: discord.Interaction) -> None:
        async with handle_interaction(self.services, interaction) as context:
            card = render_help_card(
                self._games,
                offers_lobbies=not context.is_bot_dm,
                offers_tournaments=context.is_in_guild,
            )
            await context.send_ephemeral(card)

    async def start_game(self, context: InteractionContext, ruleset: Ruleset, action: str) -> None:
        """Handle a start button, whose `action` is `daily`, `play-<game>` or `open-<game>`."""
        match action.split("-"):
            case ["daily"]:
                await self._daily.show_todays_game(context)
            case ["play" | "open" as mode, name] if name in GameName:
                options = TableOptions(
                    ruleset=None if ruleset is Ruleset.DEFAULT else ruleset.value,
                    is_open_to_all=mode == "open",
                )
                await self._games[GameName(name)].open_new_table(self.tables, context, options)
            case _:
                raise create_unknown_button_error()


def render_help_card(
    games: GameCogs, *, offers_lobbies: bool = True, offers_tournaments: bool = True
) -> MessageContent:
    lines = [
        *(f"**{game.title}:** {_(game.tagline)}" for game in games.values()),
        _("**Today's game:** same dice for all"),
    ]
    rows = [[build_play_button(name, f"🎲 {game.title}")] for name, game in games.items()]
    if offers_lobbies:
        for name, row in zip(games, rows, strict=True):
            row.append(build_lobby_button(name))
    rows.append(
        [
            build_daily_button(_("📅 Today's game")),
            build_button(f"rules:{GameName.KNIFFEL}", _("📖 Rules")),
        ]
    )
    if offers_tournaments:
        rows[-1].append(build_button("tournament:0:list", _("🏆 Tournaments")))
    embed = build_embed(
        _("🍺 Welcome to the Wirtshaus"),
        [_("Tap a game to play against me, the Wirt.")],
        [(_("On the menu"), lines)],
    )
    return MessageContent(embed=embed, rows=rows)
