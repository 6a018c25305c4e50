"""The kinds of channel in which a command can be used, and the bot's access to each."""

from dataclasses import dataclass

TEXT_CHANNEL, DM, GROUP_DM, PUBLIC_THREAD, PRIVATE_THREAD = 0, 1, 3, 11, 12
IN_SERVER, IN_BOT_DM, IN_PRIVATE_CHANNEL = 0, 1, 2
SERVER_INSTALL, USER_INSTALL = 0, 1


@dataclass(frozen=True)
class ChannelKind:
    channel_type: int = TEXT_CHANNEL
    context: int = IN_SERVER
    install: int = SERVER_INSTALL
    has_bot_access: bool = True
    """If false, the channel routes fail with 50001 and no message events are dispatched."""
    forces_ephemeral: bool = False
    """Every response is ephemeral, as when the Use External Apps permission is off."""


SERVER = ChannelKind()
CHANNEL_KINDS = {
    "server without the bot": ChannelKind(has_bot_access=False),
    "server by user install": ChannelKind(install=USER_INSTALL, has_bot_access=False),
    "server without external apps": ChannelKind(
        install=USER_INSTALL, has_bot_access=False, forces_ephemeral=True
    ),
    "private thread": ChannelKind(PRIVATE_THREAD),
    "private thread without the bot": ChannelKind(PRIVATE_THREAD, has_bot_access=False),
    "DM with the bot": ChannelKind(DM, IN_BOT_DM),
    "DM between friends": ChannelKind(DM, IN_PRIVATE_CHANNEL, USER_INSTALL, has_bot_access=False),
    "group DM": ChannelKind(GROUP_DM, IN_PRIVATE_CHANNEL, USER_INSTALL, has_bot_access=False),
}
