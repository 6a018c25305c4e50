"""Creating a table or a seat from an interaction, and posting a new table."""

from cogs.common.context import InteractionContext
from cogs.common.permissions import format_external_apps_warning
from cogs.table.rejections import translate_table_errors
from cogs.table.runtime import TableRuntime
from cogs.ui.content import MessageContent
from cogs.ui.language import _
from data.repositories import members, results
from rules.games.registry import GAME_TYPES, GameName
from rules.table.commands import OpenTable
from rules.table.errors import CommandError, RejectionReason
from rules.table.lifecycle.opening import TableOptions, create_config
from rules.table.state import Messages, Seat, Table
from rules.wirt.advisor import Level
from rules.wirt.maexchen.opponent_model import OpponentModel


async def create_seat(context: InteractionContext, game: GameName, level: Level) -> Seat:
    """Return a seat for the user, with their stored preferences."""
    name = context.interaction.user.display_name
    db = context.services.db.reader
    member = await members.load_member(db, context.guild_id, context.user_id)
    member = member or members.Member(name)
    is_stammgast = GAME_TYPES[game].has_stammgast and level is Level.STAMMGAST
    return Seat(
        context.user_id,
        name,
        context.user_language,
        member.shows_score_preview,
        opponent_model=(member.opponent_model or OpponentModel()) if is_stammgast else None,
        is_experienced=await results.has_result(db, context.guild_id, context.user_id, game),
    )


async def create_table(context: InteractionContext, game: GameName, options: TableOptions) -> Table:
    """Return a lobby in the interaction's channel with only the user seated. It is not stored."""
    return Table(
        id=context.interaction.id,
        guild_id=context.guild_id,
        game=game,
        config=create_config(game, options, context.settings),
        seats=(await create_seat(context, game, options.level),),
        updated_at=context.services.uptime_clock.get_seconds(),
        messages=Messages(channel_id=context.channel_id, can_write=not context.missing_permissions),
    )


async def open_table(tables: TableRuntime, context: InteractionContext, table: Table) -> None:
    """Store the new `table`, and respond with its message."""
    async with translate_table_errors(tables, context):
        try:
            command = OpenTable(context.user_id, table)
            transition = await tables.service.execute_command(table.id, command)
        except CommandError as error:
            if error.reason is RejectionReason.TABLE_EXISTS:
                return  # Discord has delivered the same interaction twice.
            raise
    await post_new_table(tables, context, transition.tables[table.id])


async def post_new_table(tables: TableRuntime, context: InteractionContext, table: Table) -> None:
    notification = table.messages.inline_notification
    mention_user_ids = notification.user_ids if notification else ()
    await tables.synchronizer.respond_with_post(table.id, context, mention_user_ids)
    has_company = table.is_in_lobby or table.player_count > 1
    if has_company and context.is_forced_ephemeral:
        await context.send_ephemeral(MessageContent(format_external_apps_warning()))
    elif has_company and (missing_permissions := context.missing_permissions):
        warning = _(
            "You can play, but here I can only answer taps. So the table does not follow the chat, "
            "and a reminder may not come; the Azubi can still stand in. I lack: {permissions}.",
            permissions=", ".join(missing_permissions),
        )
        await context.send_ephemeral(MessageContent(warning))
    tables.private_messages.register_join(table.id, context)
