import pytest

from rules.games.registry import GameName
from rules.tournament.commands import AnonymizeUser, Cancel, VoidMatch, Withdraw
from rules.tournament.matches import SeatResult
from rules.tournament.outbox import CloseTable
from rules.tournament.phases import Finished
from rules.tournament.schedule import Interval
from tests.unit.tournament.driver import ORGANIZER, TournamentDriver

FORFEIT = SeatResult(place=1, has_forfeited=True)
LAST_PLACE = SeatResult(place=99)


def play_only_round(entrant_count=8, game=GameName.SCHOCKEN, **options):
    """All share one place, so that Schocken's tie-break ranks the users in the order of ids."""
    driver = TournamentDriver(entrant_count, game, round_count=1, **options)
    driver.start_tournament()
    user_ids = driver.get_seated_user_ids()
    driver.complete_tables({user_id: SeatResult(1, halves_lost=user_id) for user_id in user_ids})
    return driver


def get_ranking(driver):
    assert isinstance(driver.phase, Finished)
    return list(driver.get_standing_values("rank"))


@pytest.mark.parametrize(
    "options", [{"entrant_count": 7}, {"game": GameName.KNIFFEL}, {"interval": Interval.DAILY}]
)
def test_small_field_scorecard_game_and_league_have_no_final(options):
    driver = play_only_round(**options)
    assert isinstance(driver.phase, Finished)


def test_knockout_eliminates_one_loser_in_each_game():
    driver = play_only_round()
    for finalists, loser in [([1, 2, 3, 4], 1), ([2, 3, 4], 3), ([2, 4], 2)]:
        assert len(driver.advance_to_due_time()) == 1
        assert driver.get_seated_user_ids() == finalists
        driver.complete_tables({loser: LAST_PLACE})
    assert get_ranking(driver) == [4, 2, 3, 1, 5, 6, 7, 8]


def test_single_game_decides_the_first_four_places():
    driver = play_only_round(game=GameName.MAEXCHEN)
    driver.advance_to_due_time()
    finalists = driver.get_seated_user_ids()
    driver.complete_tables({user_id: SeatResult(place=-user_id) for user_id in finalists})
    assert get_ranking(driver)[:4] == finalists[::-1]
    assert list(driver.get_standing_values("rank").values()) == [1, 2, 3, 4, 5, 5, 5, 5]


def test_tie_for_the_fourth_seat_is_drawn_by_lot():
    finalist_sets = set()
    for seed in range(20):
        driver = TournamentDriver(8, round_count=1, seed=seed)
        driver.start_tournament()
        halves_lost = {1: 0, 2: 0, 3: 0, 4: 1, 5: 1, 6: 2, 7: 2, 8: 2}
        driver.complete_tables(
            {user_id: SeatResult(1, halves_lost=count) for user_id, count in halves_lost.items()}
        )
        driver.advance_to_due_time()
        finalist_sets.add(tuple(driver.get_seated_user_ids()))
    assert finalist_sets == {(1, 2, 3, 4), (1, 2, 3, 5)}


def test_only_entrants_who_are_present_qualify():
    driver = play_only_round()
    driver.apply_command(Withdraw(1))
    driver.apply_command(Withdraw(2))
    driver.join_users(2)
    driver.advance_to_due_time()
    assert driver.get_seated_user_ids() == [2, 3, 4, 5]


def test_final_is_skipped_with_one_entrant_present():
    driver = play_only_round()
    for user_id in range(1, 8):
        driver.apply_command(Withdraw(user_id))
    driver.advance_to_due_time()
    assert get_ranking(driver) == [1, 2, 3, 4, 5, 6, 7, 8]


def test_all_who_forfeit_a_knockout_game_are_eliminated():
    driver = play_only_round()
    driver.advance_to_due_time()
    driver.complete_tables({1: FORFEIT, 2: FORFEIT})
    driver.advance_to_due_time()
    driver.complete_tables()
    assert get_ranking(driver)[:4] == [3, 4, 1, 2]


def test_finalists_who_leave_in_the_pause_take_the_next_places():
    driver = play_only_round()
    driver.advance_to_due_time()
    driver.complete_tables()
    driver.apply_command(AnonymizeUser(1))
    driver.apply_command(Withdraw(2))
    driver.advance_to_due_time()
    assert get_ranking(driver)[:4] == [3, None, 2, 4]


def test_void_game_ends_the_final_in_the_order_of_the_rounds():
    driver = play_only_round()
    driver.advance_to_due_time()
    driver.complete_tables({1: LAST_PLACE})
    [task] = driver.advance_to_due_time()
    driver.apply_command(VoidMatch(task.table_id))
    assert get_ranking(driver)[:4] == [2, 3, 4, 1]


def test_cancellation_closes_the_table_of_the_final():
    driver = play_only_round()
    driver.advance_to_due_time()
    assert driver.apply_command(Cancel(ORGANIZER)) == [CloseTable(3)]
    assert driver.tournament.running_matches == []
