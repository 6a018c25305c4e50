"""The guilds, channels and threads of the fake Discord server, and the bot's access to them."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from discord import Permissions

from tests.support.fake_discord import channel_kinds, payloads
from tests.support.fake_discord.errors import ApiError


@dataclass(eq=False)
class Channel:
    id: int
    guild_id: int | None
    kind: channel_kinds.ChannelKind = channel_kinds.SERVER
    last_message_id: int | None = None
    is_deleted: bool = False
    permission_overwrites: dict = field(default_factory=dict)
    """For the bot, by the flag names of `discord.Permissions`."""
    blocked_keywords: tuple = ()
    """AutoMod rejects a public message or edit that contains one of these."""

    @property
    def bot_permissions(self):
        if self.kind.install == channel_kinds.USER_INSTALL or not self.guild_id:
            return Permissions(payloads.EXTERNAL_APP_PERMISSIONS)
        return Permissions(payloads.DEFAULT_PERMISSIONS, **self.permission_overwrites)

    @property
    def is_visible_to_bot(self):
        can_view = not self.guild_id or self.bot_permissions.view_channel
        return self.kind.has_bot_access and can_view

    def require_permissions(self, *names):
        """Raise 50013 unless the bot has the permissions `names`. A DM requires none."""
        if self.guild_id and not all(getattr(self.bot_permissions, name) for name in names):
            raise ApiError(403, 50013, "Missing Permissions")

    def to_payload(self):
        if not self.guild_id:
            return {"id": str(self.id), "type": self.kind.channel_type, "recipients": []}
        return payloads.build_channel(
            self.id, self.guild_id, self.permission_overwrites, self.last_message_id
        )


@dataclass(eq=False, kw_only=True)
class Thread(Channel):
    parent: Channel
    name: str
    owner_id: int
    auto_archive_minutes: int = 1440
    idle_seconds: float = 0
    """The simulated time since the last post. Clicks and edits do not reset it."""
    is_archived: bool = False
    is_locked: bool = False
    member_ids: set = field(default_factory=set)

    @property
    def bot_permissions(self):
        return self.parent.bot_permissions

    def to_payload(self):
        return payloads.build_thread(self)


class ChannelRegistry:
    """Each change also dispatches the gateway event that Discord would send."""

    def __init__(self, gateway):
        self.gateway = gateway
        self.max_active_threads = 1000
        self._by_id = {}
        self._by_guild_id = defaultdict(list)

    def __getitem__(self, channel_id):
        return self._by_id[channel_id]

    def add_channel(self, channel):
        """Register `channel`, unless its id is registered already."""
        if self._by_id.setdefault(channel.id, channel) is channel:
            self._by_guild_id[channel.guild_id].append(channel)

    def get_threads(self, guild_id):
        """Return the threads of `guild_id`, including archived but not deleted ones."""
        channels = self._by_guild_id.get(guild_id, ())
        return [item for item in channels if isinstance(item, Thread) and not item.is_deleted]

    def get_default_channel(self, guild_id):
        channel_id = payloads.get_default_channel_id(guild_id)
        self.add_channel(Channel(channel_id, guild_id))
        return self[channel_id]

    def require_access(self, channel_id):
        """Return the channel `channel_id`, or raise `ApiError` if the bot cannot access it."""
        channel = self._by_id.get(int(channel_id))
        if channel is None or channel.is_deleted:
            raise ApiError(404, 10003, "Unknown Channel")
        if channel.guild_id in self.gateway.unavailable_guild_ids:
            raise ApiError(503, 0, "Service Unavailable")
        is_member = not channel.guild_id or channel.guild_id in self.gateway.guild_ids
        if not (is_member and channel.is_visible_to_bot):
            raise ApiError(403, 50001, "Missing Access")
        return channel

    def set_bot_permissions(self, channel, **permissions):
        """Grant (True) or deny (False) `permissions` in `channel`. Its threads inherit them."""
        channel.permission_overwrites |= permissions
        self._dispatch_event("CHANNEL_UPDATE", channel)

    def set_forced_ephemeral(self, channel, is_forced):
        channel.kind = replace(channel.kind, forces_ephemeral=is_forced)

    def create_thread(self, parent, name="Thread", is_private=False, owner_id=1, **attributes):
        """Create a thread in `parent`. The bot is in a private one only if it is `owner_id`."""
        kind = channel_kinds.ChannelKind(
            channel_kinds.PRIVATE_THREAD if is_private else channel_kinds.PUBLIC_THREAD,
            has_bot_access=not is_private or owner_id == payloads.APPLICATION_ID,
        )
        attributes = {"id": payloads.generate_snowflake(), "member_ids": {owner_id}} | attributes
        thread = Thread(
            guild_id=parent.guild_id,
            kind=kind,
            parent=parent,
            name=name,
            owner_id=owner_id,
            **attributes,
        )
        self.add_channel(thread)
        self._dispatch_event("THREAD_CREATE", thread, newly_created=True)
        return thread

    def add_bot_to_thread(self, thread):
        thread.kind = replace(thread.kind, has_bot_access=True)
        thread.member_ids.add(payloads.APPLICATION_ID)
        self._dispatch_event("THREAD_CREATE", thread)

    def update_thread(self, thread, **attributes):
        """Set `attributes` of `thread`, such as `is_archived`. This restarts its idle time."""
        vars(thread).update(attributes, idle_seconds=0)
        self._dispatch_event("THREAD_UPDATE", thread)

    def delete_channel(self, channel):
        """Delete a thread, or a channel with its threads."""
        threads = [item for item in self.get_threads(channel.guild_id) if item.parent is channel]
        for deleted in (channel, *threads):
            deleted.is_deleted = True
        event = "THREAD_DELETE" if isinstance(channel, Thread) else "CHANNEL_DELETE"
        self._dispatch_event(event, channel)

    def record_post(self, channel, message_id):
        """Record a public message in `channel`, which reopens an archived thread."""
        channel.last_message_id = message_id
        if isinstance(channel, Thread):
            channel.idle_seconds = 0
            if channel.is_archived:
                self.update_thread(channel, is_archived=False)

    def advance_time(self, seconds):
        for thread in self._by_id.values():
            if isinstance(thread, Thread) and not thread.is_archived and not thread.is_deleted:
                thread.idle_seconds += seconds
                if thread.idle_seconds >= 60 * thread.auto_archive_minutes:
                    self.update_thread(thread, is_archived=True)

    def build_guild(self, guild_id):
        """Return the GUILD_CREATE payload of `guild_id`, with its current channels and threads."""
        guild = payloads.build_guild(guild_id)
        channels = {int(payload["id"]): payload for payload in guild["channels"]}
        for channel in self._by_guild_id.get(guild_id, ()):
            if channel.is_deleted:
                channels.pop(channel.id, None)
            elif not isinstance(channel, Thread):
                channels[channel.id] = channel.to_payload()
        threads = [
            thread.to_payload()
            for thread in self.get_threads(guild_id)
            if thread.is_visible_to_bot and not thread.is_archived
        ]
        return guild | {"channels": list(channels.values()), "threads": threads}

    def _dispatch_event(self, event, channel, **fields):
        if channel.kind.has_bot_access:
            self.gateway.dispatch_event(channel.guild_id, event, channel.to_payload() | fields)
