"""Helpers that read leaderboards and exports through Discord, and set the date."""

import csv
import io
from datetime import datetime
from itertools import count
from unittest.mock import patch


def get_entry_lines(message):
    return [line for line in message.text.splitlines() if " · **" in line]


async def fetch_leaderboard_lines(harness, period="all", game="kniffel"):
    message = await harness.run_command(harness.moderator, "highscores", game=game, period=period)
    return get_entry_lines(message)


async def open_moderation_page(harness):
    settings = await harness.run_command(harness.moderator, "settings")
    return await harness.click_button(harness.moderator, settings, "moderate:kniffel:wirt:all:0")


async def fetch_exported_rows(harness):
    page = await open_moderation_page(harness)
    export = await harness.click_button(harness.moderator, page, "export:english")
    return list(csv.DictReader(io.StringIO(export.attachment_bytes.decode("utf-8-sig"))))


async def set_date(harness, iso_time):
    """Restart the bot at `iso_time`, past or future, such as "2026-03-29 00:30+01:00"."""
    for cog in list(harness.env.bot.cogs):
        await harness.env.bot.remove_cog(cog)
    harness.env.backend.clock._epoch += datetime.fromisoformat(iso_time) - harness.env.now()
    _keep_message_ids_increasing(harness.env.backend)
    await harness.restart_bot()


def _keep_message_ids_increasing(backend):
    """SimCord derives ids from its clock. On Discord, a later message always has a higher id."""
    newest_id = max((id_ for messages in backend.messages.values() for id_ in messages), default=0)
    minimum_ids = count(newest_id + 2**22)  # one millisecond later

    def prepare_message(*arguments, **options):
        message_id = max(backend.snowflake(), next(minimum_ids))
        with patch.object(backend, "snowflake", lambda: message_id):
            return type(backend).prepare_message(backend, *arguments, **options)

    backend.prepare_message = prepare_message
