"""A click on one of a tournament's buttons, and the ways to respond to it."""

from dataclasses import dataclass

from cogs.common.context import InteractionContext
from cogs.table.runtime import TableRuntime
from cogs.tournament.messages import TournamentMessages
from cogs.tournament.service import TournamentService
from rules.tournament.commands import Actor, Command
from rules.tournament.record import TournamentRecord


@dataclass(slots=True)
class TournamentInteraction:
    tables: TableRuntime
    service: TournamentService
    messages: TournamentMessages
    context: InteractionContext
    record: TournamentRecord
    """The committed state when the interaction arrived, or after its latest command."""

    @property
    def actor(self) -> Actor:
        permissions = self.context.interaction.permissions
        return Actor(self.context.user_id, permissions.manage_messages or permissions.manage_guild)

    @property
    def is_on_card(self) -> bool:
        return self.context.source_message_id == self.record.card_message_id

    async def execute_command(self, command: Command) -> None:
        self.record = await self.service.execute_command(self.record.id, command)

    async def show_card(self) -> None:
        await self.messages.respond_with_edit(self.record.id, self.context)
