"""The coaching for Mäxchen, whose review lists the deciding rounds and every roll."""

from collections.abc import Iterable, Sequence

from cogs.coach.coaching import Coaching, Hint, ReviewSummary
from cogs.coach.verdict import format_departure
from cogs.games.maexchen import hint
from cogs.games.maexchen.rounds import CLAIM_BASIS_TEXTS, format_roll_dice, format_round_outcome
from cogs.table.views.public_table import PublicTable
from cogs.ui.content import EmbedSection
from cogs.ui.language import N_, _
from rules.analysis.highlights import (
    LifeLoss,
    count_life_losses,
    find_best_bluff,
    find_final_lead_position,
)
from rules.analysis.review import ReplayStep
from rules.games.base import Outcome
from rules.games.maexchen import ClaimBasis, Maexchen, MaexchenRound, is_lie
from rules.games.moves import Claim
from rules.games.registry import get_completed_round
from rules.wirt.advisor import Level

LOSS_TEXTS = {
    LifeLoss.CAUGHT_LYING: N_(
        "{name} lost, and paid {count} of {total} lives for bluffs that were lifted."
    ),
    LifeLoss.LIFTED_TRUE_CLAIM: N_(
        "{name} lost, and paid {count} of {total} lives for lifting true claims."
    ),
    LifeLoss.GAVE_UP: N_("{name} lost, and paid {count} of {total} lives for giving up."),
}
WIN_TEXTS = {
    LifeLoss.CAUGHT_LYING: N_(
        "{name} won: rivals paid {count} of {total} lives for bluffs that were lifted."
    ),
    LifeLoss.LIFTED_TRUE_CLAIM: N_(
        "{name} won: rivals paid {count} of {total} lives for lifting true claims."
    ),
    LifeLoss.GAVE_UP: N_("{name} won: rivals paid {count} of {total} lives for giving up."),
}


class MaexchenCoaching(Coaching):
    has_hints = True

    def build_hint(self, view: Maexchen, opponent_level: Level) -> Hint:
        return hint.build_hint(self.wirt.maexchen_advisor, view, opponent_level)

    def build_summary(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> ReviewSummary | None:
        round_end_positions = [
            after for before, _step, after in replay if get_completed_round(before, after)
        ]
        lead_position = find_final_lead_position(round_end_positions)
        lines = []
        for position in round_end_positions:
            if position.last.knocked_out or position is lead_position:
                lines.append(
                    f"**{self.format_round_label(position.last.number)}** · "
                    f"{format_round_outcome(public, position.last)}"
                )
            if position is lead_position and position is not round_end_positions[-1]:
                name = public.names[round_end_positions[-1].active_seats[0]]
                lines[-1] += " " + _("From here on, {name} always leads.", name=name)
        if not lines:
            return None
        bluff_section = self._render_best_bluff(public, replay)
        return ReviewSummary(
            _format_verdict(public, [position.last for position in round_end_positions], seat),
            [(_("The deciding rounds"), lines), bluff_section],
        )

    def render_record(
        self, public: PublicTable, replay: Iterable[ReplayStep], seat: int
    ) -> list[EmbedSection]:
        """Return one section for each round, listing every claim with the actual roll."""
        sections: list[EmbedSection] = []
        lines: list[str] = []
        for before, step, after in replay:
            if isinstance(step.move, Claim) and before.claim_basis:
                claim, name = step.move.value, public.names[step.seat]
                line = _(
                    "{name}: had {roll}, claimed `{claim}`",
                    name=name,
                    roll=format_roll_dice(public, before.cup),
                    claim=claim,
                )
                if before.claim_basis is not ClaimBasis.LOOKED:
                    line += f" ({_(CLAIM_BASIS_TEXTS[before.claim_basis])})"
                lines.append(line + (" 🤥" if is_lie(claim, before.cup) else ""))
            if get_completed_round(before, after):
                lines.append(f"➜ {format_round_outcome(public, after.last)}")
                sections.append((self.format_round_label(after.last.number), lines))
                lines = []
        if lines:  # The game ended in mid-round, because the responding player left.
            round_number = public.table.position.rounds_played + 1
            sections.append((self.format_round_label(round_number), lines))
        return sections

    def _render_best_bluff(self, public: PublicTable, replay: Sequence[ReplayStep]) -> EmbedSection:
        line = _("No lie got through.")
        if bluff := find_best_bluff(replay):
            line = _(
                "**{when}** · {name} had {roll} and claimed `{claim}`. {believer} fell for it.",
                when=self.format_round_label(bluff.round_number),
                name=public.names[bluff.claim.seat],
                roll=format_roll_dice(public, bluff.roll),
                claim=bluff.claim.value,
                believer=public.names[bluff.believing_seat],
            )
        return _("🤥 The best bluff"), [line]


def _format_verdict(public: PublicTable, rounds: Sequence[MaexchenRound], seat: int) -> str:
    """Name the most frequent cause of the lives that `seat` lost, or its rivals if it won."""
    position = public.table.position
    has_won = position.compute_standings()[seat].outcome is Outcome.WIN
    seats = [other for other in range(position.seat_count) if other != seat] if has_won else [seat]
    losses = count_life_losses(rounds, seats)
    if not losses or not set(seats).isdisjoint(position.departed_seats):
        return format_departure(public, seats)
    [(cause, count)] = losses.most_common(1)
    text = (WIN_TEXTS if has_won else LOSS_TEXTS)[cause]
    return _(text, name=public.names[seat], count=count, total=losses.total())
