"""The hint in Mäxchen, evaluated by the probability of winning the round."""

from msgspec.structs import replace

from cogs.coach.coaching import Hint
from cogs.coach.formatting import (
    format_close_call,
    format_comparison,
    format_no_other_move,
    format_probability,
    render_ranking,
)
from cogs.ui.language import N_, _
from rules.analysis.maexchen_forecast import (
    compute_lift_probability,
    get_reach_probability,
    is_passing_seen_dice,
)
from rules.games.base import HIDDEN
from rules.games.maexchen import MAEXCHEN, RANK_BY_VALUE, ClaimBasis, Maexchen, is_lie
from rules.games.moves import Believe, Claim, GiveUp, Lift, Move, Reroll
from rules.wirt.advisor import Level, RankedMove
from rules.wirt.estimates import clamp_estimate
from rules.wirt.maexchen.advisor import MaexchenAdvisor

EQUIVALENCE_TOLERANCE = 0.005
"""Moves whose values differ by less than this are reported as equally good."""
PROBABILITY_DECIMALS = 9
"""Rounding to this many decimals keeps an even chance from counting as more or less likely."""
MOVE_NAMES: dict[Move, str] = {
    Believe(): N_("believe"),
    Lift(): N_("lift"),
    GiveUp(): N_("give up a life"),
    Reroll(): N_("roll again"),
}


def build_hint(advisor: MaexchenAdvisor, view: Maexchen, opponent_level: Level) -> Hint:
    if is_passing_seen_dice(view):
        move = view.get_legal_moves()[0]
        reason = _("The lowest claim is the likeliest to be true.")
        figure_lines = [_("Your rival has seen these dice, and will know if you lie.")]
    else:
        options = advisor.rank_moves(view)
        move = options[0].move
        if len(options) == 1:
            reason = _explain_forced_move(view)
        else:
            reason = _format_merit(advisor, view, move) or _format_advantage(view, *options[:2])
        figure_lines = [_format_forecast(advisor, view, move, opponent_level)]
        if not view.rules.double_maexchen:  # Its move values count lives, not probabilities.
            figure_lines += _render_win_probabilities(options, opponent_level)
    return Hint(
        move,
        _format_move(move),
        reason,
        figure_lines,
        _("The chances hold against a rival who plays as the Wirt does."),
        is_estimate=opponent_level is not Level.WIRT or view.rules.double_maexchen,
    )


def _format_merit(advisor: MaexchenAdvisor, view: Maexchen, move: Move) -> str | None:
    """Return a reason for `move` that needs no comparison, if there is one."""
    if not view.claim_basis:
        return _format_response_merit(advisor, view, move)
    if view.claim_basis is not ClaimBasis.LOOKED:
        is_lowest = move == view.get_legal_moves()[0]
        return _("The lowest claim is the likeliest to be true.") if is_lowest else None
    if isinstance(move, Claim) and not is_lie(move.value, view.cup):
        return _("It is no lie, so lifting can't hurt you.")
    if Claim(view.cup) in view.get_legal_moves():
        return None
    if isinstance(move, Reroll):
        return _("Your roll is too low, and a new one may be high enough.")
    return _("Your roll is too low for the truth, and no bluff does better than this one.")


def _format_response_merit(advisor: MaexchenAdvisor, view: Maexchen, move: Move) -> str | None:
    claim = view.claims[-1].value
    lie_probability = round(advisor.compute_lie_probability(view), PROBABILITY_DECIMALS)
    beat_probability = round(advisor.get_beat_probability(claim), PROBABILITY_DECIMALS)
    if isinstance(move, Lift):
        if lie_probability > 0.5:
            return _("This {claim} is more likely a lie than true.", claim=claim)
        if beat_probability < 0.5 and claim != MAEXCHEN:
            return _("A new roll usually fails to beat {claim}.", claim=claim)
    elif beat_probability > 0.5:
        return _("A new roll usually beats {claim}.", claim=claim)
    elif lie_probability < 0.5:
        return _("This {claim} is more likely true than a lie.", claim=claim)
    return None


