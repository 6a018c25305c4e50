"""Startup with a missing database or an older format, and `wirtshaus init`."""

import sqlite3
from pathlib import Path

import pytest

from bot.settings import load_settings
from data import database_file
from data.database_file import MissingDatabaseError, UnusableDatabaseError
from tests.support.databases import (
    add_members_and_crash,
    copy_format_2,
    execute_sql,
    read_database_bytes,
    read_member_names,
)


def delete_with_side_files(path):
    for file in path.parent.glob(f"{path.name}*"):
        file.unlink()


def replace_with_blank_database(path):
    delete_with_side_files(path)
    execute_sql(path, "VACUUM")


@pytest.mark.parametrize(
    "remove_database",
    [delete_with_side_files, replace_with_blank_database, lambda path: path.write_bytes(b"")],
)
def test_a_lost_database_is_refused_until_init(directory, run_cli, remove_database):
    remove_database(directory.database_path)
    for _attempt in range(2):
        with pytest.raises(MissingDatabaseError):
            directory.prepare_database()
    assert run_cli("init").exit_code == 0
    directory.prepare_database()
    assert read_member_names(directory.database_path) == []


@pytest.mark.parametrize("suffix", ["", "-closed", "-wal"])
def test_leftover_files_without_a_marker_prevent_startup(unused_directory, suffix):
    Path(f"{unused_directory.database_path}{suffix}").touch()
    with pytest.raises(MissingDatabaseError):
        unused_directory.prepare_database()


def test_a_new_data_directory_is_refused_if_there_are_backups(directory, run_cli, monkeypatch):
    run_cli("backup")
    monkeypatch.setenv("WIRTSHAUS_BACKUP_DIR", str(directory.backups.path))
    monkeypatch.setenv("WIRTSHAUS_DATA_DIR", str(directory.path / "unmounted"))
    with pytest.raises(MissingDatabaseError):
        load_settings().data_directory.prepare_database()
    assert run_cli("restore", "--yes").exit_code == 0
    assert read_member_names(load_settings().data_directory.database_path) == ["Anna"]


def test_a_failed_command_does_not_prevent_the_first_start(unused_directory, run_cli):
    for arguments in (["status"], ["backup"], ["restore"], ["delete-user", 1]):
        assert run_cli(*arguments).exit_code == 1
    unused_directory.prepare_database()
    assert read_member_names(unused_directory.database_path) == []


def test_no_command_deletes_the_wal_of_a_truncated_database(directory, run_cli):
    add_members_and_crash(directory.database_path, "Ben")
    directory.database_path.write_bytes(b"")
    for arguments in (["status"], ["backup"], ["delete-user", 1], ["init"]):
        run_cli(*arguments)
    [preserved_wal] = directory.backups.path.glob("*-wal")
    assert b"Ben" in preserved_wal.read_bytes()


def test_init_rejects_an_existing_database(directory, run_cli):
    assert "move it away first" in run_cli("init").stderr
    assert read_member_names(directory.database_path) == ["Anna"]


@pytest.fixture
def add_migration(monkeypatch):
    scripts = database_file.load_migrations()
    monkeypatch.setattr(database_file, "load_migrations", lambda: scripts)
    return scripts.append


def test_an_upgrade_makes_a_backup_first_and_only_once(unused_directory, add_migration):
    add_migration("CREATE TABLE added (x)")
    copy_format_2(unused_directory.database_path)
    expected_summary = database_file.read_summary(unused_directory.database_path)
    for _start in range(2):
        unused_directory.prepare_database()
    [backup] = unused_directory.backups.list_backups()
    assert database_file.read_summary(backup.path) == expected_summary
    assert unused_directory.find_installation_id() == expected_summary.installation_id


def test_a_failed_backup_prevents_the_migration(directory, add_migration):
    add_migration("DELETE FROM members")
    directory.backups.path.touch()
    with pytest.raises(UnusableDatabaseError, match="was not migrated"):
        directory.prepare_database()
    assert read_member_names(directory.database_path) == ["Anna"]


def test_a_migration_that_keeps_failing_does_not_fill_the_disk(directory, add_migration):
    add_migration("nonsense")
    for _start in range(3):
        with pytest.raises(sqlite3.OperationalError):
            directory.prepare_database()
    assert len(directory.backups.list_backups()) == 1


def test_a_migration_leaves_no_deleted_rows_in_free_pages(directory, add_migration):
    execute_sql(
        directory.database_path,
        "PRAGMA secure_delete = OFF; CREATE TABLE old AS SELECT 'Clara'; DROP TABLE old",
    )
    add_migration("DELETE FROM members")
    directory.prepare_database()
    for name in (b"Anna", b"Clara"):
        assert name not in read_database_bytes(directory.database_path)
