"""The Discord client: its cogs, startup and shutdown."""

import asyncio
import logging
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from cogs import discord_internals
from cogs.announcements.cog import AnnouncementsCog
from cogs.announcements.settings import AnnouncementSettingsCog
from cogs.coach.actions import build_coach_handlers
from cogs.common import permissions
from cogs.common.clocks import WallClock
from cogs.common.errors import log_error
from cogs.common.rate_limit import GlobalRateLimit
from cogs.common.router import Router
from cogs.common.services import Services
from cogs.daily.cog import DailyCog
from cogs.daily.sharing import share_daily_result
from cogs.emojis.cog import EmojiSynchronizer
from cogs.games.base import AnyGameCog
from cogs.games.kniffel import KniffelCog
from cogs.games.knobel import KnobelCog
from cogs.games.maexchen.cog import MaexchenCog
from cogs.games.schocken.cog import SchockenCog
from cogs.help.card import HelpCog
from cogs.help.greeting import GreetingCog
from cogs.help.rules import RulesCog
from cogs.leaderboards.cog import LeaderboardsCog
from cogs.leaderboards.moderation.cog import ModerationCog
from cogs.privacy.cog import PrivacyCog
from cogs.privacy.retention import RetentionCog
from cogs.settings.cog import SettingsCog
from cogs.stats.cog import StatsCog
from cogs.table.cog import TableCog
from cogs.table.dialogs.finder import TableFinderCog
from cogs.table.runtime import TableRuntime
from cogs.table.scheduler import TableScheduler
from cogs.tournament.cog import TournamentCog
from cogs.ui.language import CommandTranslator, register_command_mentions
from data.database import Database
from data.repositories import installation
from rules.games.registry import DAILY_GAME
from rules.wirt.wirt import Wirt

log = logging.getLogger(__name__)

GAME_COGS: tuple[type[AnyGameCog], ...] = (KniffelCog, KnobelCog, SchockenCog, MaexchenCog)
DRAIN_TIMEOUT_SECONDS = 8
"""Docker kills a container ten seconds after asking it to stop."""


class Wirtshaus(commands.AutoShardedBot):
    services: Services
    tables: TableRuntime
    tournaments: TournamentCog

    def __init__(self, db: Database, language: str, shard_count: int | None = None) -> None:
        self.wirt_future = asyncio.Future[Wirt]()
        """The caller sets its result, before or after the login. Interactions wait for it."""
        discord_internals.disable_voice_warnings()
        self._rate_limit = GlobalRateLimit(self)
        self._wall_clock = WallClock()
        self._rate_limit.trace.on_request_end.append(self._wall_clock.on_response)
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            activity=discord.CustomActivity("🎲 /help"),
            intents=discord.Intents(guilds=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            http_trace=self._rate_limit.trace,
            max_messages=None,
            shard_count=shard_count,
        )
        self._db, self._language = db, language

    async def setup_hook(self) -> None:
        stored_installation = await installation.load_installation(self._db.reader)
        self.services = Services(
            self,
            self._db,
            stored_installation,
            self.wirt_future,
            self._language,
            self._rate_limit,
            self._wall_clock,
        )
        await self._add_cogs(self.services)
        discord_internals.replace_message_parser(self, self._handle_message)
        discord_internals.replace_interaction_parser(self)
        discord_internals.ignore_message_edits(self)
        discord_internals.ignore_undelivered_suggestions()
        discord_internals.guard_event_parsers(self, log_error)
        await self.tree.set_translator(CommandTranslator())
        await self._register_commands()

    def _handle_message(self, payload: Any) -> None:
        self.tables.activity.record_message(payload)
        self._greeting.handle_message(payload)

    async def _register_commands(self) -> None:
        """Register the commands for the enabled installation types, and log their invite links.

        Discord rejects commands with an installation type that is disabled in the developer portal.
        """
        app = self.application
        assert app
        allows_user_install = app.user_integration_config is not None
        allows_guild_install = app.guild_integration_config is not None or not allows_user_install
        installs = app_commands.AppInstallationType(
            guild=allows_guild_install, user=allows_user_install
        )
        contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=allows_user_install
        )
        discord_internals.set_command_availability(self.tree, installs, contexts)
        register_command_mentions(await self.tree.sync())
        if allows_guild_install:
            invite_url = discord.utils.oauth_url(
                app.id, permissions=permissions.REQUIRED_PERMISSIONS
            )
            log.info("Invite the bot to a server: %s", invite_url)
        if allows_user_install:
            invite_url = discord.utils.oauth_url(app.id, scopes=["applications.commands"])
            log.info("Add it to your account, to play anywhere: %s&integration_type=1", invite_url)

    async def _add_cogs(self, services: Services) -> None:
        """Create and connect all cogs. This is the only place that wires the layers of `cogs`."""
        games = {cog.game: cog(services) for cog in GAME_COGS}
        coachings = {name: game.coaching_class(game) for name, game in games.items()}
        rules = RulesCog(services, games)
        self.tables = tables = TableRuntime(services, games)
        dialog_handlers = {
            **build_coach_handlers(coachings),
            **rules.get_table_handlers(),
            "share": share_daily_result,
        }
        daily = DailyCog(tables, coachings[DAILY_GAME])
        self._greeting = GreetingCog(services, games)
        self.tournaments = tournaments = TournamentCog(tables, games)
        scheduler = TableScheduler(tables, tournaments.worker.process_due_tournaments)
        cogs = [
            tournaments,
            *games.values(),
            *(TableCog(tables, dialog_handlers), scheduler, TableFinderCog(tables)),
            *(rules, daily, HelpCog(tables, games, daily), self._greeting, PrivacyCog(tables)),
            *(LeaderboardsCog(services), StatsCog(services), ModerationCog(services)),
            *(AnnouncementSettingsCog(services), AnnouncementsCog(services)),
            *(SettingsCog(services, games), RetentionCog(tables), EmojiSynchronizer(services)),
        ]
        for cog in (*cogs, Router(services, cogs)):
            await self.add_cog(cog)
        for game in games.values():
            self.tree.add_command(game.create_command(tables))

    async def connect(self, *, reconnect: bool = True) -> None:
        async with discord_internals.create_untraced_session(self) as session:
            self.services.response_session = session
            await super().connect(reconnect=reconnect)

    async def on_ready(self) -> None:
        guild_count, shard_count = len(self.guilds), self.shard_count
        log.info("Connected: %d server(s), %s shard(s).", guild_count, shard_count)

    async def close(self) -> None:
        self.wirt_future.cancel()
        if hasattr(self, "services"):
            await self.services.drain_tasks(DRAIN_TIMEOUT_SECONDS)
        await super().close()
