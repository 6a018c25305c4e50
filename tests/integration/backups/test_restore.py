"""`wirtshaus restore` loses no data, for any input and at any point at which it is killed."""

import itertools
import shutil
import subprocess
import sys

import pytest

from bot.data_dir import lock_data_directory
from data import database_file
from data.backup_directory import BackupDirectory, BackupType
from data.data_directory import DataDirectory
from data.files import STAGING_PREFIX
from tests.support.databases import (
    add_members,
    add_members_and_crash,
    corrupt_database,
    execute_sql,
    hold_read_transaction,
    read_member_names,
)

KILLED_RESTORE = """
import os, sys
from pathlib import Path
from data.backup_directory import BackupDirectory
from data.data_directory import DataDirectory

path, backup_path, remaining = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])

def count_down(event, arguments):
    global remaining
    if event in ("os.rename", "os.remove") and (remaining := remaining - 1) < 0:
        os._exit(9)

sys.addaudithook(count_down)
DataDirectory(path, BackupDirectory(path / "backups")).restore_database(backup_path)
"""


@pytest.fixture
def backup_path(directory, run_cli):
    """Return a backup that contains Anna. Ben was added afterwards, and then the bot crashed."""
    run_cli("backup")
    add_members_and_crash(directory.database_path, "Ben")
    return directory.backups.list_backups()[0].path


def get_preserved_paths(directory):
    backups = directory.backups.list_backups()
    return [backup.path for backup in backups if backup.type is BackupType.BEFORE_RESTORE]


def test_restore_asks_for_confirmation_and_can_be_undone(directory, run_cli, backup_path):
    output = run_cli("restore", input="n\n").stdout
    assert f"{backup_path} is intact" in output
    assert output.index("1 player(s)") < output.index("2 player(s)")
    assert read_member_names(directory.database_path) == ["Anna", "Ben"]

    output = run_cli("restore", input="y\n").stdout
    directory.prepare_database()
    assert read_member_names(directory.database_path) == ["Anna"]

    [preserved_path] = get_preserved_paths(directory)
    assert str(preserved_path) in output
    run_cli("restore", preserved_path, "--yes")
    assert read_member_names(directory.database_path) == ["Anna", "Ben"]


def test_the_default_is_the_newest_backup_of_this_installation(directory, run_cli, backup_path):
    run_cli("backup")
    other_environment = {"WIRTSHAUS_DATA_DIR": "other", "WIRTSHAUS_BACKUP_DIR": "backups"}
    run_cli("init", env=other_environment)
    for _ in range(3):
        run_cli("backup", env=other_environment)
    add_members(directory.database_path, "Clara")
    for _ in range(2):  # the second restore must not select the database replaced by the first
        assert run_cli("restore", "--yes").exit_code == 0
        assert read_member_names(directory.database_path) == ["Anna", "Ben"]


@pytest.mark.parametrize(
    ("corrupt", "expected_error"),
    [
        (corrupt_database, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "is damaged"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.unlink(), "does not exist"),
        (lambda path: execute_sql(path, "PRAGMA user_version = 999"), "newer Wirtshaus"),
        (lambda path: execute_sql(path, "PRAGMA application_id = 7"), "another program"),
    ],
)
def test_an_unusable_backup_is_refused(directory, run_cli, backup_path, corrupt, expected_error):
    corrupt(backup_path)
    assert expected_error in run_cli("restore", backup_path, "--yes").stderr
    assert read_member_names(directory.database_path) == ["Anna", "Ben"]


def test_a_damaged_database_is_kept_byte_for_byte(directory, run_cli):
    run_cli("backup")
    corrupt_database(directory.database_path)
    expected_content = directory.database_path.read_bytes()
    assert run_cli("restore", "--yes").exit_code == 0
    assert [path.read_bytes() for path in get_preserved_paths(directory)] == [expected_content]
    assert read_member_names(directory.database_path) == ["Anna"]


def test_a_database_of_a_newer_format_can_be_replaced(directory, run_cli, backup_path):
    execute_sql(directory.database_path, "PRAGMA user_version = 999")
    assert run_cli("restore", "--yes").exit_code == 0
    directory.prepare_database()
    assert database_file.read_summary(*get_preserved_paths(directory)).format_version == 999


def test_a_database_that_is_in_use_is_not_replaced(directory, run_cli, backup_path):
    with lock_data_directory(directory.path):
        assert "Stop it first" in run_cli("restore", "--yes").stderr
    with hold_read_transaction(directory.database_path):
        assert "Close it first" in run_cli("restore", "--yes").stderr
    assert read_member_names(directory.database_path) == ["Anna", "Ben"]


def test_a_kill_before_any_rename_or_deletion_loses_no_data(
    directory, backup_path, tmp_path_factory, pytestconfig
):
    outcomes = set()
    for step_count in itertools.count():
        path = shutil.copytree(directory.path, tmp_path_factory.mktemp("killed") / "data")
        command = [sys.executable, "-c", KILLED_RESTORE, path, backup_path, str(step_count)]
        exit_code = subprocess.call(command, cwd=pytestconfig.rootpath)
        assert exit_code in (0, 9)

        restored = DataDirectory(path, BackupDirectory(path / "backups"))
        restored.prepare_database()
        names = read_member_names(restored.database_path)
        assert ["Anna", "Ben"] in [names, *map(read_member_names, get_preserved_paths(restored))]
        assert not list(path.glob(f"{STAGING_PREFIX}*"))
        outcomes.add((exit_code, *names))
        if exit_code == 0:
            break
    assert outcomes >= {(9, "Anna", "Ben"), (0, "Anna")}
