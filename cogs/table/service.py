"""Executes table commands and caches the tables: the only writer, without any Discord code."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from cogs.table.commit import GameEndHandler, commit_transition
from data.database import Database
from data.repositories import tables as table_repository
from rules.invitation_limits import InvitationHistory
from rules.table.commands import Command, OpenMatch, OpenTable
from rules.table.errors import TableNotFoundError
from rules.table.reducer import apply_command, resume_transition
from rules.table.state import Table
from rules.table.transition import Context, MissingInputError, Snapshot, Transition

MIN_DISCORD_ID = 2**52

type ContextFactory = Callable[[int], Awaitable[Context]]
"""Returns the reducer's context for a guild id."""


def generate_table_id() -> int:
    """Return an id that no interaction has. A table that a user opens takes its interaction's."""
    return 1 + secrets.randbelow(MIN_DISCORD_ID - 1)


@dataclass(slots=True)
class _CacheEntry:
    table: Table | None = None
    """The latest committed state. None until it is loaded, and if the table does not exist."""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    reference_count: int = 0
    """How many tasks hold or await `lock`."""
    is_recently_used: bool = True


class TableService:
    def __init__(self, database: Database, create_context: ContextFactory) -> None:
        self.invitation_history = InvitationHistory()
        self._database = database
        self._create_context = create_context
        self._cache: dict[int, _CacheEntry] = {}
        self._listeners: list[Callable[[Transition], None]] = []
        self._game_end_handlers: list[GameEndHandler] = []

    @property
    def cached_table_count(self) -> int:
        return len(self._cache)

    def add_listener(self, listener: Callable[[Transition], None]) -> None:
        """Call `listener` with each transition, as soon as that is committed."""
        self._listeners.append(listener)

    def add_game_end_handler(self, handler: GameEndHandler) -> None:
        self._game_end_handlers.append(handler)

    def get_cached_table(self, table_id: int) -> Table | None:
        """Return the latest committed state, or None if that is not in memory."""
        if (entry := self._cache.get(table_id)) is None:
            return None
        entry.is_recently_used = True
        return entry.table

    async def find_table(self, table_id: int) -> Table | None:
        """Return the latest committed state. For a cached table, this waits for no command."""
        if table := self.get_cached_table(table_id):
            return table
        async with self._lock_tables([table_id]) as tables:
            return tables[table_id]

    async def get_table(self, table_id: int) -> Table:
        """Like `find_table`, but raise `TableNotFoundError` instead of returning None."""
        table = await self.find_table(table_id)
        if table is None:
            raise TableNotFoundError(table_id)
        return table

    async def get_tables(self, table_ids: Iterable[int]) -> list[Table]:
        return [await self.get_table(table_id) for table_id in table_ids]

    async def preload_tables(self, table_ids: Iterable[int]) -> None:
        """Cache the tables with one query, instead of one for each later command."""
        async with self._lock_tables(table_ids):
            pass

    async def execute_command(self, table_id: int, command: Command) -> Transition:
        """Apply `command` to a table, commit all that follows in one transaction, and return it.

        A command that needs further tables or logs is applied again with those loaded and locked.

        Raises:
            CommandError: The table rejects the command.
            TableNotFoundError: The table does not exist.
            OpenTableLimitError: The command would seat a user at too many tables.
            InvitationLimitError: The command's user has invited too often.
            StorageError: The database failed. Nothing has changed.
        """
        table_ids, log_ids = {table_id}, set[int]()
        while True:
            async with self._lock_tables(table_ids) as tables:
                reader = self._database.reader
                logs = {id_: await table_repository.load_log(reader, id_) for id_ in log_ids}
                try:
                    transition = await self._apply_command(
                        Snapshot(tables, logs), table_id, command
                    )
                except MissingInputError as missing:
                    table_ids.update(missing.table_ids)
                    log_ids.update(missing.log_ids)
                    continue
                now = transition.context.now
                with self.invitation_history.record_events(transition.events, now):
                    await self._commit_transition(transition)
                return transition

    async def delete_damaged_table(self, table_id: int) -> None:
        """Delete a table for which a command has raised `TableNotFoundError`.

        Its row can still exist: with a damaged snapshot, or with a damaged child table.
        """
        async with self._lock_tables([table_id]):
            await self._database.run_transaction(table_repository.delete_table, table_id)
            self._cache[table_id].table = None

    def evict_unused_tables(self) -> None:
        """Evict the tables that have not been used since the previous call."""
        for table_id, entry in list(self._cache.items()):
            if not entry.is_recently_used and not entry.reference_count:
                del self._cache[table_id]
            entry.is_recently_used = False

    async def _apply_command(
        self, snapshot: Snapshot, table_id: int, command: Command
    ) -> Transition:
        table = (
            command.table
            if isinstance(command, OpenTable | OpenMatch)
            else snapshot.tables[table_id]
        )
        if table is None:
            raise TableNotFoundError(table_id)
        context = await self._create_context(table.guild_id)
        transition = apply_command(snapshot, table_id, command, context)
        while not transition.is_complete:
            await asyncio.sleep(0)  # Other tables run between two batches of the computer's moves.
            resume_transition(transition)
        return transition

    async def _commit_transition(self, transition: Transition) -> None:
        entries = {id_: self._cache[id_] for id_ in transition.snapshot.tables}
        try:
            await commit_transition(self._database, transition, self._game_end_handlers)
        except BaseException:
            for entry in entries.values():
                entry.table = None  # Only the database knows whether the commit took effect.
            raise
        for table_id, entry in entries.items():
            is_deleted = table_id in transition.deleted_table_ids
            entry.table = None if is_deleted else transition.tables.get(table_id, entry.table)
        for listener in self._listeners:
            listener(transition)

    @asynccontextmanager
    async def _lock_tables(
        self, table_ids: Iterable[int]
    ) -> AsyncIterator[dict[int, Table | None]]:
        """Lock and load the tables. Locking in the order of their ids rules out a deadlock."""
        entries = {id_: self._cache.get(id_) or _CacheEntry() for id_ in sorted(table_ids)}
        self._cache |= entries
        held_locks = []
        for entry in entries.values():
            entry.reference_count += 1
            entry.is_recently_used = True
        try:
            for entry in entries.values():
                await entry.lock.acquire()
                held_locks.append(entry.lock)
            if missing_ids := [id_ for id_, entry in entries.items() if entry.table is None]:
                for table in await table_repository.load_tables(self._database.reader, missing_ids):
                    entries[table.id].table = table
            yield {table_id: entry.table for table_id, entry in entries.items()}
        finally:
            for lock in held_locks:
                lock.release()
            for table_id, entry in entries.items():
                entry.reference_count -= 1
                if entry.table is None and not entry.reference_count:
                    del self._cache[table_id]
