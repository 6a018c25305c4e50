from datetime import datetime

import pytest

from rules.games.registry import GameName
from rules.tournament.commands import MoveStart
from rules.tournament.errors import ErrorReason
from rules.tournament.matches import SeatResult
from rules.tournament.outbox import PostCheckIn
from rules.tournament.phases import Finished, LeagueBreak
from rules.tournament.schedule import Interval
from tests.unit.tournament.driver import (
    DAY,
    HOUR,
    ORGANIZER,
    START,
    TournamentDriver,
    expect_rejection,
    to_timestamp,
)


def create_league(starts_at=START, interval=Interval.WEEKLY, round_count=4):
    return TournamentDriver(
        4,
        GameName.KNIFFEL,
        starts_at=starts_at,
        now=starts_at - 3 * DAY,
        interval=interval,
        round_count=round_count,
    )


def build_totals(*totals):
    """Return the results of users 1, 2, and so on. A user whose total is None stays away."""
    return {
        user_id: SeatResult(place=-total, total=total)
        for user_id, total in enumerate(totals, start=1)
        if total is not None
    }


TOTALS = build_totals(200, 150, 100)


@pytest.mark.parametrize(
    ("interval", "local_starts"),
    [
        (Interval.WEEKLY, ["2027-03-26 20:00+01:00", "2027-04-02 20:00+02:00"]),
        (Interval.DAILY, ["2027-10-30 20:00+02:00", "2027-10-31 20:00+01:00"]),
        # 02:30 is skipped on 28 March.
        (
            Interval.DAILY,
            ["2027-03-27 02:30+01:00", "2027-03-28 03:30+02:00", "2027-03-29 02:30+02:00"],
        ),
    ],
)
def test_rounds_keep_their_local_time_when_the_utc_offset_changes(interval, local_starts):
    first_start, *later_starts = (datetime.fromisoformat(text).timestamp() for text in local_starts)
    driver = create_league(first_start, interval)
    for expected_start in later_starts:
        driver.play_scheduled_round(TOTALS)
        assert driver.phase == LeagueBreak(expected_start)


def test_manual_start_sets_the_time_of_later_rounds():
    driver = TournamentDriver(3, interval=Interval.DAILY, now=to_timestamp("2027-01-08 19:05:42"))
    driver.start_tournament()
    driver.complete_tables()
    assert driver.phase == LeagueBreak(to_timestamp("2027-01-09 19:05"))
    with expect_rejection(ErrorReason.ALREADY_STARTED):
        driver.start_tournament()


def test_moving_the_first_round_moves_the_league():
    driver = create_league()
    driver.apply_command(MoveStart(ORGANIZER, START + HOUR))
    driver.play_scheduled_round(TOTALS)
    assert driver.phase == LeagueBreak(START + HOUR + 7 * DAY)


@pytest.mark.parametrize(("moved_day", "next_day"), [(6, 14), (8, 14), (14, 21)])
def test_moving_a_later_round_keeps_the_regular_weekday(moved_day, next_day):
    driver = create_league()
    driver.play_scheduled_round(TOTALS)
    driver.apply_command(MoveStart(ORGANIZER, START + moved_day * DAY))
    assert driver.phase == LeagueBreak(START + moved_day * DAY)
    driver.play_scheduled_round(TOTALS)
    assert driver.phase == LeagueBreak(START + next_day * DAY)


def test_long_downtime_loses_no_round_and_keeps_the_regular_time():
    driver = create_league()
    driver.advance_to_due_time(delay=16 * DAY + HOUR)
    driver.join_users(1, 2, 3)
    driver.advance_to_due_time()
    driver.complete_tables()
    assert (len(driver.tournament.rounds), driver.phase) == (1, LeagueBreak(START + 21 * DAY))


def test_league_continues_after_a_called_off_round_and_calls_its_no_shows():
    driver = create_league()
    driver.play_scheduled_round(build_totals(200, 150))
    assert driver.tournament.rounds[0].is_called_off
    assert driver.advance_to_due_time() == [PostCheckIn(START + 7 * DAY, (0, 1, 2, 3))]


def test_worst_or_missed_round_is_dropped_from_the_fourth_round():
    driver = create_league()
    driver.play_scheduled_round(build_totals(100, 200, 150, None))
    driver.play_scheduled_round(build_totals(210, 200, None, 300))
    driver.play_scheduled_round(build_totals(220, 200, 150, None))
    assert driver.get_standing_values("points") == {1: 530, 2: 600, 3: 300, 4: 300}
    driver.play_scheduled_round(build_totals(230, 190, 160, 100))
    assert isinstance(driver.phase, Finished)
    assert driver.get_standing_values("points") == {1: 660, 2: 600, 3: 460, 4: 400}
    assert driver.get_standing_values("dropped_round_index") == {1: 0, 2: 3, 3: 1, 4: 0}


@pytest.mark.parametrize(("round_count", "expected_points"), [(4, 600), (5, 600), (6, 800)])
def test_called_off_round_does_not_count_towards_the_dropped_round(round_count, expected_points):
    driver = create_league(round_count=round_count)
    driver.play_scheduled_round({})
    for _ in range(round_count - 1):
        driver.play_scheduled_round(TOTALS)
    assert driver.get_standing_values("points")[1] == expected_points
