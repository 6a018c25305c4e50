"""Reading a guild's results in batches, for the moderators' export."""

from collections.abc import AsyncIterator
from datetime import date
from typing import NamedTuple

from data.database import Connection, fetch_all

BATCH_SIZE = 2000


class ResultRow(NamedTuple):
    sequence: int
    user_id: int
    finished_at: float
    table_id: int
    game: str
    mode: str
    pace: str
    level: str | None
    rules: str | None
    switches: str | None
    daily_day: str | None
    name: str
    people: int
    place: int
    outcome: str | None
    points: int
    rounds: int
    list: str | None
    rating: int | None
    lost_halves: int | None
    schock_aus: int | None


async def iterate_batches(
    db: Connection, guild_id: int, today: date
) -> AsyncIterator[list[ResultRow]]:
    """Yield the results of `guild_id` in batches, in the order in which the games ended.

    Daily games of `today` or later are excluded.
    """
    last_key = (0, 0)
    while rows := await fetch_all(
        db,
        f"SELECT {', '.join(ResultRow._fields)} "
        "FROM results CROSS JOIN members USING (guild_id, user_id) "
        "WHERE guild_id = ? AND (sequence, user_id) > (?, ?) AND coalesce(daily_day, '') < ? "
        "ORDER BY sequence, user_id LIMIT ?",
        (guild_id, *last_key, today.isoformat(), BATCH_SIZE),
    ):
        batch = list(map(ResultRow._make, rows))
        last_key = (batch[-1].sequence, batch[-1].user_id)
        yield batch
