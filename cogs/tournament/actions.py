"""The handler of each action in a tournament's custom ids."""

from collections.abc import Awaitable, Callable

from cogs.common.context import InteractionContext, UserError, create_unknown_button_error
from cogs.tournament import menu
from cogs.tournament.interaction import TournamentInteraction
from cogs.tournament.views import standings
from cogs.tournament.views.formatting import build_custom_id, format_card_link
from cogs.ui.content import MessageContent
from cogs.ui.language import _
from rules.table.errors import require_seat
from rules.table.state import Simultaneous
from rules.tournament.commands import Join, Start, Withdraw
from rules.tournament.phases import CheckIn, SignUp
from rules.tournament.state import Player

_RUNNING_ACTIONS = ("join", "leave", "start", "table")
"""The card has these buttons only until the tournament ends."""


def create_player(context: InteractionContext) -> Player:
    return Player(context.user_id, context.interaction.user.display_name, context.user_language)


async def run_action(interaction: TournamentInteraction, action: str) -> None:
    await _reconcile_card(interaction)
    page_text = action.removeprefix("page-")
    if page_text != action and page_text.isdecimal():
        content = standings.render_standings(
            interaction.record, interaction.context.user_id, int(page_text)
        )
        await interaction.context.edit_or_send_ephemeral(content)
    elif (
        action in _RUNNING_ACTIONS
        and interaction.is_on_card
        and interaction.record.tournament.has_ended
    ):
        await interaction.show_card()  # The clicked card is outdated, so it gets the result.
    elif action in ACTION_HANDLERS:
        await ACTION_HANDLERS[action](interaction)
    else:
        raise create_unknown_button_error()


async def join_tournament(interaction: TournamentInteraction) -> None:
    context = interaction.context
    await interaction.execute_command(Join(create_player(context)))
    tournament = interaction.record.tournament
    if interaction.is_on_card and isinstance(tournament.phase, SignUp | CheckIn):
        await interaction.show_card()
    elif isinstance(tournament.phase, CheckIn):
        await context.send_temporary_message(_("You are checked in. I'll call you to your table."))
    else:
        await context.send_temporary_message(
            _("You are in. I'll call you when you have a new table.")
        )


async def leave_tournament(interaction: TournamentInteraction) -> None:
    await interaction.execute_command(Withdraw(interaction.context.user_id))
    if interaction.is_on_card and isinstance(interaction.record.tournament.phase, SignUp):
        return await interaction.show_card()
    text = _("You are out of the next draws until you join again. Any points stay.")
    await interaction.context.send_temporary_message(text)


async def start_round(interaction: TournamentInteraction) -> None:
    await interaction.execute_command(Start(interaction.actor))
    if interaction.is_on_card:
        await interaction.show_card()


async def show_table(interaction: TournamentInteraction) -> None:
    """Respond with the user's sheet, with a link to their table's thread, or with the table."""
    context, tables = interaction.context, interaction.tables
    match = interaction.record.tournament.find_running_match(context.user_id)
    table = await tables.service.find_table(match.table_id) if match else None
    if match and table is None:
        raise UserError(_("Your table is being set up. I'll call you in a moment."))
    if table is None or context.user_id not in table.active_user_ids:
        raise UserError(_("You have no table at the moment."))
    if isinstance(table.phase, Simultaneous):
        child_id = table.phase.child_table_ids[require_seat(table, context.user_id)]
        return await tables.synchronizer.respond_with_post(child_id, context)
    channel_id = table.messages.channel_id
    has_message = table.messages.message_id is not None or table.messages.needs_repost
    is_reachable = has_message and context.services.bot.get_channel(channel_id) is not None
    if channel_id == context.channel_id or not is_reachable:
        return await tables.synchronizer.respond_with_post(table.id, context)
    text = _("Your table is here: {link}", link=tables.renderer.format_link(table))
    await context.send_temporary_message(text)


async def show_standings(interaction: TournamentInteraction) -> None:
    content = standings.render_standings(interaction.record, interaction.context.user_id)
    await interaction.context.send_ephemeral(content)


async def repost_card(interaction: TournamentInteraction) -> None:
    """Post the card again, or link to it if it has ended or belongs in another channel."""
    context, record = interaction.context, interaction.record
    is_elsewhere = record.channel_id != context.channel_id
    has_channel = context.services.bot.get_channel(record.channel_id) is not None
    if record.tournament.has_ended or not context.can_write or (is_elsewhere and has_channel):
        text = _("The tournament is here: {link}", link=format_card_link(record))
        await context.send_ephemeral(MessageContent(text))
    else:
        await interaction.messages.respond_with_post(record, context)


async def _reconcile_card(interaction: TournamentInteraction) -> None:
    """Adopt a clicked card that is newer than the stored one, whose post's response was lost."""
    context, record = interaction.context, interaction.record
    is_newer = context.source_message_id > (record.card_message_id or 0)
    if is_newer and build_custom_id(record, "leave") in context.source_custom_ids:
        await interaction.service.update_record(
            record.id,
            lambda latest: latest.set_card_message(context.channel_id, context.source_message_id),
        )
        interaction.record = await interaction.service.get_record(record.id)


ACTION_HANDLERS: dict[str, Callable[[TournamentInteraction], Awaitable[None]]] = {
    "join": join_tournament,
    "leave": leave_tournament,
    "start": start_round,
    "table": show_table,
    "standings": show_standings,
    "repost": repost_card,
    "menu": menu.open_menu,
    "move": menu.move_start,
    "remove": menu.remove_entrant,
    "cancel": menu.request_cancellation,
    "cancel-confirm": menu.cancel_tournament,
    "export": menu.export_standings,
}
