"""Clicks per game of an optimal player, with and without the 📌 hold suggestions."""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.scorecard_strength import format_confidence_interval
from benchmarks.simulation import Player, iterate_positions
from data.solver_cache import load_solution
from rules.games import hold_suggestions
from rules.games.base import Faces
from rules.games.box_confirmation import can_improve_box
from rules.games.moves import Move, Roll, Score, TurnSixes
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Schocken
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from rules.games.throwing import ThrowingGame, get_held_faces
from rules.wirt.advisor import Coach, Level
from rules.wirt.schocken.advisor import SchockenAdvisor
from rules.wirt.schocken.pub_advisor import PubSchockenAdvisor
from rules.wirt.scorecard import ScorecardAdvisor

GAMES = 1000
PUB_SEATS = 4
SCHOCKEN_GAMES_PER_GAME = 6
"""The length of a Schocken game has a much higher variance."""


class ClickCounts(NamedTuple):
    without_suggestions: int
    with_suggestions: int
    moves: int
    """The lower bound for the number of clicks."""


def count_clicks[G: ThrowingGame](
    start: G,
    choose_move: Player[G],
    suggest_holds: Callable[[G], list[Faces]],
    rng: Random,
    seats: Container[int] = (0,),
) -> ClickCounts:
    """Count the clicks of `seats` in one game in which all seats use `choose_move`."""
    without_suggestions = with_suggestions = moves = 0
    for view, _after in pairwise(
        [start, *iterate_positions(start, [choose_move] * start.seat_count, rng)]
    ):
        if view.current_seat not in seats or view.automatic_move:
            continue
        move, extra_clicks, is_suggested = (
            choose_move(view.get_player_view(view.current_seat)),
            0,
            False,
        )
        if isinstance(view, Scorecard) and isinstance(move, Score):
            extra_clicks = int(can_improve_box(view, move.box))
        elif isinstance(view, PubSchocken) and isinstance(move, TurnSixes):
            held_by_rule = view.build_turn_sixes_move(view.held_indices).held_indices
            extra_clicks = len(move.held_indices) - len(held_by_rule)
        elif isinstance(move, Roll):
            target_faces = get_held_faces(view.faces, move.held_indices)
            to_hold, held = (
                Counter(target_faces),
                Counter(get_held_faces(view.faces, view.held_indices)),
            )
            extra_clicks = (to_hold - held).total() + (held - to_hold).total()
            is_suggested = target_faces in suggest_holds(view)
        moves += 1
        without_suggestions += 1 + extra_clicks
        with_suggestions += 1 if is_suggested else 1 + extra_clicks
    return ClickCounts(without_suggestions, with_suggestions, moves)


def choose_best_move[G: ThrowingGame](coach: Coach[G], view: G) -> Move:
    return coach.rank_moves(view)[0].move


def _simulate_games(games: int) -> Iterator[tuple[str, list[ClickCounts]]]:
    rng = Random(7)
    for name, variant in ("Kniffel", KNIFFEL), ("Knobel", KNOBEL):
        with TemporaryDirectory() as directory:
            coach = ScorecardAdvisor(
                variant, load_solution(Path(directory), variant, lambda *_: None)
            )
        count_solo_game = partial(
            count_clicks,
            Scorecard.create_initial(variant, 1, 0),
            partial(choose_best_move, coach),
            hold_suggestions.suggest_scorecard_holds,
        )
        yield name, [count_solo_game(rng) for _ in range(games)]
    wirt = SchockenAdvisor()
    starts = (
        Schocken.create_initial(2, number % 2) for number in range(SCHOCKEN_GAMES_PER_GAME * games)
    )
    yield (
        "Schocken",
        [
            count_clicks(
                start,
                partial(choose_best_move, wirt),
                hold_suggestions.suggest_schocken_holds,
                rng,
            )
            for start in starts
        ],
    )
    count_pub_game = partial(
        count_clicks,
        PubSchocken.create_initial(PUB_SEATS, 0),
        partial(PubSchockenAdvisor().choose_move, level=Level.WIRT, rng=rng),
        hold_suggestions.suggest_schocken_holds,
    )
    yield "Pub, four", [count_pub_game(rng, range(PUB_SEATS)) for _ in range(games)]


def main(games: int = GAMES) -> None:
    click.echo("Clicks in a game: the mean, with its 95 % interval")
    click.echo(f"{'':10}{'die by die':>15}{'with 📌':>14}{'moves':>15}")
    for name, counts in _simulate_games(games):
        columns = (
            f"{format_confidence_interval(column):>15}" for column in zip(*counts, strict=True)
        )
        click.echo(f"{name:10}{''.join(columns)}  in {len(counts):,} games")


@click.command(help=__doc__)
@click.option("--games", default=GAMES, type=click.IntRange(2), help="Of each but Schocken.")
def command(games: int) -> None:
    main(games)


if __name__ == "__main__":
    command()
