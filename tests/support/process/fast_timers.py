"""Runs the bot with a scheduler that starts immediately and ticks five times per second."""

from functools import partialmethod
from importlib import import_module

from tests.support.process.launcher import PatchOnImport

PROGRAM = (__name__, "run")
TICK_SECONDS = 0.2
PAUSE_SECONDS = 1
"""Between the rounds of a tournament."""


def shorten_guild_ready_timeout(client):
    """Shorten discord.py's wait for guilds, during which the scheduler is paused."""
    base = client.commands.AutoShardedBot
    base.__init__ = partialmethod(base.__init__, guild_ready_timeout=TICK_SECONDS)


def main():
    PatchOnImport(
        "cogs.table.scheduler",
        lambda module: setattr(module, "TICK_INTERVAL_SECONDS", TICK_SECONDS),
    )
    PatchOnImport(
        "rules.tournament.schedule", lambda module: setattr(module, "PAUSE_SECONDS", PAUSE_SECONDS)
    )
    PatchOnImport("bot.client", shorten_guild_ready_timeout)
    import_module("bot.cli").main()
