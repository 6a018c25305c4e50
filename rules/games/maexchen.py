"""Mäxchen: a hidden roll, a claim, and the choice to believe it or to lift the cup."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Self

import msgspec
from msgspec.structs import replace

from rules.frozen import Frozen, replace_item
from rules.games.base import HIDDEN, DiceRoller, Game, GameType, Standing
from rules.games.house_rules import HouseRules, MaexchenRules
from rules.games.moves import (
    Believe,
    Claim,
    GiveUp,
    IllegalMoveReason,
    Lift,
    Move,
    Pass,
    Reroll,
    Roll,
)

MAEXCHEN = 21
ROLL_VALUES = (
    *(31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65),
    *(11, 22, 33, 44, 55, 66),
    MAEXCHEN,
)
"""All roll and claim values, in ascending order of rank."""
RANK_BY_VALUE = {value: rank for rank, value in enumerate(ROLL_VALUES)}

DEFAULT_LIVES = MaexchenRules().lives
WIN_POINTS = 50
POINTS_PER_LIFE = 40
POINTS_PER_BLUFF = 15


class ClaimBasis(StrEnum):
    """Whether the claimant saw the dice, received them unseen, or rolled again unseen."""

    LOOKED = "looked"
    PASSED = "passed"
    REROLLED = "rerolled"


class ClaimRecord(Frozen, frozen=True, array_like=True):
    seat: int
    value: int
    claim_basis: ClaimBasis


class MaexchenRound(Frozen, frozen=True, tag="MaexchenRound"):
    """A finished round."""

    number: int
    claims: tuple[ClaimRecord, ...] = msgspec.field(name="calls")
    answered_by: int | None = None
    """The seat that lifted the cup or gave up; None if the round was void."""
    roll: int = HIDDEN
    """The roll under the cup, or `HIDDEN` if the cup was not lifted."""
    loser: int | None = None
    lives_lost: int = 0
    knocked_out: bool = False


class MaexchenPoints(NamedTuple):
    prize: int
    lives: int
    bluffs: int


def is_lie(claim: int, roll: int) -> bool:
    return RANK_BY_VALUE[roll] < RANK_BY_VALUE[claim]


def get_roll_value(first_face: int, second_face: int) -> int:
    return 10 * max(first_face, second_face) + min(first_face, second_face)


class Maexchen(Game, frozen=True, kw_only=True, tag="Maexchen"):
    rules: MaexchenRules = MaexchenRules()
    lives: tuple[int, ...]
    bluffs: tuple[int, ...]
    """Hidden until the game ends, because an increment would reveal a believed lie."""
    eliminated_seats: tuple[int, ...] = msgspec.field(name="out", default=())
    """The seats that lost their last life, in order of elimination."""
    claims: tuple[ClaimRecord, ...] = msgspec.field(name="calls", default=())
    """The claims of the current round. The last is the standing claim."""
    claim_basis: ClaimBasis | None = msgspec.field(name="grip", default=None)
    """Set while the current seat holds the cup and must make a claim."""
    cup: int = HIDDEN
    viewing_seat: int | None = msgspec.field(name="seen", default=None)
    """The seat that has looked at the dice now under the cup."""
    last: MaexchenRound | None = None

    @classmethod
    def create_initial(cls, rules: MaexchenRules, seat_count: int, opener: int) -> Self:
        lives, bluffs = (rules.lives,) * seat_count, (0,) * seat_count
        return cls(rules=rules, seat_count=seat_count, to_move=opener, lives=lives, bluffs=bluffs)

    @property
    def standing_claim(self) -> int | None:
        return self.claims[-1].value if self.claims else None

    @property
    def is_awaiting_response(self) -> bool:
        """Whether the current seat has to respond to the standing claim."""
        return bool(self.claims) and self.claim_basis is None

    @property
    def active_seats(self) -> list[int]:
        return [
            seat
            for seat, lives in enumerate(self.lives)
            if lives and seat not in self.departed_seats
        ]

    @property
    def forfeited_seats(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.departed_seats if seat not in self.eliminated_seats)

    @property
    def responding_seat(self) -> int:
        """The seat that must respond to the current seat's claim."""
        seat = self._find_next_seat(self.current_seat, self.active_seats)
        assert seat is not None
        return seat

    @property
    def rounds_played(self) -> int:
        return self.last.number if self.last else 0

    def is_eliminated(self, seat: int) -> bool:
        return seat in self.eliminated_seats

    def can_peek(self, seat: int) -> bool:
        """Return whether `seat` saw the dice, and the cup was not passed or rerolled since."""
        claim_basis = self.claim_basis or (self.claims[-1].claim_basis if self.claims else None)
        return seat == self.viewing_seat and claim_basis is ClaimBasis.LOOKED

    def is_above_standing_claim(self, value: int) -> bool:
        return not self.claims or RANK_BY_VALUE[value] > RANK_BY_VALUE[self.claims[-1].value]

    def get_player_view(self, seat: int | None) -> Self:
        if self.is_over:
            return self
        cup = self.cup if seat is not None and seat == self.viewing_seat else HIDDEN
        return replace(self, cup=cup, bluffs=(HIDDEN,) * self.seat_count)

    def compute_points(self, seat: int) -> MaexchenPoints:
        """Return the components of the highscore that `seat` gets if it wins."""
        return MaexchenPoints(
            WIN_POINTS, self.lives[seat] * POINTS_PER_LIFE, self.bluffs[seat] * POINTS_PER_BLUFF
        )

    def compute_standings(self) -> tuple[Standing, ...]:
        elimination_order = [
            self.eliminated_seats.index(seat) if seat in self.eliminated_seats else self.seat_count
            for seat in range(self.seat_count)
        ]
        return self._rank_seats(
            elimination_order,
            lambda seat: sum(self.compute_points(seat)) if seat in self.active_seats else 0,
        )

    def _get_candidate_moves(self) -> Iterable[Move]:
        return (Roll(), Believe(), Lift(), Pass(), Reroll(), GiveUp(), *map(Claim, ROLL_VALUES))

    def _validate_move(self, move: Move) -> IllegalMoveReason | None:
        if not self._supports_move(move):
            return IllegalMoveReason.NOT_IN_THIS_GAME
        if self.claim_basis:
            return self._validate_claimant_move(move)
        if self.claims:
            return self._validate_response(move)
        return None if isinstance(move, Roll) else IllegalMoveReason.THROW_FIRST

    def _supports_move(self, move: Move) -> bool:
        match move:
            case Roll(held_indices=()) | Believe() | Lift():
                return True
            case Claim(value):
                return value in RANK_BY_VALUE
            case Pass():
                return self.rules.pass_unseen
            case Reroll():
                return self.rules.second_roll
            case GiveUp():
                return self.rules.double_maexchen
        return False

    def _validate_claimant_move(self, move: Move) -> IllegalMoveReason | None:
        if isinstance(move, Claim):
            is_high_enough = self.is_above_standing_claim(move.value)
            return None if is_high_enough else IllegalMoveReason.CLAIM_TOO_LOW
        if isinstance(move, Reroll) and self.claim_basis is ClaimBasis.LOOKED:
            return None
        return IllegalMoveReason.CLAIM_FIRST

    def _validate_response(self, move: Move) -> IllegalMoveReason | None:
        match move:
            case Lift():
                return None
            case Believe() | Pass():
                return IllegalMoveReason.MUST_LIFT if self.standing_claim == MAEXCHEN else None
            case GiveUp():
                return None if self.standing_claim == MAEXCHEN else IllegalMoveReason.NOT_A_MAEXCHEN
        return IllegalMoveReason.ANSWER_FIRST

    def _apply_move(self, move: Move, dice: DiceRoller) -> Self:
        match move:
            case Claim(value):
                assert self.claim_basis
                claims = (*self.claims, ClaimRecord(self.current_seat, value, self.claim_basis))
                return replace(self, claims=claims, claim_basis=None, to_move=self.responding_seat)
            case Roll():
                return self._roll_cup(dice, ClaimBasis.LOOKED)
            case Believe():
                return self._accept_claim()._roll_cup(dice, ClaimBasis.LOOKED)
            case Reroll():
                return self._roll_cup(dice, ClaimBasis.REROLLED)
            case Pass():
                return replace(self._accept_claim(), claim_basis=ClaimBasis.PASSED)
            case GiveUp():
                return self._accept_claim()._apply_loss(self.current_seat, 1, revealed_roll=HIDDEN)
        return self._lift_cup()

    def _remove_player(self, seat: int) -> Self:
        game = replace(self, departed_seats=(*self.departed_seats, seat))
        holds_cup = self.claim_basis and seat == self.current_seat
        if holds_cup or (self.claims and self.claims[-1].seat == seat):
            void_round = MaexchenRound(self.rounds_played + 1, self.claims)
            return replace(game, last=void_round)._start_round(seat)
        if len(game.active_seats) == 1:
            return game._start_round(seat)
        if seat == self.current_seat:
            return replace(game, to_move=self._find_next_seat(seat, game.active_seats))
        return game

    def _roll_cup(self, dice: DiceRoller, claim_basis: ClaimBasis) -> Self:
        viewing_seat = self.current_seat if claim_basis is ClaimBasis.LOOKED else None
        return replace(
            self,
            cup=get_roll_value(dice(0), dice(1)),
            claim_basis=claim_basis,
            viewing_seat=viewing_seat,
        )

    def _accept_claim(self) -> Self:
        claim = self.claims[-1]
        return self._increment_bluffs(claim.seat) if is_lie(claim.value, self.cup) else self

    def _lift_cup(self) -> Self:
        claim = self.claims[-1]
        stake = 2 if claim.value == MAEXCHEN and self.rules.double_maexchen else 1
        if is_lie(claim.value, self.cup):
            game = self._increment_bluffs(self.current_seat)
            return game._apply_loss(claim.seat, stake, revealed_roll=self.cup)
        return self._apply_loss(self.current_seat, stake, revealed_roll=self.cup)

    def _increment_bluffs(self, seat: int) -> Self:
        return replace(self, bluffs=replace_item(self.bluffs, seat, self.bluffs[seat] + 1))

    def _apply_loss(self, loser: int, stake: int, revealed_roll: int) -> Self:
        lives_lost = min(stake, self.lives[loser])
        is_eliminated = lives_lost == self.lives[loser]
        completed_round = MaexchenRound(
            self.rounds_played + 1,
            self.claims,
            self.current_seat,
            revealed_roll,
            loser,
            lives_lost,
            is_eliminated,
        )
        eliminated = (*self.eliminated_seats, loser) if is_eliminated else self.eliminated_seats
        return replace(
            self,
            lives=replace_item(self.lives, loser, self.lives[loser] - lives_lost),
            eliminated_seats=eliminated,
            last=completed_round,
        )._start_round(loser)

    def _start_round(self, opener: int) -> Self:
        """Start a round at `opener` or the next active seat. End the game if only one is left."""
        to_move = (
            self._find_next_seat(opener - 1, self.active_seats)
            if len(self.active_seats) > 1
            else None
        )
        return replace(
            self, to_move=to_move, claims=(), claim_basis=None, cup=HIDDEN, viewing_seat=None
        )


def _create_position(seat_count: int, opener: int, house_rules: HouseRules | None) -> Maexchen:
    return Maexchen.create_initial((house_rules or HouseRules()).maexchen, seat_count, opener)


MAEXCHEN_TYPE = GameType(
    "Mäxchen", max_seats=8, create_position=_create_position, has_stammgast=True
)
