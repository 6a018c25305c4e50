"""Helpers that apply moves with predetermined dice."""

from rules.games.moves import Roll, Stop


def play_with_faces(game, move, *faces):
    """Return the position after `move`, and assert that it throws exactly `faces`."""
    remaining_faces = list(faces)
    after = game.apply_move(move, lambda _die_index: remaining_faces.pop(0))
    assert not remaining_faces
    return after


def roll_faces(game, *faces, held_indices=()):
    return play_with_faces(game, Roll(held_indices), *faces)


def roll_and_stop(game, *faces):
    """Return the Schocken position after throwing `faces` once and ending the turn."""
    after = roll_faces(game, *faces)
    return play_with_faces(after, Stop()) if after.throws else after
