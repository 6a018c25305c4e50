"""`wirtshaus advise`: the coach's ranking for a position that is typed on the command line."""

import json
import re
from collections import Counter

import click
from msgspec.structs import replace

from bot import data_dir, solver_loading
from bot.settings import load_settings
from data.solver_cache import load_solution
from rules.games.base import Faces
from rules.games.house_rules import EXTRA_KNIFFEL_POINTS
from rules.games.moves import Box, DieIndices, Move, Roll, Score
from rules.games.score_sheet import (
    BONUS_THRESHOLD,
    BOXES,
    FIXED_POINTS,
    LOWER_BOXES,
    UPPER_BOXES,
    Sheet,
)
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard, Variant
from rules.games.throwing import MAX_THROWS, Throw, get_held_faces
from rules.wirt.advisor import RankedMove
from rules.wirt.scorecard import ScorecardAdvisor

GAMES = {"kniffel": KNIFFEL, "knobel": KNOBEL}
SEPARATORS = r"\s,;/\[\]()\"'"


@click.command()
@click.argument("game", type=click.Choice(list(GAMES), case_sensitive=False))
@click.option("--dice", required=True, metavar="FACES", help="As they lie: 1,1,3,4,6.")
@click.option("--locked", default="", metavar="FACES", help="Knobel: those that are locked.")
@click.option("--throws-left", default=MAX_THROWS - 1, show_default=True, help="0, 1 or 2.")
@click.option("--open", "open_text", metavar="BOXES", help=f"Default: all of {', '.join(BOXES)}.")
@click.option("--upper", default=0, show_default=True, help="The sum of the filled upper boxes.")
@click.option(
    "--extra-kniffel",
    type=click.Choice(EXTRA_KNIFFEL_POINTS),
    help="Kniffel with this house rule, and its joker.",
)
@click.option("--kniffel-struck", is_flag=True, help="The filled Kniffel box holds 0, not 50.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def advise(
    game: str,
    dice: str,
    locked: str,
    throws_left: int,
    open_text: str | None,
    upper: int,
    extra_kniffel: int | None,
    kniffel_struck: bool,
    as_json: bool,
) -> None:
    """Rank the moves in a Kniffel or Knobel position by the expected points still to come."""
    variant = replace(GAMES[game], extra_kniffel=extra_kniffel or 0)
    if extra_kniffel and variant.locks:
        raise click.ClickException("--extra-kniffel is a house rule of Kniffel, not of Knobel.")
    open_boxes = set(BOXES) if open_text is None else _parse_boxes(open_text)
    sheet = build_sheet(variant, open_boxes, upper, kniffel_struck=kniffel_struck)
    position = build_position(
        variant, sheet, _parse_faces(dice, "--dice"), _parse_faces(locked, "--locked"), throws_left
    )
    directory = load_settings().solutions_dir
    with data_dir.translate_startup_errors(directory):
        solution = load_solution(directory, variant, solver_loading.ProgressPrinter())
    ranking = ScorecardAdvisor(variant, solution).rank_moves(position)
    click.echo(_format_json(position, ranking) if as_json else _format_table(position, ranking))


def _parse_faces(text: str, option: str) -> Faces:
    digits = re.sub(rf"[{SEPARATORS}]|(?<=\d)-(?=\d)", "", text)
    if invalid_match := re.search("[^1-6]+", digits):
        raise click.ClickException(f"{option} takes faces from 1 to 6, not {invalid_match[0]!r}.")
    return tuple(sorted(map(int, digits)))


def _parse_boxes(text: str) -> set[Box]:
    normalized_text = re.sub(
        r"[\s_-]*(?:of[\s_-]+a[\s_-]+)?(kind|house|straight)", r"_\1", text.lower()
    )
    names = re.findall(f"[^{SEPARATORS}]+", normalized_text)
    if not names:
        raise click.ClickException("--open names no box. Leave it out for all of them.")
    if unknown_names := [name.lstrip("_") for name in names if name not in BOXES]:
        raise click.ClickException(
            f"{unknown_names[0]!r} is not a box. The boxes are {', '.join(BOXES)}."
        )
    return set(map(Box, names))


