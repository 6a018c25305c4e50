"""Which of a table's messages are kept after posts whose outcome is unknown."""

import pytest

from rules.durations import MINUTE
from rules.table import commands
from rules.table.deadlines import get_due_time
from rules.table.messages import LATE_REQUEST_TIMEOUT_SECONDS
from rules.table.state import UnconfirmedPost
from tests.support.table_driver import BEN, CHANNEL_ID

NEWER_ID, NEWEST_ID = 10**6, 10**7


def start_post(driver, table_id):
    post = UnconfirmedPost(CHANNEL_ID, 0, driver.now + LATE_REQUEST_TIMEOUT_SECONDS)
    driver.execute(table_id, commands.StartPost(post))
    return post


def get_deleted_ids(table):
    return {message_id for _channel_id, message_id in table.messages.pending_deletions}


def test_a_post_makes_its_table_due_until_it_is_confirmed(driver):
    table_id = driver.start_game(BEN)
    post = start_post(driver, table_id)
    assert get_due_time(driver[table_id]) == post.check_at
    assert driver[table_id].messages.find_due_post(post.check_at - 1) is None
    assert driver[table_id].messages.find_due_post(post.check_at) == post
    driver.execute(table_id, commands.SetTableMessage((CHANNEL_ID, NEWER_ID), True, post))
    assert driver[table_id].messages.unconfirmed_posts == ()


@pytest.mark.parametrize("message_ids", [(NEWER_ID, NEWEST_ID), (NEWEST_ID, NEWER_ID)])
def test_the_newest_copy_is_kept_in_any_order_of_confirmation(driver, message_ids):
    table_id = driver.start_game(BEN)
    first_id = driver[table_id].messages.message_id
    for message_id in message_ids * 2:
        driver.execute(table_id, commands.SetTableMessage((CHANNEL_ID, message_id), True))
    assert driver[table_id].messages.message_id == NEWEST_ID
    assert sorted(driver[table_id].messages.pending_deletions) == [
        (CHANNEL_ID, first_id),
        (CHANNEL_ID, NEWER_ID),
    ]


@pytest.mark.parametrize("is_ended", [False, True])
def test_the_newest_copy_in_the_history_is_adopted_and_rendered(driver, is_ended):
    table_id = driver.start_game(BEN)
    if is_ended:
        driver.execute(table_id, commands.CloseTable(BEN))
        driver.execute(table_id, commands.RecordRender())
    first_id, post = driver[table_id].messages.message_id, start_post(driver, table_id)
    driver.execute(table_id, commands.ReconcileHistory(post, (first_id, NEWER_ID, NEWEST_ID)))
    messages = driver[table_id].messages
    assert (messages.message_id, messages.needs_render) == (NEWEST_ID, True)
    assert get_deleted_ids(driver[table_id]) == {first_id, NEWER_ID}
    assert messages.unconfirmed_posts == ()


def test_only_the_recorded_notification_in_the_history_is_kept(driver):
    table_id = driver.start_game(BEN)
    driver.advance_time(table_id, 3 * MINUTE)
    post = start_post(driver, table_id)
    reminder = driver[table_id].messages.standalone_notification
    driver.execute(table_id, commands.RecordNotification(reminder, (CHANNEL_ID, NEWEST_ID)))
    driver.execute(table_id, commands.ReconcileHistory(post, (), (NEWER_ID, NEWEST_ID)))
    assert get_deleted_ids(driver[table_id]) == {NEWER_ID}
    assert driver[table_id].messages.standalone_notification.message_id == NEWEST_ID


def test_the_history_is_searched_again_if_a_notification_is_being_posted(driver):
    table_id = driver.start_game(BEN)
    post = start_post(driver, table_id)
    driver.advance_time(table_id, 3 * MINUTE)
    driver.execute(table_id, commands.ReconcileHistory(post, (), (NEWER_ID,)))
    assert get_deleted_ids(driver[table_id]) == set()
    [postponed] = driver[table_id].messages.unconfirmed_posts
    assert postponed.check_at == driver.now + LATE_REQUEST_TIMEOUT_SECONDS
