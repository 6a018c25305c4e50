"""The dialogs for stepping out, leaving and closing a table."""

from cogs.common.context import UserError
from cogs.table.interaction import TableInteraction
from cogs.ui.components import RED
from cogs.ui.content import MessageContent
from cogs.ui.language import N_, _
from data.repositories import tables as table_repository
from rules.table import commands
from rules.table.errors import CommandError, RejectionReason, require_not_ended, require_seat
from rules.table.lifecycle.leaving import LeavingCost, get_leaving_cost, is_closing_a_forfeit
from rules.table.play import contains_move
from rules.table.state import Simultaneous, Table

LEAVING_COST_TEXTS = {
    LeavingCost.AZUBI_FINISHES: N_(
        "The Azubi plays your seat to the end. If he loses, you owe the round."
    ),
    LeavingCost.ALREADY_ELIMINATED: N_("You are out already, so you keep your place."),
    LeavingCost.LAST_PLAYER: N_(
        "The others have left, so it is no loss. But only a full sheet has a total that counts."
    ),
    LeavingCost.LOSS: N_("It counts as a loss."),
    LeavingCost.LOSS_IF_OTHERS_CONTINUE: N_("If the others play on, it counts as a loss."),
    LeavingCost.NO_RESULT: N_("Nobody has moved yet, so the game will not count."),
}


async def step_out(interaction: TableInteraction) -> None:
    await interaction.execute_and_show(commands.StepOut(interaction.user_id))
    await _explain_substitute(interaction)


async def substitute_idle_player(interaction: TableInteraction) -> None:
    """If the turn is no longer overdue, remove the clicked reminder or dialog all the same."""
    try:
        await interaction.execute_and_show(commands.SubstituteIdlePlayer(interaction.user_id))
    except CommandError as error:
        if error.reason is RejectionReason.NOT_OVERDUE:
            await interaction.show_table()
        raise
    await _explain_substitute(interaction)


async def return_to_seat(interaction: TableInteraction) -> None:
    await interaction.execute_and_show(commands.ReturnToSeat(interaction.user_id))
    await interaction.context.send_temporary_message(_("You play your own seat again."))


async def request_leave(interaction: TableInteraction) -> None:
    """Leave a lobby at once. For a game, ask first, and say what leaving costs."""
    if interaction.table.is_ended and not interaction.is_on_dialog:
        return await interaction.reject_as_stale()
    require_not_ended(interaction.table)
    if interaction.table.is_in_lobby:
        await _leave_or_ask(interaction, commands.LeaveLobby(interaction.user_id))
    else:
        await _ask_to_leave(interaction)


async def confirm_leave(interaction: TableInteraction) -> None:
    await _leave_or_ask(interaction, commands.LeaveGame(interaction.user_id, interaction.ply))


def can_close_table(interaction: TableInteraction) -> bool:
    context = interaction.context
    is_moderator = context.is_in_guild and context.interaction.permissions.manage_messages
    return is_moderator and not interaction.table.is_ephemeral


async def request_close(interaction: TableInteraction) -> None:
    _require_moderator(interaction)
    table = interaction.table
    children = await _load_children(interaction, table)
    sentences = [_("Close this table? That cannot be undone.")]
    if sum(not child.departed_seats for child in children) == 1:
        sentences.append(_("Once someone has moved, the only player who has stayed wins."))
    elif is_closing_a_forfeit(table, interaction.user_id):
        sentences.append(
            _("You play here, so you give up: once someone has moved, that is a loss.")
        )
    elif children:
        sentences.append(_("Those who have stayed get a result only if all of them have finished."))
    elif not table.is_in_lobby:
        sentences.append(_("Nobody who has stayed gets a result."))
    await _send_question(interaction, " ".join(sentences), "close-confirm", _("Yes, close it"))


async def confirm_close(interaction: TableInteraction) -> None:
    _require_moderator(interaction)
    await interaction.execute_and_show(commands.CloseTable(interaction.user_id))


async def _explain_substitute(interaction: TableInteraction) -> None:
    table = interaction.table
    if not table.is_ended and table.seats[require_seat(table, interaction.user_id)].has_substitute:
        text = _(
            'The Azubi plays for you. To come back, tap a game button, or "I\'m back" in the menu.'
        )
        await interaction.context.send_temporary_message(text)


async def _leave_or_ask(
    interaction: TableInteraction, command: commands.LeaveLobby | commands.LeaveGame
) -> None:
    """Execute `command`, or ask again if the `LeavingCost` has changed since the question."""
    try:
        await interaction.execute_and_show(command)
    except CommandError as error:
        if error.reason is not RejectionReason.LEAVING_COST_CHANGED:
            raise
        interaction.table = error.table
        await _ask_to_leave(interaction)


async def _ask_to_leave(interaction: TableInteraction) -> None:
    cost = await _load_leaving_cost(interaction)
    if cost is LeavingCost.ALREADY_FINISHED:
        raise UserError(_("You have finished, so there is nothing to leave. Your total counts."))
    question = _("Leave this game of {game}?", game=interaction.presenter.title)
    text = f"{question} {_(LEAVING_COST_TEXTS[cost])}"
    await _send_question(interaction, text, "leave-confirm", _("Yes, leave"))


async def _load_leaving_cost(interaction: TableInteraction) -> LeavingCost:
    table, tables = interaction.table, interaction.tables
    seat_index = require_seat(table, interaction.user_id)
    parent = await tables.service.get_table(table.parent_table_id or table.id)
    children = await _load_children(interaction, parent)
    if isinstance(table.phase, Simultaneous):
        table, seat_index = children[seat_index], 0
    siblings = [child for child in children if child.id != table.id]
    reader, table_ids = tables.services.db.reader, [table.id, *(child.id for child in siblings)]
    logs = [await table_repository.load_log(reader, table_id) for table_id in table_ids]
    return get_leaving_cost(table, seat_index, siblings, has_moves=any(map(contains_move, logs)))


async def _load_children(interaction: TableInteraction, table: Table) -> list[Table]:
    child_ids = table.phase.child_table_ids if isinstance(table.phase, Simultaneous) else ()
    return await interaction.tables.service.get_tables(child_ids)


async def _send_question(
    interaction: TableInteraction, text: str, confirm_action: str, confirm_label: str
) -> None:
    public = interaction.create_public_table()
    confirm_button = public.build_button(confirm_action, confirm_label, RED)
    rows = [[confirm_button, public.build_button("stay", _("No"))]]
    await interaction.send_dialog(MessageContent(text, rows=rows))


def _require_moderator(interaction: TableInteraction) -> None:
    require_not_ended(interaction.table)
    if not can_close_table(interaction):
        raise UserError(_("Closing a table takes the permission Manage Messages."))
