"""Format 3 stores each result's week and month, and keeps the leaderboards of format 2."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from data import database_file
from rules.periods import PeriodType

ENTRIES_SQL = "SELECT * FROM entries ORDER BY 1, 2, 3, 4, 5, 6"


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def copy_fixture(format_number, path):
    shutil.copy(Path(__file__).with_name(f"format-{format_number}.sqlite3"), path)


@pytest.mark.parametrize("format_number", [1, 2])
@pytest.mark.parametrize(
    ("time_zone", "expected_periods"),
    [(None, ("2026-05-25", "2026-05-01")), ("Asia/Tokyo", ("2026-06-01", "2026-06-01"))],
)
def test_results_get_the_periods_of_their_servers_time_zone(
    database_path, format_number, time_zone, expected_periods
):
    copy_fixture(format_number, database_path)
    timestamp = datetime.fromisoformat("2026-05-31 23:00+02:00").timestamp()
    settings = f'{{"time_zone": "{time_zone}"}}' if time_zone else "{}"
    run_sql(database_path, f"UPDATE results SET finished_at = {timestamp}")
    run_sql(database_path, f"UPDATE servers SET settings = '{settings}'")
    database_file.prepare_database(database_path)
    periods_sql = "SELECT DISTINCT week, month FROM results WHERE mode != 'daily'"
    assert run_sql(database_path, periods_sql) == [expected_periods]


def test_stored_leaderboards_are_not_recomputed(database_path):
    copy_fixture(2, database_path)
    run_sql(database_path, "UPDATE entries SET score = score + 1")
    expected_entries = run_sql(database_path, ENTRIES_SQL)
    database_file.prepare_database(database_path)
    assert run_sql(database_path, ENTRIES_SQL) == expected_entries


def test_an_interrupted_change_of_time_zone_is_completed(database_path):
    copy_fixture(2, database_path)
    expected_entries = run_sql(database_path, ENTRIES_SQL)
    assert run_sql(database_path, f"SELECT * FROM entries WHERE span = '{PeriodType.WEEK}'")
    run_sql(database_path, f"DELETE FROM entries WHERE span = '{PeriodType.WEEK}'")
    run_sql(database_path, f"UPDATE entries SET score = 0 WHERE span = '{PeriodType.MONTH}'")
    run_sql(
        database_path,
        "UPDATE servers SET settings = json_set(settings, '$.being_recut', json('true'))",
    )
    database_file.prepare_database(database_path)
    assert run_sql(database_path, ENTRIES_SQL) == [pytest.approx(row) for row in expected_entries]
    assert run_sql(database_path, "SELECT * FROM servers WHERE settings LIKE '%recut%'") == []


def test_a_failing_python_step_rolls_back_its_script(database_path):
    copy_fixture(2, database_path)
    run_sql(database_path, "UPDATE servers SET settings = json_object('time_zone', 'Invalid/Zone')")
    with pytest.raises(sqlite3.OperationalError):
        database_file.prepare_database(database_path)
    assert run_sql(database_path, "PRAGMA user_version") == [(2,)]
    assert ("week",) not in run_sql(database_path, "SELECT name FROM pragma_table_info('results')")
