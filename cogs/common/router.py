"""Routes each component interaction to the handler for the prefix of its custom id.

discord.py routes slash commands. They arrive here only if they fail outside their handler.
"""

import inspect
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from cogs.common.context import (
    InteractionSetupError,
    UserError,
    create_shutdown_error,
    create_unknown_button_error,
    handle_interaction,
)
from cogs.common.services import Route, Services, ServicesCog
from cogs.ui.language import _

OUTDATED_COMMAND_ERRORS = (app_commands.CommandNotFound, app_commands.CommandSignatureMismatch)
"""Raised when a user's client has cached a command from an earlier version of the bot."""


class Router(ServicesCog):
    def __init__(self, services: Services, cogs: Iterable[ServicesCog]) -> None:
        super().__init__(services)
        self._routes = {prefix: route for cog in cogs for prefix, route in cog.get_routes().items()}

    async def cog_load(self) -> None:
        self.services.bot.tree.error(self._handle_command_error)

    async def _handle_command_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        if isinstance(error.__cause__, InteractionSetupError):
            return
        with suppress(InteractionSetupError):
            async with handle_interaction(self.services, interaction):
                if isinstance(error, OUTDATED_COMMAND_ERRORS):
                    raise UserError(_("That command has changed. Reload Discord, and try again."))
                raise error

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            with suppress(InteractionSetupError):
                await self._route_interaction(interaction)

    async def _route_interaction(self, interaction: discord.Interaction) -> None:
        async with handle_interaction(self.services, interaction) as context:
            if self.services.is_shutting_down:
                raise create_shutdown_error()
            data: Any = interaction.data
            # Custom ids must be unique in a message, so equivalent buttons differ after a "#".
            prefix, *parts = data["custom_id"].partition("#")[0].split(":")
            try:
                route = self._routes[prefix]
                parsers = _get_argument_parsers(route)
                arguments = [parse(part) for parse, part in zip(parsers, parts, strict=True)]
            except KeyError, ValueError:
                raise create_unknown_button_error() from None
            await route(context, *arguments)


@cache
def _get_argument_parsers(route: Route) -> list[Callable[[str], object]]:
    """Return a parser for each custom id argument, from the annotation: str, int or an enum."""
    _context, *parameters = inspect.signature(route).parameters.values()
    return [
        _parse_integer if parameter.annotation is int else parameter.annotation
        for parameter in parameters
    ]


def _parse_integer(text: str) -> int:
    if not re.fullmatch("[0-9]{1,19}", text) or int(text) >= 2**63:
        raise ValueError(f"{text!r} is not a non-negative 64-bit integer")
    return int(text)
