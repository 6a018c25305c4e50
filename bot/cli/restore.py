"""`wirtshaus restore`: replace the database with a backup."""

from pathlib import Path

import click

from bot import data_dir
from bot.cli.parameters import file_argument, yes_option
from bot.settings import load_settings
from data import database_file
from data.data_directory import DataDirectory
from data.database_file import DatabaseSummary, UnusableDatabaseError


@click.command()
@file_argument
@yes_option
def restore(file: Path | None, is_confirmed: bool) -> None:
    """Replace the database with a backup, with the bot stopped.

    The backup is FILE, or else the newest in the backup directory. What it replaces is kept.
    """
    directory = load_settings().data_directory
    with (
        data_dir.lock_data_directory(directory.path),
        data_dir.translate_startup_errors(directory.path),
    ):
        backup_path = file or _find_newest_backup(directory)
        summary = _verify_backup(backup_path, directory)
        click.echo(f"{backup_path} is intact. It holds {summary}.")
        if directory.find_installation_id() not in (None, summary.installation_id):
            click.echo("It is from another installation than the one that last ran here.")
        click.echo(f"It will replace {directory.database_path}. {_describe_database(directory)}")
        if not is_confirmed:
            click.confirm("Restore it?", abort=True)
        preserved_path = directory.restore_database(backup_path)
    if preserved_path:
        click.echo(f"What it replaced is kept as {preserved_path}")
    click.echo("Restored. You can start the bot.")


def _find_newest_backup(directory: DataDirectory) -> Path:
    backups = directory.backups.list_restorable_backups(directory.find_installation_id())
    if not backups:
        raise click.ClickException(
            f"{directory.backups.path} holds no backup of this installation. "
            "Name a file: wirtshaus restore FILE"
        )
    return backups[-1].path


def _verify_backup(backup_path: Path, directory: DataDirectory) -> DatabaseSummary:
    if backup_path.resolve() == directory.database_path.resolve():
        raise click.ClickException(f"{backup_path} is the database itself. Name a backup.")
    try:
        database_file.require_own_wal(backup_path)
        database_file.read_supported_version(backup_path)
        database_file.check_integrity(backup_path)
        return database_file.read_summary(backup_path)
    except UnusableDatabaseError as error:
        raise click.ClickException(
            f"{error} Nothing was restored. Name another backup, such as one in "
            f"{directory.backups.path}"
        ) from None


def _describe_database(directory: DataDirectory) -> str:
    try:
        database_file.require_own_wal(directory.database_path)
        return f"That holds {database_file.read_summary(directory.database_path)}."
    except UnusableDatabaseError:
        return "That is missing or unusable."
