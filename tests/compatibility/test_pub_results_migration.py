"""Format 3 adds places, lost halves and Schock aus to the stored games of pub Schocken."""

import pytest

from data import database_file
from tests.compatibility.test_period_migration import copy_fixture, run_sql

RESULTS_SQL = (
    "SELECT place, lost_halves, schock_aus FROM results "
    "WHERE rules = 'pub' ORDER BY sequence, user_id"
)
FIRST_TABLE_ID = 1480973531217920588
SECOND_GAME = [(1, 0, 1), (3, 2, 0), (2, 1, 1)]
GAME_ENDED_BY_LEAVING = [(1, 0, 0), (1, 0, 0), (3, 0, 0)]


@pytest.mark.parametrize(
    ("fixture_name", "expected_rows"),
    [
        ("1-evening", [(2, 1, 0), (1, 0, 1), (3, 0, 0)]),
        ("2-complete", [(3, 2, 0), (1, 0, 1), (2, 1, 1), *SECOND_GAME, *GAME_ENDED_BY_LEAVING]),
    ],
)
def test_pub_results_are_computed_from_stored_logs(database_path, fixture_name, expected_rows):
    copy_fixture(fixture_name, database_path)
    database_file.prepare_database(database_path)
    assert run_sql(database_path, RESULTS_SQL) == expected_rows
    other_games_sql = "SELECT DISTINCT lost_halves, schock_aus FROM results WHERE rules != 'pub'"
    assert run_sql(database_path, other_games_sql) == [(None, None)]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM tables",
        "UPDATE tables SET snapshot = '{}'",
        """UPDATE tables SET log = '[0,["roll"],[6]]'""",
    ],
)
def test_a_game_without_a_usable_log_keeps_its_rows(database_path, statement):
    copy_fixture("2-complete", database_path)
    run_sql(database_path, f"{statement} WHERE id = {FIRST_TABLE_ID}")
    database_file.prepare_database(database_path)
    assert run_sql(database_path, RESULTS_SQL) == [
        *((3, None, None), (1, None, None), (1, None, None)),
        *SECOND_GAME,
        *GAME_ENDED_BY_LEAVING,
    ]
