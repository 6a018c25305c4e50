"""Brings each table's messages in line with its committed state, outside the table's lock.

The response to a click carries the edit whenever it can, which makes one request for a click.
Whatever is still outdated or pending afterwards is sent by the background `jobs`.
"""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial

from cogs.common.context import InteractionContext
from cogs.common.delivery import DeliveryError, MessageBlockedError
from cogs.common.errors import log_error
from cogs.common.services import Services
from cogs.table.messages import copies
from cogs.table.messages.jobs import DeleteJob, EditJob, HistoryJob, Job, PostJob
from cogs.table.messages.posts import send_table
from cogs.table.messages.recognition import is_table_message
from cogs.table.messages.session import TableSession
from cogs.table.service import TableService
from cogs.table.views.renderer import TableRenderer
from data.database import StorageError
from rules.table.commands import ScheduleDeletion, SetTableMessage
from rules.table.errors import TableNotFoundError
from rules.table.messages import LATE_REQUEST_TIMEOUT_SECONDS
from rules.table.state import Table
from rules.table.transition import Transition

RETRY_DELAYS_SECONDS = (0, 2, 10, 60)


class MessageSynchronizer:
    def __init__(self, services: Services, service: TableService, renderer: TableRenderer) -> None:
        self._services = services
        self._service = service
        self._renderer = renderer
        self._sessions: dict[int, TableSession] = {}
        self._jobs = [
            job(services, service, renderer) for job in (PostJob, EditJob, DeleteJob, HistoryJob)
        ]

    def get_session(self, table_id: int) -> TableSession:
        if (session := self._sessions.get(table_id)) is None:
            session = self._sessions[table_id] = TableSession(table_id, self._services)
        session.is_recently_used = True
        return session

    @property
    def busy_table_count(self) -> int:
        return sum(session.is_busy for session in self._sessions.values())

    def evict_unused_sessions(self) -> None:
        """Evict the sessions that have not been used since the previous call."""
        for table_id, session in list(self._sessions.items()):
            if not (session.is_recently_used or session.is_busy or session.interaction_count):
                del self._sessions[table_id]
            session.is_recently_used = False

    def handle_transition(self, transition: Transition) -> None:
        for table_id in transition.outdated_table_ids:
            self.mark_outdated(table_id)
        for table_id in transition.tables.keys() - transition.outdated_table_ids:
            self.synchronize_messages(table_id)

    def mark_outdated(self, table_id: int) -> None:
        self.get_session(table_id).revision += 1
        self.synchronize_messages(table_id)

    def synchronize_messages(self, table_id: int) -> None:
        """Start each background job that the table needs, and that is not running."""
        session, table = self.get_session(table_id), self._service.get_cached_table(table_id)
        for job in self._jobs:
            if job not in session.running_jobs and (not table or job.is_pending(session, table)):
                session.running_jobs.add(job)
                self._services.start_background_task(self._run_job(session, job))
        if table and table.is_ended:
            self._evict_if_idle(session)

    def resume_pending_requests(self, table_id: int) -> None:
        """Make the table's stored requests, unless that is under way. A crash leaves them."""
        if not self.get_session(table_id).is_busy:
            self.synchronize_messages(table_id)

    def ensure_visible(self, table_id: int, context: InteractionContext) -> None:
        """If the table's message cannot be edited, post it as a follow-up of the answered click."""
        session, table = self.get_session(table_id), self._service.get_cached_table(table_id)
        is_same_channel = table is not None and table.messages.channel_id == context.channel_id
        if table and is_same_channel and session.is_outdated(table):
            session.repost_context = context
        self.synchronize_messages(table_id)

    @asynccontextmanager
    async def track_interaction(
        self, table: Table, context: InteractionContext
    ) -> AsyncIterator[Table]:
        """Enclose the handling of a click, and yield the table with its right message id."""
        session = self.get_session(table.id)
        session.interaction_count += 1
        try:
            if context.source_message_id != table.messages.message_id:
                table = await self._reconcile_source_message(session, table, context)
            if table.messages.has_pending_post:
                self.resume_pending_requests(table.id)
            yield table
        finally:
            session.interaction_count -= 1
            if not table.messages.can_write:
                session.transport.followup_context = context
            self.synchronize_messages(table.id)

    @contextmanager
    def expect_response(self, table_id: int, context: InteractionContext) -> Iterator[None]:
        """Hold back background edits of the clicked message, since the response carries one."""
        session = self.get_session(table_id)
        session.expected_response_counts[context.source_message_id] += 1
        try:
            yield
        finally:
            session.expected_response_counts[context.source_message_id] -= 1
            self.synchronize_messages(table_id)

    async def respond_with_edit(self, table_id: int, context: InteractionContext) -> None:
        """Respond to a click on the table's message by editing that to the latest state.

        If a newer click is going to carry the edit, this one is only acknowledged.

        Raises:
            MessageBlockedError: The click still needs a response.
        """
        session = self.get_session(table_id)

        async def edit() -> int:
            revision, table = session.revision, await self._service.get_table(table_id)
            await context.edit_message(await self._renderer.render_table(table))
            session.transport.store_token(context.source_message)
            session.record_delivery(table)
            return revision

        try:
            if not await session.editors[context.source_message_id].send_edit(edit):
                await context.acknowledge_click()
        except MessageBlockedError:
            raise
        except DeliveryError as error:
            session.revision += 1  # Even without a change, the user is waiting for an edit.
            self._schedule_resend_after_timeout(table_id, error)

    async def respond_with_post(
        self, table_id: int, context: InteractionContext, mention_user_ids: Sequence[int] = ()
    ) -> None:
        """Respond with a new message, which becomes the table's."""
        session = self.get_session(table_id)
        await send_table(self._service, self._renderer, session, context, mention_user_ids)

    async def respond_with_deletion(self, table_id: int, context: InteractionContext) -> None:
        """Respond by deleting the clicked message, which is not the table's."""
        transport, message = self.get_session(table_id).transport, context.source_message
        await context.acknowledge_click()
        transport.store_token(message)
        if context.is_from_ephemeral_message:
            transport.delete_ephemeral_message(message.id)
        else:
            command = ScheduleDeletion((context.channel_id, message.id))
            await self._service.execute_command(table_id, command)

    async def _reconcile_source_message(
        self, session: TableSession, table: Table, context: InteractionContext
    ) -> Table:
        """Return the table after a click on a message other than its own, which may be a copy."""
        message_id = context.source_message_id
        for registry in (session.cups, session.dialogs):
            registry.release_message(context.user_id, message_id)
        is_copy = is_table_message(context.source_custom_ids, table)
        if not is_copy or copies.is_source_a_private_copy(context, table):
            return table
        command = SetTableMessage((context.channel_id, message_id), context.can_write)
        transition = await self._service.execute_command(table.id, command)
        return transition.get_table(table.id)

    async def _run_job(self, session: TableSession, job: Job) -> None:
        try:
            with suppress(TableNotFoundError):
                while True:
                    table = await self._service.get_table(session.table_id)
                    if not job.is_pending(session, table):
                        return None
                    if delay := job.get_delay(session, table):
                        return self._delay_job(session, job, delay)
                    if (retry_delay := await self._try_job(session, table, job)) is not None:
                        return self._delay_job(session, job, retry_delay)
        finally:
            session.running_jobs.discard(job)
            self._evict_if_idle(session)

    async def _try_job(self, session: TableSession, table: Table, job: Job) -> float | None:
        """Run `job` once. Return the delay before its retry, or None if it needs none."""
        try:
            bucket = job.get_bucket(session, table)
            async with self._services.channel_queue.acquire_slot(bucket) as slot:
                table = await self._service.get_table(table.id)
                if job.is_pending(session, table):
                    await job.send_request(session, table, slot)
        except (DeliveryError, StorageError) as error:
            if isinstance(job, EditJob):
                self._schedule_resend_after_timeout(table.id, error)
            if (delay := _record_failure(session, job, error)) is not None:
                return max(delay, self._services.global_rate_limit.remaining_seconds)
            await job.abandon_request(session, table)
        except TableNotFoundError:
            raise
        except Exception as error:
            log_error(error, f"updating the messages of table {table.id}")
            await job.abandon_request(session, table)
        del session.failure_counts[job]
        return None

    def _delay_job(self, session: TableSession, job: Job, seconds: float) -> None:
        async def resume_job() -> None:
            session.delayed_jobs.discard(job)
            self.synchronize_messages(session.table_id)

        if job not in session.delayed_jobs and not self._services.is_shutting_down:
            session.delayed_jobs.add(job)
            self._services.schedule_task(seconds, resume_job)

    def _schedule_resend_after_timeout(self, table_id: int, error: Exception) -> None:
        """An edit that has timed out can still overwrite a newer one, so the latest is repeated."""
        if isinstance(error, DeliveryError) and error.is_timeout:
            self._services.schedule_task(
                LATE_REQUEST_TIMEOUT_SECONDS, partial(self._resend_table, table_id)
            )

    async def _resend_table(self, table_id: int) -> None:
        if not self._services.is_shutting_down:
            self.mark_outdated(table_id)

    def _evict_if_idle(self, session: TableSession) -> None:
        """The session of an ended table holds interactions that nothing is going to use."""
        table = self._service.get_cached_table(session.table_id)
        is_needed = session.is_busy or session.interaction_count or session.dialogs.user_ids
        if table and table.is_ended and not is_needed:
            self._sessions.pop(session.table_id, None)


def _record_failure(session: TableSession, job: Job, error: Exception) -> float | None:
    """Return the delay before the retry of `job`, or None if it is to be abandoned."""
    if isinstance(error, DeliveryError) and job.is_permanent_error(error):
        return None
    # A click starts a delayed job early. That attempt must not use up one of the retries.
    if job not in session.delayed_jobs or not session.failure_counts[job]:
        session.failure_counts[job] += 1
    failure_count = session.failure_counts[job]
    if failure_count <= len(RETRY_DELAYS_SECONDS):
        return RETRY_DELAYS_SECONDS[failure_count - 1]
    return RETRY_DELAYS_SECONDS[-1] if job.retries_indefinitely else None
