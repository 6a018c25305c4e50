"""The /stats command: its tabs, and the delayed upload of their charts."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import StrEnum

import discord
from discord import app_commands

from cogs.common.context import InteractionContext, UserError, handle_interaction
from cogs.common.services import Route, Services, ServicesCog
from cogs.games.game_option import ALL_GAMES, GAME_CHOICES, GAME_TITLES, parse_game_option
from cogs.stats.fairness import render_fairness
from cogs.stats.record import load_daily_summary, render_record
from cogs.ui import names
from cogs.ui.charts import Chart
from cogs.ui.components import BLUE, GREY, Component, build_button
from cogs.ui.content import MessageContent
from cogs.ui.language import N_, _
from data.repositories import members, statistics
from rules.games.registry import GameName
from rules.ranking.statistics import PlayerStatistics


class StatsTab(StrEnum):
    RECORD = "record"
    DICE = "dice"


@dataclass
class PendingChart:
    """A chart that is to be added to a message, unless another tab is chosen first."""

    is_current: bool = True
    upload_lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def upload_chart(
        self, context: InteractionContext, content: MessageContent, chart: Chart | None
    ) -> None:
        """Edit `chart` into the message, whose `content` was sent without waiting for it."""
        if chart:
            content = await context.attach_chart(content, chart)
            async with self.upload_lock:
                if self.is_current:
                    await context.edit_message(content)


class StatsCog(ServicesCog):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._pending_charts: dict[int, PendingChart] = {}
        """The chart that each message is waiting for, by message ID."""

    def get_routes(self) -> dict[str, Route]:
        return {"stats": self.show_tab}

    @app_commands.command(name=N_("stats"), description=N_("A member's record, with a chart"))
    @app_commands.rename(member=N_("member"), game=N_("game"))
    @app_commands.describe(member=N_("Whose record, if not yours"), game=N_("Which game"))
    @app_commands.choices(game=GAME_CHOICES)
    async def stats(
        self,
        interaction: discord.Interaction,
        member: discord.User | None = None,
        game: str = ALL_GAMES,
    ) -> None:
        async with handle_interaction(self.services, interaction, public=True) as context:
            user = member or interaction.user
            content, chart = await _render_tab(
                context, user.id, game, StatsTab.RECORD, user.display_name
            )
            message = await context.send_public(content)
            async with self._replace_pending_chart(message.id) as pending_chart:
                await pending_chart.upload_chart(context, content, chart)

    async def show_tab(
        self,
        context: InteractionContext,
        owner_id: int,
        user_id: int,
        game_option: str,
        tab: StatsTab,
    ) -> None:
        if context.source_message_id and context.user_id == owner_id:
            async with self._replace_pending_chart(context.source_message_id) as pending_chart:
                content, chart = await _render_tab(context, user_id, game_option, tab)
                await context.edit_message(content)
                await pending_chart.upload_chart(context, content, chart)
        else:
            content, chart = await _render_tab(context, user_id, game_option, tab)
            if chart:
                content = await context.attach_chart(content, chart)
            await context.send_ephemeral(content)

    @asynccontextmanager
    async def _replace_pending_chart(self, message_id: int) -> AsyncIterator[PendingChart]:
        """Yield a new pending chart for `message_id`, and cancel the previous one.

        If the previous chart is being uploaded, wait until that upload has ended.
        """
        previous_chart = self._pending_charts.get(message_id)
        pending_chart = PendingChart()
        self._pending_charts[message_id] = pending_chart
        try:
            if previous_chart:
                async with previous_chart.upload_lock:
                    previous_chart.is_current = False
            yield pending_chart
        finally:
            if self._pending_charts.get(message_id) is pending_chart:
                del self._pending_charts[message_id]


async def _render_tab(
    context: InteractionContext,
    user_id: int,
    game_option: str,
    tab: StatsTab,
    display_name: str = "",
) -> tuple[MessageContent, Chart | None]:
    """Return the content of `tab` for `user_id`, and its chart if it has one.

    Raise `UserError` if the member has no finished game. The error names the member by
    `display_name`, or by a mention if that is empty.
    """
    db, game_filter = context.services.db.reader, parse_game_option(game_option)
    statistics_by_game = await statistics.load_statistics(db, context.guild_id, user_id)
    member = await members.load_member(db, context.guild_id, user_id)
    if member is None or not (
        game_filter in statistics_by_game or await load_daily_summary(context, user_id, game_filter)
    ):
        name = f"**{names.escape_name(display_name)}**" if display_name else f"<@{user_id}>"
        raise UserError(_format_no_games(name, game_filter))
    if tab is StatsTab.DICE:
        player_statistics = statistics_by_game.get(game_filter, PlayerStatistics())
        content, chart = render_fairness(member.name, player_statistics)
    else:
        content, chart = await render_record(
            context, user_id, member.name, game_filter, statistics_by_game
        )
    buttons = _build_tab_buttons(f"stats:{context.user_id}:{user_id}:{game_option}:", tab)
    can_attach = context.interaction.app_permissions.attach_files
    return content._replace(rows=[buttons]), chart if can_attach else None


def _format_no_games(name: str, game: GameName | None) -> str:
    if game is None:
        return _("No finished games on record for {name}. How about /kniffel?", name=name)
    return _(
        "No finished games of {title} on record for {name}. How about /{game}?",
        name=name,
        title=GAME_TITLES[game],
        game=game,
    )


def _build_tab_buttons(id_prefix: str, selected_tab: StatsTab) -> list[Component]:
    labels = {StatsTab.RECORD: _("Record"), StatsTab.DICE: _("Are the dice fair?")}
    return [
        build_button(id_prefix + tab, labels[tab], BLUE if tab is selected_tab else GREY)
        for tab in StatsTab
    ]
