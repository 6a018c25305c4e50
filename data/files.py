"""File operations that survive a crash or a power failure."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

STAGING_PREFIX = ".wirtshaus-staging-"


@contextmanager
def write_atomically(target: Path) -> Iterator[Path]:
    """Yield an empty private file, which replaces `target` unless the block raises."""
    with TemporaryDirectory(prefix=STAGING_PREFIX, dir=target.parent) as staging_directory:
        staged_path = Path(staging_directory) / target.name
        staged_path.touch(mode=0o600)
        yield staged_path
        _sync_path(staged_path, os.O_RDWR)
        copy_owner(target.parent, staged_path)
        staged_path.replace(target)
    with suppress(OSError):  # Windows and some network file systems cannot sync a directory
        _sync_path(target.parent, os.O_RDONLY)


def create_private_directory(directory: Path) -> None:
    if not directory.is_dir():
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        copy_owner(directory.parent, directory)


def copy_owner(source: Path, target: Path) -> None:
    """As root, give `target` the owner of `source`, so that `sudo` cannot lock the bot out."""
    if sys.platform != "win32" and os.geteuid() == 0:
        source_stat = source.stat()
        with suppress(PermissionError):  # FAT and some network file systems have fixed owners
            os.chown(target, source_stat.st_uid, source_stat.st_gid, follow_symlinks=False)


def _sync_path(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
