"""The buttons that lead to another table: a reserved seat, the rematch and the second table."""

from cogs.table import opening
from cogs.table.interaction import TableInteraction
from cogs.ui.language import _
from data.repositories import tables as table_repository
from rules.table.commands import JoinSecondTable, RequestRematch, ToggleSeatReservation
from rules.table.lifecycle.opening import get_options
from rules.table.lifecycle.rematch import can_cancel_reservation
from rules.table.state import Table


async def toggle_seat_reservation(interaction: TableInteraction) -> None:
    table, user_id = interaction.table, interaction.user_id
    if table.is_finished and not can_cancel_reservation(table, user_id):
        return await request_rematch(interaction)
    seat = await opening.create_seat(interaction.context, table.game, table.config.level)
    await interaction.execute_command(ToggleSeatReservation(user_id, seat))
    if can_cancel_reservation(interaction.table, user_id):
        text = _("You have a seat in the next game. I'll call you when it is set up.")
    else:
        text = _("All right, I no longer keep you a seat.")
    await interaction.send_confirmation(text)


async def request_rematch(interaction: TableInteraction) -> None:
    table, reader = interaction.table, interaction.tables.services.db.reader
    unavailable_user_ids = [
        seat.user_id
        for seat in table.successors.reserved_seats
        if not await table_repository.can_join_table(reader, table.guild_id, seat.user_id)
    ]
    new_table = await _create_similar_table(interaction)
    await interaction.execute_command(
        RequestRematch(interaction.user_id, new_table, frozenset(unavailable_user_ids))
    )
    await _show_successor(interaction, interaction.table.successors.rematch_table_id, new_table)


async def join_second_table(interaction: TableInteraction) -> None:
    new_table = await _create_similar_table(interaction)
    await interaction.execute_command(JoinSecondTable(interaction.user_id, new_table))
    await _show_successor(interaction, interaction.table.successors.second_table_id, new_table)


async def _create_similar_table(interaction: TableInteraction) -> Table:
    """Return a lobby with the same options, resolved against the guild's current settings."""
    table = interaction.table
    return await opening.create_table(interaction.context, table.game, get_options(table.config))


async def _show_successor(
    interaction: TableInteraction, successor_id: int | None, new_table: Table
) -> None:
    """Post the successor if it is `new_table`. Otherwise the user has joined an existing one."""
    assert successor_id is not None
    tables, context = interaction.tables, interaction.context
    successor = await tables.service.get_table(successor_id)
    if successor_id == new_table.id:
        return await opening.post_new_table(tables, context, successor)
    await context.acknowledge_click()
    tables.synchronizer.ensure_visible(successor_id, context)
    tables.private_messages.register_join(successor.id, context)
