"""Hints and reviews for Kniffel and Knobel, evaluated by expected points."""

from collections.abc import Iterable, Sequence

from cogs.coach.analysis import EvaluatingCoaching
from cogs.coach.coaching import Hint
from cogs.coach.formatting import capitalize_first, format_dice, render_ranking
from cogs.coach.verdict import select_reviewed_seats
from cogs.games.scorecard import hint
from cogs.games.scorecard.record import build_score_pad
from cogs.games.scorecard.sheet import get_box_name
from cogs.table.views.public_table import PublicTable
from cogs.ui.charts import Chart
from cogs.ui.content import EmbedSection, format_place
from cogs.ui.language import N_, _, format_decimal
from cogs.ui.names import unescape_name
from rules.analysis.review import Decision, ReplayStep, Review
from rules.analysis.scorecard_curve import (
    compute_scorecard_curve,
    is_mistake,
    replay_in_any_order,
    sort_into_turn_order,
)
from rules.analysis.scorecard_forecast import compute_forecast
from rules.analysis.win_curve import CurvePoint
from rules.games.log import Step
from rules.games.moves import Leave, Move
from rules.games.scorecard import Scorecard
from rules.table.state import Table
from rules.wirt.advisor import Level


class ScorecardCoaching(EvaluatingCoaching):
    has_hints = True
    axis_label = N_("Turn")

    def build_hint(self, view: Scorecard, opponent_level: Level) -> Hint:
        advisor = self.wirt.scorecard_advisors[view.variant]
        odds = self.wirt.get_odds(view.variant)
        plan = advisor.get_points_plan(view.sheet)
        options = {option.move: option for option in advisor.rank_moves(view)}
        moves = list(options)
        reason = hint.format_reason(
            self.emojis, view, moves, lambda move: compute_forecast(view, options[move], plan, odds)
        )
        totals = [
            (self.format_move(view, move), format_decimal(view.sheet.total + value))
            for move, value in options.values()
        ]
        return Hint(
            moves[0],
            self.format_move(view, moves[0]),
            reason,
            render_ranking(_("Your final score, on average:"), totals),
            _("If you go on playing for the most points."),
        )

    def replay_game(self, table: Table, log: Sequence[Step]) -> list[ReplayStep]:
        steps = sort_into_turn_order(log) if table.config.is_simultaneous else log
        return list(replay_in_any_order(_get_initial_position(table), steps))

    def render_record(
        self, public: PublicTable, replay: Iterable[ReplayStep], seat: int
    ) -> list[EmbedSection]:
        """Return the totals. The entries are in the picture of the score pad."""
        standings = public.table.position.compute_standings()
        lines = [
            f"{format_place(standings[other].place)} {public.names[other]} · "
            f"**{standings[other].points}**"
            for other in select_reviewed_seats(public, seat)
        ]
        return [(_("Score pad"), lines)] if public.table.position.rounds_played else []

    def build_record_chart(
        self, public: PublicTable, replay: Iterable[ReplayStep], seat: int
    ) -> Chart | None:
        position = public.table.position
        assert isinstance(position, Scorecard)
        names_by_seat = {
            other: unescape_name(public.short_names[other])
            for other in select_reviewed_seats(public, seat)
        }
        return build_score_pad(position, replay, names_by_seat) if position.rounds_played else None

    def compute_curve(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> list[CurvePoint]:
        position = _get_initial_position(public.table)
        advisor = self.wirt.scorecard_advisors[position.variant]
        odds = self.wirt.get_odds(position.variant)
        daily = public.table.daily
        target_score = daily.wirt_total if daily else 0
        return list(compute_scorecard_curve(advisor, odds, position, replay, seat, target_score))

    def get_round_number(self, view: Scorecard) -> int:
        return view.turn_number

    def format_round_label(self, number: int) -> str:
        return _("Turn {number}", number=number)

    def format_move(self, view: Scorecard, move: Move | Leave) -> str:
        return hint.format_move(self.emojis, view, move)

    def describe_last_turn(self, public: PublicTable, position: Scorecard) -> tuple[int, str]:
        turn = position.last
        assert turn
        box = get_box_name(position, turn.box)
        if turn.points:
            entry = _("{box} for {points}", box=box, points=turn.points + turn.extra)
        else:
            entry = capitalize_first(_("strike {box}", box=box))
        if turn.reached_bonus:
            entry = _("{entry}, and the bonus", entry=entry)
        return turn.seat, f"{format_dice(self.emojis, turn.throws[-1].faces)} → {entry}"

    def format_cost(self, cost: float) -> str:
        return _("{points} points", points=format_decimal(cost))

    def format_luck(self, review: Review) -> str:
        points = self.format_cost(abs(review.luck))
        if review.luck < 0:
            return _("The dice brought {points} less than usual.", points=points)
        return _("The dice brought {points} more than usual.", points=points)

    def is_mistake(self, decision: Decision) -> bool:
        return is_mistake(self.wirt.scorecard_advisors[decision.view.variant], decision)

    def is_forecast(self, position: Scorecard, seat: int) -> bool:
        return not position.has_score(seat)


def _get_initial_position(table: Table) -> Scorecard:
    position = table.initial_position
    assert isinstance(position, Scorecard)
    return position
