"""The REST route handlers of the fake Discord server."""

import asyncio
import time
from collections import defaultdict
from typing import NamedTuple

from tests.support.fake_discord import channel_kinds, limits, payloads
from tests.support.fake_discord.channels import Thread
from tests.support.fake_discord.errors import ApiError, InvalidEmojiError
from tests.support.fake_discord.model import Message

MAX_USER_INSTALL_FOLLOW_UPS = 5
NEW_MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, SUGGESTIONS = 4, 5, 6, 7, 8

_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
_CHANNEL = "/channels/{channel_id}/messages"
ROUTES = {
    "create_response": ("POST", "/interactions/{interaction_id}/{interaction_token}/callback"),
    "create_follow_up": ("POST", _WEBHOOK),
    "edit_response": ("PATCH", _WEBHOOK + "/messages/{message_id}"),
    "delete_response": ("DELETE", _WEBHOOK + "/messages/{message_id}"),
    "create_message": ("POST", _CHANNEL),
    "list_messages": ("GET", _CHANNEL),
    "edit_message": ("PATCH", _CHANNEL + "/{message_id}"),
    "delete_message": ("DELETE", _CHANNEL + "/{message_id}"),
    "get_current_user": ("GET", "/users/@me"),
    "get_application": ("GET", "/oauth2/applications/@me"),
    "get_gateway": ("GET", "/gateway/bot"),
    "register_commands": ("PUT", "/applications/{application_id}/commands"),
    "list_emojis": ("GET", "/applications/{application_id}/emojis"),
    "add_emoji": ("POST", "/applications/{application_id}/emojis"),
    "delete_emoji": ("DELETE", "/applications/{application_id}/emojis/{emoji_id}"),
}
"""The HTTP method and path, by the name of the handler in `RestApi`."""


class ApiRequest(NamedTuple):
    route: str
    path: dict
    body: dict | list | None
    files: dict
    query: dict

    @property
    def token(self):
        return self.path.get("interaction_token") or self.path.get("webhook_token")

    def validate_limits(self):
        match self.route:
            case "register_commands":
                return limits.validate_commands(self.body)
            case "add_emoji":
                return limits.validate_emoji(self.body)
            case "create_response":
                return limits.validate_message(self.body.get("data") or {})
        return limits.validate_message(self.body)


