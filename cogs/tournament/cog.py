"""The /tournament command, and the routing of buttons with the id `tournament:<id>:<action>`."""

from datetime import datetime
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice

from cogs.common.context import InteractionContext, UserError, handle_interaction
from cogs.common.services import Route
from cogs.games.base import RULES_CHOICES, GameCogs
from cogs.games.game_option import GAME_CHOICES
from cogs.table.runtime import TableRuntime, TableRuntimeCog
from cogs.tournament import actions, threads
from cogs.tournament.interaction import TournamentInteraction
from cogs.tournament.messages import TournamentMessages
from cogs.tournament.rejections import translate_tournament_errors
from cogs.tournament.service import TournamentService, create_context, record_game_end
from cogs.tournament.suggestions import MAX_CHOICE_LENGTH, suggest_days, suggest_times
from cogs.tournament.views import overview
from cogs.tournament.views.formatting import format_default_name
from cogs.tournament.worker import TournamentWorker
from cogs.ui.content import MessageContent
from cogs.ui.language import N_, _, get_locale_language, use_language
from data.repositories import tournaments
from rules.games.registry import GameName
from rules.table.lifecycle.opening import TableOptions, create_config
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.parsing.start import parse_start
from rules.tournament.record import TournamentRecord
from rules.tournament.reducer import create_tournament
from rules.tournament.schedule import Interval
from rules.tournament.state import (
    DEFAULT_ROUND_COUNT,
    MAX_NAME_LENGTH,
    MAX_ROUND_COUNT,
    TournamentConfig,
)

INTERVAL_CHOICES = [
    Choice(name=N_("A league with a round each day"), value=Interval.DAILY.value),
    Choice(name=N_("A league with a round each week"), value=Interval.WEEKLY.value),
]


