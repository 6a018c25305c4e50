"""Evaluates the decisions of a finished game against the coach's best moves."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from enum import Enum, auto
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from rules.games.log import Step, replay_steps
from rules.games.moves import Leave, Move, Roll, TurnSixes
from rules.games.throwing import get_held_faces
from rules.wirt.advisor import Coach

type ReplayStep = tuple[Any, Step, Any]
"""The position before a step, the step, and the position after it."""


class Decision(NamedTuple):
    view: Any
    step: Step
    best_move: Move
    cost: float
    """The value lost against `best_move`, in expected points or in win probability."""
    was_best: bool


class Review(NamedTuple):
    decisions: list[Decision]
    mistakes: list[Decision]
    """The suboptimal `decisions`, except those that trade points for a better chance to win."""
    expectation: float
    result: float

    @property
    def total_cost(self) -> float:
        return sum(decision.cost for decision in self.decisions)

    @property
    def mistake_cost(self) -> float:
        return sum(mistake.cost for mistake in self.mistakes)

    @property
    def luck(self) -> float:
        """The dice's share of the result; in a duel, including the opponent's mistakes."""
        return self.result - self.expectation + self.total_cost


class WinCause(Enum):
    LUCK = auto()
    PLAY = auto()
    LUCK_AND_PLAY = auto()
    GAMBLE = auto()


def find_win_cause(winner: Review, loser: Review, *, is_duel: bool) -> WinCause:
    """Return the largest part of the lead of `winner`, or `LUCK_AND_PLAY` if both are substantial.

    `is_duel` means that one seat's loss is the other's gain, so that they share one luck.
    """
    play_gain = loser.mistake_cost - winner.mistake_cost
    gains = {
        WinCause.LUCK: winner.luck - (loser.total_cost if is_duel else loser.luck),
        WinCause.PLAY: play_gain,
        WinCause.GAMBLE: loser.total_cost - winner.total_cost - play_gain,
    }
    cause = max(gains, key=gains.__getitem__)
    if min(gains[WinCause.LUCK], play_gain) > gains[cause] / 2:
        return WinCause.LUCK_AND_PLAY
    return cause


def compute_round_costs(coach: Coach[Any], first_position: Any, log: Iterable[Step]) -> list[float]:
    """Return the value that the first seat's decisions lost in each turn or round, in order."""
    decisions = evaluate_decisions(coach, first_position, log, [0])
    rounds = groupby(decisions, key=lambda decision: decision.view.rounds_played)
    return [sum(decision.cost for decision in group) for _number, group in rounds]


def evaluate_decisions(
    coach: Coach[Any], first_position: Any, log: Iterable[Step], seats: Container[int]
) -> Iterator[Decision]:
    """Yield a `Decision` for each step of `seats` in `log` that had an alternative."""
    for before, step, _after in replay_steps(first_position, log):
        if step.seat in seats and (decision := evaluate_decision(coach, before, step)):
            yield decision


def review_game(
    coach: Coach[Any],
    first_position: Any,
    steps: Iterable[ReplayStep],
    seat: int,
    is_mistake: Callable[[Decision], bool],
) -> Review:
    """Return the review of `seat`. If a departure cut the game short, evaluate it up to there."""

    def evaluate_total(game: Any) -> float:
        return coach.get_secured_value(game, seat) + coach.evaluate_position(game, seat)

    def is_before_departure(replay_step: ReplayStep) -> bool:
        _before, step, after = replay_step
        return not (isinstance(step.move, Leave) and (step.seat == seat or after.is_over))

    decisions, last_position = [], first_position
    for before, step, last_position in takewhile(is_before_departure, steps):  # noqa: B007
        if step.seat == seat and (decision := evaluate_decision(coach, before, step)):
            decisions.append(decision)
    mistakes = list(filter(is_mistake, decisions))
    return Review(
        decisions, mistakes, evaluate_total(first_position), evaluate_total(last_position)
    )


def evaluate_decision(coach: Coach[Any], game: Any, step: Step) -> Decision | None:
    """Return the evaluation of `step` in `game`, or None if the player had no alternative."""
    if isinstance(step.move, Leave):
        return None
    ranked_moves = coach.rank_moves(game)
    if len(ranked_moves) < 2:
        return None
    played_move = normalize_move(game, step.move)
    value = next(
        ranked_move.value
        for ranked_move in ranked_moves
        if normalize_move(game, ranked_move.move) == played_move
    )
    cost = ranked_moves[0].value - value
    return Decision(game, step, ranked_moves[0].move, cost, was_best=cost < coach.tolerance)


def normalize_move(game: Any, move: Move | Leave) -> Hashable:
    """Return a key that is equal for moves that hold the same faces in `game`."""
    if isinstance(move, Roll | TurnSixes) and move.held_indices:
        return type(move), get_held_faces(game.faces, move.held_indices)
    return move
