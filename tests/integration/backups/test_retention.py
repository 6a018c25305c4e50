"""Creation and expiry of automatic backups."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from data import database_file
from data.backup_directory import BackupType
from data.backups import write_backup
from data.database_file import UnusableDatabaseError
from data.files import STAGING_PREFIX
from tests.support.databases import corrupt_database, execute_sql

START = datetime(2030, 5, 1, 12, tzinfo=UTC)


def rotate_on_day(directory, day):
    return directory.backups.rotate_backups(directory.database_path, START + timedelta(days=day))


def add_backup(directory, backup_type, system_time):
    installation_id = directory.find_installation_id()
    path = directory.backups.allocate_path(backup_type, installation_id, system_time)
    write_backup(directory.database_path, path)
    return path


def test_one_backup_a_day_and_the_last_seven_are_kept(directory):
    paths = [rotate_on_day(directory, half_days / 2) for half_days in range(1, 19)]
    assert paths[1::2] == [None] * 9
    assert [backup.path for backup in directory.backups.list_backups()] == paths[4::2]


def test_a_long_downtime_deletes_no_backup(directory):
    for day in (0, 1, 400):
        rotate_on_day(directory, day)
    assert len(directory.backups.list_backups()) == 3


def test_a_failed_backup_deletes_no_older_backup(directory):
    add_backup(directory, BackupType.BEFORE_MIGRATION, START)
    for day in range(7):
        rotate_on_day(directory, day)
    expected_paths = set(directory.backups.path.iterdir())
    corrupt_database(directory.database_path)
    with pytest.raises(UnusableDatabaseError):
        rotate_on_day(directory, 50)
    assert set(directory.backups.path.iterdir()) == expected_paths


@pytest.mark.parametrize("system_year", [1970, 2030, 2099])
@pytest.mark.parametrize("backup_type", [BackupType.BEFORE_MIGRATION, BackupType.BEFORE_RESTORE])
def test_a_safety_backup_is_kept_for_30_days_regardless_of_the_system_date(
    directory, backup_type, system_year
):
    path = add_backup(directory, backup_type, START.replace(year=system_year))
    for day in (0, 29.9):
        rotate_on_day(directory, day)
    assert path.exists()
    rotate_on_day(directory, 30)
    assert not path.exists()


def test_a_backup_dated_in_the_future_does_not_stay_the_newest(directory):
    add_backup(directory, BackupType.MANUAL, START.replace(year=2099))
    rotate_on_day(directory, 0)
    daily_path = rotate_on_day(directory, 1)
    assert directory.backups.list_backups()[-1].path == daily_path


def test_manual_backups_and_other_installations_are_never_deleted(directory, tmp_path):
    other_database = tmp_path / "other.sqlite3"
    database_file.prepare_database(other_database)
    directory.backups.rotate_backups(other_database, START - timedelta(days=1))
    add_backup(directory, BackupType.MANUAL, START)
    for day in range(0, 100, 10):
        rotate_on_day(directory, day)
    backup_counts = Counter(backup.type for backup in directory.backups.list_backups())
    assert backup_counts == {BackupType.DAILY: 7 + 1, BackupType.MANUAL: 1}


def test_the_partial_copy_of_a_killed_backup_is_deleted(directory):
    staging_path = directory.backups.path / f"{STAGING_PREFIX}x"
    staging_path.mkdir(parents=True)
    rotate_on_day(directory, 0)
    assert staging_path.exists()  # it may belong to a running `wirtshaus backup`
    rotate_on_day(directory, 0.1)
    assert not staging_path.exists()


def test_a_shutdown_aborts_a_long_backup(directory):
    execute_sql(
        directory.database_path,
        "CREATE TABLE filler AS WITH RECURSIVE n(i) AS "
        "(SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 400000) SELECT i FROM n",
    )
    with pytest.raises(UnusableDatabaseError, match="interrupted"):
        directory.backups.rotate_backups(directory.database_path, START, lambda: True)
    assert not list(directory.backups.path.iterdir())
