"""Kniffel and Knobel, implemented by one game class and a `Variant` for the differences."""

from collections.abc import Iterable
from typing import Self

from msgspec.structs import replace

from rules.frozen import Frozen, replace_item
from rules.games.base import DiceRoller, Faces, GameType, Standing
from rules.games.house_rules import HouseRules
from rules.games.moves import Box, IllegalMoveReason, Move, Roll, Score
from rules.games.score_sheet import (
    BOXES,
    FIXED_POINTS,
    JOKER_BOXES,
    UPPER_BOXES,
    Sheet,
    score_all_boxes,
    score_box,
)
from rules.games.throwing import Throw, ThrowingGame, get_all_holds


class Variant(Frozen, frozen=True):
    dice_count: int
    locks: bool = False
    extra_kniffel: int = 0
    """House rule: the points for each additional five of a kind. It also enables the joker."""

    def score_box(self, sheet: Sheet, box: Box, faces: Faces) -> int:
        """Return the points for `faces` in the open `box` of `sheet`, including the joker rule."""
        is_joker = (
            box in JOKER_BOXES
            and self._is_extra_kniffel(sheet, faces)
            and sheet[UPPER_BOXES[faces[0] - 1]] is not None
        )
        return FIXED_POINTS[box] if is_joker else score_box(box, faces)

    def score_extra_kniffel(self, sheet: Sheet, faces: Faces) -> int:
        """Return the extra Kniffel points for `faces`, which do not depend on the chosen box."""
        is_eligible = self._is_extra_kniffel(sheet, faces) and sheet[Box.FIVE_KIND]
        return self.extra_kniffel if is_eligible else 0

    def _is_extra_kniffel(self, sheet: Sheet, faces: Faces) -> bool:
        return self.extra_kniffel > 0 and len(set(faces)) == 1 and sheet[Box.FIVE_KIND] is not None


KNIFFEL = Variant(dice_count=5)
KNOBEL = Variant(dice_count=6, locks=True)


class Turn(Frozen, frozen=True, tag="Turn"):
    """A finished turn."""

    seat: int
    throws: tuple[Throw, ...]
    box: Box
    points: int
    extra: int = 0
    reached_bonus: bool = False


class Scorecard(ThrowingGame, frozen=True, kw_only=True, tag="Scorecard"):
    variant: Variant
    sheets: tuple[Sheet, ...]
    last: Turn | None = None

    @classmethod
    def create_initial(cls, variant: Variant, seat_count: int, opener: int) -> Self:
        return cls(
            variant=variant, seat_count=seat_count, to_move=opener, sheets=(Sheet(),) * seat_count
        )

    @property
    def dice_count(self) -> int:
        return self.variant.dice_count

    @property
    def locks_held_dice(self) -> bool:
        return self.variant.locks

    @property
    def ruleset(self) -> Variant:
        return self.variant

    @property
    def rounds_played(self) -> int:
        return sum([len(BOXES) - sheet.boxes.count(None) for sheet in self.sheets])

    @property
    def sheet(self) -> Sheet:
        return self.sheets[self.current_seat]

    @property
    def turn_number(self) -> int:
        return len(BOXES) - self.sheet.boxes.count(None) + 1

    def score_box(self, box: Box) -> int:
        """Return the points for the current dice in an open `box` of the current seat."""
        return self.variant.score_box(self.sheet, box, self.faces)

    def score_all_boxes(self) -> tuple[int, ...]:
        """Return the result of `score_box` for each of `BOXES`."""
        has_joker = self.variant.extra_kniffel
        return tuple(map(self.score_box, BOXES)) if has_joker else score_all_boxes(self.faces)

    def has_score(self, seat: int) -> bool:
        return not self.sheets[seat].open_boxes

    def compute_standings(self) -> tuple[Standing, ...]:
        totals = [sheet.total for sheet in self.sheets]
        return self._rank_seats(totals, lambda seat: totals[seat])

    def set_current_seat(self, seat: int) -> Self:
        return self if seat == self.to_move else replace(self, to_move=seat, throws=())

    def _get_candidate_moves(self) -> Iterable[Move]:
        return (*map(Roll, get_all_holds(self.dice_count)), *map(Score, BOXES))

    def _validate_move(self, move: Move) -> IllegalMoveReason | None:
        match move:
            case Roll(held_indices):
                return self._validate_throw(held_indices)
            case Score() if not self.throws:
                return IllegalMoveReason.THROW_FIRST
            case Score(box):
                return None if self.sheet[box] is None else IllegalMoveReason.BOX_FILLED
        return IllegalMoveReason.NOT_IN_THIS_GAME

    def _apply_move(self, move: Move, dice: DiceRoller) -> Self:
        if isinstance(move, Roll):
            return replace(self, throws=self._throw_dice(self.faces, move.held_indices, dice))
        assert isinstance(move, Score)
        points = self.score_box(move.box)
        extra = self.variant.score_extra_kniffel(self.sheet, self.faces)
        sheet = self.sheet.fill_box(move.box, points, extra)
        reached_bonus = sheet.bonus > self.sheet.bonus
        turn = Turn(self.current_seat, self.throws, move.box, points, extra, reached_bonus)
        sheets = replace_item(self.sheets, self.current_seat, sheet)
        return replace(self, sheets=sheets, last=turn)._start_next_turn()

    def _remove_player(self, seat: int) -> Self:
        game = replace(self, departed_seats=(*self.departed_seats, seat))
        if game.seat_count - len(game.departed_seats) <= 1:
            return replace(game, to_move=None, throws=())
        return game._start_next_turn() if seat == self.current_seat else game

    def _start_next_turn(self) -> Self:
        unfinished_seats = [
            seat
            for seat, sheet in enumerate(self.sheets)
            if None in sheet.boxes and seat not in self.departed_seats
        ]
        return replace(
            self, to_move=self._find_next_seat(self.current_seat, unfinished_seats), throws=()
        )


def _create_kniffel_position(
    seat_count: int, opener: int, house_rules: HouseRules | None
) -> Scorecard:
    variant = replace(KNIFFEL, extra_kniffel=house_rules.extra_kniffel) if house_rules else KNIFFEL
    return Scorecard.create_initial(variant, seat_count, opener)


def _create_knobel_position(
    seat_count: int, opener: int, _house_rules: HouseRules | None
) -> Scorecard:
    return Scorecard.create_initial(KNOBEL, seat_count, opener)


KNIFFEL_TYPE = GameType(
    "Kniffel",
    max_seats=6,
    create_position=_create_kniffel_position,
    scores_every_seat=True,
    supports_simultaneous=True,
)
KNOBEL_TYPE = KNIFFEL_TYPE._replace(title="Knobel", create_position=_create_knobel_position)
