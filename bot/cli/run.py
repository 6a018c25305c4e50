"""`wirtshaus run`: prepare the data directory, and connect to Discord."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor

import click

from bot import data_dir
from bot.logs import configure_logging
from bot.settings import get_missing_token_advice, load_settings

log = logging.getLogger(__name__)


@click.command()
def run() -> None:
    """Run the bot, and log its invite link."""
    settings = load_settings()
    if settings.token is None:
        raise click.ClickException(f"DISCORD_TOKEN is not set. {get_missing_token_advice()}")
    directory = settings.data_directory
    configure_logging(logging.INFO)
    log.info("Data directory: %s; backups: %s", directory.path, directory.backups.path)
    # A service has no writable home directory, so matplotlib would rescan fonts for each chart.
    os.environ.setdefault("MPLCONFIGDIR", str(directory.path / "fonts"))
    with data_dir.lock_data_directory(directory.path):
        with ThreadPoolExecutor() as pool:
            preparation = pool.submit(directory.prepare_database)
            from bot import lifecycle  # the slow import overlaps the integrity check
        with data_dir.translate_startup_errors(directory.path), data_dir.suggest_recovery():
            preparation.result()
        lifecycle.run_bot(settings, settings.token)
