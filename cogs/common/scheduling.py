"""Delays and periodic tasks that are unaffected by changes of the system clock."""

import asyncio
from collections.abc import Awaitable, Callable

from discord.ext import tasks

from cogs.common.errors import log_error


async def sleep_seconds(seconds: float) -> None:
    """Sleep like `asyncio.sleep`, but in a `tasks.loop`, whose delay SimCord can skip."""

    @tasks.loop(seconds=seconds, count=1)
    async def wait_once() -> None:
        pass

    await wait_once.start()


def start_periodic_task(
    interval_seconds: float, callback: Callable[[], Awaitable[object]], name: str
) -> asyncio.Task[None]:
    """Run `callback` now, and again `interval_seconds` after each run, until cancelled.

    An exception is logged under `name`, unless the previous run raised the same one.
    """

    # A repeating `tasks.loop` schedules by the system clock: it would stall after a jump backwards,
    # and run every missed iteration after a jump forwards.
    async def run_periodically() -> None:
        last_error = None
        while True:
            try:
                await callback()
                last_error = None
            except Exception as error:
                if repr(error) != last_error:
                    log_error(error, name)
                last_error = repr(error)
            await sleep_seconds(interval_seconds)

    return asyncio.create_task(run_periodically())
