"""The /rules command and a table's Rules button, which choose the version of the rules to show."""

from functools import partial

import discord
from discord import app_commands

from cogs.common.context import InteractionContext, create_unknown_button_error, handle_interaction
from cogs.common.services import Route, Services, ServicesCog
from cogs.games.base import GameCogs
from cogs.games.game_option import GAME_CHOICES
from cogs.games.rulebook import RulesVersion
from cogs.help.rules_page import RulesPage, RulesViewState, render_rules_page
from cogs.table.interaction import ActionHandler, TableInteraction
from cogs.table.views.public_table import build_custom_id
from cogs.ui.language import N_, _
from cogs.ui.start_buttons import Ruleset, build_play_button
from rules.games.base import MIN_SEATS
from rules.games.registry import GAME_TYPES, GameName


class RulesCog(ServicesCog):
    def __init__(self, services: Services, games: GameCogs) -> None:
        super().__init__(services)
        self._rulebooks = {name: game.rulebook for name, game in games.items()}
        self._versions_by_key = {
            version.key: (name, version)
            for name, rulebook in self._rulebooks.items()
            for version in rulebook.versions
        }
        self._versions = [version for _name, version in self._versions_by_key.values()]

    def get_routes(self) -> dict[str, Route]:
        return {"rules": self.show_game_rules, "rulebook": self.show_page}

    def get_table_handlers(self) -> dict[str, ActionHandler]:
        daily_versions = [
            rulebook.daily_version
            for rulebook in self._rulebooks.values()
            if rulebook.daily_version
        ]
        return {"rules": self.show_table_rules} | {
            _format_action(version, page): partial(
                self.show_table_rules, requested_version=version, page=page
            )
            for version in (*self._versions, *daily_versions)
            for page in RulesPage
        }

    @app_commands.command(name=N_("rules"), description=N_("The rules, as this server plays them"))
    @app_commands.rename(game=N_("game"))
    @app_commands.describe(game=N_("Which game"))
    @app_commands.choices(game=GAME_CHOICES)
    async def rules(self, interaction: discord.Interaction, game: str = "kniffel") -> None:
        async with handle_interaction(self.services, interaction) as context:
            await self.show_game_rules(context, GameName(game))

    async def show_game_rules(self, context: InteractionContext, game: GameName) -> None:
        """Show the version of the rules that the command of `game` plays without options."""
        house_rules = context.settings.get_default_rules(game)
        version = self._rulebooks[game].get_version(house_rules, MIN_SEATS)
        await self.show_page(context, version.key, RulesPage.BASICS)

    async def show_page(self, context: InteractionContext, key: str, page: RulesPage) -> None:
        if key not in self._versions_by_key:
            raise create_unknown_button_error()
        game, version = self._versions_by_key[key]
        house_rules = context.settings.get_default_rules(game)
        ruleset = Ruleset.DEFAULT
        if version is not self._rulebooks[game].get_version(house_rules, MIN_SEATS):
            ruleset = Ruleset.ORIGINAL if house_rules else Ruleset.HOUSE
        state = RulesViewState(
            version,
            page,
            house_rules,
            build_custom_id=lambda version, page: f"rulebook:{version.key}:{page}",
            tabs=self._versions,
            note=self._rulebooks[game].describe_version(version, house_rules),
            optional_house_rules=None if house_rules else context.settings.house_rules,
            start_buttons=[build_play_button(game, _("🎲 Play"), ruleset)],
        )
        await context.edit_or_send_ephemeral(render_rules_page(state, self.services.emojis))

    async def show_table_rules(
        self,
        interaction: TableInteraction,
        requested_version: RulesVersion | None = None,
        page: RulesPage = RulesPage.BASICS,
    ) -> None:
        """Show the table's rules. A lobby also offers the versions for other seat counts."""
        table = interaction.table
        rulebook = self._rulebooks[table.game]
        house_rules = table.config.house_rules
        played_version = (table.daily and rulebook.daily_version) or rulebook.get_version(
            house_rules, len(table.seats)
        )
        seat_counts = (MIN_SEATS, GAME_TYPES[table.game].max_seats) if table.is_in_lobby else ()
        possible_versions = list(
            dict.fromkeys(rulebook.get_version(house_rules, count) for count in seat_counts)
        )
        tabs = possible_versions if len(possible_versions) > 1 else []
        version = played_version
        if requested_version and requested_version in tabs:
            version = requested_version
        state = RulesViewState(
            version,
            page,
            house_rules,
            build_custom_id=lambda version, page: build_custom_id(
                table, _format_action(version, page)
            ),
            tabs=tabs,
            note=rulebook.describe_version(version, house_rules) if tabs else "",
        )
        await interaction.send_dialog(render_rules_page(state, self.services.emojis))


def _format_action(version: RulesVersion, page: RulesPage) -> str:
    return f"rules-{version.key}-{page}"
