"""Simulation of complete games between players that receive only their own seat's view."""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from random import Random
from time import process_time

from rules.games.base import Game
from rules.games.moves import Move

type Player[G: Game] = Callable[[G], Move]


def iterate_positions[G: Game](game: G, players: Sequence[Player[G]], rng: Random) -> Iterator[G]:
    """Yield the position after each move until `game` ends."""
    while not game.is_over:
        move = players[game.current_seat](game.get_player_view(game.current_seat))
        game = game.apply_move(move, lambda _position: rng.randint(1, 6))
        yield game


def play_game[G: Game](game: G, players: Sequence[Player[G]], rng: Random) -> G:
    *_, end = iterate_positions(game, players, rng)
    return end


def format_proportion(results: Sequence[bool]) -> str:
    """Format the proportion of true `results` with its 95 % confidence interval."""
    mean = sum(results) / len(results)
    margin = 1.96 * sqrt(mean * (1 - mean) / len(results))
    return f"{100 * mean:.1f} ± {100 * margin:.1f} % of {len(results):,}"


class TimedPlayer[G: Game]:
    """Wraps a player and records the CPU time of each decision."""

    def __init__(self, player: Player[G]) -> None:
        self._player = player
        self._seconds: list[float] = []

    def __call__(self, view: G) -> Move:
        start = process_time()
        move = self._player(view)
        self._seconds.append(process_time() - start)
        return move

    def __str__(self) -> str:
        mean = sum(self._seconds) / len(self._seconds)
        return f"{1e6 * mean:.0f} µs a decision, at most {1e3 * max(self._seconds):.1f} ms"
