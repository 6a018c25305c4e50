"""The base class of the Kniffel and Knobel cogs."""

from collections.abc import Sequence
from typing import ClassVar

from cogs.games import throws
from cogs.games.base import GameCog
from cogs.games.scorecard import buttons
from cogs.games.scorecard.coaching import ScorecardCoaching
from cogs.games.scorecard.sheet import format_sheet, get_box_name
from cogs.table.views.presenter import ScoreBreakdown
from cogs.table.views.public_table import PublicTable
from cogs.table.views.result import format_wirt_comment, render_all_places
from cogs.ui.components import BLUE, GREEN, RED, Component, Rows
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.dice import Colour
from cogs.ui.language import _, ngettext
from rules.games.box_confirmation import can_improve_box
from rules.games.moves import Box, Move, Score
from rules.games.score_sheet import BONUS_POINTS, BOXES
from rules.games.scorecard import Scorecard, Turn
from rules.table.commands import WithHeldDice
from rules.table.state import WIRT_USER_ID, Table

UNCONFIRMED_SCORE_MOVES = {f"box-{box}": Score(box) for box in BOXES}
SCORE_MOVES = {
    f"{verb}-{box}": Score(box) for verb in ("box", "confirm", "strike") for box in BOXES
}
"""`strike` is the name of `confirm` in messages that earlier releases posted."""
MAX_SHEETS = 6
"""A table with more seats plays simultaneously, and lists places instead of sheets."""


class ScorecardCog(GameCog[Scorecard, Turn]):
    colours: ClassVar[Sequence[Colour]]
    coaching_class = ScorecardCoaching
    turn_count = len(BOXES)
    has_score_preview = has_hint_in_menu = True

    def parse_move(self, action: str, view: Scorecard) -> Move | WithHeldDice | None:
        return SCORE_MOVES.get(action) or throws.parse_roll(action, view)

    def render_confirmation(
        self, table: Table, view: Scorecard, action: str
    ) -> MessageContent | None:
        move = UNCONFIRMED_SCORE_MOVES.get(action)
        if move is None or view.validate_move(move) or not can_improve_box(view, move.box):
            return None
        box, points = get_box_name(view, move.box), view.score_box(move.box)
        if points:
            question = _("Use up **{box}** for **{points}**?", box=box, points=points)
            label, style = _("Yes, enter it"), GREEN
        else:
            question = _("Strike **{box}** for 0 points?", box=box)
            label, style = _("Yes, strike it"), RED
        reason = ngettext(
            "You still have a throw.", "You still have {count} throws.", view.throws_left
        )
        public = self.create_public_table(table)
        confirm_button = public.build_button(f"confirm-{move.box}", label, style)
        cancel_button = public.build_button("stay", _("No, play on"), BLUE)
        # Cancel takes Roll's position on the screen, so that a double click cannot confirm.
        return MessageContent(f"{question} {reason}", rows=[[confirm_button], [cancel_button]])

    def format_progress(self, view: Scorecard) -> str:
        return _("Turn {number} of {count}", number=view.turn_number, count=len(BOXES))

    def render_sheet(self, public: PublicTable, view: Scorecard) -> list[str]:
        """Return the current player's sheet or, at the end of a solo game, that player's."""
        table = public.table
        if not table.is_ended:
            return (
                []
                if _is_before_first_human_throw(public, view)
                else [format_sheet(view.variant, view.sheet)]
            )
        seats = [seat for seat in range(view.seat_count) if table.seats[seat].is_member]
        return _render_named_sheet(public, view, *seats) if len(seats) == 1 else []

    def build_sheet_buttons(self, public: PublicTable, view: Scorecard) -> list[Component]:
        label = _("Sheets") if view.seat_count <= MAX_SHEETS else _("All places")
        return [public.build_button("sheet", label)] if view.seat_count > 1 else []

    def get_highlights(self, view: Scorecard) -> list[str]:
        [sheet] = view.sheets
        points_by_label = {
            f"🎉 {self.title}": sheet[Box.FIVE_KIND],
            f"⭐ {_('Bonus')}": sheet.bonus,
        }
        return [label for label, points in points_by_label.items() if points]

    def render_full_sheet(
        self, public: PublicTable, view: Scorecard, seat: int | None
    ) -> MessageContent:
        if view.seat_count > MAX_SHEETS:
            own_sheet = [] if seat is None else _render_named_sheet(public, view, seat)
            title = f"🏆 {self.title} · {_('All places')}"
            return MessageContent(embed=build_embed(title, render_all_places(public) + own_sheet))
        lines = [
            line
            for index in range(view.seat_count)
            for line in _render_named_sheet(public, view, index)
        ]
        play = public.table.play
        recaps = [*play.pending_recaps, view.last] if play and view.last else []
        lines += [
            self.format_summary(public, view, recap)
            for recap in recaps[1 - view.seat_count :]
            if isinstance(recap, Turn) and not public.table.config.is_simultaneous
        ]
        return MessageContent(embed=build_embed(f"📝 {self.title} · {_('Sheets')}", lines))

    def format_summary(self, public: PublicTable, view: Scorecard, recap: Turn) -> str:
        name, entry = public.short_names[recap.seat], _format_entry(view, recap)
        if public.table.seats[recap.seat].shows_every_throw:
            return f"{name}: {throws.format_throws(recap.throws)} → {entry}"
        return f"{name}: {entry}"

    def format_outcome(self, public: PublicTable, view: Scorecard, recap: Turn) -> str:
        return f"{public.short_names[recap.seat]}: {_format_entry(view, recap)}"

    def render_recap(self, public: PublicTable, view: Scorecard, recap: Turn) -> list[str]:
        if public.table.config.is_simultaneous:  # Simultaneous play has no single last turn.
            return []
        visible_throws = throws.select_visible_throws(public, recap.seat, recap.throws)
        dice = throws.build_dice(recap.throws[-1].faces, self.colours)
        lines = throws.render_throws(
            public, visible_throws, dice, self.format_outcome(public, view, recap)
        )
        return lines + _render_wirt_comment(public, view, recap)

    def render_scoreboard(self, public: PublicTable, view: Scorecard) -> list[str]:
        return [] if view.is_over or not view.rounds_played else [_format_totals(public, view)]

    def render_turn(self, public: PublicTable, view: Scorecard) -> list[str]:
        if _is_before_first_human_throw(public, view):
            names = " · ".join(
                _("{name} (computer)", name=name) if seat.user_id == WIRT_USER_ID else name
                for seat, name in zip(public.table.seats, public.short_names, strict=True)
            )
            return [public.format_headline(), _("At the table: {names}", names=names)]
        dice = throws.build_current_dice(public, view, self.colours)
        return throws.render_headline(public, view, dice)

    def render_instructions(self, public: PublicTable, view: Scorecard) -> list[str]:
        if _is_before_first_human_throw(public, view):
            return [
                _(
                    "Roll up to three times, then enter the dice in one of 13 boxes. "
                    "Most points win."
                )
            ]
        return [_format_instruction(public, view)]

    def build_buttons(self, public: PublicTable, view: Scorecard) -> Rows:
        menu_button = public.build_menu_button()
        utility_buttons = [*self.build_sheet_buttons(public, view), menu_button]
        rows = buttons.build_rows(public, view, self.colours, utility_buttons)
        if not _is_before_first_human_throw(public, view):
            return rows
        # The disabled buttons before Roll remain, to keep it where it is for the rest of the game.
        roll_index = [button["disabled"] for button in rows[-1]].index(False)
        return [[public.build_button("rules", _("Rules")), menu_button], rows[-1][: roll_index + 1]]

    def get_score_breakdown(self, view: Scorecard, seat: int) -> ScoreBreakdown:
        sheet = view.sheets[seat]
        parts = _(
            "Part I {upper} + bonus {bonus} + Part II {lower}",
            upper=sheet.upper_total,
            bonus=sheet.bonus,
            lower=sheet.lower_total,
        )
        suffix = f" ({_('left')})" if seat in view.departed_seats else ""
        return ScoreBreakdown(f"{_('Total')} **{sheet.total}**{suffix}", parts)


