"""SimCord's preview page, adapted for interactive play.

This module uses SimCord's private API, which is why its version is pinned.
"""

import asyncio
import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, Self

import discord
import simcord
from simcord.backend.cdn import CDN_BASE
from simcord.preview import Preview, _action_plans, _component_projection, _media, _server

from cogs.ui import dice_images
from cogs.ui.dice_emojis import DiceEmojis
from cogs.ui.language import LANGUAGES, load_translations

STYLE = ".channel-composer { grid-template-columns: minmax(0, 1fr); }"
"""Prevents a long command description from pushing the Send button off a phone's screen."""


class PreviewPage(Preview):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._server = _StylingServer(self, options["port"])
        self._action_lock = asyncio.Lock()

    async def __aenter__(self) -> Self:
        await super().__aenter__()
        return self

    async def advance_time(self, seconds: float) -> None:
        """Advance the time by `seconds`, and refresh the page if the bot sent requests."""
        async with self._action_lock:
            request_count = len(self.env.http_requests)
            await self.env.advance_time(seconds)
            self._advance_presentation_time()  # keeps relative timestamps current
            if self._active and len(self.env.http_requests) > request_count:
                await self.refresh()

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self._action_lock:
            page = self._get_page(context_id)
            # SimCord would drop a click from a browser that has not yet fetched the last refresh.
            body = {**body, "published_revision": page.revision}
            if body.get("kind") == "send_message":
                body |= self._parse_command(body["content"], page.command_catalog["entries"])
            return await super()._action(context_id, body)

    def _parse_command(self, text: str, commands: list[dict[str, Any]]) -> dict[str, Any]:
        """Return the `run_command` action for `text`, or an empty dict if it is not a command.

        SimCord itself runs only commands that were selected from its list.
        """
        name, *options = re.split(r"\s+(\w+):\s*", text.strip())
        command = next(
            (
                entry
                for entry in commands
                if name[:1] == "/" and _matches_name(name[1:], entry["invocation"])
            ),
            None,
        )
        if command is None:
            return {}
        typed_options = zip(options[::2], options[1::2], strict=True)
        return {
            "kind": "run_command",
            "command_id": command["commandId"],
            "path": command["path"],
            "schema_fingerprint": command["schemaFingerprint"],
            "options": dict(
                self._parse_option(label, value, command["options"])
                for label, value in typed_options
            ),
        }

    def _parse_option(
        self, label: str, text: str, options: list[dict[str, Any]]
    ) -> tuple[str, object]:
        """Return the option's name and value. Invalid input is passed on for SimCord to reject."""
        option = next(
            (candidate for candidate in options if _matches_name(label, candidate["name"])), None
        )
        if option is None:
            return label, text
        values: dict[str, object] = {"true": True, "false": False}
        if option["type"] == "user":
            values = {viewer.name.lower(): str(viewer.id) for viewer in self.viewers}
        for choice in option["choices"]:
            if _matches_name(text, choice["name"]):
                return option["name"], choice["value"]
        return option["name"], values.get(text.lower().removeprefix("@"), text)


def _matches_name(text: str, name: str) -> bool:
    """Return whether `text` is `name` in any language.

    SimCord lists the English names, but the bot's messages use those of the reader's language.
    """
    translations = (load_translations(language).gettext(name) for language in LANGUAGES)
    return any(
        text.lower() == translation.partition(":")[0].lower() for translation in translations
    )


def create_page(
    env: simcord.Env,
    channel: simcord.ChannelHandle,
    members: Sequence[simcord.MemberActor],
    emojis: DiceEmojis,
    port: int = 0,
) -> PreviewPage:
    # SimCord does not store emoji images, so they are passed to the page as assets.
    assets = {
        f"{CDN_BASE}/emojis/{emoji_id}.png": (
            f"{die.emoji_name}.png",
            dice_images.render_die_png(die),
        )
        for die, emoji_id in emojis.ids.items()
    }
    display_options = {"layout": "channel", "display": "responsive", "width": 960, "height": 720}
    time_options = {"locale": "en-US", "timezone": "Europe/Berlin", "presentation_time": None}
    preview = PreviewPage(
        env, channel, tuple(members), assets=assets, port=port, **display_options, **time_options
    )
    preview._media_worker = _InProcessMediaWorker({png for _name, png in assets.values()})
    return preview


def _build_component_path(component: Mapping[str, Any], path: str) -> str:
    """Return `path`, extended by a hash of the custom id unless `component` is a button.

    SimCord stores a menu's selection by path, and would show it in the next menu at that path.
    """
    if component.get("type") == discord.ComponentType.button.value:
        return path
    return f"{path}.{zlib.crc32(component.get('custom_id', '').encode())}"


_original_control_key, _original_component_key = (
    _component_projection._control_key,
    _action_plans._component_key,
)
_component_projection._control_key = lambda scope, component, path: _original_control_key(
    scope, component, _build_component_path(component, path)
)
_action_plans._component_key = lambda component, path, message_id: _original_component_key(
    component, _build_component_path(component, path), message_id
)


class _StylingServer(_server.PreviewServer):
    async def _static(self, request: Any) -> Any:
        response = await super()._static(request)
        if request.path == "/preview.css":
            response.text += STYLE
        return response


class _InProcessMediaWorker(_media.MediaWorker):
    """Decodes trusted images in-process.

    SimCord starts a process for each image, which would leave a table blank for seconds.
    """

    def __init__(self, trusted_images: set[bytes]) -> None:
        super().__init__()
        self._trusted_images = trusted_images

    async def _decode(self, key: str, blob: bytes, media_time: float | None) -> _media.MediaInfo:
        if blob in self._trusted_images:
            return _media._process_media(blob, media_time)
        return await super()._decode(key, blob, media_time)
