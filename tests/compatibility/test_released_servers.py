"""The migration of format 1's guild retention data and house rules."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from data import database_file

FIXTURE_PATH = Path(__file__).with_name("format-1.sqlite3")


def migrate_and_select(path, assignment, expression):
    shutil.copy(FIXTURE_PATH, path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"UPDATE servers SET {assignment}")
    database_file.prepare_database(path)
    with closing(sqlite3.connect(path)) as connection:
        [(value,)] = connection.execute(f"SELECT {expression} FROM servers")
    return value


@pytest.mark.parametrize(
    ("absent_since", "was_member"),
    [
        ("NULL", True),
        ("(SELECT max(finished_at) FROM results) + 86400", True),
        ("(SELECT min(finished_at) FROM results) + 60", False),
    ],
)
def test_a_guild_with_games_after_absent_since_is_marked_as_non_member(
    database_path, absent_since, was_member
):
    assert (
        migrate_and_select(database_path, f"absent_since = {absent_since}", "bot_is_member")
        == was_member
    )


def test_an_unreliable_absent_since_sets_no_expiry(database_path):
    assert migrate_and_select(database_path, "absent_since = 0", "kept_until") is None


def test_an_earliest_day_in_the_far_future_is_removed(database_path):
    assignment = "settings = json_set(settings, '$.earliest_day', '2999-01-01')"
    assert (
        migrate_and_select(database_path, assignment, "json_extract(settings, '$.earliest_day')")
        is None
    )


def test_a_table_with_house_rules_requests_them_for_its_rematch(database_path):
    shutil.copy(FIXTURE_PATH, database_path)
    database_file.prepare_database(database_path)
    with closing(sqlite3.connect(database_path)) as connection:
        rows = connection.execute(
            "SELECT DISTINCT json_extract(snapshot, '$.house') NOTNULL, "
            "json_extract(snapshot, '$.rules_asked') FROM tables"
        )
        assert set(rows) == {(True, "house"), (False, None)}
