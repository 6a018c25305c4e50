"""Generates a guild's history in SQL, which takes seconds even for a million results."""

import sqlite3
from contextlib import closing

RESULTS_PER_MEMBER = 50

# Half of the results are spread over three years, and half are from today. One in 19 belongs to the
# frequent player. The moduli are coprime, so every user plays every game.
RESULTS_SQL = """
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :count)
    INSERT INTO results (
        guild_id, sequence, table_id, user_id, game, list, finished_at, week, month, daily_day,
        mode, pace, people, place, outcome, points, rounds, decisions, best_moves
    )
    SELECT :guild_id, n, n, iif(n % 19, 1 + n * n % 1000003 % :member_count, :frequent_player_id),
        iif(list = 'daily', 'kniffel', '["kniffel", "knobel", "schocken", "maexchen"]' ->> (n % 4)),
        list, unixepoch(day), date(day, '-6 days', 'weekday 1'), date(day, 'start of month'),
        iif(list = 'daily', day, NULL), iif(list = 'wirt', 'solo', list), 'live', 1, 1,
        iif(list = 'daily', NULL, 'win'), 150 + n % 199, 0, 35, 30
    FROM (
        SELECT n, CASE WHEN n % 11 < 7 THEN 'wirt' WHEN n % 11 < 10 THEN 'friends' ELSE 'daily' END
            AS list, date('now', -max(0, 1095 - 2190 * n / :count) || ' days') AS day
        FROM numbers
    )
"""
ENTRIES_SQL = """
    INSERT INTO entries
    SELECT guild_id, game, list, span,
        CASE span WHEN 'day' THEN daily_day WHEN 'week' THEN week WHEN 'month' THEN month
            ELSE '0001-01-01' END AS since,
        user_id, max(points), sequence, 0, count(*), count(*), points, 25, 8
    FROM results CROSS JOIN (SELECT value AS span FROM json_each('["day", "week", "month", "all"]'))
    WHERE guild_id = :guild_id AND (span = 'day') = (list = 'daily')
    GROUP BY game, list, span, since, user_id
"""
MEMBERS_SQL = """
    INSERT OR IGNORE INTO members (guild_id, user_id, name)
    SELECT DISTINCT guild_id, user_id, 'Member ' || user_id FROM results WHERE guild_id = :guild_id
"""
DUELS_SQL = """
    INSERT INTO duels
    SELECT guild_id, iif(is_mirrored, user_id, :frequent_player_id),
        iif(is_mirrored, :frequent_player_id, user_id), 'kniffel', 1, 0, 1
    FROM members, (SELECT 0 AS is_mirrored UNION SELECT 1)
    WHERE guild_id = :guild_id AND user_id != :frequent_player_id AND user_id % 10 = 0
"""
SERVER_SQL = "INSERT OR IGNORE INTO servers (guild_id) VALUES (:guild_id)"


def insert_history(path, guild_id, frequent_player_id, result_count):
    """Insert `result_count` results with their members, leaderboard entries and duels."""
    parameters = {
        "guild_id": guild_id,
        "frequent_player_id": frequent_player_id,
        "count": result_count,
        "member_count": result_count // RESULTS_PER_MEMBER,
    }
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA cache_size = -200000")
        for sql in (RESULTS_SQL, ENTRIES_SQL, MEMBERS_SQL, DUELS_SQL, SERVER_SQL):
            connection.execute(sql, parameters)
