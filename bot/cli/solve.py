"""`wirtshaus solve`: recompute the Wirt's solutions, and print each game's value."""

import click

from bot import data_dir, solver_loading
from bot.settings import load_settings
from data.solver_cache import recompute_solution
from rules.games.registry import GameName, get_game_name
from rules.games.scorecard import Scorecard
from rules.wirt.maexchen.advisor import MaexchenAdvisor
from rules.wirt.schocken.advisor import SchockenAdvisor
from rules.wirt.scorecard import ScorecardAdvisor
from rules.wirt.solvable import VARIANTS


def _parse_games(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> list[GameName]:
    if text is None:
        return list(GameName)
    try:
        return [GameName(text.strip().lstrip("/").lower().replace("ä", "ae"))]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not one of {', '.join(GameName)}.") from None


@click.command()
@click.argument("games", metavar="[GAME]", required=False, callback=_parse_games)
def solve(games: list[GameName]) -> None:
    """Compute the Wirt's tables afresh, and print each game's value."""
    settings, report_progress = load_settings(), solver_loading.ProgressPrinter()
    for variant in VARIANTS:
        if get_game_name(variant) in games:
            with data_dir.translate_startup_errors(settings.data_dir):
                solution = recompute_solution(settings.solutions_dir, variant, report_progress)
            value = ScorecardAdvisor(variant, solution).evaluate_position(
                Scorecard.create_initial(variant, 1, 0), 0
            )
            click.echo(f"{solver_loading.format_variant_name(variant)}: expected score {value:.4f}")
    if GameName.SCHOCKEN in games:
        schocken = SchockenAdvisor()
        click.echo(
            f"Schocken: the opener wins a half {schocken.opener_half_win_probability:.9f}, "
            f"the game {schocken.opener_game_win_probability:.6f}"
        )
    if GameName.MAEXCHEN in games:
        maexchen = MaexchenAdvisor()
        click.echo(
            f"Mäxchen: the opener wins a round {maexchen.opener_round_win_probability:.9f}, "
            f"the game {maexchen.opener_game_win_probability:.6f}"
        )