class TournamentCog(TableRuntimeCog):
    def __init__(self, tables: TableRuntime, games: GameCogs) -> None:
        super().__init__(tables)
        self.games = games
        self.service = TournamentService(self.services.db, self.services.wall_clock.get_datetime)
        self.messages = TournamentMessages(self.services, self.service, games)
        self.worker = TournamentWorker(tables, self.service, self.messages)
        tables.service.add_game_end_handler(record_game_end)
        tables.service.add_listener(self.worker.handle_table_transition)

    def get_routes(self) -> dict[str, Route]:
        return {"tournament": self.handle_button}

    async def handle_button(
        self, context: InteractionContext, tournament_id: int, action: str
    ) -> None:
        if action == "list":
            return await self._show_overview(context)
        with translate_tournament_errors():
            record = await self.service.get_record(tournament_id)
            if record.guild_id != context.guild_id:
                raise TournamentError(ErrorReason.NOT_FOUND, f"{tournament_id=}")
            try:
                await actions.run_action(self._create_interaction(context, record), action)
            finally:
                self.worker.request_run(tournament_id)

    @app_commands.command(
        name=N_("tournament"), description=N_("Organise a tournament or a league, or find one")
    )
    @app_commands.rename(
        game=N_("game"),
        rounds=N_("rounds"),
        day=N_("day"),
        time=N_("time"),
        interval=N_("interval"),
        rules=N_("rules"),
        name=N_("name"),
    )
    @app_commands.describe(
        game=N_("Open the sign-up for this game. Without it, I list the open tournaments"),
        rounds=N_("How many rounds; 3 if you leave it out"),
        day=N_("The day of the start, such as Friday or 15.1."),
        time=N_("The time of the start, such as 20:00. Without it, you start by hand"),
        interval=N_("Make it a league, with a round each day or week"),
        rules=N_("The original rules, or this server's house rules"),
        name=N_("What the tournament is called"),
    )
    @app_commands.choices(game=GAME_CHOICES, interval=INTERVAL_CHOICES, rules=RULES_CHOICES)
    async def handle_tournament_command(
        self,
        interaction: discord.Interaction,
        game: str | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUND_COUNT] | None = None,
        day: app_commands.Range[str, 1, MAX_CHOICE_LENGTH] = "",
        time: app_commands.Range[str, 1, MAX_CHOICE_LENGTH] = "",
        interval: str | None = None,
        rules: str | None = None,
        name: app_commands.Range[str, 1, MAX_NAME_LENGTH] | None = None,
    ) -> None:
        async with handle_interaction(self.services, interaction, public=True) as context:
            with translate_tournament_errors():
                if game is None:
                    if any((rounds, day, time, interval, rules, name)):
                        raise UserError(_("To open a tournament, choose a game too."))
                    return await self._show_open_tournaments(context)
                _require_writable_guild(context)
                game_name, options = GameName(game), TableOptions(ruleset=rules)
                self.games[game_name].validate_options(context, options, is_multiplayer=True)
                now = context.local_time
                starts_at = parse_start(day, time, now.timestamp(), context.settings.zone)
                start = datetime.fromtimestamp(starts_at or now.timestamp(), now.tzinfo)
                config = TournamentConfig(
                    game=game_name,
                    round_count=rounds or DEFAULT_ROUND_COUNT,
                    interval=Interval(interval) if interval else None,
                    house_rules=create_config(game_name, options, context.settings).house_rules,
                    name=" ".join((name or "").split()) or format_default_name(game_name, start),
                )
                await self._open_sign_up(context, config, starts_at)

    @handle_tournament_command.autocomplete("day")
    @handle_tournament_command.autocomplete("time")
    async def suggest_start(self, interaction: discord.Interaction, text: str) -> list[Choice[str]]:
        services, data = self.services, interaction.data
        assert data
        options: Any = data.get("options", ())
        settings = await services.get_settings(interaction.guild_id or interaction.channel_id or 0)
        now = services.wall_clock.get_datetime().astimezone(settings.zone)
        language = settings.language or get_locale_language(interaction.locale)
        with use_language(language or services.default_language):
            if any(option["name"] == "day" and option.get("focused") for option in options):
                return suggest_days(text, now)
            return suggest_times(text, interaction.namespace.day or "", now)

    async def _open_sign_up(
        self, context: InteractionContext, config: TournamentConfig, starts_at: float | None
    ) -> None:
        interaction = context.interaction
        reducer_context = create_context(context.local_time, context.settings)
        organizer = actions.create_player(context)
        tournament = create_tournament(config, organizer, starts_at, reducer_context)
        record = TournamentRecord(
            id=interaction.id,
            guild_id=context.guild_id,
            language=context.user_language,
            tournament=tournament,
            channel_id=context.channel_id,
        )
        await self.services.db.run_transaction(tournaments.insert_tournament, record)
        await self.messages.respond_with_post(record, context)
        if not threads.can_create_threads(interaction.channel, interaction.app_permissions):
            text = _(
                "I can't open threads here, so all tables will share this channel. For a thread "
                "per table, I need a text channel with the permissions Create Public Threads and "
                "Send Messages in Threads."
            )
            await context.send_ephemeral(MessageContent(text))

    async def _show_open_tournaments(self, context: InteractionContext) -> None:
        match await tournaments.find_open_tournaments(self.services.db.reader, context.guild_id):
            case [record]:
                await actions.repost_card(self._create_interaction(context, record))
                self.worker.request_run(record.id)
            case _:
                await self._show_overview(context)

    async def _show_overview(self, context: InteractionContext) -> None:
        records = await tournaments.find_open_tournaments(self.services.db.reader, context.guild_id)
        if not records:  # The overview would only suggest a command that is rejected here.
            _require_writable_guild(context)
        await context.send_ephemeral(overview.render_overview(records))

    def _create_interaction(
        self, context: InteractionContext, record: TournamentRecord
    ) -> TournamentInteraction:
        return TournamentInteraction(self.tables, self.service, self.messages, context, record)


def _require_writable_guild(context: InteractionContext) -> None:
    if not context.is_in_guild:
        raise UserError(_("A tournament needs a server."))
    if missing_permissions := context.missing_permissions:
        raise UserError(
            _(
                "A tournament needs a channel in which I can write. Here I lack: {permissions}.",
                permissions=", ".join(missing_permissions),
            )
        )