def _is_before_first_human_throw(public: PublicTable, view: Scorecard) -> bool:
    """Return whether no person has thrown yet, so that Roll is the only useful button."""
    return not view.throws and all(
        len(sheet.open_boxes) == len(BOXES)
        for sheet, seat in zip(view.sheets, public.table.seats, strict=True)
        if seat.user_id != WIRT_USER_ID
    )


def _render_named_sheet(public: PublicTable, view: Scorecard, seat: int) -> list[str]:
    caption = _(
        "The sheet of {name}: **{total}**",
        name=public.short_names[seat],
        total=view.sheets[seat].total,
    )
    return [caption, format_sheet(view.variant, view.sheets[seat])]


def _format_totals(public: PublicTable, view: Scorecard) -> str:
    """List the totals in descending order, with a crown for a sole leader."""
    totals = [sheet.total for sheet in view.sheets]
    entries = [
        f"{public.short_names[seat]}\N{NO-BREAK SPACE}**{totals[seat]}**"
        for seat in sorted(range(view.seat_count), key=lambda seat: -totals[seat])
    ]
    has_leader = view.seat_count > 1 and totals.count(max(totals)) == 1
    return _("Points: {totals}", totals="👑\N{NO-BREAK SPACE}" * has_leader + " · ".join(entries))


def _format_instruction(public: PublicTable, view: Scorecard) -> str:
    """Return a text that does not wrap on a phone, to keep the table's height constant."""
    if not view.throws:
        return _("Roll, then hold dice or pick a box.")
    if not view.throws_left:
        shows_preview = public.table.seats[view.current_seat].shows_score_preview
        if shows_preview and 0 in map(view.score_box, view.sheet.open_boxes):
            return _("Pick a box. Red ones are struck.")
        return _("Pick a box for these dice.")
    if len(public.table.held_dice_indices) == view.dice_count:
        return _("All held: pick a box, or release one.")
    if view.locked_indices:
        return _("Dice with ✓ are locked this turn.")
    return throws.format_hold_instruction()


def _format_entry(view: Scorecard, turn: Turn) -> str:
    box = get_box_name(view, turn.box)
    parts = [f"{box} **+{turn.points}**" if turn.points else _("{box} **struck**", box=box)]
    if turn.extra:
        parts.append(_("extra Kniffel **+{points}**", points=turn.extra))
    if turn.reached_bonus:
        parts.append(_("bonus **+{points}**", points=BONUS_POINTS))
    return ", ".join(parts)


def _render_wirt_comment(public: PublicTable, view: Scorecard, turn: Turn) -> list[str]:
    if turn.box is Box.FIVE_KIND and public.is_wirt(turn.seat) and not view.is_over:
        comment = _("It's all in the wrist.") if turn.points else _("Never needed that one.")
        return [format_wirt_comment(comment)]
    return []
