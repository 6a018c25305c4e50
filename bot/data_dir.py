"""Locking the data directory, and translating its errors into one-line messages."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import filelock

from data.database_file import DamagedDatabaseError, MissingDatabaseError, UnusableDatabaseError
from data.files import copy_owner, create_private_directory

LOCK_FILE_NAME = "wirtshaus.lock"
LOCK_TIMEOUT_SECONDS = 0.25
"""`is_locked` holds the lock briefly, which must not make a concurrent startup fail."""


@contextmanager
def translate_startup_errors(directory: Path) -> Iterator[None]:
    """Convert database errors and I/O errors in `directory` to `click.ClickException`."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader of stdout has exited, which click handles silently
    except UnusableDatabaseError as error:
        raise click.ClickException(str(error)) from None
    except (OSError, sqlite3.OperationalError, UnicodeEncodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise click.ClickException(f"Cannot write to {directory}: {cause}.") from None


@contextmanager
def suggest_recovery() -> Iterator[None]:
    """Convert an error about a missing or damaged database to one with recovery commands."""
    restore_advice = "To get the data back, run `wirtshaus restore`."
    try:
        yield
    except MissingDatabaseError as error:
        raise click.ClickException(
            f"{error} {restore_advice} To start afresh with no data, run `wirtshaus init`."
        ) from None
    except DamagedDatabaseError as error:
        raise click.ClickException(f"{error} {restore_advice}") from None


@contextmanager
def lock_data_directory(directory: Path) -> Iterator[None]:
    """Create and exclusively lock `directory`. Raise `click.ClickException` if it is locked.

    Two processes on one database would each rely on their own, stale table cache.
    """
    lock_path = directory / LOCK_FILE_NAME
    lock = filelock.FileLock(lock_path, timeout=LOCK_TIMEOUT_SECONDS)
    with translate_startup_errors(directory):
        create_private_directory(directory)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise click.ClickException(
                f"Another Wirtshaus is running on {directory}. Stop it first, "
                "or set another WIRTSHAUS_DATA_DIR."
            ) from None
        copy_owner(directory, lock_path)
    try:
        yield
    finally:
        lock.release()


def is_locked(directory: Path) -> bool:
    lock_path = directory / LOCK_FILE_NAME
    if not lock_path.exists():
        return False
    try:
        with filelock.FileLock(lock_path, blocking=False):
            return False
    except filelock.Timeout:
        return True