def _format_advantage(view: Maexchen, best: RankedMove, other: RankedMove) -> str:
    other_text = _format_move(other.move)
    if best.value - other.value < EQUIVALENCE_TOLERANCE:
        return format_close_call(other_text)
    if view.rules.double_maexchen:
        return format_comparison(other_text, _("it costs you fewer lives on average"))
    return format_comparison(other_text, _("you win the round more often"))


def _render_win_probabilities(options: list[RankedMove], opponent_level: Level) -> list[str]:
    chances = [
        (
            _format_move(move),
            _format_probability(value, opponent_level, is_forced=move == Claim(MAEXCHEN)),
        )
        for move, value in options
    ]
    return render_ranking(_("Your chance to win the round:"), chances)


def _format_forecast(
    advisor: MaexchenAdvisor, view: Maexchen, move: Move, opponent_level: Level
) -> str:
    if isinstance(move, Claim):
        return _format_claim_forecast(advisor, view, move, opponent_level)
    if isinstance(move, Reroll):
        rerolled_view = replace(view, claim_basis=ClaimBasis.REROLLED, cup=HIDDEN)
        claim = advisor.rank_moves(rerolled_view)[0].move
        assert isinstance(claim, Claim)
        return _(
            "Then claim {claim} without looking, which is true {true} of the time.",
            claim=claim.value,
            true=format_probability(get_reach_probability(claim.value)),
        )
    standing_claim = view.claims[-1].value
    lie_text = _format_probability(
        advisor.compute_lie_probability(view),
        opponent_level,
        is_forced=RANK_BY_VALUE[standing_claim] == 0,
    )
    if standing_claim == MAEXCHEN:
        return _("Nothing beats a Mäxchen. This one is a lie {lie} of the time.", lie=lie_text)
    return _(
        "This {claim} is a lie {lie} of the time; a new roll beats it {beaten} of the time.",
        claim=standing_claim,
        lie=lie_text,
        beaten=format_probability(advisor.get_beat_probability(standing_claim)),
    )


def _format_claim_forecast(
    advisor: MaexchenAdvisor, view: Maexchen, claim: Claim, opponent_level: Level
) -> str:
    if view.claim_basis is not ClaimBasis.LOOKED:
        truth_text = format_probability(get_reach_probability(claim.value))
        return _("The unseen dice make it true {true} of the time.", true=truth_text)
    if is_lie(claim.value, view.cup):
        must_lift = claim.value == MAEXCHEN and not view.rules.double_maexchen
        lift_probability = compute_lift_probability(advisor, view, claim)
        lift_text = _format_probability(lift_probability, opponent_level, is_forced=must_lift)
        if lift_text == format_probability(0):
            return _("It is a bluff, but one that your rival does not lift.")
        if lift_text == format_probability(1):
            return _("It is a bluff, and your rival is sure to lift it.")
        return _("It is a bluff, which your rival lifts {lifted} of the time.", lifted=lift_text)
    if claim.value == MAEXCHEN:
        return _("A true Mäxchen: nothing beats it.")
    return _(
        "No lie, so lifting can't hurt you. A new roll beats it {beaten} of the time.",
        beaten=format_probability(advisor.get_beat_probability(claim.value)),
    )


def _format_probability(probability: float, opponent_level: Level, *, is_forced: bool) -> str:
    """Format a `probability` that follows from the Wirt's strategy.

    For another `opponent_level` it is never 0% or 100%, unless the rules alone determine it
    (`is_forced`).
    """
    return format_probability(
        probability if is_forced or opponent_level is Level.WIRT else clamp_estimate(probability)
    )


def _format_move(move: Move) -> str:
    return _("claim {value}", value=move.value) if isinstance(move, Claim) else _(MOVE_NAMES[move])


def _explain_forced_move(view: Maexchen) -> str:
    if GiveUp() in view.get_legal_moves():
        return _("Giving up would cost your last life.")
    return format_no_other_move()
