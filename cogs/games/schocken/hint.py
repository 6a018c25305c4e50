"""The wording of a move in Schocken, and the hint, evaluated by win probability."""

from collections.abc import Sequence

from cogs.coach.coaching import Hint
from cogs.coach.formatting import (
    ROUNDING_ERROR,
    format_close_call,
    format_comparison,
    format_probability,
    format_roll,
    render_ranking,
)
from cogs.ui.dice_emojis import DiceEmojis
from cogs.ui.language import _, format_percent, ngettext
from rules.analysis.schocken_forecast import (
    SchockenForecast,
    compute_forecast,
    compute_pub_forecast,
    rank_pub_moves,
)
from rules.games.moves import Leave, Move, Roll, Stop, TurnSixes
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Schocken
from rules.wirt.advisor import Level
from rules.wirt.estimates import clamp_estimate
from rules.wirt.schocken.advisor import SchockenAdvisor
from rules.wirt.wirt import Wirt

MIN_NOTABLE_PROBABILITY = 0.01

ROUNDS_PER_SCHOCK_AUS = 6
"""The weight of a Schock aus, which decides 13 Deckel, against about two in a normal round."""


def build_hint(wirt: Wirt, emojis: DiceEmojis, view: Schocken, opponent_level: Level) -> Hint:
    if isinstance(view, PubSchocken):
        pub_advisor = wirt.pub_schocken_advisor
        forecasts = [
            compute_pub_forecast(pub_advisor, view, option)
            for option in rank_pub_moves(pub_advisor, view)
        ]
        heading = _("Your chance not to lose this half:")
        assumption = _("Assumes a rival who holds ones and stands on a Schock or General.")
    else:
        advisor = wirt.schocken_advisor
        forecasts = [compute_forecast(advisor, view, option) for option in advisor.rank_moves(view)]
        heading = _("Your chance to win the game:")
        assumption = _("With best play on both sides.")
    is_estimate = isinstance(view, PubSchocken) or opponent_level is Level.AZUBI
    chances = [
        (format_move(emojis, view, option.move), _format_chance(option.value))
        for option in forecasts
    ]
    best, other = forecasts[:2]
    return Hint(
        best.move,
        chances[0][0],
        _format_merit(view, forecasts) or _format_advantage(best, other, chances[1][0]),
        render_ranking(heading, chances),
        assumption,
        is_estimate=is_estimate,
    )


def format_move(emojis: DiceEmojis, view: Schocken, move: Move | Leave) -> str:
    if isinstance(move, Roll):
        return format_roll(emojis, view, move.held_indices)
    if not isinstance(move, TurnSixes):
        return _("stand")
    newly_held_indices = set(move.held_indices) - set(view.locked_indices)
    if any(view.faces[index] != 1 for index in newly_held_indices):
        return _("{hold} and turn the sixes", hold=format_roll(emojis, view, move.held_indices))
    return _("turn the sixes")


def _format_chance(probability: float) -> str:
    """Format `probability` with one decimal, since moves often differ by less than 1 %."""
    if MIN_NOTABLE_PROBABILITY < probability < 1 - MIN_NOTABLE_PROBABILITY:
        return format_percent(probability, 1)
    return format_probability(clamp_estimate(probability))


def _format_merit(view: Schocken, forecasts: Sequence[SchockenForecast]) -> str | None:
    """Return a reason for the first of `forecasts` that needs no comparison, if there is one."""
    best = forecasts[0]
    if isinstance(best.move, Stop):
        if not view.attempts:
            return ngettext(
                "Your rival then gets only one throw to beat you.",
                "Your rival then gets only {count} throws to beat you.",
                len(view.throws),
            )
        if best.round_win_probability > 1 - ROUNDING_ERROR:
            return _("That wins you the round for sure.")
    round_gain = _compute_lead([option.round_win_probability for option in forecasts])
    schock_aus_gain = _compute_lead([option.schock_aus_probability for option in forecasts])
    if round_gain > ROUNDS_PER_SCHOCK_AUS * schock_aus_gain:
        return _("That is your best chance to win the round.")
    if schock_aus_gain:
        return _("That is your best shot at Schock aus, which is worth all 13 Deckel.")
    return None


def _compute_lead(probabilities: Sequence[float]) -> float:
    """Return the lead of the first probability over the next lower one, or 0 if one is higher."""
    first = probabilities[0]
    if max(probabilities) > first + ROUNDING_ERROR:
        return 0
    return next((first - other for other in probabilities if other < first - ROUNDING_ERROR), 0)


def _format_advantage(best: SchockenForecast, other: SchockenForecast, other_text: str) -> str:
    """Name the advantage of `best` over `other` that has the most Deckel at stake."""
    if best.value - other.value < SchockenAdvisor.tolerance:
        return format_close_call(other_text)
    round_gain = best.round_win_probability - other.round_win_probability
    gains = {
        _("you win the round more often"): round_gain / ROUNDS_PER_SCHOCK_AUS,
        _("you throw Schock aus more often"): (
            best.schock_aus_probability - other.schock_aus_probability
        ),
        _("your rival throws Schock aus less often"): (
            other.opponent_schock_aus_probability - best.opponent_schock_aus_probability
        ),
        _("you lose the half less often"): ROUNDING_ERROR,
    }
    return format_comparison(other_text, max(gains, key=gains.__getitem__))
