"""Generates three years of synthetic results for ten servers."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from data import database_file
from data.database import Connection, Database
from data.repositories import leaderboard_entries, members
from data.repositories.leaderboards import LeaderboardKey
from rules.games.base import Outcome
from rules.games.registry import DAILY_GAME, GameName
from rules.periods import PeriodType, get_ranking_periods
from rules.ranking import scoring
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.scoring import PlayerResult
from rules.ranking.statistics import GameStatistics, PlayerStatistics

SERVER_COUNT = 10
RESULTS_PER_MEMBER = 50
DAYS = 3 * 365
MAIN_USER_RESULT_RATIO = 0.05
"""The fraction of a server's results that belongs to the member whose screens are measured."""


async def populate_database(path: Path, guild_id: int, main_user_id: int, results: int) -> None:
    """Insert `results` results for `guild_id`, and as many for each of nine other servers."""
    path.parent.mkdir(exist_ok=True)
    database_file.prepare_database(path)
    async with await Database.open_file(path) as db:
        await db.run_transaction(
            lambda writer: _fill_server(writer, guild_id, main_user_id, results)
        )
        await db.run_transaction(lambda writer: _copy_server(writer, guild_id))


def copy_tables(path: Path, pairs: Sequence[tuple[int, int]], user_id: int | None = None) -> None:
    """Copy tables by (new id, source id) `pairs`, each for `user_id` or else for a new member."""
    ids = [
        {"copy": copy, "model": source_id, "user_id": user_id or copy} for copy, source_id in pairs
    ]
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany(
            "INSERT INTO tables SELECT :copy, guild_id, due_at, json_set(snapshot, '$.id', :copy), "
            "log_tail FROM tables WHERE id = :model",
            ids,
        )
        db.executemany(
            "INSERT INTO log_segments (table_id, steps) SELECT :copy, steps FROM log_segments "
            "WHERE table_id = :model ORDER BY id",
            ids,
        )
        db.executemany(
            "INSERT INTO seats SELECT guild_id, :user_id, status, :copy, channel_id FROM seats "
            "WHERE table_id = :model",
            ids,
        )


async def _fill_server(db: Connection, guild_id: int, main_user_id: int, count: int) -> None:
    user_ids = [main_user_id, *range(1, count // RESULTS_PER_MEMBER + 2)]
    for user_id in user_ids:
        await members.save_name(db, guild_id, user_id, f"Member {user_id}")
    results = _generate_results(user_ids, count)
    await db.executemany(
        f"INSERT INTO results (guild_id, {', '.join(results[0])}) "
        f"VALUES ({guild_id}, :{', :'.join(results[0])})",
        results,
    )
    await db.executemany(
        "INSERT INTO records VALUES (?, ?, ?, ?)",
        [
            (guild_id, *key, msgspec.json.encode(r).decode())
            for key, r in _aggregate_records(results).items()
        ],
    )
    for key, finishes in _group_finishes(guild_id, results).items():
        await leaderboard_entries.save_scores(
            db, key, scoring.score_games(key.leaderboard, finishes)
        )


def _group_finishes(
    guild_id: int, results: Sequence[dict[str, Any]]
) -> dict[LeaderboardKey, list[PlayerResult]]:
    finishes_by_key = defaultdict(list)
    for result in results:
        day = datetime.fromtimestamp(result["finished_at"], UTC).date()
        finish = PlayerResult._make(result[field] for field in PlayerResult._fields)
        for season in (
            [PeriodType.DAY.get_period(day)] if result["daily_day"] else get_ranking_periods(day)
        ):
            finishes_by_key[
                LeaderboardKey(guild_id, result["game"], result["list"], season)
            ].append(finish)
    return finishes_by_key


def _generate_results(user_ids: Sequence[int], count: int) -> list[dict[str, Any]]:
    """Return `count` results: half spread over `DAYS` days, half in the current week."""
    rng, now = Random(0), datetime.now(UTC)
    modes = {
        LeaderboardType.WIRT: "solo",
        LeaderboardType.FRIENDS: "friends",
        LeaderboardType.DAILY: "daily",
    }
    results: list[dict[str, Any]] = []
    while len(results) < count:
        sequence, [name] = len(results) + 1, rng.choices(list(modes), (6, 3, 1))
        ended = now - timedelta(days=DAYS * max(0, 1 - 2 * sequence / count))
        is_daily = name is LeaderboardType.DAILY
        game = DAILY_GAME if is_daily else rng.choice(list(GameName))
        players = rng.sample(user_ids[1:], 2 if name is LeaderboardType.FRIENDS else 1)
        if rng.random() < MAIN_USER_RESULT_RATIO:
            players[0] = user_ids[0]
        results += [
            {
                "sequence": sequence,
                "table_id": sequence,
                "finished_at": ended.timestamp(),
                "week": PeriodType.WEEK.get_period(ended.date()).start.isoformat(),
                "month": PeriodType.MONTH.get_period(ended.date()).start.isoformat(),
                "game": game,
                "list": name,
                "mode": modes[name],
                "pace": "live",
                "rounds": 0,
                "user_id": user_id,
                "people": len(players),
                "place": place,
                "daily_day": ended.date().isoformat() if is_daily else None,
                "outcome": None if is_daily else Outcome.WIN if place == 1 else Outcome.LOSS,
                "points": rng.randint(150, 350),
                "decisions": 35,
                "best_moves": rng.randint(20, 35),
            }
            for place, user_id in enumerate(players, start=1)
        ]
    return results


def _aggregate_records(
    results: Sequence[dict[str, Any]],
) -> dict[tuple[int, str], PlayerStatistics]:
    records: dict[tuple[int, str], PlayerStatistics] = defaultdict(PlayerStatistics)
    for result in results:
        if result["outcome"]:
            faces = [1 + result["points"] % 6]
            played = GameStatistics(
                outcome=result["outcome"],
                points=result["points"],
                is_pub_game=False,
                is_against_wirt=result["people"] == 1,
                decision_count=result["decisions"],
                best_move_count=result["best_moves"],
                faces=faces,
                wirt_faces=faces,
            )
            for game in (result["game"], ""):
                records[result["user_id"], game].add_game(played)
    return records


async def _copy_server(db: Connection, guild_id: int) -> None:
    for name in ("members", "results", "entries", "records"):
        await db.execute(f"CREATE TEMP TABLE copy AS SELECT * FROM {name}")
        for other in range(1, SERVER_COUNT):
            await db.execute("UPDATE copy SET guild_id = ?", (guild_id + other,))
            await db.execute(f"INSERT INTO {name} SELECT * FROM copy")
        await db.execute("DROP TABLE copy")
