"""Uploads the dice emojis at startup, and again when Discord rejects one."""

import asyncio
import logging
from collections import Counter

from cogs.common import scheduling
from cogs.common.delivery import DeliveryError, send_request
from cogs.common.services import Services, ServicesCog
from cogs.ui import dice_emojis

log = logging.getLogger(__name__)

REPAIR_INTERVAL_SECONDS = 10
"""The minimum time between uploads, so that repeated rejections cannot flood the API."""
RETRY_DELAY_SECONDS = 10 * 60


class EmojiSynchronizer(ServicesCog):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._is_synchronized = False
        self._rejection_counts: Counter[str] = Counter()
        self._names_to_replace: set[str] = set()

    async def cog_load(self) -> None:
        self.services.on_emojis_rejected = self._handle_rejection
        self._background_task = asyncio.create_task(self._synchronize_emojis())

    def _handle_rejection(self, names: set[str]) -> None:
        """Start a repair, which replaces those of `names` that were rejected for the second time.

        Discord occasionally rejects a valid emoji, so one rejection is not enough.
        """
        log.warning(
            "Discord rejected dice emojis (%s). Using digits until they are verified.",
            ", ".join(sorted(names)),
        )
        self._is_synchronized = False
        self._rejection_counts.update(names)
        self._names_to_replace |= {name for name in names if self._rejection_counts[name] == 2}
        if self._background_task and self._background_task.done():
            self._background_task = asyncio.create_task(self._synchronize_emojis())

    async def _synchronize_emojis(self) -> None:
        """Upload until all emojis exist. Uploads are slow, so games use digits meanwhile."""
        while not self._is_synchronized:
            try:
                upload = dice_emojis.upload_missing_emojis(
                    self.services.bot, self._names_to_replace
                )
                self.services.emojis = await send_request(upload, timeout_seconds=None)
            except DeliveryError:
                log.warning(
                    "Uploading the dice emojis failed. Using digits; retrying in %d seconds.",
                    RETRY_DELAY_SECONDS,
                )
                await scheduling.sleep_seconds(RETRY_DELAY_SECONDS)
            else:
                self._is_synchronized, self._names_to_replace = True, set()
                await scheduling.sleep_seconds(REPAIR_INTERVAL_SECONDS)
