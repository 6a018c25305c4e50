"""The mentions of a turn, a rematch and idle players, and the deletion of closed lobbies."""

import pytest

from rules.durations import MINUTE
from rules.games.moves import Roll
from rules.table import commands
from rules.table.deadlines import get_due_time
from rules.table.state import Notification, NotificationType
from tests.support.table_driver import ANNA, BEN, CHANNEL_ID, CLARA, DIRK, MODERATOR


def get_standalone_notification(driver, table_id):
    return driver[table_id].messages.standalone_notification


def test_a_player_is_mentioned_once_after_30_seconds_without_a_click(driver):
    table_id = driver.start_game(BEN)
    driver.play_turn(table_id)
    assert not driver.advance_time(table_id, 29).tables
    assert not driver.advance_time(table_id, 1).outdated_table_ids
    mention = get_standalone_notification(driver, table_id)
    assert mention == Notification(NotificationType.TURN, (BEN,))
    driver.execute(table_id, commands.RecordNotification(mention, (CHANNEL_ID, 77)))
    assert get_due_time(driver[table_id]) == driver.now + 150
    driver.move(table_id, Roll())
    assert driver[table_id].messages.pending_deletions == ((CHANNEL_ID, 77),)
    assert not driver.advance_time(table_id, MINUTE).tables


@pytest.mark.parametrize(("user_id", "is_mentioned"), [(ANNA, False), (BEN, True)])
def test_only_a_click_of_the_current_player_cancels_the_mention(driver, user_id, is_mentioned):
    table_id = driver.start_game(BEN)
    driver.execute(table_id, commands.AcknowledgeTurn(user_id, driver[table_id].ply))
    assert bool(driver.advance_time(table_id, 30).tables) == is_mentioned


@pytest.mark.parametrize("case", ["reposted", "slow", "solo", "substitute", "challenge"])
def test_no_mention_follows_if_the_player_had_one_or_nobody_waits(driver, case):
    driver.is_chat_busy = case == "reposted"
    if case == "challenge":
        driver.join(table_id := driver.open_challenge(BEN), BEN)
    elif case == "solo":
        table_id = driver.open_solo_game()
    else:
        table_id = driver.start_game(BEN, is_slow_pace=case == "slow")
    if case == "substitute":
        driver.execute(table_id, commands.StepOut(BEN))
    assert not driver.advance_time(table_id, MINUTE).tables


def test_a_rematch_mentions_its_players_once_and_only_at_a_players_request(driver):
    table_id = driver.start_game(BEN, CLARA)
    driver.play_to_end(table_id)
    mentions = []
    for user_id in (DIRK, DIRK, ANNA, ANNA, BEN):
        rematch_id = driver.request_rematch(table_id, user_id)
        invitation = driver[rematch_id].messages.inline_notification
        mentions.append(invitation.user_ids if invitation else ())
        driver.execute(rematch_id, commands.LeaveLobby(user_id))
    assert mentions == [(), (), (BEN, CLARA), (), ()]


def test_a_player_who_joins_a_spectators_rematch_mentions_the_others(driver):
    table_id = driver.start_game(BEN, CLARA)
    driver.play_to_end(table_id)
    rematch_id = driver.request_rematch(table_id, DIRK)
    driver.execute(rematch_id, commands.SetTableMessage((CHANNEL_ID, 5000), True))
    driver.request_rematch(table_id, BEN)
    messages = driver[rematch_id].messages
    assert (messages.inline_notification.user_ids, messages.needs_repost) == ((ANNA, CLARA), True)


@pytest.mark.parametrize(
    ("command", "retention_seconds"),
    [
        (commands.LeaveLobby(ANNA), MINUTE),
        (commands.CloseTable(MODERATOR), MINUTE),
        (commands.ProcessTimeouts(), MINUTE),
        (commands.LeaveLobby(BEN), 10 * MINUTE),
    ],
    ids=["empty", "moderator", "expired", "declined"],
)
def test_a_closed_lobby_is_deleted_after_its_message(driver, command, retention_seconds):
    table_id = driver.open_challenge(BEN)
    location = (CHANNEL_ID, driver[table_id].messages.message_id)
    driver.now += 15 * MINUTE
    driver.execute(table_id, command)
    assert not driver.advance_time(table_id, retention_seconds - 1).tables
    for _ in range(2):
        driver.advance_time(table_id, 1)
        assert driver[table_id].messages.pending_deletions == (location,)
    driver.execute(table_id, commands.RecordDeletion(location))
    assert driver.advance_time(table_id, 0).deleted_table_ids == {table_id}


def start_half_finished_game(driver):
    """Return the id of a simultaneous game of 40, and those of its 20 unfinished child tables."""
    table_id = driver.start_game(*range(1, 40))
    child_ids = driver[table_id].phase.child_table_ids
    for child_id in child_ids[:20]:
        driver.play_to_end(child_id)
    return table_id, child_ids[20:]


def find_reminders(driver, child_ids):
    return [each for id_ in child_ids if (each := get_standalone_notification(driver, id_))]


def test_20_idle_players_share_one_reminder_until_the_last_has_moved(driver):
    table_id, child_ids = start_half_finished_game(driver)
    for child_id in child_ids:
        driver.move(child_id, Roll())
        driver.now += 2
    driver.advance_time(table_id, 50)
    [reminder] = find_reminders(driver, child_ids)
    assert reminder.user_ids == tuple(range(20, 40))
    assert reminder.deadline == driver.now + 90
    driver.execute(child_ids[-1], commands.RecordNotification(reminder, (CHANNEL_ID, 77)))
    driver.advance_time(table_id, MINUTE)
    for child_id in (child_ids[-1], *child_ids[:-1]):
        assert [each.message_id for each in find_reminders(driver, child_ids)] == [77]
        driver.move(child_id)
    assert find_reminders(driver, child_ids) == []
    deletions = [each for id_ in child_ids for each in driver[id_].messages.pending_deletions]
    assert deletions == [(CHANNEL_ID, 77)]


@pytest.mark.parametrize("user_id", [20, 30], ids=["owner", "other"])
def test_data_deletion_removes_only_that_user_from_a_shared_reminder(driver, user_id):
    table_id, child_ids = start_half_finished_game(driver)
    driver.advance_time(table_id, 90)
    driver.execute(table_id, commands.AnonymizeUser(user_id))
    [reminder] = find_reminders(driver, child_ids)
    assert set(reminder.user_ids) == set(range(20, 40)) - {user_id}


def test_extended_deadlines_leave_idle_players_their_remaining_time(driver):
    table_id, child_ids = start_half_finished_game(driver)
    driver.now += 80 + 10 * MINUTE
    driver.execute(table_id, commands.ExtendDeadlines(10 * MINUTE))
    driver.advance_time(table_id, 9)
    assert find_reminders(driver, child_ids) == []
    driver.advance_time(table_id, 1)
    assert len(find_reminders(driver, child_ids)) == 1


def test_a_write_permission_applies_to_all_tables_of_a_simultaneous_game(driver):
    table_id = driver.start_game(BEN, is_simultaneous=True)
    driver.execute(driver[table_id].phase.child_table_ids[0], commands.SetWritePermission(False))
    assert [table.messages.can_write for table in driver.tables.values()] == [False] * 3
