"""Each guild's settings, and the retention of its data.

A conversation outside any guild is stored like a guild, under its channel id.
"""

from collections.abc import Sequence

import msgspec

from data import batches
from data.database import Connection, encode_json, fetch_all
from rules.durations import DAY
from rules.guild_settings import GuildSettings

REMOVED_GUILD_RETENTION_SECONDS = 30 * DAY
NON_MEMBER_RETENTION_SECONDS = 365 * DAY
"""Applies to guilds and conversations in which the bot is not a member."""


async def register_guild(db: Connection, guild_id: int) -> bool:
    """Insert the guild's row, and return whether it was missing.

    Data of a guild without a row would never expire.
    """
    cursor = await db.execute("INSERT OR IGNORE INTO servers (guild_id) VALUES (?)", (guild_id,))
    return cursor.rowcount > 0


async def load_settings(db: Connection, guild_id: int) -> GuildSettings:
    rows = await fetch_all(db, "SELECT settings FROM servers WHERE guild_id = ?", (guild_id,))
    return msgspec.json.decode(rows[0][0] if rows else "{}", type=GuildSettings)


async def save_settings(db: Connection, guild_id: int, settings: GuildSettings) -> None:
    await db.execute(
        "INSERT INTO servers (guild_id, settings) VALUES (?, ?) "
        "ON CONFLICT (guild_id) DO UPDATE SET settings = excluded.settings",
        (guild_id, encode_json(settings)),
    )


async def load_last_sequence(db: Connection, guild_id: int) -> int:
    """Return the sequence number of the last game that ended in `guild_id`, or 0."""
    sql = """SELECT max(
        (SELECT coalesce(max(sequence), 0) FROM results WHERE guild_id = :guild_id),
        (SELECT coalesce(max(sequence_floor), 0) FROM servers WHERE guild_id = :guild_id)
    )"""
    [(sequence,)] = await fetch_all(db, sql, {"guild_id": guild_id})
    return int(sequence)


async def save_sequence_floor(db: Connection, guild_id: int) -> None:
    """Keep the last sequence number. Call it before deleting results, which may hold it."""
    sql = "UPDATE servers SET sequence_floor = ? WHERE guild_id = ?"
    await db.execute(sql, (await load_last_sequence(db, guild_id), guild_id))


async def record_use(db: Connection, guild_id: int, now: float) -> None:
    """Restart the retention period of `guild_id`, in which the bot is used but not a member."""
    await _set_expiry(db, guild_id, now + NON_MEMBER_RETENTION_SECONDS)


async def record_removal(db: Connection, guild_id: int, now: float) -> None:
    await _set_expiry(db, guild_id, now + REMOVED_GUILD_RETENTION_SECONDS)


async def record_memberships(db: Connection, guild_ids: Sequence[int], now: float) -> None:
    """Mark `guild_ids` as joined, and set an expiry for every other guild that has none."""
    membership_condition = "guild_id IN (SELECT value FROM json_each(:guild_ids))"
    parameters = {
        "guild_ids": encode_json(guild_ids),
        "after_removal": now + REMOVED_GUILD_RETENTION_SECONDS,
        "after_use": now + NON_MEMBER_RETENTION_SECONDS,
    }
    await db.execute(
        "UPDATE servers SET bot_is_member = 1, kept_until = NULL "
        f"WHERE NOT bot_is_member AND {membership_condition}",
        parameters,
    )
    await db.execute(
        "UPDATE servers SET bot_is_member = 0, "
        "kept_until = iif(bot_is_member, :after_removal, :after_use) "
        f"WHERE kept_until ISNULL AND NOT {membership_condition}",
        parameters,
    )


async def mark_expired_guilds(db: Connection, now: float) -> list[int]:
    """Mark the guilds whose retention ended by `now` for deletion, and return all marked guilds.

    The mark is final, so that a guild that is used again never keeps a part of its data.
    """
    await db.execute("UPDATE servers SET is_being_deleted = 1 WHERE kept_until <= ?", (now,))
    rows = await fetch_all(db, "SELECT guild_id FROM servers WHERE is_being_deleted")
    return [guild_id for (guild_id,) in rows]


async def delete_guild_batch(db: Connection, guild_id: int) -> bool:
    """Delete one batch from the SQL tables with a `guild_id`; return whether more may exist."""
    sql_tables = await fetch_all(
        db,
        "SELECT s.name FROM sqlite_schema s, pragma_table_info(s.name) c "
        "WHERE s.type = 'table' AND c.name = 'guild_id' "
        "ORDER BY s.name = 'servers'",  # last, because it holds the mark
    )
    condition, parameters = "guild_id = :guild_id", {"guild_id": guild_id}
    # One query finds the first non-empty table, since each round trip prolongs the transaction.
    cases = " ".join(
        f"WHEN EXISTS (SELECT 1 FROM {name} WHERE {condition}) THEN '{name}'"
        for (name,) in sql_tables
    )
    [(sql_table,)] = await fetch_all(db, f"SELECT CASE {cases} ELSE 'servers' END", parameters)
    await batches.delete_batch(db, sql_table, condition, parameters)
    return bool(sql_table != "servers")


async def _set_expiry(db: Connection, guild_id: int, expires_at: float) -> None:
    sql = "UPDATE servers SET bot_is_member = 0, kept_until = ? WHERE guild_id = ?"
    await db.execute(sql, (expires_at, guild_id))
