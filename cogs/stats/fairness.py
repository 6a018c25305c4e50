"""Answers "Are the dice fair?" with one sentence and one chart."""

from functools import partial

from cogs.stats.chart import LuckBar, LuckChart, plot_luck
from cogs.ui.charts import Chart
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import _, format_decimal, ngettext
from cogs.ui.names import escape_name
from rules.ranking.statistics import Luck, PlayerStatistics


def render_fairness(name: str, statistics: PlayerStatistics) -> tuple[MessageContent, Chart | None]:
    """Return the answer for the member `name`, and its chart unless no die has been counted.

    Luck is in points if any game has that measure, and otherwise in pips, which all games have.
    """
    if statistics.luck_games:
        luck = Luck(statistics.luck, statistics.luck_variance)
        wirt_luck = Luck(statistics.wirt_luck, statistics.wirt_luck_variance)
        chart_title = _("Points won or lost by luck")
        footer = ngettext(
            "Measured in {count} game of Kniffel or Knobel against the Wirt.",
            "Measured in {count} games of Kniffel or Knobel against the Wirt.",
            statistics.luck_games,
        )
    else:
        luck = Luck.from_face_counts(statistics.faces)
        wirt_luck = Luck.from_face_counts(statistics.wirt_faces)
        chart_title = _("Pips above or below average")
        footer = _("Daily games are left out, since everyone gets the same dice.")
    players = [pair for pair in ((name, luck), ("Wirt", wirt_luck)) if pair[1].variance]
    embed = build_embed(_("Are the dice fair?"), [_format_answer(players)], footer=footer)
    return MessageContent(embed=embed), _build_chart(chart_title, players) if players else None


def _format_answer(players: list[tuple[str, Luck]]) -> str:
    if not players:
        return _("No dice have been counted yet.")
    name, luck = max(players, key=lambda pair: abs(pair[1].z_score))
    if abs(luck.amount) > luck.fair_limit:
        return _(
            "**Unusual:** the luck of {name} is beyond what fair dice nearly always give.",
            name=escape_name(name),
        )
    first_name = escape_name(players[0][0])
    if len(players) == 1:
        return _("**Yes:** the luck of {name} is normal for fair dice.", name=first_name)
    return _(
        "**Yes:** the luck of {name} and of the Wirt is normal for fair dice.", name=first_name
    )


def _build_chart(title: str, players: list[tuple[str, Luck]]) -> Chart:
    bars = [
        LuckBar(
            name,
            luck.amount,
            format_decimal(luck.amount, 0, signed=True),
            luck.fair_limit,
        )
        for name, luck in players
    ]
    sentences = [
        _(
            "{name}: {amount}; fair dice give up to {limit} more or less.",
            name=bar.name,
            amount=bar.amount_text,
            limit=round(bar.limit),
        )
        for bar in bars
    ]
    chart = LuckChart(title, _("normal for fair dice"), bars)
    return Chart(partial(plot_luck, chart), "luck.png", " ".join([f"{title}.", *sentences]))
