import msgspec
import pytest

from rules.tournament.commands import (
    AnonymizeUser,
    Cancel,
    RecordResult,
    RemoveEntrant,
    VoidMatch,
    Withdraw,
)
from rules.tournament.errors import ErrorReason
from rules.tournament.matches import SeatResult
from rules.tournament.outbox import CloseTable, OpenTable, RemovePlayer
from rules.tournament.phases import CalledOff, CallOffReason, Finished, Pause, RoundRunning
from rules.tournament.standings import compute_podium
from tests.unit.tournament.driver import (
    ORGANIZER,
    TournamentDriver,
    expect_rejection,
    get_user_ids,
)

FORFEIT = SeatResult(place=1, has_forfeited=True)


@pytest.fixture
def driver():
    """Users 1 to 4 are playing the first of three rounds at table 1."""
    driver = TournamentDriver(4)
    driver.start_tournament()
    return driver


def test_pause_begins_when_the_last_table_ends():
    driver = TournamentDriver(8)
    driver.start_tournament()
    driver.apply_command(VoidMatch(1))
    assert (driver.phase, driver.tournament.due_at) == (RoundRunning(), None)
    driver.now += 500
    driver.complete_tables()
    assert driver.phase == Pause(driver.now + 30)
    assert driver.advance_to_due_time() == [OpenTable(3), OpenTable(4)]
    assert (driver.phase, len(driver.tournament.rounds)) == (RoundRunning(), 2)


@pytest.mark.parametrize("command", [RecordResult(1, {}), VoidMatch(1), RecordResult(99, {})])
def test_repeated_or_unknown_result_is_ignored(driver, command):
    driver.complete_tables()
    before = driver.tournament
    driver.now += 1
    assert driver.apply_command(command) == []
    assert driver.tournament is before


def test_latecomer_plays_from_the_next_round(driver):
    driver.join_users(5)
    assert driver.get_seated_user_ids() == [1, 2, 3, 4]
    driver.complete_tables()
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [1, 2, 3, 4, 5]


def test_latecomer_is_rejected_after_the_last_draw():
    driver = TournamentDriver(4, round_count=1)
    driver.start_tournament()
    with expect_rejection(ErrorReason.NO_ROUND_LEFT):
        driver.join_users(5)


def test_withdrawal_keeps_the_points_and_ends_the_draws(driver):
    assert driver.apply_command(Withdraw(1)) == []
    driver.complete_tables()
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [2, 3, 4]
    assert driver.get_standing_values("points")[1] == 12


def test_removal_revokes_the_seat_and_is_permanent(driver):
    assert driver.apply_command(RemoveEntrant(ORGANIZER, 2)) == [
        RemovePlayer(table_id=1, entrant_index=1)
    ]
    driver.complete_tables({2: FORFEIT})
    with expect_rejection(ErrorReason.REMOVED_BY_ORGANIZER):
        driver.join_users(2)


def test_forfeit_scores_zero_ranks_last_and_suspends_draws_until_a_join(driver):
    driver.complete_tables({1: FORFEIT})
    assert driver.get_standing_values("points") == {2: 12, 3: 8, 4: 4, 1: 0}
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [2, 3, 4]
    driver.complete_tables()
    driver.join_users(1)
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [1, 2, 3, 4]


def test_join_before_the_forfeited_table_ends_counts_as_return(driver):
    driver.now += 1
    driver.join_users(1)
    driver.complete_tables({1: FORFEIT})
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [1, 2, 3, 4]


def test_void_match_scores_nothing_and_keeps_its_players(driver):
    driver.apply_command(VoidMatch(1))
    assert driver.get_standing_values("points") == {1: 0, 2: 0, 3: 0, 4: 0}
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [1, 2, 3, 4]


def test_tournament_is_called_off_when_everyone_forfeits(driver):
    driver.apply_command(RecordResult(1, {}))
    driver.advance_to_due_time()
    assert driver.phase == CalledOff(driver.now, CallOffReason.NO_GAME_COMPLETED)


def test_tournament_finishes_early_when_two_remain(driver):
    driver.complete_tables({1: FORFEIT, 2: FORFEIT})
    driver.advance_to_due_time()
    assert driver.phase == Finished(driver.now)
    podium = compute_podium(driver.tournament)
    assert get_user_ids(standing.player for standing in podium.standings) == [3, 4]


def test_cancellation_closes_running_tables_and_ignores_their_results():
    driver = TournamentDriver(12)
    driver.start_tournament()
    driver.apply_command(VoidMatch(2))
    assert driver.apply_command(Cancel(ORGANIZER)) == [CloseTable(1), CloseTable(3)]
    cancelled = driver.tournament
    assert driver.apply_command(RecordResult(1, {})) == []
    assert driver.tournament is cancelled
    assert (cancelled.due_at, cancelled.running_matches) == (None, [])


def test_deletion_during_a_game_is_a_forfeit(driver):
    driver.apply_command(AnonymizeUser(2))
    driver.complete_tables({-1: SeatResult(place=1)})
    assert driver.get_standing_values("points") == {1: 12, 3: 8, 4: 4, None: 0}


def test_deletion_after_the_end_keeps_the_rank_and_no_personal_data():
    user_id = 123456789012345678
    driver = TournamentDriver(3, round_count=1)
    driver.join_users(user_id)
    driver.start_tournament()
    driver.complete_tables({user_id: SeatResult(place=0)})
    driver.apply_command(AnonymizeUser(user_id))
    assert driver.get_standing_values("rank") == {None: 1, 1: 2, 2: 3, 3: 4}
    assert str(user_id).encode() not in msgspec.json.encode(driver.tournament)
