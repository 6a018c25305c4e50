import pytest
from msgspec.structs import replace

from rules.games.base import HIDDEN
from rules.games.house_rules import MaexchenRules
from rules.games.maexchen import Maexchen
from rules.games.moves import Believe, Claim, GiveUp, IllegalMoveReason, Lift, Pass, Reroll
from tests.support.dice import play_with_faces, roll_faces


def build_claim_position(roll, claim, seat_count=2, **flags):
    game = Maexchen.create_initial(MaexchenRules(**flags), seat_count, 0)
    return play_with_faces(roll_faces(game, *divmod(roll, 10)), Claim(claim))


@pytest.mark.parametrize(
    ("roll", "claim", "lives", "bluffs"),
    [
        (65, 11, (4, 5), (0, 1)),
        (11, 65, (5, 4), (0, 0)),
        (35, 53, (5, 4), (0, 0)),
        (66, 21, (4, 5), (0, 1)),
    ],
)
def test_lifting_costs_the_liar_or_the_challenger_a_life(roll, claim, lives, bluffs):
    game = play_with_faces(build_claim_position(roll, claim), Lift())
    assert game.lives == lives
    assert game.bluffs == bluffs
    assert game.to_move == lives.index(4)


@pytest.mark.parametrize(("roll", "bluffs"), [(31, 1), (66, 0)])
def test_a_believed_lie_counts_as_a_bluff_and_an_understatement_does_not(roll, bluffs):
    assert play_with_faces(build_claim_position(roll, 54), Believe(), 1, 1).bluffs == (bluffs, 0)


def test_after_66_only_maexchen_can_be_claimed_and_has_to_be_lifted():
    game = play_with_faces(build_claim_position(66, 66), Believe(), 3, 1)
    assert game.get_legal_moves() == [Claim(21)]
    assert play_with_faces(game, Claim(21)).get_legal_moves() == [Lift()]


def test_the_highscore_sums_prize_lives_and_bluffs():
    game = play_with_faces(
        replace(build_claim_position(53, 53), lives=(3, 1), bluffs=(4, 2)), Lift()
    )
    assert [standing.points for standing in game.compute_standings()] == [230, 0]


def test_an_eliminated_seat_is_skipped_as_opener_and_as_responder():
    game = play_with_faces(
        replace(build_claim_position(53, 53, seat_count=3), lives=(2, 1, 2)), Lift()
    )
    assert game.to_move == 2
    game = play_with_faces(
        play_with_faces(play_with_faces(roll_faces(game, 3, 1), Claim(31)), Believe(), 4, 1),
        Claim(41),
    )
    assert game.to_move == 2


@pytest.mark.parametrize(
    ("is_believed", "leaving_seat", "expected_opener"), [(False, 0, 1), (True, 0, 1), (True, 1, 2)]
)
def test_a_round_is_void_if_the_claimant_or_the_cups_holder_leaves(
    is_believed, leaving_seat, expected_opener
):
    game = build_claim_position(31, 54, seat_count=3)
    game = (play_with_faces(game, Believe(), 2, 2) if is_believed else game).remove_player(
        leaving_seat
    )
    assert game.to_move == expected_opener
    assert game.claims == ()
    assert game.lives == (5, 5, 5)
    assert game.last.loser is None


def test_the_next_seat_responds_if_the_responder_leaves():
    game = build_claim_position(31, 54, seat_count=3).remove_player(1)
    assert game.to_move == 2
    assert game.standing_claim == 54


def test_passing_the_cup_hides_the_roll_and_transfers_the_risk():
    game = play_with_faces(build_claim_position(53, 53, pass_unseen=True), Pass())
    assert not game.can_peek(1)
    assert game.get_player_view(1).cup == HIDDEN
    assert play_with_faces(play_with_faces(game, Claim(54)), Lift()).lives == (5, 4)


def test_a_second_roll_is_hidden_from_all_seats_and_a_third_is_illegal():
    game = roll_faces(Maexchen.create_initial(MaexchenRules(second_roll=True), 2, 0), 3, 1)
    game = play_with_faces(game, Reroll(), 6, 6)
    assert not game.can_peek(0)
    assert game.get_player_view(0).cup == HIDDEN
    assert game.validate_move(Reroll()) is IllegalMoveReason.CLAIM_FIRST
    assert play_with_faces(play_with_faces(game, Claim(66)), Lift()).lives == (5, 4)


@pytest.mark.parametrize(
    ("roll", "response", "lives_before", "expected_lives"),
    [
        (21, Lift(), (5, 5), (5, 3)),
        (31, Lift(), (5, 5), (3, 5)),
        (31, GiveUp(), (5, 5), (5, 4)),
        (21, Lift(), (5, 1), (5, 0)),
    ],
)
def test_maexchen_costs_double(roll, response, lives_before, expected_lives):
    game = play_with_faces(
        replace(build_claim_position(roll, 21, double_maexchen=True), lives=lives_before), response
    )
    assert game.lives == expected_lives
    assert game.last.roll == (HIDDEN if response == GiveUp() else roll)
