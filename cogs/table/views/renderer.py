"""Chooses the view for a table's phase, and renders it in the table's language."""

from collections.abc import Mapping

from cogs.common.services import Services
from cogs.table.service import TableService
from cogs.table.views import game, lobby, notification, simultaneous
from cogs.table.views.presenter import AnyPresenter
from cogs.ui.content import MessageContent
from cogs.ui.language import use_language
from data.repositories import tables as table_repository
from rules.games.registry import GameName
from rules.guild_settings import GuildSettings
from rules.ranking.series import get_absent_scores, get_earlier_table_ids
from rules.table.state import Ended, Lobby, Notification, Running, Seat, Simultaneous, Table


class TableRenderer:
    def __init__(
        self, services: Services, presenters: Mapping[GameName, AnyPresenter], service: TableService
    ) -> None:
        self._services = services
        self._presenters = presenters
        self._service = service

    async def render_table(self, table: Table) -> MessageContent:
        services, presenter = self._services, self._presenters[table.game]
        settings = await services.get_settings(table.guild_id)
        with use_language(self.get_language(table, settings)):
            match table.phase:
                case Lobby() | Ended(play=None):
                    content = lobby.render_lobby(presenter, table, services.uptime_clock)
                case Simultaneous(child_table_ids=child_table_ids):
                    children = await self._service.get_tables(child_table_ids)
                    content = simultaneous.render_standings(
                        presenter, table, children, services.uptime_clock
                    )
                case Ended() if table.parent_table_id:
                    content = simultaneous.render_child_result(presenter, table)
                case Running() | Ended():
                    absent_scores = await self._load_absent_scores(table)
                    content = game.render_game(presenter, table, services, settings, absent_scores)
            if (inline := table.messages.inline_notification) and not content.text:
                return content._replace(text=notification.format_notification(inline))
            return content

    async def render_notification(self, table: Table, standalone: Notification) -> MessageContent:
        settings, link = await self._services.get_settings(table.guild_id), self.format_link(table)
        with use_language(self.get_language(table, settings)):
            clock = self._services.uptime_clock
            return notification.render_notification(table, standalone, link, clock)

    def has_cup(self, table: Table, user_id: int) -> bool:
        """Return whether the running game of `table` has something that only `user_id` may see."""
        seat_index = table.find_seat_index(user_id)
        if seat_index is None or not isinstance(table.phase, Running):
            return False
        view = table.phase.position.get_player_view(seat_index)
        return self._presenters[table.game].has_cup(view, seat_index)

    def render_cup(self, table: Table, user_id: int) -> MessageContent | None:
        """Return the cup of `user_id` in the current language, or None unless `has_cup`."""
        seat_index, presenter = table.find_seat_index(user_id), self._presenters[table.game]
        if seat_index is None or not self.has_cup(table, user_id):
            return None
        view = table.position.get_player_view(seat_index)
        return presenter.render_cup(presenter.create_public_table(table), view, seat_index)

    def get_language(self, table: Table, settings: GuildSettings) -> str:
        """Return the guild's language, or else that of the first seat that has one."""
        seat_languages = (seat.language for seat in table.seats if seat.language)
        return settings.language or next(seat_languages, self._services.default_language)

    def format_link(self, table: Table) -> str:
        """Return the URL of the table's message or, if others cannot see that, of its channel."""
        channel_id, message_id = table.messages.channel_id, table.messages.message_id
        # A DM is stored under its channel's id. A very old guild has its first channel's id too.
        is_dm = table.guild_id == channel_id and not self._services.bot.get_guild(table.guild_id)
        channel_url = (
            f"https://discord.com/channels/{'@me' if is_dm else table.guild_id}/{channel_id}"
        )
        return (
            f"{channel_url}/{message_id}" if message_id and not table.is_ephemeral else channel_url
        )

    async def _load_absent_scores(self, table: Table) -> dict[Seat, int]:
        if not (table_ids := get_earlier_table_ids(table)):
            return {}
        earlier_tables = await table_repository.load_tables(self._services.db.reader, table_ids)
        return get_absent_scores(table, earlier_tables)
