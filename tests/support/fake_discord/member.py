"""A simulated user who runs commands and clicks components."""

import asyncio
from dataclasses import dataclass, field, replace

from tests.support.fake_discord import channel_kinds, limits, payloads
from tests.support.fake_discord.model import Interaction
from tests.support.polling import WAIT_TIMEOUT_SECONDS

COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4


@dataclass
class Member:
    """Each action is dispatched immediately and returns an awaitable `Interaction`."""

    discord: object = field(repr=False)
    name: str
    guild_id: int | None
    channel_id: int
    locale: str = "en-US"
    permissions: int = payloads.DEFAULT_PERMISSIONS
    id: int = field(default_factory=payloads.generate_snowflake)

    @property
    def channel(self):
        return self.discord.channels[self.channel_id]

    def enter_channel(self, channel):
        """Return the same user as a member in `channel`, which may be a thread."""
        return replace(self, guild_id=channel.guild_id, channel_id=channel.id)

    def find_latest_message(self, predicate):
        """Return the latest message visible to this member whose snapshot satisfies `predicate`."""
        for message in reversed(self.discord.rest.messages_by_channel[self.channel_id]):
            is_visible = not message.is_deleted and (
                not message.ephemeral_recipient or message.ephemeral_recipient is self
            )
            if is_visible and predicate(message.snapshot):
                return message
        return None

    async def wait_for_messages(self, condition, timeout_seconds=WAIT_TIMEOUT_SECONDS):
        """Return the first truthy `condition()`, evaluated whenever a channel message changes."""
        async with asyncio.timeout(timeout_seconds):
            while not (value := condition()):
                await self.discord.rest.change_events[self.channel_id].wait()
        return value

    def post_message(self, text="Prost!"):
        return self.discord.rest.post_member_message(self, text)

    def run_command(self, name, /, **options):
        return self._send_interaction(COMMAND, self._build_command_data(name, options))

    def request_autocomplete(self, name, /, **option):
        data = self._build_command_data(name, option)
        data["options"][0]["focused"] = True
        return self._send_interaction(AUTOCOMPLETE, data)

    def click_button(self, target, action):
        """Click `action` on `target`, which is a message or an earlier snapshot of one."""
        return self.send_custom_id(target, target.snapshot.get_custom_id(action))

    def send_custom_id(self, target, custom_id, values=None):
        """Send a button click with `custom_id`, or a select interaction if `values` is given."""
        assert target.message.ephemeral_recipient in (None, self), (
            "The ephemeral message has another recipient."
        )
        data = {"custom_id": custom_id, "component_type": 2}
        if values is not None:
            data |= {"component_type": 3, "values": values}
        return self._send_interaction(COMPONENT, data, target.message)

    def select_users(self, target, action, *members):
        """Select `members` in the user select `action` of `target`."""
        data = {
            "custom_id": target.snapshot.buttons[action]["custom_id"],
            "component_type": limits.USER_SELECT,
            "values": [str(member.id) for member in members],
            "resolved": self._build_resolved_data(members),
        }
        return self._send_interaction(COMPONENT, data, target.message)

    def is_command_available(self, name):
        """Return whether Discord lists the command `name` in this member's channel."""
        command = self.discord.rest.commands[name]
        contexts = command.get("contexts") or [channel_kinds.IN_SERVER, channel_kinds.IN_BOT_DM]
        installs = command.get("integration_types") or [channel_kinds.SERVER_INSTALL]
        return self.channel.kind.context in contexts and self.channel.kind.install in installs

    def _build_command_data(self, name, options):
        assert self.is_command_available(name), f"Discord does not offer /{name} here."
        command = self.discord.rest.commands[name]
        types = {option["name"]: option["type"] for option in command.get("options", ())}
        option_payloads = [
            {"name": option, "type": types[option], "value": _serialize_option(value)}
            for option, value in options.items()
        ]
        resolved = self._build_resolved_data(
            [member for member in options.values() if isinstance(member, Member)]
        )
        return {
            "id": command["id"],
            "name": name,
            "type": 1,
            "options": option_payloads,
            "resolved": resolved,
        }

    def _build_resolved_data(self, members):
        users = {str(member.id): payloads.build_user(member.id, member.name) for member in members}
        if not self.guild_id:
            return {"users": users}
        return {
            "users": users,
            "members": {id_: payloads.build_member(users[id_]) for id_ in users},
        }

    def _send_interaction(self, kind, data, source_message=None):
        interaction = Interaction(self, source_message)
        self.discord.rest.interactions[interaction.token] = interaction
        payload = payloads.build_interaction(interaction, kind, data)
        self.discord.gateway.dispatch_event(self.guild_id, "INTERACTION_CREATE", payload)
        return interaction


def _serialize_option(value):
    return str(value.id) if isinstance(value, Member) else value
