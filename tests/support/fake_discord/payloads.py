"""Builders for Discord's JSON payloads, at a realistic size."""

import time
from itertools import count

import discord

from tests.support.fake_discord import channel_kinds

TOKEN = "fake.bot-token.for-tests"
APPLICATION_ID = 900_000_000_000_000_001
EPHEMERAL = 64
TIMESTAMP = "2025-01-01T12:00:00+00:00"
ALL_PERMISSIONS = discord.Permissions.all().value
DEFAULT_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
).value
EXTERNAL_APP_PERMISSIONS = discord.Permissions(
    embed_links=True, attach_files=True, mention_everyone=True
).value
"""The `app_permissions` in a DM, or in a guild that has not installed the app."""

_serial = count()
_wall_clock_offset = time.time() - time.monotonic()


def generate_snowflake():
    """Return a strictly increasing id that encodes the current time."""
    milliseconds = int(1000 * (_wall_clock_offset + time.monotonic())) - discord.utils.DISCORD_EPOCH
    return (milliseconds << 22) + next(_serial) % 2**22


def get_guild_id(number):
    """Return the id of guild `number`. Consecutive numbers map to consecutive shards."""
    return (200_000_000_000 + number) << 22


def get_default_channel_id(guild_id):
    return guild_id + 1


def build_user(user_id, name):
    return {
        "id": str(user_id),
        "username": f"user{user_id}",
        "global_name": name,
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == APPLICATION_ID,
    }


BOT_USER = build_user(APPLICATION_ID, "Wirtshaus")
APPLICATION = {
    "id": str(APPLICATION_ID),
    "name": "Wirtshaus",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": build_user(1, "Operator"),
    "verify_key": "",
    "flags": 0,
}


def build_application(user_install):
    """Return the application, with the install types enabled in the developer portal."""
    kinds = [channel_kinds.SERVER_INSTALL, *[channel_kinds.USER_INSTALL] * user_install]
    return APPLICATION | {"integration_types_config": {str(kind): {} for kind in kinds}}


def build_member(user, permissions=DEFAULT_PERMISSIONS):
    return {
        "user": user,
        "roles": [],
        "joined_at": TIMESTAMP,
        "flags": 0,
        "permissions": str(permissions),
    }


def build_channel(channel_id, guild_id, bot_overwrites=None, last_message_id=None):
    """Return a text channel. `bot_overwrites` maps permission names to True or False."""
    overwrites = []
    if bot_overwrites:
        allow, deny = discord.PermissionOverwrite(**bot_overwrites).pair()
        target = {"id": str(APPLICATION_ID), "type": 1}
        overwrites.append(target | {"allow": str(allow.value), "deny": str(deny.value)})
    return {
        "id": str(channel_id),
        "guild_id": str(guild_id),
        "type": channel_kinds.TEXT_CHANNEL,
        "name": "stammtisch",
        "position": 0,
        "permission_overwrites": overwrites,
        "last_message_id": last_message_id and str(last_message_id),
    }


def build_thread(thread):
    payload = {
        "id": str(thread.id),
        "type": thread.kind.channel_type,
        "guild_id": str(thread.guild_id),
        "parent_id": str(thread.parent.id),
        "owner_id": str(thread.owner_id),
        "name": thread.name,
        "message_count": 0,
        "member_count": len(thread.member_ids),
        "last_message_id": thread.last_message_id and str(thread.last_message_id),
        "thread_metadata": {
            "archived": thread.is_archived,
            "locked": thread.is_locked,
            "auto_archive_duration": thread.auto_archive_minutes,
            "archive_timestamp": TIMESTAMP,
        },
    }
    if APPLICATION_ID in thread.member_ids:
        payload["member"] = {"join_timestamp": TIMESTAMP, "flags": 0}
    return payload


def build_guild(guild_id):
    """Return a guild with ten channels and five roles."""
    roles = [
        {"id": str(guild_id + n), "name": "role", "permissions": str(DEFAULT_PERMISSIONS)}
        for n in (0, 11, 12, 13, 14)
    ]
    return {
        "id": str(guild_id),
        "name": "Server",
        "unavailable": False,
        "owner_id": "1",
        "member_count": 50,
        "roles": roles,
        "system_channel_id": str(get_default_channel_id(guild_id)),
        "channels": [
            build_channel(get_default_channel_id(guild_id) + n, guild_id) for n in range(10)
        ],
        "members": [build_member(BOT_USER)],
    }


def build_message(message):
    return {
        "id": str(message.id),
        "channel_id": str(message.channel_id),
        "type": 0,
        "author": build_user(message.author.id, message.author.name)
        if message.author
        else BOT_USER,
        "timestamp": TIMESTAMP,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "flags": EPHEMERAL if message.ephemeral_recipient else 0,
        "content": message.snapshot.content,
        "embeds": message.snapshot.embeds,
        "components": message.snapshot.rows,
    }


def build_message_event(message, guild_id):
    """Return a message event. Members' content is blank without the privileged intent."""
    payload = build_message(message) | ({"content": ""} if message.author else {})
    if guild_id:
        author = {"roles": [], "joined_at": TIMESTAMP, "flags": 0}
        payload |= {"guild_id": str(guild_id), "member": author}
    return payload


def build_interaction(interaction, kind, data):
    sender, channel_kind = interaction.member, interaction.member.channel.kind
    user = build_user(sender.id, sender.name)
    is_guild_install = channel_kind.install == channel_kinds.SERVER_INSTALL
    owner = (sender.guild_id or 0) if is_guild_install else sender.id
    payload = {
        "id": str(interaction.id),
        "application_id": str(APPLICATION_ID),
        "type": kind,
        "token": interaction.token,
        "version": 1,
        "data": data,
        "channel_id": str(sender.channel_id),
        "channel": sender.channel.to_payload(),
        "locale": sender.locale,
        "app_permissions": str(sender.channel.bot_permissions.value),
        "attachment_size_limit": 10 * 2**20,
        "context": channel_kind.context,
        "authorizing_integration_owners": {str(channel_kind.install): str(owner)},
    }
    if sender.guild_id:
        payload["guild_id"], payload["guild_locale"] = str(sender.guild_id), "en-US"
        payload["member"] = build_member(user, sender.permissions)
    else:
        payload["user"] = user
    return (
        payload | {"message": build_message(interaction.source_message)}
        if interaction.source_message
        else payload
    )
