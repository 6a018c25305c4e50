"""The leaderboard and period that a moderator has selected, as encoded in custom IDs."""

from datetime import date
from typing import NamedTuple

from cogs.common.context import (
    InteractionContext,
    create_unknown_button_error,
)
from cogs.games.game_option import GAME_TITLES
from cogs.leaderboards import pages
from cogs.leaderboards.period_choice import PeriodChoice
from data.repositories.leaderboards import LeaderboardKey
from rules.games.registry import DAILY_GAME, GameName
from rules.periods import PeriodType
from rules.ranking.leaderboard_type import (
    LeaderboardType,
    get_leaderboard_types,
)

ALL_LEADERBOARDS = {
    f"{game}:{leaderboard}": (game, leaderboard)
    for game in GameName
    for leaderboard in get_leaderboard_types(game)
} | {f"{DAILY_GAME}:daily": (DAILY_GAME, LeaderboardType.DAILY)}
CURRENT_PERIODS = (PeriodChoice.ALL, PeriodChoice.WEEK, PeriodChoice.MONTH)


class Selection(NamedTuple):
    game: GameName
    leaderboard: LeaderboardType
    period_id: str = PeriodChoice.ALL
    """One of `CURRENT_PERIODS`, or the start date of an earlier month.

    For the daily leaderboard it is any date, and each of `CURRENT_PERIODS` selects today.
    """

    @property
    def leaderboard_id(self) -> str:
        return f"{self.game}:{self.leaderboard}"

    @property
    def id(self) -> str:
        return f"{self.leaderboard_id}:{self.period_id}"

    @property
    def title(self) -> str:
        return f"{GAME_TITLES[self.game]} · {pages.format_heading(self.leaderboard)}"

    def resolve_key(self, context: InteractionContext) -> LeaderboardKey:
        """Return the key in the guild of `context`, or raise `UserError` if there is none."""
        if self.leaderboard_id not in ALL_LEADERBOARDS:
            raise create_unknown_button_error()
        is_daily = self.leaderboard is LeaderboardType.DAILY
        if self.period_id not in CURRENT_PERIODS:
            period_type = PeriodType.DAY if is_daily else PeriodType.MONTH
            period = period_type.get_period(_parse_date(self.period_id))
        elif is_daily:
            period = PeriodType.DAY.get_period(context.today)
        else:
            period = PeriodChoice(self.period_id).get_period(context.today)
        return LeaderboardKey(context.guild_id, self.game, self.leaderboard, period)


def _parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise create_unknown_button_error() from None
