import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rules.games.base import Outcome
from rules.games.moves import Box, IllegalMoveReason, Roll, Score
from rules.games.score_sheet import BOXES, UPPER_BOXES, Sheet, score_box
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from tests.support.dice import play_with_faces, roll_faces


@pytest.mark.parametrize(
    ("dice", "box", "expected"),
    [
        ("12334", "small_straight", 30),
        ("13456", "small_straight", 30),
        ("12356", "small_straight", 0),
        ("23456", "large_straight", 40),
        ("33345", "three_kind", 18),
        ("33345", "four_kind", 0),
        ("33333", "four_kind", 15),
        ("33333", "full_house", 0),
        ("33333", "five_kind", 50),
        ("33355", "full_house", 25),
        ("444422", "full_house", 25),
        ("444222", "full_house", 25),
        ("444221", "full_house", 25),
        ("444442", "full_house", 0),
        ("444444", "full_house", 0),
        ("224466", "full_house", 0),
        ("123456", "large_straight", 40),
        ("123466", "large_straight", 0),
        ("444444", "five_kind", 50),
        ("444126", "three_kind", 21),
    ],
)
def test_score_box_returns_the_expected_points(dice, box, expected):
    assert score_box(Box(box), tuple(map(int, dice))) == expected


@given(st.lists(st.integers(1, 6), min_size=5, max_size=6))
def test_the_upper_box_scores_sum_to_the_chance_score(faces):
    assert (
        sum(score_box(box, faces) for box in UPPER_BOXES)
        == score_box(Box.CHANCE, faces)
        == sum(faces)
    )


@pytest.mark.parametrize(("ones", "bonus"), [(2, 0), (3, 35)])
def test_the_bonus_requires_63_upper_points(ones, bonus):
    sheet = Sheet((ones, 6, 9, 12, 15, 18, *[None] * 7))
    assert sheet.bonus == bonus
    assert sheet.total == 60 + ones + bonus


@pytest.mark.parametrize(
    ("variant", "expected_reason"), [(KNIFFEL, None), (KNOBEL, IllegalMoveReason.DIE_LOCKED)]
)
def test_only_knobel_locks_a_held_die(variant, expected_reason):
    game = roll_faces(Scorecard.create_initial(variant, 2, 0), *[2] * variant.dice_count)
    game = roll_faces(game, *[3] * (variant.dice_count - 1), held_indices=(0,))
    assert game.validate_move(Roll((1,))) is expected_reason


def test_a_throw_needs_a_free_die_and_a_turn_has_three_throws():
    game = roll_faces(Scorecard.create_initial(KNIFFEL, 2, 0), 1, 2, 3, 4, 5)
    assert game.validate_move(Roll((0, 1, 2, 3, 4))) is IllegalMoveReason.NO_FREE_DIE
    game = roll_faces(roll_faces(game, 6, held_indices=(0, 1, 2, 3)), 6, held_indices=(0, 1, 2, 3))
    assert game.validate_move(Roll()) is IllegalMoveReason.NO_THROW_LEFT


@pytest.mark.parametrize(
    ("extra", "kniffel_box", "fours", "expected_points", "expected_extra"),
    [
        (0, 50, 12, 0, 0),
        (100, None, 12, 0, 0),
        (100, 50, None, 0, 100),
        (100, 50, 12, 40, 100),
        (50, 50, 0, 40, 50),
        (100, 0, 12, 40, 0),
    ],
)
def test_extra_kniffel_and_joker(extra, kniffel_box, fours, expected_points, expected_extra):
    sheet = Sheet().fill_box(Box.FIVE_KIND, kniffel_box).fill_box(Box.FOURS, fours)
    game = replace(
        Scorecard.create_initial(replace(KNIFFEL, extra_kniffel=extra), 2, 0),
        sheets=(sheet, Sheet()),
    )
    after = play_with_faces(roll_faces(game, 4, 4, 4, 4, 4), Score(Box.LARGE_STRAIGHT)).sheets[0]
    assert after[Box.LARGE_STRAIGHT] == expected_points
    assert after.extra == expected_extra
    assert after.total == sheet.total + expected_points + expected_extra


def test_equal_totals_are_a_draw():
    game = Scorecard.create_initial(KNIFFEL, 2, 1)
    for box in BOXES:
        for _seat in range(2):
            game = play_with_faces(roll_faces(game, 1, 2, 3, 4, 5), Score(box))
    assert [standing.outcome for standing in game.compute_standings()] == [Outcome.DRAW] * 2


def test_leaving_on_the_last_turn_ends_the_game_with_the_leaver_last():
    full_sheet, leading_sheet = Sheet((1,) * 13), Sheet((*[20] * 12, None))
    game = replace(
        Scorecard.create_initial(KNIFFEL, 3, 2),
        sheets=(full_sheet, Sheet((2,) * 13), leading_sheet),
    ).remove_player(2)
    assert game.is_over
    assert [standing.place for standing in game.compute_standings()] == [2, 1, 3]
