"""Writing leaderboards: adding results, and removing or anonymizing entries."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby

from data import batches
from data.database import Connection, encode_json, execute_many, fetch_all
from data.repositories.leaderboards import (
    LEADERBOARD_CONDITION,
    PERIOD_CONDITION,
    USER_IDS_CONDITION,
    LeaderboardKey,
)
from rules.periods import ALL_TIME, Period, PeriodType
from rules.ranking import scoring
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.scoring import LeaderboardScore, PlayerResult

_ENTRY_CONDITION = f"{LEADERBOARD_CONDITION} AND user_id = :user_id"
_MAX_DAYS_PER_MONTH = 31


async def add_result(
    db: Connection,
    key: LeaderboardKey,
    results: Sequence[PlayerResult],
    remaining_user_ids: Sequence[int] = (),
) -> dict[int, LeaderboardScore]:
    """Add a game's `results` to the period of `key`, and return the new scores by user id.

    `remaining_user_ids` are the members at the table who are not in `results`.
    """
    user_ids = [*(result.user_id for result in results), *remaining_user_ids]
    rows = await fetch_all(
        db,
        f"SELECT user_id, {', '.join(LeaderboardScore._fields)} FROM entries "
        f"WHERE {PERIOD_CONDITION} AND {USER_IDS_CONDITION}",
        key.build_parameters(user_ids=encode_json(user_ids)),
    )
    old_scores = {user_id: LeaderboardScore(*row) for user_id, *row in rows}
    scores = scoring.update_scores(key.leaderboard, old_scores, results, remaining_user_ids)
    await save_scores(db, key, scores)
    return scores


async def remove_result(
    db: Connection, key: LeaderboardKey, user_id: int, sequence: int
) -> int | None:
    """Remove the highscore or daily total `sequence` of `user_id`, and return its points.

    The member's next best highscore replaces it. Return None if the leaderboard does not contain
    the result.
    """
    parameters = key.build_parameters(user_id=user_id, sequence=sequence)
    result_condition = f"{_ENTRY_CONDITION} AND sequence = :sequence"
    rows = await fetch_all(
        db, f"SELECT points, week, month FROM results WHERE {result_condition}", parameters
    )
    if not rows:
        return None
    [(points, week, month)] = rows
    await db.execute(f"UPDATE results SET list = NULL WHERE {result_condition}", parameters)
    await db.execute(f"DELETE FROM entries WHERE {result_condition}", parameters)
    if key.leaderboard is not LeaderboardType.DAILY:
        for period in (
            ALL_TIME,
            Period(PeriodType.MONTH, date.fromisoformat(month)),
            Period(PeriodType.WEEK, date.fromisoformat(week)),
        ):
            await _rebuild_highscore(db, key.replace_period(period), user_id)
    return int(points)


async def remove_anonymous_entry(db: Connection, key: LeaderboardKey, anonymous_id: int) -> bool:
    """Delete the entry of `anonymous_id` in the period of `key`; return whether it existed."""
    sql = f"DELETE FROM entries WHERE {PERIOD_CONDITION} AND user_id = :user_id"
    return (await db.execute(sql, key.build_parameters(user_id=anonymous_id))).rowcount > 0


async def anonymize_batch(db: Connection, guild_id: int, user_id: int, today: date) -> bool:
    """Detach one batch of entries from `user_id`, and return whether more may exist.

    In a period that ended before `today`, a random negative id replaces `user_id`, so that no rank
    changes. Other entries are deleted. The ids differ between leaderboards and periods, so the
    entries cannot be linked. Only the days of one month share an id, because the days won are
    counted by month.
    """
    rows = await fetch_all(
        db,
        "SELECT game, list, span, since FROM entries INDEXED BY entries_by_member "
        "WHERE guild_id = ? AND user_id = ? ORDER BY game, list, span, since LIMIT ?",
        (guild_id, user_id, batches.BATCH_ROW_COUNT + _MAX_DAYS_PER_MONTH),
    )
    keys = [
        LeaderboardKey(guild_id, game, name, Period(PeriodType(span), date.fromisoformat(since)))
        for game, name, span, since in rows
    ]
    updates: list[dict[str, object]] = []
    deletions: list[dict[str, object]] = []
    for _scope, scope_keys in groupby(keys, _get_anonymous_id_scope):
        if len(updates) + len(deletions) >= batches.BATCH_ROW_COUNT:
            break  # The limit may have truncated this scope, which must not span two batches.
        anonymous_id = -1 - secrets.randbits(52)
        for key in scope_keys:
            has_ended = key.period < key.period.period_type.get_period(today)
            parameters = key.build_parameters(user_id=user_id, anonymous_id=anonymous_id)
            (updates if has_ended else deletions).append(parameters)
    condition = f"{PERIOD_CONDITION} AND user_id = :user_id"
    sql = f"UPDATE entries SET user_id = :anonymous_id, mu = NULL, sigma = NULL WHERE {condition}"
    await execute_many(db, sql, updates)
    await execute_many(db, f"DELETE FROM entries WHERE {condition}", deletions)
    return len(rows) >= batches.BATCH_ROW_COUNT


def _get_anonymous_id_scope(key: LeaderboardKey) -> LeaderboardKey:
    if key.period.period_type is PeriodType.DAY:
        return key.replace_period(PeriodType.MONTH.get_period(key.period.start))
    return key


async def _rebuild_highscore(db: Connection, key: LeaderboardKey, user_id: int) -> None:
    """Store the best remaining result of `user_id` in the period of `key`, if there is one."""
    period_type = key.period.period_type
    period_condition = "" if period_type is PeriodType.ALL else f"AND {period_type} = :since"
    rows = await fetch_all(
        db,
        f"SELECT {', '.join(PlayerResult._fields)} FROM results INDEXED BY results_by_list "
        f"WHERE {_ENTRY_CONDITION} {period_condition} "
        "ORDER BY points DESC, rounds, sequence LIMIT 1",
        key.build_parameters(user_id=user_id),
    )
    await save_scores(db, key, scoring.score_games(key.leaderboard, map(PlayerResult._make, rows)))


async def save_scores(
    db: Connection, key: LeaderboardKey, scores: Mapping[int, LeaderboardScore]
) -> None:
    columns = ("guild_id", "game", "list", "span", "since", "user_id", *LeaderboardScore._fields)
    await execute_many(
        db,
        f"INSERT OR REPLACE INTO entries ({', '.join(columns)}) VALUES (:{', :'.join(columns)})",
        (
            key.build_parameters(user_id=user_id, **score._asdict())
            for user_id, score in scores.items()
        ),
    )
