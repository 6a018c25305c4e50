"""Substitutes, leaving, closing, and the deletion of a user's data."""

import pytest

from rules.durations import MINUTE
from rules.games.base import Outcome
from rules.games.moves import Roll
from rules.table import commands
from rules.table.deadlines import get_turn_deadline
from rules.table.errors import RejectionReason
from rules.table.state import DELETED_USER_ID, CloseReason
from tests.support.table_driver import ANNA, BEN, CLARA, MODERATOR


def get_outcomes(table):
    return [standing.outcome for standing in table.position.compute_standings()]


def test_the_azubi_plays_a_seat_until_its_user_returns(driver):
    table_id = driver.start_game(BEN)
    driver.execute(table_id, commands.StepOut(ANNA))
    assert driver[table_id].current_seat.user_id == BEN
    assert driver.get_rejection(table_id, commands.StepOut(BEN)) is RejectionReason.NOBODY_WAITING
    driver.execute(table_id, commands.ReturnToSeat(ANNA))
    driver.play_turn(table_id)
    assert driver[table_id].current_seat.user_id == ANNA
    assert driver[table_id].seats[0].had_substitute


def test_a_deadline_starts_when_it_appears(driver):
    table_id = driver.start_game(BEN)
    driver.execute(table_id, commands.StepOut(BEN))
    driver.advance_time(table_id, 10 * MINUTE)
    driver.execute(table_id, commands.ReturnToSeat(BEN))
    assert get_turn_deadline(driver[table_id]) == driver.now + 3 * MINUTE


def test_the_current_player_keeps_ply_holds_and_deadline_when_another_leaves(driver):
    table_id = driver.start_game(BEN, CLARA)
    driver.move(table_id, Roll())
    driver.execute(table_id, commands.ToggleHold(ANNA, driver[table_id].ply, 3))
    before = driver[table_id]
    driver.now += MINUTE
    driver.leave(table_id, CLARA)
    after = driver[table_id]
    assert (after.ply, after.updated_at) == (before.ply, before.updated_at)
    assert after.play.held_dice_indices == (3,)


@pytest.mark.parametrize("has_moves", [False, True])
def test_leaving_is_a_loss_only_after_a_move(driver, has_moves):
    table_id = driver.start_game(BEN)
    if has_moves:
        driver.move(table_id, Roll())
    driver.leave(table_id, ANNA)
    assert get_outcomes(driver[table_id]) == [Outcome.LOSS, Outcome.WIN]
    assert driver[table_id].is_void is not has_moves


def test_a_confirmation_from_before_the_first_move_is_asked_again(driver):
    table_id = driver.start_game(BEN)
    confirmation = commands.LeaveGame(BEN, driver[table_id].ply)
    driver.move(table_id, Roll())
    assert driver.get_rejection(table_id, confirmation) is RejectionReason.LEAVING_COST_CHANGED
    confirmation = commands.LeaveGame(BEN, driver[table_id].ply)
    driver.move(table_id)
    driver.execute(table_id, confirmation)
    assert driver[table_id].is_finished


def test_leaving_pub_schocken_hands_the_seat_to_the_azubi(driver):
    table_id = driver.start_game(BEN, CLARA, game="schocken")
    driver.leave(table_id, BEN)
    assert not driver[table_id].is_ended
    assert driver.get_rejection(table_id, commands.ReturnToSeat(BEN)) is RejectionReason.NOT_PLAYING


@pytest.mark.parametrize(("closer_id", "expected_departures"), [(MODERATOR, ()), (BEN, (1,))])
def test_only_a_closer_who_plays_forfeits(driver, closer_id, expected_departures):
    table_id = driver.start_game(BEN, CLARA)
    driver.execute(table_id, commands.CloseTable(closer_id))
    assert driver[table_id].close_reason is CloseReason.MODERATOR
    assert driver[table_id].departed_seats == expected_departures


def test_a_deleted_user_leaves_and_the_others_play_on(driver):
    table_id = driver.start_game(BEN, CLARA)
    driver.execute(table_id, commands.AnonymizeUser(ANNA))
    table = driver[table_id]
    assert (table.seats[0].user_id, table.current_seat.user_id) == (DELETED_USER_ID, BEN)


def test_a_table_without_users_is_deleted_once_its_message_is_rendered(driver):
    table_id = driver.open_solo_game()
    driver.execute(table_id, commands.AnonymizeUser(ANNA))
    assert driver[table_id].messages.needs_render
    driver.execute(table_id, commands.RecordRender())
    assert table_id not in driver.tables
