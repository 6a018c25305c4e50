"""Who may use /settings without Manage Server, because an admin has allowed it under Integrations.

Discord checks that for the command, but not for the buttons of its response.
"""

import discord

from cogs.common.clocks import get_monotonic_time
from rules.durations import MINUTE

GRANT_TTL_SECONDS = 15 * MINUTE
"""A user who loses the role keeps their open menu for at most this long."""


class SettingsGrants:
    def __init__(self) -> None:
        self._expiry_times: dict[tuple[int | None, int], float] = {}
        """By guild id and user id, on the monotonic clock."""

    def record_command(self, interaction: discord.Interaction) -> None:
        """Grant access to the user of a /settings command that only an override can have allowed.

        A guild has no overrides for an app that only the user has installed.
        """
        is_user_install = (
            interaction.is_user_integration() and not interaction.is_guild_integration()
        )
        if is_user_install or interaction.permissions.manage_guild:
            return
        now = get_monotonic_time()
        self._expiry_times = {key: time for key, time in self._expiry_times.items() if time > now}
        self._expiry_times[interaction.guild_id, interaction.user.id] = now + GRANT_TTL_SECONDS

    def has_grant(self, interaction: discord.Interaction) -> bool:
        expires_at = self._expiry_times.get((interaction.guild_id, interaction.user.id))
        return expires_at is not None and get_monotonic_time() < expires_at
