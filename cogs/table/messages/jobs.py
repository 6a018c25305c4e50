"""The requests for a table that no response carries: edits, posts, deletions and searches.

Each job runs at most once at a time for a table, and no job waits for another.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from cogs.common.channel_messages import fetch_own_messages
from cogs.common.clocks import get_monotonic_time
from cogs.common.delivery import DeliveryError, NotFoundError
from cogs.common.rate_limit import ChannelSlot
from cogs.common.services import Services
from cogs.table.messages.copies import has_editable_copy
from cogs.table.messages.posts import send_table, start_post
from cogs.table.messages.recognition import is_notification, is_table_message
from cogs.table.messages.session import TableSession
from cogs.table.service import TableService
from cogs.table.views.renderer import TableRenderer
from cogs.ui.components import get_custom_ids
from rules.table import commands
from rules.table.state import Notification, NotificationType, Simultaneous, Table, UnconfirmedPost

MIN_EDIT_INTERVAL_SECONDS = 3.0
"""For the standings of a simultaneous game, which the turns of up to 40 players change."""
CLOCK_TOLERANCE = timedelta(seconds=5)
"""By how much the wall clock may be ahead of the time in a message id."""


@dataclass(frozen=True, eq=False)
class Job(ABC):
    services: Services
    service: TableService
    renderer: TableRenderer

    retries_indefinitely: ClassVar[bool] = False

    @abstractmethod
    def is_pending(self, session: TableSession, table: Table) -> bool: ...

    @abstractmethod
    def get_bucket(self, session: TableSession, table: Table) -> Hashable:
        """Return the key of the `ChannelQueue` in which the request waits, or None for none."""

    def get_delay(self, session: TableSession, table: Table) -> float:
        """Return how many seconds the job has to wait before it may run."""
        return 0

    def is_permanent_error(self, error: DeliveryError) -> bool:
        return error.is_permanent

    @abstractmethod
    async def send_request(self, session: TableSession, table: Table, slot: ChannelSlot) -> None:
        """Make the request, and record it. Raises `DeliveryError` or `StorageError`."""

    @abstractmethod
    async def abandon_request(self, session: TableSession, table: Table) -> None:
        """Give up the request that `send_request` has failed to make for `table`."""


class EditJob(Job):
    """Edits the table's message through the newest token, or through the channel."""

    retries_indefinitely = True

    def is_pending(self, session: TableSession, table: Table) -> bool:
        message_id = table.messages.message_id
        if session.expected_response_counts[message_id] or session.editors[message_id].is_editing:
            return False
        return table.messages.needs_render or self._should_edit(session, table)

    def get_bucket(self, session: TableSession, table: Table) -> Hashable:
        needs_channel = not (
            table.is_ephemeral or session.transport.has_token(table.messages.message_id)
        )
        return ("edit", table.messages.channel_id) if needs_channel else None

    def get_delay(self, session: TableSession, table: Table) -> float:
        if not isinstance(table.phase, Simultaneous) or self.services.is_shutting_down:
            return 0
        delay = session.standings_sent_at + MIN_EDIT_INTERVAL_SECONDS - get_monotonic_time()
        return max(0, round(delay, 3)) if self._should_edit(session, table) else 0

    async def send_request(self, session: TableSession, table: Table, slot: ChannelSlot) -> None:
        session.revision = session.revision or 1  # `needs_render` can be older than the session.
        if not self._should_edit(session, table):
            await self.service.execute_command(table.id, commands.RecordRender())
        elif session.abandoned_revision == session.revision:
            await self.abandon_request(session, table)
        else:
            await self._edit_message(session, table, slot)

    async def abandon_request(self, session: TableSession, table: Table) -> None:
        """The message is gone or out of reach, so a waiting user gets a new one."""
        context, session.repost_context = session.repost_context, None
        latest = await self.service.get_table(table.id)
        if latest.messages.message_id != table.messages.message_id:
            return  # The table was reposted during the edit.
        session.abandoned_revision = session.revision
        if context and not (
            latest.messages.needs_repost or has_editable_copy(session, context.user_id)
        ):
            with suppress(DeliveryError):
                await send_table(self.service, self.renderer, session, context)

    def _should_edit(self, session: TableSession, table: Table) -> bool:
        is_abandoned = session.abandoned_revision == session.revision
        return session.is_outdated(table) and (not is_abandoned or bool(session.repost_context))

    async def _edit_message(self, session: TableSession, table: Table, slot: ChannelSlot) -> None:
        async def edit() -> int:
            revision, content = session.revision, await self.renderer.render_table(table)
            await session.transport.edit_table_message(slot, table, content)
            session.record_delivery(table)
            return revision

        await session.editors[table.messages.message_id].send_edit(edit)


