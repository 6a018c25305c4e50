from functools import partial
from itertools import product
from random import Random
from statistics import fmean

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import linprog

from benchmarks.maexchen_best_response import build_claim_view, build_response_view
from benchmarks.maexchen_players import CASUAL, NO_CLAIM
from benchmarks.maexchen_strength import create_game, create_scripted_player, play_matches
from benchmarks.simulation import iterate_positions, play_game
from rules.games.house_rules import MaexchenRules
from rules.games.maexchen import RANK_BY_VALUE, ROLL_VALUES, ClaimBasis, ClaimRecord, Maexchen
from rules.games.moves import Believe, Claim, GiveUp, Lift, Pass, Reroll, Roll
from rules.wirt.advisor import Level
from rules.wirt.maexchen.advisor import MaexchenAdvisor
from rules.wirt.maexchen.equilibrium import RANKS, ROLL_PROBABILITIES
from rules.wirt.maexchen.opponent_model import OpponentModel, observe_round

ALL_RULES = [MaexchenRules(*flags) for flags in product((False, True), repeat=3)]


@pytest.fixture(scope="module")
def advisor():
    return MaexchenAdvisor()


def create_player(advisor, level=Level.WIRT):
    return partial(advisor.choose_move, level=level, rng=Random(1))


def compute_payoffs(legal_ranks, accept_values, rules):
    """Return the claimant's payoffs by [roll, claim] if the responder lifts, and if not."""
    extra = np.array(
        [0.5 * (rules.double_maexchen and claim == RANK_BY_VALUE[21]) for claim in legal_ranks]
    )
    lift_payoffs = np.where(np.array(RANKS)[:, None] >= legal_ranks, 1 + extra, -extra)
    return lift_payoffs, np.broadcast_to(
        [1 - accept_values[claim] for claim in legal_ranks], lift_payoffs.shape
    )


def solve_linear_program(lift_payoffs, accept_payoffs, second_roll_value):
    """Return the value of a stage for the claimant.

    The variables are each roll's probabilities of each claim and of a second roll, and each claim's
    guaranteed payoff.
    """
    roll_count, claim_count = lift_payoffs.shape
    by_claim = [
        np.tile(np.eye(claim_count), roll_count) * payoffs.ravel()
        for payoffs in (lift_payoffs, accept_payoffs)
    ]
    result = linprog(
        -np.r_[
            np.zeros(roll_count * claim_count),
            np.full(roll_count, second_roll_value),
            np.ones(claim_count),
        ],
        A_ub=np.vstack(
            [
                np.c_[-payoffs, np.zeros((claim_count, roll_count)), np.eye(claim_count)]
                for payoffs in by_claim
            ]
        ),
        b_ub=np.zeros(2 * claim_count),
        A_eq=np.c_[
            np.eye(roll_count).repeat(claim_count, 1),
            np.eye(roll_count),
            np.zeros((roll_count, claim_count)),
        ],
        b_eq=ROLL_PROBABILITIES,
        bounds=[(0, None)] * (roll_count * claim_count + roll_count) + [(None, None)] * claim_count,
    )
    return -result.fun


def test_the_openers_win_probabilities_are_exact(advisor):
    assert advisor.opener_round_win_probability == pytest.approx(4078225781 / 6294150720, abs=1e-12)
    assert advisor.opener_game_win_probability == pytest.approx(0.542653, abs=1e-6)


