"""The picture of a finished game's score pad. The chart worker imports this module."""

from typing import TYPE_CHECKING, NamedTuple

from cogs.ui.charts import remove_missing_glyphs

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PAPER_COLOUR, SUM_COLOUR, RULE_COLOUR = "#fbf6e9", "#f0e3bf", "#d3c7a6"
PRINT_COLOUR, INK_COLOUR = "#33302a", "#1d3f94"
WIDTH, LABEL_WIDTH, ROW_HEIGHT, MARGIN = 6.4, 1.9, 0.44, 0.12
"""In inches, which are also the units of the axes' x values."""
MAX_COLUMNS_WITH_DICE = 2
DIE_SIZE = 0.25
PIP_CELLS = ((4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))
"""By face, the cells of a 3 × 3 grid that have a pip."""


class PadCell(NamedTuple):
    text: str
    faces: tuple[int, ...] = ()


class PadRow(NamedTuple):
    label: str
    cells: list[PadCell]
    is_sum: bool = False


class ScorePad(NamedTuple):
    names: list[str]
    rows: list[PadRow]

    def plot_pad(self, figure: Figure) -> None:
        height = ROW_HEIGHT * (len(self.rows) + 1)
        figure.set_size_inches(WIDTH, height)
        figure.set_facecolor(PAPER_COLOUR)
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        column_width = (WIDTH - LABEL_WIDTH) / len(self.names)
        column_starts = [LABEL_WIDTH + index * column_width for index in range(len(self.names))]
        shows_dice = len(self.names) <= MAX_COLUMNS_WITH_DICE
        for x, name in zip(column_starts, self.names, strict=True):
            axes.axvline(x, color=RULE_COLOUR)
            text = remove_missing_glyphs(name)[: int(column_width / 0.15)]
            _draw_text(axes, x + column_width / 2, ROW_HEIGHT / 2, text, "center", 16, INK_COLOUR)
        for number, row in enumerate(self.rows, start=1):
            top, y = number * ROW_HEIGHT, (number + 0.5) * ROW_HEIGHT
            axes.axhline(top, color=RULE_COLOUR)
            if row.is_sum:
                axes.axhspan(top, top + ROW_HEIGHT, color=SUM_COLOUR, zorder=0)
            _draw_text(axes, MARGIN, y, row.label, "left", 16, PRINT_COLOUR)
            for x, cell in zip(column_starts, row.cells, strict=True):
                _draw_text(
                    axes, x + column_width - MARGIN / 2, y, cell.text, "right", 18, INK_COLOUR
                )
                for index, face in enumerate(cell.faces if shows_dice else ()):
                    _draw_die(axes, x + (index + 0.7) * DIE_SIZE * 1.1, y, face)


def _draw_text(
    axes: Axes, x: float, y: float, text: str, alignment: str, size: int, colour: str
) -> None:
    axes.text(x, y, text, ha=alignment, va="center_baseline", size=size, color=colour)


def _draw_die(axes: Axes, x: float, y: float, face: int) -> None:
    from matplotlib.patches import Circle, Rectangle

    corner = x - DIE_SIZE / 2, y - DIE_SIZE / 2
    axes.add_artist(Rectangle(corner, DIE_SIZE, DIE_SIZE, fc="white", ec=PRINT_COLOUR, lw=0.8))
    for cell in PIP_CELLS[face - 1]:
        row, column = divmod(cell, 3)
        centre = x + (column - 1) * DIE_SIZE * 0.27, y + (row - 1) * DIE_SIZE * 0.27
        axes.add_artist(Circle(centre, DIE_SIZE * 0.1, color=PRINT_COLOUR, lw=0))
