"""The private copy of a table, on which a user plays while AutoMod blocks the public message."""

from cogs.common.context import InteractionContext
from cogs.common.interaction_message import InteractionMessage
from cogs.table.messages.recognition import is_table_message
from cogs.table.messages.session import TableSession
from cogs.table.service import TableService
from cogs.table.views.renderer import TableRenderer
from cogs.ui.content import MessageContent
from cogs.ui.language import _
from rules.table.state import Table


def is_source_a_private_copy(context: InteractionContext, table: Table) -> bool:
    """Return whether the clicked message is an ephemeral copy of the public `table`."""
    if table.is_ephemeral or table.messages.message_id in (None, context.source_message_id):
        return False
    return context.is_from_ephemeral_message and is_table_message(context.source_custom_ids, table)


async def send_private_copy(
    service: TableService,
    renderer: TableRenderer,
    session: TableSession,
    context: InteractionContext,
) -> None:
    """Send the cause and a copy of the table."""
    explanation = _(
        "This server's AutoMod blocks the table, perhaps because of a name on it. An admin can "
        "change its rules. Until then, play on below, where only you see it."
    )
    await context.send_ephemeral(MessageContent(explanation))
    revision, table = session.revision, await service.get_table(session.table_id)
    copy = await context.send_ephemeral(await renderer.render_table(table))
    await register_private_copy(service, renderer, session, copy, revision)


async def register_private_copy(
    service: TableService,
    renderer: TableRenderer,
    session: TableSession,
    copy: InteractionMessage,
    revision: int,
) -> None:
    """Replace the user's previous copy with `copy`, which shows `revision`, and update it."""
    user_id = copy.interaction.user.id
    previous_copy = session.private_copies.get(user_id)
    session.private_copies[user_id] = copy
    if previous_copy and previous_copy.is_token_valid:
        copy.services.start_background_task(previous_copy.delete_message())
    if revision < session.revision:
        await update_private_copy(service, renderer, session.table_id, copy)


async def update_private_copy(
    service: TableService, renderer: TableRenderer, table_id: int, copy: InteractionMessage
) -> None:
    await copy.edit_content(await renderer.render_table(await service.get_table(table_id)))


def has_editable_copy(session: TableSession, user_id: int) -> bool:
    copy = session.private_copies.get(user_id)
    return copy is not None and copy.is_token_valid
