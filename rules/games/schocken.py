"""Schocken by the original rules, for two seats."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from msgspec.structs import replace

from rules.frozen import Frozen, replace_item
from rules.games.base import HIDDEN, DiceRoller, Standing
from rules.games.moves import IllegalMoveReason, Move, Roll, Stop
from rules.games.schocken_hands import TOTAL_DECKEL, Hand, HandKind, evaluate_original_hand
from rules.games.throwing import MAX_THROWS, Throw, ThrowingGame, get_all_holds

HALVES_TO_LOSE = 2
WIN_POINTS = 150
PAR_ROUNDS = 35
POINTS_PER_ROUND_SAVED = 6


class Attempt(Frozen, frozen=True, array_like=True):
    """One seat's throws in a round."""

    seat: int
    throws: tuple[Throw, ...]

    @property
    def is_covered(self) -> bool:
        """Whether a player view hides dice of the last throw."""
        return HIDDEN in self.throws[-1].faces


class SchockenRound(Frozen, frozen=True, tag="SchockenRound"):
    """A finished round."""

    number: int
    attempts: tuple[Attempt, ...]
    winner: int
    loser: int
    deckel: int
    """The number of Deckel that the loser received."""
    from_middle: bool
    ended_half: bool


class SchockenPoints(NamedTuple):
    rounds_won: int
    prize: int
    tempo: int


def get_round_points(hand: Hand) -> int:
    """Return the highscore points for a round won with `hand`."""
    if hand.kind is HandKind.SCHOCK:
        return 10 + 5 * hand.number
    return {HandKind.SCHOCK_AUS: 100, HandKind.GENERAL: 30}.get(hand.kind, 10)


