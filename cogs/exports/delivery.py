"""Uploads an export to the member who requested it."""

import asyncio
from collections.abc import Awaitable, Callable

from cogs.common.context import InteractionContext, UserError
from cogs.common.delivery import DeliveryError
from cogs.common.job_queue import JobType
from cogs.ui import attachments
from cogs.ui.content import MessageContent
from cogs.ui.language import _


async def send_export[T](
    context: InteractionContext,
    text: str,
    build_document: Callable[[], Awaitable[attachments.Document[T]]],
) -> None:
    """Send the result of `build_document` ephemerally, one message per file, the first with `text`.

    Raises `UserError` if the document cannot be split far enough, or if an upload fails.
    """
    # An upload can outlast the three seconds allowed for the initial response.
    context.defer_response()
    async with context.acquire_job_slot(JobType.EXPORT):
        size_limit = context.interaction.filesize_limit
        try:
            document = await build_document()
            files = await asyncio.to_thread(attachments.pack_files, document, size_limit)
            for number, file in enumerate(files, start=1):
                lines = [text] if number == 1 else []
                if len(files) > 1:
                    lines.append(_("Part {number} of {count}", number=number, count=len(files)))
                await context.send_ephemeral(MessageContent("\n".join(lines), file=file))
        except attachments.RecordTooLargeError:
            raise UserError(_("Discord allows no file here that is large enough.")) from None
        except DeliveryError:
            raise UserError(_("A file did not reach Discord. Please try again.")) from None
