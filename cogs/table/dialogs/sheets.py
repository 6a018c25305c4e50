"""The dialogs that show all sheets, the full standings, or a player's own child table."""

from cogs.common.context import create_unknown_button_error
from cogs.table.interaction import TableInteraction
from cogs.table.views.simultaneous import render_full_standings
from rules.table.errors import require_seat
from rules.table.state import Simultaneous


async def show_sheet(interaction: TableInteraction) -> None:
    table = interaction.table
    if table.is_ended and interaction.is_stale:
        return await interaction.reject_as_stale()
    if isinstance(table.phase, Simultaneous):
        child_table_id = table.phase.child_table_ids[require_seat(table, interaction.user_id)]
        synchronizer = interaction.tables.synchronizer
        return await synchronizer.respond_with_post(child_table_id, interaction.context)
    if table.play is None:
        raise create_unknown_button_error()
    public, seat = interaction.create_public_table(), table.find_seat_index(interaction.user_id)
    content = interaction.presenter.render_full_sheet(public, public.table.position, seat)
    await interaction.send_dialog(content)


async def show_standings(interaction: TableInteraction) -> None:
    table = interaction.table
    if not isinstance(table.phase, Simultaneous):
        return await interaction.reject_as_stale()
    children = await interaction.tables.service.get_tables(table.phase.child_table_ids)
    await interaction.send_dialog(render_full_standings(interaction.presenter, table, children))
