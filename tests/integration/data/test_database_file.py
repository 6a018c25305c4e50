"""Startup with unusual files in the data directory."""

import os
import tempfile
from pathlib import Path

import pytest

from data import database_file
from data.database_file import UnusableDatabaseError

NOBODY_UID = 65534


@pytest.fixture
def unprivileged_path():
    """Yield a database path, with the process running as a non-root user.

    Root can write to read-only files.
    """
    database_file.load_migrations()  # performs its imports before privileges are dropped
    uid = os.getuid()
    os.setresuid(*[uid or NOBODY_UID] * 2, uid)
    try:
        with tempfile.TemporaryDirectory() as directory:
            yield Path(directory) / "wirtshaus.sqlite3"
    finally:
        os.setresuid(uid, uid, uid)


@pytest.mark.skipif(not hasattr(os, "setresuid"), reason="changes the user, as on Linux")
@pytest.mark.parametrize("suffix", ["", "-wal", "-shm"])
def test_a_read_only_file_is_reported_and_no_side_file_is_created(unprivileged_path, suffix):
    file = Path(f"{unprivileged_path}{suffix}")
    file.touch(mode=0o400)
    with pytest.raises(UnusableDatabaseError, match=f"Cannot write to {file}: Permission denied"):
        database_file.prepare_database(unprivileged_path)
    assert list(file.parent.iterdir()) == [file]


def test_a_corrupt_shutdown_marker_does_not_prevent_startup(database_path):
    database_file.prepare_database(database_path)
    marker_path = Path(f"{database_path}-closed")
    marker_path.write_bytes(b"\xff\xfe\x00")
    database_file.prepare_database(database_path)
    assert not marker_path.exists()


def test_a_one_byte_file_is_not_treated_as_a_new_database(database_path):
    database_path.write_text("x")
    with pytest.raises(UnusableDatabaseError, match="not a Wirtshaus database"):
        database_file.prepare_database(database_path)
