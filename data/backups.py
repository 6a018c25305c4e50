"""Copying a database to a verified backup file. All functions perform blocking I/O."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from pathlib import Path

from data import database_file
from data.database_file import DatabaseSummary, UnusableDatabaseError
from data.files import write_atomically

RESERVED_DISK_BYTES = 10_000_000
"""A backup must leave this much free space, so that the bot can still store moves."""


def write_backup(
    source: Path,
    target: Path,
    is_cancelled: Callable[[], bool] | None = None,
    *,
    is_source_verified: bool = False,
) -> DatabaseSummary:
    """Back up `source` to `target`, without blocking a running bot, and return its summary.

    `target` may only exist as a backup of the same installation, and is unchanged on any failure.
    Raise `UnusableDatabaseError` or `OSError` on failure.
    """
    target = Path(os.path.realpath(target))  # a symlink stays, and the file behind it is replaced
    _require_replaceable(target, source.resolve())
    with write_atomically(target) as staged_path:
        return copy_database(
            source, staged_path, is_cancelled, is_source_verified=is_source_verified
        )


def copy_database(
    source: Path,
    target: Path,
    is_cancelled: Callable[[], bool] | None = None,
    *,
    is_source_verified: bool = False,
) -> DatabaseSummary:
    """Copy a snapshot of `source` to the empty file `target`, verify it and return its summary.

    If `is_source_verified`, the slow comparison of the indexes with their tables is not repeated.
    Raise `UnusableDatabaseError` if the disk is too full, or the copy fails or is damaged.
    """
    with database_file.open_read_only(source) as connection:
        required_bytes = source.stat().st_size + RESERVED_DISK_BYTES
        if (free_bytes := shutil.disk_usage(target.parent).free) < required_bytes:
            raise UnusableDatabaseError(
                f"The disk is too full for a copy of {source}: it needs "
                f"{required_bytes / 1e6:.0f} MB, and {free_bytes / 1e6:.0f} MB are free."
            )
        try:
            _write_compacted_copy(connection, target, is_cancelled)
        except sqlite3.OperationalError as error:
            raise UnusableDatabaseError(f"Cannot copy {source}: {error}.") from None
    pragma = "quick_check" if is_source_verified else "integrity_check"
    try:
        database_file.check_integrity(target, pragma, is_cancelled)
    except database_file.DamagedDatabaseError as error:
        raise database_file.DamagedDatabaseError(source, error.cause) from None
    return database_file.read_summary(target)


def _write_compacted_copy(
    connection: sqlite3.Connection, target: Path, is_cancelled: Callable[[], bool] | None
) -> None:
    """Flush `target` while it is written. One large flush at the end would stall all commits."""
    with target.open("ab") as file:

        def flush_and_check_cancellation() -> bool:
            os.fsync(file.fileno())
            return is_cancelled is not None and is_cancelled()

        database_file.set_cancellation_check(connection, flush_and_check_cancellation)
        connection.execute("VACUUM INTO ?", (str(target),))


def _require_replaceable(target: Path, source: Path) -> None:
    source_id = database_file.read_installation_id(source)
    is_side_file = target in database_file.get_side_files(source)
    if is_side_file or (target.exists() and target.samefile(source)):
        raise UnusableDatabaseError(f"{target} is the database itself. Name another file.")
    if not os.path.lexists(target):
        return
    target_id = _find_backup_installation_id(target)
    if target_id is None:
        raise UnusableDatabaseError(
            f"{target} is not an earlier backup, and was left untouched. Name another file."
        )
    if target_id != source_id:
        raise UnusableDatabaseError(
            f"{target} is a backup of another installation than {source}, and was left "
            "untouched. Check WIRTSHAUS_DATA_DIR, or name another file."
        )


def _find_backup_installation_id(path: Path) -> str | None:
    """Return the installation id of the backup at `path`, or None if it is not a backup.

    A file with side files is not a backup, because a bot may be running on it.
    """
    if not path.is_file() or any(map(Path.exists, database_file.get_side_files(path))):
        return None
    try:
        return database_file.read_installation_id(path)
    except UnusableDatabaseError:
        return None