@pytest.mark.parametrize("rules", [rules for rules in ALL_RULES if not rules.pass_unseen])
def test_best_responses_to_the_equilibrium_match_a_linear_program(advisor, rules):
    accept_values = {RANK_BY_VALUE[21]: 0.0}
    for standing_rank in reversed(range(NO_CLAIM, RANK_BY_VALUE[21])):
        legal_ranks = RANKS[standing_rank + 1 :]
        lift_payoffs, accept_payoffs = compute_payoffs(legal_ranks, accept_values, rules)
        blind_value = (
            np.minimum(ROLL_PROBABILITIES @ lift_payoffs, accept_payoffs[0]).max()
            if rules.second_roll
            else -1
        )
        accept_values[standing_rank] = value = solve_linear_program(
            lift_payoffs, accept_payoffs, blind_value
        )

        responses = [
            advisor.compute_strategy(replace(build_response_view(standing_rank, rank), rules=rules))
            for rank in legal_ranks
        ]
        lift_probabilities = np.array([response[Lift()] for response in responses])
        best_claims = (
            lift_probabilities * lift_payoffs + (1 - lift_probabilities) * accept_payoffs
        ).max(axis=1)
        assert ROLL_PROBABILITIES @ np.maximum(best_claims, blind_value) == pytest.approx(value)

        strategies = [
            advisor.compute_strategy(replace(build_claim_view(standing_rank, roll), rules=rules))
            for roll in RANKS
        ]
        claims = np.array(
            [
                [strategy.get(Claim(ROLL_VALUES[rank]), 0) for rank in legal_ranks]
                for strategy in strategies
            ]
        )
        best_responses = np.minimum(
            ROLL_PROBABILITIES @ (claims * lift_payoffs),
            ROLL_PROBABILITIES @ (claims * accept_payoffs),
        )
        rerolls = np.dot(ROLL_PROBABILITIES, [strategy.get(Reroll(), 0) for strategy in strategies])
        assert best_responses.sum() + rerolls * blind_value == pytest.approx(value)
    if rules == MaexchenRules():
        assert advisor.opener_round_win_probability == pytest.approx(value)


def test_the_opener_wins_simulated_rounds_as_often_as_computed(advisor):
    rng, players = Random(1), [create_player(advisor)] * 2
    games = [list(iterate_positions(create_game(rng), players, rng)) for _ in range(600)]
    rounds = [
        game_round
        for game in games
        for game_round in {position.last for position in game}
        if game_round
    ]
    opener_won = [game_round.loser != game_round.claims[0].seat for game_round in rounds]
    assert fmean(opener_won) == pytest.approx(advisor.opener_round_win_probability, abs=0.02)


@pytest.mark.parametrize("rules", ALL_RULES)
@pytest.mark.parametrize("seat_count", range(2, 9))
def test_every_level_chooses_legal_moves_in_random_positions(advisor, rules, seat_count):
    rng, opponent_model = Random(seat_count), OpponentModel()

    def check_levels_and_choose_move(view):
        for level in Level:
            assert view.validate_move(advisor.choose_move(view, level, rng, opponent_model)) is None
        # Low claims produce long rounds.
        return rng.choice(view.get_legal_moves()[:4])

    for game in iterate_positions(
        Maexchen.create_initial(rules, seat_count, 0),
        [check_levels_and_choose_move] * seat_count,
        rng,
    ):
        if game.last and not game.claims and not game.claim_basis:
            opponent_model = observe_round(opponent_model, game.last, 0)
    players = [create_player(advisor, list(Level)[seat % 3]) for seat in range(seat_count)]
    assert (
        len(play_game(Maexchen.create_initial(rules, seat_count, 0), players, rng).active_seats)
        == 1
    )


@pytest.mark.parametrize("level", Level)
def test_the_response_does_not_depend_on_the_hidden_roll(advisor, level):
    responses = set()
    for faces in product(range(1, 7), repeat=2):
        game = Maexchen.create_initial(MaexchenRules(), 2, 0).apply_move(Roll(), faces.__getitem__)
        view = game.apply_move(Claim(63), faces.__getitem__).get_player_view(1)
        responses.add(
            tuple(
                advisor.choose_move(view, level, Random(seed), OpponentModel())
                for seed in range(20)
            )
        )
    (response_sequence,) = responses
    assert set(response_sequence) == {Believe(), Lift()}


