"""Stores and finds tables. A damaged snapshot is logged, and treated as a missing table."""

import logging
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

import msgspec

from data.database import Connection, Upsert, encode_json, execute_upsert, fetch_all
from data.table_record import decode_table, encode_table
from rules.games.log import Step
from rules.table.deadlines import get_due_time
from rules.table.state import Standalone, Table, TournamentMatch

logger = logging.getLogger(__name__)

MAX_OPEN_TABLES = 10
"""For one user in one guild."""
SELECT_LOG_SQL = """
    SELECT id, steps FROM log_segments WHERE table_id = :table_id
    UNION ALL SELECT NULL, log_tail FROM tables WHERE id = :table_id
    ORDER BY 1 NULLS LAST
"""

_encoder = msgspec.json.Encoder()
_step_decoder = msgspec.json.Decoder(Step)


class OpenTableLimitError(Exception):
    def __init__(self, guild_id: int, user_id: int) -> None:
        super().__init__(f"user {user_id} is at {MAX_OPEN_TABLES} open tables in guild {guild_id}")


async def save_table(
    db: Connection, previous: Table | None, table: Table, steps: Sequence[Step]
) -> None:
    """Replace the stored state `previous` with `table`, and append `steps` to its log.

    Raises:
        OpenTableLimitError: A user who has just joined is now at too many tables.
    """
    await execute_upsert(db, *build_upsert(table, steps))
    if has_seating_changed(previous, table):
        await _save_seats(db, previous, table)


def build_upsert(table: Table, steps: Sequence[Step]) -> Upsert:
    """Return the one write that `save_table` makes unless the seating has changed."""
    log_lines = _encoder.encode_lines(steps).decode()
    return Upsert(
        "INSERT INTO tables VALUES {values} ON CONFLICT (id) DO UPDATE SET "
        "due_at = excluded.due_at, snapshot = excluded.snapshot, "
        "log_tail = log_tail || excluded.log_tail",
        (table.id, table.guild_id, get_due_time(table), encode_table(table), log_lines),
    )


def has_seating_changed(previous: Table | None, table: Table) -> bool:
    """Return whether a user has come or gone, or the table has ended or changed its channel."""
    return previous is None or _get_seating(previous) != _get_seating(table)


async def load_table(db: Connection, table_id: int) -> Table | None:
    rows = await fetch_all(db, "SELECT id, snapshot FROM tables WHERE id = ?", (table_id,))
    return next(iter(_decode_tables(rows)), None)


async def load_tables(db: Connection, table_ids: Sequence[int]) -> list[Table]:
    """Return the tables that exist, in the order of `table_ids`."""
    sql = (
        "SELECT tables.id, snapshot FROM json_each(?) AS requested "
        "JOIN tables ON tables.id = requested.value ORDER BY requested.key"
    )
    return _decode_tables(await fetch_all(db, sql, (encode_json(table_ids),)))


async def load_log(db: Connection, table_id: int) -> list[Step]:
    return decode_log(await fetch_all(db, SELECT_LOG_SQL, {"table_id": table_id}))


async def load_logs(db: Connection, table_ids: Sequence[int]) -> dict[int, list[Step]]:
    """Like `load_log` for each of `table_ids` that exists, but with one query."""
    sql = """
        WITH requested AS (SELECT value FROM json_each(?))
        SELECT table_id, id, steps FROM log_segments WHERE table_id IN requested
        UNION ALL SELECT id, NULL, log_tail FROM tables WHERE id IN requested
        ORDER BY 1, 2 NULLS LAST
    """
    rows = await fetch_all(db, sql, (encode_json(table_ids),))
    return {
        table_id: decode_log(row[1:] for row in table_rows)
        for table_id, table_rows in groupby(rows, itemgetter(0))
    }


def decode_log(rows: Iterable[tuple[int | None, str]]) -> list[Step]:
    """Return the steps in the `rows` of `SELECT_LOG_SQL`."""
    return _step_decoder.decode_lines("".join(lines for _segment_id, lines in rows))


async def delete_table(db: Connection, table_id: int) -> None:
    await db.execute("DELETE FROM tables WHERE id = ?", (table_id,))


async def postpone_table(db: Connection, table_id: int, now: float, due_at: float) -> None:
    """Make the table due at `due_at`, unless a write has already made it due after `now`."""
    sql = "UPDATE tables SET due_at = ? WHERE id = ? AND due_at <= ?"
    await db.execute(sql, (due_at, table_id, now))


async def find_due_table_ids(db: Connection, due_by: float, limit: int = -1) -> list[int]:
    """Return the ids with the earliest due time first."""
    sql = "SELECT id FROM tables WHERE due_at <= ? ORDER BY due_at LIMIT ?"
    return await _fetch_ids(db, sql, (due_by, limit))


async def find_table_ids_due_between(db: Connection, start: float, end: float) -> list[int]:
    return await _fetch_ids(db, "SELECT id FROM tables WHERE due_at BETWEEN ? AND ?", (start, end))


async def find_open_tables(db: Connection, guild_id: int, user_id: int) -> list[Table]:
    """Return the user's lobbies and running games, oldest first."""
    return (await _find_tables_by_status(db, guild_id, user_id, "open"))[::-1]


async def find_daily_tables(
    db: Connection, guild_id: int, user_id: int, limit: int = -1
) -> list[Table]:
    """Return the user's daily games, newest first."""
    return await _find_tables_by_status(db, guild_id, user_id, "daily", limit)


