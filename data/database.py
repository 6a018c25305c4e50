"""Database connections: a writer that commits queued operations in batches, and two readers."""

import asyncio
import sqlite3
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import aiosqlite
import msgspec

from data import database_file

Connection = aiosqlite.Connection
type Row = tuple[Any, ...]

LOCK_TIMEOUT_SECONDS = 1.0
"""The wait for another program's lock is short enough to still respond to the interaction."""
COMMIT_INTERVAL_SECONDS = 0.02
"""The minimum time between commits under load. A commit costs about the same for many writes."""


class StorageErrorKind(Enum):
    BUSY = auto()
    FULL = auto()
    READ_ONLY = auto()
    IO_ERROR = auto()


_ERROR_KINDS = {
    sqlite3.SQLITE_BUSY: StorageErrorKind.BUSY,
    sqlite3.SQLITE_FULL: StorageErrorKind.FULL,
    sqlite3.SQLITE_READONLY: StorageErrorKind.READ_ONLY,
    sqlite3.SQLITE_IOERR: StorageErrorKind.IO_ERROR,
    sqlite3.SQLITE_CANTOPEN: StorageErrorKind.IO_ERROR,
    sqlite3.SQLITE_CORRUPT: StorageErrorKind.IO_ERROR,
    sqlite3.SQLITE_NOTADB: StorageErrorKind.IO_ERROR,
}


class StorageError(Exception):
    """A failure caused by the disk or by another program. Nothing was written."""

    def __init__(self, message: str, kind: StorageErrorKind = StorageErrorKind.BUSY) -> None:
        super().__init__(message)
        self.kind = kind


def _translate_sqlite_error(error: Exception) -> Exception:
    """Return a `StorageError` if `error` reports a storage failure, and otherwise `error`.

    Only the error code tells them apart: a full disk and invalid SQL raise the same class.
    """
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return (
        StorageError(str(error), _ERROR_KINDS[primary_code])
        if primary_code in _ERROR_KINDS
        else error
    )


class Upsert(NamedTuple):
    sql: str
    """An INSERT with {values} in place of its rows."""
    row: Row


type WriteOperation = Callable[[Connection], Awaitable[Any]] | Upsert


class _WriteJob(NamedTuple):
    operation: WriteOperation
    future: asyncio.Future[Any]


