"""Renders the daily leaderboard, the monthly wins, the podium and a shared result."""

from bisect import bisect
from collections.abc import Sequence
from datetime import date
from itertools import batched

from cogs.common.context import InteractionContext
from cogs.daily.attempts import find_attempt_table_id
from cogs.leaderboards.pages import (
    PAGE_SIZE,
    clamp_page,
    format_heading,
    format_month,
    load_leaderboard_page,
    render_entries,
)
from cogs.table.views.public_table import build_custom_id
from cogs.ui.components import BLUE, Component, build_button, build_pagination_rows
from cogs.ui.content import GOLD, PODIUM_SIZE, MessageContent, build_embed, format_relative_time
from cogs.ui.language import _, ngettext
from cogs.ui.start_buttons import build_daily_button
from data.database import Connection
from data.repositories import daily_results, leaderboards, tables
from data.repositories.leaderboards import LeaderboardEntry, LeaderboardKey
from rules.games.registry import DAILY_GAME
from rules.periods import Period, PeriodType
from rules.ranking.leaderboard_type import LeaderboardType
from rules.table.state import Table

SQUARES = "🟩🟨🟥"
COST_THRESHOLDS = (1, 4)
"""The expected points that a turn's decisions must lose for the second and the third square."""
SQUARES_PER_LINE = 7
"""All 13 would not fit on one line of a phone."""


async def render_daily_leaderboard(
    context: InteractionContext, day: date, page_index: int = 0
) -> MessageContent:
    """Return the leaderboard of `day`, below the user's own result of that day."""
    db = context.services.db.reader
    guild_id = context.guild_id
    today = context.today
    table_id = await find_attempt_table_id(context, day)
    player_table = await tables.load_table(db, table_id) if table_id else None
    has_started_today = await find_attempt_table_id(context, today) is not None
    key = _build_key(guild_id, PeriodType.DAY.get_period(day))
    page = await load_leaderboard_page(db, key, context.user_id, page_index)
    streak = await daily_results.compute_streak(db, guild_id, context.user_id, DAILY_GAME, today)

    lines = []
    share_buttons, sheet_buttons = [], []
    if (
        player_table
        and player_table.daily
        and player_table.is_finished
        and not player_table.departed_seats
    ):
        lines = [_format_result(player_table)]
        sheet_buttons = [build_button(build_custom_id(player_table, "sheet"), _("My sheet"))]
        if not player_table.placements:
            lines.append(_("The day was over, so this enters no list."))
        elif not player_table.daily.is_shared and await is_listed(db, player_table):
            share_buttons = [
                build_button(build_custom_id(player_table, "share"), _("Post result"), BLUE)
            ]
    elif day == today and has_started_today and (player_table is None or player_table.is_ended):
        lines = [_("You have had your attempt for this day.")]
    if streak:
        lines.append(_format_streak(streak))
    if has_started_today:
        day_end = format_relative_time(context.settings.get_day_end(today))
        lines.append(_("The next one starts {when}.", when=day_end))
    else:
        lines.append(_("Today's dice are waiting: /daily"))
    entry_lines = page.lines
    if not page.entries and day < today:
        entry_lines = [_("Nobody made this day's list.")]
    rows = [
        *build_pagination_rows(f"daily:{day.toordinal()}:", page.page_index, page.page_count),
        [
            *share_buttons,
            _build_month_button(PeriodType.MONTH.get_period(day), _("Wins of the month")),
        ],
        [*sheet_buttons, build_button("daily-review", _("Review my last daily game"))],
    ]
    embed = build_embed(_format_title(day), lines, [(format_heading(key.leaderboard), entry_lines)])
    return MessageContent(embed=embed, rows=rows)


async def is_listed(db: Connection, table: Table) -> bool:
    """Return whether the result of the daily game `table` is on the leaderboard of its day."""
    assert table.daily
    key = _build_key(table.guild_id, PeriodType.DAY.get_period(table.daily.day))
    return await leaderboards.find_entry(db, key, table.host.user_id) is not None


