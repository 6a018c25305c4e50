"""Queues for CPU- or memory-intensive jobs, so that no user can starve the others.

Each job type has a separate queue, so a hint never waits for an export. A queue runs one job at a
time and holds at most one job per user and name.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import Enum, auto

MAX_QUEUE_LENGTH = 12
"""Large enough for simultaneous requests from all players of a full table."""


class JobType(Enum):
    HINT = auto()
    REVIEW = auto()
    CHART = auto()
    EXPORT = auto()


class AlreadyQueuedError(Exception):
    def __init__(self, user_id: int) -> None:
        super().__init__(f"user {user_id} already has a job in the queue")
        self.user_id = user_id


class QueueFullError(Exception):
    def __init__(self, length: int) -> None:
        super().__init__(f"the queue already holds {length} jobs")
        self.length = length


class JobQueue:
    def __init__(self) -> None:
        self._job_keys: set[tuple[int, str]] = set()
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def acquire_slot(self, user_id: int, job_name: str = "") -> AsyncIterator[None]:
        """Wait until earlier jobs have finished, and block later ones until the context exits.

        Raises `AlreadyQueuedError` or `QueueFullError` without waiting.
        """
        job_key = user_id, job_name
        if job_key in self._job_keys:
            raise AlreadyQueuedError(user_id)
        if len(self._job_keys) >= MAX_QUEUE_LENGTH:
            raise QueueFullError(len(self._job_keys))
        self._job_keys.add(job_key)
        try:
            async with self._lock:
                yield
        finally:
            self._job_keys.remove(job_key)
