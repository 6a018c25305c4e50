"""Every use of a private or undocumented part of discord.py.

Review this module when upgrading discord.py. Each use has a test, most of them in
tests/integration/common/test_discord_internals.py.
"""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import aiohttp
import discord
from discord import app_commands
from discord.http import Route, handle_message_parameters
from discord.webhook.async_ import async_context, interaction_message_response_params

_ACTION_ROW_TYPE: int = discord.ComponentType.action_row.value
_MESSAGE_UPDATE_TYPE: int = discord.InteractionResponseType.message_update.value

INVALID_FORM_BODY = 50035

EPHEMERAL_FLAG: int = discord.MessageFlags.ephemeral.flag
"""The bit in the `flags` of a raw message payload."""


class SourceMessage(NamedTuple):
    """The message whose component a user has clicked."""

    id: int
    is_ephemeral: bool
    custom_ids: list[str]

    @classmethod
    def from_payload(cls, payload: Any) -> Self:
        custom_ids = [
            component.get("custom_id", "")
            for row in payload.get("components", ())
            for component in row.get("components", ())
        ]
        return cls(int(payload["id"]), bool(payload.get("flags", 0) & EPHEMERAL_FLAG), custom_ids)


class RowsView:
    """Sends `rows` of plain component dicts, with as much of `ui.View` as sending uses.

    It is always finished, which keeps it out of discord.py's view store: the router handles clicks.
    """

    __discord_ui_view__ = True
    timeout = None

    def __init__(self, rows: Sequence[Sequence[Mapping[str, Any]]]) -> None:
        self._rows = rows

    def to_components(self) -> list[dict[str, Any]]:
        return [{"type": _ACTION_ROW_TYPE, "components": row} for row in self._rows]

    def has_components_v2(self) -> bool:
        return False

    def is_finished(self) -> bool:
        return True

    def is_dispatchable(self) -> bool:
        return False


