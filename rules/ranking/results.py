"""What a finished game counts as: who gets a result, which result, and on which leaderboard."""

from collections.abc import Mapping, Sequence
from datetime import date

from rules.analysis.luck import ThrowLuck
from rules.analysis.pub_results import PubResult
from rules.analysis.review import Decision
from rules.games.base import Outcome
from rules.games.house_rules import HouseRules, get_house_rule_keys, parse_house_rule_keys
from rules.games.log import Step
from rules.games.moves import Leave
from rules.games.registry import GAME_TYPES
from rules.periods import Period, PeriodType, get_ranking_periods
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.scoring import OWES, SPARED, PlayerResult
from rules.ranking.statistics import GameStatistics, Luck
from rules.table.state import WIRT_USER_ID, Table
from rules.wirt.advisor import Level


def get_leaderboard_type(table: Table) -> LeaderboardType | None:
    """Return the leaderboard that games at `table` can enter, or None if they are unranked."""
    if table.daily:
        return LeaderboardType.DAILY
    if not table.position.has_winner:
        return LeaderboardType.OWED
    if table.player_count > 1:
        return LeaderboardType.FRIENDS
    return LeaderboardType.WIRT if table.is_ranked else None


def get_ranked_periods(
    table: Table, statistics_by_seat: Mapping[int, GameStatistics], today: date
) -> Sequence[Period]:
    """Return the leaderboard periods in which a game that ends `today` counts.

    The first period is the one whose placements are shown at the table.
    """
    leaderboard = get_leaderboard_type(table)
    has_win = any(statistics.outcome is Outcome.WIN for statistics in statistics_by_seat.values())
    if leaderboard is None or (leaderboard is LeaderboardType.WIRT and not has_win):
        return []
    if table.daily:
        return [] if table.daily.is_over(today) else [PeriodType.DAY.get_period(table.daily.day)]
    return get_ranking_periods(today)


def get_seats_with_result(table: Table) -> list[int]:
    """Return the indices of all members' seats, or of the departed ones in an unfinished game."""
    position = table.position
    if not table.has_moves or (table.daily and position.departed_seats):
        return []
    return [
        index
        for index, seat in enumerate(table.seats)
        if seat.is_member and (position.is_over or index in position.departed_seats)
    ]


def compute_game_statistics(
    table: Table, steps: Sequence[Step], decisions: Sequence[Decision], throws: Sequence[ThrowLuck]
) -> dict[int, GameStatistics]:
    """Return the statistics of each seat that gets a result, by seat index.

    `throws` is empty unless the table has two seats.
    """
    position, standings = table.position, table.position.compute_standings()
    wirt_faces = [face for step in steps if step.is_by_wirt for face in step.faces]
    # A winner's points measure the winning margin, which a forfeited game does not have.
    ends_with_leave = bool(steps) and isinstance(steps[-1].move, Leave)
    is_forfeit = ends_with_leave and not GAME_TYPES[table.game].scores_every_seat
    statistics_by_seat = {}
    for seat in get_seats_with_result(table):
        seat_steps = [step for step in steps if step.seat == seat and not step.is_by_wirt]
        seat_decisions = [
            decision
            for decision in decisions
            if decision.step.seat == seat and not decision.step.is_by_wirt
        ]
        statistics_by_seat[seat] = GameStatistics(
            outcome=standings[seat].outcome,
            points=standings[seat].points if position.has_score(seat) and not is_forfeit else None,
            is_pub_game=not position.has_winner,
            is_against_wirt=table.player_count == 1 and table.config.level is Level.WIRT,
            decision_count=len(seat_decisions),
            best_move_count=sum(decision.was_best for decision in seat_decisions),
            faces=[face for step in seat_steps for face in step.faces],
            wirt_faces=wirt_faces,
            luck=(_sum_luck(throws, seat), _sum_luck(throws, 1 - seat)) if throws else None,
        )
    return statistics_by_seat


def build_player_results(
    table: Table,
    statistics_by_seat: Mapping[int, GameStatistics],
    pub_results: Sequence[PubResult],
    sequence: int,
) -> dict[int, PlayerResult]:
    """Return the result of each seat in `statistics_by_seat`, by seat index."""
    position = table.position
    places = compute_human_places(
        table, [result.place for result in pub_results or position.compute_standings()]
    )
    return {
        seat: PlayerResult(
            user_id=table.seats[seat].user_id,
            sequence=sequence,
            people=table.player_count,
            place=places[seat],
            outcome=None if table.daily else _get_result_outcome(statistics),
            points=statistics.points or 0,
            rounds=position.rounds_played if GAME_TYPES[table.game].counts_rounds else 0,
        )
        for seat, statistics in statistics_by_seat.items()
    }


def compute_human_places(table: Table, places: Sequence[int]) -> list[int]:
    """Return each seat's place without the Wirt's seat, given `places` among all seats."""
    human_places = [
        place
        for place, seat in zip(places, table.seats, strict=True)
        if seat.user_id != WIRT_USER_ID
    ]
    return [1 + sum(human_place < place for human_place in human_places) for place in places]


def get_effective_house_rule_keys(table: Table) -> list[str]:
    """Return the sorted keys of the house rules of `table` that affect its game."""
    create_position, seat_count = GAME_TYPES[table.game].create_position, len(table.seats)
    return [
        key
        for key in sorted(get_house_rule_keys(table.config.house_rules or HouseRules()))
        if create_position(seat_count, 0, parse_house_rule_keys([key]))
        != create_position(seat_count, 0, HouseRules())
    ]


def _sum_luck(throws: Sequence[ThrowLuck], seat: int) -> Luck:
    seat_throws = [throw for throw in throws if throw.seat == seat]
    return Luck(
        sum(throw.points for throw in seat_throws), sum(throw.variance for throw in seat_throws)
    )


def _get_result_outcome(statistics: GameStatistics) -> str:
    if statistics.is_pub_game:
        return OWES if statistics.outcome is Outcome.LOSS else SPARED
    return statistics.outcome
