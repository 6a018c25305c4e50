"""`wirtshaus init`: create a new database if the old one is missing or empty."""

import click

from bot import data_dir
from bot.settings import load_settings


@click.command()
def init() -> None:
    """Start afresh with no data, where the database has been lost."""
    directory = load_settings().data_directory
    with (
        data_dir.lock_data_directory(directory.path),
        data_dir.translate_startup_errors(directory.path),
    ):
        preserved_path = directory.create_database()
    if preserved_path:
        click.echo(f"What was left of the old database is kept as {preserved_path}")
    click.echo(f"Created {directory.database_path} with no data. You can start the bot.")
