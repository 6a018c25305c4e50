"""Aggregates of daily games: a member's streak, and a month's ranking by days won."""

from datetime import date

from data.database import Connection, fetch_all
from data.repositories.leaderboards import LEADERBOARD_CONDITION, LeaderboardEntry, LeaderboardKey
from rules.games.registry import GameName
from rules.periods import PeriodType
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.statistics import count_consecutive_days


async def compute_streak(
    db: Connection, guild_id: int, user_id: int, game: GameName, today: date
) -> int:
    """Return the number of consecutive days on which `user_id` entered the daily leaderboard."""
    rows = await fetch_all(
        db,
        "SELECT daily_day FROM results INDEXED BY results_by_list "
        f"WHERE {LEADERBOARD_CONDITION} AND user_id = :user_id",
        LeaderboardKey(guild_id, game, LeaderboardType.DAILY).build_parameters(user_id=user_id),
    )
    return count_consecutive_days({date.fromisoformat(day) for (day,) in rows}, today)


async def rank_daily_winners(
    db: Connection, key: LeaderboardKey, today: date
) -> list[LeaderboardEntry]:
    """Rank members by the days that they won in the month of `key`, before `today`.

    All members who share the highest total of a day win that day.
    """
    day_condition = f"{LEADERBOARD_CONDITION} AND span = '{PeriodType.DAY}' AND since = day"
    rows = await fetch_all(
        db,
        f"""WITH RECURSIVE days (day) AS (
            SELECT :since UNION ALL SELECT date(day, '+1 day') FROM days WHERE day < :end
        )
        SELECT rank() OVER (ORDER BY count(*) DESC), user_id,
            (SELECT name FROM members WHERE guild_id = :guild_id AND user_id = winner.user_id),
            count(*), max(sequence)
        FROM days CROSS JOIN entries winner
        WHERE day < :end AND {day_condition}
            AND score = (SELECT max(score) FROM entries WHERE {day_condition})
        GROUP BY user_id ORDER BY count(*) DESC, max(sequence)""",
        key.build_parameters(end=min(today, key.period.next.start).isoformat()),
    )
    return [LeaderboardEntry(*row) for row in rows]