class PostJob(Job):
    """Reposts the table at the bottom of its channel, or posts its standalone notification.

    Each post has a nonce, so a retry within a few minutes creates no second message.
    """

    def is_pending(self, session: TableSession, table: Table) -> bool:
        # Without the permission, a post is a follow-up, which needs an answered interaction.
        can_post = table.messages.can_write or not session.interaction_count
        return can_post and table.messages.has_pending_post

    def get_bucket(self, session: TableSession, table: Table) -> Hashable:
        return ("post", table.messages.channel_id) if table.messages.can_write else None

    async def send_request(self, session: TableSession, table: Table, slot: ChannelSlot) -> None:
        if table.messages.needs_repost:
            await self._repost_table(session, table, slot)
        elif notification := table.messages.standalone_notification:
            await self._post_notification(session, table, slot, notification)

    async def abandon_request(self, session: TableSession, table: Table) -> None:
        await self.service.execute_command(table.id, commands.CancelPendingPosts())

    async def _repost_table(self, session: TableSession, table: Table, slot: ChannelSlot) -> None:
        messages, revision = table.messages, session.revision
        content = await self.renderer.render_table(table)
        mention_user_ids = (
            messages.inline_notification.user_ids if messages.inline_notification else ()
        )
        post = await start_post(self.services, self.service, table.id, messages.channel_id)
        nonce = f"{messages.message_id or table.id:x}.{table.ply}"
        message_id = await session.transport.post_message(
            slot, table, content, mention_user_ids, nonce
        )
        session.record_post(table, message_id, revision)
        if messages.can_write and messages.unconfirmed_posts:
            session.revision += 1  # The nonce may have returned an earlier attempt's rendering.
        command = commands.SetTableMessage(
            (messages.channel_id, message_id),
            messages.can_write,
            confirmed_post=post if messages.can_write else None,
        )
        await self.service.execute_command(table.id, command)

    async def _post_notification(
        self, session: TableSession, table: Table, slot: ChannelSlot, notification: Notification
    ) -> None:
        messages = table.messages
        content = await self.renderer.render_notification(table, notification)
        post = await start_post(self.services, self.service, table.id, messages.channel_id)
        message_id = await session.transport.post_message(
            slot, table, content, notification.user_ids, _build_nonce(table, notification)
        )
        command = commands.RecordNotification(
            notification,
            (messages.channel_id, message_id),
            confirmed_post=post if messages.can_write else None,
        )
        await self.service.execute_command(table.id, command)


class HistoryJob(Job):
    """Searches a channel's history for the messages of a post that was never confirmed."""

    def is_pending(self, session: TableSession, table: Table) -> bool:
        return bool(table.messages.unconfirmed_posts and self._find_due_post(table))

    def get_bucket(self, session: TableSession, table: Table) -> Hashable:
        return None

    def is_permanent_error(self, error: DeliveryError) -> bool:
        return isinstance(error, NotFoundError)  # As for a deletion.

    async def send_request(self, session: TableSession, table: Table, slot: ChannelSlot) -> None:
        post, bot = self._find_due_post(table), self.services.bot
        assert post
        if not (table.messages.can_write or bot.get_guild(table.guild_id)):
            return await self.abandon_request(session, table)
        after = datetime.fromtimestamp(post.timestamp, UTC) - CLOCK_TOLERANCE
        messages = await fetch_own_messages(bot, post.channel_id, after)
        custom_ids = {message.id: get_custom_ids(message) for message in messages}.items()
        command = commands.ReconcileHistory(
            post,
            tuple(id_ for id_, buttons in custom_ids if is_table_message(buttons, table)),
            tuple(id_ for id_, buttons in custom_ids if is_notification(buttons, table)),
        )
        await self.service.execute_command(table.id, command)

    async def abandon_request(self, session: TableSession, table: Table) -> None:
        if post := self._find_due_post(table):
            await self.service.execute_command(table.id, commands.ReconcileHistory(post))

    def _find_due_post(self, table: Table) -> UnconfirmedPost | None:
        return table.messages.find_due_post(self.services.uptime_clock.get_seconds())


class DeleteJob(Job):
    """Deletes the oldest of the table's obsolete messages."""

    def is_pending(self, session: TableSession, table: Table) -> bool:
        if not table.messages.pending_deletions:
            return False
        # A response that edits a deleted message fails, and a second one could come too late.
        _channel_id, message_id = table.messages.pending_deletions[0]
        return not session.expected_response_counts[message_id]

    def get_bucket(self, session: TableSession, table: Table) -> Hashable:
        channel_id, message_id = table.messages.pending_deletions[0]
        return None if session.transport.has_token(message_id) else ("delete", channel_id)

    def is_permanent_error(self, error: DeliveryError) -> bool:
        """Nothing else would remove the message, so a lost permission gets time to come back."""
        return isinstance(error, NotFoundError)

    async def send_request(self, session: TableSession, table: Table, slot: ChannelSlot) -> None:
        await session.transport.delete_message(*table.messages.pending_deletions[0])
        await self._record_deletion(session, table)

    async def abandon_request(self, session: TableSession, table: Table) -> None:
        await self._record_deletion(session, table)

    async def _record_deletion(self, session: TableSession, table: Table) -> None:
        _channel_id, message_id = location = table.messages.pending_deletions[0]
        session.editors.pop(message_id, None)
        await self.service.execute_command(table.id, commands.RecordDeletion(location))


def _build_nonce(table: Table, notification: Notification) -> str:
    # A deadline can restart within one ply, and its reminder then needs a new nonce.
    is_reminder = notification.notification_type is NotificationType.REMINDER
    version = int(notification.deadline) if is_reminder else table.ply
    return f"{notification.notification_type[0]}{table.id:x}.{version:x}"
