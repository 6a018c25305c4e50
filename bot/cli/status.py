"""`wirtshaus status`. It is also the container's health check, so it imports no Discord code."""

from importlib.metadata import version

import click

from bot import heartbeat
from bot.settings import load_settings
from data import database_file
from data.data_directory import DataDirectory
from data.database_file import UnusableDatabaseError


@click.command()
@click.pass_context
def status(context: click.Context) -> None:
    """Show what is stored, the last backup, and whether the bot is connected.

    Exits with 0 only if it is connected.
    """
    directory = load_settings().data_directory
    click.echo(f"Version:        {version('wirtshaus')}")
    click.echo(f"Data directory: {directory.path}")
    try:
        database_description = _describe_database(directory)
        backup_description = _describe_last_backup(directory)
        backup_error = heartbeat.read_heartbeat(directory.path).backup_error
        is_connected = heartbeat.is_bot_connected(directory.path)
    except OSError as error:
        raise click.ClickException(f"Cannot read {error.filename}: {error.strerror}.") from None
    click.echo(f"Stored:         {database_description}")
    click.echo(f"Last backup:    {backup_description}")
    if backup_error:
        click.echo(f"Backup failed:  {backup_error}")
    click.echo(f"Bot:            {'connected' if is_connected else 'not connected'}")
    context.exit(0 if is_connected else 1)


def _describe_database(directory: DataDirectory) -> str:
    try:
        database_file.require_own_wal(directory.database_path)
        return str(database_file.read_summary(directory.database_path))
    except UnusableDatabaseError as error:
        return str(error)


def _describe_last_backup(directory: DataDirectory) -> str:
    backups = directory.backups.list_restorable_backups(directory.find_installation_id())
    if not backups:
        return f"none in {directory.backups.path}"
    return f"{backups[-1].created_at:%Y-%m-%d %H:%M} UTC, {backups[-1].path}"
