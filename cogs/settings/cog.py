"""The /settings command: a guild's language, house rules, turn timeout and time zone."""

import asyncio
from collections.abc import Callable
from datetime import datetime

import discord
from discord import app_commands
from discord.app_commands import Choice
from msgspec.structs import replace

from cogs.announcements.settings import render_announcement_status
from cogs.common.context import (
    InteractionContext,
    create_unknown_button_error,
    handle_interaction,
    require_manage_guild,
)
from cogs.common.services import Route, Services, ServicesCog
from cogs.games.base import GameCogs
from cogs.settings import time_zones
from cogs.settings.views import (
    AUTOMATIC,
    COMMON_ZONES,
    TURN_MINUTES,
    render_house_rules_question,
    render_settings,
    render_zone_confirmation,
    render_zone_suggestions,
)
from cogs.ui.components import MAX_SELECT_OPTIONS
from cogs.ui.language import LANGUAGES, N_, use_language
from data.repositories import announcements, daily, guilds
from rules.durations import MINUTE
from rules.games.house_rules import HouseRules, select_house_rules
from rules.guild_settings import GuildSettings


class SettingsCog(ServicesCog):
    def __init__(self, services: Services, games: GameCogs) -> None:
        super().__init__(services)
        self.games = games
        self._update_lock = asyncio.Lock()  # prevents a lost update between two quick selections

    def get_routes(self) -> dict[str, Route]:
        return {"settings": self.change_setting, "settings-zone": self.confirm_zone}

    @app_commands.command(
        name=N_("settings"), description=N_("Language, house rules, clocks and the lists")
    )
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.rename(time_zone=N_("time_zone"))
    @app_commands.describe(time_zone=N_("A city, a country, or an offset such as UTC+1"))
    async def settings(
        self,
        interaction: discord.Interaction,
        time_zone: app_commands.Range[str, 1, 100] | None = None,
    ) -> None:
        async with handle_interaction(self.services, interaction) as context:
            self.services.settings_grants.record_command(interaction)
            require_manage_guild(context)
            if time_zone:
                await self._set_time_zone(context, time_zone)
            else:
                await self._show_settings(context)

    @settings.autocomplete("time_zone")
    async def suggest_zones(
        self, _interaction: discord.Interaction, query: str
    ) -> list[Choice[str]]:
        zones = list(COMMON_ZONES)
        if query.strip():
            now = self.services.wall_clock.get_datetime()
            zones = await asyncio.to_thread(time_zones.find_similar_zones, query, now)
        return [
            Choice(name=time_zones.format_zone(zone), value=zone)
            for zone in zones[:MAX_SELECT_OPTIONS]
        ]

    async def change_setting(self, context: InteractionContext, setting: str) -> None:
        require_manage_guild(context)
        if setting == "zone" and context.selected_values:
            await self._set_time_zone(context, context.selected_values[0])
            return
        values = context.selected_values
        await self._update_settings(
            context.guild_id, lambda settings: _apply_setting(settings, setting, values)
        )
        is_first_house_rule = (
            setting == "house" and values and context.settings.house_rules == HouseRules()
        )
        if is_first_house_rule and not context.settings.uses_house_rules_by_default:
            await context.edit_or_send_ephemeral(render_house_rules_question())
        else:
            await self._show_settings(context)

    async def confirm_zone(self, context: InteractionContext, zone: str) -> None:
        require_manage_guild(context)
        await self._set_time_zone(context, zone, is_confirmed=True)

    async def _set_time_zone(
        self, context: InteractionContext, query: str, is_confirmed: bool = False
    ) -> None:
        """Set the zone that `query` identifies, or respond with suggestions or a confirmation."""
        guild_id = context.guild_id
        now = self.services.wall_clock.get_datetime()
        zone = await asyncio.to_thread(time_zones.find_zone, query, now)
        if zone is None:
            similar_zones = await asyncio.to_thread(time_zones.find_similar_zones, query, now)
            await context.edit_or_send_ephemeral(render_zone_suggestions(similar_zones, now))
        elif not is_confirmed and await self._should_confirm_zone(guild_id, zone, now):
            await context.edit_or_send_ephemeral(render_zone_confirmation(zone))
        else:
            await self._update_settings(
                guild_id, lambda settings: settings.change_time_zone(zone, now)
            )
            await self._show_settings(context)

    async def _should_confirm_zone(self, guild_id: int, zone: str, now: datetime) -> bool:
        """Return whether changing to `zone` would end the day, in a guild that plays /daily."""
        settings = await self.services.get_settings(guild_id)
        new_settings = settings.change_time_zone(zone, now)
        if new_settings.get_daily_date(now) <= settings.get_daily_date(now):
            return False
        return await daily.has_recent_attempts(self.services.db.reader, guild_id)

    async def _show_settings(self, context: InteractionContext) -> None:
        services = self.services
        settings = await services.get_settings(context.guild_id)
        channel_id = await announcements.find_channel_id(services.db.reader, context.guild_id)
        with use_language(settings.language or context.user_language):
            status_lines = (
                render_announcement_status(context, channel_id) if context.is_in_guild else []
            )
            content = render_settings(
                settings, self.games, services.wall_clock.get_datetime(), status_lines
            )
            await context.edit_or_send_ephemeral(content)

    async def _update_settings(
        self, guild_id: int, update: Callable[[GuildSettings], GuildSettings]
    ) -> None:
        async with self._update_lock:
            old_settings = await self.services.get_settings(guild_id)
            if (new_settings := update(old_settings)) != old_settings:
                await self.services.db.run_transaction(guilds.save_settings, guild_id, new_settings)
                self.services.settings_cache[guild_id] = new_settings


def _apply_setting(settings: GuildSettings, setting: str, values: list[str]) -> GuildSettings:
    """Return `settings` with `setting` set to `values`, or raise `UserError` if invalid."""
    match setting, values:
        case "show", _:
            return settings
        case "language", [language] if language in (*LANGUAGES, AUTOMATIC):
            return replace(settings, language=None if language == AUTOMATIC else language)
        case "house", keys:
            return replace(settings, house_rules=select_house_rules(keys, settings.house_rules))
        case "house-on" | "house-off", _:
            return replace(settings, uses_house_rules_by_default=setting == "house-on")
        case "clock", [minutes] if minutes in map(str, TURN_MINUTES):
            return replace(settings, turn_seconds=int(minutes) * MINUTE)
    raise create_unknown_button_error()
