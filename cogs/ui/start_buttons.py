"""Buttons that start a game. They hold no state, so they work for any user and never expire.

Their custom id is `start:<ruleset>:<action>`, which `cogs/help/card.py` handles.
"""

from enum import StrEnum

from cogs.ui.components import GREEN, Component, build_button
from cogs.ui.language import _
from rules.games.registry import GAME_TYPES, GameName


class Ruleset(StrEnum):
    DEFAULT = "default"
    """The guild's default at the time of the click."""
    ORIGINAL = "original"
    HOUSE = "house"


def build_play_button(
    game: GameName, label: str = "", ruleset: Ruleset = Ruleset.DEFAULT
) -> Component:
    """Return a button that starts `game` against the Wirt."""
    label = label or _("🎲 Play {title}", title=GAME_TYPES[game].title)
    return build_button(f"start:{ruleset}:play-{game}", label, GREEN)


def build_ranked_play_buttons() -> list[Component]:
    """Return a button per game that starts it with the rules that count for the highscores."""
    return [build_play_button(game, ruleset=Ruleset.ORIGINAL) for game in GameName]


def build_lobby_button(
    game: GameName, label: str = "", ruleset: Ruleset = Ruleset.DEFAULT
) -> Component:
    """Return a button that opens a lobby of `game` for anyone."""
    return build_button(f"start:{ruleset}:open-{game}", label or _("👥 With friends"))


def build_daily_button(label: str = "") -> Component:
    """Return a button that does what /daily does."""
    return build_button(f"start:{Ruleset.DEFAULT}:daily", label or _("📅 Play today's game"), GREEN)
