"""The cost of storing and finding tables, counted in bytes and decoded snapshots."""

import sqlite3
from contextlib import closing

from msgspec.structs import replace

from data import database_file
from data.database import fetch_all
from data.repositories import tables
from rules.games.log import Step
from tests.support.databases import copy_format_2
from tests.support.table_driver import CHANNEL_ID, GUILD_ID, TableDriver, create_seat


async def test_the_bytes_written_by_a_move_do_not_grow_with_the_log(db, database_path, wirt):
    driver = TableDriver(wirt)
    table = driver[driver.open_solo_game("maexchen")]
    move = table.position.get_legal_moves()[0]
    steps = [Step(0, move, (1 + index % 6, 1 + index // 6 % 6)) for index in range(1300)]
    await db.run_transaction(lambda writer: writer.execute("PRAGMA wal_autocheckpoint = 0"))
    await db.run_transaction(tables.save_table, None, table, ())

    async def count_written_bytes(new_steps):
        assert await db.truncate_wal()
        for step in new_steps:
            await db.submit_upsert(tables.build_upsert(table, [step]))
        return database_file.get_side_file(database_path, "wal").stat().st_size

    early_bytes = await count_written_bytes(steps[:100])
    await db.submit_upsert(tables.build_upsert(table, steps[100:1200]))
    assert await count_written_bytes(steps[1200:]) <= 1.1 * early_bytes
    assert await tables.load_log(db.reader, table.id) == steps

    await db.run_transaction(tables.delete_table, table.id)
    assert await fetch_all(db.reader, "SELECT * FROM log_segments") == []


async def test_only_the_returned_channel_tables_are_decoded(db, wirt, monkeypatch):
    driver = TableDriver(wirt)
    template = driver[driver.open_lobby()]

    async def insert_tables(writer):
        for table_id in range(1, 101):
            table = replace(
                template,
                id=table_id,
                seats=(create_seat(table_id),),
                config=replace(template.config, is_private=table_id == 20),
                messages=replace(template.messages, channel_id=CHANNEL_ID + table_id % 10),
            )
            await tables.save_table(writer, None, table, ())

    await db.run_transaction(insert_tables)
    decoded_snapshots, decode_table = [], tables.decode_table
    monkeypatch.setattr(
        tables, "decode_table", lambda text: decoded_snapshots.append(text) or decode_table(text)
    )
    found_tables = await tables.find_channel_tables(db.reader, GUILD_ID, CHANNEL_ID, 3)
    assert [table.id for table in found_tables] == [10, 30, 40]
    assert len(decoded_snapshots) == 3


async def test_a_table_that_changes_its_channel_is_found_only_in_the_new_one(harness):
    await harness.run_command(harness.anna, "kniffel")
    channel = harness.guild.create_text_channel("other")
    await harness.run_command(harness.anna, "table", channel)
    assert "You are at no table" in (await harness.run_command(harness.ben, "table")).text
    assert "roll" in (await harness.run_command(harness.ben, "table", channel)).enabled_actions


def test_the_migration_indexes_open_tables_by_channel(database_path):
    copy_format_2(database_path)
    database_file.prepare_database(database_path)
    with closing(sqlite3.connect(database_path)) as connection:
        rows = connection.execute(
            "SELECT channel_id, snapshot FROM seats JOIN tables ON id = table_id "
            "WHERE status = 'open'"
        ).fetchall()
    assert rows
    for channel_id, snapshot in rows:
        table = tables.decode_table(snapshot)
        assert channel_id == (None if table.is_ephemeral else table.messages.channel_id)
