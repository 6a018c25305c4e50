"""Writing and reading database files directly."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path


def add_members(path, *names):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany(
            "INSERT INTO members (guild_id, user_id, name) SELECT 1, count(*) + 1, ? FROM members",
            [(name,) for name in names],
        )


def add_members_and_crash(path, *names):
    """Add members, and leave their rows only in the write-ahead log, as a killed bot does."""
    with hold_read_transaction(path):
        add_members(path, *names)
        contents = {file: file.read_bytes() for file in (path, Path(f"{path}-wal"))}
    for file, content in contents.items():
        file.write_bytes(content)


def read_member_names(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        return [name for (name,) in connection.execute("SELECT name FROM members ORDER BY user_id")]


def read_database_bytes(path):
    """Return the content of the database at `path` and of its `-wal` and `-shm` files."""
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


def corrupt_database(path):
    content = path.read_bytes()
    path.write_bytes(content[:12288] + b"\xff" * 8192 + content[20480:])


def copy_format_2(path):
    shutil.copy(Path(__file__).parents[1] / "compatibility" / "format-2.sqlite3", path)


@contextmanager
def hold_read_transaction(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("BEGIN")
        connection.execute("SELECT * FROM members").fetchall()
        yield


def execute_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
