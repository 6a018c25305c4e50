"""Hints and reviews for Schocken, evaluated by win probability.

Pub Schocken has no winner, so its review lists the deciding rounds instead.
"""

from collections.abc import Sequence

from cogs.coach.analysis import EvaluatingCoaching
from cogs.coach.coaching import Hint, ReviewSummary
from cogs.coach.formatting import (
    format_dice,
)
from cogs.coach.verdict import format_departure
from cogs.games.schocken import hint
from cogs.games.schocken.hands import format_hand
from cogs.games.schocken.rounds import HALF_NAMES
from cogs.table.views.public_table import PublicTable
from cogs.ui.content import EmbedSection
from cogs.ui.language import N_, _, format_percent
from rules.analysis.highlights import find_deciding_rounds
from rules.analysis.review import ReplayStep
from rules.analysis.win_curve import CurvePoint, compute_schocken_curve
from rules.games.moves import Leave, Move
from rules.games.registry import get_completed_round
from rules.games.schocken import HALVES_TO_LOSE, Schocken, SchockenRound
from rules.games.schocken_hands import HandKind
from rules.wirt.advisor import Level


class SchockenCoaching(EvaluatingCoaching):
    has_hints = True
    is_duel = True
    axis_label = N_("Round")

    def build_hint(self, view: Schocken, opponent_level: Level) -> Hint:
        return hint.build_hint(self.wirt, self.emojis, view, opponent_level)

    def build_summary(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> ReviewSummary | None:
        position = public.table.position
        assert isinstance(position, Schocken)
        if position.has_winner:
            return super().build_summary(public, replay, seat)
        rounds = (
            after.last for before, _step, after in replay if get_completed_round(before, after)
        )
        sections: list[EmbedSection] = []
        for half_name, recaps in zip(HALF_NAMES, find_deciding_rounds(rounds), strict=False):
            lines = [self._format_deciding_round(public, position, recap) for recap in recaps]
            sections.append((_(half_name), lines))
        if not sections:
            return None
        return ReviewSummary(_format_pub_verdict(public, position), sections)

    def compute_curve(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> list[CurvePoint]:
        initial_position = public.table.initial_position
        assert isinstance(initial_position, Schocken)
        return list(
            compute_schocken_curve(self.wirt.schocken_advisor, initial_position, replay, seat)
        )

    def format_move(self, view: Schocken, move: Move | Leave) -> str:
        return hint.format_move(self.emojis, view, move)

    def describe_last_turn(self, public: PublicTable, position: Schocken) -> tuple[int, str]:
        recap = position.last
        assert recap
        hand = self._format_seat_hand(position, recap, recap.winner)
        if recap.ended_half:
            return recap.winner, _("{hand} wins the half", hand=hand)
        return recap.winner, _("{hand} wins the round", hand=hand)

    def format_cost(self, cost: float) -> str:
        return _("{percent} of the chance to win", percent=format_percent(cost, 1))

    def format_record_line(self, public: PublicTable, after: Schocken, recap: SchockenRound) -> str:
        lines = [
            f"{self._format_seat_hand(after, recap, attempt.seat)} · "
            f"{public.short_names[attempt.seat]}"
            for attempt in recap.attempts
        ]
        name = public.short_names[recap.loser]
        if recap.ended_half:
            outcome = _("➜ **{name} loses the half.**", name=name)
        else:
            outcome = _("➜ {name} takes {count} Deckel.", name=name, count=recap.deckel)
        return "\n".join([*lines, outcome])

    def _format_seat_hand(self, position: Schocken, recap: SchockenRound, seat: int) -> str:
        throw = next(attempt.throws[-1] for attempt in recap.attempts if attempt.seat == seat)
        hand = position.evaluate_hand(throw)
        faces = tuple(sorted(throw.faces, reverse=hand.kind is HandKind.HAUSNUMMER))
        return f"{format_dice(self.emojis, faces)} {format_hand(hand)}"

    def _format_deciding_round(
        self, public: PublicTable, position: Schocken, recap: SchockenRound
    ) -> str:
        line = _(
            "**{when}:** {winner} throws {high}; {loser} is lowest with {low} and takes {count} "
            "Deckel.",
            when=self.format_round_label(recap.number),
            winner=public.names[recap.winner],
            high=self._format_seat_hand(position, recap, recap.winner),
            loser=public.names[recap.loser],
            low=self._format_seat_hand(position, recap, recap.loser),
            count=recap.deckel,
        )
        if not recap.ended_half:
            return line
        if recap.number == position.rounds_played and position.loser == recap.loser:
            return f"{line} {_('**That loses the game.**')}"
        return f"{line} {_('That loses the half.')}"


def _format_pub_verdict(public: PublicTable, position: Schocken) -> str:
    if position.departed_seats or position.loser is None:
        return format_departure(public, position.departed_seats)
    name = public.names[position.loser]
    if len(position.lost_halves) == HALVES_TO_LOSE:
        return _("{name} lost both halves, and owes a round.", name=name)
    return _("{name} lost a half and then the decider, and owes a round.", name=name)
