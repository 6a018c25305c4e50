"""Posts and edits a tournament's messages. At most one edit of a card is in flight."""

from collections import defaultdict
from collections.abc import Sequence

from cogs.common import channel_messages
from cogs.common.context import InteractionContext
from cogs.common.delivery import DeliveryError
from cogs.common.message_editor import MessageEditor
from cogs.common.rate_limit import ChannelSlot
from cogs.common.services import Services
from cogs.games.base import GameCogs
from cogs.tournament.service import TournamentService
from cogs.tournament.views import card
from cogs.ui.content import MessageContent
from cogs.ui.language import use_language
from rules.tournament.outbox import PostCard, PostCheckIn
from rules.tournament.phases import CalledOff, Cancelled, CheckIn, Finished
from rules.tournament.record import TournamentRecord


class TournamentMessages:
    def __init__(self, services: Services, service: TournamentService, games: GameCogs) -> None:
        self._services = services
        self._service = service
        self._games = games
        self._editors: defaultdict[int | None, MessageEditor] = defaultdict(MessageEditor)
        """By the id of a card's message."""
        self._confirmed_ids: set[int] = set()
        """The tournaments whose latest post of the card is known to have succeeded."""

    async def get_language(self, record: TournamentRecord) -> str:
        return (await self._services.get_settings(record.guild_id)).language or record.language

    def needs_edit(self, record: TournamentRecord) -> bool:
        """Return whether the card is outdated, and no response is about to update it."""
        if record.tournament.has_ended or record.card_message_id is None:
            return False
        editor = self._editors[record.card_message_id]
        return editor.sent_revision < record.revision and not editor.is_editing

    async def respond_with_post(
        self, record: TournamentRecord, context: InteractionContext
    ) -> None:
        message = await context.send_public(await self._render_card(record))
        await self._record_card_message(record, context.channel_id, message.id, record.revision)

    async def respond_with_edit(self, tournament_id: int, context: InteractionContext) -> None:
        """Respond to a click on the card with its latest state, unless a newer click does."""

        async def edit() -> int:
            record = await self._service.get_record(tournament_id)
            await context.edit_message(await self._render_card(record))
            return record.revision

        if not await self._editors[context.source_message_id].send_edit(edit):
            await context.acknowledge_click()

    async def edit_card(self, record: TournamentRecord) -> None:
        """Edit the card through its channel, or post it again if its message is gone."""
        async with self._services.channel_queue.acquire_slot(("edit", record.channel_id)) as slot:
            record = await self._service.get_record(record.id)
            if not self.needs_edit(record):
                return
            try:
                await self._send_edit(record, slot)
            except DeliveryError as error:
                if not error.is_permanent:
                    raise
                # If the post fails too, the next change tries again.
                self._editors[record.card_message_id].sent_revision = record.revision
                await self._service.update_record(
                    record.id, lambda latest: latest.add_tasks(PostCard())
                )

    async def repost_card(self, record: TournamentRecord) -> None:
        channel = self._services.bot.get_channel(record.channel_id)
        is_last_message = getattr(channel, "last_message_id", None) == record.card_message_id
        if not (is_last_message or record.tournament.has_ended):
            await self.post_card(record)

    async def post_card(self, record: TournamentRecord) -> None:
        """Post the card as a new message, which replaces the previous one."""
        # Otherwise the nonce may return the rendering of an earlier attempt.
        revision = record.revision if record.id in self._confirmed_ids else 0
        self._confirmed_ids.discard(record.id)
        message_id = await self._post_message(
            record,
            await self._render_card(record),
            card.get_podium_user_ids(record.tournament),
            _build_card_nonce(record),
        )
        await self._record_card_message(record, record.channel_id, message_id, revision)

    async def post_check_in(self, record: TournamentRecord, task: PostCheckIn) -> None:
        phase = record.tournament.phase
        user_ids = [each.user_id for each in record.tournament.get_players(task.entrant_indices)]
        if not (user_ids and isinstance(phase, CheckIn)):
            return
        with use_language(await self.get_language(record)):
            content = card.render_check_in_call(record, phase.starts_at, user_ids)
        nonce = f"{record.id % 2**32:x}.{int(task.starts_at):x}.{task.entrant_indices[0]}"
        await self._post_message(record, content, user_ids, nonce)

    async def _send_edit(self, record: TournamentRecord, slot: ChannelSlot) -> None:
        async def edit() -> int:
            assert record.card_message_id is not None
            content = await self._render_card(record)
            await channel_messages.edit_message(
                self._services, slot, record.channel_id, record.card_message_id, content
            )
            return record.revision

        await self._editors[record.card_message_id].send_edit(edit)

    async def _render_card(self, record: TournamentRecord) -> MessageContent:
        with use_language(await self.get_language(record)):
            return card.render_card(record, self._games[record.tournament.config.game].rulebook)

    async def _record_card_message(
        self, record: TournamentRecord, channel_id: int, message_id: int, revision: int
    ) -> None:
        """Make `message_id`, which shows at least `revision`, the card."""
        self._editors.pop(record.card_message_id, None)
        if not record.tournament.has_ended:
            self._editors[message_id].sent_revision = revision
            self._confirmed_ids.add(record.id)
        await self._service.update_record(
            record.id, lambda latest: latest.set_card_message(channel_id, message_id)
        )

    async def _post_message(
        self,
        record: TournamentRecord,
        content: MessageContent,
        mention_user_ids: Sequence[int],
        nonce: str,
    ) -> int:
        async with self._services.channel_queue.acquire_slot(("post", record.channel_id)) as slot:
            return await channel_messages.post_message(
                self._services, slot, record.channel_id, content, mention_user_ids, nonce
            )


def _build_card_nonce(record: TournamentRecord) -> str:
    phase = record.tournament.phase
    if isinstance(phase, Finished | CalledOff | Cancelled):
        # A restored tournament ends again, and the same nonce would return the previous podium.
        return f"{record.id:x}.{int(phase.ended_at):x}"
    return f"{record.card_message_id or record.id:x}.c"
