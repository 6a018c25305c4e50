"""`wirtshaus demo`: the real bot in a simulated server, played in the browser."""

import asyncio
import logging
import tempfile
from importlib.util import find_spec
from pathlib import Path

import click

from bot import solver_loading
from bot.logs import configure_logging
from bot.settings import load_settings
from data import database_file


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free one.")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
def demo(port: int, browser: bool) -> None:
    """Play in a simulated server in the browser. Needs no token, and keeps nothing."""
    if not find_spec("simcord"):
        raise click.ClickException(
            "The demo needs the extra 'demo'. In the project directory, run `make demo`, "
            'or install it with `pip install ".[demo]"`.'
        )
    from simcord import SetupError

    from bot.demo import simulation

    settings = load_settings()
    configure_logging(logging.WARNING)
    wirt = solver_loading.load_wirt(settings)
    with tempfile.TemporaryDirectory(prefix="wirtshaus-demo-") as directory:
        database_path = Path(directory) / settings.data_directory.database_path.name
        database_file.prepare_database(database_path)
        try:
            asyncio.run(
                simulation.serve_demo(database_path, wirt, settings.language, port, browser)
            )
        except (OSError, SetupError) as error:
            raise click.ClickException(f"Cannot open the demo: {error}.") from None
