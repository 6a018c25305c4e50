"""Bounded deletions. All guilds share one writer, so a long transaction would delay every move."""

from collections.abc import Mapping

from data.database import Connection, fetch_all

BATCH_ROW_COUNT = 200
"""The number of rows that one transaction of a long deletion changes."""


async def delete_batch(
    db: Connection, sql_table: str, condition: str, parameters: Mapping[str, object]
) -> bool:
    """Delete up to `BATCH_ROW_COUNT` rows that match `condition`; return whether more may exist."""
    key_sql = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
    key = ", ".join(name for (name,) in await fetch_all(db, key_sql, (sql_table,))) or "rowid"
    cursor = await db.execute(
        f"DELETE FROM {sql_table} WHERE ({key}) IN "
        f"(SELECT {key} FROM {sql_table} WHERE {condition} LIMIT {BATCH_ROW_COUNT})",
        parameters,
    )
    return cursor.rowcount == BATCH_ROW_COUNT
