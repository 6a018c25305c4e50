"""Sends and removes the messages that only one player sees: dialogs, cups and sheets."""

from cogs.common.context import InteractionContext
from cogs.common.interaction_message import InteractionMessage
from cogs.common.services import Services
from cogs.table.messages.copies import update_private_copy
from cogs.table.messages.synchronizer import MessageSynchronizer
from cogs.table.service import TableService
from cogs.table.views.renderer import TableRenderer
from rules.table.state import Simultaneous, Table
from rules.table.transition import Transition


class PrivateMessages:
    def __init__(
        self,
        services: Services,
        service: TableService,
        renderer: TableRenderer,
        synchronizer: MessageSynchronizer,
    ) -> None:
        self._services = services
        self._service = service
        self._renderer = renderer
        self._synchronizer = synchronizer

    def handle_transition(self, transition: Transition) -> None:
        for table_id in transition.outdated_table_ids:
            for copy in self._synchronizer.get_session(table_id).private_copies.values():
                if copy.is_token_valid:
                    update = update_private_copy(self._service, self._renderer, table_id, copy)
                    self._services.start_background_task(update)
        for table in transition.tables.values():
            if table.id in transition.steps_by_table or table.is_ended:
                self._delete_obsolete_cups(table)
            if previous := transition.snapshot.tables.get(table.id):
                self._delete_messages_of_substituted_users(previous, table)
                self._delete_replaced_table_message(previous, table)
            join_contexts = self._synchronizer.get_session(table.id).join_contexts
            if join_contexts and not table.is_in_lobby:
                # The user who started the game is registered again, after their response.
                join_contexts.pop(transition.actor_id or 0, None)
                self._send_sheets(table)

    def register_dialog(self, table_id: int, user_id: int, message: InteractionMessage) -> None:
        """Delete the user's previous dialog at this table, which `message` replaces."""
        self._synchronizer.get_session(table_id).dialogs.register_message(user_id, message)

    def delete_dialog(self, table_id: int, user_id: int) -> None:
        self._synchronizer.get_session(table_id).dialogs.delete_message(user_id)

    def register_join(self, table_id: int, context: InteractionContext) -> None:
        """Keep an answered interaction, to send the user's sheet if the game is simultaneous."""
        session = self._synchronizer.get_session(table_id)
        session.join_contexts[context.user_id] = context
        table = self._service.get_cached_table(table_id)
        if table and not table.messages.can_write:
            session.transport.followup_context = context
        if table and not table.is_in_lobby:
            self._send_sheets(table)

    async def send_cup(self, table_id: int, context: InteractionContext) -> bool:
        """Send what only this user may see of the game. Return False if there is nothing."""
        cup = self._renderer.render_cup(await self._service.get_table(table_id), context.user_id)
        if cup is None:
            return False
        message = await context.send_ephemeral(cup)
        self._synchronizer.get_session(table_id).cups.register_message(context.user_id, message)
        self._delete_obsolete_cups(await self._service.get_table(table_id))
        return True

    def _delete_obsolete_cups(self, table: Table) -> None:
        cups = self._synchronizer.get_session(table.id).cups
        for user_id in cups.user_ids:
            if not self._renderer.has_cup(table, user_id):
                cups.delete_message(user_id)

    def _delete_messages_of_substituted_users(self, previous: Table, table: Table) -> None:
        """Their cup and their open question offer moves that are now the Azubi's."""
        if previous.seats is table.seats:
            return
        session = self._synchronizer.get_session(table.id)
        for previous_seat, seat in zip(previous.seats, table.seats, strict=False):
            if seat.has_substitute and not previous_seat.has_substitute:
                session.cups.delete_message(seat.user_id)
                session.dialogs.delete_message(seat.user_id)

    def _delete_replaced_table_message(self, previous: Table, table: Table) -> None:
        if table.is_ephemeral and previous.messages.message_id != table.messages.message_id:
            transport = self._synchronizer.get_session(table.id).transport
            transport.delete_ephemeral_message(previous.messages.message_id)

    def _send_sheets(self, table: Table) -> None:
        """Send each registered player their child table, if the game is simultaneous."""
        session = self._synchronizer.get_session(table.id)
        contexts, session.join_contexts = session.join_contexts, {}
        if not isinstance(table.phase, Simultaneous):
            return
        for user_id, context in contexts.items():
            seat_index = table.find_seat_index(user_id)
            if table.messages.needs_render and session.transport.is_token_of(table, context):
                # discord.py sends one request at a time for a token, and the edit goes first.
                session.join_contexts[user_id] = context
            elif seat_index is not None and context.can_follow_up:
                child_table_id = table.phase.child_table_ids[seat_index]
                sending = self._synchronizer.respond_with_post(child_table_id, context)
                self._services.start_background_task(sending)
