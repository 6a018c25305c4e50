"""Databases of all released formats open without loss, and running games can be finished."""

import json
import shutil
import sqlite3
from contextlib import closing
from functools import reduce
from pathlib import Path
from random import Random

import msgspec
import pytest

from data import database_file
from data.repositories import guilds, members, statistics, tables
from data.table_record import encode_table
from rules.durations import MINUTE
from rules.games import log
from rules.table.commands import MakeMove
from rules.wirt.advisor import Level

RUNNING_TABLES_SQL = "SELECT id FROM tables WHERE json_extract(snapshot, '$.game.to_move') NOTNULL"
NEWEST_FORMAT = len(database_file.load_migrations())
PRESERVED_COLUMNS = {
    "results": "finished_at, table_id, people, outcome, points, rounds, decisions, best_moves, "
    "list, rating",
    "entries": "list, score, rounds, games, wins",
}


def get_fixture_path(format_version):
    return Path(__file__).with_name(f"format-{format_version}.sqlite3")


def fetch_rows(path, sql):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(sql).fetchall()


@pytest.fixture(params=range(1, NEWEST_FORMAT + 1))
def fixture_path(request):
    return get_fixture_path(request.param)


@pytest.fixture
def database_path(tmp_path, fixture_path):
    return shutil.copy(fixture_path, tmp_path / "wirtshaus.sqlite3")


async def test_the_migration_preserves_all_data(harness, fixture_path):
    for name in ("tables", "records", "duels", "members", "daily_attempts"):
        count_sql = f"SELECT count(*) FROM {name}"
        assert (
            await harness.query_database(count_sql) == fetch_rows(fixture_path, count_sql) != [(0,)]
        )
    for name, columns in PRESERVED_COLUMNS.items():
        rows_sql = f"SELECT guild_id, user_id, game, {columns} FROM {name}"
        assert (
            set(await harness.query_database(rows_sql))
            >= set(fetch_rows(fixture_path, rows_sql))
            != set()
        )

    db = harness.services.db.reader
    for table_id, text in await harness.query_database("SELECT id, snapshot FROM tables"):
        assert json.loads(encode_table(await tables.load_table(db, table_id))) == json.loads(text)
    stored_values = [
        *[
            (text, await guilds.load_settings(db, guild_id))
            for guild_id, text in await harness.query_database(
                "SELECT guild_id, settings FROM servers"
            )
        ],
        *[
            (text, (await members.load_member(db, *ids)).opponent_model)
            for *ids, text in await harness.query_database(
                "SELECT guild_id, user_id, habits FROM members WHERE habits NOTNULL"
            )
        ],
        *[
            (text, (await statistics.load_statistics(db, *ids))[game or None])
            for *ids, game, text in await harness.query_database("SELECT * FROM records")
        ],
    ]
    for text, loaded_value in stored_values:  # a renamed field would be dropped silently
        assert json.loads(msgspec.json.encode(loaded_value)) == json.loads(text)


async def test_every_running_game_replays_and_can_be_finished(harness):
    # A simultaneous game is played at its child tables, and ends when they have ended.
    running = await harness.query_database(
        f"{RUNNING_TABLES_SQL} AND json_extract(snapshot, '$.at_once') ISNULL"
    )
    assert len(running) >= 8
    service = harness.tables.service
    for (table_id,) in running:
        table = await service.get_table(table_id)
        steps = await tables.load_log(harness.services.db.reader, table_id)
        assert reduce(log.apply_step, steps, table.initial_position) == table.position
        while not table.is_ended:
            assert (await harness.tables.renderer.render_table(table)).rows
            seat_index = table.position.current_seat
            view = table.position.get_player_view(seat_index)
            move = harness.wirt.choose_move(view, Level.WIRT, Random(seat_index))
            command = MakeMove(table.current_seat.user_id, table.ply, move)
            table = (await service.execute_command(table_id, command)).tables[table_id]
    await harness.advance_clock(2 * MINUTE)
    await harness.advance_clock(5)
    assert not await harness.query_database(RUNNING_TABLES_SQL)


def test_the_schema_changes_only_by_migration(database_path, tmp_path):
    new_path = tmp_path / "fresh.sqlite3"
    for path in (database_path, new_path):
        database_file.prepare_database(path)
    schema_sql = "SELECT sql FROM sqlite_schema ORDER BY name"
    assert fetch_rows(database_path, schema_sql) == fetch_rows(new_path, schema_sql)


def test_a_migration_is_atomic(database_path, monkeypatch):
    scripts = [
        *database_file.load_migrations(),
        "CREATE TABLE kept (x);",
        "DROP TABLE results; nonsense;",
    ]
    monkeypatch.setattr(database_file, "load_migrations", lambda: scripts)
    with pytest.raises(sqlite3.OperationalError):
        database_file.prepare_database(database_path)
    assert fetch_rows(database_path, "PRAGMA user_version") == [(NEWEST_FORMAT + 1,)]
    assert fetch_rows(database_path, "SELECT count(*) FROM results") != [(0,)]