@dataclass
class Database:
    reader: Connection
    bulk_reader: Connection
    """The connection for exports, so that they do not delay the queries of interactions."""
    _writer: Connection
    _path: Path
    _commit_interval_seconds: float
    _pending_jobs: list[_WriteJob] = field(default_factory=list)
    _commit_task: asyncio.Task[None] | None = None

    @classmethod
    async def open_file(
        cls, path: Path, commit_interval_seconds: float = COMMIT_INTERVAL_SECONDS
    ) -> Self:
        """Open the database at `path`, which `database_file.prepare_database` has prepared."""
        writer = await aiosqlite.connect(path, timeout=LOCK_TIMEOUT_SECONDS, isolation_level=None)
        await writer.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )
        reader, bulk_reader = await aiosqlite.connect(path), await aiosqlite.connect(path)
        return cls(reader, bulk_reader, writer, path, commit_interval_seconds)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        if self._commit_task:
            await self._commit_task
        for connection in (self.bulk_reader, self.reader, self._writer):
            await connection.close()
        with suppress(OSError):  # without the marker, the next start checks the integrity
            database_file.write_shutdown_marker(self._path)

    async def run_transaction[T, *Ts](
        self, operation: Callable[[Connection, *Ts], Awaitable[T]], *arguments: *Ts
    ) -> T:
        """Run `operation(connection, *arguments)` in a transaction, and return its result.

        Return only after the commit. `operation` may be rolled back and run again, so it must have
        no side effects outside the database. Raise `StorageError` on a storage failure.
        """
        return cast(T, await self._enqueue_operation(lambda db: operation(db, *arguments)))

    async def run_batches[*Ts](
        self, operation: Callable[[Connection, *Ts], Awaitable[bool]], *arguments: *Ts
    ) -> None:
        """Run `operation` in one transaction after another, until it returns False."""
        while await self.run_transaction(operation, *arguments):
            # Otherwise the writer makes the checkpoints, and every other write waits for them.
            with suppress(sqlite3.OperationalError):
                await asyncio.to_thread(database_file.checkpoint_wal, self._path)

    async def submit_upsert(self, upsert: Upsert) -> None:
        """Commit `upsert` in one statement with all pending upserts that have the same SQL."""
        await self._enqueue_operation(upsert)

    async def truncate_wal(self) -> bool:
        """Empty the write-ahead log, which still holds the old versions of deleted rows.

        Return False if a reader, such as a backup, or a disk error prevents the checkpoint.
        """
        try:
            return await asyncio.to_thread(database_file.truncate_wal, self._path)
        except sqlite3.OperationalError:
            return False

    def _enqueue_operation(self, operation: WriteOperation) -> Awaitable[Any]:
        self._pending_jobs.append(job := _WriteJob(operation, asyncio.Future()))
        self._commit_task = self._commit_task or asyncio.create_task(self._commit_pending_jobs())
        return asyncio.shield(job.future)

    async def _commit_pending_jobs(self) -> None:
        get_time = asyncio.get_running_loop().time
        while self._pending_jobs:
            jobs, self._pending_jobs, started_at = self._pending_jobs, [], get_time()
            await self._commit_batch(jobs)
            if len(jobs) > 1 or self._pending_jobs:
                await asyncio.sleep(started_at + self._commit_interval_seconds - get_time())
        self._commit_task = None

    async def _commit_batch(self, jobs: list[_WriteJob]) -> None:
        try:
            results = await self._execute_operations([job.operation for job in jobs])
        except Exception as original_error:
            with suppress(sqlite3.Error, ValueError):  # the latter, if the connection is closed
                await self._writer.rollback()
            error = _translate_sqlite_error(original_error)
            for job in jobs:
                if len(jobs) == 1 or isinstance(error, StorageError):
                    job.future.set_exception(error)
                else:
                    await self._commit_batch([job])  # isolate the failing job
        else:
            for job, result in zip(jobs, results, strict=True):
                job.future.set_result(result)

    async def _execute_operations(self, operations: list[WriteOperation]) -> list[Any]:
        """Execute `operations` in one transaction, and return their results.

        Upserts are merged, because a round trip to the connection's thread costs more than a
        statement.
        """
        rows_by_sql: dict[str, list[Row]] = defaultdict(list)
        for operation in operations:
            if isinstance(operation, Upsert):
                rows_by_sql[operation.sql].append(operation.row)
        if len(rows_by_sql) > 1 or any(map(callable, operations)):
            await self._writer.execute("BEGIN IMMEDIATE")
        for sql, rows in rows_by_sql.items():
            await execute_upsert(self._writer, sql, *rows)
        results = [
            await operation(self._writer) if callable(operation) else None
            for operation in operations
        ]
        if self._writer.in_transaction:
            await self._writer.commit()
        return results


def encode_json(value: object) -> str:
    """Return `value` as an SQL parameter. SQLite would store and parse bytes as a BLOB."""
    return msgspec.json.encode(value).decode()


async def fetch_all(connection: Connection, sql: str, parameters: Any = ()) -> list[Any]:
    """Return all rows of `sql` in one round trip to the connection's thread.

    Raise `StorageError` on a storage failure.
    """
    try:
        return list(await connection.execute_fetchall(sql, parameters))
    except sqlite3.Error as error:
        raise _translate_sqlite_error(error) from None


async def execute_many(connection: Connection, sql: str, parameters: Iterable[Any]) -> None:
    """Execute `sql` for each item of `parameters`, and close the cursor.

    A cursor that is garbage-collected later would reset the cached statement during its next use.
    """
    cursor = await connection.executemany(sql, parameters)
    await cursor.close()


async def execute_upsert(connection: Connection, sql: str, *rows: Row) -> None:
    values = ",".join([f"({','.join('?' * len(row))})" for row in rows])
    await connection.execute(sql.format(values=values), [value for row in rows for value in row])
