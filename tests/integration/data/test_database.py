import asyncio

import pytest

from data.database import Upsert, fetch_all


def build_guild_insert(guild_id, should_fail=False):
    async def insert_guild(db):
        await db.execute("INSERT INTO servers (guild_id) VALUES (?)", (guild_id,))
        if should_fail:
            raise LookupError
        return guild_id

    return insert_guild


@pytest.mark.parametrize(("uses_upsert", "expected_statement_count"), [(False, 50 + 2), (True, 1)])
async def test_queued_writes_share_a_commit(db, uses_upsert, expected_statement_count):
    statements = []
    sql = "INSERT INTO servers (guild_id) VALUES {values}"
    await db.run_transaction(lambda writer: writer.set_trace_callback(statements.append))
    await asyncio.gather(
        *(
            db.submit_upsert(Upsert(sql, (guild_id,)))
            if uses_upsert
            else db.run_transaction(build_guild_insert(guild_id))
            for guild_id in range(50)
        ),
    )
    assert (
        len(statements[1:]) == expected_statement_count
    )  # the first is the tracing write's COMMIT
    assert await fetch_all(db.reader, "SELECT count(*) FROM servers") == [(50,)]


async def test_a_failed_write_is_rolled_back_without_affecting_others(db):
    writes = [
        db.run_transaction(build_guild_insert(guild_id, should_fail=guild_id == 2))
        for guild_id in range(4)
    ]
    *earlier_results, error, later_result = await asyncio.gather(*writes, return_exceptions=True)
    assert earlier_results == [0, 1]
    assert type(error) is LookupError
    assert later_result == 3
    assert await fetch_all(db.reader, "SELECT guild_id FROM servers") == [(0,), (1,), (3,)]


async def test_a_cancelled_write_does_not_affect_others(db):
    first, second = (
        asyncio.create_task(db.run_transaction(build_guild_insert(guild_id)))
        for guild_id in range(2)
    )
    await asyncio.sleep(0)
    first.cancel()
    assert await second == 1


async def test_a_write_after_closing_fails_and_does_not_hang(db):
    await db.__aexit__()
    with pytest.raises(ValueError, match="no active connection"):
        await db.run_transaction(build_guild_insert(1))


async def test_batches_run_while_an_export_is_reading(db):
    guild_ids = [3, 2, 1]

    async def insert_next_guild(connection):
        await build_guild_insert(guild_ids.pop())(connection)
        return bool(guild_ids)

    async with db.bulk_reader.execute("SELECT name FROM sqlite_schema") as cursor:
        await cursor.fetchone()
        await db.run_batches(insert_next_guild)
    assert await fetch_all(db.reader, "SELECT count(*) FROM servers") == [(3,)]
