"""The `game` option that several slash commands share."""

from discord.app_commands import Choice

from cogs.common.context import create_unknown_button_error
from rules.games.registry import GAME_TYPES, GameName

GAME_TITLES = {name: game.title for name, game in GAME_TYPES.items()}
GAME_CHOICES = [Choice(name=title, value=name.value) for name, title in GAME_TITLES.items()]
ALL_GAMES = "all"


def parse_game_option(name: str) -> GameName | None:
    """Return the game `name`, or None for `ALL_GAMES`. Raise `UserError` if it is unknown."""
    if name not in (*GameName, ALL_GAMES):
        raise create_unknown_button_error()
    return None if name == ALL_GAMES else GameName(name)
