import pytest
from msgspec.structs import replace

from rules.games.base import Outcome
from rules.games.house_rules import PubRules
from rules.games.log import Step, apply_step
from rules.games.moves import IllegalMoveReason, Roll, Stop, TurnSixes
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Schocken, get_round_points
from rules.games.schocken_hands import HandKind, evaluate_original_hand, evaluate_pub_hand
from tests.support.dice import play_with_faces, roll_and_stop, roll_faces

FIRST_POSITION = Schocken.create_initial(2, 0)


def parse_faces(digits):
    return tuple(map(int, digits))


def play_hands(game, *hands):
    for hand in hands:
        game = roll_and_stop(game, *parse_faces(hand))
    return game


def is_strictly_descending(strengths):
    return strengths == sorted(set(strengths), reverse=True)


def test_original_hands_rank_in_the_documented_order():
    hands = ["111", "116", "112", "666", "222", "166", "122", "665", "223"]
    assert is_strictly_descending(
        [evaluate_original_hand(parse_faces(hand)).strength for hand in hands]
    )
    assert evaluate_original_hand((1, 2, 2)).number == 104
    assert evaluate_original_hand((4, 5, 6)).kind is HandKind.ZAHL


def test_the_opener_caps_the_throws_and_wins_a_tie():
    game = roll_and_stop(FIRST_POSITION, 2, 3, 5)
    assert game.throws_allowed == 1
    game = roll_faces(game, 2, 4, 4)
    assert game.last.winner == 0
    assert game.deckel == (0, 1)
    assert game.to_move == 1


def test_of_equal_hands_fewer_throws_win():
    game = play_with_faces(
        roll_faces(roll_faces(FIRST_POSITION, 6, 6, 2), 5, held_indices=(0, 1)), Stop()
    )
    assert roll_and_stop(game, 6, 5, 6).last.winner == 1


def test_the_loser_takes_at_most_the_deckel_in_the_middle():
    game = play_hands(replace(FIRST_POSITION, deckel=(5, 6)), "116", "234")
    assert game.deckel == (5, 8)
    assert game.last.deckel == 2
    assert game.last.from_middle


def test_the_winner_transfers_deckel_once_the_middle_is_empty():
    assert play_hands(replace(FIRST_POSITION, deckel=(5, 8)), "444", "234").deckel == (2, 11)


@pytest.mark.parametrize("deckel", [(0, 12), (2, 11)])
def test_a_seat_without_deckel_wins_the_half_once_the_middle_is_empty(deckel):
    game = play_hands(replace(FIRST_POSITION, deckel=deckel), "444", "234")
    assert game.lost_halves == (1,)
    assert game.deckel == (0, 0)
    assert game.to_move == 1


def test_the_openers_schock_aus_ends_the_round_immediately():
    game = roll_faces(replace(FIRST_POSITION, deckel=(9, 1)), 1, 1, 1)
    assert game.lost_halves == (1,)
    assert game.to_move == 1
    assert len(game.last.attempts) == 1


@pytest.mark.parametrize(("round_count", "expected_points"), [(12, 558), (35, 420), (40, 420)])
def test_the_highscore_sums_round_points_prize_and_tempo(round_count, expected_points):
    winning_hands = ["665", "333", "114", "111"]
    game = play_hands(FIRST_POSITION, "665", "223")
    game = replace(
        game,
        to_move=0,
        lost_halves=(1,),
        round_points=(
            sum(
                get_round_points(evaluate_original_hand(parse_faces(hand)))
                for hand in winning_hands
            ),
            0,
        ),
        last=replace(game.last, number=round_count - 1),
    )
    assert [standing.points for standing in roll_faces(game, 1, 1, 1).compute_standings()] == [
        expected_points,
        0,
    ]


@pytest.mark.parametrize(
    ("rules", "hands"),
    [
        (PubRules(), "111 116 112 666 222 456 123 665 421 221"),
        (PubRules(jule=True), "111 421 116"),
        (PubRules(general_beats_schock_2=True), "113 666 222 112 456"),
    ],
)
def test_pub_hands_rank_in_the_documented_order(rules, hands):
    assert is_strictly_descending(
        [evaluate_pub_hand(parse_faces(hand), True, rules).strength for hand in hands.split()]
    )