def disable_voice_warnings() -> None:
    """Suppress the warnings about missing voice libraries. Call this before creating a client."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def replace_message_parser(client: discord.Client, parser: Callable[[Any], None]) -> None:
    """Pass the raw payload of each `MESSAGE_CREATE` event to `parser` only.

    The default parser builds a `Message` for every message in every guild and searches it for
    text commands; docs/performance.md has the cost.
    """
    client._connection.parsers["MESSAGE_CREATE"] = parser


def ignore_message_edits(client: discord.Client) -> None:
    """Drop `MESSAGE_UPDATE` events. Every click causes one, and parsing it costs 4 % of the CPU."""
    client._connection.parsers["MESSAGE_UPDATE"] = lambda _payload: None


def guard_event_parsers(client: discord.Client, on_error: Callable[[Exception, str], None]) -> None:
    """Pass an exception in any gateway event's parser to `on_error`, with the event's name.

    discord.py would close the client instead. Call this after replacing any parser.
    """

    def parse_event(event_name: str, parser: Callable[[Any], None], payload: Any) -> None:
        try:
            parser(payload)
        except Exception as error:
            on_error(error, event_name)

    parsers = client._connection.parsers
    for event_name, parser in parsers.items():
        parsers[event_name] = partial(parse_event, event_name, parser)


def ignore_undelivered_suggestions() -> None:
    """Drop the traceback that discord.py logs if an autocomplete response does not arrive.

    No error handler is called for it. It is routine: the next keystroke requests new suggestions.
    """
    logging.getLogger(app_commands.tree.__name__).addFilter(_should_log_record)


def _should_log_record(record: logging.LogRecord) -> bool:
    if not record.exc_info or "autocomplete" not in str(record.msg):
        return True
    error = record.exc_info[1]
    if isinstance(error, discord.HTTPException):
        return error.code == INVALID_FORM_BODY
    return not isinstance(error, aiohttp.ClientError | OSError)


def set_last_message_id(channel: Any, message_id: int) -> None:
    """Update the cached `channel`, as the default message parser would."""
    channel.last_message_id = message_id


def release_global_rate_limit(client: discord.Client) -> None:
    """Resume the requests that wait for the end of a global rate limit.

    discord.py leaves this to the request that received the 429. If that request is cancelled by
    a timeout, all later requests would wait forever.
    """
    client.http._global_over.set()


def replace_interaction_parser(client: discord.Client) -> None:
    """Parse a clicked message as a `SourceMessage` only. `Interaction.message` is then None.

    The default parser builds a `Message` with all its embeds and buttons for every click.
    """
    parsers = client._connection.parsers
    default_parser = parsers["INTERACTION_CREATE"]

    def parse_interaction(payload: Any) -> None:
        if message := payload.pop("message", None):
            payload["data"]["source_message"] = SourceMessage.from_payload(message)
        default_parser(payload)

    parsers["INTERACTION_CREATE"] = parse_interaction


def pop_source_message(interaction: discord.Interaction) -> SourceMessage | None:
    """Return the clicked message, or None for a command, and remove it from `interaction`.

    An interaction stays in memory for as long as its token is in use.
    """
    data: Any = interaction.data
    message: SourceMessage | None = data.pop("source_message", None)
    return message


def create_untraced_session(client: discord.Client) -> aiohttp.ClientSession:
    """Return a session that shares the connections of the logged-in `client`, but not its trace."""
    return aiohttp.ClientSession(
        connector=client.http.connector, connector_owner=False, cookie_jar=aiohttp.DummyCookieJar()
    )


def set_http_session(interaction: discord.Interaction, session: aiohttp.ClientSession) -> None:
    """Send the response to `interaction`, and its edits and deletion, through `session`."""
    interaction._session = session


async def respond_with_update(interaction: discord.Interaction, **arguments: Any) -> None:
    """Like `interaction.response.edit_message`, but Discord's reply is empty.

    discord.py always sets `with_response`, and then parses the whole edited message.
    """
    parameters = interaction_message_response_params(
        type=_MESSAGE_UPDATE_TYPE,
        previous_allowed_mentions=interaction.client.allowed_mentions,
        **arguments,
    )
    route = Route(
        "POST",
        "/interactions/{webhook_id}/{webhook_token}/callback",
        webhook_id=interaction.id,
        webhook_token=interaction.token,
    )
    await async_context.get().request(
        route,
        interaction._session,
        payload=parameters.payload,
        multipart=parameters.multipart,
        files=parameters.files,
    )


async def edit_original_response(interaction: discord.Interaction, **arguments: Any) -> None:
    """Like `interaction.edit_original_response`, but the edited message is not parsed."""
    with handle_message_parameters(
        previous_allowed_mentions=interaction.client.allowed_mentions, **arguments
    ) as parameters:
        await async_context.get().edit_original_interaction_response(
            interaction.application_id,
            interaction.token,
            session=interaction._session,
            payload=parameters.payload,
            multipart=parameters.multipart,
            files=parameters.files,
        )


def set_command_availability(
    tree: app_commands.CommandTree[Any],
    installs: app_commands.AppInstallationType,
    contexts: app_commands.AppCommandContext,
) -> None:
    """Set the defaults of `tree` after login. They are documented only as constructor arguments."""
    tree.allowed_installs = installs
    tree.allowed_contexts = contexts


def find_stale_guilds(
    client: discord.Client, previous_guilds: Iterable[discord.Guild]
) -> list[discord.Guild]:
    """Return those of `previous_guilds` that a new gateway session no longer lists.

    A sharded client keeps them in its cache, but creates new objects for all other guilds.
    """
    return [guild for guild in previous_guilds if client.get_guild(guild.id) is guild]


async def create_public_thread(
    client: discord.Client, channel_id: int, name: str, auto_archive_minutes: int
) -> int:
    """Return the new thread's id. A server error raises `aiohttp.ClientResponseError`.

    `TextChannel.create_thread` would repeat the request, although it may have created a thread.
    """

    async def raise_for_server_error(response: aiohttp.ClientResponse) -> None:
        if response.status >= 500:
            response.raise_for_status()

    route = discord.http.Route("POST", "/channels/{channel_id}/threads", channel_id=channel_id)
    payload = {
        "name": name,
        "type": discord.ChannelType.public_thread.value,
        "auto_archive_duration": auto_archive_minutes,
    }
    thread = await client.http.request(route, json=payload, raise_for_status=raise_for_server_error)
    return int(thread["id"])
