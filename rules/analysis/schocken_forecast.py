"""Forecasts for a move in Schocken, assuming that the rest of the turn follows the coach."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.games.moves import Move, Roll, Stop
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Schocken
from rules.games.schocken_hands import HandKind
from rules.games.throwing import get_held_faces
from rules.wirt.advisor import PROBABILITY_DECIMALS, RankedMove, get_rounded_value
from rules.wirt.schocken.advisor import SchockenAdvisor
from rules.wirt.schocken.pub_advisor import PubSchockenAdvisor
from rules.wirt.schocken.pub_turn import normalize_throw
from rules.wirt.schocken.solver import (
    HAND_INDEX_BY_THROW,
    HANDS,
    HOLD_CHOICES,
    HOLD_INDICES,
    THROW_INDICES,
    TRANSITION_PROBABILITIES,
    Values,
)

SCHOCK_AUS_INDEX = THROW_INDICES[1, 1, 1]


class SchockenForecast(NamedTuple):
    move: Move
    value: float
    """The game win probability or, in pub Schocken, the estimate of not losing the half."""
    round_win_probability: float
    """The probability of not having the lowest hand."""
    schock_aus_probability: float
    opponent_schock_aus_probability: float = 0.0
    """For the next seat. Computed only for the opener, whose throw count limits the others."""


def compute_forecast(
    advisor: SchockenAdvisor, view: Schocken, ranked_move: RankedMove
) -> SchockenForecast:
    throw_count = len(view.throws)
    stop_probabilities = np.zeros((view.throws_allowed, len(THROW_INDICES)))
    if isinstance(ranked_move.move, Roll):
        hold = HOLD_INDICES[get_held_faces(view.faces, ranked_move.move.held_indices)]
        stop_values = advisor.get_turn_values(view).stop_values[: view.throws_left]
        stop_probabilities[throw_count:] = _compute_stop_probabilities(
            TRANSITION_PROBABILITIES, HOLD_CHOICES, stop_values[::-1], hold
        )
    else:
        stop_probabilities[throw_count - 1, THROW_INDICES[tuple(sorted(view.faces))]] = 1
    schock_aus = stop_probabilities[:, SCHOCK_AUS_INDEX].sum()
    if view.attempts:
        target_hand = HANDS.index(view.evaluate_hand(view.attempts[0].throws[-1]))
        return SchockenForecast(
            *ranked_move, _compute_beat_probability(stop_probabilities, target_hand), schock_aus
        )

    loss_probability = opponent_schock_aus = 0.0
    piles = view.deckel[view.current_seat], view.deckel[1 - view.current_seat]
    for throw_limit, throw_probabilities in enumerate(stop_probabilities, start=1):
        for hand, probability in enumerate(np.bincount(HAND_INDEX_BY_THROW, throw_probabilities)):
            if probability and HANDS[hand].kind is not HandKind.SCHOCK_AUS:
                stop_values = advisor.get_reply_values(piles, HANDS[hand]).stop_values[:throw_limit]
                reply_probabilities = _compute_stop_probabilities(
                    TRANSITION_PROBABILITIES, HOLD_CHOICES, stop_values[::-1], HOLD_INDICES[()]
                )
                loss_probability += probability * _compute_beat_probability(
                    reply_probabilities, hand
                )
                opponent_schock_aus += probability * reply_probabilities[:, SCHOCK_AUS_INDEX].sum()
    return SchockenForecast(*ranked_move, 1 - loss_probability, schock_aus, opponent_schock_aus)


def rank_pub_moves(advisor: PubSchockenAdvisor, view: PubSchocken) -> list[RankedMove]:
    """Return the moves, best first, without duplicates that hold the same faces."""
    holds = advisor.turn_model.get_holds_by_move(view.throws[-1])
    unique_moves: dict[int | None, RankedMove] = {}
    for ranked_move in advisor.evaluate_moves(view):
        unique_moves.setdefault(holds.get(ranked_move.move), ranked_move)
    return sorted(unique_moves.values(), key=get_rounded_value, reverse=True)


def compute_pub_forecast(
    advisor: PubSchockenAdvisor, view: PubSchocken, ranked_move: RankedMove
) -> SchockenForecast:
    """Return the forecast of `ranked_move`, assuming the baseline strategy for later seats."""
    turn_model, showdown = advisor.turn_model, advisor.showdowns[view.rules]
    throw_count, throw = len(view.throws), view.throws[-1]
    stop_probabilities = np.zeros((view.throws_allowed, len(turn_model.throw_indices)))
    if isinstance(ranked_move.move, Stop):
        stop_probabilities[throw_count - 1, turn_model.throw_indices[normalize_throw(throw)]] = 1
    else:
        hold = turn_model.get_holds_by_move(throw)[ranked_move.move]
        stop_values = showdown.compute_stop_values(view)[throw_count:]
        stop_probabilities[throw_count:] = _compute_stop_probabilities(
            turn_model.transition_probabilities, turn_model.hold_choices, stop_values, hold
        )
    is_schock_aus = [
        view.evaluate_hand(throw).kind is HandKind.SCHOCK_AUS for throw in turn_model.throw_indices
    ]
    not_lowest = showdown.compute_not_lowest_probabilities(view)
    not_lowest_probability = (stop_probabilities * not_lowest).sum()
    opponent_schock_aus = (
        0.0
        if view.attempts
        else stop_probabilities.sum(axis=1) @ showdown.get_baseline_schock_aus_probabilities()
    )
    return SchockenForecast(
        *ranked_move,
        not_lowest_probability,
        stop_probabilities[:, is_schock_aus].sum(),
        float(opponent_schock_aus),
    )


def _compute_stop_probabilities(
    transition_probabilities: Values,
    hold_choices: NDArray[np.int_],
    stop_values: Sequence[Values],
    hold: int,
) -> Values:
    """Return by [later throw number, throw] the probability that optimal play stops there.

    Play starts by throwing from `hold`. `stop_values` has the same indices as the result.
    """
    decisions = []
    stop_values = [values.ravel() for values in stop_values]
    throw_values = stop_values[-1]
    for current_values in reversed(stop_values[:-1]):
        hold_values = (transition_probabilities @ throw_values).round(PROBABILITY_DECIMALS)
        best_choices = hold_values[hold_choices].argmax(axis=0)
        best_holds = hold_choices[best_choices, np.arange(len(current_values))]
        should_stop = current_values.round(PROBABILITY_DECIMALS) >= hold_values[best_holds]
        decisions.append((should_stop, best_holds))
        throw_values = np.maximum(current_values, hold_values[best_holds])
    stop_probabilities, reach_probabilities = [], transition_probabilities[hold]
    for should_stop, best_holds in reversed(decisions):
        stop_probabilities.append(reach_probabilities * should_stop)
        hold_probabilities = np.bincount(
            best_holds, reach_probabilities * ~should_stop, len(transition_probabilities)
        )
        reach_probabilities = hold_probabilities @ transition_probabilities
    return np.array([*stop_probabilities, reach_probabilities])


def _compute_beat_probability(reply_probabilities: Values, target_hand: int) -> float:
    """Return the probability that the reply beats `target_hand`, or ties it in fewer throws."""
    return float(
        reply_probabilities[:, target_hand < HAND_INDEX_BY_THROW].sum()
        + reply_probabilities[:-1, target_hand == HAND_INDEX_BY_THROW].sum()
    )
