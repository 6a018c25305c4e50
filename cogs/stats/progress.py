"""The progress chart of /stats: moving averages of a member's wins and best moves."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from functools import partial

from msgspec.structs import astuple

from cogs.coach.formatting import format_probability
from cogs.stats.chart import ProgressChart, Series, plot_progress
from cogs.ui.charts import Chart
from cogs.ui.language import _
from data.repositories.statistics import ProgressPoint

MOVING_AVERAGE_WINDOW = 10
"""The chart averages over this many games."""


def build_progress_chart(points: Sequence[ProgressPoint], zone: tzinfo) -> Chart:
    win_percentages = []
    best_move_percentages = []
    for end in range(1, len(points) + 1):
        window = points[max(0, end - MOVING_AVERAGE_WINDOW) : end]
        win_count = sum(point.is_win for point in window)
        best_move_count = sum(point.best_move_count for point in window)
        decision_count = sum(point.decision_count for point in window)
        win_percentages.append(_compute_percentage(win_count, len(window)))
        best_move_percentages.append(_compute_percentage(best_move_count, decision_count))
    series = [Series(_("Wins"), win_percentages)]
    if any(percentage is not None for percentage in best_move_percentages):
        series.append(Series(_("Best moves"), best_move_percentages))
    finish_times = [datetime.fromtimestamp(point.finished_at, zone) for point in points]
    progress = ProgressChart(
        title=_("Average of the last {count} games", count=MOVING_AVERAGE_WINDOW),
        dates=[_("{day:%d %b}", day=finish_time) for finish_time in finish_times],
        series=series,
    )
    latest_values = [
        f"{label} {format_probability(percentages[-1] / 100)}"
        for label, percentages in map(astuple, series)
        if percentages[-1] is not None
    ]
    description = _(
        "Line chart over {count} games. Latest average: {values}.",
        count=len(points),
        values=", ".join(latest_values),
    )
    return Chart(partial(plot_progress, progress), "progress.png", description)


def _compute_percentage(count: int, total: int) -> float | None:
    return 100 * count / total if total else None
