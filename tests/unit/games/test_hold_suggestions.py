from functools import partial
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from benchmarks import click_counts
from benchmarks.simulation import iterate_positions
from rules.games import hold_suggestions
from rules.games.moves import Box, Roll
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Schocken
from rules.games.score_sheet import BOXES, Sheet
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from rules.games.throwing import find_die_indices, get_held_faces
from rules.wirt.schocken.advisor import SchockenAdvisor
from rules.wirt.scorecard import ScorecardAdvisor
from tests.support.dice import roll_faces


def build_position_with_open_boxes(*boxes):
    sheet = Sheet(tuple(None if box in boxes else 0 for box in BOXES))
    return replace(Scorecard.create_initial(KNIFFEL, 1, 0), sheets=(sheet,))


@pytest.mark.parametrize(
    ("boxes", "faces", "expected_faces"),
    [
        (BOXES, (5, 2, 5, 1, 5), (5, 5, 5)),
        (BOXES, (3, 2, 4, 5, 3), (2, 3, 4, 5)),
        ([Box.FULL_HOUSE], (6, 2, 6, 3, 2), (2, 2, 6, 6)),
        ([Box.ONES], (6, 6, 1, 3, 2), (1,)),
        ([Box.CHANCE], (6, 2, 5, 3, 2), (5, 6)),
    ],
)
def test_the_first_suggestion_depends_on_the_dice_and_the_open_boxes(boxes, faces, expected_faces):
    view = roll_faces(build_position_with_open_boxes(*boxes), *faces)
    assert hold_suggestions.suggest_scorecard_holds(view)[0] == expected_faces


def test_schocken_suggests_the_ones_first():
    assert hold_suggestions.suggest_schocken_holds(
        roll_faces(Schocken.create_initial(2, 0), 6, 1, 4)
    ) == [
        (1,),
        (1, 6),
    ]


def test_find_die_indices_returns_none_for_missing_faces():
    assert (
        find_die_indices(
            roll_faces(build_position_with_open_boxes(*BOXES), 5, 2, 3, 1, 6), (5, 5), ()
        )
        is None
    )


@pytest.mark.parametrize(
    ("first_position", "suggest_holds"),
    [
        (Scorecard.create_initial(KNIFFEL, 2, 0), hold_suggestions.suggest_scorecard_holds),
        (Scorecard.create_initial(KNOBEL, 2, 0), hold_suggestions.suggest_scorecard_holds),
        (Schocken.create_initial(2, 0), hold_suggestions.suggest_schocken_holds),
        (PubSchocken.create_initial(3, 0), hold_suggestions.suggest_schocken_holds),
    ],
)
def test_every_suggestion_is_a_legal_hold_of_exactly_its_faces(first_position, suggest_holds):
    rng = Random(1)
    players = [lambda view: rng.choice(view.get_legal_moves())] * first_position.seat_count
    views = [view for _ in range(10) for view in iterate_positions(first_position, players, rng)]
    suggestions = [(view, faces) for view in views for faces in suggest_holds(view)]
    assert len(suggestions) > 100
    for view, faces in suggestions:
        held_indices = find_die_indices(view, faces, view.held_indices)
        assert view.validate_move(Roll(held_indices)) is None
        assert get_held_faces(view.faces, held_indices) == faces


@pytest.mark.parametrize("variant", [KNIFFEL, KNOBEL])
def test_an_optimally_played_sheet_averages_at_most_55_clicks(solutions, variant):
    coach, rng = ScorecardAdvisor(variant, solutions[variant]), Random(1)
    first_position = Scorecard.create_initial(variant, 1, 0)
    games = [
        click_counts.count_clicks(
            first_position,
            partial(click_counts.choose_best_move, coach),
            hold_suggestions.suggest_scorecard_holds,
            rng,
        )
        for _ in range(30)
    ]
    assert fmean(game.with_suggestions for game in games) <= 55


def test_optimal_schocken_averages_under_half_a_click_more_than_its_moves():
    coach, rng, first_position = SchockenAdvisor(), Random(1), Schocken.create_initial(2, 0)
    games = [
        click_counts.count_clicks(
            first_position,
            partial(click_counts.choose_best_move, coach),
            hold_suggestions.suggest_schocken_holds,
            rng,
        )
        for _ in range(30)
    ]
    assert fmean(game.with_suggestions - game.moves for game in games) < 0.5
