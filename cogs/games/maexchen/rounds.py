"""Formats the rolls and round outcomes of Mäxchen for the table and the review."""

from cogs.table.views.public_table import PublicTable
from cogs.ui.dice import Die
from cogs.ui.language import N_, _, ngettext
from rules.games.base import HIDDEN
from rules.games.maexchen import MAEXCHEN, ClaimBasis, MaexchenRound, is_lie

CLAIM_BASIS_TEXTS = {
    ClaimBasis.PASSED: N_("passed on unseen"),
    ClaimBasis.REROLLED: N_("rolled again, unseen"),
}


def format_roll_value(value: int) -> str:
    return f"{value} (Mäxchen)" if value == MAEXCHEN else str(value)


def format_roll_dice(public: PublicTable, roll: int) -> str:
    return public.emojis.format_dice([Die(face) for face in divmod(roll, 10)])


def format_round_outcome(public: PublicTable, recap: MaexchenRound) -> str:
    if recap.loser is None:
        return _("The round is void: a player left.")
    name, claim = public.short_names[recap.loser], recap.claims[-1].value
    loss_text = ngettext(
        "{name} loses a life.", "{name} loses {count} lives.", recap.lives_lost, name=name
    )
    placeholders = {"claim": format_roll_value(claim), "roll": format_roll_value(recap.roll)}
    if recap.roll == HIDDEN:
        reason = _("Given up, and the cup stays shut")
    elif is_lie(claim, recap.roll):
        reason = _("{claim} was a lie, with {roll} under the cup", **placeholders)
    else:
        reason = _("{claim} was true, with {roll} under the cup", **placeholders)
    knockout_text = " " + _("**{name} is out.**", name=name) if recap.knocked_out else ""
    return f"{reason}: {loss_text}{knockout_text}"
