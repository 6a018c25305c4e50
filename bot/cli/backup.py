"""`wirtshaus backup`: copy the database, also while the bot runs."""

from datetime import UTC, datetime
from pathlib import Path

import click

from bot import data_dir
from bot.cli.parameters import file_argument
from bot.settings import load_settings
from data import database_file
from data.backup_directory import BackupType
from data.backups import write_backup


@click.command()
@file_argument
def backup(file: Path | None) -> None:
    """Copy the database, safely while the bot runs.

    The copy goes to FILE, or else to a dated file in the backup directory.
    """
    directory = load_settings().data_directory
    source = directory.database_path
    with data_dir.translate_startup_errors(file.parent if file else directory.backups.path):
        database_file.require_own_wal(source)
        installation_id = database_file.read_installation_id(source)
        target = file or directory.backups.allocate_path(
            BackupType.MANUAL, installation_id, datetime.now(UTC)
        )
        summary = write_backup(source, target)
    click.echo(f"Saved a backup of {source} to {target}")
    click.echo(f"It holds {summary}.")
