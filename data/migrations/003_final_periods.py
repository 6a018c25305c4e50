"""Assign each result to its week and month, and build the leaderboards pending in format 2."""

import sqlite3
from collections import defaultdict
from datetime import datetime
from zoneinfo import ZoneInfo

from rules.periods import PeriodType
from rules.ranking import scoring
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.scoring import LeaderboardScore, PlayerResult


def migrate_data(connection: sqlite3.Connection) -> None:
    connection.create_function("period_start", 3, _compute_period_start)
    connection.execute(
        """UPDATE results SET (week, month) = (
            SELECT period_start('week', finished_at, time_zone),
                period_start('month', finished_at, time_zone)
            FROM (SELECT coalesce((
                SELECT json_extract(settings, '$.time_zone') FROM servers
                WHERE guild_id = results.guild_id
            ), 'Europe/Berlin') AS time_zone)
        )"""
    )
    # The flag marks a guild from format 1, or one that stopped during a change of time zone.
    pending_guilds = connection.execute(
        "SELECT guild_id FROM servers WHERE json_extract(settings, '$.being_recut')"
    ).fetchall()
    for (guild_id,) in pending_guilds:
        for period_type in (PeriodType.WEEK, PeriodType.MONTH):
            _rebuild_entries(connection, guild_id, period_type)
    connection.execute("UPDATE servers SET settings = json_remove(settings, '$.being_recut')")


def _compute_period_start(period_type: str, timestamp: float, time_zone: str) -> str:
    day = datetime.fromtimestamp(timestamp, ZoneInfo(time_zone)).date()
    return PeriodType(period_type).get_period(day).start.isoformat()


def _rebuild_entries(
    connection: sqlite3.Connection, guild_id: int, period_type: PeriodType
) -> None:
    """Recompute the entries of `guild_id` for all periods of `period_type` from its results."""
    results_by_period = defaultdict(list)
    for game, leaderboard, period_start, *result_values in connection.execute(
        f"SELECT game, list, {period_type}, "
        "user_id, sequence, people, place, outcome, points, rounds "
        "FROM results WHERE guild_id = ? AND list != 'daily' ORDER BY sequence, user_id",
        (guild_id,),
    ):
        results_by_period[game, leaderboard, period_start].append(PlayerResult(*result_values))
    connection.execute(
        "DELETE FROM entries WHERE guild_id = ? AND span = ?", (guild_id, period_type)
    )
    columns = ("guild_id", "game", "list", "span", "since", "user_id", *LeaderboardScore._fields)
    for (game, leaderboard, period_start), results in results_by_period.items():
        connection.executemany(
            f"INSERT INTO entries ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
            [
                (guild_id, game, leaderboard, period_type, period_start, user_id, *score)
                for user_id, score in scoring.score_games(
                    LeaderboardType(leaderboard), results
                ).items()
            ],
        )
