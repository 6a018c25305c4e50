"""Posts a table as a new message, and stores each public post before it is sent."""

from collections.abc import Sequence
from contextlib import suppress

from cogs.common.context import InteractionContext
from cogs.common.delivery import AutoModError
from cogs.common.services import Services
from cogs.table.messages.copies import register_private_copy, send_private_copy
from cogs.table.messages.session import TableSession
from cogs.table.service import TableService
from cogs.table.views.renderer import TableRenderer
from data.database import StorageError
from rules.table.commands import SetTableMessage, StartPost
from rules.table.messages import LATE_REQUEST_TIMEOUT_SECONDS
from rules.table.state import UnconfirmedPost


async def start_post(
    services: Services, service: TableService, table_id: int, channel_id: int
) -> UnconfirmedPost:
    """Store a post, so that its message is found even if the request returns no message id.

    The caller confirms it with that id. It leaves a follow-up unconfirmed, because that has no
    nonce, and discord.py repeats it silently after a server error.
    """
    post = UnconfirmedPost(
        channel_id,
        timestamp=services.wall_clock.get_datetime().timestamp(),
        check_at=services.uptime_clock.get_seconds() + LATE_REQUEST_TIMEOUT_SECONDS,
    )
    await service.execute_command(table_id, StartPost(post))
    return post


async def send_table(
    service: TableService,
    renderer: TableRenderer,
    session: TableSession,
    context: InteractionContext,
    mention_user_ids: Sequence[int] = (),
) -> None:
    """Send the table as the response to `context` or as a follow-up, and adopt that message."""
    revision, table, post = session.revision, await service.get_table(session.table_id), None
    content = await renderer.render_table(table)
    if table.is_ephemeral:
        message = await context.send_ephemeral(content)
    else:
        with suppress(StorageError):  # A table can be shown while the database takes no writes.
            post = await start_post(context.services, service, table.id, context.channel_id)
        try:
            message = await context.send_public(content, mention_user_ids)
        except AutoModError:
            return await send_private_copy(service, renderer, session, context)
        is_shared = table.is_in_lobby or table.active_user_ids != [context.user_id]
        was_posted = table.messages.message_id or table.messages.unconfirmed_posts
        if context.is_forced_ephemeral and is_shared and was_posted:
            # The other players could not see this message, so they keep the previous one.
            return await register_private_copy(service, renderer, session, message, revision)
    session.transport.store_token(message)
    session.record_post(table, message.id, revision)
    if not context.can_write:
        session.transport.followup_context = context
    confirmed_post = None if message.is_follow_up else post
    with suppress(StorageError):  # The first click on the message adopts it then.
        command = SetTableMessage(
            (context.channel_id, message.id), context.can_write, confirmed_post
        )
        await service.execute_command(table.id, command)
