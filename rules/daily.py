"""The daily game's dice, and the anonymous record of an attempt. Both derive from one secret.

The hashed strings are part of the database format: changing one changes the current day's game.
"""

import hmac
from datetime import date

from rules.games.base import DiceRoller
from rules.games.throwing import ThrowingGame


def create_daily_dice_roller(
    secret: bytes, guild_id: int, day: date, position: ThrowingGame
) -> DiceRoller:
    """Return the dice of the next throw, which are equal for all who reach this turn and throw."""
    turn_number, throw_index = position.rounds_played + 1, len(position.throws)

    def roll_die(die_index: int) -> int:
        message = f"die {guild_id} {day} {turn_number} {throw_index} {die_index}"
        return 1 + int.from_bytes(_compute_hmac(secret, message)) % 6

    return roll_die


def compute_attempt_hash(secret: bytes, guild_id: int, day: date, user_id: int) -> bytes:
    return _compute_hmac(secret, f"attempt {guild_id} {day} {user_id}")


def _compute_hmac(secret: bytes, message: str) -> bytes:
    return hmac.digest(secret, message.encode(), "sha256")
