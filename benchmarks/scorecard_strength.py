"""Win rates of the Wirt and the Azubi in simulated games of Kniffel and Knobel."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

import click

from benchmarks.simulation import Player, iterate_positions
from data.solver_cache import load_solution
from rules.games.base import Outcome
from rules.games.moves import Box, DieIndices, Move, Roll, Score
from rules.games.score_sheet import UPPER_BOXES
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard, Variant
from rules.wirt.advisor import Level, Solution
from rules.wirt.scorecard import ScorecardAdvisor
from rules.wirt.scorecard.holds import get_hold_space
from rules.wirt.scorecard.plan import TurnPlan
from rules.wirt.scorecard.planner import Planner

GAMES = 4000
PRIORITY_BOXES = (Box.FIVE_KIND, Box.LARGE_STRAIGHT, Box.FULL_HOUSE)
STRIKE_ORDER = (Box.ONES, Box.TWOS, Box.FIVE_KIND, Box.FOUR_KIND, Box.LARGE_STRAIGHT)


def choose_casual_move(view: Scorecard) -> Move:
    """Return a heuristic move that ignores the current scores."""
    if not view.throws:
        return Roll()
    scoring_boxes = [box for box in view.sheet.open_boxes if view.score_box(box)]
    if priority_box := next((box for box in PRIORITY_BOXES if box in scoring_boxes), None):
        return Score(priority_box)
    keep = _choose_casual_hold(view)
    if view.throws_left and len(keep) < view.dice_count:
        return Roll(keep)
    return Score(_choose_casual_box(view, scoring_boxes))


def _choose_casual_hold(view: Scorecard) -> DieIndices:
    """Hold four faces of an open straight, else the most frequent face, preferring open boxes."""
    faces, counts, open_boxes = view.faces, Counter(view.faces), view.sheet.open_boxes
    run = max(({low, low + 1, low + 2, low + 3} & set(faces) for low in (2, 3, 1)), key=len)
    straights = {Box.SMALL_STRAIGHT, Box.LARGE_STRAIGHT} & set(open_boxes)
    if straights and (len(run) == 4 or len(straights) == len(open_boxes)):
        keep = {faces.index(face) for face in run - {faces[i] for i in view.locked_indices}}
    else:
        target_face = max(counts, key=lambda f: (counts[f] + (UPPER_BOXES[f - 1] in open_boxes), f))
        keep = {i for i, face in enumerate(faces) if face == target_face}
    return tuple(sorted(keep | set(view.locked_indices)))


def _choose_casual_box(view: Scorecard, scoring_boxes: list[Box]) -> Box:
    """Choose the best matching box in `scoring_boxes`, else Chance, else one in `STRIKE_ORDER`."""
    upper_boxes = [
        box for face, box in enumerate(UPPER_BOXES, 1) if view.score_box(box) >= 3 * face
    ]
    lower_boxes = [box for box in scoring_boxes if box not in (*UPPER_BOXES, Box.CHANCE)]
    for boxes in (upper_boxes + lower_boxes, [Box.CHANCE]):
        if choice := [box for box in boxes if box in scoring_boxes]:
            return max(choice, key=view.score_box)
    strike_candidates = [box for box in STRIKE_ORDER if box in view.sheet.open_boxes]
    return (
        strike_candidates[0]
        if strike_candidates
        else max(view.sheet.open_boxes, key=view.score_box)
    )


def get_result(end: Scorecard) -> float:
    """Return 1, 0.5 or 0 for a win, draw or loss of seat 0."""
    return {Outcome.WIN: 1, Outcome.DRAW: 0.5, Outcome.LOSS: 0}[end.compute_standings()[0].outcome]


def compute_luck(game: list[Scorecard], planner: Planner) -> float:
    """Return the total change in seat 0's win probability that the throws of `game` caused.

    This is a control variate: its mean is 0 for any plan, so subtracting it adds no bias.
    """
    get_plan = lru_cache(1)(planner.create_win_plan)
    total = 0.0
    for before, after in pairwise(game):
        if after.throws:
            plan = get_plan(before.sheet, before.sheets[1 - before.current_seat])
            deviation = plan.get_best_move(after).value - _get_expected_value(
                plan, before, after.held_indices
            )
            total += -deviation if before.current_seat else deviation
    return total


def _get_expected_value(plan: TurnPlan, game: Scorecard, keep: DieIndices) -> float:
    dice = get_hold_space(game.dice_count)
    holds = (
        plan.hold_values[game.throws_left]
        if game.throws
        else dice.compute_expected_values(dice.compute_best_values(plan.hold_values[2].copy()))
    )
    return float(holds[dice.get_index(tuple(game.faces[i] for i in keep))])


def format_confidence_interval(samples: Iterable[float]) -> str:
    """Format the mean of `samples` with its 95 % confidence interval."""
    values = list(samples)
    return f"{fmean(values):6.2f} ± {1.96 * stdev(values) / sqrt(len(values)):.2f}"


def report_matches(variant: Variant, solution: Solution, games: int) -> Iterator[str]:
    advisor, planner = ScorecardAdvisor(variant, solution), Planner(variant, solution)
    rng = Random(1)
    players: dict[str, Player[Scorecard]] = {
        "Wirt": partial(advisor.choose_move, level=Level.WIRT, rng=rng),
        "Azubi": partial(advisor.choose_move, level=Level.AZUBI, rng=rng),
        "maximiser": lambda view: advisor.rank_moves(view)[0].move,
        "casual": choose_casual_move,
    }
    for first, second in ("Wirt", "maximiser"), ("casual", "Azubi"), ("casual", "Wirt"):
        wins, totals = [], []
        for number in range(games):
            start = Scorecard.create_initial(variant, 2, opener=number % 2)
            game = [start, *iterate_positions(start, (players[first], players[second]), rng)]
            # The control variate assumes strong play, so it is not applied to weak players.
            wins.append(
                100
                * (get_result(game[-1]) - (compute_luck(game, planner) if first == "Wirt" else 0))
            )
            totals.append([sheet.total for sheet in game[-1].sheets])
        own_mean, other_mean = (fmean(column) for column in zip(*totals, strict=True))
        yield (
            f"{first + ' against ' + second:24}{format_confidence_interval(wins)} %"
            f"   points {own_mean:.0f} : {other_mean:.0f}"
        )


def main(games: int = GAMES) -> None:
    for name, variant in ("Kniffel", KNIFFEL), ("Knobel", KNOBEL):
        with TemporaryDirectory() as directory:
            solution = load_solution(Path(directory), variant, lambda *_: None)
        click.echo(f"{name}: wins in {games} games, a draw as half, with 95 % intervals")
        for line in report_matches(variant, solution, games):
            click.echo(f"  {line}")


@click.command(help=__doc__)
@click.option("--games", default=GAMES, type=click.IntRange(2), help="For each pairing.")
def command(games: int) -> None:
    main(games)


if __name__ == "__main__":
    command()
