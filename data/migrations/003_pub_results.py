"""Compute places, lost halves and Schock aus for the pub games whose log is still stored."""

import logging
import sqlite3

import msgspec

from data.table_record import decode_table
from rules.analysis.pub_results import compute_pub_results
from rules.games.log import Step
from rules.ranking.results import compute_human_places

logger = logging.getLogger(__name__)


def migrate_data(connection: sqlite3.Connection) -> None:
    games = connection.execute(
        "SELECT DISTINCT results.guild_id, sequence, table_id "
        "FROM results CROSS JOIN tables ON id = table_id WHERE rules = 'pub'"
    ).fetchall()
    for guild_id, sequence, table_id in games:
        # Format 2 has no log segments, so the tail is the whole log.
        snapshot, log = connection.execute(
            "SELECT snapshot, log_tail FROM tables WHERE id = ?", (table_id,)
        ).fetchone()
        try:
            values_by_user = _compute_columns(snapshot, log)
        except Exception:  # a damaged table can raise anything, and must not block the upgrade
            logger.warning("Cannot replay table %d; its results are not updated", table_id)
            continue
        connection.executemany(
            "UPDATE results SET place = ?, lost_halves = ?, schock_aus = ? "
            "WHERE guild_id = ? AND sequence = ? AND user_id = ?",
            [(*values, guild_id, sequence, user_id) for user_id, values in values_by_user.items()],
        )


def _compute_columns(snapshot: str, log: str) -> dict[int, tuple[int, int, int]]:
    """Return `place`, `lost_halves` and `schock_aus` by user id."""
    table = decode_table(snapshot)
    steps = msgspec.json.Decoder(Step).decode_lines(log)
    pub_results = compute_pub_results(table.initial_position, steps, table.position)
    places = compute_human_places(table, [result.place for result in pub_results])
    return {
        seat.user_id: (place, result.lost_half_count, result.schock_aus_count)
        for seat, place, result in zip(table.seats, places, pub_results, strict=True)
    }
