"""The move log: every step with the faces it threw, from which any position can be replayed."""

from collections.abc import Iterable, Iterator

from rules.frozen import Frozen
from rules.games.base import DiceRoller, Faces, Game
from rules.games.moves import Leave, Move


class Step(Frozen, frozen=True, array_like=True):
    seat: int
    move: Move | Leave
    faces: Faces = ()
    """The faces that were thrown, excluding held dice."""
    is_by_wirt: bool = False
    """Whether the Wirt made the move, in his own seat or as a substitute."""


def play_move[G: Game](
    game: G, move: Move, dice: DiceRoller, *, is_by_wirt: bool = False
) -> tuple[G, Step]:
    """Apply `move`, and return the new position and the step that records the thrown faces."""
    faces: list[int] = []

    def roll_and_record(die_index: int) -> int:
        faces.append(dice(die_index))
        return faces[-1]

    after = game.apply_move(move, roll_and_record)
    return after, Step(game.current_seat, move, tuple(faces), is_by_wirt)


def apply_step[G: Game](game: G, step: Step) -> G:
    if isinstance(step.move, Leave):
        return game.remove_player(step.seat)
    faces = iter(step.faces)
    return game.set_current_seat(step.seat).replay_move(step.move, lambda _die_index: next(faces))


def replay_steps[G: Game](game: G, steps: Iterable[Step]) -> Iterator[tuple[G, Step, G]]:
    """Yield (position before, step, position after) for each of `steps`, starting at `game`."""
    for step in steps:
        before = game if isinstance(step.move, Leave) else game.set_current_seat(step.seat)
        game = apply_step(before, step)
        yield before, step, game
