"""/table: finds a table that has scrolled away or has lost its message, and posts it again."""

import discord
from discord import app_commands

from cogs.common.context import InteractionContext, UserError, handle_interaction
from cogs.common.delivery import DeliveryError, send_request
from cogs.common.permissions import get_missing_table_permissions
from cogs.common.services import Route
from cogs.table.interaction import TableInteraction
from cogs.table.rejections import translate_table_errors
from cogs.table.runtime import TableRuntime, TableRuntimeCog
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import build_custom_id
from cogs.ui import names
from cogs.ui.components import build_button, split_into_rows
from cogs.ui.content import MessageContent, build_embed, format_relative_time
from cogs.ui.language import N_, _
from data.repositories import tables as table_repository
from rules.durations import DAY
from rules.games.registry import GameName
from rules.table.errors import require_not_ended, require_seat
from rules.table.state import Ended, Lobby, Running, Simultaneous, Table

MAX_CHOICES = 20
MAX_NAMES_PER_CHOICE = 8
RECENT_TABLE_SECONDS = DAY
"""How long an unfinished daily game, or a finished game without a rematch, is offered."""
MAX_DAILY_TABLES = 3
"""No more daily games fit into `RECENT_TABLE_SECONDS`, even if the time zone changes."""


class TableFinderCog(TableRuntimeCog):
    def get_routes(self) -> dict[str, Route]:
        return {"tables": self.show_table}

    @app_commands.command(name=N_("table"), description=N_("Bring a running table down here"))
    async def handle_table_command(self, interaction: discord.Interaction) -> None:
        async with handle_interaction(self.services, interaction, public=True) as context:
            await self.show_table(context)

    async def show_table(self, context: InteractionContext) -> None:
        match await self._find_candidates(context):
            case []:
                commands = ", ".join(_("/{game}", game=game) for game in GameName)
                raise UserError(_("You are at no table. Start one: {commands}", commands=commands))
            case [table]:
                async with translate_table_errors(self.tables, context):
                    await _post_here(self.tables, context, table)
            case candidates:
                await context.send_ephemeral(self._render_choices(context, candidates))

    async def _find_candidates(self, context: InteractionContext) -> list[Table]:
        """Return the user's open tables.

        If none is in this channel, add the user's last game here and the channel's other tables.
        """
        reader, guild_id, user_id = self.services.db.reader, context.guild_id, context.user_id
        candidates = await table_repository.find_open_tables(reader, guild_id, user_id)
        daily_tables = await table_repository.find_daily_tables(
            reader, guild_id, user_id, MAX_DAILY_TABLES
        )
        candidates += [
            table for table in daily_tables if not table.is_ended and self._is_recent(table)
        ][:1]
        if any(table.messages.channel_id == context.channel_id for table in candidates):
            return candidates
        if finished_table := await self._find_table_awaiting_rematch(context):
            candidates.append(finished_table)
        candidates += await table_repository.find_channel_tables(
            reader, guild_id, context.channel_id, MAX_CHOICES
        )
        return candidates[:MAX_CHOICES]

    async def _find_table_awaiting_rematch(self, context: InteractionContext) -> Table | None:
        table = await table_repository.find_last_finished_table(
            self.services.db.reader, context.guild_id, context.channel_id, context.user_id
        )
        if table is None or table.tournament_match or not self._is_recent(table):
            return None
        rematch_id = table.successors.rematch_table_id
        rematch = await self.tables.service.find_table(rematch_id) if rematch_id else None
        return table if rematch is None or rematch.close_reason else None

    def _is_recent(self, table: Table) -> bool:
        return self.services.uptime_clock.get_seconds() - table.updated_at < RECENT_TABLE_SECONDS

    def _render_choices(self, context: InteractionContext, tables: list[Table]) -> MessageContent:
        sections, buttons = [], []
        for number, table in enumerate(tables, start=1):
            presenter, channel_id = self.tables.presenters[table.game], table.messages.channel_id
            label = f"{number}. {_('Daily game') if table.daily else presenter.title}"
            details = presenter.create_public_table(table).short_names[:MAX_NAMES_PER_CHOICE]
            if channel_id != context.channel_id:
                details.append(names.format_channel_name(context.interaction.guild, channel_id))
            timestamp = self.services.uptime_clock.to_timestamp(table.updated_at)
            details.append(format_relative_time(timestamp))
            sections.append((f"{label} · {_format_phase(presenter, table)}", [" · ".join(details)]))
            buttons.append(build_button(build_custom_id(table, "repost"), label))
        embed = build_embed(_("Which table?"), sections=sections)
        return MessageContent(embed=embed, rows=split_into_rows(buttons))


async def repost_table(interaction: TableInteraction) -> None:
    table, context = interaction.table, interaction.context
    if not table.is_finished:
        require_not_ended(table)
    if table.is_ephemeral or context.channel_id != table.messages.channel_id:
        require_seat(table, interaction.user_id)
    if interaction.is_on_dialog:
        await interaction.delete_source_message()
    await _post_here(interaction.tables, context, table)


def _format_phase(presenter: AnyPresenter, table: Table) -> str:
    match table.phase:
        case Lobby():
            return _("Lobby")
        case Running(position=position):
            return presenter.format_progress(position.get_player_view(None))
        case Simultaneous():
            return _("All at once")
        case Ended():
            return _("Game over")


async def _post_here(tables: TableRuntime, context: InteractionContext, table: Table) -> None:
    """Post `table` here. Raise `UserError` if others play at it in another, usable channel."""
    is_elsewhere = table.messages.channel_id != context.channel_id
    if is_elsewhere and len(table.active_user_ids) > 1 and await _is_channel_usable(context, table):
        raise UserError(
            _(
                "Others play at that table, so it stays where it is: {link}\n"
                "If its message is gone, use /table there.",
                link=tables.renderer.format_link(table),
            )
        )
    await tables.synchronizer.respond_with_post(table.id, context)


async def _is_channel_usable(context: InteractionContext, table: Table) -> bool:
    """Return whether the bot can post in the channel of `table`.

    An archived thread counts, since a post reopens it. It is not cached, so it is fetched.
    """
    guild, channel_id = context.interaction.guild, table.messages.channel_id
    if guild is None or not table.messages.can_write:
        return False
    try:
        channel = guild.get_channel_or_thread(channel_id) or await send_request(
            guild.fetch_channel(channel_id)
        )
    except DeliveryError as error:
        return not error.is_permanent
    if isinstance(channel, discord.Thread) and (channel.locked or channel.parent is None):
        return False
    return not get_missing_table_permissions(channel.permissions_for(guild.me), channel)
