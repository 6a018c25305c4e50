"""The base class of the game cogs, which creates each game's slash command."""

from collections.abc import Mapping
from typing import Any, ClassVar

import discord
from discord import app_commands
from discord.app_commands import Choice
from msgspec.structs import replace

from cogs.coach.coaching import Coaching
from cogs.common.context import InteractionContext, UserError, handle_interaction
from cogs.games.rulebook import Rulebook
from cogs.table.dialogs.invitations import check_invitee
from cogs.table.opening import create_table, open_table
from cogs.table.runtime import TableRuntime
from cogs.table.views.presenter import Presenter
from cogs.table.views.public_table import build_custom_id
from cogs.ui.components import Component, build_select
from cogs.ui.language import N_, _
from rules.games.base import MIN_SEATS, Game
from rules.games.house_rules import HouseRules, get_house_rule_keys
from rules.games.registry import GAME_TYPES, GameName, Recap
from rules.table.lifecycle.opening import TableOptions
from rules.table.state import WIRT_USER_ID, Lobby, Seat, Table
from rules.wirt.advisor import Level

LEVEL_CHOICES = [
    Choice(name=N_("Wirt: plays his best, and counts for the highscores"), value="wirt"),
    Choice(name=N_("Azubi: the apprentice, easier, unranked"), value="azubi"),
    Choice(name=N_("Stammgast: learns your habits, unranked"), value="stammgast"),
]
RULES_CHOICES = [
    Choice(name=N_("Original rules"), value="original"),
    Choice(name=N_("House rules"), value="house"),
]
PACE_CHOICES = [
    Choice(name=N_("Normal: a few minutes for a move"), value="live"),
    Choice(name=N_("Slow: a day for a move, and a ping when it is your turn"), value="slow"),
]


class GameCog[View: Game, RecapType: Recap](Presenter[View, RecapType]):
    command_description: ClassVar[str]
    tagline: ClassVar[str]
    """Follows the title on the help card, within one line on a phone."""
    rulebook: ClassVar[Rulebook]
    coaching_class: ClassVar[type[Coaching]] = Coaching

    def get_house_rule_names(self, table: Table) -> list[str]:
        options = self.rulebook.get_active_options(table.config.house_rules)
        return [_(option.name) for option in options]

    def build_house_rule_select(self, table: Table) -> Component | None:
        labels = {option.key: _(option.name) for option in self.rulebook.house_rule_options}
        if not labels:
            return None
        house_rules = table.config.house_rules
        selected_keys = get_house_rule_keys(house_rules) if house_rules else set()
        base_version = self.rulebook.get_version(HouseRules(), MIN_SEATS)
        if base_version is not self.rulebook.get_version(None, MIN_SEATS):
            # Any house rules select this version, so it needs an option that enables no switch.
            labels = {
                base_version.key: _("{version}, also for two", version=_(base_version.title))
            } | labels
            if house_rules:
                selected_keys.add(base_version.key)
        custom_id = build_custom_id(table, "house-rules")
        return build_select(
            custom_id, _("House rules: none"), labels, selected_keys, allows_multiple=True
        )

    def can_give_hints(self, table: Table) -> bool:
        return table.allows_hints and self.coaching_class.has_hints

    def create_command(self, runtime: TableRuntime) -> app_commands.Command[Any, ..., None]:
        has_stammgast = GAME_TYPES[self.game].has_stammgast
        level_choices = [
            choice for choice in LEVEL_CHOICES if has_stammgast or choice.value != Level.STAMMGAST
        ]

        @app_commands.command(name=self.game.value, description=self.command_description)
        @app_commands.rename(
            open_to_all=N_("open"),
            invite=N_("invite"),
            level=N_("level"),
            rules=N_("rules"),
            pace=N_("pace"),
            private=N_("private"),
        )
        @app_commands.describe(
            open_to_all=N_("Open a lobby that anyone may join"),
            invite=N_("Challenge this member"),
            level=N_("Who plays for the house"),
            rules=N_("The original rules, or this server's house rules"),
            pace=N_("How much time each of you has for a move"),
            private=N_("Play the Wirt where only you see it"),
        )
        @app_commands.choices(level=level_choices, rules=RULES_CHOICES, pace=PACE_CHOICES)
        async def start_game(
            interaction: discord.Interaction,
            open_to_all: bool = False,
            invite: discord.User | None = None,
            level: str = "wirt",
            rules: str | None = None,
            pace: str = "live",
            private: bool = False,
        ) -> None:
            is_public = not private
            async with handle_interaction(self.services, interaction, public=is_public) as context:
                options = TableOptions(Level(level), rules, pace == "slow", private, open_to_all)
                await self.open_new_table(runtime, context, options, invite)

        return start_game

    async def open_new_table(
        self,
        runtime: TableRuntime,
        context: InteractionContext,
        options: TableOptions,
        invite: discord.User | None = None,
    ) -> None:
        """Open a lobby if `options` or `invite` asks for one, else a game against the Wirt."""
        is_multiplayer = options.is_open_to_all or invite is not None
        self.validate_options(context, options, is_multiplayer)
        if invite:
            is_member = isinstance(invite, discord.Member)
            check_invitee(context, invite.id, is_bot=invite.bot, is_guild_member=is_member)
        table = await create_table(context, self.game, options)
        if invite:
            table = replace(table, phase=Lobby(invited_user_ids=(invite.id,)))
        elif not options.is_open_to_all:
            table = replace(table, seats=(*table.seats, Seat(WIRT_USER_ID)))
        await open_table(runtime, context, table)

    def validate_options(
        self, context: InteractionContext, options: TableOptions, is_multiplayer: bool
    ) -> None:
        """Raise `UserError` if `options` conflict with each other, the channel or the guild."""
        if is_multiplayer and options.is_private:
            raise UserError(_("Nobody else can see a private game, so nobody can join it."))
        if is_multiplayer and context.is_bot_dm:
            raise UserError(
                _("There is nobody here but you and me. Play with friends where they are.")
            )
        has_house_rules = GAME_TYPES[self.game].is_affected_by_house_rules(
            context.settings.house_rules
        )
        if options.ruleset == "house" and not has_house_rules:
            raise UserError(
                _(
                    "This server has chosen no house rules for {game}; /settings shows what there "
                    "is. Leave `rules` out to play by the original ones.",
                    game=self.title,
                )
            )


type AnyGameCog = GameCog[Any, Any]
type GameCogs = Mapping[GameName, AnyGameCog]
