"""A month's champions: the best-ranked winners in each of its leaderboards."""

from collections.abc import Iterable
from datetime import date
from itertools import product

from data.database import Connection
from data.repositories import daily_results, leaderboards
from data.repositories.leaderboards import LeaderboardEntry, LeaderboardKey
from rules.games.registry import GameName
from rules.periods import Period, PeriodType
from rules.ranking.leaderboard_type import CHAMPION_LEADERBOARDS, LeaderboardType


async def find_champions(
    db: Connection, guild_id: int, month: Period, today: date, games: Iterable[GameName] = GameName
) -> dict[LeaderboardKey, list[LeaderboardEntry]]:
    """Return the champions of `month` for each leaderboard that has any."""
    champions = {}
    for game, leaderboard in product(games, CHAMPION_LEADERBOARDS):
        key = LeaderboardKey(guild_id, game, leaderboard, month)
        if leaderboard is LeaderboardType.DAILY:
            winners = await daily_results.rank_daily_winners(db, key, today)
            champions[key] = [entry for entry in winners if entry.rank == 1]
        else:
            champions[key] = await leaderboards.find_leaders(db, key)
    return {key: leaders for key, leaders in champions.items() if leaders}


async def find_earlier_months(
    db: Connection, guild_id: int, month: Period, games: Iterable[GameName] = GameName
) -> list[Period]:
    """Return the months before `month` with a champion in any of `games`, newest first."""
    months = set()
    for game, leaderboard in product(games, CHAMPION_LEADERBOARDS):
        period_type = PeriodType.DAY if leaderboard is LeaderboardType.DAILY else PeriodType.MONTH
        key = LeaderboardKey(guild_id, game, leaderboard, period_type.get_period(month.start))
        periods = await leaderboards.find_earlier_periods(db, key, with_champion=True)
        months |= {PeriodType.MONTH.get_period(period.start) for period in periods}
    return sorted(months, reverse=True)
