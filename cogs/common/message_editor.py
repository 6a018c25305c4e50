"""Orders the edits of a message that follows a stored state, such as a table or a card."""

import asyncio
from collections.abc import Awaitable, Callable

type Edit = Callable[[], Awaitable[int]]
"""Renders and sends the latest state, and returns its revision."""


class MessageEditor:
    """Keeps at most one edit of a message in flight, since two could arrive in either order.

    An edit shows the latest state, so of all that are waiting, only the newest has to be sent.
    """

    __slots__ = ("_waiter", "is_editing", "sent_revision")

    def __init__(self) -> None:
        self.is_editing = False
        self.sent_revision = 0
        """The message shows this revision, or a later one."""
        self._waiter: asyncio.Future[bool] | None = None

    async def send_edit(self, edit: Edit) -> bool:
        """Call `edit` after the one in flight. Return False as soon as a newer one replaces it."""
        if self.is_editing:
            self._wake_waiter(is_next=False)
            self._waiter = asyncio.Future()
            if not await self._waiter:
                return False
        self.is_editing = True
        try:
            self.sent_revision = await edit()
        finally:
            self.is_editing = self._wake_waiter(is_next=True)
        return True

    def _wake_waiter(self, *, is_next: bool) -> bool:
        """Return whether there was a waiter."""
        waiter, self._waiter = self._waiter, None
        if waiter is None or waiter.cancelled():
            return False
        waiter.set_result(is_next)
        return True
