"""Connecting to Discord, and running until a shutdown signal arrives."""

import asyncio
import logging
import signal
import sys
import threading

import aiohttp
import click
import discord

from bot import garbage_collection, solver_loading
from bot.client import Wirtshaus
from bot.maintenance import run_maintenance
from bot.settings import Settings
from data.database import Database

log = logging.getLogger(__name__)

THREAD_SWITCH_INTERVAL_SECONDS = 0.0005
"""While a worker thread computes, a click waits this long for the GIL after each system call."""


def run_bot(settings: Settings, token: str) -> None:
    garbage_collection.configure_garbage_collector()
    sys.setswitchinterval(THREAD_SWITCH_INTERVAL_SECONDS)
    asyncio.run(_run_until_stopped(settings, token))


def create_stop_event() -> asyncio.Event:
    """Return an event that is set on SIGINT (Ctrl-C) or SIGTERM (systemd, Docker)."""
    loop, event = asyncio.get_running_loop(), asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_arguments: loop.call_soon_threadsafe(event.set))
    return event


async def _run_until_stopped(settings: Settings, token: str) -> None:
    stop_task = asyncio.create_task(create_stop_event().wait())
    async with (
        await Database.open_file(settings.data_directory.database_path) as db,
        Wirtshaus(db, settings.language) as bot,
        run_maintenance(bot, settings.data_directory),
    ):
        bot_task = asyncio.create_task(_connect_bot(bot, token))
        solver_task = asyncio.create_task(_load_wirt(bot, settings))
        try:
            async for task in asyncio.as_completed((stop_task, bot_task, solver_task)):
                task.result()
                if task is not solver_task:
                    break
            if stop_task.done():
                log.info("Shutting down: finishing pending interactions.")
        finally:
            solver_task.cancel()
            await bot.close()
            bot_task.cancel()


async def _load_wirt(bot: Wirtshaus, settings: Settings) -> None:
    """Load or solve the games during the login. Cancelling this kills the solver processes."""
    cancel_event = threading.Event()
    try:
        wirt = await asyncio.to_thread(solver_loading.load_wirt, settings, cancel_event.is_set)
    finally:
        cancel_event.set()
    bot.wirt_future.set_result(wirt)


async def _connect_bot(bot: Wirtshaus, token: str) -> None:
    try:
        await bot.start(token)
    except discord.LoginFailure:
        raise click.ClickException(
            "Discord rejected DISCORD_TOKEN. Reset the token in the developer portal, under Bot, "
            "and copy it again."
        ) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise click.ClickException(
            f"Python cannot verify Discord's certificate ({error.certificate_error}). On macOS, "
            'run "Install Certificates.command" in Python\'s folder under Applications; on Linux, '
            "install ca-certificates. Check the computer's date too."
        ) from None
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound) as error:
        cause = str(error) or type(error).__name__
        raise click.ClickException(f"Cannot reach Discord; check the network. ({cause})") from None
    except (discord.HTTPException, discord.ConnectionClosed) as error:
        raise click.ClickException(
            f"Discord refused the connection: {error}".splitlines()[0]
        ) from None
