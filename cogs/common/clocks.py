"""The clocks for deadlines and for dates. Neither depends on the system's date."""

import asyncio
import time
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
import discord


def get_monotonic_time() -> float:
    """Return the event loop's time in seconds, which keeps running while deadlines are paused."""
    return asyncio.get_running_loop().time()


class WallClock:
    """The latest time received from Discord, plus the monotonic time since then.

    The system clock is not used, because it may be wrong or jump.
    """

    def __init__(self) -> None:
        self._discord_time: datetime | None = None
        self._synchronized_at = 0.0

    @property
    def is_synchronized(self) -> bool:
        """Whether Discord's time is known. Until then, `get_datetime` uses the system clock."""
        return self._discord_time is not None

    def get_datetime(self) -> datetime:
        if self._discord_time is None:
            return discord.utils.utcnow()
        return self._discord_time + timedelta(seconds=time.monotonic() - self._synchronized_at)

    def update_time(self, discord_time: datetime) -> None:
        """Advance to `discord_time`. An earlier time, as of a delayed interaction, is ignored."""
        if self._discord_time is None or discord_time > self.get_datetime():
            self.set_time(discord_time)

    def set_time(self, discord_time: datetime) -> None:
        self._discord_time, self._synchronized_at = discord_time, time.monotonic()

    async def on_response(
        self, _session: Any, _context: Any, params: aiohttp.TraceRequestEndParams
    ) -> None:
        """Read the initial time from the login response. A callback for `http_trace`."""
        if self._discord_time is None and (date_header := params.response.headers.get("Date")):
            self.update_time(parsedate_to_datetime(date_header))


class UptimeClock:
    """Counts the seconds during which the bot was reachable. Deadlines are times on this clock."""

    def __init__(self, seconds: float, wall_clock: WallClock) -> None:
        self._wall_clock = wall_clock
        self.set_seconds(seconds)

    def set_seconds(self, seconds: float) -> None:
        self._origin = get_monotonic_time() - seconds

    def get_seconds(self) -> float:
        return round(get_monotonic_time() - self._origin, 3)

    def to_timestamp(self, seconds: float) -> float:
        """Return the Unix time at which this clock reaches `seconds`, if there is no downtime."""
        return self._wall_clock.get_datetime().timestamp() + seconds - self.get_seconds()
