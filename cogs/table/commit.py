"""Writes a transition to the database: its tables, their steps, and the effects of its events."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, assert_never

from data.database import Connection, Database
from data.repositories import daily, members, results
from data.repositories import tables as table_repository
from rules.analysis.luck import ThrowLuck, is_luck_measurable, measure_luck
from rules.analysis.review import Decision, evaluate_decision
from rules.daily import compute_attempt_hash
from rules.games.log import Step, replay_steps
from rules.ranking.series import add_series_scores, get_earlier_table_ids
from rules.table.events import (
    DailyGameStarted,
    GameEnded,
    InvitationDeclined,
    ScorePreviewChanged,
    UserSeated,
    UsersInvited,
)
from rules.table.play import COMPUTER_BATCH_SIZE
from rules.table.state import Table
from rules.table.transition import Context, Transition
from rules.wirt.wirt import Wirt

type GameEndHandler = Callable[[Connection, Table, Sequence[Step], Context], Awaitable[None]]
"""Receives an ended table and its log, inside the transaction that stores them."""


class _EndedGame(NamedTuple):
    table: Table
    log: Sequence[Step]
    decisions: Sequence[Decision]
    throws: Sequence[ThrowLuck]


async def commit_transition(
    database: Database, transition: Transition, handlers: Sequence[GameEndHandler]
) -> None:
    """Store `transition` in one transaction, and add the results to its ended tables."""
    if _is_single_row_update(transition):
        [table] = transition.tables.values()
        steps = transition.steps_by_table.get(table.id, ())
        await database.submit_upsert(table_repository.build_upsert(table, steps))
    elif transition.tables or transition.deleted_table_ids:
        ended_games = {
            event.table_id: await _evaluate_game(database.reader, transition, event.table_id)
            for event in transition.events
            if isinstance(event, GameEnded)
        }
        transition.tables = await database.run_transaction(
            _write_changes, transition, ended_games, handlers
        )


def _is_single_row_update(transition: Transition) -> bool:
    """Most moves are, and the database merges those into one statement."""
    if len(transition.tables) != 1 or transition.events or transition.deleted_table_ids:
        return False
    [table] = transition.tables.values()
    return not table_repository.has_seating_changed(transition.snapshot.tables.get(table.id), table)


async def _write_changes(
    connection: Connection,
    transition: Transition,
    ended_games: dict[int, _EndedGame],
    handlers: Sequence[GameEndHandler],
) -> dict[int, Table]:
    """Return the tables as stored. It may run again after a rollback, so it modifies nothing."""
    tables, context = dict(transition.tables), transition.context
    for event in transition.events:
        match event:
            case UserSeated(guild_id, seat):
                await members.save_name(connection, guild_id, seat.user_id, seat.name)
            case ScorePreviewChanged(guild_id, seat):
                is_shown = seat.shows_score_preview
                await members.save_score_preview(connection, guild_id, seat.user_id, is_shown)
            case DailyGameStarted(guild_id, user_id, day, table_id):
                attempt_hash = compute_attempt_hash(context.daily_secret, guild_id, day, user_id)
                await daily.record_attempt(connection, guild_id, day, attempt_hash, table_id)
            case GameEnded(table_id):
                table, log, decisions, throws = ended_games[table_id]
                placements = await results.record_results(
                    connection, table, log, decisions, throws, context.settings, context.wall_time
                )
                tables[table_id] = table.update_phase(placements=placements)
                for handler in handlers:
                    await handler(connection, table, log, context)
            case UsersInvited() | InvitationDeclined():
                pass  # The service keeps these in memory.
            case _:
                assert_never(event)
    for table in tables.values():
        previous = transition.snapshot.tables.get(table.id)
        steps = transition.steps_by_table.get(table.id, ())
        await table_repository.save_table(connection, previous, table, steps)
    for table_id in transition.deleted_table_ids:
        await table_repository.delete_table(connection, table_id)
    return tables


async def _evaluate_game(reader: Connection, transition: Transition, table_id: int) -> _EndedGame:
    """Do the slow part of recording a result, for which the transaction need not be open."""
    table = transition.tables[table_id]
    log = await table_repository.load_log(reader, table_id)
    log += transition.steps_by_table.get(table_id, ())
    if earlier_table_ids := get_earlier_table_ids(table):
        table = add_series_scores(
            table, await table_repository.load_tables(reader, earlier_table_ids)
        )
    return _EndedGame(table, log, *await _evaluate_steps(transition.context.wirt, table, log))


async def _evaluate_steps(
    wirt: Wirt, table: Table, log: Sequence[Step]
) -> tuple[list[Decision], list[ThrowLuck]]:
    """Return the decisions that count for a user's share of best moves, and the luck of a duel.

    Both are evaluated in one pass, in which they share the advisor's cached plan of each turn.
    """
    first_position = table.initial_position
    coach = None if table.daily or table.is_hint_used else wirt.get_coach(first_position)
    is_computer_duel = len(table.seats) == 2 and table.player_count == 1
    has_luck = is_computer_duel and is_luck_measurable(first_position)
    if not (coach or has_luck):
        return [], []
    decisions, throws = [], []
    for count, (position, step, _after) in enumerate(replay_steps(first_position, log), start=1):
        is_rated = table.seats[step.seat].is_member
        if coach and is_rated and (decision := evaluate_decision(coach, position, step)):
            decisions.append(decision)
        if has_luck and (luck := measure_luck(wirt, position, step)):
            throws.append(luck)
        if count % COMPUTER_BATCH_SIZE == 0:
            await asyncio.sleep(0)  # This is cheaper than a thread that competes for the GIL.
    return decisions, throws
