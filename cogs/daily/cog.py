"""The /daily command: one private Kniffel game a day, with the same dice for the whole guild."""

from datetime import date

import discord
from discord import app_commands
from msgspec.structs import replace

from cogs.coach import review
from cogs.coach.coaching import Coaching
from cogs.common.context import (
    InteractionContext,
    UserError,
    create_unknown_button_error,
    handle_interaction,
)
from cogs.common.services import Route
from cogs.daily import views
from cogs.daily.attempts import find_attempt_table_id
from cogs.table.opening import create_table
from cogs.table.runtime import TableRuntime, TableRuntimeCog
from cogs.ui.content import format_relative_time
from cogs.ui.language import N_, _
from data.repositories import daily
from data.repositories import tables as table_repository
from rules.games.registry import DAILY_GAME
from rules.periods import PeriodType
from rules.table.commands import OpenTable
from rules.table.lifecycle.opening import TableOptions
from rules.table.state import DailyGame


class DailyCog(TableRuntimeCog):
    def __init__(self, tables: TableRuntime, coaching: Coaching) -> None:
        super().__init__(tables)
        self.coaching = coaching

    def get_routes(self) -> dict[str, Route]:
        return {
            "daily": self.show_leaderboard,
            "daily-wins": self.show_monthly_wins,
            "daily-review": self.review_last_game,
        }

    @app_commands.command(
        name=N_("daily"), description=N_("Today's game of Kniffel: the same dice for everyone")
    )
    async def daily(self, interaction: discord.Interaction) -> None:
        async with handle_interaction(self.services, interaction) as context:
            await self.show_todays_game(context)

    async def show_todays_game(self, context: InteractionContext) -> None:
        """Start or resume the user's game, or show the leaderboard if it has ended."""
        today = context.today
        table_id = await find_attempt_table_id(context, today)
        if table_id is None:
            table_id = await self._start_game(context, today)
        table = await self.tables.service.find_table(table_id)
        if table and not table.is_ended:
            return await self.tables.synchronizer.respond_with_post(table_id, context)
        content = await views.render_daily_leaderboard(context, today)
        await context.send_ephemeral(content)

    async def show_leaderboard(
        self, context: InteractionContext, ordinal: int, page_index: int
    ) -> None:
        content = await views.render_daily_leaderboard(context, _parse_day(ordinal), page_index)
        await context.edit_or_send_ephemeral(content)

    async def show_monthly_wins(
        self, context: InteractionContext, ordinal: int, page_index: int
    ) -> None:
        month = PeriodType.MONTH.get_period(_parse_day(ordinal))
        content = await views.render_monthly_wins(context, month, page_index)
        await context.edit_or_send_ephemeral(content)

    async def review_last_game(self, context: InteractionContext) -> None:
        db = self.services.db.reader
        today = context.today
        daily_tables = await table_repository.find_daily_tables(
            db, context.guild_id, context.user_id
        )
        finished_tables = [table for table in daily_tables if table.is_finished]
        for table in finished_tables:
            if table.daily and table.daily.is_over(today):
                return await review.show_review(self.coaching, context, table)
        if not finished_tables:
            raise UserError(
                _(
                    "You have no finished daily game to review. Play with /daily: a game's review "
                    "opens when its day is over."
                )
            )
        day_end = format_relative_time(context.settings.get_day_end(today))
        raise UserError(
            _("The review of today's game would give the dice away. It opens {when}.", when=day_end)
        )

    async def _start_game(self, context: InteractionContext, today: date) -> int:
        """Open the user's daily game for `today`, and return its table ID."""
        table = await create_table(context, DAILY_GAME, TableOptions())
        command = OpenTable(context.user_id, replace(table, origin=DailyGame(today)))
        try:
            await self.tables.service.execute_command(table.id, command)
        except daily.AlreadyAttemptedError as error:  # two /daily commands ran concurrently
            return error.table_id
        return table.id


def _parse_day(ordinal: int) -> date:
    """Return the date of a custom ID's `ordinal`, or raise `UserError` if it is out of range.

    The first and the last year of `date` are excluded, because the adjacent months must exist.
    """
    if not date(2, 1, 1).toordinal() <= ordinal < date(date.max.year, 1, 1).toordinal():
        raise create_unknown_button_error()
    return date.fromordinal(ordinal)
