"""File names and retention in the backup directory. All functions perform blocking I/O.

Only a connected bot knows Discord's time. Other backups are named by the system clock, which may
be wrong, so their retention starts when the bot first sees them.
"""

import filecmp
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import msgspec

from data import database_file
from data.backups import write_backup
from data.files import STAGING_PREFIX, create_private_directory, write_atomically

DAILY_BACKUP_COUNT = 7
SAFETY_BACKUP_RETENTION = timedelta(days=30)
"""Applies to the backups from before a migration or a restore."""
STAGING_RETENTION = timedelta(hours=1)
"""Applies to the partial copy left by a killed process."""

TIME_FORMAT = "%Y-%m-%d-%H%M%S"
NAME_PATTERN = re.compile(
    r"wirtshaus-(?P<time>\d{4}-\d\d-\d\d-\d{6})-(?P<type>[a-z-]+)-(?P<id>[0-9a-f]{8})\.sqlite3"
)


class BackupType(StrEnum):
    DAILY = "daily"
    MANUAL = "manual"
    BEFORE_MIGRATION = "before-migration"
    BEFORE_RESTORE = "before-restore"


class Backup(NamedTuple):
    created_at: datetime
    type: BackupType
    installation_id: str
    path: Path


@dataclass(frozen=True)
class BackupDirectory:
    """A directory that several installations can share: each deletes only its own files."""

    path: Path

    def list_backups(self, installation_id: str | None = None) -> list[Backup]:
        """Return the backups of `installation_id`, or of all installations, oldest first."""
        backups = []
        for backup in filter(None, map(_parse_backup_name, self.path.glob("*.sqlite3"))):
            if installation_id in (None, backup.installation_id):
                first_seen = self._load_first_seen(backup.installation_id)
                latest_time = first_seen.get(backup.path.name, backup.created_at)
                backups.append(backup._replace(created_at=min(backup.created_at, latest_time)))
        return sorted(backups)

    def list_restorable_backups(self, installation_id: str | None) -> list[Backup]:
        """Return `list_backups` without the `BEFORE_RESTORE` backups, which may be damaged."""
        backups = self.list_backups(installation_id)
        return [backup for backup in backups if backup.type is not BackupType.BEFORE_RESTORE]

    def allocate_path(self, backup_type: BackupType, installation_id: str, now: datetime) -> Path:
        """Create the directory, and return an unused path in it."""
        create_private_directory(self.path)
        while True:
            timestamp = now.astimezone(UTC).strftime(TIME_FORMAT)
            path = self.path / f"wirtshaus-{timestamp}-{backup_type}-{installation_id}.sqlite3"
            if not path.exists():
                return path
            now += timedelta(seconds=1)

    def create_migration_backup(self, database_path: Path) -> Path:
        """Back up `database_path` before a migration, and return the path of the backup.

        Identical earlier backups are deleted, so that a migration that fails at every start does
        not fill the disk.
        """
        installation_id = database_file.read_installation_id(database_path)
        earlier_backups = self._list_by_type(installation_id, BackupType.BEFORE_MIGRATION)
        path = self.allocate_path(BackupType.BEFORE_MIGRATION, installation_id, datetime.now(UTC))
        write_backup(database_path, path)
        for backup in earlier_backups:
            if filecmp.cmp(backup.path, path, shallow=False):
                backup.path.unlink()
        return path

    def rotate_backups(
        self, database_path: Path, now: datetime, is_cancelled: Callable[[], bool] | None = None
    ) -> Path | None:
        """Create the daily backup if it is due, and only then delete the expired ones.

        `now` must be Discord's time. Return the path of the new backup, or None if none was due.
        """
        installation_id = database_file.read_installation_id(database_path)
        daily_backups = self._list_by_type(installation_id, BackupType.DAILY)
        path = None
        if all(backup.created_at.date() != now.astimezone(UTC).date() for backup in daily_backups):
            path = self.allocate_path(BackupType.DAILY, installation_id, now)
            write_backup(database_path, path, is_cancelled)
        self._delete_expired(installation_id, now)
        return path

    def _delete_expired(self, installation_id: str, now: datetime) -> None:
        backups = self.list_backups(installation_id)
        staging_paths = list(self.path.glob(f"{STAGING_PREFIX}*"))
        stored_first_seen = self._load_first_seen(installation_id)
        paths = [*(backup.path for backup in backups), *staging_paths]
        first_seen = {path.name: stored_first_seen.get(path.name, now) for path in paths}
        if first_seen != stored_first_seen:
            with write_atomically(self._get_index_path(installation_id)) as staged_path:
                staged_path.write_bytes(msgspec.json.encode(first_seen))

        for backup in self._list_by_type(installation_id, BackupType.DAILY)[:-DAILY_BACKUP_COUNT]:
            backup.path.unlink()
        for backup in backups:
            is_safety_backup = backup.type not in (BackupType.DAILY, BackupType.MANUAL)
            if is_safety_backup and now - first_seen[backup.path.name] >= SAFETY_BACKUP_RETENTION:
                for path in (*database_file.get_side_files(backup.path), backup.path):
                    path.unlink(missing_ok=True)
        for path in staging_paths:
            if now - first_seen[path.name] >= STAGING_RETENTION:
                shutil.rmtree(path, ignore_errors=True)

    def _list_by_type(self, installation_id: str, backup_type: BackupType) -> list[Backup]:
        return [
            backup for backup in self.list_backups(installation_id) if backup.type is backup_type
        ]

    def _load_first_seen(self, installation_id: str) -> dict[str, datetime]:
        """Return when each file was first seen, by file name.

        A missing or damaged index is treated as empty, which restarts every retention period.
        """
        try:
            content = self._get_index_path(installation_id).read_bytes()
            return msgspec.json.decode(content, type=dict[str, datetime])
        except FileNotFoundError, msgspec.DecodeError:
            return {}

    def _get_index_path(self, installation_id: str) -> Path:
        return self.path / f".first-seen-{installation_id}.json"


def _parse_backup_name(path: Path) -> Backup | None:
    if not (match := NAME_PATTERN.fullmatch(path.name)):
        return None
    try:
        created_at = datetime.strptime(match["time"], TIME_FORMAT).replace(tzinfo=UTC)
        return Backup(created_at, BackupType(match["type"]), match["id"], path)
    except ValueError:
        return None
