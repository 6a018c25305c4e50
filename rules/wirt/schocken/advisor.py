"""The advisor for two-player Schocken. Its values are exact game win probabilities."""

from functools import lru_cache
from random import Random

from rules.games.moves import Move, Roll, Stop
from rules.games.schocken import HALVES_TO_LOSE, Schocken
from rules.games.throwing import get_all_holds, get_held_faces
from rules.wirt.advisor import Level, RankedMove, get_rounded_value
from rules.wirt.schocken.azubi import choose_noisy_move
from rules.wirt.schocken.solver import HOLD_INDICES, THROW_INDICES, HalfSolver, TurnValues

AZUBI_NOISE = 0.35
REPLY_CACHE_SIZE = 256


class SchockenAdvisor:
    tolerance = 0.0005  # A smaller difference would be displayed as 0.0 %.

    def __init__(self) -> None:
        self._half_solver = HalfSolver()
        self.get_reply_values = lru_cache(REPLY_CACHE_SIZE)(self._half_solver.compute_reply_values)
        self.opener_half_win_probability = self._half_solver.get_opener_win_probability((0, 0))
        self.opener_game_win_probability = self._compute_opener_win_probability(0, 0)

    def choose_move(self, view: Schocken, level: Level, rng: Random) -> Move:
        if not view.throws:
            return Roll()
        ranking = self.rank_moves(view)
        if level is Level.AZUBI:
            return choose_noisy_move(view, ranking, AZUBI_NOISE, rng)
        return ranking[0].move

    def rank_moves(self, view: Schocken) -> list[RankedMove]:
        turn_values, throws_left = self.get_turn_values(view), view.throws_left
        half_values: dict[Move, float] = {}
        if view.throws:
            throw_index = THROW_INDICES[tuple(sorted(view.faces))]
            half_values[Stop()] = turn_values.stop_values[throws_left][throw_index].item()
        holds = get_all_holds(view.dice_count)[:-1] if view.throws else [()]
        distinct_holds = {get_held_faces(view.faces, indices): indices for indices in holds}
        for held_faces, held_indices in distinct_holds.items():
            hold_values = turn_values.hold_values[throws_left - 1]
            half_values[Roll(held_indices)] = hold_values[HOLD_INDICES[held_faces]].item()

        lost_count = view.lost_halves.count(view.current_seat)
        loss_value, win_value = self._compute_half_outcomes(
            lost_count, len(view.lost_halves) - lost_count
        )
        ranked_moves = [
            RankedMove(move, loss_value + half_value * (win_value - loss_value))
            for move, half_value in half_values.items()
        ]
        return sorted(ranked_moves, key=get_rounded_value, reverse=True)

    def get_secured_value(self, view: Schocken, seat: int) -> float:
        return 0.0

    def evaluate_position(self, view: Schocken, seat: int) -> float:
        if view.is_over:
            return float(seat != view.loser)
        win_probability = self.rank_moves(view)[0].value
        return win_probability if seat == view.current_seat else 1 - win_probability

    def get_turn_values(self, view: Schocken) -> TurnValues:
        player_deckel = view.deckel[view.current_seat]
        opponent_deckel = view.deckel[1 - view.current_seat]
        if view.attempts:
            return self.get_reply_values(
                (opponent_deckel, player_deckel), view.evaluate_hand(view.attempts[0].throws[-1])
            )
        return self._half_solver.get_opening_values((player_deckel, opponent_deckel))

    def _compute_half_outcomes(self, lost_count: int, won_count: int) -> tuple[float, float]:
        """Return the game win probabilities after losing and after winning the current half."""
        # The loser of a half opens the next.
        after_loss = self._compute_opener_win_probability(lost_count + 1, won_count)
        after_win = 1 - self._compute_opener_win_probability(won_count + 1, lost_count)
        return after_loss, after_win

    def _compute_opener_win_probability(self, lost_count: int, won_count: int) -> float:
        """Return the game win probability of a half's opener, given the halves lost and won."""
        if lost_count == HALVES_TO_LOSE:
            return 0.0
        loss_value, win_value = self._compute_half_outcomes(lost_count, won_count)
        return loss_value + self.opener_half_win_probability * (win_value - loss_value)
