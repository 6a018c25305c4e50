"""Bookkeeping that runs before the handler of every interaction."""

from contextlib import suppress

import discord

from cogs.common.services import Services
from data.database import StorageError
from data.repositories import members


async def record_interaction(
    services: Services, interaction: discord.Interaction, guild_id: int
) -> None:
    """Update the last use of `guild_id` and, for a command, the user's name.

    A click never waits for the database here.
    """
    if services.guild_membership.should_record_use(guild_id):
        services.start_background_task(
            services.guild_membership.record_use(guild_id, interaction.created_at.timestamp())
        )
    if interaction.type is discord.InteractionType.application_command:
        await _update_display_name(services, guild_id, interaction.user)


async def _update_display_name(
    services: Services, guild_id: int, user: discord.User | discord.Member
) -> None:
    """Store a changed display name before the command runs, so that its response shows it."""
    with suppress(StorageError):  # The next command retries.
        member = await members.load_member(services.db.reader, guild_id, user.id)
        if member and member.name != user.display_name:
            await services.db.run_transaction(
                members.update_name, guild_id, user.id, user.display_name
            )
