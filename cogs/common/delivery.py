"""Sends requests to Discord with a timeout, and maps every failure to `DeliveryError`."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress

import aiohttp
import discord

from cogs.discord_internals import INVALID_FORM_BODY
from cogs.ui import fallbacks
from cogs.ui.content import MessageContent

log = logging.getLogger(__name__)

REQUEST_TIMEOUT_SECONDS = 6.0
"""A message's next edit waits for the previous one, so no request may hang."""
UPLOAD_TIMEOUT_SECONDS = 120.0

REQUEST_ENTITY_TOO_LARGE = 40005
UNKNOWN_MESSAGE, THREAD_ARCHIVED = 10008, 50083
AUTOMOD_ERROR_CODES = (200000, 200001, 240000)
"""A blocked message, title and link."""


class DeliveryError(Exception):
    """A request to Discord failed."""

    def __init__(self, *, is_permanent: bool, is_timeout: bool = False) -> None:
        super().__init__(f"{is_permanent=}, {is_timeout=}")
        self.is_permanent = is_permanent
        """Whether a retry is pointless, because the message, channel or permission is gone."""
        self.is_timeout = is_timeout
        """Whether the request timed out, in which case it may still take effect."""


class NotFoundError(DeliveryError):
    """The message, the channel or the interaction no longer exists."""

    def __init__(self) -> None:
        super().__init__(is_permanent=True)


class MessageDeletedError(NotFoundError):
    """The message no longer exists. A click on it can still be acknowledged."""


class InvalidPayloadError(DeliveryError):
    """Discord rejected the content of a message, for the reason in `error_text`."""

    def __init__(self, error_text: str) -> None:
        super().__init__(is_permanent=True)
        self.add_note(error_text)
        self.error_text = error_text


class MessageBlockedError(DeliveryError):
    """The channel has not accepted a public message or edit. An interaction can still respond."""

    def __init__(self) -> None:
        super().__init__(is_permanent=True)


class AutoModError(MessageBlockedError):
    """The guild's AutoMod has blocked the content."""


class ThreadArchivedError(MessageBlockedError):
    """An archived thread accepts no edit until a post has reopened it."""


async def send_request[T](
    request: Awaitable[T], timeout_seconds: float | None = REQUEST_TIMEOUT_SECONDS
) -> T:
    """Return the result of `request`, or log its failure and raise `DeliveryError`."""
    try:
        async with asyncio.timeout(timeout_seconds):
            return await request
    except discord.HTTPException as error:
        log.warning("Discord refused a request: %s", error)
        if error.code in AUTOMOD_ERROR_CODES:
            raise AutoModError from None
        if error.code == THREAD_ARCHIVED:
            raise ThreadArchivedError from None
        if error.code in (INVALID_FORM_BODY, REQUEST_ENTITY_TOO_LARGE):
            raise InvalidPayloadError(error.text) from None
        if error.code == UNKNOWN_MESSAGE:
            raise MessageDeletedError from None
        if isinstance(error, discord.NotFound):
            raise NotFoundError from None
        raise DeliveryError(is_permanent=error.status in (400, 401, 403)) from None
    except (aiohttp.ClientError, OSError) as error:
        # Log only the type: the text may contain the URL, which includes the interaction token.
        log.warning("A request did not reach Discord: %s", type(error).__name__)
        is_timeout = isinstance(error, TimeoutError)
        raise DeliveryError(is_permanent=False, is_timeout=is_timeout) from None


async def send_with_fallbacks[T](
    content: MessageContent,
    send: Callable[[MessageContent], Awaitable[T]],
    on_emojis_rejected: Callable[[set[str]], None],
) -> T:
    """Call `send` with `content`, and with simpler versions while Discord rejects the payload.

    The fallbacks are digits instead of emojis, then plain text. `on_emojis_rejected` receives the
    names of the emojis that may have caused the rejection.
    """
    timeout_seconds = UPLOAD_TIMEOUT_SECONDS if content.file else REQUEST_TIMEOUT_SECONDS
    fitted_content = fallbacks.fit_to_limits(content)
    try:
        return await send_request(send(fitted_content), timeout_seconds)
    except InvalidPayloadError as error:
        emoji_names = _find_rejected_emojis(fitted_content, error.error_text)
    if emoji_names:
        on_emojis_rejected(emoji_names)
        if content.file:
            content.file.fp.seek(0)
        with_digits = fallbacks.fit_to_limits(fallbacks.replace_emojis_with_digits(content))
        with suppress(InvalidPayloadError):
            return await send_request(send(with_digits), timeout_seconds)
    return await send_request(send(fallbacks.to_plain_text(content)))


def _find_rejected_emojis(content: MessageContent, error_text: str) -> set[str]:
    """Return the emoji names of the buttons in `error_text`, or of all if it names no button."""
    rejected_indices = re.findall(r"components\.(\d+)\.components\.(\d+)\.emoji", error_text)
    return {
        name
        for row_index, row in enumerate(content.rows)
        for column_index, component in enumerate(row)
        if (name := fallbacks.get_custom_emoji_name(component))
        and (not rejected_indices or (str(row_index), str(column_index)) in rejected_indices)
    }
