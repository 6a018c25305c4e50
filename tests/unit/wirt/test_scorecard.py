"""The coach's values, compared with published figures, another solver and the rules engine."""

import json
from pathlib import Path
from random import Random

import pytest
import yatzy_solver
from msgspec.structs import replace

from benchmarks.simulation import iterate_positions
from bot.cli.advise import build_position, build_sheet
from data.files import write_atomically
from rules.games.moves import Box, Roll, Score
from rules.games.score_sheet import BOXES, Sheet
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from rules.games.throwing import Throw
from rules.wirt.scorecard import ScorecardAdvisor
from rules.wirt.solvable import VARIANTS, get_variant_key

EXTRA_50, EXTRA_100 = (replace(KNIFFEL, extra_kniffel=extra) for extra in (50, 100))
POSITIONS = json.loads(Path(__file__).with_name("positions.json").read_text())
"""Positions with their two best moves, computed by independent reference solvers."""


def describe_move(view, move):
    if isinstance(move, Score):
        return {"score": move.box}
    return {"hold": sorted(view.faces[i] for i in move.held_indices)}


@pytest.mark.parametrize(
    ("variant", "expected_score"),
    [(KNIFFEL, 245.870775), (KNOBEL, 320.636015), (EXTRA_100, 254.589610)],
)
def test_the_optimal_expected_score_matches_the_reference(solutions, variant, expected_score):
    coach = ScorecardAdvisor(variant, solutions[variant])
    first_position = Scorecard.create_initial(variant, 2, 0)
    assert f"{coach.evaluate_position(first_position, 0):.4f}" == f"{expected_score:.4f}"
    assert coach.rank_moves(first_position) == [
        (Roll(), coach.evaluate_position(first_position, 1))
    ]


@pytest.mark.parametrize("variant", [KNIFFEL, KNOBEL], ids=get_variant_key)
def test_the_two_best_moves_match_the_reference_positions(solutions, variant):
    coach = ScorecardAdvisor(variant, solutions[variant])
    for reference in POSITIONS[get_variant_key(variant)]:
        sheet = build_sheet(variant, set(map(Box, reference["open"])), reference["upper"])
        dice, locked = tuple(reference["dice"]), tuple(reference["locked"])
        view = build_position(variant, sheet, dice, locked, reference["throws_left"])
        ranking = [
            describe_move(view, move) | {"value": pytest.approx(value, abs=1e-3)}
            for move, value in coach.rank_moves(view)
        ]
        assert ranking[0] == reference["best"]
        assert ranking[1]["value"] == reference["second"]["value"]
        assert reference["second"] in ranking


def sample_view(variant, rng):
    def sample_faces():
        faces = rng.choices(range(1, 7), k=rng.randint(1, 6))
        return tuple(rng.choices(faces, k=variant.dice_count))

    sheet = Sheet()
    for box in rng.sample(BOXES, rng.randrange(len(BOXES))):
        sheet = sheet.fill_box(box, variant.score_box(sheet, box, sample_faces()))
    return build_position(variant, sheet, sample_faces(), (), rng.randrange(3))


@pytest.fixture
def peer(pytestconfig):
    """The other solver. Its table takes seconds to build, so pytest keeps it between runs."""
    variant = yatzy_solver.Variant("american+no-bonus")
    path = pytestconfig.cache.mkdir("yatzy-solver") / yatzy_solver.__version__
    if not path.exists():
        with write_atomically(path) as staged_path:
            yatzy_solver.Solver.build_table(variant, str(staged_path))
    return yatzy_solver.Solver.load(str(path), variant)


def test_every_move_value_matches_yatzy_solver_in_1000_positions(solutions, peer):
    coach, rng = ScorecardAdvisor(KNIFFEL, solutions[KNIFFEL]), Random(1)

    def get_peer_box_name(box):
        return box.replace("_kind", "_of_a_kind")

    def format_peer_action(view, move):
        if isinstance(move, Score):
            return f"score {get_peer_box_name(move.box)}"
        return f"keep {' '.join(map(str, describe_move(view, move)['hold'])) or '-'}"

    for _ in range(1000):
        view = sample_view(KNIFFEL, rng)
        filled = ",".join(get_peer_box_name(box) for box in BOXES if view.sheet[box] is not None)
        expected_values = peer.option_values(
            f"dice {' '.join(map(str, sorted(view.faces)))} | rolls {view.throws_left}"
            f" | upper {min(view.sheet.upper_total, 63)} | filled {filled or '-'}"
        )
        actual_values = {
            format_peer_action(view, move): value for move, value in coach.rank_moves(view)
        }
        assert actual_values == pytest.approx(dict(expected_values), abs=1e-3)


@pytest.mark.parametrize("variant", VARIANTS, ids=get_variant_key)
def test_a_score_moves_value_is_its_points_plus_the_successors_value(solutions, variant):
    coach, rng = ScorecardAdvisor(variant, solutions[variant]), Random(2)
    for _ in range(300):
        view = sample_view(variant, rng)
        for move, value in coach.rank_moves(view):
            if isinstance(move, Score):
                after = view.apply_move(move, None)
                points = after.sheets[0].total - view.sheet.total
                assert value == pytest.approx(points + coach.evaluate_position(after, 0))


@pytest.mark.parametrize("variant", VARIANTS, ids=get_variant_key)
def test_the_ranking_has_each_legal_move_once_and_matches_the_value(solutions, variant):
    coach, rng = ScorecardAdvisor(variant, solutions[variant]), Random(4)
    players = [lambda view: rng.choice(view.get_legal_moves())] * 2
    *running_positions, last_position = iterate_positions(
        Scorecard.create_initial(variant, 2, 0), players, rng
    )
    for view in running_positions:
        moves, values = zip(*coach.rank_moves(view), strict=True)
        assert set(moves) <= set(view.get_legal_moves())
        legal_moves = {str(describe_move(view, move)) for move in view.get_legal_moves()}
        assert sorted(str(describe_move(view, move)) for move in moves) == sorted(legal_moves)
        assert coach.evaluate_position(view, view.current_seat) == values[0] == max(values)
    assert (
        coach.evaluate_position(last_position, 0) == coach.evaluate_position(last_position, 1) == 0
    )


def test_among_equal_faces_the_held_die_stays_held(solutions):
    sheet = build_sheet(KNIFFEL, {Box.LARGE_STRAIGHT}, 0)
    view = build_position(KNIFFEL, sheet, (2, 3, 4, 5, 2), (), 1)
    view = replace(view, throws=(view.throws[0], Throw(view.faces, held_indices=(2, 4))))
    coach = ScorecardAdvisor(KNIFFEL, solutions[KNIFFEL])
    assert coach.rank_moves(view)[0].move == Roll((1, 2, 3, 4))


def test_an_unreachable_sheet_raises_value_error(solutions):
    view = replace(
        Scorecard.create_initial(KNIFFEL, 1, 0), sheets=(Sheet().fill_box(Box.SIXES, 7),)
    )
    with pytest.raises(ValueError, match="cannot add up to 7"):
        ScorecardAdvisor(KNIFFEL, solutions[KNIFFEL]).evaluate_position(view, 0)
