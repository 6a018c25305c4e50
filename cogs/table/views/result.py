"""Renders a game's result: the winner, the score breakdowns and the leaderboard placements."""

from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import BLUE, Component, Rows, build_button
from cogs.ui.content import (
    PODIUM_SIZE,
    SLATE,
    EmbedSection,
    MessageContent,
    build_embed,
    format_italic,
    format_place,
)
from cogs.ui.language import N_, _, ngettext
from rules.games.base import Outcome, Standing
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.results import get_leaderboard_type
from rules.table.state import WIRT_USER_ID, DailyGame, LeaderboardPlacement, Table

MAX_PLACES = 8

WIRT_WIN_COMMENTS = (
    N_("The house wins. Another?"),
    N_("Forty years behind this bar. Don't take it to heart."),
    N_("That goes on your tab."),
)
WIRT_LOSS_COMMENTS = (
    N_("This one is on the house."),
    N_("Well played. Don't tell the regulars."),
    N_("I was busy with the glasses."),
)


def render_result(
    presenter: AnyPresenter, public: PublicTable, series_lines: list[str]
) -> list[str]:
    table, standings = public.table, public.table.position.compute_standings()
    if table.daily:
        return _render_daily_result(presenter, table, table.daily)
    if not table.position.has_winner:
        return _render_round_owed(public, standings, series_lines)
    return [
        *_render_outcome(public, standings),
        *_render_places(presenter, public, standings),
        *series_lines,
        *_render_wirt_comment(public, standings),
    ]


def render_void_game(presenter: AnyPresenter, public: PublicTable) -> MessageContent:
    """Render a game that ended before its first move: no winner, no points and no review."""
    names = ", ".join(public.short_names[seat] for seat in public.table.departed_seats)
    text_lines = [
        _("Left the game: {names}", names=names),
        _("Nobody had moved, so no game took place."),
    ]
    embed = build_embed(f"🎲 {presenter.title} · {_('Closed')}", text_lines, colour=SLATE)
    return MessageContent(embed=embed, rows=[[_build_follow_up_button(public)]])


def render_placements(public: PublicTable) -> EmbedSection:
    """Return leaderboard ranks as a separate section, to distinguish them from game places."""
    position = public.table.position
    seats = _sort_seats_by_place(position.compute_standings()) if position.has_winner else []
    placements = {placement.seat: placement for placement in public.table.placements}
    visible_seats = seats if len(seats) <= MAX_PLACES else seats[:PODIUM_SIZE]
    lines = [
        _format_placement(public, placements[seat]) for seat in visible_seats if seat in placements
    ]
    return _("📋 In this server's lists"), lines


def render_all_places(public: PublicTable) -> list[str]:
    """Return a line for every seat, for tables with more seats than the result displays."""
    standings = public.table.position.compute_standings()
    ratings = {
        placement.seat: f" · {_('rating {rating}', rating=placement.score)}"
        for placement in public.table.placements
    }
    return [
        _format_place_line(public, standings, seat) + ratings.get(seat, "")
        for seat in _sort_seats_by_place(standings)
    ]


def build_result_buttons(presenter: AnyPresenter, public: PublicTable) -> Rows:
    """Return the result's buttons.

    The bottom row appears where Roll was, so its buttons are read-only in case of a double click.
    """
    review_button = public.build_button("review", _("Review"))
    read_only_buttons = [
        review_button,
        *presenter.build_sheet_buttons(public, public.table.position),
    ]
    if daily := public.table.daily:
        custom_id = f"daily:{daily.day.toordinal()}:0"
        leaderboard_button = build_button(custom_id, _("The day's list"), BLUE)
        can_share = public.table.placements and not daily.is_shared
        share_rows = [[public.build_button("share", _("Post result"))]] if can_share else []
        return [*share_rows, [leaderboard_button, *read_only_buttons]]
    if public.table.tournament_match:
        return [[*read_only_buttons, _build_follow_up_button(public)]]
    return [[_build_follow_up_button(public)], read_only_buttons]


def format_wirt_comment(comment: str) -> str:
    return _("🍺 *“{words}”*", words=comment)


def _build_follow_up_button(public: PublicTable) -> Component:
    if match := public.table.tournament_match:
        return build_button(f"tournament:{match.tournament_id}:standings", _("Standings"), BLUE)
    return public.build_button("rematch", _("Rematch"), BLUE)


