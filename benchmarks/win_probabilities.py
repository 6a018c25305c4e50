"""Calibration of the win probabilities in the review chart, in games between optimal players."""

from collections.abc import Iterator
from functools import partial
from math import hypot
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks.simulation import iterate_positions
from data import solver_cache
from rules.games import registry
from rules.games.base import Outcome
from rules.games.house_rules import HouseRules
from rules.games.registry import GameName
from rules.games.scorecard import Scorecard
from rules.wirt.advisor import Level
from rules.wirt.wirt import Wirt

GAMES = 5000
BUCKETS = (10, 30, 50, 70, 90)
BUCKET_RADIUS = 2.5
"""The maximum distance of a position's probability from its bucket, in percentage points."""
TABLES = {
    "Kniffel": (GameName.KNIFFEL, 2, None),
    "Knobel": (GameName.KNOBEL, 2, None),
    "Schocken": (GameName.SCHOCKEN, 2, None),
    "Kniffel, extra 100": (GameName.KNIFFEL, 2, HouseRules(extra_kniffel=100)),
    "Kniffel, 4 seats": (GameName.KNIFFEL, 4, None),
}
OUTCOME_VALUES = {Outcome.WIN: 1, Outcome.DRAW: 0.5, Outcome.LOSS: 0}


def get_win_probability(wirt: Wirt, game: Any) -> float:
    """Return the win probability of seat 0 that the chart shows between turns or rounds."""
    if not isinstance(game, Scorecard):
        return wirt.schocken_advisor.evaluate_position(game, 0)
    odds = wirt.get_odds(game.variant)
    return odds.compute_win_probability(
        game.sheets[0], odds.compute_opponent_field(game.sheets[1:])
    )


def iterate_forecasts(wirt: Wirt, table: str, games: int) -> Iterator[tuple[list[float], float]]:
    """Yield the predicted probabilities and the actual result of each of `games` games."""
    name, seats, house = TABLES[table]
    rng = Random(1)
    player = partial(wirt.choose_move, level=Level.WIRT, rng=rng)
    for number in range(games):
        first: Any = registry.create_initial_position(name, seats, number % seats, house)
        *played, end = iterate_positions(first, [player] * seats, rng)
        result = OUTCOME_VALUES[end.compute_standings()[0].outcome]
        boundaries = (game for game in played if not (game.throws or getattr(game, "attempts", ())))
        yield [get_win_probability(wirt, game) for game in boundaries], result


def measure_calibration(wirt: Wirt, table: str, games: int) -> dict[int, tuple[float, float]]:
    """Return by bucket the observed win percentage and its 95 % margin.

    The positions of one game share its result, so the standard error is clustered by game.
    """
    curves, results = zip(*iterate_forecasts(wirt, table, games), strict=True)
    calibration = {}
    for bucket in BUCKETS:
        counts = [sum(abs(100 * p - bucket) <= BUCKET_RADIUS for p in curve) for curve in curves]
        mean = fmean(results, counts)
        residuals = (count * (result - mean) for count, result in zip(counts, results, strict=True))
        calibration[bucket] = 100 * mean, 100 * 1.96 * hypot(*residuals) / sum(counts)
    return calibration


def main(games: int = GAMES) -> None:
    with TemporaryDirectory() as directory:
        wirt = Wirt(solver_cache.load_solutions(Path(directory), lambda *_: None))
        click.echo(
            f"{f'Won, in {games} games':22}" + "".join(f"{bucket:>11} %" for bucket in BUCKETS)
        )
        for table in TABLES:
            cells = measure_calibration(wirt, table, games).values()
            click.echo(
                f"{table:22}" + "".join(f"{mean:7.1f} ± {margin:3.1f}" for mean, margin in cells)
            )


@click.command(help=__doc__)
@click.option("--games", default=GAMES, type=click.IntRange(100), help="For each row.")
def command(games: int) -> None:
    main(games)


if __name__ == "__main__":
    command()
