"""The demo's simulated guild, with its four members and its clock."""

import asyncio
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import discord
import simcord
from discord import app_commands

from bot.client import Wirtshaus
from bot.demo import preview
from bot.demo.guests import GUEST_NAMES, GuestsCog
from bot.lifecycle import create_stop_event
from cogs.ui.dice import ALL_DICE
from data.database import Database
from data.repositories import guilds
from rules.guild_settings import GuildSettings
from rules.tournament.state import Player
from rules.wirt.wirt import Wirt

MEMBER_NAMES = ("Anna", "Ben", "Clara", "Jupp")
SETTLE_TIMEOUT_SECONDS = 60
"""How long SimCord waits for the bot to be idle. The first chart is slow on a slow machine."""
TICK_SECONDS = 0.5


class SimulatedClock:
    """Advances SimCord's virtual time, which does not pass by itself."""

    def __init__(self) -> None:
        self._pending_seconds = 0.0

    def create_wait_command(self) -> app_commands.Command[app_commands.Group, ..., None]:
        @app_commands.command(description="Demo: let some minutes pass", auto_locale_strings=False)
        async def wait(
            interaction: discord.Interaction, minutes: app_commands.Range[int, 1, 30] = 3
        ) -> None:
            self._pending_seconds += 60 * minutes
            await interaction.response.send_message(f"⏩ {minutes} min", ephemeral=True)

        return wait

    async def run_ticks(self, page: preview.PreviewPage, stop_event: asyncio.Event) -> None:
        while not stop_event.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stop_event.wait(), TICK_SECONDS)
            skipped_seconds, self._pending_seconds = self._pending_seconds, 0
            await page.advance_time(TICK_SECONDS + skipped_seconds)


async def serve_demo(
    database_path: Path, wirt: Wirt, language: str, port: int, should_open_browser: bool
) -> None:
    stop_event, clock = create_stop_event(), SimulatedClock()
    # SimCord advances time only when no write is pending, so a commit interval would deadlock.
    async with await Database.open_file(database_path, commit_interval_seconds=0) as db:
        bot = Wirtshaus(db, language, shard_count=1)
        bot.wirt_future.set_result(wirt)
        bot.tree.add_command(clock.create_wait_command())
        await bot.add_cog(guests := GuestsCog(bot))
        simulation = simcord.run(bot, settle_timeout=SETTLE_TIMEOUT_SECONDS, check_errors=False)
        for die in ALL_DICE:  # An upload could exceed the 5 s that SimCord allows for the start.
            simulation._env.backend.create_application_emoji(die.emoji_name)
        async with simulation as env:
            # SimCord sleeps for 50 ms whenever the bot is busy, which would make /wait slow.
            vars(env)["_settle_internal"] = partial(env._settle_internal, idle=0.002)
            env.backend.bot_user.name = "Wirtshaus"
            guild = env.create_guild("Wirtshaus")
            await db.run_transaction(guilds.save_settings, guild.id, GuildSettings(language))
            # The page shows one channel, so a tournament's tables cannot be in threads.
            overwrite = discord.PermissionOverwrite(create_public_threads=False)
            channel = guild.create_text_channel(
                "stammtisch", overwrites={guild.default_role: overwrite}
            )
            members = _add_members(env, guild)
            guests.players = [
                Player(guild.add_member(env.create_user(name)).id, name, language)
                for name in GUEST_NAMES
            ]
            await members[0].send(
                channel, "/kniffel · /knobel · /schocken · /maexchen · /tournament"
            )
            async with preview.create_page(
                env, channel, members, bot.services.emojis, port
            ) as page:
                click.echo(f"The demo is open at {page.url}")
                click.echo("Type /kniffel and press Send. /wait lets some minutes pass.")
                click.echo("/tournament game:schocken opens a tournament that eleven guests join.")
                click.echo(f'"Viewing as" changes who you are. {MEMBER_NAMES[0]} is a moderator.')
                click.echo("Ctrl-C ends the demo.")
                if should_open_browser:
                    await asyncio.to_thread(webbrowser.open, page.url)
                await clock.run_ticks(page, stop_event)


def _add_members(env: simcord.Env, guild: simcord.GuildHandle) -> list[simcord.MemberActor]:
    permissions = discord.Permissions(manage_guild=True, manage_messages=True)
    moderator = guild.create_role("Moderator", permissions=permissions)
    return [
        guild.add_member(
            env.create_user(name), roles=[moderator] if name == MEMBER_NAMES[0] else []
        )
        for name in MEMBER_NAMES
    ]
