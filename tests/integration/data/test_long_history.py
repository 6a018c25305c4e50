"""Work on a long history: the size of each step, the total cost, and a crash between two steps."""

import os
from collections import Counter
from datetime import UTC, date, datetime
from functools import partial
from itertools import pairwise

import pytest

from bot.offline import delete_user_offline
from data import batches, personal_data
from data.backups import write_backup
from data.database import Database, StorageError, fetch_all
from data.repositories import guilds, leaderboard_entries, leaderboard_removals, leaderboards
from data.repositories.leaderboards import LeaderboardKey
from rules.games.registry import GameName
from rules.periods import PeriodType
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.scoring import PlayerResult
from tests.support.dates import run_retention_cleanup
from tests.support.large_guild import insert_history

GUILD_ID, FREQUENT_PLAYER_ID, NEW_USER_ID = 1, 10**6, 10**6 + 1
RESULT_COUNT = 3000
BATCH_ROW_COUNT = 10
KEY = LeaderboardKey(GUILD_ID, GameName.KNIFFEL, LeaderboardType.WIRT)
NOW = datetime(2100, 1, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
async def _history(db, database_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROW_COUNT", BATCH_ROW_COUNT)
    insert_history(database_path, GUILD_ID, FREQUENT_PLAYER_ID, RESULT_COUNT)


async def count_rows(db, rows_sql):
    [(row_count,)] = await fetch_all(db.reader, f"SELECT count(*) FROM {rows_sql}")
    return row_count


async def count_instructions(db, action):
    """Return the number of SQLite instructions that `action()` executes on all connections."""
    counter = Counter()
    connections = (db.reader, db.bulk_reader, db._writer)
    for connection in connections:
        await connection.set_progress_handler(lambda: counter.update(instructions=10), 10)
    await action()
    for connection in connections:
        await connection.set_progress_handler(None, 0)
    return counter["instructions"]


async def reset_leaderboard(db, _wirt):
    assert await db.run_transaction(leaderboard_removals.reset_leaderboard, KEY)
    await db.run_batches(leaderboard_removals.purge_batch, GUILD_ID)
    return "results WHERE game = 'kniffel' AND list = 'wirt'"


async def remove_from_all_lists(db, _wirt):
    removal = leaderboard_removals.remove_from_all_lists
    assert await db.run_transaction(removal, GUILD_ID, FREQUENT_PLAYER_ID)
    await db.run_batches(leaderboard_removals.purge_batch, GUILD_ID)
    return f"results WHERE user_id = {FREQUENT_PLAYER_ID} AND list NOTNULL"


async def delete_frequent_player(db, wirt):
    await delete_user_offline(db, wirt, FREQUENT_PLAYER_ID)
    return f"results WHERE user_id = {FREQUENT_PLAYER_ID}"


async def delete_guild(db, _wirt):
    await db.run_batches(guilds.delete_guild_batch, GUILD_ID)
    return "results"


@pytest.mark.parametrize(
    "delete_rows", [reset_leaderboard, remove_from_all_lists, delete_frequent_player, delete_guild]
)
async def test_every_transaction_of_a_deletion_is_small(db, wirt, monkeypatch, delete_rows):
    change_counts, run_transaction = [db._writer.total_changes], db.run_transaction

    async def run_and_count(*arguments):
        result = await run_transaction(*arguments)
        change_counts.append(db._writer.total_changes)
        return result

    monkeypatch.setattr(db, "run_transaction", run_and_count)
    remaining_rows_sql = await delete_rows(db, wirt)
    assert await count_rows(db, remaining_rows_sql) == 0
    assert change_counts[-1] - change_counts[0] > 20 * BATCH_ROW_COUNT
    assert max(after - before for before, after in pairwise(change_counts)) <= 4 * BATCH_ROW_COUNT


@pytest.mark.parametrize(
    "delete_rows", [reset_leaderboard, remove_from_all_lists, delete_frequent_player]
)
async def test_the_cost_of_a_deletion_is_independent_of_other_rows(db, wirt, tmp_path, delete_rows):
    copy_path = tmp_path / "copy.sqlite3"
    await db.reader.execute("VACUUM INTO ?", (str(copy_path),))
    # The padding belongs to other users of the same guild, and to a list that is not reset.
    padding_sql = """
        INSERT INTO {0}
        WITH RECURSIVE copies (n) AS (SELECT 1 UNION SELECT n + 1 FROM copies LIMIT 5)
        SELECT {1} FROM copies, {0} WHERE user_id < {2} AND game = 'knobel'
    """
    for sql_table in ("results", "entries"):
        columns = [
            "user_id + 1000 * n" if name == "user_id" else name
            for (name,) in await fetch_all(
                db.reader, f"SELECT name FROM pragma_table_info('{sql_table}')"
            )
        ]
        sql = padding_sql.format(sql_table, ", ".join(columns), FREQUENT_PLAYER_ID)
        await db.run_transaction(lambda writer, sql=sql: writer.execute(sql))
    async with await Database.open_file(copy_path, commit_interval_seconds=0) as small_db:
        expected_count = await count_instructions(small_db, lambda: delete_rows(small_db, wirt))
    actual_count = await count_instructions(db, lambda: delete_rows(db, wirt))
    assert actual_count == pytest.approx(expected_count, rel=0.02)


async def test_deleting_a_user_without_data_reads_no_history(db, wirt):
    async def delete_user():
        await delete_user_offline(db, wirt, NEW_USER_ID)
        await db.run_batches(personal_data.delete_member_batch, GUILD_ID, NEW_USER_ID, NOW)

    assert await count_instructions(db, delete_user) < RESULT_COUNT


async def test_ranking_many_members_takes_one_pass_over_the_leaderboard(db):
    sql = """
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 5000)
        INSERT INTO entries (guild_id, game, list, span, since, user_id, score, sequence)
        SELECT 2, 'kniffel', 'wirt', 'all', '0001-01-01', n, n / 100, n FROM numbers
    """
    await db.run_transaction(lambda writer: writer.execute(sql))
    find_entries = partial(leaderboards.find_entries, db.reader, KEY._replace(guild_id=2))
    single_count = await count_instructions(db, partial(find_entries, [1]))
    assert await count_instructions(db, partial(find_entries, range(1, 41))) < 2 * single_count
    assert (await find_entries([1]))[1].rank == 5000 - 99 + 1


def test_a_backup_is_flushed_while_it_grows(database_path, tmp_path, monkeypatch):
    insert_history(database_path, GUILD_ID + 1, FREQUENT_PLAYER_ID, 20_000)
    flushed_sizes = [0]
    monkeypatch.setattr(os, "fsync", lambda fd: flushed_sizes.append(os.fstat(fd).st_size))
    write_backup(database_path, tmp_path / "backup")
    max_growth = max(after - before for before, after in pairwise(flushed_sizes))
    assert max_growth < (tmp_path / "backup").stat().st_size / 2


async def test_a_reset_is_complete_at_once_and_keeps_later_games(db):
    await db.run_transaction(leaderboard_removals.reset_leaderboard, KEY)
    assert await leaderboards.load_page(db.reader, KEY, 0, 10) == []

    result = PlayerResult(FREQUENT_PLAYER_ID, RESULT_COUNT + 1, 1, 1, "win", 100, 0)
    await db.run_transaction(leaderboard_entries.add_result, KEY, [result])
    has_pending_rows = True
    while has_pending_rows:
        has_pending_rows = await db.run_transaction(leaderboard_removals.purge_batch, GUILD_ID)
        [entry] = await leaderboards.load_page(db.reader, KEY, 0, 10)
        assert (entry.rank, entry.user_id, entry.score) == (1, FREQUENT_PLAYER_ID, 100)


async def test_a_removal_is_complete_at_once_and_outlasts_the_members_deletion(db):
    entry_count = await leaderboards.count_entries(db.reader, KEY)
    await db.run_transaction(
        leaderboard_removals.remove_from_all_lists, GUILD_ID, FREQUENT_PLAYER_ID
    )
    expected_page = await leaderboards.load_page(db.reader, KEY, 0, entry_count)
    assert len(expected_page) == entry_count - 1

    await db.run_batches(personal_data.delete_member_batch, GUILD_ID, FREQUENT_PLAYER_ID, NOW)
    assert await leaderboards.load_page(db.reader, KEY, 0, entry_count) == expected_page
    assert await count_rows(db, "entries WHERE user_id < 0") == 0


async def test_a_reset_covers_an_anonymous_entry_of_the_last_game(db):
    [(user_id, game, leaderboard)] = await fetch_all(
        db.reader, f"SELECT user_id, game, list FROM results WHERE sequence = {RESULT_COUNT}"
    )
    await db.run_batches(personal_data.delete_member_batch, GUILD_ID, user_id, NOW)
    assert await guilds.load_last_sequence(db.reader, GUILD_ID) == RESULT_COUNT
    key = LeaderboardKey(GUILD_ID, game, leaderboard)
    await db.run_transaction(leaderboard_removals.reset_leaderboard, key)
    await db.run_batches(leaderboard_removals.purge_batch, GUILD_ID)
    assert await count_rows(db, f"entries WHERE game = '{game}' AND list = '{leaderboard}'") == 0


async def test_the_days_of_a_month_share_an_anonymous_id_across_batches(db):
    for day_number in range(1, 29):
        key = KEY._replace(leaderboard=LeaderboardType.DAILY).replace_period(
            PeriodType.DAY.get_period(date(2020, 2, day_number))
        )
        result = PlayerResult(FREQUENT_PLAYER_ID, day_number, 1, 1, None, 100, 0)
        await db.run_transaction(leaderboard_entries.add_result, key, [result])
    await db.run_batches(personal_data.delete_member_batch, GUILD_ID, FREQUENT_PLAYER_ID, NOW)
    sql = "SELECT user_id < 0, count(*) FROM entries WHERE since LIKE '2020-02-%' GROUP BY user_id"
    assert await fetch_all(db.reader, sql) == [(True, 28)]


@pytest.mark.parametrize(
    ("delete_rows", "remaining_rows_sql"),
    [
        (reset_leaderboard, "entries WHERE game = 'kniffel' AND list = 'wirt'"),
        (delete_frequent_player, f"members WHERE user_id = {FREQUENT_PLAYER_ID}"),
        (delete_guild, f"servers WHERE guild_id = {GUILD_ID}"),
    ],
)
async def test_an_interrupted_deletion_is_resumed(
    harness, db, wirt, monkeypatch, delete_rows, remaining_rows_sql
):
    if delete_rows is delete_guild:
        await db.run_transaction(guilds.record_removal, GUILD_ID, 0)
        await db.run_transaction(guilds.mark_expired_guilds, NOW.timestamp())
        await db.run_transaction(guilds.record_use, GUILD_ID, NOW.timestamp())
    run_transaction, transactions = db.run_transaction, iter(range(3))

    async def run_until_failure(*arguments):
        if next(transactions, None) is None:
            raise StorageError("disk I/O error")
        return await run_transaction(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(db, "run_transaction", run_until_failure)
        with pytest.raises(StorageError):
            await delete_rows(db, wirt)
    assert await count_rows(db, remaining_rows_sql) > 0
    await run_retention_cleanup(harness)
    for rows_sql in (remaining_rows_sql, "pending_removals", "pending_user_deletions"):
        assert await count_rows(db, rows_sql) == 0
