"""Renders a running or ended game. The game's presenter supplies the game-specific parts."""

from collections.abc import Mapping

from cogs.common.services import Services
from cogs.table.views import height, status
from cogs.table.views.description import render_absences, select_optional_parts
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import WIRT_NAMES
from cogs.table.views.result import (
    build_result_buttons,
    render_placements,
    render_result,
    render_void_game,
)
from cogs.ui.components import Rows
from cogs.ui.content import (
    AMBER,
    GOLD,
    SLATE,
    EmbedSection,
    MessageContent,
    build_embed,
    format_italic,
)
from cogs.ui.language import _
from rules.guild_settings import GuildSettings
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.results import get_leaderboard_type
from rules.table.state import Seat, Table
from rules.wirt.advisor import Level


def render_game(
    presenter: AnyPresenter,
    table: Table,
    services: Services,
    settings: GuildSettings,
    absent_scores: Mapping[Seat, int],
) -> MessageContent:
    public = presenter.create_public_table(table)
    view = public.table.position
    game_title = _("Daily game") if table.daily else presenter.title
    footer = [_format_ranking_status(table), status.format_house_rules(presenter, table)]
    sections: list[EmbedSection] = []
    rows: Rows = []
    turn_lines: list[str] = []
    instructions: list[str] = []
    if table.close_reason:
        title, colour = f"🎲 {game_title} · {_('Closed')}", SLATE
        status_lines = status.render_close_reason(public)
    elif table.is_void and not table.daily:
        return render_void_game(presenter, public)
    elif view.is_over:
        title, colour = f"🏆 {game_title} · {_('Game over')}", GOLD
        series_lines = status.render_series_score(presenter, table, absent_scores)
        status_lines = render_result(presenter, public, series_lines)
        sections = [render_placements(public)]
        rows = build_result_buttons(presenter, public)
    else:
        title, colour = f"🎲 {game_title} · {presenter.format_progress(view)}", AMBER
        turn_lines = presenter.render_turn(public, view)
        if not table.current_seat.is_experienced:
            instructions = [*map(format_italic, presenter.render_instructions(public, view))]
        status_lines = status.render_deadline(table, services.uptime_clock)
        if table.daily:
            current_time = services.wall_clock.get_datetime()
            status_lines.append(status.format_daily_deadline(table.daily, settings, current_time))
        rows = presenter.build_buttons(public, view)
    score_lines = [*render_absences(public), *presenter.render_scoreboard(public, view)]
    required_lines = [*score_lines, *turn_lines[:1], *status_lines]
    required_lines += [
        line for heading, lines in sections if lines for line in (heading, "", *lines)
    ]
    # These lines change during a turn but do not wrap. Their length must not affect the layout.
    required_height = height.LINE_HEIGHT * (len(turn_lines[1:]) + len(instructions))
    footer_with_title = " · ".join(filter(None, [title.partition(" ")[2], *footer]))
    required_height += _estimate_height(table, required_lines, footer_with_title, rows)
    parts = select_optional_parts(presenter, public, height.MAX_TABLE_HEIGHT - required_height)
    lines = [
        *parts.top_lines,
        *score_lines,
        *turn_lines,
        *parts.sheet,
        *instructions,
        *status_lines,
    ]
    embed = build_embed(
        title if parts.has_title else "",
        lines,
        sections,
        footer=" · ".join(filter(None, footer)) if parts.has_title else footer_with_title,
        colour=colour,
    )
    return MessageContent(embed=embed, rows=rows)


def _estimate_height(table: Table, lines: list[str], footer: str, rows: Rows) -> float:
    return (
        height.FRAME_HEIGHT
        + height.NOTE_HEIGHT * (table.is_ephemeral or bool(table.messages.inline_notification))
        + height.estimate_text_height(lines)
        + height.estimate_footer_height(footer)
        + height.estimate_buttons_height(rows)
    )


def _format_ranking_status(table: Table) -> str:
    """Name the leaderboard that the game counts for, or the reason why it is unranked."""
    if table.close_reason:
        return ""
    if table.tournament_match:
        return _("Counts for the tournament")
    if table.parent_table_id:
        return _("Counts among friends")
    match get_leaderboard_type(table):
        case LeaderboardType.DAILY:
            return _("One attempt, the same dice for all")
        case LeaderboardType.WIRT:
            return _("Ranked")
        case LeaderboardType.OWED:
            return _("Unranked: only rounds owed count")
        case LeaderboardType.FRIENDS:
            return _("Counts among friends")
    if table.config.level is not Level.WIRT:
        return _("Unranked: {wirt}", wirt=WIRT_NAMES[table.config.level])
    return _("Unranked: house rules") if table.config.house_rules else _("Unranked: hint given")
