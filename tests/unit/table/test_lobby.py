"""Joining, leaving and starting a lobby."""

import pytest

from rules.durations import MINUTE
from rules.table import commands
from rules.table.errors import RejectionReason
from rules.table.state import CloseReason, Notification, NotificationType, Running, Simultaneous
from tests.support.table_driver import ANNA, BEN, CLARA, DIRK, create_seat


def get_join_rejection(driver, table_id, user_id):
    return driver.get_rejection(table_id, commands.JoinTable(user_id, create_seat(user_id)))


def test_a_game_against_the_wirt_has_no_lobby(driver):
    assert isinstance(driver[driver.open_solo_game()].phase, Running)


def test_the_same_table_cannot_be_opened_twice(driver):
    table = driver.create_table(ANNA, "kniffel", is_open_to_all=True)
    driver.open_table(table)
    reason = driver.get_rejection(table.id, commands.OpenTable(ANNA, table))
    assert reason is RejectionReason.TABLE_EXISTS


def test_a_second_join_is_stale_and_a_late_one_is_rejected(driver):
    table_id = driver.open_lobby(BEN)
    assert get_join_rejection(driver, table_id, BEN) is RejectionReason.STALE
    driver.execute(table_id, commands.StartGame(ANNA))
    assert get_join_rejection(driver, table_id, CLARA) is RejectionReason.STARTED_WITHOUT_USER


def test_an_invitation_occupies_a_seat(driver):
    table_id = driver.open_lobby(*range(1, 7), game="maexchen")
    driver.execute(table_id, commands.InviteUsers(ANNA, (BEN,)))
    assert get_join_rejection(driver, table_id, CLARA) is RejectionReason.TABLE_FULL
    driver.join(table_id, BEN)
    assert len(driver[table_id].seats) == 8


def test_a_removed_user_can_join_again_only_by_invitation(driver):
    table_id = driver.open_lobby(BEN)
    assert (
        driver.get_rejection(table_id, commands.RemoveUser(BEN, ANNA)) is RejectionReason.NOT_HOST
    )
    driver.execute(table_id, commands.RemoveUser(ANNA, BEN))
    assert get_join_rejection(driver, table_id, BEN) is RejectionReason.BANNED
    driver.execute(table_id, commands.InviteUsers(ANNA, (BEN,)))
    driver.join(table_id, BEN)
    assert driver[table_id].active_user_ids == [ANNA, BEN]


def test_the_next_seat_hosts_after_the_host_and_an_empty_lobby_closes(driver):
    table_id = driver.open_lobby(BEN)
    driver.execute(table_id, commands.LeaveLobby(ANNA))
    assert driver[table_id].host.user_id == BEN
    driver.execute(table_id, commands.LeaveLobby(BEN))
    assert driver[table_id].close_reason is CloseReason.EMPTY


def test_a_guest_can_start_once_the_time_for_a_move_has_passed(driver):
    table_id = driver.open_lobby(BEN)
    driver.now += 3 * MINUTE - 1
    assert driver.get_rejection(table_id, commands.StartGame(BEN)) is RejectionReason.NOT_HOST
    driver.now += 1
    reason = driver.get_rejection(table_id, commands.StartGame(CLARA))
    assert reason is RejectionReason.START_REQUIRES_SEAT
    driver.execute(table_id, commands.StartGame(BEN))
    assert isinstance(driver[table_id].phase, Running)


def test_one_seat_cannot_start(driver):
    reason = driver.get_rejection(driver.open_lobby(), commands.StartGame(ANNA))
    assert reason is RejectionReason.TOO_FEW_SEATS


def test_a_toggle_makes_only_its_own_button_stale(driver):
    table_id = driver.open_lobby(BEN)
    driver.execute(table_id, commands.ToggleSimultaneous(ANNA, 0))
    driver.execute(table_id, commands.ToggleWirt(ANNA, 0))
    for toggle in (commands.ToggleSimultaneous, commands.ToggleWirt):
        assert driver.get_rejection(table_id, toggle(ANNA, 0)) is RejectionReason.STALE
    driver.execute(table_id, commands.StartGame(ANNA))
    assert isinstance(driver[table_id].phase, Simultaneous)
    assert driver[table_id].has_wirt


@pytest.mark.parametrize(("seat_count", "expected_phase"), [(6, Running), (7, Simultaneous)])
def test_more_seats_than_play_in_turns_play_simultaneously(driver, seat_count, expected_phase):
    assert isinstance(driver[driver.start_game(*range(1, seat_count))].phase, expected_phase)


def test_a_challenge_starts_when_all_have_answered_and_mentions_the_opener(driver):
    table_id = driver.open_challenge(BEN, CLARA)
    assert get_join_rejection(driver, table_id, DIRK) is RejectionReason.NOT_INVITED
    driver.execute(table_id, commands.LeaveLobby(CLARA))
    assert driver[table_id].is_in_lobby
    driver.join(table_id, BEN)
    expected = Notification(NotificationType.TURN, (ANNA,))
    assert driver[table_id].messages.standalone_notification == expected


def test_a_challenge_that_all_decline_closes_and_tells_its_host(driver):
    table_id = driver.open_challenge(BEN)
    driver.execute(table_id, commands.LeaveLobby(BEN))
    table = driver[table_id]
    assert table.close_reason is CloseReason.DECLINED
    assert table.messages.inline_notification == Notification(NotificationType.DECLINED, (ANNA,))
    assert table.messages.needs_repost


def test_a_join_restarts_the_lobby_timeout(driver):
    table_id = driver.open_lobby()
    driver.advance_time(table_id, 14 * MINUTE)
    driver.join(table_id, BEN)
    driver.advance_time(table_id, 14 * MINUTE)
    assert driver[table_id].is_in_lobby


def test_a_host_who_left_a_challenge_can_join_again(driver):
    table_id = driver.open_challenge(BEN, CLARA)
    driver.join(table_id, BEN)
    driver.execute(table_id, commands.LeaveLobby(ANNA))
    driver.join(table_id, ANNA)
    assert driver[table_id].active_user_ids == [BEN, ANNA]
