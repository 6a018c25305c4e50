"""Keeps the bot's requests within Discord's rate limits. Interaction tokens are exempt."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Coroutine, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import aiohttp
import discord

from cogs.common.clocks import get_monotonic_time
from cogs.discord_internals import release_global_rate_limit

MAX_REQUESTS_PER_SECOND = 40
"""Discord allows 50. The margin covers requests that arrive closer together than they left."""

_early_message_id = ContextVar[asyncio.Future[int] | None]("early_message_id", default=None)


class GlobalRateLimit:
    """Paces and observes HTTP requests through `trace`, the client's `http_trace`."""

    def __init__(self, bot: discord.Client) -> None:
        self._bot = bot
        self._ends_at = 0.0
        self._start_times = deque([float("-inf")] * MAX_REQUESTS_PER_SECOND)
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._on_request)
        self.trace.on_request_end.append(self._on_response)

    @property
    def remaining_seconds(self) -> float:
        """How long a global rate limit that Discord has imposed still lasts."""
        return max(0, self._ends_at - get_monotonic_time())

    async def _on_request(
        self, _session: Any, _context: Any, params: aiohttp.TraceRequestStartParams
    ) -> None:
        if "Authorization" not in params.headers:
            return
        now = get_monotonic_time()
        start_time = max(now, self._start_times.popleft() + 1)
        self._start_times.append(start_time)
        await asyncio.sleep(start_time - now)

    async def _on_response(
        self, _session: Any, _context: Any, params: aiohttp.TraceRequestEndParams
    ) -> None:
        response = params.response
        if response.status == 429 and response.content_type == "application/json":
            body, loop = await response.json(), asyncio.get_running_loop()
            if body.get("global"):
                self._ends_at = loop.time() + body["retry_after"]
                loop.call_at(self._ends_at, release_global_rate_limit, self._bot)
        elif response.status == 200 and (future := _early_message_id.get()) and not future.done():
            future.set_result(int((await response.json())["id"]))


@dataclass
class ChannelSlot:
    """The right to make the next request in one of a channel's rate-limit buckets."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    request: asyncio.Task[discord.Message] | None = None
    """The previous request, which lasts until the bucket has room again."""

    async def send_request(self, request: Coroutine[Any, Any, discord.Message]) -> int:
        """Return the id of the message that `request` posts or edits, as soon as Discord answers.

        discord.py returns from the request that empties a bucket only when that has refilled.
        """
        message_id, context = asyncio.Future[int](), copy_context()
        context.run(_early_message_id.set, message_id)
        self.request = asyncio.create_task(request, context=context)
        self.request.add_done_callback(self._discard_request)
        await asyncio.wait((message_id, self.request), return_when=asyncio.FIRST_COMPLETED)
        return message_id.result() if message_id.done() else self.request.result().id

    def _discard_request(self, request: asyncio.Task[discord.Message]) -> None:
        """As a callback, this also keeps the slot alive for as long as its request runs."""
        if not request.cancelled():
            request.exception()  # It is logged already, and is not to be reported as unhandled.


class ChannelQueue:
    """Makes the requests in a channel's bucket wait here rather than inside discord.py.

    A caller can then decide at the last moment what to send, or that it is no longer needed.
    """

    def __init__(self) -> None:
        self._slots = WeakValueDictionary[Hashable, ChannelSlot]()

    @asynccontextmanager
    async def acquire_slot(self, bucket: Hashable) -> AsyncIterator[ChannelSlot]:
        """`bucket` is a kind of request and a channel id, or None for one that need not wait."""
        slot = ChannelSlot() if bucket is None else self._slots.setdefault(bucket, ChannelSlot())
        async with slot.lock:
            if slot.request and not slot.request.done():
                await asyncio.wait([slot.request])
            yield slot