async def render_monthly_wins(
    context: InteractionContext, month: Period, page_index: int
) -> MessageContent:
    """Return the ranking of members by the number of days that they won in `month`."""
    key = _build_key(context.guild_id, month)
    today = context.today
    winners = await daily_results.rank_daily_winners(context.services.db.reader, key, today)
    page_index, page_count = clamp_page(page_index, len(winners), PAGE_SIZE)
    page_entries = winners[page_index * PAGE_SIZE :][:PAGE_SIZE]
    user_entries = [entry for entry in winners if entry.user_id == context.user_id]
    visible_entries = sorted({*page_entries, *user_entries}, key=LeaderboardEntry.get_sort_key)
    lines = render_entries(key, visible_entries, context.user_id)

    current_month = PeriodType.MONTH.get_period(today)
    other_month = current_month.previous if month == current_month else current_month
    rows = [
        *build_pagination_rows(f"daily-wins:{month.start.toordinal()}:", page_index, page_count),
        [
            build_button(f"daily:{today.toordinal()}:0", _("Today's list")),
            _build_month_button(other_month, format_month(other_month)),
        ],
    ]
    title = _("📅 Daily wins · {month}", month=format_month(month))
    footer = _("A day counts once it is over. All who share its highest total win it.")
    embed = build_embed(title, lines or [_("No day has been won in this month.")], footer=footer)
    return MessageContent(embed=embed, rows=rows)


async def render_podium(db: Connection, guild_id: int, day: date) -> MessageContent | None:
    """Return the announcement of the finished `day`, or None if its leaderboard is empty."""
    key = _build_key(guild_id, PeriodType.DAY.get_period(day))
    entries = await leaderboards.load_page(db, key, 0, PAGE_SIZE)
    if not entries:
        return None
    podium_lines = render_entries(key, [entry for entry in entries if entry.rank <= PODIUM_SIZE])
    lines = [_("The day is over. These were its best:"), *podium_lines]
    embed = build_embed(_format_title(day), lines, colour=GOLD)
    button = build_button(f"daily:{day.toordinal()}:0", _("The whole list"))
    return MessageContent(embed=embed, rows=[[build_daily_button(), button]])


async def render_shared_result(
    db: Connection, table: Table, name: str, today: date, turn_costs: Sequence[float]
) -> MessageContent:
    """Return the public result of `table`, with a square for each of `turn_costs`.

    It shows no box and no points of a turn, since those would reveal dice.
    """
    assert table.daily
    day = table.daily.day
    streak = await daily_results.compute_streak(
        db, table.guild_id, table.host.user_id, table.game, day
    )
    lines = [f"**{name}**", _format_result(table), *_render_squares(turn_costs)]
    if streak > 1:
        lines.append(_format_streak(streak))
    buttons = [build_daily_button()]
    if table.daily.is_over(today):
        buttons.append(build_button(build_custom_id(table, "review"), _("Review")))
    labels = zip(SQUARES, (_("well played"), _("small slip"), _("big slip")), strict=True)
    entries = (f"{square} {label}".replace(" ", "\N{NO-BREAK SPACE}") for square, label in labels)
    legend = _("One square per turn: {colours}", colours=" · ".join(entries))
    embed = build_embed(_format_title(day), lines, footer=legend)
    return MessageContent(embed=embed, rows=[buttons])


def _render_squares(turn_costs: Sequence[float]) -> list[str]:
    squares = [SQUARES[bisect(COST_THRESHOLDS, cost)] for cost in turn_costs]
    return ["".join(row) for row in batched(squares, SQUARES_PER_LINE, strict=False)]


def _build_key(guild_id: int, period: Period) -> LeaderboardKey:
    return LeaderboardKey(guild_id, DAILY_GAME, LeaderboardType.DAILY, period)


def _build_month_button(month: Period, label: str) -> Component:
    return build_button(f"daily-wins:{month.start.toordinal()}:0", label)


def _format_title(day: date) -> str:
    return _("🎲 Daily Kniffel · {day:%Y-%m-%d}", day=day)


def _format_result(table: Table) -> str:
    assert table.daily
    return _(
        "**{total}** points. The Wirt made **{wirt}** of the same dice.",
        total=table.position.compute_standings()[0].points,
        wirt=table.daily.wirt_total,
    )


def _format_streak(day_count: int) -> str:
    return ngettext("🔥 Streak: **{count}** day", "🔥 Streak: **{count}** days in a row", day_count)
