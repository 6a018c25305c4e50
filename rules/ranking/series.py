"""The score of a series: a finished game, and the games that led to it through rematches."""

from collections import Counter
from collections.abc import Sequence

from rules.games.base import Outcome
from rules.table.state import DELETED_USER_ID, Seat, Standalone, Table


def get_earlier_table_ids(table: Table) -> tuple[int, ...]:
    """Return the ids of the tables that count towards the series score of a finished `table`."""
    if isinstance(table.origin, Standalone) and table.origin.series_table_ids and table.is_finished:
        return table.origin.series_table_ids
    return ()


def add_series_scores(table: Table, earlier_tables: Sequence[Table]) -> Table:
    """Return the finished `table` with the series score of each of its seats."""
    games = _select_counted_games(table, earlier_tables)
    scores = _count_scores(games)
    return table.update_phase(
        series_scores=tuple(scores[seat.user_id] for seat in table.seats),
        series_game_count=len(games),
    )


def get_absent_scores(table: Table, earlier_tables: Sequence[Table]) -> dict[Seat, int]:
    """Return the series scores of the earlier players who have no seat at `table`.

    They are not stored with `table`, so that a user is named only by the tables they sat at, and
    a deletion of their data finds them all.
    """
    games = _select_counted_games(table, earlier_tables)
    latest_seats = {seat.user_id: seat for game in games for seat in game.seats}
    return {
        latest_seats[user_id]: score
        for user_id, score in _count_scores(games).items()
        if table.find_seat_index(user_id) is None
    }


def _select_counted_games(table: Table, earlier_tables: Sequence[Table]) -> list[Table]:
    """Wins and rounds owed cannot be added up, so only games of the same kind as `table` count."""
    return [
        game
        for game in (*earlier_tables, table)
        if (game.has_moves or game.placements)
        and game.position.has_winner == table.position.has_winner
    ]


def _count_scores(games: Sequence[Table]) -> Counter[int]:
    """Return the wins, or in games without a winner the rounds owed, by user id."""
    return Counter(
        seat.user_id
        for game in games
        for seat, standing in zip(game.seats, game.position.compute_standings(), strict=True)
        if standing.outcome is (Outcome.WIN if game.position.has_winner else Outcome.LOSS)
        and seat.user_id != DELETED_USER_ID
    )
