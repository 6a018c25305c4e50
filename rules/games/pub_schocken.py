"""Pub Schocken for two to eight seats, defined by its differences from the original rules."""

from collections.abc import Iterable
from typing import ClassVar, Self

from msgspec.structs import replace

from rules.games.base import HIDDEN, MIN_SEATS, DiceRoller, GameType, Outcome, Standing
from rules.games.house_rules import HouseRules, PubRules
from rules.games.moves import DieIndices, IllegalMoveReason, Move, Roll, TurnSixes
from rules.games.schocken import Attempt, Schocken
from rules.games.schocken_hands import Hand, evaluate_pub_hand
from rules.games.throwing import MAX_THROWS, Throw, get_all_holds


class PubSchocken(Schocken, frozen=True, kw_only=True, tag="PubSchocken"):
    has_winner: ClassVar[bool] = False

    rules: PubRules = PubRules()

    @property
    def locks_held_dice(self) -> bool:
        return True

    @property
    def automatic_move(self) -> Move | None:
        return None if self.throws else Roll()

    def evaluate_hand(self, throw: Throw) -> Hand:
        return evaluate_pub_hand(throw.faces, not throw.held_indices, self.rules)

    def get_player_view(self, seat: int | None) -> Self:
        return replace(self, attempts=tuple(map(self._hide_last_throw, self.attempts)))

    def get_sixes_to_turn(self, held_indices: DieIndices) -> DieIndices:
        """Return the indices of all but one of the sixes that were just thrown.

        If one of them is in `held_indices`, that die remains a six.
        """
        sixes = [
            i for i, face in enumerate(self.faces) if face == 6 and i not in self.locked_indices
        ]
        return tuple(sorted(sixes, key=lambda index: index in held_indices)[:-1])

    def build_turn_sixes_move(self, held_indices: DieIndices) -> TurnSixes:
        """Return the move that holds `held_indices` and, as the rule requires, every 1."""
        ones = (index for index, face in enumerate(self.faces) if face == 1)
        return TurnSixes(tuple(sorted({*held_indices, *ones})))

    def compute_standings(self) -> tuple[Standing, ...]:
        """Return a loss for the loser and a draw for the rest; see `compute_pub_results`."""
        return tuple(
            Standing(self.seat_count, Outcome.LOSS, 0)
            if seat == self.loser
            else Standing(1, Outcome.DRAW, 0)
            for seat in range(self.seat_count)
        )

    def _get_candidate_moves(self) -> Iterable[Move]:
        return (*super()._get_candidate_moves(), *map(TurnSixes, get_all_holds(self.dice_count)))

    def _validate_move(self, move: Move) -> IllegalMoveReason | None:
        if not isinstance(move, TurnSixes):
            return super()._validate_move(move)
        if not self.get_sixes_to_turn(move.held_indices):
            return IllegalMoveReason.NO_SIXES_TO_TURN
        for held_indices in (move.held_indices, self._get_held_and_turned_indices(move)):
            if reason := self._validate_throw(held_indices):
                return reason
        holds_all_ones = move == self.build_turn_sixes_move(move.held_indices)
        return None if holds_all_ones else IllegalMoveReason.DIE_LOCKED

    def _apply_move(self, move: Move, dice: DiceRoller) -> Self:
        if not isinstance(move, TurnSixes):
            return super()._apply_move(move, dice)
        turned_indices = self.get_sixes_to_turn(move.held_indices)
        faces = tuple(1 if i in turned_indices else face for i, face in enumerate(self.faces))
        return self._apply_throw(
            self._throw_dice(faces, self._get_held_and_turned_indices(move), dice)
        )

    def _should_end_round_early(self, hand: Hand) -> bool:
        return False

    def _get_held_and_turned_indices(self, move: TurnSixes) -> DieIndices:
        return tuple(sorted({*move.held_indices, *self.get_sixes_to_turn(move.held_indices)}))

    def _hide_last_throw(self, attempt: Attempt) -> Attempt:
        """Return `attempt` with its last thrown dice hidden if it used all allowed throws.

        The limit is `MAX_THROWS` for the opener, and the opener's throw count for the others.
        """
        *earlier_throws, last_throw = attempt.throws
        is_opener = attempt is self.attempts[0]
        if len(attempt.throws) < (MAX_THROWS if is_opener else self.throws_allowed):
            return attempt
        faces = tuple(
            face if i in last_throw.held_indices else HIDDEN
            for i, face in enumerate(last_throw.faces)
        )
        return Attempt(attempt.seat, (*earlier_throws, Throw(faces, last_throw.held_indices)))


def is_pub_schocken(seat_count: int, house_rules: HouseRules | None) -> bool:
    return house_rules is not None or seat_count > MIN_SEATS


def _create_position(seat_count: int, opener: int, house_rules: HouseRules | None) -> Schocken:
    if is_pub_schocken(seat_count, house_rules):
        return replace(
            PubSchocken.create_initial(seat_count, opener),
            rules=(house_rules or HouseRules()).schocken,
        )
    return Schocken.create_initial(seat_count, opener)


SCHOCKEN_TYPE = GameType(
    "Schocken",
    max_seats=8,
    create_position=_create_position,
    counts_rounds=True,
    has_rounds_owed=True,
)