class Schocken(ThrowingGame, frozen=True, kw_only=True, tag="Schocken"):
    deckel: tuple[int, ...]
    """The number of Deckel of each seat. The rest are in the middle."""
    round_points: tuple[int, ...]
    attempts: tuple[Attempt, ...] = ()
    """The completed turns of the current round, starting with the opener's."""
    lost_halves: tuple[int, ...] = ()
    """The loser of each half so far."""
    last: SchockenRound | None = None

    @classmethod
    def create_initial(cls, seat_count: int, opener: int) -> Self:
        return cls(
            seat_count=seat_count,
            to_move=opener,
            deckel=(0,) * seat_count,
            round_points=(0,) * seat_count,
        )

    @property
    def dice_count(self) -> int:
        return 3

    @property
    def locks_held_dice(self) -> bool:
        return False

    @property
    def throws_allowed(self) -> int:
        return len(self.attempts[0].throws) if self.attempts else MAX_THROWS

    @property
    def middle_deckel(self) -> int:
        return TOTAL_DECKEL - sum(self.deckel)

    @property
    def rounds_played(self) -> int:
        return self.last.number if self.last else 0

    @property
    def participating_seats(self) -> list[int]:
        """The seats that throw in this round."""
        is_deciding_half = len(self.lost_halves) == HALVES_TO_LOSE
        seats = sorted(set(self.lost_halves)) if is_deciding_half else range(self.seat_count)
        return [seat for seat in seats if self.middle_deckel or self.deckel[seat]]

    @property
    def loser(self) -> int | None:
        """The seat that lost, or None while the game is running."""
        if self.departed_seats:
            return self.departed_seats[0]
        return self.lost_halves[-1] if self.is_over else None

    def evaluate_hand(self, throw: Throw) -> Hand:
        return evaluate_original_hand(throw.faces)

    def get_hand_rank(self, attempt: Attempt) -> tuple[tuple[int, int], int]:
        """Return a sort key for `attempt`; higher is better. On a tie, the earlier attempt wins."""
        return self.evaluate_hand(attempt.throws[-1]).strength, -len(attempt.throws)

    def find_attempt_to_beat(self) -> Attempt | None:
        """Return the lowest visible attempt of this round, since only the lowest hand loses."""
        visible_attempts = (attempt for attempt in self.attempts if not attempt.is_covered)
        return min(visible_attempts, key=self.get_hand_rank, default=None)

    def compute_piles_after(self, hand: Hand, winner: int, loser: int) -> tuple[int, ...]:
        """Return each seat's Deckel after `winner` wins a round against `loser` with `hand`."""
        if hand.kind is HandKind.SCHOCK_AUS:
            return replace_item((0,) * self.seat_count, loser, TOTAL_DECKEL)
        piles = list(self.deckel)
        transferred = min(hand.deckel, self.middle_deckel or piles[winner])
        piles[loser] += transferred
        if not self.middle_deckel:
            piles[winner] -= transferred
        return tuple(piles)

    def compute_points(self, seat: int) -> SchockenPoints:
        """Return the components of the highscore that `seat` gets if it wins."""
        tempo = max(0, PAR_ROUNDS - self.rounds_played) * POINTS_PER_ROUND_SAVED
        return SchockenPoints(self.round_points[seat], WIN_POINTS, tempo)

    def compute_standings(self) -> tuple[Standing, ...]:
        has_won = [seat != self.loser for seat in range(self.seat_count)]
        return self._rank_seats(
            has_won, lambda seat: sum(self.compute_points(seat)) if has_won[seat] else 0
        )

    def _get_candidate_moves(self) -> Iterable[Move]:
        return (*map(Roll, get_all_holds(self.dice_count)), Stop())

    def _validate_move(self, move: Move) -> IllegalMoveReason | None:
        match move:
            case Roll(held_indices):
                return self._validate_throw(held_indices)
            case Stop():
                return None if self.throws else IllegalMoveReason.THROW_FIRST
        return IllegalMoveReason.NOT_IN_THIS_GAME

    def _apply_move(self, move: Move, dice: DiceRoller) -> Self:
        if isinstance(move, Roll):
            return self._apply_throw(self._throw_dice(self.faces, move.held_indices, dice))
        return self._end_turn(self.throws)

    def _remove_player(self, seat: int) -> Self:
        return replace(self, departed_seats=(seat,), to_move=None, throws=(), attempts=())

    def _apply_throw(self, throws: tuple[Throw, ...]) -> Self:
        if (
            len(throws) == self.throws_allowed
            or self.evaluate_hand(throws[-1]).kind is HandKind.SCHOCK_AUS
        ):
            return self._end_turn(throws)
        return replace(self, throws=throws)

    def _should_end_round_early(self, hand: Hand) -> bool:
        return hand.kind is HandKind.SCHOCK_AUS

    def _end_turn(self, throws: tuple[Throw, ...]) -> Self:
        attempts = (*self.attempts, Attempt(self.current_seat, throws))
        waiting_seats = set(self.participating_seats) - {attempt.seat for attempt in attempts}
        if waiting_seats and not self._should_end_round_early(self.evaluate_hand(throws[-1])):
            next_seat = self._find_next_seat(self.current_seat, waiting_seats)
            return replace(self, attempts=attempts, throws=(), to_move=next_seat)
        # The sort is stable, so the earlier of two equal attempts ranks higher.
        ranking = sorted(attempts, key=self.get_hand_rank, reverse=True)
        loser = waiting_seats.pop() if waiting_seats else ranking[-1].seat
        return self._resolve_round(attempts, ranking[0], loser)

    def _resolve_round(
        self, attempts: tuple[Attempt, ...], best_attempt: Attempt, loser: int
    ) -> Self:
        winner, hand = best_attempt.seat, self.evaluate_hand(best_attempt.throws[-1])
        deckel = self.compute_piles_after(hand, winner, loser)
        ended_half = deckel[loser] == TOTAL_DECKEL
        lost_halves = (*self.lost_halves, loser) if ended_half else self.lost_halves
        is_over = lost_halves.count(loser) == HALVES_TO_LOSE
        return replace(
            self,
            to_move=None if is_over else loser,
            throws=(),
            attempts=(),
            deckel=(0,) * self.seat_count if ended_half and not is_over else deckel,
            lost_halves=lost_halves,
            round_points=replace_item(
                self.round_points, winner, self.round_points[winner] + get_round_points(hand)
            ),
            last=SchockenRound(
                number=self.rounds_played + 1,
                attempts=attempts,
                winner=winner,
                loser=loser,
                deckel=deckel[loser] - self.deckel[loser],
                from_middle=self.middle_deckel > 0,
                ended_half=ended_half,
            ),
        )
