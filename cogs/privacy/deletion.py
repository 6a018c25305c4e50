"""Deletes a user's data, for /privacy and for the command line."""

import asyncio
from datetime import datetime

from cogs.table.service import TableService
from cogs.tournament.service import create_context
from data import personal_data
from data.database import Database
from data.repositories import guilds, tournaments
from data.repositories.tables import find_open_table_ids_referencing, find_seated_table_ids
from rules.table.commands import AnonymizeUser
from rules.table.errors import TableNotFoundError
from rules.table.state import Standalone

TABLE_BATCH_SIZE = 50
"""A batch shares one commit, which is the longest that another table's move has to wait."""


async def delete_user_data(
    db: Database, service: TableService, user_id: int, guild_id: int | None, now: datetime
) -> None:
    """Delete the data of `user_id` in `guild_id`, or in every guild if that is None.

    This takes many transactions. If it is interrupted, `resume_user_deletions` completes it.
    """

    async def anonymize_table(table_id: int) -> None:
        try:
            await service.execute_command(table_id, AnonymizeUser(user_id))
        except TableNotFoundError:
            await service.delete_damaged_table(table_id)  # Its row may still name the user.

    async def delete_batch(member_guild_id: int) -> bool:
        table_ids = await find_seated_table_ids(
            db.reader, member_guild_id, user_id, TABLE_BATCH_SIZE
        )
        await service.preload_tables(table_ids)
        await asyncio.gather(*map(anonymize_table, table_ids))
        return bool(table_ids) or await db.run_transaction(
            personal_data.delete_member_batch, member_guild_id, user_id, now
        )

    await db.run_transaction(personal_data.add_pending_deletion, user_id, guild_id)
    guild_ids = [guild_id] if guild_id else await personal_data.find_guild_ids(db.reader, user_id)
    for current_guild_id in guild_ids:
        context = create_context(now, await guilds.load_settings(db.reader, current_guild_id))
        await db.run_transaction(tournaments.anonymize_user, current_guild_id, user_id, context)
    for table_id in await find_open_table_ids_referencing(db.bulk_reader, user_id, guild_id):
        # Leaving can finish the game, whose series score takes its names from the earlier games.
        table = await service.find_table(table_id)
        if table and isinstance(table.origin, Standalone):
            await asyncio.gather(*map(anonymize_table, table.origin.series_table_ids))
        await anonymize_table(table_id)
    for current_guild_id in guild_ids:
        while await delete_batch(current_guild_id):
            pass
    await db.run_transaction(personal_data.remove_pending_deletion, user_id, guild_id)


async def resume_user_deletions(db: Database, service: TableService, now: datetime) -> None:
    """Complete the deletions that a stop or a storage failure has interrupted."""
    for user_id, guild_id in await personal_data.find_pending_deletions(db.reader):
        await delete_user_data(db, service, user_id, guild_id, now)
        await db.truncate_wal()
