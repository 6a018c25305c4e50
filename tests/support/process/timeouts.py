"""Constants for the bot process that make a test independent of the machine's speed."""

import json

DISABLED_TIMEOUT_SECONDS = 3600
MIN_EDIT_INTERVAL_SECONDS = 0.3

SHORT_INTERVALS = {
    "cogs.emojis.cog": {"REPAIR_INTERVAL_SECONDS": 0.1},
    "cogs.table.messages.jobs": {"MIN_EDIT_INTERVAL_SECONDS": MIN_EDIT_INTERVAL_SECONDS},
}
DISABLED_TIMEOUTS = {
    "cogs.common.context": {"DEFER_TIMEOUT_SECONDS": DISABLED_TIMEOUT_SECONDS},
    "cogs.common.delivery": {"REQUEST_TIMEOUT_SECONDS": DISABLED_TIMEOUT_SECONDS},
}


def configure_timeouts(bot, *, has_real_timeouts):
    """Shorten the throttling intervals of the unstarted `bot`.

    Unless `has_real_timeouts`, also disable Discord's response deadline, the bot's deferral and its
    timeout for sending a message. A stalled process then sends the same requests as a fast one, and
    a click that waits for a held request never gets a response.
    """
    constants = SHORT_INTERVALS
    if not has_real_timeouts:
        constants = constants | DISABLED_TIMEOUTS
        bot.discord.response_timeout_seconds = DISABLED_TIMEOUT_SECONDS
    bot.environment["PATCHED_CONSTANTS"] = json.dumps(constants)
