"""Executes tournament commands, without any Discord code.

Nothing is cached or locked: a command loads its tournament inside the transaction, and the
database's single writer orders concurrent commands.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from random import Random

from cogs.table.service import generate_table_id
from data.database import Connection, Database
from data.repositories import guilds, tournaments
from rules.games.log import Step
from rules.guild_settings import GuildSettings
from rules.table.state import Table
from rules.table.transition import Context as TableContext
from rules.tournament.commands import Command
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.game_tables import build_result_command
from rules.tournament.outbox import ArchiveThread
from rules.tournament.record import TournamentRecord
from rules.tournament.transition import Context

ARCHIVE_DELAY_SECONDS = 120
"""The players can read the result and open the review before their thread is archived."""


def create_context(now: datetime, settings: GuildSettings) -> Context:
    return Context(
        now=now.timestamp(), zone=settings.zone, rng=Random(), allocate_table_id=generate_table_id
    )


async def record_game_end(
    db: Connection, table: Table, log: Sequence[Step], table_context: TableContext
) -> None:
    """The `GameEndHandler` that reports `table` to its tournament, if it has one."""
    match = table.tournament_match
    if not (match and (record := await tournaments.load_tournament(db, match.tournament_id))):
        return
    context = create_context(table_context.wall_time, table_context.settings)
    if match.thread_id:
        task = ArchiveThread(match.thread_id, context.now + ARCHIVE_DELAY_SECONDS)
        record = record.add_tasks(task)
    await tournaments.execute_command(db, record, build_result_command(table, log), context)


class TournamentService:
    """Each method raises `TournamentError` with `NOT_FOUND` if the tournament does not exist."""

    def __init__(self, database: Database, get_time: Callable[[], datetime]) -> None:
        self._database = database
        self._get_time = get_time

    async def get_record(self, tournament_id: int) -> TournamentRecord:
        return await _get_record(self._database.reader, tournament_id)

    async def execute_command(self, tournament_id: int, command: Command) -> TournamentRecord:
        """Commit `command`, or raise the `TournamentError` with which it is rejected."""

        async def commit_command(db: Connection) -> TournamentRecord:
            record = await _get_record(db, tournament_id)
            settings = await guilds.load_settings(db, record.guild_id)
            context = create_context(self._get_time(), settings)
            return await tournaments.execute_command(db, record, command, context)

        return await self._database.run_transaction(commit_command)

    async def update_record(
        self, tournament_id: int, update: Callable[[TournamentRecord], TournamentRecord]
    ) -> None:
        """Commit `update(record)`, which changes only the outbox or the card's location."""

        async def commit_update(db: Connection) -> None:
            await tournaments.save_tournament(db, update(await _get_record(db, tournament_id)))

        await self._database.run_transaction(commit_update)


async def _get_record(db: Connection, tournament_id: int) -> TournamentRecord:
    record = await tournaments.load_tournament(db, tournament_id)
    if record is None:
        raise TournamentError(ErrorReason.NOT_FOUND, f"{tournament_id=}")
    return record
