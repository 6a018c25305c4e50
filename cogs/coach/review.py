"""Handlers that send the review of a finished game: its summary, figures and record."""

import asyncio
from collections.abc import Sequence

from cogs.coach.coaching import Coaching
from cogs.common.context import InteractionContext, UserError
from cogs.common.job_queue import JobType
from cogs.table.interaction import TableInteraction
from cogs.table.views.public_table import PublicTable, build_custom_id
from cogs.ui.charts import Chart
from cogs.ui.components import build_pagination_rows
from cogs.ui.content import EmbedSection, MessageContent, build_embed
from cogs.ui.language import _
from data.repositories import tables
from rules.games.log import Step
from rules.table.state import WIRT_USER_ID, Table

MAX_PAGE_LINES = 25
"""Including the headings. That is about one screen of a phone."""
MAX_PAGE_COUNT = 500
PAGE_INDEX_BY_ACTION = {"review-record": 0} | {
    f"review-{page_index}": page_index for page_index in range(MAX_PAGE_COUNT)
}
NEW_MESSAGE_ACTIONS = ("review", "review-figures", "review-record")
"""Each sends a separate message, so that a delayed chart cannot overwrite another page."""
ACTIONS = {*NEW_MESSAGE_ACTIONS, *PAGE_INDEX_BY_ACTION}


async def open_review(coaching: Coaching, interaction: TableInteraction) -> None:
    """Show the review. Raise `UserError` if the game, or a daily game's day, is not over."""
    table = interaction.table
    if not table.is_finished:
        raise UserError(_("The review opens when the game is over."))
    if table.daily and not table.daily.is_over(interaction.context.today):
        raise UserError(_("The review would give the dice away. It opens when the day is over."))
    await show_review(coaching, interaction.context, table, interaction.action)


async def show_review(
    coaching: Coaching, context: InteractionContext, table: Table, action: str = "review"
) -> None:
    """Show the review page that `action` selects. A finished `table` is read without a lock."""
    public = coaching.presenter.create_public_table(table)
    seat = _select_reviewed_seat(table, context.user_id)
    async with context.acquire_job_slot(JobType.REVIEW):
        log = await tables.load_log(context.services.db.reader, table.id)
        content, chart = await asyncio.to_thread(
            _render_review, coaching, public, log, seat, action
        )
    if action not in NEW_MESSAGE_ACTIONS:
        return await context.edit_message(content)
    message = await context.send_ephemeral(content)
    if chart:
        await message.edit_content(await context.attach_chart(content, chart))


def _select_reviewed_seat(table: Table, user_id: int) -> int:
    """Return the seat of `user_id`, or the best-placed human's seat for a spectator."""
    standings = table.position.compute_standings()
    return min(
        range(len(table.seats)),
        key=lambda seat: (
            table.seats[seat].user_id != user_id,
            table.seats[seat].user_id == WIRT_USER_ID,
            standings[seat].place,
        ),
    )


def _render_review(
    coaching: Coaching, public: PublicTable, log: Sequence[Step], seat: int, action: str
) -> tuple[MessageContent, Chart | None]:
    """Return the page for `action`, and its chart if it has one."""
    replay = coaching.replay_game(public.table, log)
    title = _("{game}: review", game=coaching.presenter.title)
    if action not in PAGE_INDEX_BY_ACTION and (
        summary := coaching.build_summary(public, replay, seat)
    ):
        if action == "review-figures":
            return MessageContent(embed=build_embed(title, (), summary.figure_sections)), None
        buttons = [public.build_button("review-record", _("Full record"))]
        if summary.figure_sections:
            buttons.append(public.build_button("review-figures", _("Figures")))
        embed = build_embed(title, [summary.verdict], summary.sections)
        return MessageContent(embed=embed, rows=[buttons]), summary.chart
    sections = coaching.render_record(public, replay, seat)
    pages = _paginate_sections(sections)
    page_index = min(PAGE_INDEX_BY_ACTION.get(action, 0), len(pages) - 1)
    lines = [] if sections else [_("The game ended before a round did.")]
    embed = build_embed(title, lines, pages[page_index])
    id_prefix = build_custom_id(public.table, "review-")
    rows = build_pagination_rows(id_prefix, page_index, len(pages))
    return MessageContent(embed=embed, rows=rows), coaching.build_record_chart(public, replay, seat)


def _paginate_sections(sections: Sequence[EmbedSection]) -> list[list[EmbedSection]]:
    pages: list[list[EmbedSection]] = [[]]
    line_count = 0
    for heading, lines in sections:
        if pages[-1] and line_count + 1 + len(lines) > MAX_PAGE_LINES:
            pages.append([])
            line_count = 0
        pages[-1].append((heading, lines))
        line_count += 1 + len(lines)
    return pages
