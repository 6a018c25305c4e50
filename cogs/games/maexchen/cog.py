"""The /maexchen cog. Claims appear on the table, and the roll in an ephemeral cup message."""

from collections.abc import Sequence

from cogs.games.base import GameCog
from cogs.games.maexchen.coaching import MaexchenCoaching
from cogs.games.maexchen.cup import is_claiming, render_cup
from cogs.games.maexchen.rounds import (
    CLAIM_BASIS_TEXTS,
    format_roll_dice,
    format_roll_value,
    format_round_outcome,
)
from cogs.games.maexchen.rules import RULEBOOK
from cogs.table.views.presenter import ScoreBreakdown
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import BLUE, GREEN, GREY, RED, Component, Rows
from cogs.ui.content import MessageContent
from cogs.ui.language import N_, _
from rules.games import maexchen
from rules.games.base import HIDDEN, MIN_SEATS
from rules.games.maexchen import (
    MAEXCHEN,
    ROLL_VALUES,
    ClaimBasis,
    ClaimRecord,
    Maexchen,
    MaexchenRound,
)
from rules.games.moves import Believe, Claim, GiveUp, Lift, Move, Pass, Reroll, Roll
from rules.games.registry import GameName

MOVES_BY_ACTION: dict[str, Move] = {
    "roll": Roll(),
    "believe": Believe(),
    "lift": Lift(),
    "pass": Pass(),
    "reroll": Reroll(),
    "give-up": GiveUp(),
    **{f"claim-{value}": Claim(value) for value in ROLL_VALUES},
}
LIFE_EMOJI, LOST_LIFE_EMOJI = "❤️", "🖤"

N_("maexchen")  # Marks the command name for translation: German clients show an umlaut.


class MaexchenCog(GameCog[Maexchen, MaexchenRound]):
    game = GameName.MAEXCHEN
    command_description = N_("Two hidden dice, five lives and a straight face")
    tagline = N_("roll in secret, and bluff")
    rulebook = RULEBOOK
    coaching_class = MaexchenCoaching

    def parse_move(self, action: str, view: Maexchen) -> Move | None:
        return MOVES_BY_ACTION.get(action)

    def has_cup(self, view: Maexchen, seat: int) -> bool:
        return view.can_peek(seat) or is_claiming(view, seat)

    def render_cup(self, public: PublicTable, view: Maexchen, seat: int) -> MessageContent:
        return render_cup(public, view, seat)

    def format_progress(self, view: Maexchen) -> str:
        return _("Round {number}", number=view.rounds_played + 1)

    def format_summary(self, public: PublicTable, view: Maexchen, recap: MaexchenRound) -> str:
        last_claims = _format_claim_sequence(public, recap.claims[-2:])
        return f"`{recap.number}.` {last_claims} ➜ {format_round_outcome(public, recap)}"

    def render_recap(self, public: PublicTable, view: Maexchen, recap: MaexchenRound) -> list[str]:
        lines = [f"**{_('Round {number}', number=recap.number)}**"]
        if recap.claims:
            lines.append(_format_claims_line(public, recap.claims))
        if recap.roll != HIDDEN and recap.answered_by is not None:
            name = public.short_names[recap.answered_by]
            dice = format_roll_dice(public, recap.roll)
            lines.append(_("{name} lifts the cup: {dice}", name=name, dice=dice))
        lines.append(f"➜ {format_round_outcome(public, recap)}")
        return [f"> {line}" for line in lines]

    def render_round(self, public: PublicTable, view: Maexchen) -> list[str]:
        return [_format_claims_line(public, view.claims)] if len(view.claims) > 1 else []

    def render_scoreboard(self, public: PublicTable, view: Maexchen) -> list[str]:
        if view.is_over and view.seat_count > MIN_SEATS:  # The list of places follows.
            return []
        active_seats, lines = view.active_seats, [f"**{_('Lives')}**"]
        for seat, name in enumerate(public.short_names):
            lives = view.lives[seat] if seat in active_seats else 0
            hearts = LIFE_EMOJI * lives + LOST_LIFE_EMOJI * (view.rules.lives - lives)
            lines.append(f"{hearts} {name}" if lives else f"{hearts} {name} ({_('out')})")
        return lines

    def render_turn(self, public: PublicTable, view: Maexchen) -> list[str]:
        claim_lines = [_format_standing_claim(public, view.claims)] if view.claims else []
        return [public.format_headline(), *claim_lines]

    def render_instructions(self, public: PublicTable, view: Maexchen) -> list[str]:
        instructions = [*_render_instructions(view), _("Doubles beat the rest, Mäxchen beats all.")]
        if view.rules.pass_unseen:
            instructions.append(_("Pass on: claim higher without looking."))
        if view.rules.second_roll:
            instructions.append(_("Roll again: once, then claim blind."))
        return instructions

    def build_buttons(self, public: PublicTable, view: Maexchen) -> Rows:
        """Give each move a fixed position, so that a double click never makes a different move."""

        def build_move_button(action: str, label: str, style: int = GREY) -> Component:
            is_legal = view.validate_move(MOVES_BY_ACTION[action]) is None
            return public.build_button(action, label, style, is_legal)

        house_rule_buttons = [
            build_move_button(action, label)
            for action, label, is_active in (
                ("pass", _("Pass on"), view.rules.pass_unseen),
                ("reroll", _("Roll again"), view.rules.second_roll),
                ("give-up", _("Give up a life"), view.rules.double_maexchen),
            )
            if is_active
        ]
        has_cup = view.claim_basis is not None or (
            view.viewing_seat is not None and view.can_peek(view.viewing_seat)
        )
        peek_button = public.build_button("peek", _("My cup"), enabled=has_cup)
        return [
            *([house_rule_buttons] if house_rule_buttons else []),
            [
                peek_button,
                *self.build_hint_buttons(public),
                *self.build_rules_buttons(public, view),
                *self.build_sheet_buttons(public, view),
                public.build_menu_button(),
            ],
            [
                build_move_button("roll", _("Roll"), BLUE),
                build_move_button("believe", _("Believe"), GREEN),
                build_move_button("lift", _("Lift"), RED),
            ],
        ]

    def get_score_breakdown(self, view: Maexchen, seat: int) -> ScoreBreakdown:
        if seat not in view.active_seats:
            return ScoreBreakdown(_("left") if seat in view.forfeited_seats else _("out of lives"))
        points = view.compute_points(seat)
        parts = _(
            "Prize {prize} + lives {lives} × {per_life} + bluffs {bluffs} × {per_bluff}",
            prize=points.prize,
            lives=view.lives[seat],
            per_life=maexchen.POINTS_PER_LIFE,
            bluffs=view.bluffs[seat],
            per_bluff=maexchen.POINTS_PER_BLUFF,
        )
        return ScoreBreakdown(_("**{total}** points", total=sum(points)), parts)