@pytest.mark.parametrize("standing_rank", [NO_CLAIM, RANK_BY_VALUE[54], RANK_BY_VALUE[64]])
def test_bluffs_use_several_different_claims(advisor, standing_rank):
    assert (
        len(
            set(
                map(
                    create_player(advisor),
                    [build_claim_view(standing_rank, RANK_BY_VALUE[31])] * 300,
                )
            )
        )
        >= 4
    )


def test_the_response_to_a_blind_claim_follows_its_probability(advisor):
    def choose_response(*claims):
        return create_player(advisor)(
            replace(build_response_view(), rules=MaexchenRules(True, True), claims=claims)
        )

    assert choose_response(ClaimRecord(1, 43, ClaimBasis.REROLLED)) == Believe()
    assert choose_response(ClaimRecord(1, 65, ClaimBasis.REROLLED)) == Lift()
    assert (
        choose_response(
            ClaimRecord(0, 32, ClaimBasis.REROLLED), ClaimRecord(1, 41, ClaimBasis.PASSED)
        )
        == Believe()
    )
    assert (
        choose_response(
            ClaimRecord(0, 32, ClaimBasis.LOOKED), ClaimRecord(1, 41, ClaimBasis.PASSED)
        )
        == Lift()
    )


def test_the_advisor_uses_its_own_roll_when_the_cup_is_passed_back(advisor):
    game = Maexchen.create_initial(MaexchenRules(pass_unseen=True), 2, 0)
    for move in (Roll(), Claim(41), Pass(), Claim(42)):
        game = game.apply_move(move, lambda _die_index: 6)
    assert create_player(advisor)(game.get_player_view(0)) == Believe()


def test_the_advisor_never_gives_up_the_last_life(advisor):
    view = replace(
        build_response_view(RANK_BY_VALUE[21]), rules=MaexchenRules(double_maexchen=True)
    )
    assert set(map(create_player(advisor), [view] * 50)) == {GiveUp(), Lift()}
    for level in Level:
        assert set(map(create_player(advisor, level), [replace(view, lives=(1, 5))] * 50)) == {
            Lift()
        }


def test_the_best_move_values_average_to_the_value_of_the_round(advisor):
    assert advisor.rank_moves(build_response_view()) == [
        (Roll(), advisor.opener_round_win_probability)
    ]
    best = [advisor.rank_moves(build_claim_view(NO_CLAIM, roll))[0] for roll in RANKS]
    assert np.dot(ROLL_PROBABILITIES, [value for _, value in best]) == pytest.approx(
        advisor.opener_round_win_probability
    )
    assert [move for move, _ in best[RANK_BY_VALUE[52] :]] == [
        Claim(value) for value in ROLL_VALUES[RANK_BY_VALUE[52] :]
    ]


def test_every_claim_has_move_values_and_a_lie_probability(advisor):
    for standing_rank in range(NO_CLAIM, RANK_BY_VALUE[21]):
        for claim in RANKS[standing_rank + 1 :]:
            view = build_response_view(standing_rank, claim)
            values = dict(advisor.rank_moves(view))
            assert set(values) == set(view.get_legal_moves())
            assert 0 <= advisor.compute_lie_probability(view) == values[Lift()] <= 1
    assert advisor.compute_lie_probability(build_response_view(RANK_BY_VALUE[31])) == 0
    view = build_response_view(RANK_BY_VALUE[66], RANK_BY_VALUE[21])
    assert advisor.compute_lie_probability(view) == pytest.approx(34 / 36)
    probabilities = [advisor.get_beat_probability(claim_value) for claim_value in (31, 65, 21)]
    assert probabilities == pytest.approx([34 / 36, 8 / 36, 0])


def test_a_casual_player_beats_the_azubi_about_two_times_in_three(advisor):
    rng = Random(1)
    wins = play_matches(
        [create_scripted_player(CASUAL, rng), create_player(advisor, Level.AZUBI)], 600, rng
    )
    assert fmean(wins) == pytest.approx(2 / 3, abs=0.06)
