"""The kinds of leaderboard that each game has."""

from enum import StrEnum

from rules.games.registry import GAME_TYPES, GameName


class LeaderboardType(StrEnum):
    WIRT = "wirt"
    FRIENDS = "friends"
    OWED = "owed"
    """The leaderboard of rounds owed, from games that have a loser and no winner."""
    DAILY = "daily"


CHAMPION_LEADERBOARDS = (LeaderboardType.WIRT, LeaderboardType.FRIENDS, LeaderboardType.DAILY)
"""The leaderboards that award a monthly title. `OWED` counts losses, so it awards none."""
SINGLE_RESULT_LEADERBOARDS = (LeaderboardType.WIRT, LeaderboardType.DAILY)
"""The leaderboards whose entries are single results. The others aggregate a member's results."""


def get_leaderboard_types(game: GameName) -> list[LeaderboardType]:
    """Return the leaderboards of `game`, apart from that of the daily game."""
    owed_types = [LeaderboardType.OWED] if GAME_TYPES[game].has_rounds_owed else []
    return [LeaderboardType.WIRT, LeaderboardType.FRIENDS, *owed_types]
