"""The interface that every game implements for the table and the advisors."""

from abc import abstractmethod
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from enum import StrEnum
from typing import ClassVar, NamedTuple, Self

import msgspec

from rules.frozen import Frozen
from rules.games.house_rules import HouseRules
from rules.games.moves import DieIndices, IllegalMoveError, IllegalMoveReason, Move

type Faces = tuple[int, ...]

type DiceRoller = Callable[[int], int]
"""Throws the die at the given index and returns its face."""

MIN_SEATS = 2
MAX_SIMULTANEOUS_SEATS = 40

HIDDEN = 0
"""Replaces a face or roll in the view of a seat that cannot see it."""


class Outcome(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


class Standing(Frozen, frozen=True):
    """A seat's final result."""

    place: int
    """Starts at 1. Tied seats share a place."""
    outcome: Outcome
    points: int
    """The game's highscore points; 0 for a loser if the game scores only the winner."""


class Game(Frozen, frozen=True, kw_only=True):
    """One position of a game. Seats are numbered from 0, in the order of play."""

    has_winner: ClassVar[bool] = True
    """If false, the game has one loser, who owes the table a round, and no winner."""

    seat_count: int = msgspec.field(name="seats")
    to_move: int | None
    """None once the game is over."""
    departed_seats: tuple[int, ...] = msgspec.field(name="left", default=())
    """The seats whose players have left, in order of departure."""

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def current_seat(self) -> int:
        """The seat to move. Raises `IllegalMoveError` if the game is over."""
        if self.to_move is None:
            raise IllegalMoveError(IllegalMoveReason.GAME_OVER)
        return self.to_move

    @property
    def forfeited_seats(self) -> tuple[int, ...]:
        """The seats whose players left while they could still win."""
        return self.departed_seats

    @property
    def ruleset(self) -> Hashable:
        """Positions with the same ruleset have the same advisor."""
        return type(self)

    @property
    @abstractmethod
    def rounds_played(self) -> int:
        """The number of completed turns or rounds. Each game stores the latest in `last`."""

    @property
    def held_indices(self) -> DieIndices:
        """The dice that were held during the current seat's latest throw."""
        return ()

    @property
    def automatic_move(self) -> Move | None:
        """The move that the table makes for the current seat as its turn starts, if any."""
        return None

    def validate_hold(self, die_index: int) -> IllegalMoveReason | None:
        """Return why the die at `die_index` cannot be held or released, or None if it can."""
        return IllegalMoveReason.NOT_IN_THIS_GAME

    def is_eliminated(self, seat: int) -> bool:
        """Return whether `seat` is out of a game that the other seats continue."""
        return False

    def has_score(self, seat: int) -> bool:
        """Return whether the points of `seat` are a complete result, comparable across games."""
        return self.compute_standings()[seat].outcome is Outcome.WIN

    def get_player_view(self, seat: int | None) -> Self:
        """Return the position with everything that `seat` cannot see replaced by `HIDDEN`.

        None selects a spectator's view. The current seat's view has the same legal moves as the
        position itself.
        """
        return self

    def set_current_seat(self, seat: int) -> Self:
        """Return the position with `seat` to move. Games with a fixed turn order ignore this."""
        return self

    def validate_move(self, move: Move) -> IllegalMoveReason | None:
        """Return why `move` is illegal for the current seat, or None if it is legal."""
        return IllegalMoveReason.GAME_OVER if self.is_over else self._validate_move(move)

    def get_legal_moves(self) -> list[Move]:
        return [move for move in self._get_candidate_moves() if self.validate_move(move) is None]

    def apply_move(self, move: Move, dice: DiceRoller) -> Self:
        """Return the position after `move`. Raise `IllegalMoveError` if `move` is illegal."""
        if reason := self.validate_move(move):
            raise IllegalMoveError(reason)
        return self._apply_move(move, dice)

    def replay_move(self, move: Move, dice: DiceRoller) -> Self:
        """Apply a logged `move` without validation: it was legal under the rules of its release."""
        return self._apply_move(move, dice)

    def remove_player(self, seat: int) -> Self:
        """Return the position after `seat` leaves. Raise `IllegalMoveError` after the game."""
        if self.is_over:
            raise IllegalMoveError(IllegalMoveReason.GAME_OVER)
        return self._remove_player(seat)

    @abstractmethod
    def compute_standings(self) -> tuple[Standing, ...]:
        """Return a standing per seat. During the game, only those of departed seats are final."""

    @abstractmethod
    def _get_candidate_moves(self) -> Iterable[Move]:
        """Return a superset of the legal moves."""

    @abstractmethod
    def _validate_move(self, move: Move) -> IllegalMoveReason | None: ...

    @abstractmethod
    def _apply_move(self, move: Move, dice: DiceRoller) -> Self: ...

    @abstractmethod
    def _remove_player(self, seat: int) -> Self: ...

    def _find_next_seat(self, previous_seat: int, candidate_seats: Container[int]) -> int | None:
        clockwise = (
            (previous_seat + offset) % self.seat_count for offset in range(1, self.seat_count + 1)
        )
        return next((seat for seat in clockwise if seat in candidate_seats), None)

    def _rank_seats(
        self, scores: Sequence[int], get_points: Callable[[int], int]
    ) -> tuple[Standing, ...]:
        """Return the standings by descending `scores`, with forfeited seats below all others."""
        keys = [
            (False, self.forfeited_seats.index(seat))
            if seat in self.forfeited_seats
            else (True, score)
            for seat, score in enumerate(scores)
        ]
        standings = []
        for seat, key in enumerate(keys):
            place = 1 + sum(other_key > key for other_key in keys)
            if place > 1 or seat in self.departed_seats:
                outcome = Outcome.LOSS
            else:
                outcome = Outcome.WIN if keys.count(key) == 1 else Outcome.DRAW
            standings.append(Standing(place, outcome, get_points(seat)))
        return tuple(standings)


class GameType(NamedTuple):
    """The properties of a game that game-independent code needs."""

    title: str
    max_seats: int
    create_position: Callable[[int, int, HouseRules | None], Game]
    """Takes the seat count, the opening seat and the house rules (None for the original rules)."""
    scores_every_seat: bool = False
    """Losers have a total too, so the friends leaderboard shows each player's best total."""
    counts_rounds: bool = False
    """Of equal highscores, the one that took fewer rounds ranks higher."""
    has_rounds_owed: bool = False
    """Some of its games have no winner and count toward the leaderboard of rounds owed."""
    has_stammgast: bool = False
    """The Wirt can learn an opponent model for this game."""
    supports_simultaneous: bool = False
    """Turns are independent of each other, so `set_current_seat` accepts any seat."""

    def is_affected_by_house_rules(self, house_rules: HouseRules) -> bool:
        original_position = self.create_position(MIN_SEATS, 0, None)
        return self.create_position(MIN_SEATS, 0, house_rules) != original_position
