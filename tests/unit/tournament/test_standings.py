import pytest

from rules.games.registry import GameName
from rules.tournament.matches import SeatResult
from rules.tournament.scoring import Metric
from rules.tournament.standings import Highlight, compute_podium
from tests.unit.tournament.driver import TournamentDriver


def play_rounds(game, *rounds):
    """Play a whole tournament. Each of `rounds` lists the results of users 1, 2, and so on."""
    driver = TournamentDriver(len(rounds[0]), game, round_count=len(rounds))
    driver.start_tournament()
    for results in rounds:
        if driver.tournament.due_at is not None:
            driver.advance_to_due_time()
        driver.complete_tables(dict(enumerate(results, start=1)))
    return driver


def build_places(*places):
    return [SeatResult(place) for place in places]


def build_totals(*totals):
    return [SeatResult(place=-total, total=total) for total in totals]


@pytest.mark.parametrize(
    ("places", "expected_points"),
    [
        ((1, 2, 3), [12, 6, 0]),
        ((1, 2, 3, 4), [12, 8, 4, 0]),
        ((1, 2, 3, 4, 5), [12, 9, 6, 3, 0]),
        ((1, 1, 3, 4), [10, 10, 4, 0]),
        ((1, 1, 1, 4), [8, 8, 8, 0]),
        ((1, 1, 3, 4, 5), [10.5, 10.5, 6, 3, 0]),
    ],
)
def test_points_by_place(places, expected_points):
    driver = play_rounds(GameName.SCHOCKEN, build_places(*places))
    assert list(driver.get_standing_values("points").values()) == expected_points


def test_schocken_ties_go_to_fewer_halves_then_more_schock_aus():
    driver = play_rounds(
        GameName.SCHOCKEN,
        [
            SeatResult(1, halves_lost=1, schock_aus_count=3),
            SeatResult(1),
            SeatResult(1, schock_aus_count=1),
            SeatResult(1),
        ],
    )
    assert driver.get_standing_values("rank") == {3: 1, 2: 2, 4: 2, 1: 4}
    assert compute_podium(driver.tournament).highlight == Highlight(
        Metric.SCHOCK_AUS_COUNT, 3, (0,)
    )


def test_maexchen_ties_go_to_more_games_won():
    driver = play_rounds(GameName.MAEXCHEN, build_places(2, 1, 3), build_places(2, 3, 1))
    assert set(driver.get_standing_values("points").values()) == {12}
    assert driver.get_standing_values("rank") == {2: 1, 3: 1, 1: 3}
    assert compute_podium(driver.tournament).highlight is None


@pytest.mark.parametrize("game", [GameName.KNIFFEL, GameName.KNOBEL])
def test_totals_are_points_and_ties_go_to_the_best_game(game):
    driver = play_rounds(game, build_totals(200, 150, 250), build_totals(200, 250, 100))
    assert driver.get_standing_values("points") == {1: 400, 2: 400, 3: 350}
    assert driver.get_standing_values("rank") == {2: 1, 1: 2, 3: 3}
    assert compute_podium(driver.tournament).highlight == Highlight(Metric.BEST_TOTAL, 250, (1, 2))


def test_forfeited_total_counts_nowhere():
    forfeit = SeatResult(place=-300, total=300, has_forfeited=True)
    driver = play_rounds(GameName.KNIFFEL, [*build_totals(200, 150), forfeit])
    assert driver.get_standing_values("points") == {1: 200, 2: 150, 3: 0}
    assert compute_podium(driver.tournament).highlight.value == 200


def test_shared_third_rank_puts_four_on_the_podium():
    driver = play_rounds(GameName.KNIFFEL, build_totals(300, 250, 200, 200, 100))
    assert [standing.rank for standing in compute_podium(driver.tournament).standings] == [
        1,
        2,
        3,
        3,
    ]


def test_no_round_is_dropped_outside_a_league():
    driver = play_rounds(GameName.KNIFFEL, *[build_totals(100, 50, 10)] * 4)
    assert driver.get_standing_values("points") == {1: 400, 2: 200, 3: 40}
