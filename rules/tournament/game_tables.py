"""The mapping between a match and the table on which it is played."""

from collections.abc import Sequence

from rules.analysis.pub_results import compute_pub_results
from rules.durations import MINUTE
from rules.games.log import Step, replay_steps
from rules.table.state import Messages, Seat, Table, TableConfig, TournamentMatch
from rules.tournament.commands import RecordResult, VoidMatch
from rules.tournament.matches import Match, SeatResult
from rules.tournament.record import TournamentRecord
from rules.tournament.state import EntrantStatus, Player, Tournament

TURN_SECONDS = MINUTE
TIME_LIMIT_SECONDS = 20 * MINUTE
WARNING_SECONDS = 2 * MINUTE


def get_seated_players(tournament: Tournament, match: Match) -> tuple[Player, ...]:
    """Return the players of `match`, without those who were removed or deleted after the draw."""
    return tournament.get_players(
        index
        for index in match.entrant_indices
        if tournament.entrants[index].status is not EntrantStatus.REMOVED
    )


def create_table(
    record: TournamentRecord,
    table_id: int,
    seats: Sequence[Seat],
    thread_id: int | None,
    uptime_seconds: float,
) -> Table:
    """Return the table for `OpenMatch`. Without `thread_id`, it is in the card's channel."""
    config, tournament_format = record.tournament.config, record.tournament.format
    ends_at = uptime_seconds + TIME_LIMIT_SECONDS
    return Table(
        id=table_id,
        guild_id=record.guild_id,
        game=config.game,
        config=TableConfig(
            turn_seconds=TURN_SECONDS,
            house_rules=tournament_format.resolve_house_rules(config.house_rules),
            is_simultaneous=tournament_format.is_simultaneous,
        ),
        origin=TournamentMatch(record.id, ends_at - WARNING_SECONDS, ends_at, thread_id),
        seats=tuple(seats),
        updated_at=uptime_seconds,
        messages=Messages(channel_id=thread_id or record.channel_id),
    )


def build_result_command(table: Table, log: Sequence[Step]) -> RecordResult | VoidMatch:
    """Return the command that reports the ended `table` to its tournament."""
    if table.close_reason:
        return VoidMatch(table.id)
    pub_results = compute_pub_results(table.initial_position, log, table.position)
    standings = table.position.compute_standings()
    results = {}
    for index, seat in enumerate(table.seats):
        pub_result = pub_results[index] if pub_results else None
        results[seat.user_id] = SeatResult(
            place=(pub_result or standings[index]).place,
            total=standings[index].points,
            halves_lost=pub_result.lost_half_count if pub_result else 0,
            schock_aus_count=pub_result.schock_aus_count if pub_result else 0,
            has_forfeited=_has_forfeited(table, log, index),
        )
    return RecordResult(table.id, results)


def _has_forfeited(table: Table, log: Sequence[Step], seat_index: int) -> bool:
    """Return whether the seat's user has left, or has left every move to the Azubi."""
    if seat_index in table.departed_seats:
        return True
    return table.seats[seat_index].had_substitute and not any(
        step.seat == seat_index and not step.is_by_wirt and before.automatic_move is None
        for before, step, _after in replay_steps(table.initial_position, log)
    )
