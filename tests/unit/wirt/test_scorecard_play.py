"""How the Wirt and the Azubi play Kniffel and Knobel."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from benchmarks.scorecard_strength import choose_casual_move, compute_luck, get_result
from benchmarks.simulation import iterate_positions, play_game
from bot.cli.advise import build_position, build_sheet
from rules.games.moves import Box, Roll, Score
from rules.games.score_sheet import Sheet
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from rules.wirt.advisor import Level
from rules.wirt.scorecard import ScorecardAdvisor
from rules.wirt.scorecard.planner import Planner
from rules.wirt.solvable import VARIANTS, get_variant_key

parametrize_both_games = pytest.mark.parametrize("variant", [KNIFFEL, KNOBEL], ids=get_variant_key)


@pytest.fixture
def choose_move(wirt):
    rng = Random(1)
    return lambda view, level=Level.WIRT: wirt.choose_move(view, level, rng)


def build_last_turn(box, faces, *deficits, variant=KNIFFEL):
    """Return a position with one throw left, trailing finished opponents by `deficits`."""
    sheet = replace(build_sheet(variant, {box}, 0), extra=100)
    opponent_sheets = [Sheet((0,) * 13, extra=sheet.total + points) for points in deficits]
    view = build_position(variant, sheet, faces, (), 1)
    return replace(view, seat_count=1 + len(opponent_sheets), sheets=(sheet, *opponent_sheets))


@pytest.mark.parametrize("level", [Level.WIRT, Level.STAMMGAST])
def test_the_wirt_takes_risks_when_trailing_and_avoids_them_when_leading(choose_move, level):
    faces = (6, 6, 6, 4, 4)
    assert choose_move(build_last_turn(Box.CHANCE, faces), level) == Score(Box.CHANCE)
    assert choose_move(build_last_turn(Box.CHANCE, faces, 28), level) == Roll((0, 1, 2))
    faces = (6, 6, 6, 6, 3)
    assert choose_move(build_last_turn(Box.CHANCE, faces), level) == Roll((0, 1, 2, 3))
    assert choose_move(build_last_turn(Box.CHANCE, faces, 26), level) == Score(Box.CHANCE)


def test_the_wirt_plays_against_the_strongest_remaining_opponent(choose_move):
    view = build_last_turn(Box.CHANCE, (6, 6, 6, 4, 4), 25, 28)
    assert choose_move(view) == Roll((0, 1, 2))
    assert choose_move(replace(view, departed_seats=(2,))) == Score(Box.CHANCE)


@pytest.mark.parametrize("deficit", [-100, 20, 200])
@pytest.mark.parametrize("level", Level)
def test_every_level_rolls_for_the_last_open_kniffel_at_any_deficit(choose_move, deficit, level):
    view = build_last_turn(Box.FIVE_KIND, (6, 6, 6, 6, 2), deficit)
    assert choose_move(view, level) == Roll((0, 1, 2, 3))


@pytest.mark.parametrize("deficit", [-100, 200])
def test_the_wirt_maximizes_points_in_a_decided_game(choose_move, deficit):
    assert choose_move(build_last_turn(Box.CHANCE, (6, 2, 5, 3, 4), deficit)) == Roll((0, 2, 4))


def test_the_wirt_scores_when_rolling_again_cannot_gain(choose_move):
    view = build_last_turn(Box.LARGE_STRAIGHT, (1, 2, 3, 4, 5, 5), 10, variant=KNOBEL)
    assert choose_move(view) == Score(Box.LARGE_STRAIGHT)


def test_the_win_probability_counts_a_draw_as_half(solutions):
    view = build_last_turn(Box.CHANCE, (6, 6, 6, 6, 1), 28)
    best = Planner(KNIFFEL, solutions[KNIFFEL]).create_win_plan(*view.sheets).get_best_move(view)
    assert best.value == pytest.approx(2.5 / 6, abs=1e-3)


@parametrize_both_games
def test_the_wirt_beats_a_player_who_maximizes_the_score(solutions, choose_move, variant):
    coach, rng = ScorecardAdvisor(variant, solutions[variant]), Random(2)
    planner = Planner(variant, solutions[variant])
    players = [choose_move, lambda view: coach.rank_moves(view)[0].move]
    first_positions = (
        Scorecard.create_initial(variant, 2, game_index % 2) for game_index in range(60)
    )
    games = (
        [first_position, *iterate_positions(first_position, players, rng)]
        for first_position in first_positions
    )
    assert (
        0.508 < fmean(get_result(game[-1]) - compute_luck(game, planner) for game in games) < 0.535
    )


@parametrize_both_games
def test_a_casual_player_beats_the_azubi_about_two_games_in_three(choose_move, variant):
    rng, players = Random(3), [choose_casual_move, partial(choose_move, level=Level.AZUBI)]
    last_positions = (
        play_game(Scorecard.create_initial(variant, 2, game_index % 2), players, rng)
        for game_index in range(70)
    )
    assert fmean(map(get_result, last_positions)) == pytest.approx(2 / 3, abs=0.14)


@pytest.mark.parametrize("variant", VARIANTS, ids=get_variant_key)
def test_every_level_finishes_a_game_at_a_full_table(choose_move, variant):
    players = [partial(choose_move, level=level) for level in Level] * 2
    last_position = play_game(
        Scorecard.create_initial(variant, 6, 3).remove_player(1), players, Random(4)
    )
    assert [sheet.total > 100 for sheet in last_position.sheets] == [
        True,
        False,
        True,
        True,
        True,
        True,
    ]


def test_threads_that_share_an_advisor_get_the_same_moves(choose_move):
    views = (
        list(
            iterate_positions(Scorecard.create_initial(KNOBEL, 2, 0), [choose_move] * 2, Random(5))
        )[:-1]
        * 3
    )
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(choose_move, views)) == list(map(choose_move, views))
