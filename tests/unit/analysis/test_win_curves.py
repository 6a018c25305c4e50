"""Win curves, and the selection of notable rounds for a review."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.win_probabilities import measure_calibration
from rules.analysis.highlights import (
    find_best_bluff,
    find_deciding_rounds,
    find_final_lead_position,
)
from rules.analysis.scorecard_curve import (
    compute_scorecard_curve,
    replay_in_any_order,
    sort_into_turn_order,
)
from rules.analysis.win_curve import (
    Cause,
    compute_schocken_curve,
    find_turning_points,
    get_probability_change,
)
from rules.games import log, registry
from rules.games.house_rules import HouseRules, MaexchenRules
from rules.games.maexchen import Maexchen, MaexchenRound
from rules.games.moves import Believe, Claim, Leave, Lift, Roll
from rules.games.registry import GameName
from rules.games.score_sheet import Sheet
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from rules.wirt.advisor import Level

VALUE_BY_OUTCOME = {"win": 1, "draw": 0.5, "loss": 0}
VARIANTS = [KNIFFEL, KNOBEL, replace(KNIFFEL, extra_kniffel=100)]


def play_to_end(wirt, game, seed, azubi_seats=()):
    rng, steps = Random(seed), []
    while not game.is_over:
        level = Level.AZUBI if game.current_seat in azubi_seats else Level.WIRT
        move = wirt.choose_move(game.get_player_view(game.current_seat), level, rng)
        game, step = log.play_move(game, move, lambda _die_index: rng.randint(1, 6))
        steps.append(step)
    return game, steps


def compute_curve(wirt, first_position, steps, seat, target_total=0):
    if not isinstance(first_position, Scorecard):
        return list(
            compute_schocken_curve(
                wirt.schocken_advisor, first_position, log.replay_steps(first_position, steps), seat
            )
        )
    advisor = wirt.scorecard_advisors[first_position.variant]
    odds = wirt.get_odds(first_position.variant)
    replayed_steps = list(replay_in_any_order(first_position, steps))
    return list(
        compute_scorecard_curve(advisor, odds, first_position, replayed_steps, seat, target_total)
    )


@pytest.mark.parametrize(("variant", "seat_count"), list(zip(VARIANTS, [6, 2, 3], strict=True)))
def test_a_curve_starts_at_equal_probabilities_and_ends_at_the_result(wirt, variant, seat_count):
    first_position = Scorecard.create_initial(variant, seat_count, 1)
    last_position, steps = play_to_end(wirt, first_position, seat_count, azubi_seats=[0])
    for seat, standing in enumerate(last_position.compute_standings()):
        curve = compute_curve(wirt, first_position, steps, seat)
        assert curve[0].win_probability == pytest.approx(1 / seat_count, abs=0.01)
        assert curve[-1].win_probability == pytest.approx(
            VALUE_BY_OUTCOME[standing.outcome], abs=0.002
        )
        assert [point.number for point in curve] == sorted(point.number for point in curve)


@pytest.mark.parametrize("game_name", [GameName.KNIFFEL, GameName.KNOBEL, GameName.SCHOCKEN])
def test_a_mistake_lowers_the_players_curve_and_raises_the_opponents_equally(wirt, game_name):
    first_position = registry.create_initial_position(game_name, 2, 0, None)
    _last_position, steps = play_to_end(wirt, first_position, 1, azubi_seats=[0])
    player_curve, opponent_curve = (
        compute_curve(wirt, first_position, steps, seat) for seat in (0, 1)
    )
    mistake_indices = [
        index for index, point in enumerate(player_curve) if point.cause is Cause.MISTAKE
    ]
    assert {player_curve[index].mistake.step.seat for index in mistake_indices} == {0}
    changes = [get_probability_change(player_curve, index) for index in mistake_indices]
    assert max(changes) <= 0
    assert min(changes) < -0.01
    assert [1 - p.win_probability for p in opponent_curve] == pytest.approx(
        [p.win_probability for p in player_curve], abs=1e-4
    )


def test_the_turning_points_are_the_largest_changes_and_the_largest_mistake(wirt):
    first_position = registry.create_initial_position(GameName.SCHOCKEN, 2, 0, None)
    point = compute_curve(wirt, first_position, [], 0)[0]
    curve = [
        point._replace(win_probability=probability)
        for probability in (0.5, 0.9, 0.8, 0.2, 0.22, 0.5, 1)
    ]
    assert find_turning_points(curve) == [1, 3, 6]
    curve[2] = curve[2]._replace(mistake=object())
    assert find_turning_points(curve) == [1, 2, 3, 6]


@pytest.mark.parametrize("seat_count", [2, 5, 40])
def test_the_win_probabilities_of_all_seats_sum_to_one(wirt, seat_count):
    odds, first_position = wirt.get_odds(KNOBEL), Scorecard.create_initial(KNOBEL, seat_count, 0)
    replayed_steps = list(log.replay_steps(first_position, play_to_end(wirt, first_position, 2)[1]))
    for _before, _step, game in replayed_steps[:: len(replayed_steps) // 5]:
        sheets = game.sheets
        probabilities = [
            odds.compute_win_probability(
                sheet, odds.compute_opponent_field(sheets[:i] + sheets[i + 1 :])
            )
            for i, sheet in enumerate(sheets)
        ]
        assert sum(probabilities) == pytest.approx(1, abs=0.05)


def test_a_lead_beyond_the_maximum_deviation_does_not_wrap_around(wirt):
    odds = wirt.get_odds(VARIANTS[-1])
    leading_sheet, trailing_sheet = Sheet((0,) * 13, extra=700), Sheet((0,) * 13, extra=150)
    trailing_field = odds.compute_opponent_field([trailing_sheet])
    assert odds.compute_win_probability(leading_sheet, trailing_field) == pytest.approx(
        1, abs=0.001
    )
    leading_field = odds.compute_opponent_field([leading_sheet, leading_sheet])
    assert odds.compute_win_probability(trailing_sheet, leading_field) == pytest.approx(
        0, abs=0.001
    )


def test_a_simultaneous_log_is_sorted_into_turn_order(wirt):
    first_position = Scorecard.create_initial(KNIFFEL, 3, 0)
    _last_position, steps = play_to_end(wirt, first_position, 4)
    assert sort_into_turn_order(sorted(steps, key=lambda step: step.seat)) == steps


def test_a_single_seat_plays_against_the_target_total(wirt):
    first_position = Scorecard.create_initial(KNIFFEL, 1, 0)
    last_position, steps = play_to_end(wirt, first_position, 5)
    total = last_position.sheets[0].total
    winning_curve = compute_curve(wirt, first_position, steps, 0, total - 1)
    assert winning_curve[-1].win_probability == pytest.approx(1, abs=0.002)
    losing_curve = compute_curve(wirt, first_position, steps, 0, total + 1)
    assert losing_curve[-1].win_probability == pytest.approx(0, abs=0.002)


def test_a_departed_seat_is_not_an_opponent(wirt):
    first_position = Scorecard.create_initial(KNIFFEL, 3, 2)
    steps = [log.Step(2, Leave()), *play_to_end(wirt, first_position.remove_player(2), 6)[1]]
    curve = compute_curve(wirt, first_position, steps, 0)
    assert curve[1].win_probability == pytest.approx(0.5, abs=0.01)
    assert len(compute_curve(wirt, first_position, steps, 2)) == 1


def test_win_probabilities_are_calibrated(wirt):
    for predicted_percent, (actual_percent, _margin) in measure_calibration(
        wirt, "Schocken", 500
    ).items():
        assert actual_percent == pytest.approx(predicted_percent, abs=10)


def test_the_deciding_rounds_of_a_half_are_the_losers_costliest_and_the_last(wirt):
    first_position = registry.create_initial_position(GameName.SCHOCKEN, 4, 0, HouseRules())
    for seed in range(5):
        last_position, steps = play_to_end(wirt, first_position, seed)
        completed_rounds = (
            registry.get_completed_round(before, after)
            for before, _step, after in log.replay_steps(first_position, steps)
        )
        halves = list(find_deciding_rounds(filter(None, completed_rounds)))
        assert [{game_round.loser for game_round in half} for half in halves] == [
            {seat} for seat in last_position.lost_halves
        ]
        assert all(half[-1].ended_half for half in halves)
        assert all(half[0].deckel >= half[-1].deckel for half in halves)


def test_the_best_bluff_is_the_believed_lie_furthest_above_its_roll():
    first_position = Maexchen.create_initial(MaexchenRules(), 2, 0)
    steps = [
        *(log.Step(0, Roll(), (4, 1)), log.Step(0, Claim(42))),
        *(log.Step(1, Believe(), (3, 1)), log.Step(1, Claim(61))),
        *(log.Step(0, Believe(), (3, 1)), log.Step(0, Claim(66)), log.Step(1, Lift())),
    ]
    bluff = find_best_bluff(log.replay_steps(first_position, steps))
    assert bluff.claim.value == 61
    assert bluff.roll == 31
    assert bluff.believing_seat == 0
    assert find_best_bluff(log.replay_steps(first_position, steps[:2])) is None


def test_the_final_lead_starts_after_the_last_tie_or_deficit():
    first_position = Maexchen.create_initial(MaexchenRules(), 2, 0)
    lives = [(5, 4), (4, 4), (3, 4), (3, 3), (3, 2), (3, 1), (2, 1), (2, 0)]
    *earlier_positions, final_position = [
        replace(first_position, lives=seat_lives) for seat_lives in lives
    ]
    final_position = replace(
        final_position, to_move=None, last=MaexchenRound(8, (), loser=1, knocked_out=True)
    )
    assert find_final_lead_position([*earlier_positions, final_position]).lives == (3, 2)
