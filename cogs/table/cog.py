"""Routes a table's buttons, whose custom id is `<game>:<table>:<ply>:<action>`."""

from collections.abc import Mapping
from functools import partial

from cogs.common.context import InteractionContext, UserError
from cogs.common.permissions import is_access_known
from cogs.common.services import Route
from cogs.table import actions
from cogs.table.interaction import ActionHandler, TableInteraction
from cogs.table.rejections import translate_table_errors
from cogs.table.runtime import TableRuntime, TableRuntimeCog
from cogs.ui.language import _, use_language
from rules.games.registry import GameName
from rules.table.commands import AcknowledgeTurn, SetWritePermission
from rules.table.notifications import can_acknowledge_turn
from rules.table.state import Table


class TableCog(TableRuntimeCog):
    def __init__(self, tables: TableRuntime, extra_handlers: Mapping[str, ActionHandler]) -> None:
        """`extra_handlers` are the actions of the features above the table, such as the hint."""
        super().__init__(tables)
        self._handlers = {**actions.ACTION_HANDLERS, **extra_handlers}

    def get_routes(self) -> dict[str, Route]:
        return {game: partial(self.handle_button, game) for game in GameName}

    async def handle_button(
        self, game: GameName, context: InteractionContext, table_id: int, ply: int, action: str
    ) -> None:
        """Run the handler of `action`. An action without one is a move of the table's game.

        A handler speaks the table's language, and a rejection the user's.
        """
        tables = self.tables
        async with translate_table_errors(tables, context):
            table = await tables.service.get_table(table_id)
            _check_access(context, table, game, action)
            table = await self._update_write_permission(context, table)
            tables.activity.track_table(table)
            async with tables.synchronizer.track_interaction(table, context) as table:
                interaction = TableInteraction(tables, context, table, ply, action)
                with use_language(tables.renderer.get_language(table, context.settings)):
                    await interaction.run_handler(self._handlers.get(action, actions.make_move))
            if can_acknowledge_turn(interaction.table, context.user_id, table.ply):
                command = AcknowledgeTurn(context.user_id, table.ply)
                await tables.service.execute_command(table_id, command)

    async def _update_write_permission(self, context: InteractionContext, table: Table) -> Table:
        """Return `table` with the bot's permissions as of this click, which may have changed."""
        messages = table.messages
        if context.channel_id != messages.channel_id or context.can_write == messages.can_write:
            return table
        if not is_access_known(context.interaction):
            return table
        command = SetWritePermission(context.can_write)
        return (await self.tables.service.execute_command(table.id, command)).get_table(table.id)


def _check_access(context: InteractionContext, table: Table, game: GameName, action: str) -> None:
    if table.guild_id != context.guild_id or table.game is not game:
        raise UserError(_("That table is not one of this server's."))
    if table.daily and table.host.user_id != context.user_id and not action.startswith("review"):
        raise UserError(_("That is someone else's daily game. Play yours with /daily."))
