"""The button that posts the result of a daily game in the channel."""

import asyncio

from cogs.common.context import (
    UserError,
    create_unknown_button_error,
)
from cogs.common.delivery import DeliveryError
from cogs.common.permissions import format_external_apps_warning
from cogs.daily import views
from cogs.table.interaction import TableInteraction
from cogs.ui.language import _
from data.repositories import tables as table_repository
from rules.analysis.review import compute_round_costs
from rules.table.commands import SetResultShared


async def share_daily_result(interaction: TableInteraction) -> None:
    table = interaction.table
    context = interaction.context
    if not table.daily or not table.is_finished:
        raise create_unknown_button_error()
    if table.position.departed_seats:
        raise UserError(_("You gave this game up, so it has no result."))
    if not table.placements:
        raise UserError(_("The day was over, so this enters no list."))
    db = context.services.db.reader
    is_listed = await views.is_listed(db, table)
    # Commit before posting, so that the result is not posted twice or after a failed write.
    with interaction.expect_response():
        try:
            await interaction.execute_command(SetResultShared(context.user_id, is_shared=True))
        finally:
            await _remove_share_button(interaction)
    if not is_listed:
        raise UserError(_("A moderator has removed this total from the list."))
    name = interaction.create_public_table().names[0]
    coach = context.services.wirt.get_coach(table.initial_position)
    assert coach
    log = await table_repository.load_log(db, table.id)
    turn_costs = await asyncio.to_thread(compute_round_costs, coach, table.initial_position, log)
    content = await views.render_shared_result(db, table, name, context.today, turn_costs)
    try:
        await context.send_public(content)
        if context.is_forced_ephemeral:
            raise UserError(format_external_apps_warning())
    except DeliveryError, UserError:
        await interaction.execute_command(SetResultShared(context.user_id, is_shared=False))
        raise


async def _remove_share_button(interaction: TableInteraction) -> None:
    """Render the clicked message again, which shows the table or the daily leaderboard."""
    table = interaction.table
    context = interaction.context
    assert table.daily
    if interaction.is_on_table_message:
        return await interaction.show_table()
    await context.edit_message(await views.render_daily_leaderboard(context, table.daily.day))
