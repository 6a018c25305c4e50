"""The review summary for games in which every move has a numeric value."""

from collections.abc import Sequence
from typing import Any, ClassVar

from cogs.coach.chart import WinChart
from cogs.coach.coaching import Coaching, ReviewSummary
from cogs.coach.formatting import capitalize_first, format_dice, format_probability
from cogs.coach.verdict import (
    format_departure,
    format_verdict,
    is_substitute_decision,
    select_reviewed_seats,
)
from cogs.table.views.public_table import PublicTable
from cogs.ui.charts import Chart
from cogs.ui.content import EmbedSection, format_place
from cogs.ui.language import _, ngettext
from cogs.ui.names import unescape_name
from rules.analysis.review import Decision, ReplayStep, Review, review_game
from rules.analysis.win_curve import Cause, CurvePoint, find_turning_points, get_probability_change
from rules.games.moves import Leave, Move

MAX_MISTAKES_SHOWN = 3


class EvaluatingCoaching(Coaching):
    """Coaching that reports why a game ended as it did, its turning points and its mistakes.

    A subclass defines the unit of evaluation, such as points or win probability, and the texts.
    """

    is_duel: ClassVar[bool] = False
    """Whether the cost of one seat's mistake is credited to the other seat."""
    axis_label: ClassVar[str]
    """The untranslated label of the chart's x-axis."""

    def compute_curve(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> list[CurvePoint]:
        raise NotImplementedError

    def format_move(self, view: Any, move: Move | Leave) -> str:
        raise NotImplementedError

    def describe_last_turn(self, public: PublicTable, position: Any) -> tuple[int, str]:
        """Return the seat whose dice decided the last turn or round, and a line about them."""
        raise NotImplementedError

    def format_cost(self, cost: float) -> str:
        """Format `cost` with its unit, to follow the words "slips cost"."""
        raise NotImplementedError

    def format_luck(self, review: Review) -> str:
        """Return a sentence on `review.luck`, or "" if the game does not report luck."""
        return ""

    def is_mistake(self, decision: Decision) -> bool:
        return not decision.was_best

    def is_forecast(self, position: Any, seat: int) -> bool:
        """Return whether the result of `seat` is an expected value instead of a final score."""
        return bool(position.departed_seats)

    def build_summary(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> ReviewSummary | None:
        curve = self.compute_curve(public, replay, seat)
        if len(curve) < 2:
            return None
        reviews = self._review_seats(public, replay, seat)
        indices = find_turning_points(curve)
        point_lines = [
            f"`{number}` {self._format_turning_point(public, curve, index, seat)}"
            for number, index in enumerate(indices, start=1)
        ]
        sections: list[EmbedSection] = [(_("Turning points"), point_lines)]
        own_decisions = _select_own_decisions(public, reviews[seat])
        mistakes = sorted(reviews[seat].mistakes, key=lambda mistake: mistake.cost, reverse=True)
        mistakes = [mistake for mistake in mistakes if mistake in own_decisions]
        if own_decisions and not mistakes:
            point_lines.append(_format_praise(public.names[seat], len(own_decisions)))
        elif mistakes and not any(curve[index].mistake in mistakes for index in indices):
            heading = _("Costliest slip")
            sections.append((heading, [self._format_mistake(public, mistakes[0])]))
        mistake_lines = [
            self._format_mistake(public, mistake, f" (+{self.format_cost(mistake.cost)})")
            for mistake in mistakes[:MAX_MISTAKES_SHOWN]
        ]
        seat_lines = [self._format_seat_figures(public, *item) for item in reviews.items()]
        return ReviewSummary(
            verdict=self._format_verdict(public, reviews, seat),
            sections=sections,
            chart=self._build_chart(public, curve, indices, seat),
            figure_sections=[
                (_("Costliest slips"), mistake_lines),
                (_("Luck and skill"), seat_lines),
            ],
        )

    def _review_seats(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> dict[int, Review]:
        position: Any = public.table.initial_position
        coach = self.wirt.get_coach(position)
        assert coach
        return {
            other_seat: review_game(coach, position, replay, other_seat, self.is_mistake)
            for other_seat in select_reviewed_seats(public, seat)
        }

    def _format_verdict(self, public: PublicTable, reviews: dict[int, Review], seat: int) -> str:
        """Compare `seat` with the best-placed other seat or, in a daily game, with the Wirt."""
        position, review = public.table.position, reviews[seat]
        compared_seats = [seat, *(other for other in reviews if other != seat)][:2]
        if any(self.is_forecast(position, other) for other in compared_seats):
            return format_departure(public, compared_seats)
        if daily := public.table.daily:
            rival = "Wirt", Review([], [], review.expectation, daily.wirt_total)
        else:
            rival = public.names[compared_seats[-1]], reviews[compared_seats[-1]]
        return format_verdict((public.names[seat], review), rival, is_duel=self.is_duel)

    def _build_chart(
        self, public: PublicTable, curve: Sequence[CurvePoint], indices: Sequence[int], seat: int
    ) -> Chart:
        name = unescape_name(public.short_names[seat])
        chart = WinChart(
            title=_("{name}: chance to win, in %", name=name),
            axis_label=_(self.axis_label),
            round_numbers=[point.number for point in curve],
            probabilities=[point.win_probability for point in curve],
            marked_indices=indices,
        )
        values = [
            f"{self.format_round_label(curve[index].number)}: "
            f"{format_probability(curve[index].win_probability)}"
            for index in sorted({*indices, len(curve) - 1})
        ]
        description = _(
            "Line chart of the chance that {name} wins. It starts at {start}. {values}.",
            name=name,
            start=format_probability(curve[0].win_probability),
            values=". ".join(values),
        )
        return Chart(chart.plot_curve, "chance.png", description)

    def _format_turning_point(
        self, public: PublicTable, curve: Sequence[CurvePoint], index: int, seat: int
    ) -> str:
        point, view = curve[index], curve[index].position
        if point.mistake:
            return self._format_mistake(public, point.mistake)
        round_label = self.format_round_label(point.number)
        is_gain = get_probability_change(curve, index) > 0
        if point.cause is Cause.OTHERS:
            if departures := view.departed_seats[len(curve[index - 1].position.departed_seats) :]:
                label = _("{name} leaves", name=public.short_names[departures[0]])
            else:
                label = _("The others do badly") if is_gain else _("The others do well")
            return f"👥 **{label}** · {round_label}"
        if view.throws:
            acting_seat, line = view.current_seat, format_dice(self.emojis, view.faces)
        else:
            acting_seat, line = self.describe_last_turn(public, view)
        name = public.short_names[acting_seat]
        if is_gain == (acting_seat == seat):
            label = _("🍀 **Luck for {name}**", name=name)
        else:
            label = _("🌧️ **Bad luck for {name}**", name=name)
        return f"{label} · {round_label}\n{line}"

    def _format_mistake(self, public: PublicTable, mistake: Decision, suffix: str = "") -> str:
        view, name = mistake.view, public.short_names[mistake.step.seat]
        if is_substitute_decision(public, mistake):
            label = _("❌ **Slip by the stand-in for {name}**", name=name)
        else:
            label = _("❌ **Slip by {name}**", name=name)
        round_label = self.format_round_label(self.get_round_number(view))
        made = capitalize_first(self.format_move(view, mistake.step.move))
        better = _("Better: {move}", move=self.format_move(view, mistake.best_move))
        dice = format_dice(self.emojis, view.faces)
        return f"{label} · {round_label}\n{dice} → {made}\n{better}{suffix}"

    def _format_seat_figures(self, public: PublicTable, seat: int, review: Review) -> str:
        position = public.table.position
        heading = f"**{public.names[seat]}**"
        if position.seat_count > 1:
            heading = f"{format_place(position.compute_standings()[seat].place)} {heading}"
        if seat in position.departed_seats:
            heading += f" · {_('left')}"
        sentences = [self.format_luck(review)]
        if decisions := _select_own_decisions(public, review):
            best_count = sum(decision.was_best for decision in decisions)
            counts = _("Best moves: {best} of {count}", best=best_count, count=len(decisions))
            heading += f" · {counts}"
        if cost := sum(mistake.cost for mistake in review.mistakes if mistake in decisions):
            sentences.append(_("Slips cost {cost}.", cost=self.format_cost(cost)))
        return f"{heading}\n{' '.join(filter(None, sentences))}".strip()


def _select_own_decisions(public: PublicTable, review: Review) -> list[Decision]:
    return [
        decision for decision in review.decisions if not is_substitute_decision(public, decision)
    ]


def _format_praise(name: str, decision_count: int) -> str:
    return ngettext(
        "⭐ {name} made {count} decision, and no slip.",
        "⭐ {name} made {count} decisions, and not one slip.",
        decision_count,
        name=name,
    )
