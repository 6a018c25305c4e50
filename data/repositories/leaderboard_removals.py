"""Resetting a leaderboard, and removing a member from leaderboards.

A removal takes effect at once, as one row of `pending_removals` that `LEADERBOARD_CONDITION`
applies. `purge_batch` then deletes the entries, and takes the results out of the leaderboard. They
remain for the statistics and the export.
"""

from data import batches
from data.database import Connection, fetch_all
from data.repositories import guilds, tournament_results
from data.repositories.leaderboards import LEADERBOARD_KEY_CONDITION, LeaderboardKey


async def reset_leaderboard(db: Connection, key: LeaderboardKey) -> bool:
    """Remove the entries of every period of the leaderboard; return whether there were any."""
    return await _record_removal(db, key, None)


async def remove_member(db: Connection, key: LeaderboardKey, user_id: int) -> bool:
    """Remove `user_id` from every period of the leaderboard; return whether any had them."""
    return await _record_removal(db, key, user_id)


async def remove_from_all_lists(db: Connection, guild_id: int, user_id: int) -> bool:
    """Remove `user_id` from every leaderboard, and delete their tournament wins.

    Return whether there was anything to remove.
    """
    sql = (
        "SELECT DISTINCT game, list FROM entries INDEXED BY entries_by_member "
        "WHERE guild_id = ? AND user_id = ?"
    )
    rows = await fetch_all(db, sql, (guild_id, user_id))
    for game, leaderboard in rows:
        await _record_removal(db, LeaderboardKey(guild_id, game, leaderboard), user_id)
    return await tournament_results.delete_wins(db, guild_id, user_id) or bool(rows)


async def find_pending_guild_ids(db: Connection) -> list[int]:
    rows = await fetch_all(db, "SELECT DISTINCT guild_id FROM pending_removals")
    return [guild_id for (guild_id,) in rows]


async def purge_batch(db: Connection, guild_id: int) -> bool:
    """Purge one batch of the oldest pending removal of `guild_id`; return False if it has none."""
    rows = await fetch_all(
        db,
        "SELECT id, game, list, removed_user_id, last_sequence FROM pending_removals "
        "WHERE guild_id = ? ORDER BY id LIMIT 1",
        (guild_id,),
    )
    if not rows:
        return False
    [(removal_id, game, leaderboard, user_id, last_sequence)] = rows
    condition = f"{_build_condition(user_id)} AND sequence <= :last_sequence"
    parameters = LeaderboardKey(guild_id, game, leaderboard).build_parameters(
        user_id=user_id, last_sequence=last_sequence
    )
    if await batches.delete_batch(db, "entries", condition, parameters):
        return True
    cursor = await db.execute(
        "UPDATE results SET list = NULL WHERE (guild_id, sequence, user_id) IN ("
        "SELECT guild_id, sequence, user_id FROM results INDEXED BY results_by_list "
        f"WHERE {condition} LIMIT {batches.BATCH_ROW_COUNT})",
        parameters,
    )
    if cursor.rowcount < batches.BATCH_ROW_COUNT:
        await db.execute("DELETE FROM pending_removals WHERE id = ?", (removal_id,))
    return True


async def _record_removal(db: Connection, key: LeaderboardKey, user_id: int | None) -> bool:
    parameters = key.build_parameters(
        user_id=user_id, last_sequence=await guilds.load_last_sequence(db, key.guild_id)
    )
    cursor = await db.execute(
        "INSERT INTO pending_removals (guild_id, game, list, removed_user_id, last_sequence) "
        "SELECT :guild_id, :game, :list, :user_id, :last_sequence "
        f"WHERE EXISTS (SELECT 1 FROM entries WHERE {_build_condition(user_id)})",
        parameters,
    )
    return cursor.rowcount > 0


def _build_condition(user_id: int | None) -> str:
    user_condition = "" if user_id is None else " AND user_id = :user_id"
    return LEADERBOARD_KEY_CONDITION + user_condition
