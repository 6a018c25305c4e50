"""Reserved seats, rematches and the score of a series."""

from rules.durations import DAY
from rules.games.moves import Roll
from rules.ranking.series import add_series_scores, get_absent_scores
from rules.table import commands
from rules.table.errors import RejectionReason
from rules.table.lobby import get_pending_invitee_ids
from tests.support.table_driver import ANNA, BEN, CLARA, DIRK, create_seat


def finish_game(driver, *guest_ids, reserving_id=None):
    table_id = driver.start_game(*guest_ids)
    if reserving_id:
        seat = create_seat(reserving_id)
        driver.execute(table_id, commands.ToggleSeatReservation(reserving_id, seat))
    driver.play_to_end(table_id)
    return table_id


def test_the_rematch_starts_when_all_who_stayed_have_asked_for_it(driver):
    table_id = finish_game(driver, BEN, CLARA)
    rematch_id = driver.request_rematch(table_id, BEN)
    assert get_pending_invitee_ids(driver[rematch_id]) == [ANNA, CLARA]
    again = commands.RequestRematch(BEN, driver.create_table(BEN, "kniffel"))
    assert driver.get_rejection(table_id, again) is RejectionReason.NEXT_GAME_EXISTS
    assert {driver.request_rematch(table_id, user_id) for user_id in (ANNA, CLARA)} == {rematch_id}
    assert driver[rematch_id].current_seat.user_id == BEN


def test_a_closed_rematch_is_replaced_by_a_new_one(driver):
    table_id = finish_game(driver, BEN)
    rematch_id = driver.request_rematch(table_id, BEN)
    driver.execute(rematch_id, commands.LeaveLobby(BEN))
    assert driver.request_rematch(table_id, ANNA) != rematch_id


def test_a_reserved_seat_is_taken_in_the_rematch(driver):
    rematch_id = driver.request_rematch(finish_game(driver, BEN, reserving_id=DIRK), ANNA)
    assert driver[rematch_id].active_user_ids == [ANNA, DIRK]


def test_a_reservation_becomes_an_invitation_after_a_pause_or_at_the_table_limit(driver):
    first_id, second_id = (finish_game(driver, BEN, reserving_id=DIRK) for _ in range(2))
    at_limit_id = driver.request_rematch(first_id, ANNA, unavailable_user_ids=frozenset([DIRK]))
    driver.now += DAY / 4
    for rematch_id in (at_limit_id, driver.request_rematch(second_id, ANNA)):
        assert get_pending_invitee_ids(driver[rematch_id]) == [BEN, DIRK]


def test_the_series_score_keeps_a_winner_who_has_gone(driver):
    table_id = driver.start_game(BEN, CLARA)
    driver.move(table_id, Roll())
    for user_id in (ANNA, BEN):
        driver.leave(table_id, user_id)
    rematch_id = driver.request_rematch(table_id, ANNA)
    driver.join(rematch_id, BEN)
    driver.execute(rematch_id, commands.StartGame(ANNA))
    driver.move(rematch_id, Roll())
    driver.leave(rematch_id, ANNA)
    rematch, earlier_tables = driver[rematch_id], [driver[table_id]]
    assert add_series_scores(rematch, earlier_tables).phase.series_scores == (0, 1)
    assert get_absent_scores(rematch, earlier_tables) == {create_seat(CLARA): 1}


def test_users_who_find_a_lobby_full_share_one_second_table(driver):
    table_id = driver.open_lobby(*range(1, 8), game="maexchen")
    for user_id in (BEN, CLARA):
        new_table = driver.create_table(user_id, "maexchen", is_open_to_all=True)
        driver.execute(table_id, commands.JoinSecondTable(user_id, new_table))
    assert driver[driver[table_id].successors.second_table_id].active_user_ids == [BEN, CLARA]
