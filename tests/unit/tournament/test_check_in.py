import pytest

from rules.tournament.commands import MoveStart, Resume, Tick, Withdraw
from rules.tournament.errors import ErrorReason
from rules.tournament.handlers.entrants import get_present_indices
from rules.tournament.outbox import PostCheckIn
from rules.tournament.phases import CalledOff, CallOffReason, CheckIn, SignUp
from tests.unit.tournament.driver import (
    DAY,
    HOUR,
    MINUTE,
    NOW,
    ORGANIZER,
    START,
    TournamentDriver,
    expect_rejection,
)


@pytest.fixture
def driver():
    return TournamentDriver(5, starts_at=START)


def test_check_in_opens_once_ten_minutes_before_the_start(driver):
    driver.apply_command(Withdraw(5))
    assert driver.advance_to_due_time(delay=-1) == []
    assert driver.advance_to_due_time() == [PostCheckIn(START, (0, 1, 2, 3))]
    assert driver.now == START - 10 * MINUTE
    assert driver.apply_command(Tick()) == []


def test_join_in_the_last_half_hour_counts_as_check_in(driver):
    driver.now = START - 30 * MINUTE - 1
    driver.join_users(2)
    driver.now += 1
    driver.join_users(3)
    driver.advance_to_due_time()
    driver.join_users(4, 6)
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [3, 4, 6]


def test_no_show_is_drawn_only_after_joining_again(driver):
    driver.advance_to_due_time()
    driver.join_users(1, 2, 3)
    driver.advance_to_due_time()
    driver.complete_tables()
    driver.join_users(5)
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [1, 2, 3, 5]


def test_tournament_is_called_off_with_two_checked_in(driver):
    driver.advance_to_due_time()
    driver.join_users(1, 2)
    assert driver.advance_to_due_time() == []
    assert driver.phase == CalledOff(START, CallOffReason.TOO_FEW_PLAYERS)


def test_start_during_check_in_seats_the_organizer_and_those_checked_in(driver):
    driver.advance_to_due_time()
    driver.join_users(2)
    with expect_rejection(ErrorReason.TOO_FEW_PLAYERS):
        driver.start_tournament()
    driver.join_users(3)
    driver.start_tournament()
    assert driver.get_seated_user_ids() == [1, 2, 3]


def test_start_within_ten_minutes_opens_the_check_in_at_once():
    driver = TournamentDriver(1, starts_at=NOW + 2 * MINUTE)
    assert driver.phase == CheckIn(NOW + 2 * MINUTE)


def test_short_postponement_repeats_no_mention_and_keeps_check_ins(driver):
    driver.now = START - 30 * MINUTE
    driver.join_users(1)
    driver.advance_to_due_time()
    driver.now = START - MINUTE
    driver.join_users(2, 3)
    assert driver.apply_command(MoveStart(ORGANIZER, START + 5 * MINUTE)) == []
    driver.advance_to_due_time()
    assert (driver.now, driver.get_seated_user_ids()) == (START + 5 * MINUTE, [1, 2, 3])


def test_long_postponement_needs_a_new_check_in(driver):
    driver.advance_to_due_time()
    driver.join_users(1, 2)
    driver.apply_command(MoveStart(ORGANIZER, START + DAY))
    assert driver.phase == SignUp(START + DAY)
    assert driver.advance_to_due_time() == [PostCheckIn(START + DAY, (0, 1, 2, 3, 4))]
    driver.join_users(3, 4, 5)
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [3, 4, 5]


@pytest.mark.parametrize(
    ("downtime", "expected_delay"),
    [(2 * MINUTE, 0), (5 * MINUTE, 0), (9 * MINUTE, 9 * MINUTE), (3 * HOUR, 3 * HOUR)],
)
def test_downtime_delays_the_start_only_if_little_check_in_remains(
    driver, downtime, expected_delay
):
    driver.advance_to_due_time(delay=downtime)
    assert driver.phase == CheckIn(START + expected_delay)


def test_downtime_over_the_start_repeats_the_check_in(driver):
    driver.advance_to_due_time()
    driver.join_users(1, 2, 3)
    assert driver.advance_to_due_time(delay=HOUR) == [
        PostCheckIn(START + HOUR + 10 * MINUTE, (0, 1, 2, 3, 4))
    ]
    assert get_present_indices(driver.tournament) == []


def test_downtime_late_in_the_check_in_repeats_it_and_keeps_check_ins(driver):
    driver.now = START - 30 * MINUTE
    driver.join_users(1)
    driver.advance_to_due_time()
    driver.join_users(2)
    driver.now = START - MINUTE
    assert driver.apply_command(Resume()) == [PostCheckIn(START + 9 * MINUTE, (0, 1, 2, 3, 4))]
    driver.now = START + 8 * MINUTE
    driver.join_users(3)
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [1, 2, 3]


@pytest.mark.parametrize(
    ("seconds_left", "user_ids"), [(5 * MINUTE, [1]), (MINUTE, [1, 2, 3, 4, 5])]
)
def test_downtime_delays_nothing_with_time_left_or_everyone_checked_in(
    driver, seconds_left, user_ids
):
    driver.advance_to_due_time()
    driver.join_users(*user_ids)
    driver.now = START - seconds_left
    assert driver.apply_command(Resume()) == []
    assert driver.phase == CheckIn(START)
