"""A game that all seats play at the same time."""

from rules.durations import DAY, MINUTE
from rules.games.base import Outcome
from rules.games.moves import Roll
from rules.table import commands
from rules.table.events import GameEnded
from rules.table.state import CloseReason, NotificationType
from tests.support.table_driver import ANNA, BEN, CLARA, DIRK, MODERATOR


def start_game(driver, *guest_ids):
    """Return the ids of the parent and of its children."""
    table_id = driver.start_game(*guest_ids, is_simultaneous=True)
    return table_id, driver[table_id].phase.child_table_ids


def test_an_ordinary_turn_outdates_the_standings_without_the_parents_lock(driver):
    table_id, (child_id, _other_id) = start_game(driver, BEN)
    driver.play_turn(child_id)
    transition = driver.play_turn(child_id)
    assert set(transition.snapshot.tables) == {child_id}
    assert transition.outdated_table_ids == {child_id, table_id}


def test_the_last_move_merges_the_game_in_the_same_transition(driver):
    table_id, child_ids = start_game(driver, BEN, CLARA)
    for child_id in reversed(child_ids):
        assert not driver[table_id].is_ended
        driver.play_to_end(child_id)
    expected_sheets = tuple(driver[child_id].position.sheets[0] for child_id in child_ids)
    assert driver[table_id].position.sheets == expected_sheets
    assert [event for event in driver.events if isinstance(event, GameEnded)] == [
        GameEnded(table_id)
    ]


def test_once_half_have_finished_an_idle_player_is_reminded_and_then_substituted(driver):
    table_id, child_ids = start_game(driver, BEN, CLARA, DIRK)
    driver.play_to_end(child_ids[0])
    driver.advance_time(table_id, 10 * MINUTE)
    driver.play_to_end(child_ids[1])
    driver.advance_time(table_id, 1.5 * MINUTE)
    reminder = driver[child_ids[2]].messages.standalone_notification
    assert reminder.notification_type is NotificationType.FINAL_REMINDER
    assert reminder.deadline == driver.now + 1.5 * MINUTE
    driver.move(child_ids[2], Roll())
    driver.advance_time(table_id, 1.5 * MINUTE)
    assert [driver[child_id].is_ended for child_id in child_ids] == [True, True, False, True]
    driver.advance_time(table_id, 1.5 * MINUTE)
    assert [seat.had_substitute for seat in driver[table_id].seats] == [False, False, True, True]
    assert driver[table_id].is_finished


def test_the_last_player_to_leave_has_won(driver):
    table_id, child_ids = start_game(driver, BEN, CLARA)
    driver.move(child_ids[0], Roll())
    for user_id in (CLARA, ANNA, BEN):
        driver.leave(table_id, user_id)
    standings = driver[table_id].position.compute_standings()
    assert [standing.place for standing in standings] == [2, 1, 3]
    assert standings[1].outcome is Outcome.WIN


def test_closing_ends_the_parent_and_all_children_together(driver):
    table_id, child_ids = start_game(driver, BEN, CLARA)
    transition = driver.execute(table_id, commands.CloseTable(MODERATOR))
    assert set(transition.tables) == {table_id, *child_ids}
    assert {table.close_reason for table in transition.tables.values()} == {CloseReason.MODERATOR}


def test_a_child_table_is_deleted_only_after_its_game(driver):
    table_id, (finished_id, slow_id) = start_game(driver, BEN)
    driver.play_to_end(finished_id)
    assert not driver.advance_time(finished_id, 2 * DAY).deleted_table_ids
    driver.play_to_end(slow_id)
    assert driver[table_id].is_finished
    assert driver.advance_time(finished_id, 0).deleted_table_ids == {finished_id}
