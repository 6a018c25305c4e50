"""Names and descriptions of the Schocken hands."""

from cogs.ui.language import N_, _
from rules.games.schocken import Schocken
from rules.games.schocken_hands import Hand, HandKind
from rules.games.throwing import Throw

HAND_NAMES = {
    HandKind.SCHOCK_AUS: "Schock aus",
    HandKind.JULE: "Jule",
    HandKind.SCHOCK: "Schock {0}",
    HandKind.GENERAL: "General {0}",
    HandKind.STRASSE: "Straße {0}-{1}-{2}",
    HandKind.HAUSNUMMER: "Hausnummer {0}",
    HandKind.ZAHL: "Zahl {0}",
}
# Each description must fit on one line on a phone.
HAND_DESCRIPTIONS = {
    HandKind.JULE: N_("4-2-1: only Schock aus is better."),
    HandKind.SCHOCK: N_("Two ones. Three are Schock aus."),
    HandKind.GENERAL: N_("Three equal dice."),
    HandKind.STRASSE: N_("Three in a row, from one throw."),
    HandKind.HAUSNUMMER: N_("The dice, read from high to low."),
    HandKind.ZAHL: N_("Zahl: the sum, with a 1 as 100."),
}


def format_hand(hand: Hand) -> str:
    return HAND_NAMES[hand.kind].format(hand.number, hand.number + 1, hand.number + 2)


def explain_unexpected_hand(view: Schocken, throw: Throw) -> str:
    """Return the rule that gives `throw` an unexpected value, or "" if none applies."""
    hand = view.evaluate_hand(throw)
    if hand.kind is HandKind.ZAHL and 1 in throw.faces:
        return _(HAND_DESCRIPTIONS[HandKind.ZAHL])
    single_throw_kind = view.evaluate_hand(Throw(throw.faces, ())).kind
    if single_throw_kind is hand.kind:
        return ""
    if single_throw_kind is HandKind.STRASSE:
        return _("A Straße must fall in one throw.")
    return _("A General must fall in one throw.")