@pytest.mark.parametrize(
    ("first_throw", "second_throw", "number"), [("156", "23", 321), ("456", "44", 444)]
)
def test_general_and_strasse_require_a_single_throw(first_throw, second_throw, number):
    game = roll_faces(
        roll_faces(PubSchocken.create_initial(3, 0), *parse_faces(first_throw)),
        *parse_faces(second_throw),
        held_indices=(0,),
    )
    hand = game.evaluate_hand(game.throws[-1])
    assert hand.kind == HandKind.HAUSNUMMER
    assert hand.number == number
    assert hand.deckel == 1
    assert game.validate_move(Roll()) is IllegalMoveReason.DIE_LOCKED


@pytest.mark.parametrize(
    ("first_throw", "held_indices", "second_throw", "expected_faces"),
    [
        ("665", (), "42", "142"),
        ("666", (), "4", "114"),
        ("661", (2,), "3", "131"),
        ("665", (0,), "2", "612"),
    ],
)
def test_turning_sixes_converts_all_but_one_to_ones(
    first_throw, held_indices, second_throw, expected_faces
):
    game = play_with_faces(
        roll_faces(PubSchocken.create_initial(3, 0), *parse_faces(first_throw)),
        TurnSixes(held_indices),
        *parse_faces(second_throw),
    )
    assert game.faces == parse_faces(expected_faces)


@pytest.mark.parametrize("first_throw", ["166", "616", "661"])
def test_turning_sixes_cannot_throw_a_one_again(first_throw):
    game = roll_faces(PubSchocken.create_initial(3, 0), *parse_faces(first_throw))
    legal_moves = [move for move in game.get_legal_moves() if isinstance(move, TurnSixes)]
    assert legal_moves == [game.build_turn_sixes_move(())] == [TurnSixes((first_throw.index("1"),))]


def test_a_log_in_which_turning_sixes_threw_a_one_again_replays_unchanged():
    game = roll_faces(PubSchocken.create_initial(3, 0), 6, 6, 1)
    assert apply_step(game, Step(0, TurnSixes(), (4, 2))).faces == (1, 4, 2)


def test_sixes_from_two_throws_cannot_be_turned():
    game = roll_faces(
        roll_faces(PubSchocken.create_initial(3, 0), 6, 2, 3), 6, 4, held_indices=(0,)
    )
    assert game.validate_move(TurnSixes((0,))) is IllegalMoveReason.NO_SIXES_TO_TURN


def test_everyone_throws_after_a_schock_aus_and_the_lowest_takes_all():
    game = play_hands(
        replace(PubSchocken.create_initial(4, 0), deckel=(3, 3, 0, 0)), "111", "655", "422"
    )
    assert game.to_move == 3
    game = roll_faces(game, 4, 2, 2)
    assert game.lost_halves == (3,)
    assert game.to_move == 3


def test_seats_without_deckel_are_skipped_once_the_middle_is_empty():
    game = play_hands(
        replace(PubSchocken.create_initial(4, 0), deckel=(6, 0, 6, 0)), "422", "655", "653", "652"
    )
    assert game.deckel == (7, 0, 6, 0)
    assert game.participating_seats == [0, 2]
    assert roll_and_stop(game, 6, 5, 5).to_move == 2


def test_two_different_losers_play_the_final_alone():
    game = play_hands(
        replace(PubSchocken.create_initial(3, 0), lost_halves=(2,)), "111", "422", "655"
    )
    assert game.participating_seats == [1, 2]
    assert game.middle_deckel == 13
    assert game.to_move == 1
    game = play_hands(game, "111", "655")
    assert [standing.outcome for standing in game.compute_standings()] == [
        Outcome.DRAW,
        Outcome.DRAW,
        Outcome.LOSS,
    ]


def test_leaving_pub_schocken_loses_the_game():
    game = PubSchocken.create_initial(5, 0).remove_player(3)
    assert game.is_over
    assert game.loser == 3