async def find_last_finished_table(
    db: Connection, guild_id: int, channel_id: int, user_id: int
) -> Table | None:
    """Return the game that finished last in the channel, among the user's newest ended tables."""
    candidates = [
        table
        for table in await _find_tables_by_status(db, guild_id, user_id, "done", MAX_OPEN_TABLES)
        if table.is_finished
        and not (table.close_reason or table.parent_table_id)
        and table.messages.channel_id == channel_id
    ]
    return max(candidates, key=lambda table: table.updated_at, default=None)


async def find_channel_tables(
    db: Connection, guild_id: int, channel_id: int, limit: int
) -> list[Table]:
    """Return the channel's `limit` oldest lobbies and running games that everyone can see."""
    sql = (
        "SELECT DISTINCT table_id FROM seats INDEXED BY open_seats_by_channel "
        "WHERE guild_id = ? AND channel_id = ? AND status = 'open' ORDER BY table_id LIMIT ?"
    )
    return await load_tables(db, await _fetch_ids(db, sql, (guild_id, channel_id, limit)))


async def find_open_table_ids(db: Connection, guild_id: int) -> list[int]:
    sql = (
        "SELECT DISTINCT table_id FROM seats INDEXED BY open_seats_by_channel "
        "WHERE guild_id = ? AND status = 'open'"
    )
    return await _fetch_ids(db, sql, (guild_id,))


async def find_seated_table_ids(
    db: Connection, guild_id: int, user_id: int, limit: int = -1
) -> list[int]:
    """Return the tables at which the user has a seat, or has reserved one."""
    sql = "SELECT table_id FROM seats WHERE guild_id = ? AND user_id = ? LIMIT ?"
    return await _fetch_ids(db, sql, (guild_id, user_id, limit))


async def find_open_table_ids_referencing(
    db: Connection, user_id: int, guild_id: int | None
) -> list[int]:
    """Return the open tables whose snapshot contains `user_id`, in all guilds or in `guild_id`.

    This includes the lobbies that list the user only as invited, allowed or banned.
    """
    guild_condition = "" if guild_id is None else "AND guild_id = :guild_id"
    sql = (
        "SELECT id FROM tables WHERE instr(snapshot, :user_id) "
        "AND id IN (SELECT table_id FROM seats INDEXED BY open_seats_by_channel "
        f"WHERE status = 'open' {guild_condition})"
    )
    return await _fetch_ids(db, sql, {"user_id": str(user_id), "guild_id": guild_id})


async def can_join_table(db: Connection, guild_id: int, user_id: int) -> bool:
    """Return whether the user is below the limit of open tables."""
    return await _count_open_tables(db, guild_id, user_id) < MAX_OPEN_TABLES


async def _find_tables_by_status(
    db: Connection, guild_id: int, user_id: int, status: str, limit: int = -1
) -> list[Table]:
    sql = (
        "SELECT id, snapshot FROM seats JOIN tables ON id = table_id "
        "WHERE seats.guild_id = ? AND user_id = ? AND status = ? ORDER BY table_id DESC LIMIT ?"
    )
    return _decode_tables(await fetch_all(db, sql, (guild_id, user_id, status, limit)))


async def _fetch_ids(db: Connection, sql: str, parameters: object) -> list[int]:
    return [table_id for (table_id,) in await fetch_all(db, sql, parameters)]


def _decode_tables(rows: Iterable[tuple[int, str]]) -> list[Table]:
    tables = []
    for table_id, snapshot in rows:
        try:
            tables.append(decode_table(snapshot))
        except (msgspec.DecodeError, TypeError) as error:
            logger.warning("The snapshot of table %d is damaged: %s", table_id, error)
    return tables


def _get_seating(table: Table) -> tuple[list[int], tuple[int, ...], bool, int]:
    seats = (*table.seats, *table.successors.reserved_seats)
    user_ids = [seat.user_id for seat in seats]
    return user_ids, table.departed_seats, table.is_ended, table.messages.channel_id


async def _save_seats(db: Connection, previous: Table | None, table: Table) -> None:
    """Update the index from users to tables. Only an `open` seat counts towards the limit."""
    is_open = isinstance(table.origin, Standalone | TournamentMatch) and not table.is_ended
    open_user_ids = set(table.active_user_ids if is_open else ())
    channel_id = None if table.is_ephemeral else table.messages.channel_id
    other_status = "daily" if table.daily else "done"
    seats = (*table.seats, *table.successors.reserved_seats)
    rows = [
        (table.guild_id, user_id, "open", table.id, channel_id)
        if user_id in open_user_ids
        else (table.guild_id, user_id, other_status, table.id, None)
        for user_id in {seat.user_id for seat in seats if seat.is_member}
    ]
    if previous:
        await db.execute("DELETE FROM seats WHERE table_id = ?", (table.id,))
    if rows:
        await execute_upsert(db, "INSERT INTO seats VALUES {values}", *rows)
    # Counted inside the transaction, so that two concurrent commands cannot both pass the limit.
    for user_id in open_user_ids.difference(previous.active_user_ids if previous else ()):
        if await _count_open_tables(db, table.guild_id, user_id) > MAX_OPEN_TABLES:
            raise OpenTableLimitError(table.guild_id, user_id)


async def _count_open_tables(db: Connection, guild_id: int, user_id: int) -> int:
    """A tournament's tables are exempt from the limit, since no user chooses to open them."""
    sql = (
        "SELECT count(*) FROM seats JOIN tables ON id = table_id "
        "WHERE seats.guild_id = ? AND user_id = ? AND status = 'open' "
        "AND iif(json_valid(snapshot), snapshot ->> '$.tournament_match' ISNULL, 1)"
    )
    [(count,)] = await fetch_all(db, sql, (guild_id, user_id))
    return int(count)
