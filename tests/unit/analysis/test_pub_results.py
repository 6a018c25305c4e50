from functools import reduce
from random import Random

import pytest

from rules.analysis.pub_results import PubResult, compute_pub_results
from rules.games import log
from rules.games.moves import Leave, Roll, Stop
from rules.games.pub_schocken import PubSchocken


def compute_results(first_position, steps):
    return compute_pub_results(first_position, steps, reduce(log.apply_step, steps, first_position))


def build_log(first_position, *rounds):
    """Return the log of `rounds`: each has a one-throw hand per seat, or "-" if it sits out."""
    game, steps = first_position, []
    for round_index, hands in enumerate(rounds):
        while game.rounds_played == round_index:
            faces = () if game.throws else tuple(map(int, hands.split()[game.current_seat]))
            steps.append(log.Step(game.current_seat, Roll() if faces else Stop(), faces))
            game = log.apply_step(game, steps[-1])
    return steps


def test_the_losers_of_halves_are_last_and_the_rest_rank_by_deckel_taken():
    first_position = PubSchocken.create_initial(5, 0)
    steps = build_log(
        first_position,
        "115 322 653 653 653",
        "111 111 322 653 653",
        "653 653 653 322 111",
        "- - 322 111 -",
    )
    assert compute_results(first_position, steps) == [
        PubResult(place=1, lost_half_count=0, schock_aus_count=1, deckel_taken=0),
        PubResult(place=3, lost_half_count=0, schock_aus_count=1, deckel_taken=5),
        PubResult(place=5, lost_half_count=2, schock_aus_count=0, deckel_taken=26),
        PubResult(place=4, lost_half_count=1, schock_aus_count=1, deckel_taken=13),
        PubResult(place=1, lost_half_count=0, schock_aus_count=1, deckel_taken=0),
    ]


def test_a_seat_that_ended_the_game_by_leaving_is_last():
    first_position = PubSchocken.create_initial(3, 0)
    steps = [*build_log(first_position, "111 322 653"), log.Step(0, Leave())]
    assert [result.place for result in compute_results(first_position, steps)] == [3, 2, 1]


@pytest.mark.parametrize("seat_count", range(2, 9))
def test_the_results_of_a_random_game_are_consistent(seat_count):
    rng, steps = Random(seat_count), []
    first_position = game = PubSchocken.create_initial(seat_count, 0)
    while not game.is_over:
        game, step = log.play_move(
            game, rng.choice(game.get_legal_moves()), lambda _index: rng.randint(1, 6)
        )
        steps.append(step)
    results = compute_results(first_position, steps)
    assert results[game.loser][:2] == (seat_count, 2)
    other_results = sorted(results)[:-1]
    assert other_results == sorted(
        other_results, key=lambda result: (result.lost_half_count, result.place)
    )
    assert sum(result.lost_half_count for result in other_results) <= 1
    assert all(result.deckel_taken >= 13 * result.lost_half_count for result in results)
