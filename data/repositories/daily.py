"""The attempts at the daily game, stored as hashes."""

from datetime import date

from data.database import Connection, fetch_all

ATTEMPT_RETENTION_DAYS = 3
"""Counted in UTC, with a margin for the day to end in every time zone."""


class AlreadyAttemptedError(Exception):
    def __init__(self, table_id: int) -> None:
        super().__init__(f"the daily game was already attempted at table {table_id}")
        self.table_id = table_id


async def find_attempt_table_id(
    db: Connection, guild_id: int, day: date, attempt_hash: bytes
) -> int | None:
    """Return the id of the table at which `attempt_hash` was started, or None."""
    sql = "SELECT table_id FROM daily_attempts WHERE guild_id = ? AND day = ? AND mark = ?"
    rows = await fetch_all(db, sql, (guild_id, day.toordinal(), attempt_hash))
    return int(rows[0][0]) if rows else None


async def record_attempt(
    db: Connection, guild_id: int, day: date, attempt_hash: bytes, table_id: int
) -> None:
    """Store the attempt. Raise `AlreadyAttemptedError` if `attempt_hash` exists for `day`."""
    if existing_table_id := await find_attempt_table_id(db, guild_id, day, attempt_hash):
        raise AlreadyAttemptedError(existing_table_id)
    sql = "INSERT INTO daily_attempts VALUES (?, ?, ?, ?)"
    await db.execute(sql, (guild_id, day.toordinal(), attempt_hash, table_id))


async def has_recent_attempts(db: Connection, guild_id: int) -> bool:
    sql = "SELECT 1 FROM daily_attempts WHERE guild_id = ? LIMIT 1"
    return bool(await fetch_all(db, sql, (guild_id,)))


async def delete_expired_attempts(db: Connection, today: date) -> None:
    oldest_day = today.toordinal() - ATTEMPT_RETENTION_DAYS
    await db.execute("DELETE FROM daily_attempts WHERE day < ?", (oldest_day,))
