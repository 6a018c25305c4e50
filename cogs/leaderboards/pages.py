"""Loads and formats leaderboard pages for /highscores, /daily, announcements and moderation."""

from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from babel.dates import format_date

from cogs.ui import names
from cogs.ui.content import format_place
from cogs.ui.language import N_, _, get_current_language, ngettext
from data.database import Connection
from data.repositories import leaderboards
from data.repositories.leaderboards import LeaderboardEntry, LeaderboardKey
from data.repositories.tournament_results import TournamentWinner
from rules.games.registry import GAME_TYPES
from rules.periods import Period, PeriodType
from rules.ranking.leaderboard_type import LeaderboardType

PAGE_SIZE = 10
MAX_CHAMPION_NAMES_LENGTH = 200
"""The character limit per leaderboard, so that a page of champions always fits in a message."""

HEADINGS = {
    LeaderboardType.WIRT: N_("🏆 Beat the Wirt (only wins count)"),
    LeaderboardType.FRIENDS: N_("👥 Among friends"),
    LeaderboardType.OWED: N_("🍻 Rounds owed"),
    LeaderboardType.DAILY: N_("📅 The day's list"),
}
EMPTY_TEXTS = {
    LeaderboardType.WIRT: N_("Nobody yet."),
    LeaderboardType.FRIENDS: N_("Nobody yet."),
    LeaderboardType.OWED: N_("The slate is clean."),
    LeaderboardType.DAILY: N_("Nobody has finished yet."),
}


class LeaderboardPage(NamedTuple):
    entries: list[LeaderboardEntry]
    lines: list[str]
    page_index: int
    page_count: int


def format_heading(leaderboard: LeaderboardType) -> str:
    return _(HEADINGS[leaderboard])


def format_month(month: Period) -> str:
    return format_date(month.start, "LLLL y", get_current_language())


def clamp_page(page_index: int, item_count: int, page_size: int) -> tuple[int, int]:
    """Return `page_index` limited to the last page, and the page count (at least 1)."""
    page_count = max(1, ceil(item_count / page_size))
    return min(page_index, page_count - 1), page_count


async def load_leaderboard_page(
    db: Connection,
    key: LeaderboardKey,
    user_id: int,
    page_index: int,
    page_size: int = PAGE_SIZE,
    *,
    is_public: bool = False,
) -> LeaderboardPage:
    """Return a page of the leaderboard `key`, whose lines always include the entry of `user_id`.

    That entry is marked unless `is_public`.
    """
    entry_count = await leaderboards.count_entries(db, key)
    page_index, page_count = clamp_page(page_index, entry_count, page_size)
    entries = await leaderboards.load_page(db, key, page_index * page_size, page_size)
    user_entry = await leaderboards.find_entry(db, key, user_id)
    visible_entries = sorted(
        {*entries, user_entry} if user_entry else entries, key=LeaderboardEntry.get_sort_key
    )
    if visible_entries:
        lines = render_entries(key, visible_entries, None if is_public else user_id)
    else:
        lines = [_(EMPTY_TEXTS[key.leaderboard])]
    return LeaderboardPage(entries, lines, page_index, page_count)


def render_entries(
    key: LeaderboardKey, entries: Sequence[LeaderboardEntry], viewer_id: int | None = None
) -> list[str]:
    """Return one line per entry, and mark the entry of `viewer_id`."""
    return [
        f"{_format_rank(key, entry)} {name} · {_format_score(key, entry)}"
        + (_(" ← you") if entry.user_id == viewer_id else "")
        for entry, name in zip(entries, _format_unique_names(entries), strict=True)
    ]


def render_tournament_winners(winners: Sequence[TournamentWinner], zone: tzinfo) -> list[str]:
    lines = []
    for winner in winners:
        name = _("Former guest") if winner.name is None else names.escape_name(winner.name)
        day = format_date(
            datetime.fromtimestamp(winner.finished_at, zone), locale=get_current_language()
        )
        lines += [
            f"**{name}**: {names.escape_name(winner.tournament_name)}",
            f"*{GAME_TYPES[winner.game].title}, {day}*",
        ]
    return lines


def render_champions(champions: Mapping[LeaderboardKey, Sequence[LeaderboardEntry]]) -> list[str]:
    """Return a heading per type of leaderboard, each followed by one line per game."""
    lines = []
    for leaderboard in LeaderboardType:
        if keys := [key for key in champions if key.leaderboard is leaderboard]:
            is_daily = leaderboard is LeaderboardType.DAILY
            heading = _("📅 Daily games") if is_daily else format_heading(leaderboard)
            lines += [f"**{heading}**", *(_format_champions(key, champions[key]) for key in keys)]
    return lines


def _format_champions(key: LeaderboardKey, leaders: Sequence[LeaderboardEntry]) -> str:
    leader_names = _format_unique_names(leaders)
    lengths = accumulate(len(f"{name}, ") for name in leader_names)
    visible_count = max(1, sum(length <= MAX_CHAMPION_NAMES_LENGTH for length in lengths))
    names_text = ", ".join(leader_names[:visible_count])
    if visible_count < len(leaders):
        names_text = _(
            "{names} and {count} more", names=names_text, count=len(leaders) - visible_count
        )
    is_daily = key.leaderboard is LeaderboardType.DAILY
    score_text = _format_score(key, leaders[0]) if is_daily else f"**{leaders[0].score}**"
    return f"{GAME_TYPES[key.game].title}: {names_text} · {score_text}"


def _format_score(key: LeaderboardKey, entry: LeaderboardEntry) -> str:
    details = []
    if key.leaderboard is LeaderboardType.DAILY and key.period.period_type is PeriodType.MONTH:
        return ngettext("**{count}** day won", "**{count}** days won", entry.score)
    if key.leaderboard is LeaderboardType.WIRT and GAME_TYPES[key.game].counts_rounds:
        details.append(ngettext("{count} round", "{count} rounds", entry.rounds))
    elif key.leaderboard is LeaderboardType.OWED:
        details.append(ngettext("in {count} game", "in {count} games", entry.games))
    elif key.leaderboard is LeaderboardType.FRIENDS:
        details.append(_("won {wins} of {games}", wins=entry.wins, games=entry.games))
        if entry.best and GAME_TYPES[key.game].scores_every_seat:
            details.append(_("best {points}", points=entry.best))
    return f"**{entry.score}**" + (f" ({', '.join(details)})" if details else "")


def format_name(entry: LeaderboardEntry) -> str:
    return _("Former guest") if entry.name is None else names.escape_name(entry.name)


def _format_rank(key: LeaderboardKey, entry: LeaderboardEntry) -> str:
    if key.leaderboard is LeaderboardType.OWED:
        return f"`{entry.rank}.`"
    return format_place(entry.rank)


def _format_unique_names(entries: Sequence[LeaderboardEntry]) -> list[str]:
    return names.make_names_unique(map(format_name, entries))
