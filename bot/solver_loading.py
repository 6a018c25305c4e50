"""Loading the Wirt's solutions, with progress output while they are computed."""

from collections.abc import Callable

import click

from bot.data_dir import translate_startup_errors
from bot.settings import Settings
from data import solver_cache
from rules.games.registry import get_game_name
from rules.games.scorecard import Variant
from rules.wirt.wirt import Wirt


def load_wirt(settings: Settings, is_cancelled: Callable[[], bool] | None = None) -> Wirt:
    with translate_startup_errors(settings.data_dir):
        return Wirt(
            solver_cache.load_solutions(settings.solutions_dir, ProgressPrinter(), is_cancelled)
        )


def format_variant_name(variant: Variant) -> str:
    name = get_game_name(variant).title()
    return f"{name}, extra Kniffel {variant.extra_kniffel}" if variant.extra_kniffel else name


class ProgressPrinter:
    """Prints one line per 25% of progress, which suits both a log and a terminal."""

    def __init__(self) -> None:
        self._printed_quarters: set[tuple[Variant, int]] = set()

    def __call__(self, variant: Variant, fraction: float) -> None:
        quarter = int(4 * fraction)
        if (variant, quarter) not in self._printed_quarters:
            self._printed_quarters.add((variant, quarter))
            click.echo(f"Solving {format_variant_name(variant)}: {25 * quarter}%", err=True)
