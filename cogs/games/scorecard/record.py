"""Fills the score pad of a finished game of Kniffel or Knobel, and describes it in words."""

from collections.abc import Callable, Iterable, Sequence

from cogs.games.scorecard.score_pad import PadCell, PadRow, ScorePad
from cogs.games.scorecard.sheet import get_box_name
from cogs.ui.charts import Chart
from cogs.ui.language import _
from rules.analysis.review import ReplayStep
from rules.games.moves import Box, Score
from rules.games.score_sheet import LOWER_BOXES, UPPER_BOXES, Sheet
from rules.games.scorecard import Scorecard


def build_score_pad(
    position: Scorecard, replay: Iterable[ReplayStep], names_by_seat: dict[int, str]
) -> Chart:
    """Return the pad with a column for each of `names_by_seat`, and the dice of each entry."""
    faces_by_entry = {
        (step.seat, step.move.box): tuple(sorted(before.faces))
        for before, step, _after in replay
        if isinstance(step.move, Score)
    }
    sheets = {seat: position.sheets[seat] for seat in names_by_seat}

    def build_box_row(box: Box) -> PadRow:
        cells = [
            PadCell(
                "" if sheet[box] is None else str(sheet[box]), faces_by_entry.get((seat, box), ())
            )
            for seat, sheet in sheets.items()
        ]
        return PadRow(get_box_name(position, box), cells)

    def build_sum_row(label: str, get_points: Callable[[Sheet], int]) -> PadRow:
        cells = [PadCell(str(get_points(sheet))) for sheet in sheets.values()]
        return PadRow(label, cells, is_sum=True)

    rows = [
        *map(build_box_row, UPPER_BOXES),
        build_sum_row(_("Bonus"), lambda sheet: sheet.bonus),
        *map(build_box_row, LOWER_BOXES),
    ]
    if any(sheet.extra for sheet in sheets.values()):
        rows.append(build_sum_row(_("Extra Kniffel"), lambda sheet: sheet.extra))
    rows.append(build_sum_row(_("Final score"), lambda sheet: sheet.total))
    names = list(names_by_seat.values())
    return Chart(ScorePad(names, rows).plot_pad, "score-pad.png", _describe_pad(names, rows))


def _describe_pad(names: Sequence[str], rows: Iterable[PadRow]) -> str:
    row_texts = (
        f"{row.label}: {', '.join(cell.text or '–' for cell in row.cells)}." for row in rows
    )
    return " ".join([_("Score pad of {names}.", names=", ".join(names)), *row_texts])
