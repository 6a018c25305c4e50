"""Invariants of every game, for every seat count and combination of house rules."""

from itertools import product
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from rules.games import log, registry
from rules.games.base import HIDDEN, Outcome
from rules.games.house_rules import HouseRules, MaexchenRules, PubRules
from rules.games.maexchen import ROLL_VALUES, Maexchen
from rules.games.moves import (
    Believe,
    Box,
    Claim,
    GiveUp,
    IllegalMoveError,
    Leave,
    Lift,
    Pass,
    Reroll,
    Roll,
    Score,
    Stop,
    TurnSixes,
)
from rules.games.pub_schocken import PubSchocken
from rules.games.registry import AnyGame, GameName
from rules.games.schocken import Schocken

BOOLEANS = (False, True)
HOUSE_RULES_BY_GAME = {
    GameName.KNIFFEL: [HouseRules(extra_kniffel=points) for points in (50, 100)],
    GameName.SCHOCKEN: [
        HouseRules(schocken=PubRules(*flags)) for flags in product(BOOLEANS, repeat=2)
    ],
    GameName.MAEXCHEN: [
        *(HouseRules(maexchen=MaexchenRules(*flags)) for flags in product(BOOLEANS, repeat=3)),
        HouseRules(maexchen=MaexchenRules(three_lives=True)),
    ],
}
CONFIGURATIONS = [
    (game_name, seat_count, house_rules)
    for game_name in GameName
    for seat_count in range(2, registry.GAME_TYPES[game_name].max_seats + 1)
    for house_rules in (None, *HOUSE_RULES_BY_GAME.get(game_name, ()))
]
SAMPLE_HOLDS = [
    (),
    (0,),
    (0, 1),
    (1, 2),
    (0, 1, 2),
    (0, 1, 2, 3, 4),
    (0, 1, 2, 3, 4, 5),
    (6,),
    (1, 0),
    (0, 0),
]
SAMPLE_MOVES = [
    *(move_type(held_indices) for move_type in (Roll, TurnSixes) for held_indices in SAMPLE_HOLDS),
    *map(Score, Box),
    *map(Claim, (*ROLL_VALUES, 12, 99)),
    *(Stop(), Believe(), Lift(), Pass(), Reroll(), GiveUp()),
]


@pytest.mark.parametrize(("game_name", "seat_count", "house_rules"), CONFIGURATIONS)
def test_a_random_game_preserves_the_invariants(game_name, seat_count, house_rules):
    rng = Random(f"{game_name} {seat_count} {house_rules}")
    has_departures = rng.choice(BOOLEANS)
    first_position = game = registry.create_initial_position(
        game_name, seat_count, rng.randrange(seat_count), house_rules
    )
    steps = []
    while not game.is_over:
        assert len(steps) < 10_000
        legal_moves = game.get_legal_moves()
        assert game.current_seat not in game.departed_seats
        assert game.get_player_view(game.current_seat).get_legal_moves() == legal_moves
        assert_illegal_moves_raise(game, legal_moves, rng)
        if has_departures and rng.random() < 0.02:
            step = log.Step(
                rng.choice([seat for seat in range(seat_count) if seat not in game.departed_seats]),
                Leave(),
            )
            game = game.remove_player(step.seat)
        else:
            game, step = log.play_move(game, rng.choice(legal_moves), lambda _: rng.randint(1, 6))
        steps.append(step)
        assert msgspec.json.decode(msgspec.json.encode(game), type=AnyGame) == game
        assert_views_hide_secrets(game)
        if isinstance(game, Schocken):
            assert min(game.middle_deckel, *game.deckel) >= 0

    assert game.get_legal_moves() == []
    decoded_steps = msgspec.json.decode(msgspec.json.encode(steps), type=list[log.Step])
    positions = [after for _before, _step, after in log.replay_steps(first_position, decoded_steps)]
    assert positions[-1] == game
    outcomes = [standing.outcome for standing in game.compute_standings()]
    assert all(outcomes[seat] is Outcome.LOSS for seat in game.departed_seats)
    assert outcomes.count(Outcome.WIN) == (0 if Outcome.DRAW in outcomes else 1)


def assert_illegal_moves_raise(game, legal_moves, rng):
    for move in rng.sample(SAMPLE_MOVES, 4):
        if move not in legal_moves:
            with pytest.raises(IllegalMoveError):
                game.apply_move(move, lambda _: 1)


def assert_views_hide_secrets(game):
    """Assert that no seat's view of `game` depends on values that are hidden from it."""
    if isinstance(game, Maexchen) and not game.is_over:
        altered_game = replace(
            game, cup=66 if game.cup != 66 else 31, bluffs=(9,) * game.seat_count
        )
        for seat in (None, *range(game.seat_count)):
            if seat is None or seat != game.viewing_seat:
                assert game.get_player_view(seat) == altered_game.get_player_view(seat)
    if isinstance(game, PubSchocken) and game.attempts:
        throw_limit = len(game.attempts[0].throws)
        for index, attempt in enumerate(game.get_player_view(game.attempts[-1].seat).attempts):
            last_throw = attempt.throws[-1]
            is_hidden = len(attempt.throws) == (throw_limit if index else 3)
            hidden_indices = [i for i, face in enumerate(last_throw.faces) if face == HIDDEN]
            assert hidden_indices == [
                i for i in range(3) if is_hidden and i not in last_throw.held_indices
            ]
