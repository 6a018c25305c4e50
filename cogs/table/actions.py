"""The handler of each action in a table's custom ids. Most execute one command and show it."""

from functools import partial

from cogs.common.context import UserError, create_unknown_button_error
from cogs.table import opening, successors
from cogs.table.dialogs import finder, invitations, leaving, menu, sheets
from cogs.table.interaction import ActionHandler, TableInteraction
from cogs.ui.language import _
from rules.table import commands
from rules.table.errors import require_seat, require_turn
from rules.table.play import has_turn_passed
from rules.table.state import Running

MAX_DICE = 6


async def make_move(interaction: TableInteraction) -> None:
    """Make the move that the action names, unless the game wants it confirmed first."""
    if await _return_to_seat(interaction):
        return
    table, presenter, user_id = interaction.table, interaction.presenter, interaction.user_id
    view = require_turn(table, user_id, interaction.ply).position.get_player_view(None)
    move = presenter.parse_move(interaction.action, view)
    if move is None:
        raise create_unknown_button_error()
    if question := presenter.render_confirmation(table, view, interaction.action):
        await interaction.send_dialog(question)
        return
    tables, context = interaction.tables, interaction.context
    with interaction.expect_response():
        command = commands.MakeMove(user_id, interaction.ply, move)
        transition = await interaction.execute_command(command)
        is_mid_turn = not has_turn_passed(transition, table.id)
        has_cup = is_mid_turn and tables.renderer.has_cup(interaction.table, user_id)
        if not (has_cup and _can_respond_with_cup(interaction)):
            await interaction.show_move()
    tables.private_messages.delete_dialog(table.id, user_id)
    if table.parent_table_id in transition.outdated_table_ids:
        tables.synchronizer.ensure_visible(table.parent_table_id, context)
    if has_cup:
        await tables.private_messages.send_cup(table.id, context)


async def toggle_hold(interaction: TableInteraction, die_index: int) -> None:
    if not await _return_to_seat(interaction):
        command = commands.ToggleHold(interaction.user_id, interaction.ply, die_index)
        await interaction.execute_and_show(command)


async def show_cup(interaction: TableInteraction) -> None:
    if interaction.table.is_ended:
        return await interaction.reject_as_stale()
    require_seat(interaction.table, interaction.user_id)
    is_table_shown = await _return_to_seat(interaction)
    if interaction.is_stale and not is_table_shown:
        # A table that waits for a claim has no other button that would update it.
        await interaction.show_table()
    private_messages = interaction.tables.private_messages
    has_cup = await private_messages.send_cup(interaction.table.id, interaction.context)
    if not (has_cup or is_table_shown or interaction.is_stale):
        raise UserError(_("There is no roll that you may look at."))


async def join_table(interaction: TableInteraction) -> None:
    table, context = interaction.table, interaction.context
    seat = await opening.create_seat(context, table.game, table.config.level)
    await interaction.execute_and_show(commands.JoinTable(interaction.user_id, seat))
    interaction.tables.private_messages.register_join(table.id, context)


async def toggle_wirt(interaction: TableInteraction) -> None:
    await interaction.execute_and_show(commands.ToggleWirt(interaction.user_id, interaction.ply))


async def toggle_simultaneous(interaction: TableInteraction) -> None:
    command = commands.ToggleSimultaneous(interaction.user_id, interaction.ply)
    await interaction.execute_and_show(command)


async def set_house_rules(interaction: TableInteraction) -> None:
    keys = tuple(interaction.context.selected_values)
    await interaction.execute_and_show(commands.SetHouseRules(interaction.user_id, keys))


async def start_game(interaction: TableInteraction) -> None:
    await interaction.execute_and_show(commands.StartGame(interaction.user_id))
    interaction.tables.private_messages.register_join(interaction.table.id, interaction.context)


def _can_respond_with_cup(interaction: TableInteraction) -> bool:
    """The cup need not wait for the table if an earlier token can edit that at the same time."""
    transport = interaction.tables.synchronizer.get_session(interaction.table.id).transport
    message_id = interaction.table.messages.message_id
    return interaction.is_on_table_message and transport.has_token(message_id)


async def _return_to_seat(interaction: TableInteraction) -> bool:
    """If the Azubi is playing for the user, end that instead, and return True."""
    table = interaction.table
    seat_index = table.find_seat_index(interaction.user_id)
    if seat_index is None or not isinstance(table.phase, Running):
        return False
    if not table.seats[seat_index].has_substitute or table.seats[seat_index].has_left:
        return False
    await interaction.execute_and_show(commands.ReturnToSeat(interaction.user_id))
    if not interaction.is_on_table_message:
        await interaction.explain_stale_click()
    return True


ACTION_HANDLERS: dict[str, ActionHandler] = {
    **{f"hold-{index}": partial(toggle_hold, die_index=index) for index in range(MAX_DICE)},
    "peek": show_cup,
    "join": join_table,
    "wirt": toggle_wirt,
    "together": toggle_simultaneous,
    "house-rules": set_house_rules,
    "start": start_game,
    "stay": TableInteraction.show_table,
    "menu": menu.open_menu,
    "help": menu.toggle_score_preview,
    "sheet": sheets.show_sheet,
    "standings": sheets.show_standings,
    "repost": finder.repost_table,
    "invite": invitations.invite_users,
    **dict.fromkeys(invitations.REMOVE_ACTIONS, invitations.remove_user),
    "leave": leaving.request_leave,
    "leave-confirm": leaving.confirm_leave,
    "away": leaving.step_out,
    "back": leaving.return_to_seat,
    "stand-in": leaving.substitute_idle_player,
    "close": leaving.request_close,
    "close-confirm": leaving.confirm_close,
    "next": successors.toggle_seat_reservation,
    "rematch": successors.request_rematch,
    "second": successors.join_second_table,
}
