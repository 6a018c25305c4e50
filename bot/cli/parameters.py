"""Parameters that several subcommands share."""

from pathlib import Path

import click

from bot.settings import expand_home


def _expand_file(
    _context: click.Context, _parameter: click.Parameter, path: Path | None
) -> Path | None:
    return path and expand_home(path).absolute()


file_argument = click.argument(
    "file", required=False, type=click.Path(dir_okay=False, path_type=Path), callback=_expand_file
)
yes_option = click.option("--yes", "-y", "is_confirmed", is_flag=True, help="Do not ask first.")
