"""Polling for conditions that have no event to wait on."""

import asyncio

WAIT_TIMEOUT_SECONDS = 30
"""Only a failing test waits this long."""


async def wait_until(condition, timeout_seconds=WAIT_TIMEOUT_SECONDS):
    """Return the first truthy result of `condition()`, or raise `TimeoutError`."""
    async with asyncio.timeout(timeout_seconds):
        while not (value := condition()):  # noqa: ASYNC110 (files and processes have no event)
            await asyncio.sleep(0.01)
    return value