def build_sheet(
    variant: Variant, open_boxes: set[Box], upper: int, *, kniffel_struck: bool = False
) -> Sheet:
    """Return a sheet with `open_boxes` and the upper sum `upper`.

    All such sheets have the same expected remaining score. Raise `click.ClickException` if there is
    none.
    """
    if kniffel_struck and Box.FIVE_KIND in open_boxes:
        raise click.ClickException(f"--kniffel-struck needs an --open without {Box.FIVE_KIND}.")
    sheet = Sheet()
    for box in set(LOWER_BOXES) - open_boxes:
        is_scored = box is Box.FIVE_KIND and not kniffel_struck
        sheet = sheet.fill_box(box, FIXED_POINTS[box] if is_scored else 0)
    sheets_by_sum = {0: sheet}
    for face, box in enumerate(UPPER_BOXES, start=1):
        if box not in open_boxes:
            sheets_by_sum = {
                total + face * count: partial_sheet.fill_box(box, face * count)
                for total, partial_sheet in sheets_by_sum.items()
                for count in range(variant.dice_count + 1)
            }
    max_sum = max(sheets_by_sum)
    # All sums that reach the bonus threshold are equivalent.
    if BONUS_THRESHOLD <= upper <= max_sum:
        return sheets_by_sum[max_sum]
    if upper not in sheets_by_sum:
        filled_boxes = ", ".join(box for box in UPPER_BOXES if box not in open_boxes) or "none"
        raise click.ClickException(
            f"--upper cannot be {upper} with these upper boxes filled: {filled_boxes}."
        )
    return sheets_by_sum[upper]


def build_position(
    variant: Variant, sheet: Sheet, faces: Faces, locked: Faces, throws_left: int
) -> Scorecard:
    if len(faces) != variant.dice_count:
        raise click.ClickException(f"--dice needs {variant.dice_count} faces, not {len(faces)}.")
    if not 0 <= throws_left < MAX_THROWS:
        raise click.ClickException(f"--throws-left is 0, 1 or 2, not {throws_left}.")
    throw_count = MAX_THROWS - throws_left
    throw = Throw(faces, _find_locked_indices(variant, faces, locked, throw_count))
    return replace(
        Scorecard.create_initial(variant, 1, 0), sheets=(sheet,), throws=(throw,) * throw_count
    )


def _find_locked_indices(
    variant: Variant, faces: Faces, locked: Faces, throw_count: int
) -> DieIndices:
    if locked and not variant.locks:
        raise click.ClickException("--locked is for Knobel: Kniffel locks no dice.")
    if not Counter(locked) <= Counter(faces):
        raise click.ClickException("The --locked dice must be among the --dice.")
    if locked and throw_count == 1:
        raise click.ClickException("No dice are --locked yet while --throws-left is 2.")
    if len(locked) == len(faces):
        raise click.ClickException("Not all dice can be --locked: a throw needs a free one.")
    return tuple(
        index for index, face in enumerate(faces) if faces[:index].count(face) < locked.count(face)
    )


def _serialize_move(position: Scorecard, move: Move) -> dict[str, str | list[int]]:
    if isinstance(move, Score):
        return {"score": move.box}
    assert isinstance(move, Roll)
    return {"hold": list(get_held_faces(position.faces, move.held_indices))}


def _format_json(position: Scorecard, ranking: list[RankedMove]) -> str:
    return json.dumps(
        [_serialize_move(position, move) | {"value": round(value, 6)} for move, value in ranking]
    )


def _format_table(position: Scorecard, ranking: list[RankedMove]) -> str:
    lines = [f"{'Move':22}{'To come':>8}{'Costs':>8}"]
    for move, value in ranking:
        [(verb, argument)] = _serialize_move(position, move).items()
        argument_text = (
            argument if isinstance(argument, str) else " ".join(map(str, argument)) or "nothing"
        )
        lines.append(f"{verb + ' ' + argument_text:22}{value:8.2f}{ranking[0].value - value:8.2f}")
    return "\n".join(lines)
