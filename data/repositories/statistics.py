"""The statistics shown by /stats, which are updated at the end of each game."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import msgspec

from data.database import Connection, encode_json, execute_many, fetch_all
from data.repositories.leaderboards import USER_IDS_CONDITION
from rules.games.registry import GameName
from rules.ranking.statistics import GameStatistics, OutcomeCounts, PlayerStatistics

MAX_PROGRESS_GAMES = 200
"""The number of most recent games in the progress chart."""


class ProgressPoint(NamedTuple):
    """One game in the progress chart."""

    sequence: int
    finished_at: float
    is_win: bool
    decision_count: int
    best_move_count: int


class DailySummary(NamedTuple):
    game_count: int
    best_total: int
    mean_total: float


class PubSummary(NamedTuple):
    game_count: int
    """Excludes the games whose log was deleted before database format 3."""
    mean_place: float
    lost_half_count: int
    schock_aus_count: int


async def load_statistics(
    db: Connection, guild_id: int, user_id: int
) -> dict[GameName | None, PlayerStatistics]:
    """Return the statistics of `user_id` by game, with the total over all games under None."""
    sql = "SELECT game, record FROM records WHERE guild_id = ? AND user_id = ?"
    return {
        GameName(game) if game else None: msgspec.json.decode(record, type=PlayerStatistics)
        for game, record in await fetch_all(db, sql, (guild_id, user_id))
    }


async def add_game_statistics(
    db: Connection, guild_id: int, game: GameName, statistics_by_user: Mapping[int, GameStatistics]
) -> None:
    """Add one game to each player's statistics for `game` and to their total."""
    rows = await fetch_all(
        db,
        "SELECT user_id, game, record FROM records "
        f"WHERE guild_id = :guild_id AND {USER_IDS_CONDITION} AND game IN (:game, '')",
        {"guild_id": guild_id, "user_ids": encode_json(list(statistics_by_user)), "game": game},
    )
    stored_json = {(user_id, game_key): record for user_id, game_key, record in rows}
    new_rows = []
    for user_id, game_key in product(statistics_by_user, (game, "")):
        record = msgspec.json.decode(
            stored_json.get((user_id, game_key), "{}"), type=PlayerStatistics
        )
        record.add_game(statistics_by_user[user_id])
        new_rows.append((guild_id, user_id, game_key, encode_json(record)))
    await execute_many(db, "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", new_rows)


async def add_head_to_head_results(
    db: Connection, guild_id: int, game: GameName, places_by_user: dict[int, int]
) -> None:
    """Record a win, draw or loss for each ordered pair of members in `places_by_user`."""
    await execute_many(
        db,
        "INSERT INTO duels VALUES (?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (guild_id, user_id, rival_id, game) DO UPDATE SET wins = wins + "
        "excluded.wins, draws = draws + excluded.draws, losses = losses + excluded.losses",
        [
            (
                guild_id,
                user_id,
                rival_id,
                game,
                place < rival_place,
                place == rival_place,
                place > rival_place,
            )
            for user_id, place in places_by_user.items()
            for rival_id, rival_place in places_by_user.items()
            if rival_id != user_id
        ],
    )


async def load_head_to_head(
    db: Connection, guild_id: int, user_id: int, rival_id: int, game: GameName | None
) -> OutcomeCounts:
    [sums] = await fetch_all(
        db,
        "SELECT total(wins), total(draws), total(losses) FROM duels "
        "WHERE guild_id = ? AND user_id = ? AND rival_id = ? AND game = coalesce(?, game)",
        (guild_id, user_id, rival_id, game),
    )
    return OutcomeCounts(*map(int, sums))


async def load_progress(
    db: Connection, guild_id: int, user_id: int, game: GameName | None
) -> list[ProgressPoint]:
    """Return the last `MAX_PROGRESS_GAMES` games that had a win, draw or loss, oldest first."""
    points: list[ProgressPoint] = []
    for game_name in [game] if game else GameName:
        rows = await fetch_all(
            db,
            "SELECT sequence, finished_at, outcome = 'win', decisions, best_moves "
            "FROM results INDEXED BY results_by_member "
            "WHERE guild_id = ? AND user_id = ? AND game = ? "
            "AND outcome IN ('win', 'draw', 'loss') ORDER BY sequence DESC LIMIT ?",
            (guild_id, user_id, game_name, MAX_PROGRESS_GAMES),
        )
        points += map(ProgressPoint._make, rows)
    return sorted(points)[-MAX_PROGRESS_GAMES:]


async def load_daily_summary(db: Connection, guild_id: int, user_id: int) -> DailySummary | None:
    """Return None if `user_id` has finished no daily game. Totals reveal no dice."""
    [row] = await fetch_all(
        db,
        "SELECT count(*), max(points), avg(points) FROM results INDEXED BY daily_results_by_member "
        "WHERE guild_id = ? AND user_id = ? AND daily_day NOTNULL",
        (guild_id, user_id),
    )
    return DailySummary(*row) if row[0] else None


async def load_pub_summary(db: Connection, guild_id: int, user_id: int) -> PubSummary | None:
    """Return None if no game of pub Schocken by `user_id` has these figures."""
    [row] = await fetch_all(
        db,
        "SELECT count(*), avg(place), sum(lost_halves), sum(schock_aus) "
        "FROM results INDEXED BY pub_results_by_member "
        "WHERE guild_id = ? AND user_id = ? AND lost_halves NOTNULL",
        (guild_id, user_id),
    )
    return PubSummary(*row) if row[0] else None
