"""Verifying, creating and migrating the database file. All functions perform blocking I/O."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from data.files import write_atomically

APPLICATION_ID = int.from_bytes(b"Wirt")
SIDE_FILE_SUFFIXES = ("wal", "shm", "journal", "closed")
"""SQLite keeps the first three beside a database; the last is our shutdown marker."""
CHECKPOINT_TIMEOUT_SECONDS = 0.02
"""Writes are blocked while a checkpoint waits for readers."""
INTEGRITY_CHECK_CACHE_KIB = 32_000
"""The check looks each row up in every index, which takes 50% longer with the default cache."""


class UnusableDatabaseError(Exception):
    """A file cannot be used as a database, for the reason in the message. It is unmodified."""


class MissingDatabaseError(UnusableDatabaseError):
    """The file does not exist, or is empty."""


class DamagedDatabaseError(UnusableDatabaseError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"{path} is damaged or not a Wirtshaus database ({cause}), and was left untouched."
        )
        self.path = path
        self.cause = cause


class DatabaseSummary(NamedTuple):
    installation_id: str
    """The same for a database and all its backups."""
    format_version: int
    guild_count: int
    user_count: int
    table_count: int
    result_count: int

    def __str__(self) -> str:
        return (
            f"{self.table_count} table(s), {self.result_count} result(s) and "
            f"{self.user_count} player(s) in {self.guild_count} server(s); "
            f"format {self.format_version}, installation {self.installation_id}"
        )


def load_migrations() -> list[str]:
    scripts = sorted((files("data") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


def prepare_database(path: Path, before_migration: Callable[[], object] = lambda: None) -> None:
    """Create the database at `path`, or verify it and migrate it to the newest format.

    `before_migration` is called if an existing database is about to be migrated.
    Raise `UnusableDatabaseError` if the file is empty, damaged, read-only or of a newer format.
    """
    _require_writable(path)
    if not path.exists():
        with write_atomically(path) as staged_path:
            create_schema(staged_path)
    require_own_wal(path)
    version = read_supported_version(path)
    if not _is_unchanged_since_shutdown(path):
        check_integrity(path, "quick_check")
    if version < len(load_migrations()):
        before_migration()
    get_side_file(path, "closed").unlink(missing_ok=True)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        if version < len(load_migrations()):
            _run_migrations(connection, version)
            connection.execute("VACUUM")  # an older format's free pages can hold deleted rows
        connection.execute("PRAGMA journal_mode = WAL")


def create_schema(path: Path) -> None:
    """Turn the empty file at `path` into the database of a new installation."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        _run_migrations(connection, 0)


def write_shutdown_marker(path: Path) -> None:
    """Record a clean shutdown, so that the next start can skip the integrity check."""
    get_side_file(path, "closed").write_bytes(_compute_fingerprint(path))


