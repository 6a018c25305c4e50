"""Helpers that shift the system date and run the retention cleanup."""

from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import discord

from cogs.privacy.retention import CLEANUP_INTERVAL_SECONDS


@contextmanager
def shift_system_date(days):
    get_real_time = discord.utils.utcnow
    with patch.object(discord.utils, "utcnow", lambda: get_real_time() + timedelta(days=days)):
        yield


async def run_retention_cleanup(harness):
    """Synchronize the wall clock with an interaction, and advance to the next hourly cleanup."""
    await harness.env.create_user("Other user").slash("privacy")
    # Simulating an hour of scheduler ticks would be slow.
    assert await harness.env.bot.remove_cog("TableScheduler")
    await harness.env.advance_time(CLEANUP_INTERVAL_SECONDS)
