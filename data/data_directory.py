"""Opening and replacing the database in the data directory.

All functions perform blocking I/O. Callers that modify the directory must hold its lock.
"""

import logging
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from data import database_file
from data.backup_directory import BackupDirectory, BackupType
from data.backups import copy_database, write_backup
from data.database_file import MissingDatabaseError, UnusableDatabaseError
from data.files import STAGING_PREFIX, write_atomically

log = logging.getLogger(__name__)

UNKNOWN_INSTALLATION_ID = "00000000"


@dataclass(frozen=True)
class DataDirectory:
    path: Path
    backups: BackupDirectory

    @property
    def database_path(self) -> Path:
        return self.path / "wirtshaus.sqlite3"

    @property
    def _marker_path(self) -> Path:
        """The file with the installation id. It survives `rm wirtshaus.sqlite3*`."""
        return self.path / "installation-id"

    def find_installation_id(self) -> str | None:
        """Return the id of the database that was last opened here, even if that is gone."""
        with suppress(FileNotFoundError):
            marker = self._marker_path.read_text("ascii", errors="replace").strip()
            if len(marker) == len(UNKNOWN_INSTALLATION_ID) and marker.isalnum():
                return marker
        return None

    def has_been_used(self) -> bool:
        """Return whether a marker, a side file or a backup shows that a database existed here.

        Versions before 3.0.0 wrote no marker, but always left a side file.
        """
        indicator_paths = (self._marker_path, *database_file.get_side_files(self.database_path))
        return any(map(Path.exists, indicator_paths)) or bool(self.backups.list_backups())

    def prepare_database(self) -> None:
        """Create the database on first use; otherwise verify it, back it up and migrate it.

        Raise `MissingDatabaseError` if it is empty, or missing from a previously used directory.
        """
        if not self.database_path.exists() and self.has_been_used():
            raise MissingDatabaseError(
                f"{self.database_path} is missing, although Wirtshaus has been in use here."
            )
        for staging_path in self.path.glob(f"{STAGING_PREFIX}*"):  # left by a killed process
            shutil.rmtree(staging_path, ignore_errors=True)
        database_file.prepare_database(self.database_path, self._create_migration_backup)
        self._write_marker()

    def create_database(self) -> Path | None:
        """Replace a missing or empty database with that of a new installation.

        Return the path at which the old files are preserved, or None if there were none. Raise
        `UnusableDatabaseError` if any other database exists.
        """
        with suppress(MissingDatabaseError):
            database_file.require_own_wal(self.database_path)
            summary = database_file.read_summary(self.database_path)
            raise UnusableDatabaseError(
                f"{self.database_path} holds {summary}. To start afresh, move it away first."
            )
        with write_atomically(self.database_path) as staged_path:
            database_file.create_schema(staged_path)
            preserved_path = self._archive_database()
        self._write_marker()
        return preserved_path

    def restore_database(self, backup_path: Path) -> Path | None:
        """Replace the database with a copy of `backup_path`, and return the old one's new path.

        `backup_path` must have passed `database_file.check_integrity`.
        If the process is killed, the next start finds either database intact. Only if the old one
        was unusable can it find none, and then it refuses to start.
        """
        with write_atomically(self.database_path) as staged_path:
            copy_database(backup_path, staged_path, is_source_verified=True)
            preserved_path = self._archive_database()
        self._write_marker()
        return preserved_path

    def _archive_database(self) -> Path | None:
        """Copy the database to the backup directory, and return the path of the copy.

        Also delete its side files, which would corrupt the next database.
        """
        path = self.database_path
        try:
            database_file.require_own_wal(path)
            database_file.check_integrity(path)
            installation_id = database_file.read_installation_id(path)
        except UnusableDatabaseError:
            preserved_path = self._copy_raw_files()
            path.unlink(missing_ok=True)  # first, so that it is never opened without its WAL
        else:
            preserved_path = self._allocate_preserved_path(installation_id)
            write_backup(path, preserved_path, is_source_verified=True)
            if not database_file.truncate_wal(path):
                raise UnusableDatabaseError(f"Another program has {path} open. Close it first.")
        for side_file in database_file.get_side_files(path):
            side_file.unlink(missing_ok=True)
        return preserved_path

    def _copy_raw_files(self) -> Path | None:
        """Copy an unusable database and its write-ahead log byte for byte."""
        wal_path = database_file.get_side_file(self.database_path, "wal")
        if not any(
            path.exists() and path.stat().st_size for path in (self.database_path, wal_path)
        ):
            return None
        preserved_path = self._allocate_preserved_path(
            self.find_installation_id() or UNKNOWN_INSTALLATION_ID
        )
        with write_atomically(preserved_path) as staged_path, suppress(FileNotFoundError):
            shutil.copyfile(self.database_path, staged_path)
        if wal_path.exists():
            with write_atomically(
                database_file.get_side_file(preserved_path, "wal")
            ) as staged_path:
                shutil.copyfile(wal_path, staged_path)
        return preserved_path

    def _allocate_preserved_path(self, installation_id: str) -> Path:
        now = datetime.now(UTC)
        return self.backups.allocate_path(BackupType.BEFORE_RESTORE, installation_id, now)

    def _create_migration_backup(self) -> None:
        try:
            backup_path = self.backups.create_migration_backup(self.database_path)
        except (OSError, UnusableDatabaseError) as error:
            raise UnusableDatabaseError(
                f"The database was not migrated, because its backup to {self.backups.path} "
                f"failed: {error}"
            ) from None
        log.info("Migrating the database. Its backup is %s", backup_path)

    def _write_marker(self) -> None:
        installation_id = database_file.read_installation_id(self.database_path)
        if installation_id != self.find_installation_id():
            with write_atomically(self._marker_path) as staged_path:
                staged_path.write_text(f"{installation_id}\n", "ascii")
