"""The ranks of finished tournaments, for the champions and for the statistics."""

from typing import NamedTuple

from data.database import Connection, execute_many, fetch_all
from rules.games.registry import GameName
from rules.tournament.record import TournamentRecord
from rules.tournament.standings import LAST_PODIUM_RANK, compute_standings


class TournamentWinner(NamedTuple):
    name: str | None
    """None if the user's data has been deleted."""
    tournament_name: str
    game: GameName
    finished_at: float


class TournamentStatistics(NamedTuple):
    tournament_count: int
    win_count: int
    podium_count: int


async def insert_results(db: Connection, record: TournamentRecord) -> None:
    tournament = record.tournament
    standings, config = compute_standings(tournament), tournament.config
    shared_values = (record.id, config.name, config.game, tournament.updated_at, len(standings))
    rows = [
        (
            record.guild_id,
            standing.player.user_id if standing.player else -1 - standing.entrant_index,
            *shared_values,
            standing.rank,
            standing.points,
        )
        for standing in standings
        if standing.has_completed_game and (standing.player or standing.rank == 1)
    ]
    await execute_many(db, "INSERT INTO tournament_results VALUES (?,?,?,?,?,?,?,?,?)", rows)


async def anonymize_wins(db: Connection, guild_id: int, user_id: int) -> None:
    await db.execute(
        "UPDATE tournament_results SET user_id = -1 - (random() & 0xFFFFFFFFFFFFF) "
        "WHERE guild_id = ? AND user_id = ? AND place = 1",
        (guild_id, user_id),
    )


async def delete_wins(db: Connection, guild_id: int, user_id: int) -> bool:
    """Return whether `user_id` had won a tournament. No runner-up becomes its winner."""
    sql = "DELETE FROM tournament_results WHERE guild_id = ? AND user_id = ? AND place = 1"
    return (await db.execute(sql, (guild_id, user_id))).rowcount > 0


async def find_winners(
    db: Connection, guild_id: int, game: GameName | None
) -> list[TournamentWinner]:
    """Return the winners of the tournaments of `game`, or of all games, newest first."""
    rows = await fetch_all(
        db,
        "SELECT name, tournament_name, game, finished_at "
        "FROM tournament_results LEFT JOIN members USING (guild_id, user_id) "
        "WHERE guild_id = ? AND place = 1 AND game = coalesce(?, game) "
        "ORDER BY finished_at DESC",
        (guild_id, game),
    )
    return [TournamentWinner(name, title, GameName(game), at) for name, title, game, at in rows]


async def load_statistics(
    db: Connection, guild_id: int, user_id: int, game: GameName | None
) -> TournamentStatistics:
    [counts] = await fetch_all(
        db,
        "SELECT count(*), count(*) FILTER (WHERE place = 1), count(*) FILTER (WHERE place <= ?) "
        "FROM tournament_results WHERE guild_id = ? AND user_id = ? AND game = coalesce(?, game)",
        (LAST_PODIUM_RANK, guild_id, user_id, game),
    )
    return TournamentStatistics(*counts)
