"""The variants that are solved ahead of play, because solving them takes seconds."""

from pathlib import Path

from msgspec.structs import replace

from rules.games.house_rules import EXTRA_KNIFFEL_POINTS
from rules.games.registry import get_game_name
from rules.games.scorecard import KNIFFEL, KNOBEL, Variant
from rules.wirt.advisor import ProgressCallback, Solution
from rules.wirt.scorecard import solver
from rules.wirt.scorecard.bonus import compute_bonus_table

__all__ = ["SOURCES", "VARIANTS", "Variant", "get_variant_key", "solve_variant"]

VARIANTS = (KNIFFEL, KNOBEL, *(replace(KNIFFEL, extra_kniffel=n) for n in EXTRA_KNIFFEL_POINTS))

_RULES_DIRECTORY = Path(__file__).parents[1]
SOURCES = (
    Path(__file__),
    *(_RULES_DIRECTORY / "games" / name for name in ("moves.py", "score_sheet.py", "scorecard.py")),
    *sorted(_RULES_DIRECTORY.glob("wirt/scorecard/*.py")),
)
"""The source files that determine the solutions. A change invalidates the solver cache."""


def get_variant_key(variant: Variant) -> str:
    game = get_game_name(variant).value
    return f"{game}-extra-{variant.extra_kniffel}" if variant.extra_kniffel else game


def solve_variant(variant: Variant, progress: ProgressCallback) -> Solution:
    if variant == KNIFFEL:  # Its spectra come with the exact bonus probabilities.
        return solver.solve_variant(variant, progress)
    solution = solver.solve_variant(variant, lambda fraction: progress(fraction * 2 / 3))
    bonus_table = compute_bonus_table(
        variant, solution, lambda fraction: progress((2 + fraction) / 3)
    )
    return {**solution, "bonus": bonus_table}