def checkpoint_wal(path: Path) -> None:
    """Copy the write-ahead log into the database, without blocking any other connection."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def truncate_wal(path: Path) -> bool:
    """Checkpoint and empty the write-ahead log. Return False if another connection prevents it."""
    checkpoint_wal(path)  # the slow part, without the lock
    with closing(sqlite3.connect(path, timeout=CHECKPOINT_TIMEOUT_SECONDS)) as connection:
        is_busy, *_frame_counts = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_busy


@contextmanager
def open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a connection to a database of any format, or raise `UnusableDatabaseError`."""
    if not path.exists():
        raise MissingDatabaseError(f"{path} does not exist.")
    if path.stat().st_size == 0:  # checked first, because SQLite would delete its write-ahead log
        raise MissingDatabaseError(f"{path} is empty.")
    if path.stat().st_size == 1:  # SQLite would treat it as an empty database
        raise DamagedDatabaseError(path, "file is not a database")
    try:
        uri = f"{path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            if not connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
                raise MissingDatabaseError(f"{path} is empty.")
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise UnusableDatabaseError(
                    f"{path} belongs to another program, and was left untouched."
                )
            yield connection
    except sqlite3.OperationalError as error:
        raise UnusableDatabaseError(f"Cannot read {path}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise DamagedDatabaseError(path, str(error)) from None


def read_supported_version(path: Path) -> int:
    """Return the format version of `path`. Raise `UnusableDatabaseError` if it is too new."""
    with open_read_only(path) as connection:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > (newest_version := len(load_migrations())):
        raise UnusableDatabaseError(
            f"{path} is from a newer Wirtshaus (format {version}; this one knows "
            f"{newest_version}). Upgrade, or restore a backup from before the upgrade."
        )
    return version


def read_installation_id(path: Path) -> str:
    """Return a hash of the installation's secret, which every format stores."""
    with open_read_only(path) as connection:
        row = connection.execute("SELECT secret FROM installation").fetchone()
    if row is None:
        raise DamagedDatabaseError(path, "the table 'installation' is empty")
    return hashlib.sha256(b"installation " + row[0]).hexdigest()[:8]


def read_summary(path: Path) -> DatabaseSummary:
    with open_read_only(path) as connection:
        row = connection.execute(
            "SELECT (SELECT user_version FROM pragma_user_version), count(DISTINCT guild_id), "
            "count(DISTINCT user_id), (SELECT count(*) FROM tables), "
            "(SELECT count(*) FROM results) FROM members"
        ).fetchone()
    return DatabaseSummary(read_installation_id(path), *row)


def check_integrity(
    path: Path, pragma: str = "integrity_check", is_cancelled: Callable[[], bool] | None = None
) -> None:
    """Run `pragma` on `path`, and raise `DamagedDatabaseError` if it reports a problem."""
    with open_read_only(path) as connection:
        set_cancellation_check(connection, is_cancelled)
        connection.execute(f"PRAGMA cache_size = -{INTEGRITY_CHECK_CACHE_KIB}")
        (check_result,) = connection.execute(f"PRAGMA {pragma}(1)").fetchone()
    if check_result != "ok":
        raise DamagedDatabaseError(path, check_result.splitlines()[-1])


def set_cancellation_check(
    connection: sqlite3.Connection, is_cancelled: Callable[[], bool] | None
) -> None:
    """Make a long statement on `connection` fail soon after `is_cancelled` returns True."""
    connection.set_progress_handler(is_cancelled, 100_000)


def require_own_wal(path: Path) -> None:
    """Raise `UnusableDatabaseError` if the write-ahead log of `path` is another database's.

    This detects a backup that was copied over a crashed database, whose log SQLite would replay. Do
    not call it in a process that has the database open: closing the file would release the
    process's POSIX locks.
    """
    wal_path = get_side_file(path, "wal")
    if not (path.exists() and wal_path.exists() and wal_path.stat().st_size):
        return
    with path.open("rb") as file:
        uses_rollback_journal = file.read(20)[18:] == b"\x01\x01"  # as every backup does
    if uses_rollback_journal:
        raise UnusableDatabaseError(
            f"{wal_path} is left over from the database that was here before. "
            "Move it away, and the restored one will start."
        )


def get_side_file(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}-{suffix}")


def get_side_files(path: Path) -> list[Path]:
    return [get_side_file(path, suffix) for suffix in SIDE_FILE_SUFFIXES]


def _run_migrations(connection: sqlite3.Connection, current_version: int) -> None:
    connection.execute("PRAGMA secure_delete = ON")
    for version, script in enumerate(
        load_migrations()[current_version:], start=current_version + 1
    ):
        _apply_migration(connection, version, script)


def _apply_migration(connection: sqlite3.Connection, version: int, script: str) -> None:
    """Run `script`, then `migrate_data` of each Python module for `version`, in one transaction."""
    connection.executescript(f"BEGIN; {script}")
    for name in sorted(file.name for file in (files("data") / "migrations").iterdir()):
        if name.startswith(f"{version:03}_") and name.endswith(".py"):
            import_module(f"data.migrations.{name.removesuffix('.py')}").migrate_data(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {version}")
    connection.execute("COMMIT")


def _require_writable(path: Path) -> None:
    """Raise `UnusableDatabaseError` if `path`, its WAL or its WAL index is read-only.

    SQLite would silently open a read-only file, and make its journal read-only too.
    """
    for file in (path, get_side_file(path, "wal"), get_side_file(path, "shm")):
        try:
            with suppress(FileNotFoundError):
                file.open("r+b").close()
        except OSError as error:
            raise UnusableDatabaseError(
                f"Cannot write to {file}: {error.strerror or error}."
            ) from None


def _is_unchanged_since_shutdown(path: Path) -> bool:
    marker = get_side_file(path, "closed")
    is_readable = marker.is_file() and os.access(marker, os.R_OK)
    return is_readable and marker.read_bytes() == _compute_fingerprint(path)


def _compute_fingerprint(path: Path) -> bytes:
    file_stat = path.stat()
    return f"{file_stat.st_size} {file_stat.st_mtime_ns}".encode()
