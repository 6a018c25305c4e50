"""Plots the charts of /stats. The chart worker imports this module."""

from typing import TYPE_CHECKING

import msgspec

from cogs.ui.charts import BACKGROUND_COLOUR, GRID_COLOUR, TEXT_COLOUR, remove_missing_glyphs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LINE_STYLES = (("#f0b232", "-"), ("#59b8ff", "--"))
RANGE_COLOUR = "#2f6f47"
MAX_NAME_LENGTH = 12


class Series(msgspec.Struct):
    label: str
    percentages: list[float | None]


class ProgressChart(msgspec.Struct):
    title: str
    dates: list[str]
    """The formatted date of each game."""
    series: list[Series]


class LuckBar(msgspec.Struct):
    name: str
    amount: float
    amount_text: str
    limit: float
    """The largest normal `amount`, in either direction."""


class LuckChart(msgspec.Struct):
    title: str
    range_label: str
    bars: list[LuckBar]


def plot_luck(chart: LuckChart, figure: Figure) -> None:
    x_limit = 1.2 * max(max(bar.limit, abs(bar.amount)) for bar in chart.bars)
    axes = figure.add_subplot(
        frameon=False, xlim=(-x_limit, x_limit), ylim=(len(chart.bars) - 0.5, -0.7)
    )
    axes.set_title(chart.title, size=19)
    for y, (bar, (colour, _style)) in enumerate(zip(chart.bars, LINE_STYLES, strict=False)):
        [normal_range] = axes.barh(y, 2 * bar.limit, 0.36, -bar.limit, color=RANGE_COLOUR)
        axes.plot([0, 0], [y - 0.18, y + 0.18], color=BACKGROUND_COLOUR)
        axes.plot(bar.amount, y, "o", color=colour, markersize=20)
        label = f"{remove_missing_glyphs(bar.name)[:MAX_NAME_LENGTH]} {bar.amount_text}"
        alignment = ("left", "center", "right")[1 + round(bar.amount / x_limit)]
        axes.text(bar.amount, y - 0.26, label, ha=alignment, color=colour, size=20, weight="bold")
    axes.set_yticks([])
    axes.locator_params(axis="x", nbins=5)
    axes.tick_params(length=0, colors=TEXT_COLOUR, labelsize=17)
    figure.legend(
        [normal_range], [chart.range_label], loc="outside lower center", frameon=False, fontsize=19
    )


def plot_progress(chart: ProgressChart, figure: Figure) -> None:
    from matplotlib.ticker import PercentFormatter

    axes = figure.add_subplot(
        facecolor=BACKGROUND_COLOUR, frameon=False, ylim=(-4, 104), title=chart.title
    )
    game_indices = range(len(chart.dates))
    for series, (colour, line_style) in zip(chart.series, LINE_STYLES, strict=False):
        values = [float("nan") if value is None else value for value in series.percentages]
        marker = "o" if len(game_indices) <= 30 else ""
        axes.plot(
            game_indices,
            values,
            line_style,
            color=colour,
            linewidth=3,
            marker=marker,
            label=series.label,
        )
    ticks = sorted({round(game_indices[-1] * third / 3) for third in range(4)})
    axes.set_xticks(ticks, [chart.dates[tick] for tick in ticks])
    axes.yaxis.set_major_formatter(PercentFormatter())
    axes.grid(axis="y", color=GRID_COLOUR)
    axes.tick_params(length=0, colors=TEXT_COLOUR)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
