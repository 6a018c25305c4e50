"""Single-threaded CPU time of the Kniffel and Knobel solver, compared with yatzy-solver."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import yatzy_solver  # type: ignore[import-untyped]

from benchmarks.simulation import iterate_positions
from data import solver_cache
from rules.games.moves import Move
from rules.games.score_sheet import BOXES
from rules.games.scorecard import KNIFFEL, Scorecard, Variant
from rules.wirt.advisor import Level, Solution
from rules.wirt.scorecard import ScorecardAdvisor
from rules.wirt.scorecard.solver import compute_expected_scores
from rules.wirt.scorecard.states import StateSpace
from rules.wirt.solvable import get_variant_key, solve_variant

REPEATS = 3
COMPARISON_RUNS = 7
GAMES = 100


def measure_seconds(
    operation: Callable[[], object], clock: Callable[[], float] = process_time
) -> float:
    start = clock()
    operation()
    return clock() - start


def measure_min_seconds(operation: Callable[[], object]) -> float:
    return min(measure_seconds(operation) for _ in range(REPEATS))


def solve_expected_scores(variant: Variant) -> None:
    """Run only the solver stage that yatzy-solver also implements."""
    compute_expected_scores(variant, StateSpace.from_variant(variant), lambda _done: None)


def measure_speedup() -> float:
    """Return yatzy-solver's time divided by the mean of our runs before and after it."""
    ours = partial(solve_expected_scores, KNIFFEL)
    peer = partial(yatzy_solver.Solver.build, yatzy_solver.Variant("american+no-bonus"))
    before, theirs, after = map(measure_seconds, (ours, peer, ours))
    return 2 * theirs / (before + after)


def measure_turn_seconds(variant: Variant, solution: Solution) -> float:
    """Return the Wirt's mean decision time per turn in self-play."""
    advisor, rng = ScorecardAdvisor(variant, solution), Random(1)

    def choose_move(view: Scorecard) -> Move:
        return advisor.choose_move(view, Level.WIRT, rng)

    start = Scorecard.create_initial(variant, 2, 0)
    views = [
        view
        for _ in range(GAMES)
        for view in (start, *iterate_positions(start, (choose_move, choose_move), rng))
        if not view.is_over
    ]
    return measure_min_seconds(lambda: list(map(choose_move, views))) / (
        GAMES * start.seat_count * len(BOXES)
    )


def main() -> None:
    ratios = sorted(measure_speedup() for _ in range(COMPARISON_RUNS))
    print(
        f"Kniffel's best score: {median(ratios):.1f} times as fast as yatzy-solver "
        f"({ratios[0]:.1f} to {ratios[-1]:.1f} in {COMPARISON_RUNS} turns)"
    )

    with TemporaryDirectory() as directory:
        load = partial(solver_cache.load_solutions, Path(directory), lambda *_: None)
        first, later = measure_seconds(load, perf_counter), measure_seconds(load, perf_counter)
        solved = load()
    print(f"All variants, wall time: first start {first:.1f} s, later start {later:.2f} s\n")

    print(f"{'':18}{'best score':>11}{'all tables':>12}{'size':>10}{'turn':>10}")
    for variant, solution in solved.items():
        score_seconds = measure_min_seconds(partial(solve_expected_scores, variant))
        total_seconds = measure_seconds(partial(solve_variant, variant, lambda _done: None))
        megabytes = sum(table.nbytes for table in solution.values()) / 1e6
        print(
            f"{get_variant_key(variant):18}{score_seconds:9.2f} s{total_seconds:10.2f} s"
            f"{megabytes:7.1f} MB{1e3 * measure_turn_seconds(variant, solution):7.2f} ms"
        )


if __name__ == "__main__":
    main()
