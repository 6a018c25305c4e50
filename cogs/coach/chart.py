"""The review's chart of the win probability, with markers at the turning points."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cogs.ui.charts import BACKGROUND_COLOUR, GRID_COLOUR, TEXT_COLOUR, remove_missing_glyphs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LINE_COLOUR, GAIN_COLOUR, LOSS_COLOUR = "#f0b232", "#57f287", "#ff6b6e"
TEXT_SIZE = 19
"""Large, because a phone displays the chart at less than half its size."""
MARKER_WIDTH, MARKER_HEIGHT = 0.06, 15
"""A marker's size: as a fraction of the chart's width, and in percent of its height."""


class WinChart(NamedTuple):
    title: str
    axis_label: str
    round_numbers: list[int]
    """The turn or round number of each point."""
    probabilities: list[float]
    marked_indices: Sequence[int]
    """The points at which the numbered segments end."""

    def plot_curve(self, figure: Figure) -> None:
        from matplotlib.ticker import MaxNLocator

        # With many seats, most probabilities stay far below 50%, so the y-axis is shortened.
        max_percent = 100 * max(self.probabilities)
        y_limit = next((limit for limit in (20, 50) if max_percent < 0.9 * limit), 100)
        x_values = _compute_x_values(self.round_numbers)
        y_values = [100**2 / y_limit * probability for probability in self.probabilities]
        axes = figure.add_subplot(frameon=False, ylim=(-4, 104))
        axes.set_yticks((0, 50, 100), ("0", str(y_limit // 2), str(y_limit)))
        axes.fill_between(
            x_values, y_values, y_values[0], color=LINE_COLOUR, alpha=0.18, linewidth=0
        )
        axes.plot(x_values, y_values, color=LINE_COLOUR, linewidth=2.5)
        marker_positions: list[tuple[float, float]] = []
        for number, index in enumerate(self.marked_indices, start=1):
            xs = x_values[index - 1 : index + 1]
            ys = y_values[index - 1 : index + 1]
            colour = GAIN_COLOUR if ys[1] > ys[0] else LOSS_COLOUR
            axes.plot(xs, ys, color=colour, linewidth=6, solid_capstyle="round")
            x, y = sum(xs) / 2, sum(ys) / 2
            marker_positions.append((x, _find_free_height(x, y, marker_positions, x_values[-1])))
            axes.annotate(
                str(number),
                (x, y),
                marker_positions[-1],
                arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 2},
                color=BACKGROUND_COLOUR,
                size=TEXT_SIZE - 2,
                weight="bold",
                ha="center",
                va="center",
                bbox={
                    "boxstyle": "circle,pad=0.15",
                    "facecolor": colour,
                    "edgecolor": BACKGROUND_COLOUR,
                },
            )
        axes.set_title(remove_missing_glyphs(self.title), size=TEXT_SIZE)
        axes.set_xlabel(self.axis_label, size=TEXT_SIZE - 2, color=TEXT_COLOUR, loc="right")
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        axes.grid(axis="y", color=GRID_COLOUR)
        axes.tick_params(length=0, colors=TEXT_COLOUR, labelsize=TEXT_SIZE - 2)


def _find_free_height(
    x: float, y: float, marker_positions: list[tuple[float, float]], x_range: float
) -> float:
    """Return the height nearest to `y` at which a marker overlaps none at `marker_positions`."""
    nearby_heights = [
        other_y
        for other_x, other_y in marker_positions
        if abs(other_x - x) < MARKER_WIDTH * x_range
    ]
    free_heights = (
        height
        for height in range(101)
        if all(abs(height - other) > MARKER_HEIGHT for other in nearby_heights)
    )
    return min(free_heights, key=lambda height: abs(height - y), default=y)


def _compute_x_values(round_numbers: list[int]) -> list[float]:
    """Return an x value for each point, spacing the points of round n evenly in (n - 1, n]."""
    total_counts = Counter(round_numbers)
    seen_counts = Counter[int]()
    x_values = []
    for number in round_numbers:
        seen_counts[number] += 1
        x_values.append(number - 1 + seen_counts[number] / total_counts[number])
    return x_values
