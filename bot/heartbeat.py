"""The file through which a running bot reports to `wirtshaus status`."""

import os
import time
from pathlib import Path

import msgspec

from bot.data_dir import is_locked

FILE_NAME = "heartbeat.json"
FILE_SIZE_BYTES = 2048
MAX_ERROR_LENGTH = 300
INTERVAL_SECONDS = 10
TIMEOUT_SECONDS = 60


class Heartbeat(msgspec.Struct, frozen=True):
    is_connected: bool = False
    backup_error: str | None = None
    """The error message of the last automatic backup, or None if it succeeded."""
    written_at: float = msgspec.field(default_factory=time.monotonic)
    """All processes share the monotonic clock, and a change of the date does not move it."""


def write_heartbeat(directory: Path, is_connected: bool, backup_error: str | None) -> None:
    """Overwrite the file in place at a constant size, which still works on a full disk."""
    heartbeat = Heartbeat(is_connected, backup_error and backup_error[:MAX_ERROR_LENGTH])
    descriptor = os.open(directory / FILE_NAME, os.O_WRONLY | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "wb") as file:
        file.write(msgspec.json.encode(heartbeat).ljust(FILE_SIZE_BYTES))


def read_heartbeat(directory: Path) -> Heartbeat:
    try:
        return msgspec.json.decode((directory / FILE_NAME).read_bytes(), type=Heartbeat)
    except FileNotFoundError, msgspec.DecodeError:
        return Heartbeat()


def is_bot_connected(directory: Path) -> bool:
    """Return whether the bot in `directory` is running, responsive and connected to Discord.

    A killed bot holds no lock, and a hung bot writes no heartbeat.
    """
    heartbeat = read_heartbeat(directory)
    is_recent = 0 <= time.monotonic() - heartbeat.written_at < TIMEOUT_SECONDS
    return heartbeat.is_connected and is_recent and is_locked(directory)
