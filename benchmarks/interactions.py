"""Interaction cost and scaling of the bot process, measured on the fake Discord server."""

import asyncio
from collections.abc import Sequence

import click

from benchmarks import interactions_concurrency, interactions_cpu, interactions_scaling
from rules.games.registry import GameName

GAMES = [game.value for game in GameName]
PARTS = {
    "cpu": interactions_cpu.measure_sequential_cpu,
    "busy": interactions_cpu.measure_max_throughput,
    "load": interactions_cpu.measure_steady_load,
    "live": interactions_scaling.measure_table_memory,
    "growth": interactions_scaling.measure_memory_growth,
    "stored": interactions_scaling.measure_stored_tables,
    "disk": interactions_scaling.measure_row_sizes,
    "start": interactions_scaling.measure_startup,
    "servers": interactions_scaling.measure_many_servers,
    "chat": interactions_concurrency.measure_chat_load,
    "together": interactions_concurrency.measure_simultaneous_game,
}


def main(parts: Sequence[str] = (), games: Sequence[str] = (), quick: bool = False) -> None:
    for name in parts or PARTS:
        asyncio.run(PARTS[name](games or GAMES, quick))


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--game", "games", multiple=True, type=click.Choice(GAMES), help="Only this game.")
@click.option("--quick", is_flag=True, help="Smaller numbers, for a first look.")
def command(parts: Sequence[str], games: Sequence[str], quick: bool) -> None:
    main(parts, games, quick)


if __name__ == "__main__":
    command()
