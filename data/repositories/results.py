"""Storing an ended game: results, leaderboard entries, statistics and opponent models."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from data.database import Connection, execute_many, fetch_all
from data.repositories import guilds, leaderboard_entries, leaderboards, members, statistics
from data.repositories.leaderboards import LeaderboardEntry, LeaderboardKey
from rules.analysis.luck import ThrowLuck
from rules.analysis.pub_results import PubResult, compute_pub_results
from rules.analysis.review import Decision
from rules.games.log import Step, replay_steps
from rules.games.registry import GAME_TYPES, GameName, get_completed_round
from rules.guild_settings import GuildSettings
from rules.periods import Period, PeriodType
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.results import (
    build_player_results,
    compute_game_statistics,
    get_effective_house_rule_keys,
    get_leaderboard_type,
    get_ranked_periods,
)
from rules.ranking.scoring import PlayerResult
from rules.ranking.statistics import GameStatistics
from rules.table.state import LeaderboardPlacement, Table
from rules.wirt.maexchen.opponent_model import OpponentModel
from rules.wirt.wirt import update_opponent_model


async def record_results(
    db: Connection,
    table: Table,
    steps: Sequence[Step],
    decisions: Sequence[Decision],
    throws: Sequence[ThrowLuck],
    settings: GuildSettings,
    now: datetime,
) -> tuple[LeaderboardPlacement, ...]:
    """Store the results of the ended game at `table`, and return its leaderboard placements.

    If the table was closed before the game was over, only the losses of the players who left are
    stored.
    """
    statistics_by_seat = compute_game_statistics(table, steps, decisions, throws)
    if not statistics_by_seat:
        return ()
    pub_results = compute_pub_results(table.initial_position, steps, table.position)
    sequence = await guilds.load_last_sequence(db, table.guild_id) + 1
    results_by_seat = build_player_results(table, statistics_by_seat, pub_results, sequence)
    today = settings.get_daily_date(now)
    periods = get_ranked_periods(table, statistics_by_seat, today)
    leaderboard = get_leaderboard_type(table) if periods else None
    placements = (
        await _update_leaderboard(db, table, leaderboard, periods, results_by_seat)
        if leaderboard
        else ()
    )
    await _insert_results(
        db,
        table,
        statistics_by_seat,
        results_by_seat,
        pub_results,
        leaderboard,
        placements,
        now,
        today,
    )
    if not table.daily:  # face counts would reveal the day's shared dice
        await _add_to_statistics(db, table, statistics_by_seat, results_by_seat)
    for seat in statistics_by_seat:
        if table.seats[seat].opponent_model is not None and not table.seats[seat].had_substitute:
            await _update_stored_opponent_model(db, table, seat, steps)
    return placements


async def has_result(db: Connection, guild_id: int, user_id: int, game: GameName) -> bool:
    sql = "SELECT 1 FROM results WHERE guild_id = ? AND user_id = ? AND game = ? LIMIT 1"
    return bool(await fetch_all(db, sql, (guild_id, user_id, game)))


async def _update_leaderboard(
    db: Connection,
    table: Table,
    leaderboard: LeaderboardType,
    periods: Sequence[Period],
    results_by_seat: Mapping[int, PlayerResult],
) -> tuple[LeaderboardPlacement, ...]:
    """Add the results to each of `periods`, and return the placements in the first period."""
    keys = [LeaderboardKey(table.guild_id, table.game, leaderboard, period) for period in periods]
    user_ids = [result.user_id for result in results_by_seat.values()]
    old_entries = await leaderboards.find_entries(db, keys[0], user_ids)
    remaining_user_ids = [
        seat.user_id for seat in table.seats if seat.is_member and seat.user_id not in user_ids
    ]
    for key in keys:
        await leaderboard_entries.add_result(
            db, key, list(results_by_seat.values()), remaining_user_ids
        )
    new_entries = await leaderboards.find_entries(db, keys[0], user_ids)
    placements = []
    for seat, result in results_by_seat.items():
        if entry := new_entries.get(result.user_id):
            is_personal_best = _is_personal_best(keys[0], old_entries.get(result.user_id), entry)
            is_highscore = is_personal_best and leaderboard is LeaderboardType.WIRT
            is_record = is_highscore and await leaderboards.find_leaders(db, keys[0]) == [entry]
            placements.append(
                LeaderboardPlacement(seat, entry.rank, entry.score, is_personal_best, is_record)
            )
    return tuple(placements)


def _is_personal_best(
    key: LeaderboardKey, old_entry: LeaderboardEntry | None, new_entry: LeaderboardEntry
) -> bool:
    if key.leaderboard is LeaderboardType.WIRT:
        return old_entry is None or new_entry.sequence != old_entry.sequence
    return (
        GAME_TYPES[key.game].scores_every_seat
        and old_entry is not None
        and new_entry.best > old_entry.best
    )


async def _insert_results(
    db: Connection,
    table: Table,
    statistics_by_seat: Mapping[int, GameStatistics],
    results_by_seat: Mapping[int, PlayerResult],
    pub_results: Sequence[PubResult],
    leaderboard: LeaderboardType | None,
    placements: Sequence[LeaderboardPlacement],
    now: datetime,
    today: date,
) -> None:
    ratings = {
        placement.seat: placement.score
        for placement in placements
        if leaderboard is LeaderboardType.FRIENDS
    }
    common_columns = {
        **_build_table_columns(table),
        "finished_at": now.timestamp(),
        "week": PeriodType.WEEK.get_period(today).start.isoformat(),
        "month": PeriodType.MONTH.get_period(today).start.isoformat(),
        "list": leaderboard,
    }
    rows = [
        {
            **common_columns,
            **result._asdict(),
            "decisions": statistics_by_seat[seat].decision_count,
            "best_moves": statistics_by_seat[seat].best_move_count,
            "rating": ratings.get(seat),
            "lost_halves": pub_results[seat].lost_half_count if pub_results else None,
            "schock_aus": pub_results[seat].schock_aus_count if pub_results else None,
        }
        for seat, result in results_by_seat.items()
    ]
    columns = rows[0].keys()
    sql = f"INSERT INTO results ({', '.join(columns)}) VALUES (:{', :'.join(columns)})"
    await execute_many(db, sql, rows)


def _build_table_columns(table: Table) -> dict[str, Any]:
    """Return the values of the `results` columns that describe `table` and its options."""
    rules = "house" if table.config.house_rules else "original"
    return {
        "guild_id": table.guild_id,
        "table_id": table.id,
        "game": table.game,
        "mode": _get_mode(table),
        "pace": "slow" if table.config.is_slow_pace else "live",
        "level": table.config.level if table.has_wirt else None,
        "rules": rules if table.position.has_winner else "pub",
        "switches": " ".join(get_effective_house_rule_keys(table)),
        "daily_day": table.daily.day.isoformat() if table.daily else None,
    }


def _get_mode(table: Table) -> str:
    if table.daily:
        return "daily"
    if table.config.is_simultaneous:
        return "together"
    return "friends" if table.player_count > 1 else "solo"


async def _add_to_statistics(
    db: Connection,
    table: Table,
    statistics_by_seat: Mapping[int, GameStatistics],
    results_by_seat: Mapping[int, PlayerResult],
) -> None:
    statistics_by_user = {
        table.seats[seat].user_id: game_statistics
        for seat, game_statistics in statistics_by_seat.items()
    }
    await statistics.add_game_statistics(db, table.guild_id, table.game, statistics_by_user)
    if get_leaderboard_type(table) is LeaderboardType.FRIENDS and table.is_finished:
        places = {result.user_id: result.place for result in results_by_seat.values()}
        await statistics.add_head_to_head_results(db, table.guild_id, table.game, places)


async def _update_stored_opponent_model(
    db: Connection, table: Table, seat: int, steps: Sequence[Step]
) -> None:
    """Apply the completed rounds in `steps` to the stored opponent model of `seat`.

    The model is reloaded, because other games may have updated it while this one ran.
    """
    user_id = table.seats[seat].user_id
    member = await members.load_member(db, table.guild_id, user_id)
    opponent_model = (member and member.opponent_model) or OpponentModel()
    for previous_position, _step, position in replay_steps(table.initial_position, steps):
        if completed_round := get_completed_round(previous_position, position):
            opponent_model = update_opponent_model(opponent_model, completed_round, seat)
    await members.save_opponent_model(db, table.guild_id, user_id, opponent_model)