def _format_claim_sequence(public: PublicTable, claims: Sequence[ClaimRecord]) -> str:
    names = public.short_names
    return " › ".join(
        [f"{names[claim.seat]} `{format_roll_value(claim.value)}`" for claim in claims]
    )


def _format_claims_line(public: PublicTable, claims: Sequence[ClaimRecord]) -> str:
    return _("Claims: {chain}", chain=_format_claim_sequence(public, claims))


def _format_standing_claim(public: PublicTable, claims: Sequence[ClaimRecord]) -> str:
    claim = claims[-1]
    placeholders = {"name": public.short_names[claim.seat], "claim": format_roll_value(claim.value)}
    if claim.claim_basis is not ClaimBasis.LOOKED:
        return _(
            "{name} claims **{claim}** ({how}).",
            how=_(CLAIM_BASIS_TEXTS[claim.claim_basis]),
            **placeholders,
        )
    if len(claims) > 1:
        return _("{name} believed, rolled, and claims **{claim}**.", **placeholders)
    return _("{name} rolled, and claims **{claim}**.", **placeholders)


def _render_instructions(view: Maexchen) -> tuple[str, str]:
    """Return exactly two lines that do not wrap on a phone, to keep the table's height constant."""
    if view.claim_basis:
        return _("Make your claim in the cup below."), _("Not there? Tap “My cup”.")
    if not view.claims:
        return _("Roll to open the round."), _("Only you will see your dice.")
    lift_text = _("Lift: being wrong costs a life.")
    if view.standing_claim != MAEXCHEN:
        return _("Believe: roll, and claim higher."), lift_text
    if view.rules.double_maexchen:
        return _("Give up a life, or lift the cup."), _("Lift: being wrong costs two lives.")
    return _("You have to lift a Mäxchen."), lift_text
