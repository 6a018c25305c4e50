from itertools import islice
from random import Random

import pytest

from benchmarks.simulation import iterate_positions
from rules.analysis.luck import measure_luck
from rules.games.log import play_move
from rules.games.moves import Roll
from rules.games.scorecard import Scorecard
from rules.wirt.solvable import VARIANTS, get_variant_key
from tests.support.enumeration import enumerate_throws


@pytest.mark.parametrize("variant", VARIANTS, ids=get_variant_key)
def test_the_luck_of_any_roll_has_mean_zero_and_the_reported_variance(wirt, variant):
    rng, advisor = Random(1), wirt.scorecard_advisors[variant]

    def choose_roll(view):
        moves = view.get_legal_moves()
        return rng.choice([move for move in moves if isinstance(move, Roll)] or moves)

    positions = iterate_positions(Scorecard.create_initial(variant, 1, 0), [choose_roll], rng)
    for game in islice(positions, 0, None, 5):
        if game.is_over or not game.throws_left:
            continue
        roll, mean, variance = choose_roll(game), 0, 0
        roll_values = []
        for faces, probability in enumerate_throws(variant.dice_count - len(roll.held_indices)):
            remaining_faces = list(faces)
            after, step = play_move(game, roll, lambda _index, rest=remaining_faces: rest.pop())
            luck = measure_luck(wirt, game, step)
            expected_value = advisor.evaluate_position(after, 0)
            roll_values.append(expected_value - luck.points)
            mean += probability * luck.points
            variance += probability * luck.points**2
        assert max(roll_values) == pytest.approx(min(roll_values))
        assert mean == pytest.approx(0, abs=1e-3)
        assert variance == pytest.approx(luck.variance, abs=0.05)