def _render_round_owed(
    public: PublicTable, standings: tuple[Standing, ...], series_lines: list[str]
) -> list[str]:
    loser = [standing.outcome for standing in standings].index(Outcome.LOSS)
    loser_line = _("**{name}** has lost, and owes the table a round.", name=public.names[loser])
    total_lines = [
        ngettext(
            "*All time in this server: {name} owes {count} round.*",
            "*All time in this server: {name} owes {count} rounds.*",
            count,
            name=public.short_names[loser],
        )
        for count in (
            placement.score for placement in public.table.placements if placement.seat == loser
        )
    ]
    return [f"## {_('🍻 Cheers!')}", loser_line, *series_lines, *total_lines]


def _render_daily_result(presenter: AnyPresenter, table: Table, daily: DailyGame) -> list[str]:
    result, parts = presenter.get_score_breakdown(table.position, 0)
    lines = [
        f"## 🎲 {result}",
        format_italic(parts),
        _("The Wirt made **{total}** of the same dice.", total=daily.wirt_total),
    ]
    return lines if table.placements else [*lines, _("The day was over, so this enters no list.")]


def _render_outcome(public: PublicTable, standings: tuple[Standing, ...]) -> list[str]:
    outcomes = [standing.outcome for standing in standings]
    if Outcome.WIN in outcomes:
        name = public.names[outcomes.index(Outcome.WIN)]
        return [f"## {_('🎉 **{name} wins!**', name=name)}"]
    return [f"## 🤝 {_('**A draw!**')}"]


def _render_places(
    presenter: AnyPresenter, public: PublicTable, standings: tuple[Standing, ...]
) -> list[str]:
    """Return the podium with score breakdowns, then one line for each place to `MAX_PLACES`."""
    table = public.table
    seats = _sort_seats_by_place(standings)
    lines = []
    for seat in seats[:PODIUM_SIZE]:
        result, parts = presenter.get_score_breakdown(table.position, seat)
        lines.append(f"{format_place(standings[seat].place)} {public.names[seat]}: {result}")
        lines += [format_italic(parts)] if parts else []
    return lines + [
        _format_place_line(public, standings, seat) for seat in seats[PODIUM_SIZE:MAX_PLACES]
    ]


def _format_place_line(public: PublicTable, standings: tuple[Standing, ...], seat: int) -> str:
    standing = standings[seat]
    line = f"{format_place(standing.place)} {public.short_names[seat]}"
    if seat in public.table.departed_seats:
        return _("{name} (left)", name=line)
    return f"{line}: **{standing.points}**" if standing.points else line


def _sort_seats_by_place(standings: tuple[Standing, ...]) -> list[int]:
    return sorted(range(len(standings)), key=lambda seat: standings[seat].place)


def _format_placement(public: PublicTable, placement: LeaderboardPlacement) -> str:
    match get_leaderboard_type(public.table):
        case LeaderboardType.DAILY:
            rank = _("rank {rank} today, so far", rank=placement.rank)
        case LeaderboardType.FRIENDS:
            rank = _("rating {rating}, rank {rank}", rating=placement.score, rank=placement.rank)
        case _ if placement.is_personal_best:
            rank = _("rank {rank} in the highscores", rank=placement.rank)
        case _:
            rank = _(
                "the best so far, {score}, keeps rank {rank}",
                score=placement.score,
                rank=placement.rank,
            )
    line = f"{public.short_names[placement.seat]}: {rank}"
    if placement.is_server_record:
        return f"{line}\n{_('👑 **A new server record!**')}"
    return f"{line}\n{_('⭐ **A new personal best!**')}" if placement.is_personal_best else line


def _render_wirt_comment(public: PublicTable, standings: tuple[Standing, ...]) -> list[str]:
    table = public.table
    seat = table.find_seat_index(WIRT_USER_ID)
    if seat is None or not public.is_wirt(seat) or table.position.departed_seats:
        return []
    outcome = standings[seat].outcome
    if outcome is Outcome.DRAW:
        return []
    comments = WIRT_WIN_COMMENTS if outcome is Outcome.WIN else WIRT_LOSS_COMMENTS
    return [format_wirt_comment(_(comments[table.ply % len(comments)]))]
