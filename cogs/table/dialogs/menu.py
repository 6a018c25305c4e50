"""A table's private menu."""

from cogs.common.context import create_unknown_button_error
from cogs.table.dialogs import invitations, leaving
from cogs.table.interaction import TableInteraction
from cogs.table.views.status import build_substitute_button
from cogs.ui.components import GREEN, GREY, RED, Component, build_button, split_into_rows
from cogs.ui.content import MessageContent
from cogs.ui.language import _
from rules.table.commands import ToggleScorePreview
from rules.table.deadlines import is_overdue
from rules.table.errors import require_seat
from rules.table.lifecycle.leaving import can_step_out
from rules.table.state import Running, Seat


async def open_menu(interaction: TableInteraction) -> None:
    table, public = interaction.table, interaction.create_public_table()
    lines, rows = [_("What can I get you?")], []
    if table.is_in_lobby and table.host.user_id == interaction.user_id:
        rows = invitations.build_host_selects(table)
    if interaction.presenter.has_score_preview and _find_playing_seat(interaction):
        lines.append(_("-# ? Help shows on each open box what your dice would bring there."))
    buttons = [
        *_build_help_buttons(interaction),
        public.build_button("rules", _("Rules")),
        *_build_table_buttons(interaction),
    ]
    content = MessageContent("\n".join(lines), rows=[*rows, *split_into_rows(buttons)])
    await interaction.send_dialog(content)


async def toggle_score_preview(interaction: TableInteraction) -> None:
    table, command = interaction.table, ToggleScorePreview(interaction.user_id)
    if table.is_ended:
        return await interaction.reject_as_stale()
    seat_index = require_seat(table, interaction.user_id)
    if not (interaction.presenter.has_score_preview and _find_playing_seat(interaction)):
        raise create_unknown_button_error()
    if interaction.is_on_dialog:
        await interaction.execute_command(command)
        await open_menu(interaction)
    elif seat_index == table.position.current_seat:
        await interaction.execute_and_show(command)
    else:
        await interaction.execute_command(command)
        is_on = interaction.table.seats[seat_index].shows_score_preview
        await interaction.send_confirmation(
            _("Your help is on.") if is_on else _("Your help is off.")
        )


def _find_playing_seat(interaction: TableInteraction) -> Seat | None:
    """Return the user's seat, if they take part in a running game in turns."""
    table = interaction.table
    if isinstance(table.phase, Running) and interaction.user_id in table.active_user_ids:
        return table.seats[require_seat(table, interaction.user_id)]
    return None


def _build_help_buttons(interaction: TableInteraction) -> list[Component]:
    presenter, public = interaction.presenter, interaction.create_public_table()
    seat, buttons = _find_playing_seat(interaction), []
    if seat and presenter.has_hint_in_menu and presenter.can_give_hints(interaction.table):
        buttons.append(public.build_button("hint", _("Hint")))
    if seat and presenter.has_score_preview:
        is_on = seat.shows_score_preview
        label = _("? Help: on") if is_on else _("? Help: off")
        buttons.append(public.build_button("help", label, GREEN if is_on else GREY))
    return buttons


def _build_table_buttons(interaction: TableInteraction) -> list[Component]:
    table, user_id = interaction.table, interaction.user_id
    public = interaction.create_public_table()
    if table.daily:
        return [build_button("daily-review", _("Review my last daily game"))]
    if table.is_ended:
        return []
    buttons = [public.build_button("repost", _("Bring the table down"))]
    if seat := _find_playing_seat(interaction):
        if is_overdue(table) and table.current_seat.user_id != user_id:
            buttons.append(build_substitute_button(table))
        if seat.has_substitute:
            buttons.append(public.build_button("back", _("I'm back"), GREEN))
        elif can_step_out(table, require_seat(table, user_id)):
            buttons.append(public.build_button("away", _("Step out: the Azubi plays for me")))
    if table.allows_seat_reservations and not interaction.context.is_bot_dm:
        label = _("Keep me a seat in the next game")
        if any(reserved.user_id == user_id for reserved in table.successors.reserved_seats):
            label = _("Free my seat in the next game")
        buttons.append(public.build_button("next", label))
    if user_id in table.active_user_ids:
        buttons.append(public.build_button("leave", _("Leave"), RED))
    if leaving.can_close_table(interaction):
        buttons.append(public.build_button("close", _("Close the table…"), RED))
    return buttons
