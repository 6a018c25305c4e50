"""Counting, reading and deleting all data of one member of one guild."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, NamedTuple

from data import batches
from data.database import Connection, fetch_all
from data.repositories import (
    guilds,
    leaderboard_entries,
    leaderboard_removals,
    members,
    tables,
    tournaments,
)

SQL_TABLES = {
    "members": "user_id",
    "results": "game, sequence",
    "entries": "game, list, span, since",
    "records": "game",
    "duels": "rival_id, game",
    "tournament_results": "finished_at",
}
"""The SQL tables with rows that belong to one member, and the sort order of each.

Game tables are shared between members, so they are anonymized individually instead.
"""
_MEMBER_FILTER = "WHERE guild_id = ? AND user_id = ?"


class PersonalDataSummary(NamedTuple):
    name: str
    has_opponent_model: bool
    table_count: int
    result_count: int
    tournament_count: int


async def load_summary(db: Connection, guild_id: int, user_id: int) -> PersonalDataSummary | None:
    member = await members.load_member(db, guild_id, user_id)
    if member is None:
        return None
    sql = (
        f"SELECT (SELECT count(*) FROM seats {_MEMBER_FILTER}), "
        f"(SELECT count(*) FROM results {_MEMBER_FILTER})"
    )
    [counts] = await fetch_all(db, sql, (guild_id, user_id) * 2)
    table_count, result_count = counts
    tournament_count = await tournaments.count_user_tournaments(db, guild_id, user_id)
    has_opponent_model = member.opponent_model is not None
    return PersonalDataSummary(
        member.name, has_opponent_model, table_count, result_count, tournament_count
    )


async def iterate_member_rows(
    db: Connection, sql_table: str, guild_id: int, user_id: int
) -> AsyncIterator[dict[str, Any]]:
    """Stream the member's rows of `sql_table`, without the columns `guild_id` and `user_id`."""
    sql = f"SELECT * FROM {sql_table} {_MEMBER_FILTER} ORDER BY {SQL_TABLES[sql_table]}"
    async with db.execute(sql, (guild_id, user_id)) as cursor:
        columns = [column for column, *_rest in cursor.description]
        async for values in cursor:
            row = dict(zip(columns, values, strict=True))
            del row["guild_id"], row["user_id"]
            yield row


async def find_guild_ids(db: Connection, user_id: int) -> list[int]:
    rows = await fetch_all(db, "SELECT guild_id FROM members WHERE user_id = ?", (user_id,))
    return [guild_id for (guild_id,) in rows]


async def add_pending_deletion(db: Connection, user_id: int, guild_id: int | None) -> None:
    await db.execute("INSERT INTO pending_user_deletions VALUES (?, ?)", (user_id, guild_id))


async def remove_pending_deletion(db: Connection, user_id: int, guild_id: int | None) -> None:
    sql = "DELETE FROM pending_user_deletions WHERE user_id = ? AND guild_id IS ?"
    await db.execute(sql, (user_id, guild_id))


async def find_pending_deletions(db: Connection) -> list[tuple[int, int | None]]:
    """Return each user id with its guild id, which is None for a deletion in all guilds."""
    return await fetch_all(db, "SELECT DISTINCT user_id, guild_id FROM pending_user_deletions")


async def delete_member_batch(db: Connection, guild_id: int, user_id: int, now: datetime) -> bool:
    """Delete one batch of the data of `user_id` in `guild_id`; return whether more may exist.

    Nothing is deleted while the member has seats, whose tables the caller must anonymize first.
    Entries in periods that ended before `now` are anonymized instead of deleted.
    """
    if await tables.find_seated_table_ids(db, guild_id, user_id, limit=1):
        return True
    # A removed entry would reappear once it is anonymous, so pending removals are purged first.
    if await leaderboard_removals.purge_batch(db, guild_id):
        return True
    today = (await guilds.load_settings(db, guild_id)).get_daily_date(now)
    if await leaderboard_entries.anonymize_batch(db, guild_id, user_id, today):
        return True
    await guilds.save_sequence_floor(db, guild_id)
    # The row in `members` goes last, because `find_guild_ids` needs it to resume a deletion.
    sql_tables = sorted(SQL_TABLES, key=lambda sql_table: sql_table == "members")
    for sql_table, column in [("duels", "rival_id"), *((name, "user_id") for name in sql_tables)]:
        condition = f"guild_id = :guild_id AND {column} = :user_id"
        if await batches.delete_batch(
            db, sql_table, condition, {"guild_id": guild_id, "user_id": user_id}
        ):
            return True
    return False
