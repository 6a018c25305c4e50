"""The REST route handlers for threads."""

from tests.support.fake_discord import channel_kinds, payloads
from tests.support.fake_discord.channels import Thread
from tests.support.fake_discord.errors import ApiError

THREAD_ROUTES = {
    "create_thread": ("POST", "/channels/{channel_id}/threads"),
    "create_message_thread": ("POST", "/channels/{channel_id}/messages/{message_id}/threads"),
    "list_active_threads": ("GET", "/guilds/{guild_id}/threads/active"),
    "list_archived_threads": ("GET", "/channels/{channel_id}/threads/archived/public"),
    "get_channel": ("GET", "/channels/{channel_id}"),
    "edit_thread": ("PATCH", "/channels/{channel_id}"),
    "delete_thread": ("DELETE", "/channels/{channel_id}"),
    "add_thread_member": ("PUT", "/channels/{channel_id}/thread-members/{user_id}"),
}
"""The HTTP method and path, by the name of the handler in `ThreadApi`."""
ATTRIBUTES_BY_FIELD = {
    "name": "name",
    "archived": "is_archived",
    "locked": "is_locked",
    "auto_archive_duration": "auto_archive_minutes",
}


class ThreadApi:
    def __init__(self, channels):
        self.channels = channels

    def create_thread(self, request):
        is_private = request.body.get("type") != channel_kinds.PUBLIC_THREAD
        return self._add_thread(request, is_private)

    def create_message_thread(self, request):
        """Create a public thread, which has the id of the message that starts it."""
        return self._add_thread(request, is_private=False, id=int(request.path["message_id"]))

    def list_active_threads(self, request):
        threads = self.channels.get_threads(int(request.path["guild_id"]))
        visible = [item for item in threads if item.is_visible_to_bot and not item.is_archived]
        return {"threads": [thread.to_payload() for thread in visible], "members": []}

    def list_archived_threads(self, request):
        parent = self.channels.require_access(request.path["channel_id"])
        parent.require_permissions("read_message_history")
        threads = self.channels.get_threads(parent.guild_id)
        archived = [item for item in threads if item.parent is parent and item.is_archived]
        payload = {"threads": [thread.to_payload() for thread in archived], "members": []}
        return payload | {"has_more": False}

    def get_channel(self, request):
        return self.channels.require_access(request.path["channel_id"]).to_payload()

    def edit_thread(self, request):
        thread, body = self._get_thread(request), request.body
        if thread.is_locked or body.get("locked") or thread.owner_id != payloads.APPLICATION_ID:
            thread.require_permissions("manage_threads")
        if thread.is_archived and body.get("archived") is not False:
            raise ApiError(400, 50083, "Thread is archived")
        changes = {name: body[key] for key, name in ATTRIBUTES_BY_FIELD.items() if key in body}
        self.channels.update_thread(thread, **changes)
        return thread.to_payload()

    def delete_thread(self, request):
        thread = self._get_thread(request)
        thread.require_permissions("manage_threads")
        self.channels.delete_channel(thread)
        return thread.to_payload()

    def add_thread_member(self, request):
        thread = self._get_thread(request)
        thread.require_permissions("send_messages_in_threads")
        if thread.is_archived:
            raise ApiError(400, 50083, "Thread is archived")
        thread.member_ids.add(int(request.path["user_id"]))

    def _add_thread(self, request, is_private, **attributes):
        parent = self.channels.require_access(request.path["channel_id"])
        if parent.kind.channel_type != channel_kinds.TEXT_CHANNEL:
            raise ApiError(400, 50024, "Cannot execute action on this channel type")
        parent.require_permissions(f"create_{'private' if is_private else 'public'}_threads")
        threads = self.channels.get_threads(parent.guild_id)
        if any(thread.id == attributes.get("id") for thread in threads):
            raise ApiError(400, 160004, "A thread has already been created for this message")
        if sum(not thread.is_archived for thread in threads) >= self.channels.max_active_threads:
            raise ApiError(400, 160006, "Maximum number of active threads reached")
        if minutes := request.body.get("auto_archive_duration"):
            attributes["auto_archive_minutes"] = minutes
        thread = self.channels.create_thread(
            parent, request.body["name"], is_private, payloads.APPLICATION_ID, **attributes
        )
        return thread.to_payload()

    def _get_thread(self, request):
        channel = self.channels.require_access(request.path["channel_id"])
        if not isinstance(channel, Thread):
            raise ApiError(403, 50013, "Missing Permissions")
        return channel
