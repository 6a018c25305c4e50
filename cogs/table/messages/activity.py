"""Detects that chat has pushed a table out of view.

For a channel with a table of several people it keeps the ids of the last few messages, and for any
other channel the id of the last. It keeps nothing about a message's content or author.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import discord

from cogs.discord_internals import EPHEMERAL_FLAG, set_last_message_id
from rules.games.registry import GameName
from rules.table.state import Table
from rules.table.transition import Transition

REPOST_MESSAGE_THRESHOLD = 3

_TABLE_CUSTOM_ID_PREFIXES = tuple(f"{game}:" for game in GameName)


@dataclass(slots=True)
class _ChannelActivity:
    last_untracked_id: int
    """The newest message from before the tracking began. How many preceded it is unknown."""
    recent_ids: deque[int] = field(default_factory=lambda: deque(maxlen=REPOST_MESSAGE_THRESHOLD))
    message_ids_by_table: dict[int, tuple[int | None, int | None]] = field(default_factory=dict)
    """Each table's own message and its standalone notification."""


class ChannelActivityTracker:
    def __init__(self, bot: discord.Client) -> None:
        self._bot = bot
        self._channels: dict[int, _ChannelActivity] = {}
        self._channel_ids_by_table: dict[int, int] = {}

    def record_message(self, payload: Any) -> None:
        """`payload` is the gateway's raw event, which is cheaper than a `discord.Message`."""
        message_id, channel_id = int(payload["id"]), int(payload["channel_id"])
        if payload.get("flags", 0) & EPHEMERAL_FLAG:
            return
        if channel_id in self._channels and not self._is_table_message(payload):
            self._channels[channel_id].recent_ids.append(message_id)
        if channel := self._get_cached_channel(int(payload.get("guild_id", 0)), channel_id):
            set_last_message_id(channel, message_id)

    def handle_transition(self, transition: Transition) -> None:
        for table in transition.tables.values():
            self.track_table(table)

    def track_table(self, table: Table) -> None:
        """Track the channel of `table` for as long as the table could be reposted."""
        messages = table.messages
        can_repost = not table.is_ended and (table.is_in_lobby or table.player_count > 1)
        if not can_repost or self._channel_ids_by_table.get(table.id) != messages.channel_id:
            self._untrack_table(table.id)
        if not can_repost:
            return
        if messages.channel_id not in self._channels:
            channel = self._get_cached_channel(table.guild_id, messages.channel_id)
            last_message_id = getattr(channel, "last_message_id", None)
            self._channels[messages.channel_id] = _ChannelActivity(last_message_id or 0)
        notification = messages.standalone_notification
        message_ids = (messages.message_id, notification.message_id if notification else None)
        self._channels[messages.channel_id].message_ids_by_table[table.id] = message_ids
        self._channel_ids_by_table[table.id] = messages.channel_id

    def should_repost(self, table: Table) -> bool:
        self.track_table(table)
        channel = self._channels.get(table.messages.channel_id)
        message_id = table.messages.message_id
        if channel is None or message_id is None:
            return False
        recent_ids, last_untracked_id = channel.recent_ids, channel.last_untracked_id
        if len(recent_ids) == REPOST_MESSAGE_THRESHOLD and recent_ids[0] > message_id:
            return True
        is_own = any(last_untracked_id in ids for ids in channel.message_ids_by_table.values())
        return last_untracked_id > message_id and not is_own

    def _untrack_table(self, table_id: int) -> None:
        if (channel_id := self._channel_ids_by_table.pop(table_id, None)) is not None:
            del self._channels[channel_id].message_ids_by_table[table_id]
            if not self._channels[channel_id].message_ids_by_table:
                del self._channels[channel_id]

    def _get_cached_channel(self, guild_id: int, channel_id: int) -> Any:
        guild = self._bot.get_guild(guild_id)
        return guild and guild.get_channel_or_thread(channel_id)

    def _is_table_message(self, payload: Any) -> bool:
        """Tables and their notifications are not counted, or two would repost each other."""
        if self._bot.user is None or int(payload["author"]["id"]) != self._bot.user.id:
            return False
        return any(
            (component.get("custom_id") or "").startswith(_TABLE_CUSTOM_ID_PREFIXES)
            for row in payload.get("components", ())
            for component in row.get("components", ())
        )
