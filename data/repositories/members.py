"""Per-member data that persists between tables."""

from typing import NamedTuple

import msgspec

from data.database import Connection, encode_json, fetch_all
from data.repositories import guilds
from rules.wirt.maexchen.opponent_model import OpponentModel


class Member(NamedTuple):
    name: str
    shows_score_preview: bool = True
    opponent_model: OpponentModel | None = None


async def load_member(db: Connection, guild_id: int, user_id: int) -> Member | None:
    sql = "SELECT name, help, habits FROM members WHERE guild_id = ? AND user_id = ?"
    for name, shows_score_preview, model_json in await fetch_all(db, sql, (guild_id, user_id)):
        return Member(
            name,
            bool(shows_score_preview),
            model_json and msgspec.json.decode(model_json, type=OpponentModel),
        )
    return None


async def save_name(db: Connection, guild_id: int, user_id: int, name: str) -> None:
    """Insert or update the member's `name`, which leaderboards show.

    The bot has no member list to look names up in.
    """
    await guilds.register_guild(db, guild_id)
    await db.execute(
        "INSERT INTO members (guild_id, user_id, name) VALUES (?, ?, ?) "
        "ON CONFLICT (guild_id, user_id) DO UPDATE SET name = excluded.name",
        (guild_id, user_id, name),
    )


async def update_name(db: Connection, guild_id: int, user_id: int, name: str) -> None:
    """Update the member's `name`. Do nothing if the member is not stored."""
    sql = "UPDATE members SET name = ? WHERE guild_id = ? AND user_id = ?"
    await db.execute(sql, (name, guild_id, user_id))


async def save_score_preview(
    db: Connection, guild_id: int, user_id: int, shows_score_preview: bool
) -> None:
    sql = "UPDATE members SET help = ? WHERE guild_id = ? AND user_id = ?"
    await db.execute(sql, (shows_score_preview, guild_id, user_id))


async def save_opponent_model(
    db: Connection, guild_id: int, user_id: int, opponent_model: OpponentModel
) -> None:
    sql = "UPDATE members SET habits = ? WHERE guild_id = ? AND user_id = ?"
    await db.execute(sql, (encode_json(opponent_model), guild_id, user_id))
