"""Reading leaderboards. `data.repositories.leaderboard_entries` writes them."""

from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from data.database import Connection, encode_json, fetch_all
from rules.games.registry import GameName
from rules.periods import ALL_TIME, Period
from rules.ranking.leaderboard_type import LeaderboardType


class LeaderboardKey(NamedTuple):
    guild_id: int
    game: GameName
    leaderboard: LeaderboardType
    period: Period = ALL_TIME

    def replace_period(self, period: Period) -> LeaderboardKey:
        return self._replace(period=period)

    def build_parameters(self, **extra_parameters: object) -> dict[str, Any]:
        """Return the SQL parameters of `PERIOD_CONDITION`, merged with `extra_parameters`."""
        return {
            "guild_id": self.guild_id,
            "game": self.game,
            "list": self.leaderboard,
            "span": self.period.period_type,
            "since": self.period.start.isoformat(),
            **extra_parameters,
        }


class LeaderboardEntry(NamedTuple):
    rank: int
    """Tied entries have the same rank."""
    user_id: int
    """Negative in an anonymous entry, which a deleted member leaves in a period that has ended."""
    name: str | None
    """None in an anonymous entry."""
    score: int
    """The ranked value: points, the rating, rounds owed, or days won."""
    sequence: int
    """The sequence number of the game that set the score. It orders tied entries."""
    rounds: int = 0
    games: int = 0
    wins: int = 0
    best: int = 0

    @property
    def is_anonymous(self) -> bool:
        return self.user_id < 0

    def get_sort_key(self) -> tuple[int, int, int]:
        """Return a key that sorts entries in leaderboard order."""
        return self.rank, self.sequence, self.user_id


LEADERBOARD_KEY_CONDITION = "guild_id = :guild_id AND game = :game AND list = :list"
_PENDING_REMOVALS = f"pending_removals WHERE {LEADERBOARD_KEY_CONDITION}"
# The first subquery runs once, and saves the second for each row unless a removal is pending.
LEADERBOARD_CONDITION = f"""{LEADERBOARD_KEY_CONDITION} AND (
    (SELECT count(*) = 0 FROM {_PENDING_REMOVALS}) OR NOT EXISTS (
        SELECT 1 FROM {_PENDING_REMOVALS}
        AND sequence <= last_sequence AND user_id = coalesce(removed_user_id, user_id)
    )
)"""
"""Matches a leaderboard's entries or results, except those that are removed but not yet purged."""
PERIOD_CONDITION = f"{LEADERBOARD_CONDITION} AND span = :span AND since = :since"
USER_IDS_CONDITION = "user_id IN (SELECT value FROM json_each(:user_ids))"

# A member who owes no round has a row that counts their games, but is not shown.
_VISIBLE_CONDITION = f"{PERIOD_CONDITION} AND (list != '{LeaderboardType.OWED}' OR score > 0)"
_ORDER_BY_RANK = "ORDER BY score DESC, rounds, sequence, user_id"


async def load_page(
    db: Connection, key: LeaderboardKey, offset: int, limit: int
) -> list[LeaderboardEntry]:
    clauses = f"{_ORDER_BY_RANK} LIMIT :limit OFFSET :offset"
    return await _fetch_entries(db, clauses, key.build_parameters(offset=offset, limit=limit))


async def count_entries(db: Connection, key: LeaderboardKey) -> int:
    [(count,)] = await fetch_all(
        db, f"SELECT count(*) FROM entries WHERE {_VISIBLE_CONDITION}", key.build_parameters()
    )
    return int(count)


async def find_entries(
    db: Connection, key: LeaderboardKey, user_ids: Iterable[int]
) -> dict[int, LeaderboardEntry]:
    """Return the entries of `user_ids` by user id, omitting members who have none."""
    parameters = key.build_parameters(user_ids=encode_json(list(user_ids)))
    entries = await _fetch_entries(db, f"AND {USER_IDS_CONDITION}", parameters)
    return {entry.user_id: entry for entry in entries}


async def find_entry(db: Connection, key: LeaderboardKey, user_id: int) -> LeaderboardEntry | None:
    return (await find_entries(db, key, [user_id])).get(user_id)


async def find_leaders(db: Connection, key: LeaderboardKey) -> list[LeaderboardEntry]:
    """Return the best-ranked entries. Among friends, only those with at least one win qualify."""
    title_condition = _build_title_condition(key)
    best_score_sql = (
        f"SELECT score, rounds FROM entries WHERE {PERIOD_CONDITION} "
        f"AND {title_condition} {_ORDER_BY_RANK} LIMIT 1"
    )
    clauses = f"AND {title_condition} AND (score, rounds) = ({best_score_sql})"
    return await _fetch_entries(db, clauses, key.build_parameters())


async def find_earlier_periods(
    db: Connection, key: LeaderboardKey, *, with_champion: bool = False
) -> list[Period]:
    """Return the non-empty periods of the same type before that of `key`, newest first.

    With `with_champion`, only entries that qualify for a title count.
    """
    condition = _build_title_condition(key) if with_champion else "true"
    # The recursion does one index lookup per period, where DISTINCT would read every entry.
    previous_period_sql = (
        f"SELECT max(since) FROM entries WHERE {LEADERBOARD_CONDITION} "
        f"AND span = :span AND since < start AND {condition}"
    )
    rows = await fetch_all(
        db,
        f"""WITH RECURSIVE periods (start) AS (
            SELECT :since UNION ALL SELECT ({previous_period_sql}) FROM periods WHERE start NOTNULL
        ) SELECT start FROM periods WHERE start < :since""",
        key.build_parameters(),
    )
    return [Period(key.period.period_type, date.fromisoformat(start)) for (start,) in rows]


def _build_title_condition(key: LeaderboardKey) -> str:
    return "wins > 0" if key.leaderboard is LeaderboardType.FRIENDS else "true"


async def _fetch_entries(
    db: Connection, clauses: str, parameters: dict[str, Any]
) -> list[LeaderboardEntry]:
    """Return the visible entries that the SQL `clauses` select, in leaderboard order.

    One pass over the better entries yields the ranks of all of them.
    """
    sql = f"""
        WITH selected AS MATERIALIZED (SELECT * FROM entries WHERE {_VISIBLE_CONDITION} {clauses}),
        score_counts AS MATERIALIZED (
            SELECT score, rounds, count(*) AS entry_count FROM entries
            WHERE {PERIOD_CONDITION} AND score >= (SELECT min(score) FROM selected)
            GROUP BY score, rounds
        )
        SELECT
            (SELECT 1 + coalesce(sum(entry_count), 0) FROM score_counts
             WHERE score > entry.score OR score = entry.score AND rounds < entry.rounds),
            user_id,
            (SELECT name FROM members WHERE guild_id = :guild_id AND user_id = entry.user_id),
            score, sequence, rounds, games, wins, best
        FROM selected entry {_ORDER_BY_RANK}
    """
    return [LeaderboardEntry(*row) for row in await fetch_all(db, sql, parameters)]
