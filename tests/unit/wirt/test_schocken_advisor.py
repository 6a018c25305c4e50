from functools import partial
from itertools import product
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from benchmarks.schocken_strength import choose_casual_move, simulate_losses
from benchmarks.simulation import iterate_positions, play_game
from rules.games.moves import Roll, Stop
from rules.games.schocken import Attempt, Schocken
from rules.games.throwing import Throw
from rules.wirt.advisor import Level
from rules.wirt.schocken.advisor import SchockenAdvisor

FIRST_POSITION = Schocken.create_initial(2, 0)


@pytest.fixture(scope="module")
def advisor():
    return SchockenAdvisor()


def create_player(advisor, level):
    return partial(advisor.choose_move, level=level, rng=Random(1))


def test_the_openers_win_probabilities_are_exact(advisor):
    assert advisor.opener_half_win_probability == pytest.approx(0.516629789, abs=1e-9)
    assert advisor.opener_game_win_probability == pytest.approx(0.508324, abs=1e-6)
    assert advisor.rank_moves(FIRST_POSITION) == [
        (Roll(), pytest.approx(advisor.opener_game_win_probability))
    ]


def test_every_move_value_is_the_mean_value_of_its_successors(advisor):
    rng = Random(1)
    players = [create_player(advisor, Level.AZUBI)] * 2
    positions = [
        game
        for _ in range(20)
        for game in iterate_positions(FIRST_POSITION, players, rng)
        if not game.is_over
    ]
    for game in rng.sample(positions, 60):
        for move, value in advisor.rank_moves(game):
            free_indices = [
                i for i in range(3) if isinstance(move, Roll) and i not in move.held_indices
            ]
            throws = product(range(1, 7), repeat=len(free_indices))
            successors = (
                game.apply_move(move, dict(zip(free_indices, faces, strict=True)).get)
                for faces in throws
            )
            assert value == pytest.approx(
                fmean(
                    advisor.evaluate_position(successor, game.current_seat)
                    for successor in successors
                )
            )


def test_a_finished_game_has_win_probabilities_zero_and_one(advisor):
    rng, players = Random(1), [create_player(advisor, Level.WIRT)] * 2
    for _ in range(20):
        game = play_game(FIRST_POSITION, players, rng)
        assert advisor.evaluate_position(game, game.loser) == 0
        assert advisor.evaluate_position(game, 1 - game.loser) == 1


def test_a_departed_seat_has_win_probability_zero(advisor):
    game = FIRST_POSITION.remove_player(1)
    assert [advisor.evaluate_position(game, seat) for seat in (0, 1)] == [1, 0]


def test_holds_of_the_same_faces_are_ranked_once_and_by_die_index(advisor):
    ranking = advisor.rank_moves(replace(FIRST_POSITION, throws=(Throw((4, 1, 4), ()),)))
    assert len(ranking) == len(["stop", "none", "1", "4", "1-4", "4-4"])
    assert ranking[0].move == Roll((1,))
    assert [value for _, value in ranking] == sorted(
        (move_value for _, move_value in ranking), reverse=True
    )


@pytest.mark.parametrize("level", Level)
def test_no_level_stops_on_a_losing_hand(advisor, level):
    opening = Attempt(1, (Throw((2, 3, 5), ()), Throw((6, 6, 6), ())))
    game = replace(FIRST_POSITION, attempts=(opening,), throws=(Throw((1, 3, 5), ()),))
    choose_move = create_player(advisor, level)
    assert all(move != Stop() and 0 in move.held_indices for move in map(choose_move, [game] * 50))


@pytest.mark.parametrize(
    ("level", "expected"), [(Level.WIRT, 0.68), (Level.STAMMGAST, 0.68), (Level.AZUBI, 0.33)]
)
def test_each_level_has_the_expected_win_rate_against_a_casual_player(advisor, level, expected):
    wins = simulate_losses(
        Schocken, [choose_casual_move, create_player(advisor, level)], 150, Random(1)
    )
    assert fmean(wins) == pytest.approx(expected, abs=0.1)
