"""The win probability over a game of Kniffel or Knobel with any number of seats."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random

from msgspec.structs import replace

from rules.analysis.review import Decision, ReplayStep, evaluate_decision, normalize_move
from rules.analysis.win_curve import Cause, CurvePoint
from rules.games.log import Step, apply_step
from rules.games.moves import Leave, Score
from rules.games.score_sheet import BOXES, Sheet
from rules.games.scorecard import Scorecard
from rules.wirt.advisor import Level
from rules.wirt.estimates import clamp_estimate
from rules.wirt.scorecard import ScorecardAdvisor
from rules.wirt.scorecard.odds import Odds


def sort_into_turn_order(log: Iterable[Step]) -> list[Step]:
    """Return the steps of a simultaneous game in the order of a turn-based game."""
    turn_counts: Counter[int] = Counter()
    keyed_steps = []
    for step in log:
        keyed_steps.append((turn_counts[step.seat], step.seat, step))
        turn_counts[step.seat] += isinstance(step.move, Score)
    return [step for *_, step in sorted(keyed_steps, key=lambda keyed_step: keyed_step[:2])]


def replay_in_any_order(game: Scorecard, steps: Iterable[Step]) -> Iterator[ReplayStep]:
    """Replay `steps` regardless of turn order, continuing even if only one player remains."""
    for step in steps:
        if isinstance(step.move, Leave):
            throws = () if step.seat == game.to_move else game.throws
            before = game
            game = replace(game, departed_seats=(*game.departed_seats, step.seat), throws=throws)
        else:
            before = game.set_current_seat(step.seat)
            game = apply_step(before, step)
        yield before, step, game


def is_mistake(advisor: ScorecardAdvisor, decision: Decision) -> bool:
    """Return whether `decision` loses points that the Wirt would not trade for a likelier win."""
    if decision.was_best:
        return False
    view = decision.view
    wirt_move = advisor.choose_move(view, Level.WIRT, Random(0))
    return normalize_move(view, wirt_move) != normalize_move(view, decision.step.move)


def _find_decided_result(sheet: Sheet, opponent_sheets: Sequence[Sheet]) -> float | None:
    """Return 1 or 0 if the trailing side has no open box left, else None."""
    lead = sheet.total - max(opponent_sheet.total for opponent_sheet in opponent_sheets)
    if lead > 0 and not any(opponent_sheet.open_boxes for opponent_sheet in opponent_sheets):
        return 1.0
    return 0.0 if lead < 0 and not sheet.open_boxes else None


def compute_scorecard_curve(
    advisor: ScorecardAdvisor,
    odds: Odds,
    first_position: Scorecard,
    steps: Sequence[ReplayStep],
    seat: int,
    target_total: int,
) -> Iterator[CurvePoint]:
    """Yield the win curve of `seat`. Without opponents, it plays against `target_total`."""
    get_opponent_field = lru_cache(2)(odds.compute_opponent_field)

    def get_opponent_sheets(game: Scorecard, player_seat: int) -> tuple[Sheet, ...]:
        sheets = tuple(
            sheet
            for other_seat, sheet in enumerate(game.sheets)
            if other_seat not in (player_seat, *game.departed_seats)
        )
        return sheets or (Sheet((0,) * len(BOXES), extra=target_total),)

    def build_point(number: int, cause: Cause, game: Scorecard) -> CurvePoint:
        sheet, opponent_sheets = game.sheets[seat], get_opponent_sheets(game, seat)
        probability = _find_decided_result(sheet, opponent_sheets)
        if probability is None:
            probability = clamp_estimate(
                odds.compute_win_probability(sheet, get_opponent_field(opponent_sheets))
            )
        return CurvePoint(number, probability, cause, game)

    def build_mistake_points(game: Scorecard, mistake: Decision) -> Iterator[CurvePoint]:
        plan = odds.create_win_plan(
            game.sheet, get_opponent_field(get_opponent_sheets(game, game.current_seat))
        )
        probabilities = {
            normalize_move(game, move): probability for move, probability in plan.rank_moves(game)
        }
        best_probability = probabilities[normalize_move(game, mistake.best_move)]
        played_probability = min(
            best_probability, probabilities[normalize_move(game, mistake.step.move)]
        )
        if game.current_seat != seat:
            best_probability, played_probability = 1 - best_probability, 1 - played_probability
        yield CurvePoint(game.turn_number, clamp_estimate(best_probability), Cause.DICE, game)
        yield CurvePoint(
            game.turn_number, clamp_estimate(played_probability), Cause.MISTAKE, game, mistake
        )

    yield build_point(0, Cause.DICE, first_position)
    number, have_others_moved, last_position = 1, False, first_position
    for before, step, after in steps:
        is_leaving = isinstance(step.move, Leave)
        if is_leaving and step.seat == seat:
            break
        last_position = after
        if step.seat != seat and (first_position.seat_count > 2 or is_leaving):
            have_others_moved = True
            if not is_leaving:
                number = before.turn_number
            continue
        if have_others_moved:
            yield build_point(number, Cause.OTHERS, before)
        number, have_others_moved = before.turn_number, False
        decision = evaluate_decision(advisor, before, step)
        if decision and is_mistake(advisor, decision):
            yield from build_mistake_points(before, decision)
        if isinstance(step.move, Score):
            yield build_point(number, Cause.DICE, after)
    if have_others_moved:
        yield build_point(number, Cause.OTHERS, last_position)
