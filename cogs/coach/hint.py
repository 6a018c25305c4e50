"""Handlers that send a hint: the best move in the player's view, its buttons and one reason."""

import asyncio

from cogs.coach.button_sequence import format_button_sequence
from cogs.coach.coaching import Coaching
from cogs.coach.formatting import capitalize_first
from cogs.common.context import UserError
from cogs.common.job_queue import JobType
from cogs.table.interaction import TableInteraction
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import BLUE
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import _
from rules.games.moves import IllegalMoveReason, Roll
from rules.games.registry import AnyGame
from rules.table.commands import UseHint
from rules.table.errors import CommandError, require_not_ended, require_turn


async def request_hint(coaching: Coaching, interaction: TableInteraction) -> None:
    """Send a hint, or ask for confirmation first if it would make the game unranked."""
    _require_hint_view(interaction)
    if not interaction.table.is_ranked:
        return await send_hint(coaching, interaction)
    public = interaction.create_public_table()
    buttons = [
        public.build_button("hint-confirm", _("Give me the hint"), BLUE),
        public.build_button("stay", _("No, thanks")),
    ]
    question = _("A hint makes this game unranked: a win would be no highscore. Take it?")
    await interaction.send_dialog(MessageContent(question, rows=[buttons]))


async def send_figures(coaching: Coaching, interaction: TableInteraction) -> None:
    """Add the figures to the clicked hint, unless the game has moved on since."""
    if interaction.is_stale:
        return await interaction.reject_as_stale()
    await send_hint(coaching, interaction, shows_figures=True)


async def send_hint(
    coaching: Coaching, interaction: TableInteraction, *, shows_figures: bool = False
) -> None:
    view = _require_hint_view(interaction)
    async with interaction.context.acquire_job_slot(JobType.HINT):
        public = interaction.create_public_table()
        content = await asyncio.to_thread(_render_hint, coaching, public, view, shows_figures)
    await interaction.execute_command(UseHint(interaction.user_id))
    await interaction.send_dialog(content)


def _require_hint_view(interaction: TableInteraction) -> AnyGame:
    """Return the player view of the user who requests the hint.

    Raises `UserError` if the table allows no hints, and `CommandError` if it has ended, it is not
    the user's turn, or the user has to roll first.
    """
    table = interaction.table
    require_not_ended(table)
    if not interaction.presenter.can_give_hints(interaction.table):
        raise UserError(_("Hints are for games against the Wirt alone."))
    position = require_turn(table, interaction.user_id, table.ply).position
    view = position.get_player_view(position.current_seat)
    if view.get_legal_moves() == [Roll()]:
        raise CommandError(IllegalMoveReason.THROW_FIRST, table)
    return view


def _render_hint(
    coaching: Coaching, public: PublicTable, view: AnyGame, shows_figures: bool
) -> MessageContent:
    hint = coaching.build_hint(view, public.table.config.level)
    lines = [
        f"**{capitalize_first(hint.move_text)}**",
        hint.reason,
        format_button_sequence(coaching.presenter, public, view, hint.move),
    ]
    title = _("💡 Hint (an estimate)") if hint.is_estimate else _("💡 Hint")
    if shows_figures:
        lines += ["", *hint.figure_lines]
        return MessageContent(embed=build_embed(title, lines, footer=hint.assumption_text))
    figures_button = public.build_button("hint-figures", _("Show the figures"))
    return MessageContent(embed=build_embed(title, lines), rows=[[figures_button]])
