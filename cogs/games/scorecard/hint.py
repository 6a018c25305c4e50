"""The wording of a move in Kniffel or Knobel, and of the reason for a hint."""

from collections.abc import Callable

from cogs.coach.formatting import (
    format_close_call,
    format_comparison,
    format_no_other_move,
    format_roll,
)
from cogs.games.scorecard.sheet import get_box_name
from cogs.ui.dice_emojis import DiceEmojis
from cogs.ui.language import _
from rules.analysis import scorecard_reasons as reasons
from rules.analysis.scorecard_forecast import ScorecardForecast
from rules.games.moves import Leave, Move, Roll, Score
from rules.games.score_sheet import BONUS_POINTS, FIXED_POINTS
from rules.games.scorecard import Scorecard
from rules.wirt.scorecard import ScorecardAdvisor


def format_move(emojis: DiceEmojis, view: Scorecard, move: Move | Leave) -> str:
    if isinstance(move, Roll):
        return format_roll(emojis, view, move.held_indices)
    assert isinstance(move, Score)
    name, points = get_box_name(view, move.box), view.score_box(move.box)
    if points:
        return _("{box} for {points}", box=name, points=points)
    return _("strike {box}", box=name)


def format_reason(
    emojis: DiceEmojis,
    view: Scorecard,
    ranked_moves: list[Move],
    compute_forecast: Callable[[Move], ScorecardForecast],
) -> str:
    """Return one sentence that supports the first of `ranked_moves`.

    If that move passes up a tempting box, the sentence says why. Otherwise it names the move's own
    merit, or else its advantage over the second-best move.
    """
    if len(ranked_moves) == 1:
        return format_no_other_move()
    best = compute_forecast(ranked_moves[0])
    if isinstance(best.move, Score) and _is_bonus_earned_by(view, best.move):
        return _("That earns you the bonus of {points}.", points=BONUS_POINTS)
    if forgone_box := reasons.find_forgone_box(view, best):
        return _format_advantage(emojis, view, best, compute_forecast(Score(forgone_box)))
    return _format_merit(view, best) or _format_advantage(
        emojis, view, best, compute_forecast(ranked_moves[1])
    )


def _is_bonus_earned_by(view: Scorecard, move: Score) -> bool:
    return view.sheet.fill_box(move.box, view.score_box(move.box)).bonus > view.sheet.bonus


def _format_merit(view: Scorecard, best: ScorecardForecast) -> str | None:
    """Return a reason that needs no comparison, given that `best` passes up no tempting box."""
    if isinstance(best.move, Score):
        if view.score_box(best.move.box):
            return _("No open box pays more for these dice.")
        return _("Nothing fits, and this is the box that you will miss least.")
    assert isinstance(best.move, Roll)
    if (target_box := reasons.find_target_box(view, best)) is None:
        return None
    name = get_box_name(view, target_box)
    if guaranteed_box := reasons.find_guaranteed_box(view, best.move):
        safe_name = get_box_name(view, guaranteed_box)
        return _("{safe} is safe, so you can try for {box}.", safe=safe_name, box=name)
    if target_box in FIXED_POINTS:
        return _("That is your best shot at {box}.", box=name)
    return _("That gets the most out of {box}, on average.", box=name)


def _format_advantage(
    emojis: DiceEmojis, view: Scorecard, best: ScorecardForecast, other: ScorecardForecast
) -> str:
    other_text = format_move(emojis, view, other.move)
    if best.expected_total - other.expected_total < ScorecardAdvisor.tolerance:
        return format_close_call(other_text)
    match reasons.find_advantage(best, other), reasons.find_saved_box(best, other):
        case reasons.Advantage.BONUS, _:
            reason = _("it makes the bonus likelier")
        case reasons.Advantage.THIS_TURN, _:
            reason = _("this turn brings more points on average")
        case reasons.Advantage.SAVED_BOX, box if box:
            reason = _("{box} is worth saving for later", box=get_box_name(view, box))
        case _:
            reason = _("you finish with a little more on average")
    return format_comparison(other_text, reason)
