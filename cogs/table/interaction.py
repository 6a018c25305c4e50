"""A click on one of a table's buttons, and the ways to respond to it."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from cogs.common.context import InteractionContext
from cogs.common.delivery import AutoModError, ThreadArchivedError
from cogs.common.interaction_message import InteractionMessage
from cogs.table.messages import copies
from cogs.table.runtime import TableRuntime
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import PublicTable
from cogs.ui.content import MessageContent
from cogs.ui.language import _
from rules.table.commands import Command
from rules.table.errors import CommandError, RejectionReason
from rules.table.state import Table
from rules.table.transition import Transition

type ActionHandler = Callable[[TableInteraction], Awaitable[object]]


@dataclass(slots=True)
class TableInteraction:
    tables: TableRuntime
    context: InteractionContext
    table: Table
    """The committed state when the interaction arrived, or after its latest command."""
    ply: int
    """The table's ply when the button was rendered."""
    action: str

    @property
    def user_id(self) -> int:
        return self.context.user_id

    @property
    def presenter(self) -> AnyPresenter:
        return self.tables.presenters[self.table.game]

    @property
    def is_stale(self) -> bool:
        return self.ply != self.table.ply

    @property
    def is_on_table_message(self) -> bool:
        return self.context.source_message_id == self.table.messages.message_id

    @property
    def is_on_dialog(self) -> bool:
        """Whether the button is on a private message beside the table, such as the menu."""
        is_on_table = self.is_on_table_message or self.is_on_private_copy
        return self.context.is_from_ephemeral_message and not is_on_table

    @property
    def is_on_private_copy(self) -> bool:
        return copies.is_source_a_private_copy(self.context, self.table)

    def create_public_table(self) -> PublicTable:
        return self.presenter.create_public_table(self.table)

    async def run_handler(self, handler: ActionHandler) -> None:
        """Run `handler`. If its command is stale, respond with the current table instead."""
        try:
            await handler(self)
        except CommandError as error:
            if error.reason is not RejectionReason.STALE:
                raise
            self.table = error.table
            await self.reject_as_stale()

    async def execute_command(self, command: Command) -> Transition:
        """Execute `command` without responding. The table's message is edited in the background."""
        transition = await self.tables.service.execute_command(self.table.id, command)
        self.table = transition.get_table(self.table.id)
        return transition

    def expect_response(self) -> AbstractContextManager[None]:
        """Hold back background edits if this interaction's response can carry the next one."""
        if self.is_on_table_message:
            return self.tables.synchronizer.expect_response(self.table.id, self.context)
        if self.is_on_private_copy:  # `show_table` registers it again.
            self.tables.synchronizer.get_session(self.table.id).private_copies.pop(
                self.user_id, None
            )
        return nullcontext()

    async def execute_and_show(self, command: Command) -> Transition:
        """Execute `command`, and respond with the table."""
        with self.expect_response():
            transition = await self.execute_command(command)
            await self.show_table()
        return transition

    async def show_table(self) -> None:
        """Respond with the current table. A clicked message that does not show it is deleted."""
        renderer, session = (
            self.tables.renderer,
            self.tables.synchronizer.get_session(self.table.id),
        )
        if self.is_on_table_message:
            try:
                await self.tables.synchronizer.respond_with_edit(self.table.id, self.context)
            except AutoModError:
                await copies.send_private_copy(self.tables.service, renderer, session, self.context)
            except ThreadArchivedError:
                await self.context.acknowledge_click()
                # A stale click changes nothing, and a new session knows of no failed edit.
                self.tables.synchronizer.mark_outdated(self.table.id)
                self.tables.synchronizer.ensure_visible(self.table.id, self.context)
        elif self.is_on_private_copy:
            await self.context.edit_message(await renderer.render_table(self.table))
            session.private_copies[self.user_id] = self.context.source_message
        else:
            await self.delete_source_message()
            self.tables.synchronizer.ensure_visible(self.table.id, self.context)

    async def show_move(self) -> None:
        """Like `show_table`, but a dialog loses its buttons one round trip before it is deleted."""
        if self.is_on_dialog:
            await self.context.edit_message(MessageContent("✓"))
        await self.show_table()

    async def reject_as_stale(self) -> None:
        """An edit of the table's message shows why. Any other message needs an explanation."""
        await self.show_table()
        if not self.is_on_table_message:
            await self.explain_stale_click()

    async def explain_stale_click(self) -> None:
        if self.table.is_ended:
            text = _("This game is over.")
        else:
            text = _("Nothing happened: that message is out of date.")
        await self.context.send_temporary_message(text)
        if self.table.play and self.table.position.to_move == self.table.find_seat_index(
            self.user_id
        ):
            # The deleted message may have been the current player's only cup.
            await self.tables.private_messages.send_cup(self.table.id, self.context)

    async def delete_source_message(self) -> None:
        """Respond by deleting the message that was clicked, which is not the table's."""
        await self.tables.synchronizer.respond_with_deletion(self.table.id, self.context)

    async def send_dialog(self, content: MessageContent) -> InteractionMessage:
        """Respond with a private message, which replaces the user's previous one at this table."""
        if self.is_on_dialog:
            await self.context.edit_message(content)
            message = self.context.source_message
        else:
            message = await self.context.send_ephemeral(content)
        self.tables.private_messages.register_dialog(self.table.id, self.user_id, message)
        return message

    async def send_confirmation(self, text: str) -> None:
        """Respond with a private message that deletes itself."""
        if self.is_on_dialog:
            await self.delete_source_message()
        await self.context.send_temporary_message(text)
