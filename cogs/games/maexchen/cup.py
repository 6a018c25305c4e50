"""Renders the cup: an ephemeral message with a player's roll and claim buttons."""

from cogs.games.maexchen.rounds import format_roll_dice, format_roll_value
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import GREEN, GREY, MAX_ROW_LENGTH, Component, Rows, split_into_rows
from cogs.ui.content import MessageContent
from cogs.ui.language import _
from rules.games.base import HIDDEN
from rules.games.maexchen import MAEXCHEN, ROLL_VALUES, Maexchen

MAX_CLAIMS_ABOVE_LAST_ROW = 4 * MAX_ROW_LENGTH


def is_claiming(view: Maexchen, seat: int) -> bool:
    return view.claim_basis is not None and seat == view.to_move


def render_cup(public: PublicTable, view: Maexchen, seat: int) -> MessageContent:
    """Return the cup for `seat`, which can look at the roll or has to make a claim."""
    must_claim = is_claiming(view, seat)
    if not view.can_peek(seat):
        text = _("There is no roll that you may look at: claim blind.")
        return MessageContent(text, rows=_build_claim_rows(public, view, HIDDEN))
    suffix = " Mäxchen!" if view.cup == MAEXCHEN else ""
    roll_text = _(
        "Under your cup: {dice} **{roll}**", dice=format_roll_dice(public, view.cup), roll=view.cup
    )
    rows = _build_claim_rows(public, view, view.cup) if must_claim else []
    text = f"{roll_text}{suffix}\n{_format_claim_status(view)}"
    if must_claim and not public.table.seats[seat].is_experienced:
        text += " " + _("Tap a number to claim it. Bluffing is allowed.")
    return MessageContent(text, rows=rows)


def _format_claim_status(view: Maexchen) -> str:
    if view.standing_claim is None:
        return _("You open the round: claim what you like.")
    claim = format_roll_value(view.standing_claim)
    if not view.claim_basis:
        return _("You have claimed {claim}.", claim=claim)
    if view.is_above_standing_claim(view.cup):
        return _("That beats the claim of {claim}.", claim=claim)
    return _("That does not beat the claim of {claim}: you will have to bluff.", claim=claim)


def _build_claim_rows(public: PublicTable, view: Maexchen, roll: int) -> Rows:
    values = [value for value in ROLL_VALUES if view.is_above_standing_claim(value)]
    buttons = [_build_claim_button(public, value, is_rolled=value == roll) for value in values]
    legend = _("✓ is your roll") if roll in values else _("From low to high")
    # The last row appears where Roll and Believe were, so a double click must hit no claim there.
    last_row = [
        public.build_button("legend", legend, enabled=False),
        *buttons[MAX_CLAIMS_ABOVE_LAST_ROW:],
    ]
    return [*split_into_rows(buttons[:MAX_CLAIMS_ABOVE_LAST_ROW]), last_row]


def _build_claim_button(public: PublicTable, value: int, *, is_rolled: bool) -> Component:
    label = f"{value} Mäxchen" if value == MAEXCHEN else str(value)
    if is_rolled:
        return public.build_button(f"claim-{value}", f"{label} ✓", GREEN)
    return public.build_button(f"claim-{value}", label, GREY)
