"""`wirtshaus delete-user`: delete the data of someone who can no longer reach /privacy."""

import asyncio
import logging

import click

from bot import data_dir, solver_loading
from bot.cli.parameters import yes_option
from bot.logs import configure_logging
from bot.offline import delete_user_offline
from bot.settings import Settings, load_settings
from data import personal_data
from data.database import Database, StorageError

MAX_USER_ID = 2**63 - 1


def _parse_user_id(_context: click.Context, _parameter: click.Parameter, text: str) -> int:
    digits = text.strip().removeprefix("<@").removesuffix(">")
    if not (digits.isdecimal() and 0 < int(digits) <= MAX_USER_ID):
        raise click.BadParameter(
            f"{text!r} is not a Discord user id. Enable Discord's Developer Mode, "
            "right-click the user, and choose Copy User ID."
        )
    return int(digits)


@click.command("delete-user")
@click.argument("user_id", metavar="ID", callback=_parse_user_id)
@yes_option
def delete_user(user_id: int, is_confirmed: bool) -> None:
    """Delete a user's data in every server, with the bot stopped."""
    settings = load_settings()
    directory = settings.data_directory
    configure_logging(logging.INFO)
    if not directory.database_path.exists():
        raise click.ClickException(f"{directory.database_path} does not exist.")
    with (
        data_dir.lock_data_directory(directory.path),
        data_dir.translate_startup_errors(directory.path),
    ):
        directory.prepare_database()
        click.echo(f"Database: {directory.database_path}")
        try:
            with asyncio.Runner() as runner:
                descriptions = runner.run(_describe_user(settings, user_id))
                click.echo("\n".join(descriptions) or f"It has no name or game of {user_id}.")
                if descriptions and not is_confirmed:
                    click.confirm("Delete all of this? It cannot be undone.", abort=True)
                runner.run(_delete_user(settings, user_id))
        except StorageError as error:
            raise click.ClickException(f"The deletion is incomplete: {error}. Try again.") from None
    if descriptions:
        click.echo(f"Deleted. The backups in {directory.backups.path} still hold the data.")


async def _describe_user(settings: Settings, user_id: int) -> list[str]:
    """Return a line for each guild that stores data of `user_id`."""
    descriptions = []
    async with await Database.open_file(settings.data_directory.database_path) as db:
        for guild_id in await personal_data.find_guild_ids(db.reader, user_id):
            if summary := await personal_data.load_summary(db.reader, guild_id, user_id):
                descriptions.append(
                    f"Server {guild_id}: {summary.name!r}, with {summary.table_count} table(s) "
                    f"and {summary.result_count} result(s)"
                )
    return descriptions


async def _delete_user(settings: Settings, user_id: int) -> None:
    wirt = solver_loading.load_wirt(settings)  # the Azubi may have to finish a game
    async with await Database.open_file(settings.data_directory.database_path) as db:
        await delete_user_offline(db, wirt, user_id)
        if not await db.truncate_wal():
            raise StorageError("another program is reading the database")
