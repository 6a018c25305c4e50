"""Turns of up to three throws with dice held in between, as in Kniffel, Knobel and Schocken."""

from abc import abstractmethod
from functools import cache
from itertools import combinations

from rules.frozen import Frozen
from rules.games.base import DiceRoller, Faces, Game
from rules.games.moves import DieIndices, IllegalMoveReason

MAX_THROWS = 3


class Throw(Frozen, frozen=True, array_like=True):
    faces: Faces
    """The faces of all dice after the throw, including held dice."""
    held_indices: DieIndices
    """The dice that were not thrown."""


class ThrowingGame(Game, frozen=True, kw_only=True):
    throws: tuple[Throw, ...] = ()
    """The throws of the current turn."""

    @property
    @abstractmethod
    def dice_count(self) -> int: ...

    @property
    @abstractmethod
    def locks_held_dice(self) -> bool:
        """Whether a held die must stay held for the rest of the turn."""

    @property
    def throws_allowed(self) -> int:
        return MAX_THROWS

    @property
    def throws_left(self) -> int:
        return self.throws_allowed - len(self.throws)

    @property
    def faces(self) -> Faces:
        return self.throws[-1].faces if self.throws else ()

    @property
    def held_indices(self) -> DieIndices:
        return self.throws[-1].held_indices if self.throws else ()

    @property
    def locked_indices(self) -> DieIndices:
        return self.held_indices if self.locks_held_dice else ()

    def validate_hold(self, die_index: int) -> IllegalMoveReason | None:
        if not 0 <= die_index < self.dice_count:
            return IllegalMoveReason.NO_SUCH_DIE
        if not self.throws:
            return IllegalMoveReason.THROW_FIRST
        if not self.throws_left:
            return IllegalMoveReason.NO_THROW_LEFT
        return IllegalMoveReason.DIE_LOCKED if die_index in self.locked_indices else None

    def _validate_throw(self, held_indices: DieIndices) -> IllegalMoveReason | None:
        if held_indices not in get_all_holds(self.dice_count):
            return IllegalMoveReason.NO_SUCH_DIE
        if held_indices and not self.throws:
            return IllegalMoveReason.THROW_FIRST
        if not self.throws_left:
            return IllegalMoveReason.NO_THROW_LEFT
        if self.locks_held_dice and not set(self.held_indices) <= set(held_indices):
            return IllegalMoveReason.DIE_LOCKED
        return IllegalMoveReason.NO_FREE_DIE if len(held_indices) == self.dice_count else None

    def _throw_dice(
        self, previous_faces: Faces, held_indices: DieIndices, dice: DiceRoller
    ) -> tuple[Throw, ...]:
        faces = tuple(
            [previous_faces[i] if i in held_indices else dice(i) for i in range(self.dice_count)]
        )
        return (*self.throws, Throw(faces, held_indices))


@cache
def get_all_holds(dice_count: int) -> tuple[DieIndices, ...]:
    """Return every subset of the die indices, in ascending order of size."""
    sizes = range(dice_count + 1)
    return tuple(
        held_indices for size in sizes for held_indices in combinations(range(dice_count), size)
    )


def get_held_faces(faces: Faces, held_indices: DieIndices) -> Faces:
    """Return the faces at `held_indices`, sorted so that equivalent holds compare equal."""
    return tuple(sorted([faces[die_index] for die_index in held_indices]))


def find_die_indices(
    view: ThrowingGame, faces: Faces, preferred_indices: DieIndices
) -> DieIndices | None:
    """Return the indices of dice that show `faces`, or None if the current throw lacks them.

    Among equal dice, choose those in `preferred_indices` first.
    """
    missing_faces, indices = list(faces), []
    for die_index in dict.fromkeys((*preferred_indices, *range(len(view.faces)))):
        if view.faces[die_index] in missing_faces:
            missing_faces.remove(view.faces[die_index])
            indices.append(die_index)
    return None if missing_faces else tuple(sorted(indices))