class RestApi:
    def __init__(self, gateway, channels, emoji_names, records_history, user_install):
        self.gateway, self.channels = gateway, channels
        self.records_history = records_history
        self.interactions = {}
        self.messages = {}
        self.messages_by_channel = defaultdict(list)
        """By channel id: all messages, including ephemeral and deleted ones."""
        self.change_events = defaultdict(asyncio.Event)
        """By channel id: set when a message is created, edited or deleted."""
        self.commands = {}
        self.emojis = {name: payloads.generate_snowflake() for name in emoji_names}
        self.rejected_emoji_ids = set()
        self.user_install = user_install
        self._by_nonce = {}

    def get_public_messages(self, channel_id):
        """Return the public messages that exist in `channel_id`, oldest first."""
        messages = self.messages_by_channel[channel_id]
        return [item for item in messages if not item.is_deleted and not item.ephemeral_recipient]

    def post_member_message(self, member, text):
        message = Message(member.channel_id, author=member)
        self._store_message(message)
        message.apply_edit({"content": text})
        self._dispatch_message_event("MESSAGE_CREATE", message)
        return message

    def get_current_user(self, request):
        return payloads.BOT_USER

    def get_application(self, request):
        return payloads.build_application(self.user_install)

    def get_gateway(self, request):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        gateway = self.gateway
        return {"url": gateway.url, "shards": gateway.shards, "session_start_limit": limit}

    def register_commands(self, request):
        integration_types = {
            kind for item in request.body for kind in item.get("integration_types") or ()
        }
        if channel_kinds.USER_INSTALL in integration_types and not self.user_install:
            raise ApiError(400, 50035, "Invalid Form Body: integration type 1 is not enabled")
        ids = {
            "id": str(payloads.generate_snowflake()),
            "application_id": str(payloads.APPLICATION_ID),
        }
        self.commands = {command["name"]: command | ids for command in request.body}
        return list(self.commands.values())

    def list_emojis(self, request):
        return {"items": [{"id": str(id_), "name": name} for name, id_ in self.emojis.items()]}

    def add_emoji(self, request):
        name = request.body["name"]
        if name in self.emojis:
            raise ApiError(400, 50035, "Invalid Form Body: duplicate emoji name")
        self.emojis[name] = payloads.generate_snowflake()
        return {"id": str(self.emojis[name]), "name": name}

    def delete_emoji(self, request):
        emoji_id = int(request.path["emoji_id"])
        self.emojis = {name: id_ for name, id_ in self.emojis.items() if id_ != emoji_id}
        self.rejected_emoji_ids.add(emoji_id)

    def create_response(self, request):
        interaction = self.interactions[request.token]
        if interaction.acknowledgement_seconds is not None:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        if interaction.has_failed:
            raise ApiError(404, 10062, "Unknown interaction")
        age = time.monotonic() - interaction.sent_at
        kind, body = request.body["type"], request.body.get("data") or {}
        if kind == SUGGESTIONS:
            interaction.acknowledgement_seconds, interaction.suggestions = age, body["choices"]
            interaction.responded.set()
            return {"interaction": {"id": str(interaction.id), "type": 4}}
        is_new = kind in (NEW_MESSAGE, THINKING)
        message = (
            _build_response_message(interaction, body) if is_new else interaction.source_message
        )
        if kind in (NEW_MESSAGE, UPDATE):
            self._apply_body(message, body, request.files, is_new)
            interaction.record_response(message)
        elif is_new:
            message.is_loading = True
            self._store_message(message)
            self._dispatch_message_event("MESSAGE_CREATE", message)
        interaction.acknowledgement_seconds, interaction.original = age, message
        if request.query.get("with_response") not in ("1", "true"):
            return None
        resource = {"type": kind}
        if kind != DEFERRED_UPDATE:
            resource["message"] = payloads.build_message(message)
        interaction_data = {
            "id": str(interaction.id),
            "type": 3,
            "response_message_id": str(message.id),
            "response_message_loading": message.is_loading,
            "response_message_ephemeral": bool(message.ephemeral_recipient),
        }
        return {"interaction": interaction_data, "resource": resource}

    def create_follow_up(self, request):
        """The first follow-up replaces a loading message and inherits its visibility."""
        interaction = self._get_acknowledged_interaction(request)
        interaction.follow_up_count += 1
        is_user_install = interaction.member.channel.kind.install == channel_kinds.USER_INSTALL
        if is_user_install and interaction.follow_up_count > MAX_USER_INSTALL_FOLLOW_UPS:
            raise ApiError(400, 40094, "This interaction has hit the maximum number of follow ups")
        replaces = interaction.original.is_loading
        message = (
            interaction.original if replaces else _build_response_message(interaction, request.body)
        )
        self._apply_body(message, request.body, request.files, is_new=not replaces)
        interaction.record_response(message)
        return payloads.build_message(message)

    def edit_response(self, request):
        message = self._get_response_message(request)
        self._apply_body(message, request.body, request.files)
        self.interactions[request.token].record_response(message)
        return payloads.build_message(message)

    def delete_response(self, request):
        self._mark_deleted(self._get_response_message(request))

    def create_message(self, request):
        channel = self.channels.require_access(request.path["channel_id"])
        is_thread = isinstance(channel, Thread)
        channel.require_permissions("send_messages_in_threads" if is_thread else "send_messages")
        if request.body.get("embeds"):
            channel.require_permissions("embed_links")
        if request.files:
            channel.require_permissions("attach_files")
        nonce = request.body.get("nonce")
        if request.body.get("enforce_nonce") and nonce in self._by_nonce:
            return payloads.build_message(_require_message(self._by_nonce[nonce]))
        message = Message(channel.id)
        self._apply_body(message, request.body, request.files, is_new=True)
        if nonce:
            self._by_nonce[nonce] = message
        return payloads.build_message(message)

    def list_messages(self, request):
        """Return the oldest `limit` messages after the id `after`, newest first."""
        channel = self.channels.require_access(request.path["channel_id"])
        if channel.guild_id and not channel.bot_permissions.read_message_history:
            return []
        after_id, limit = int(request.query["after"]), int(request.query["limit"])
        messages = [item for item in self.get_public_messages(channel.id) if item.id > after_id]
        return [payloads.build_message(message) for message in reversed(messages[:limit])]

    def edit_message(self, request):
        message = self._get_channel_message(request)
        self._apply_body(message, request.body, request.files)
        return payloads.build_message(message)

    def delete_message(self, request):
        self._mark_deleted(self._get_channel_message(request))

    def _check_emojis(self, body):
        if not self.rejected_emoji_ids:
            return
        for row_index, row in enumerate(body.get("components") or ()):
            for column_index, button in enumerate(row["components"]):
                if int(button.get("emoji", {}).get("id") or 0) in self.rejected_emoji_ids:
                    raise InvalidEmojiError(row_index, column_index)

    def _dispatch_message_event(self, event, message):
        """Wake waiters and dispatch `event`. A bot also receives events for its own messages."""
        if change_event := self.change_events.pop(message.channel_id, None):
            change_event.set()
        channel = self.channels[message.channel_id]
        is_visible = channel.is_visible_to_bot and not message.ephemeral_recipient
        if is_visible and self.gateway.has_message_intent(channel.guild_id):
            payload = payloads.build_message_event(message, channel.guild_id)
            self.gateway.dispatch_event(channel.guild_id, event, payload)

    def _mark_deleted(self, message):
        message.is_deleted = True
        self._dispatch_message_event("MESSAGE_DELETE", message)

    def _apply_body(self, message, body, files, is_new=False):
        channel = self.channels[message.channel_id]
        if channel.is_deleted:
            raise ApiError(404, 10003, "Unknown Channel")
        _require_message(message)
        self._check_emojis(body)
        if not message.ephemeral_recipient:
            self._check_public_message(channel, body, is_new)
        if is_new:
            self._store_message(message)
        message.apply_edit(body)
        message.files = files
        if not (message.snapshot.content or message.snapshot.embeds or files):
            raise ApiError(400, 50006, "Cannot send an empty message")
        if is_new:
            allowed = body.get("allowed_mentions", {}).get("users", ())
            message.mentioned_user_ids = [
                int(id_) for id_ in allowed if f"<@{id_}>" in message.snapshot.content
            ]
        if self.records_history:
            message.history.append(message.snapshot)
        self._dispatch_message_event("MESSAGE_CREATE" if is_new else "MESSAGE_UPDATE", message)

    def _check_public_message(self, channel, body, is_new):
        if isinstance(channel, Thread) and is_new and channel.is_locked:
            raise ApiError(403, 160005, "Thread is locked")
        if isinstance(channel, Thread) and not is_new and channel.is_archived:
            raise ApiError(400, 50083, "Thread is archived")
        for keyword in channel.blocked_keywords:
            if keyword in str([body.get("content"), body.get("embeds")]):
                raise ApiError(400, 200000, "Message was blocked by automatic moderation")

    def _store_message(self, message):
        self.messages[message.id] = message
        self.messages_by_channel[message.channel_id].append(message)
        if not message.ephemeral_recipient:
            self.channels.record_post(self.channels[message.channel_id], message.id)

    def _get_acknowledged_interaction(self, request):
        interaction = self.interactions[request.token]
        if interaction.original is None:
            raise ApiError(404, 10015, "Unknown Webhook")
        if time.monotonic() > interaction.token_expires_at:
            raise ApiError(401, 50027, "Invalid Webhook Token")
        return interaction

    def _get_response_message(self, request):
        interaction = self._get_acknowledged_interaction(request)
        message_id = request.path["message_id"]
        if message_id == "@original":
            return _require_message(interaction.original)
        return _require_message(interaction.messages_by_id.get(int(message_id)))

    def _get_channel_message(self, request):
        channel_id = self.channels.require_access(request.path["channel_id"]).id
        message = _require_message(self.messages.get(int(request.path["message_id"])))
        is_in_channel = not message.ephemeral_recipient and message.channel_id == channel_id
        return _require_message(message if is_in_channel else None)


def _build_response_message(interaction, body):
    member = interaction.member
    is_ephemeral = member.channel.kind.forces_ephemeral or body.get("flags", 0) & payloads.EPHEMERAL
    return Message(member.channel_id, member if is_ephemeral else None)


def _require_message(message):
    if message is None or message.is_deleted:
        raise ApiError(404, 10008, "Unknown Message")
    return message
