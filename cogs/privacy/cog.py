"""The /privacy command: shows, exports and deletes the data stored about a member."""

from enum import StrEnum
from functools import partial

import discord
from discord import app_commands

from cogs.common import scheduling
from cogs.common.context import InteractionContext, handle_interaction
from cogs.common.services import Route
from cogs.exports import personal_export
from cogs.exports.delivery import send_export
from cogs.privacy.deletion import delete_user_data
from cogs.table.runtime import TableRuntimeCog
from cogs.ui import names
from cogs.ui.components import RED, build_button
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import N_, _
from data import personal_data
from data.backup_directory import DAILY_BACKUP_COUNT, SAFETY_BACKUP_RETENTION

WAL_RETRY_INTERVAL_SECONDS = 0.5
WAL_TIMEOUT_SECONDS = 60
"""Long enough for a backup or an export, whose read transaction blocks truncation of the WAL."""

TEMPORARY_DATA_TEXT = N_(
    "A lobby keeps the ids of those who were invited, left it or were taken out, until it starts "
    "or closes. A mark without a name notes each attempt at /daily for four days. Deleting your "
    "data leaves only that mark."
)
MESSAGE_DATA_TEXT = N_(
    "Discord tells me when a message is posted, and whom it mentions. I read none. Where a table "
    "is open, I remember the ids of the last three, to keep the table in sight."
)

BACKUP_DATA_TEXT = N_(
    "Deleted data lives on in my daily backups until {count} newer ones have been made, and for "
    "{days} days in a backup from before an update or a restore. Whoever runs this bot may keep "
    "other copies."
)


class DeletionScope(StrEnum):
    HERE = "here"
    EVERYWHERE = "everywhere"


class PrivacyCog(TableRuntimeCog):
    def get_routes(self) -> dict[str, Route]:
        return {
            "privacy": self.show_summary,
            "privacy-details": self.show_details,
            "privacy-export": self.export_data,
            "privacy-delete": self.confirm_deletion,
            "privacy-confirm": self.delete_data,
        }

    @app_commands.command(
        name=N_("privacy"), description=N_("See, export or delete what is stored about you")
    )
    async def privacy(self, interaction: discord.Interaction) -> None:
        async with handle_interaction(self.services, interaction) as context:
            await self.show_summary(context)

    async def show_summary(self, context: InteractionContext) -> None:
        db = self.services.db.reader
        summary = await personal_data.load_summary(db, context.guild_id, context.user_id)
        lines = [_("No name and no game of yours is stored here.")]
        if summary:
            lines = [
                _("Stored about you here:"),
                _("• your Discord id, and the name {name}", name=names.escape_name(summary.name)),
                _("• your language and your help setting"),
                _("• games, with their moves: {count}", count=summary.table_count),
                _(
                    "• results, and the ratings and statistics from them: {count}",
                    count=summary.result_count,
                ),
            ]
            if summary.tournament_count:
                lines.append(
                    _("• tournaments that you entered: {count}", count=summary.tournament_count)
                )
            if summary.has_opponent_model:
                lines.append(_("• what the Stammgast has learned of your habits"))
        buttons = [
            build_button("privacy-export", _("Export"), enabled=summary is not None),
            build_button("privacy-delete", _("Delete…"), RED),
            build_button("privacy-details", _("More")),
        ]
        embed = build_embed(_("Privacy"), lines, footer=_("I read no messages."))
        await context.edit_or_send_ephemeral(MessageContent(embed=embed, rows=[buttons]))

    async def show_details(self, context: InteractionContext) -> None:
        backups_text = _(
            BACKUP_DATA_TEXT, count=DAILY_BACKUP_COUNT, days=SAFETY_BACKUP_RETENTION.days
        )
        sections = [
            (_("For a short time"), [_(TEMPORARY_DATA_TEXT)]),
            (_("Messages"), [_(MESSAGE_DATA_TEXT)]),
            (_("When it all goes"), [self._format_retention_text(context)]),
            (_("Backups"), [backups_text]),
        ]
        embed = build_embed(_("Privacy"), sections=sections)
        rows = [[build_button("privacy", _("Back"))]]
        await context.edit_or_send_ephemeral(MessageContent(embed=embed, rows=rows))

    async def export_data(self, context: InteractionContext) -> None:
        text = _(
            "What is stored about you here. Your moves are in it once a game has ended, "
            "and a daily game's once its day is over."
        )
        await send_export(context, text, partial(personal_export.build_document, context))

    async def confirm_deletion(self, context: InteractionContext) -> None:
        question = _(
            "Delete your results, highscores, ratings and statistics? You leave your running "
            "games, and the others play on. Lists of past days, weeks and months show "
            "“Former guest” in your place. This cannot be undone."
        )
        if context.is_in_guild:
            here_label = _("Delete in this server")
        else:
            here_label = _("Delete in this conversation")
        everywhere_label = _("Delete everywhere")
        buttons = [
            build_button(f"privacy-confirm:{DeletionScope.HERE}", here_label, RED),
            build_button(f"privacy-confirm:{DeletionScope.EVERYWHERE}", everywhere_label, RED),
            build_button("privacy", _("Cancel")),
        ]
        await context.edit_or_send_ephemeral(MessageContent(question, rows=[buttons]))

    async def delete_data(self, context: InteractionContext, scope: DeletionScope) -> None:
        guild_id = None if scope is DeletionScope.EVERYWHERE else context.guild_id
        now = self.services.wall_clock.get_datetime()
        await delete_user_data(
            self.services.db, self.tables.service, context.user_id, guild_id, now
        )
        if not await self._truncate_wal():
            text = _(
                "Your name and your games are out of use, but I could not yet wipe them from my "
                "disk. I will keep trying; you need not do anything."
            )
        elif scope is DeletionScope.EVERYWHERE:
            text = _("Done. Your name and your games are deleted everywhere.")
        else:
            text = _("Done. Your name and your games are deleted here.")
        await context.edit_or_send_ephemeral(MessageContent(text))

    async def _truncate_wal(self) -> bool:
        """Return whether the WAL was truncated within `WAL_TIMEOUT_SECONDS`.

        After a timeout, schedule another attempt.
        """
        for _attempt in range(int(WAL_TIMEOUT_SECONDS / WAL_RETRY_INTERVAL_SECONDS)):
            if await self.services.db.truncate_wal():
                return True
            if self.services.is_shutting_down:  # closing the database removes the log
                return False
            await scheduling.sleep_seconds(WAL_RETRY_INTERVAL_SECONDS)
        self.services.schedule_task(WAL_TIMEOUT_SECONDS, self._truncate_wal)
        return False

    def _format_retention_text(self, context: InteractionContext) -> str:
        if self.services.guild_membership.is_member(context.guild_id):
            return _(
                "This server's data goes 30 days after I am removed from it. If anyone uses me "
                "here after that, it goes after a year without use."
            )
        return _("All data from here goes when nobody has used me here for a year.")
