"""Formats the attempts and the outcome of a Schocken round."""

from collections.abc import Container, Iterable, Sequence

from cogs.games import throws
from cogs.games.schocken.hands import explain_unexpected_hand, format_hand
from cogs.table.views.public_table import PublicTable
from cogs.table.views.result import format_wirt_comment
from cogs.ui.content import format_italic
from cogs.ui.dice import Die
from cogs.ui.language import N_, _, ngettext
from rules.games.base import HIDDEN, MIN_SEATS
from rules.games.schocken import Attempt, Schocken, SchockenRound
from rules.games.schocken_hands import Hand, HandKind
from rules.games.throwing import MAX_THROWS, Throw
from rules.table.state import WIRT_USER_ID

HALF_NAMES = (N_("1st half"), N_("2nd half"), N_("Decider"))


def render_attempts(
    public: PublicTable,
    view: Schocken,
    attempts: Sequence[Attempt],
    shown_explanations: Container[str] = (),
) -> list[str]:
    """Return the lines of `attempts`, then their explanations that are not shown elsewhere."""
    return [
        *(line for attempt in attempts for line in _render_attempt(public, view, attempt)),
        *(
            format_italic(text)
            for text in explain_attempts(view, attempts)
            if text not in shown_explanations
        ),
    ]


def explain_attempts(view: Schocken, attempts: Iterable[Attempt]) -> list[str]:
    """Return each rule that gives one of the visible `attempts` an unexpected value."""
    explanations = (
        explain_unexpected_hand(view, attempt.throws[-1])
        for attempt in attempts
        if not attempt.is_covered
    )
    return list(dict.fromkeys(filter(None, explanations)))


def build_hand_dice(view: Schocken, throw: Throw) -> list[Die]:
    """Return the dice of `throw`; in the pub game, in the order of the hand's name."""
    if view.has_winner or HIDDEN in throw.faces:
        return throws.build_dice(throw.faces)
    is_descending = view.evaluate_hand(throw).kind in (HandKind.HAUSNUMMER, HandKind.JULE)
    return throws.build_dice(tuple(sorted(throw.faces, reverse=is_descending)))


def render_wirt_comment(
    public: PublicTable, view: Schocken, attempts: Sequence[Attempt]
) -> list[str]:
    """Return the Wirt's comment if the last attempt is his and could be mistaken for an error."""
    attempt = attempts[-1]
    if not public.is_wirt(attempt.seat):
        return []
    *earlier_throws, last_throw = attempt.throws
    if any(view.evaluate_hand(throw).kind is HandKind.SCHOCK for throw in earlier_throws):
        return [format_wirt_comment(_("A Schock? I want Schock aus."))]
    opened_and_stood = len(attempts) == 1 and len(attempt.throws) < MAX_THROWS
    if opened_and_stood and view.evaluate_hand(last_throw).deckel == 1:
        return [format_wirt_comment(_("Not much, but few throws for you."))]
    return []


def format_round_outcome(public: PublicTable, view: Schocken, recap: SchockenRound) -> str:
    attempts = {attempt.seat: attempt for attempt in recap.attempts}
    best, worst = attempts[recap.winner], attempts.get(recap.loser)
    sentences = [
        _explain_win(public, view, best, worst),
        _format_deckel_transfer(public, view, recap, best),
    ]
    if worst:
        other_attempts = (attempt for attempt in recap.attempts if attempt not in (best, worst))
        sentences += _explain_last_place_tie(public, view, worst, other_attempts)
    if recap.ended_half and _evaluate_attempt(view, best).kind is not HandKind.SCHOCK_AUS:
        loser = public.short_names[recap.loser]
        sentences.append(_("**{loser} has them all, and loses the half.**", loser=loser))
    return " ".join(sentences)


def _evaluate_attempt(view: Schocken, attempt: Attempt) -> Hand:
    return view.evaluate_hand(attempt.throws[-1])


def _render_attempt(public: PublicTable, view: Schocken, attempt: Attempt) -> list[str]:
    name = public.short_names[attempt.seat]
    if attempt.is_covered:
        hand = _("under the cup")
    else:
        hand = f"**{format_hand(_evaluate_attempt(view, attempt))}**"
    if view.has_winner:  # The pub game's longer hand names leave no space for the throw count.
        hand = f"{hand}, " + ngettext("{count} throw", "{count} throws", len(attempt.throws))
    # At a large table, a line for each substitute's throws would hide the players' hands.
    shows_all_throws = (
        view.seat_count == MIN_SEATS or public.table.seats[attempt.seat].user_id == WIRT_USER_ID
    )
    visible_throws = throws.select_visible_throws(public, attempt.seat, attempt.throws)
    dice = build_hand_dice(view, attempt.throws[-1])
    return throws.render_throws(
        public, visible_throws if shows_all_throws else (), dice, f"{name}: {hand}"
    )


def _explain_win(public: PublicTable, view: Schocken, best: Attempt, worst: Attempt | None) -> str:
    hand = _evaluate_attempt(view, best)
    values = {"name": public.short_names[best.seat], "hand": format_hand(hand)}
    if worst is None or hand != _evaluate_attempt(view, worst):
        return _("**{name}** wins with {hand}.", **values)
    if len(best.throws) < len(worst.throws):
        return _("**{name}** wins with the same {hand}, in fewer throws.", **values)
    return _("**{name}** wins with the same {hand}, thrown earlier.", **values)


def _format_deckel_transfer(
    public: PublicTable, view: Schocken, recap: SchockenRound, best: Attempt
) -> str:
    hand, count = _evaluate_attempt(view, best), recap.deckel
    winner, loser = public.short_names[recap.winner], public.short_names[recap.loser]
    if hand.kind is HandKind.SCHOCK_AUS:
        return _("{loser} loses the half at once.", loser=loser)
    if recap.from_middle:
        transfer_text = _("{loser} takes {count} Deckel from the middle.", count=count, loser=loser)
        shortfall_text = _("No more lay there.")
    else:
        transfer_text = _(
            "{winner} pushes {count} Deckel to {loser}.", count=count, winner=winner, loser=loser
        )
        shortfall_text = _("{winner} had no more.", winner=winner)
    return f"{transfer_text} {shortfall_text}" if count < hand.deckel else transfer_text


def _explain_last_place_tie(
    public: PublicTable, view: Schocken, worst: Attempt, other_attempts: Iterable[Attempt]
) -> list[str]:
    tied_attempts = [
        attempt
        for attempt in other_attempts
        if _evaluate_attempt(view, attempt) == _evaluate_attempt(view, worst)
    ]
    if not tied_attempts:
        return []
    closest_attempt = max(tied_attempts, key=lambda attempt: len(attempt.throws))
    name = public.short_names[closest_attempt.seat]
    if len(closest_attempt.throws) < len(worst.throws):
        return [_("{name} had the same, but in fewer throws.", name=name)]
    return [_("{name} had the same, but threw earlier.", name=name)]
