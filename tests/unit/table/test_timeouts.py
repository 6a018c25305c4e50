"""Reminders, expiry, and the mentions and reposts that go with a turn."""

import pytest

from rules.durations import DAY, MINUTE
from rules.games.moves import Roll
from rules.table import commands
from rules.table.deadlines import get_due_time
from rules.table.errors import RejectionReason
from rules.table.state import CloseReason, Notification, NotificationType
from tests.support.table_driver import ANNA, BEN, CHANNEL_ID


def test_an_idle_player_is_reminded_once_and_can_then_be_substituted(driver):
    table_id, command = driver.start_game(BEN), commands.SubstituteIdlePlayer(BEN)
    driver.move(table_id, Roll())
    assert not driver.advance_time(table_id, 3 * MINUTE - 1).tables
    assert driver.get_rejection(table_id, command) is RejectionReason.NOT_OVERDUE
    driver.advance_time(table_id, 1)
    reminder = Notification(NotificationType.REMINDER, (ANNA,), deadline=driver.now)
    assert driver[table_id].messages.standalone_notification == reminder
    assert not driver.advance_time(table_id, 10 * MINUTE).tables
    driver.execute(table_id, command)
    assert driver[table_id].current_seat.user_id == BEN


@pytest.mark.parametrize("is_posted_first", [True, False])
def test_a_move_deletes_the_reminder_even_while_it_is_being_posted(driver, is_posted_first):
    table_id, location = driver.start_game(BEN), (CHANNEL_ID, 77)
    driver.advance_time(table_id, 3 * MINUTE)
    reminder = driver[table_id].messages.standalone_notification
    if is_posted_first:
        driver.execute(table_id, commands.RecordNotification(reminder, location))
    driver.move(table_id, Roll())
    if not is_posted_first:
        driver.execute(table_id, commands.RecordNotification(reminder, location))
    messages = driver[table_id].messages
    assert (messages.standalone_notification, messages.pending_deletions) == (None, (location,))


def test_a_table_with_a_pending_request_is_due_at_once(driver):
    table_id = driver.start_game(BEN)
    assert get_due_time(driver[table_id]) == driver.now + 30
    driver.execute(table_id, commands.ScheduleDeletion((CHANNEL_ID, 77)))
    assert get_due_time(driver[table_id]) == 0


@pytest.mark.parametrize(
    ("open_table", "timeout_seconds", "expected_departures"),
    [
        (lambda driver: driver.open_lobby(BEN), 15 * MINUTE, ()),
        (lambda driver: driver.open_lobby(BEN, is_slow_pace=True), DAY, ()),
        (lambda driver: driver.start_game(BEN), DAY, ()),
        (lambda driver: driver.start_game(BEN, is_slow_pace=True), 7 * DAY, ()),
        (lambda driver: driver.open_solo_game(), 90 * DAY, (0,)),
    ],
    ids=["lobby", "slow lobby", "live game", "slow game", "against the Wirt"],
)
def test_an_idle_table_expires(driver, open_table, timeout_seconds, expected_departures):
    table_id = open_table(driver)
    driver.advance_time(table_id, timeout_seconds - 1)
    assert not driver[table_id].is_ended
    driver.advance_time(table_id, 1)
    assert driver[table_id].close_reason is CloseReason.EXPIRED
    assert driver[table_id].departed_seats == expected_departures


def test_a_finished_table_is_deleted_after_90_days(driver):
    table_id = driver.open_solo_game()
    driver.play_to_end(table_id)
    assert not driver.advance_time(table_id, 90 * DAY - 1).deleted_table_ids
    assert driver.advance_time(table_id, 1).deleted_table_ids == {table_id}


def test_a_table_under_chat_is_reposted_between_turns_only(driver):
    table_id = driver.start_game(BEN)
    driver.is_chat_busy = True
    driver.move(table_id, Roll())
    assert not driver[table_id].messages.needs_repost
    driver.move(table_id)
    messages = driver[table_id].messages
    assert messages.needs_repost
    assert messages.inline_notification == Notification(NotificationType.TURN, (BEN,))
    driver.move(table_id, Roll())
    assert not driver[table_id].messages.needs_repost
