"""`wirtshaus backup` replaces an earlier backup, and touches no other file."""

import os
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from data import database_file
from tests.support.databases import add_members_and_crash, corrupt_database, read_member_names


@pytest.fixture
def run_backup(directory, run_cli):
    return partial(run_cli, "backup")


@pytest.fixture
def target(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "copy"


def test_a_symlink_is_kept_and_its_target_is_replaced(run_backup, target, database_path):
    run_backup(target)
    link = target.with_name("latest")
    link.symlink_to(target)
    with closing(sqlite3.connect(database_path)) as connection:
        connection.execute("CREATE TABLE added_since (x)")
    assert run_backup(link).exit_code == 0
    assert link.is_symlink()
    assert b"added_since" in target.read_bytes()


def test_a_backup_has_mode_600_and_leaves_sibling_files_unchanged(run_backup, target):
    sibling_path = target.with_name("copy.partial")
    sibling_path.write_text("mine")
    assert run_backup(target).exit_code == 0
    assert sibling_path.read_text() == "mine"
    assert set(target.parent.iterdir()) == {target, sibling_path}
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("content", [b"", b"x", b"Shopping list\n" * 100])
def test_another_file_is_not_replaced(run_backup, target, content):
    target.write_bytes(content)
    assert "not an earlier backup" in run_backup(target).stderr
    assert target.read_bytes() == content


@pytest.mark.parametrize("create_file", [os.mkfifo, lambda path: path.symlink_to(path)])
def test_a_target_that_is_not_a_regular_file_is_rejected(run_backup, target, create_file):
    create_file(target)
    assert "not an earlier backup" in run_backup(target).stderr


@pytest.mark.parametrize("suffix", ["", "-wal", "-closed"])
def test_the_database_and_its_side_files_are_rejected_as_targets(run_backup, database_path, suffix):
    assert "the database itself" in run_backup(f"{database_path}{suffix}").stderr


def test_an_unknown_home_directory_is_reported(run_backup):
    assert "~nobody-here is not a home directory" in run_backup("~nobody-here/x").stderr


def test_a_missing_target_directory_is_reported(run_backup, target):
    assert f"Cannot write to {target}" in run_backup(target / "x").stderr


def test_the_default_is_a_new_dated_file_with_all_committed_rows(run_backup, directory):
    add_members_and_crash(directory.database_path, "Ben")
    run_backup()
    output = run_backup().stdout
    _first, second = directory.backups.list_backups()
    assert f"{directory.database_path} to {second.path}" in output
    assert "2 player(s) in 1 server(s)" in output
    assert read_member_names(second.path) == ["Anna", "Ben"]


def test_the_backup_directory_can_be_set(run_backup, tmp_path):
    assert run_backup(env={"WIRTSHAUS_BACKUP_DIR": str(tmp_path / "usb" / "bot")}).exit_code == 0
    assert len(list((tmp_path / "usb" / "bot").glob("*.sqlite3"))) == 1


def replace_with_another_installation(path):
    path.unlink()
    database_file.prepare_database(path)


@pytest.mark.parametrize(
    ("corrupt", "expected_error"),
    [
        (os.unlink, "does not exist"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (corrupt_database, "is damaged"),
        (replace_with_another_installation, "backup of another installation"),
    ],
)
def test_a_valid_backup_is_not_overwritten_from_an_unusable_database(
    run_backup, target, database_path, corrupt, expected_error
):
    run_backup(target)
    corrupt(database_path)
    result = run_backup(target)
    assert result.exit_code == 1
    assert expected_error in result.stderr
    assert read_member_names(target) == ["Anna"]
    assert list(target.parent.iterdir()) == [target]


def test_a_backup_does_not_fill_the_disk(run_backup, target, monkeypatch):
    usage = shutil.disk_usage(target.parent)._replace(free=1_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    assert "it needs 10 MB, and 1 MB are free" in run_backup(target).stderr
    assert not list(target.parent.iterdir())


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
def test_files_created_with_sudo_belong_to_the_bots_user(run_backup, run_cli, directory):
    os.chown(directory.path, 1234, 1234)
    run_backup()
    run_cli("restore", "--yes")
    paths = [directory.database_path, *directory.path.glob("*.lock"), directory.backups.path]
    assert {path.stat().st_uid for path in [*paths, *directory.backups.path.iterdir()]} == {1234}
