from random import Random

import pytest

from rules.analysis.review import (
    Decision,
    Review,
    WinCause,
    evaluate_decision,
    find_win_cause,
    review_game,
)
from rules.games import log, registry
from rules.games.house_rules import HouseRules
from rules.games.moves import Leave
from rules.games.registry import GameName
from rules.games.schocken import Schocken
from rules.wirt.advisor import Level

GAMES = [
    (GameName.KNIFFEL, None),
    (GameName.KNIFFEL, HouseRules(extra_kniffel=100)),
    (GameName.KNOBEL, None),
    (GameName.SCHOCKEN, None),
]


def play_randomly_against_wirt(wirt, first_position, seed):
    rng, game, steps = Random(seed), first_position, []
    while not game.is_over:
        move = (
            wirt.choose_move(game, Level.WIRT, rng)
            if game.current_seat
            else rng.choice(game.get_legal_moves())
        )
        # Biased dice produce the Kniffel, jokers and bonuses that are rare with fair dice.
        game, step = log.play_move(
            game, move, lambda _: rng.choice((1, 2, 3, 4, 5, *[6] * (1 + 8 * seed)))
        )
        steps.append(step)
    return game, steps


def sum_luck_and_decisions(coach, replayed_steps, seat):
    """Return the total change in value for `seat` from decisions and from throws."""
    total = 0
    for before, step, after in replayed_steps:
        if step.seat == seat or isinstance(before, Schocken):
            decision = evaluate_decision(coach, before, step)
            decision_change = (decision.cost if decision else 0) * (-1 if step.seat == seat else 1)
            luck_change = (
                coach.evaluate_position(after, seat)
                - coach.evaluate_position(before, seat)
                - decision_change
                if step.faces
                else 0
            )
            total += luck_change + decision_change
    return total


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("game_name", "house_rules"), GAMES)
def test_expectation_plus_luck_and_decisions_equals_the_result(wirt, game_name, house_rules, seed):
    first_position = registry.create_initial_position(game_name, 2, seed % 2, house_rules)
    last_position, steps = play_randomly_against_wirt(wirt, first_position, seed)
    replayed_steps = list(log.replay_steps(first_position, steps))
    for seat, standing in enumerate(last_position.compute_standings()):
        review = review_game(
            wirt.get_coach(first_position), first_position, replayed_steps, seat, is_suboptimal
        )
        result = (
            int(standing.outcome == "win") if game_name is GameName.SCHOCKEN else standing.points
        )
        assert review.result == pytest.approx(result)
        change = sum_luck_and_decisions(wirt.get_coach(first_position), replayed_steps, seat)
        assert review.expectation + change == pytest.approx(result, abs=0.01)
        assert sum(decision.cost for decision in review.decisions) > 0 or seat == 1


@pytest.mark.parametrize(("game_name", "house_rules"), GAMES)
def test_a_review_ends_where_the_player_left(wirt, game_name, house_rules):
    first_position = registry.create_initial_position(game_name, 2, 0, house_rules)
    _last_position, steps = play_randomly_against_wirt(wirt, first_position, 0)
    replayed_steps = list(log.replay_steps(first_position, [*steps[:9], log.Step(0, Leave())]))
    review = review_game(
        wirt.get_coach(first_position), first_position, replayed_steps, 0, is_suboptimal
    )
    change = sum_luck_and_decisions(wirt.get_coach(first_position), replayed_steps[:-1], 0)
    assert review.expectation + change == pytest.approx(review.result, abs=0.01)


def is_suboptimal(decision):
    return not decision.was_best


def build_review(expectation, result, mistake_cost=0, gamble_cost=0):
    mistake, gamble = (
        Decision(None, None, None, cost, False) for cost in (mistake_cost, gamble_cost)
    )
    return Review([mistake, gamble], [mistake], expectation, result)


@pytest.mark.parametrize(
    ("winner", "loser", "is_duel", "expected"),
    [
        ((245, 280), (245, 230, 5), False, WinCause.LUCK),
        ((245, 280, 60), (245, 230), False, WinCause.LUCK),
        ((245, 280), (245, 230, 45), False, WinCause.PLAY),
        ((245, 280), (245, 230, 24), False, WinCause.LUCK_AND_PLAY),
        ((245, 280), (245, 275, 0, 9), False, WinCause.GAMBLE),
        ((0.5, 1), (0.5, 0, 0.1), True, WinCause.LUCK),
        ((0.5, 1), (0.5, 0, 0.4), True, WinCause.PLAY),
    ],
)
def test_the_win_cause_is_the_largest_part_of_the_lead(winner, loser, is_duel, expected):
    assert find_win_cause(build_review(*winner), build_review(*loser), is_duel=is_duel) is expected
