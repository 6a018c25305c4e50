"""The handlers of the moderation page's buttons and selects."""

from collections.abc import Awaitable, Callable

from cogs.common.context import (
    InteractionContext,
    UserError,
    create_unknown_button_error,
    require_manage_guild,
)
from cogs.common.services import Route, ServicesCog
from cogs.exports import results_csv
from cogs.exports.delivery import send_export
from cogs.exports.results_csv import Dialect
from cogs.leaderboards.moderation import views
from cogs.leaderboards.moderation.selection import ALL_LEADERBOARDS, Selection
from cogs.leaderboards.period_choice import PeriodChoice
from cogs.ui import names
from cogs.ui.language import _
from data import results_export
from data.database import Connection
from data.repositories import leaderboard_entries, leaderboard_removals, leaderboards, members
from data.repositories.leaderboards import LeaderboardKey
from rules.games.registry import GameName
from rules.ranking.leaderboard_type import (
    SINGLE_RESULT_LEADERBOARDS,
    LeaderboardType,
)


class ModerationCog(ServicesCog):
    def get_routes(self) -> dict[str, Route]:
        return {
            "moderate": self.show_page,
            "moderate-pick": self.select_leaderboard,
            "moderate-period": self.select_period,
            "remove": self.request_removal,
            "remove-confirm": self.remove_entry,
            "remove-anonymous": self.remove_anonymous_entry,
            "remove-all": self.remove_from_all_lists,
            "reset": self.request_reset,
            "reset-confirm": self.reset_leaderboard,
            "export": self.export_results,
        }

    async def show_page(
        self,
        context: InteractionContext,
        game: GameName,
        leaderboard: LeaderboardType,
        period_id: str,
        page_index: int,
    ) -> None:
        require_manage_guild(context)
        selection = Selection(game, leaderboard, period_id)
        await context.edit_message(await views.render_page(context, selection, page_index))

    async def select_leaderboard(self, context: InteractionContext) -> None:
        if (fields := ALL_LEADERBOARDS.get("".join(context.selected_values))) is None:
            raise create_unknown_button_error()
        await self.show_page(context, *fields, PeriodChoice.ALL, 0)

    async def select_period(
        self, context: InteractionContext, game: GameName, leaderboard: LeaderboardType
    ) -> None:
        await self.show_page(context, game, leaderboard, "".join(context.selected_values), 0)

    async def request_removal(
        self,
        context: InteractionContext,
        game: GameName,
        leaderboard: LeaderboardType,
        period_id: str,
    ) -> None:
        selection = Selection(game, leaderboard, period_id)
        key = _authorize_removal(context, selection)
        selected_id = "".join(context.selected_values)
        if not selected_id.removeprefix("-").isdecimal():
            raise create_unknown_button_error()
        entry = await leaderboards.find_entry(self.services.db.reader, key, int(selected_id))
        if entry is None:
            raise UserError(_("That entry is gone already."))
        await context.edit_message(views.render_removal_question(selection, entry))

    async def remove_entry(
        self,
        context: InteractionContext,
        game: GameName,
        leaderboard: LeaderboardType,
        period_id: str,
        user_id: int,
        sequence: int,
    ) -> None:
        """Remove the entry of `user_id`.

        `sequence` identifies the confirmed result, so a game finished since then is not removed.
        """
        selection = Selection(game, leaderboard, period_id)
        key = _authorize_removal(context, selection)
        member_name = await _load_member_name(context, user_id)
        status_text = _("That entry is gone already.")
        if leaderboard in SINGLE_RESULT_LEADERBOARDS:
            score = await self.services.db.run_transaction(
                leaderboard_entries.remove_result, key, user_id, sequence
            )
            if score is not None:
                status_text = _(
                    "I have removed the {score} points of {name}.", score=score, name=member_name
                )
        elif await self._run_removal(context, leaderboard_removals.remove_member, key, user_id):
            status_text = _(
                "I have removed {name} from this list, for all periods.", name=member_name
            )
        await _show_outcome(context, selection, status_text)

    async def remove_anonymous_entry(
        self,
        context: InteractionContext,
        game: GameName,
        leaderboard: LeaderboardType,
        period_id: str,
        negated_id: int,
    ) -> None:
        selection = Selection(game, leaderboard, period_id)
        key = _authorize_removal(context, selection)
        status_text = _("That entry is gone already.")
        if await self.services.db.run_transaction(
            leaderboard_entries.remove_anonymous_entry, key, -negated_id
        ):
            status_text = _("I have removed the entry.")
        await _show_outcome(context, selection, status_text)

    async def remove_from_all_lists(
        self,
        context: InteractionContext,
        game: GameName,
        leaderboard: LeaderboardType,
        period_id: str,
        user_id: int,
    ) -> None:
        """Remove `user_id` from every leaderboard. The other parameters select the page to show."""
        selection = Selection(game, leaderboard, period_id)
        _authorize_removal(context, selection)
        status_text = _("That entry is gone already.")
        if await self._run_removal(
            context, leaderboard_removals.remove_from_all_lists, context.guild_id, user_id
        ):
            member_name = await _load_member_name(context, user_id)
            status_text = _("I have removed {name} from all lists.", name=member_name)
        await _show_outcome(context, selection, status_text)

    async def request_reset(
        self, context: InteractionContext, game: GameName, leaderboard: LeaderboardType
    ) -> None:
        selection = Selection(game, leaderboard)
        _authorize_removal(context, selection)
        await context.edit_message(views.render_reset_question(selection))

    async def reset_leaderboard(
        self, context: InteractionContext, game: GameName, leaderboard: LeaderboardType
    ) -> None:
        selection = Selection(game, leaderboard)
        key = _authorize_removal(context, selection)
        status_text = _("This list was empty already.")
        if await self._run_removal(context, leaderboard_removals.reset_leaderboard, key):
            status_text = _("I have emptied this list.")
        await _show_outcome(context, selection, status_text)

    async def export_results(self, context: InteractionContext, dialect: Dialect) -> None:
        require_manage_guild(context)
        text = _("One row for each player and finished game. Today's daily games come tomorrow.")
        batches = results_export.iterate_batches(
            self.services.db.bulk_reader, context.guild_id, context.today
        )
        zone = context.settings.zone
        await send_export(context, text, lambda: results_csv.build_document(batches, dialect, zone))

    async def _run_removal[*Ts](
        self,
        context: InteractionContext,
        removal: Callable[[Connection, *Ts], Awaitable[bool]],
        *arguments: *Ts,
    ) -> bool:
        """Commit `removal` and return its result. Its rows are purged in the background."""
        db = self.services.db
        had_entries = await db.run_transaction(removal, *arguments)
        self.services.start_background_task(
            db.run_batches(leaderboard_removals.purge_batch, context.guild_id)
        )
        return had_entries


def _authorize_removal(context: InteractionContext, selection: Selection) -> LeaderboardKey:
    """Return the key of `selection`, or raise `UserError` if the user may not remove results.

    Outside a guild every user may change the settings, but none may remove results.
    """
    require_manage_guild(context)
    if not context.is_in_guild:
        raise UserError(_("Only a server's moderators can remove results."))
    return selection.resolve_key(context)


async def _show_outcome(context: InteractionContext, selection: Selection, text: str) -> None:
    content = await views.render_page(context, selection)
    await context.edit_message(content._replace(text=text))


async def _load_member_name(context: InteractionContext, user_id: int) -> str:
    member = await members.load_member(context.services.db.reader, context.guild_id, user_id)
    return names.escape_name(member.name if member else "")
