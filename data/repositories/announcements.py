"""Each guild's announcement channel, and the periods that are due to be announced."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

import msgspec

from data.database import Connection, encode_json, fetch_all
from data.repositories import champions, guilds, leaderboards
from data.repositories.leaderboards import LeaderboardKey
from rules.frozen import Frozen
from rules.games.registry import DAILY_GAME
from rules.periods import Period, PeriodType
from rules.ranking.leaderboard_type import LeaderboardType

MAX_DELAY = timedelta(days=7)
"""An announcement is dropped once its period has been over for this long."""

_NEXT_PERIOD_COLUMNS = {PeriodType.DAY: "next_day", PeriodType.MONTH: "next_month"}
"""The columns that hold the first day and the first month that may yet be announced."""


class AnnouncementTarget(NamedTuple):
    guild_id: int
    channel_id: int
    language: str
    """The language of the moderator who chose the channel."""


class AnnouncementAttempt(Frozen, frozen=True):
    """An announcement that may have been posted. It is stored before the request is sent."""

    period_type: PeriodType = msgspec.field(name="span")
    period_start: date
    channel_id: int
    title: str
    started_at: datetime

    @property
    def period(self) -> Period:
        return Period(self.period_type, self.period_start)


async def load_targets(db: Connection) -> list[AnnouncementTarget]:
    rows = await fetch_all(db, "SELECT guild_id, channel_id, language FROM announcements")
    return list(map(AnnouncementTarget._make, rows))


async def find_channel_id(db: Connection, guild_id: int) -> int | None:
    rows = await fetch_all(
        db, "SELECT channel_id FROM announcements WHERE guild_id = ?", (guild_id,)
    )
    return int(rows[0][0]) if rows else None


async def enable_announcements(db: Connection, target: AnnouncementTarget, today: date) -> None:
    """Store `target`, so that periods that end after the start of `today` are announced.

    If announcements are already enabled, only the channel and the language change, so that no
    period is repeated or skipped.
    """
    await guilds.register_guild(db, target.guild_id)
    await db.execute(
        "INSERT INTO announcements (guild_id, channel_id, language, next_day, next_month) "
        "VALUES (?, ?, ?, ?, ?) ON CONFLICT (guild_id) "
        "DO UPDATE SET channel_id = excluded.channel_id, language = excluded.language",
        (*target, today.isoformat(), PeriodType.MONTH.get_period(today).start.isoformat()),
    )


async def disable_announcements(db: Connection, guild_id: int) -> None:
    await db.execute("DELETE FROM announcements WHERE guild_id = ?", (guild_id,))


async def find_due_periods(
    db: Connection, guild_id: int, period_type: PeriodType, today: date
) -> list[Period]:
    """Return the unannounced, non-empty periods that ended within `MAX_DELAY` of `today`."""
    current_period = period_type.get_period(today)
    sql = f"SELECT {_NEXT_PERIOD_COLUMNS[period_type]} FROM announcements WHERE guild_id = ?"
    rows = await fetch_all(db, sql, (guild_id,))
    if not rows:
        return []
    first_period = max(
        Period(period_type, date.fromisoformat(rows[0][0])),
        period_type.get_period(today - MAX_DELAY),
    )
    if period_type is PeriodType.MONTH:
        played_periods = await champions.find_earlier_months(db, guild_id, current_period)
    else:
        key = LeaderboardKey(guild_id, DAILY_GAME, LeaderboardType.DAILY, current_period)
        played_periods = await leaderboards.find_earlier_periods(db, key)
    return sorted(period for period in played_periods if period >= first_period)


async def load_attempt(db: Connection, guild_id: int) -> AnnouncementAttempt | None:
    sql = "SELECT attempt FROM announcements WHERE guild_id = ? AND attempt NOTNULL"
    rows = await fetch_all(db, sql, (guild_id,))
    return msgspec.json.decode(rows[0][0], type=AnnouncementAttempt) if rows else None


async def save_attempt(db: Connection, guild_id: int, attempt: AnnouncementAttempt) -> None:
    sql = "UPDATE announcements SET attempt = ? WHERE guild_id = ?"
    await db.execute(sql, (encode_json(attempt), guild_id))


async def clear_attempt(db: Connection, guild_id: int) -> None:
    await db.execute("UPDATE announcements SET attempt = NULL WHERE guild_id = ?", (guild_id,))


async def mark_announced(db: Connection, guild_id: int, period: Period) -> None:
    """Clear the attempt, and make the period after `period` the first that can be due."""
    sql = (
        f"UPDATE announcements SET {_NEXT_PERIOD_COLUMNS[period.period_type]} = "
        "?, attempt = NULL WHERE guild_id = ?"
    )
    await db.execute(sql, (period.next.start.isoformat(), guild_id))
