"""The `wirtshaus` command."""

import os
from importlib import import_module

import click

SUBCOMMANDS = (
    "run",
    "demo",
    "solve",
    "advise",
    "status",
    "backup",
    "restore",
    "init",
    "delete-user",
)
"""A subcommand such as `delete-user` is the function `bot.cli.delete_user.delete_user`."""

# Must precede the NumPy import. The matrices are too small to parallelize, and idle threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class LazyGroup(click.Group):
    """Imports only the invoked subcommand, so that `advise` does not import discord.py."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wirtshaus")
def main() -> None:
    """Kniffel, Knobel, Schocken and Mäxchen for Discord."""
