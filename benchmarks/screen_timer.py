"""Sends interactions to a bot process, and records the time to each response."""

from collections import defaultdict
from collections.abc import Awaitable
from random import Random
from time import monotonic
from typing import Any

from rules.games.base import MAX_SIMULTANEOUS_SEATS
from tests.support.fake_discord import payloads


class ScreenTimer:
    """Acts as one member with all permissions, and records the latencies by label."""

    def __init__(self, bot: Any) -> None:
        self.bot = bot
        self.member = bot.discord.create_member("Regular", permissions=payloads.ALL_PERMISSIONS)
        self.guests = [
            bot.discord.create_member(f"Guest {n}") for n in range(MAX_SIMULTANEOUS_SEATS - 1)
        ]
        self.rng = Random(0)
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def measure_latency(self, label: str, response: Awaitable[Any]) -> Any:
        start = monotonic()
        message = await response
        self.seconds[label].append(monotonic() - start)
        text = getattr(message, "text", "")
        assert "don't know that" not in text, label
        assert "Sorry" not in text, label
        return message

    async def run_command(self, name: str, label: str = "", **options: object) -> Any:
        return await self.measure_latency(
            f"/{name} {label}".strip(), self.member.run_command(name, **options)
        )

    async def click_button(self, message: Any, action: str, label: str = "") -> Any:
        return await self.measure_latency(
            label or action, self.member.click_button(message, action)
        )

    async def send_component(self, message: Any, label: str, custom_id: str, *values: str) -> Any:
        return await self.measure_latency(
            label, self.member.send_custom_id(message, custom_id, values or None)
        )

    async def measure_with_chart(self, label: str, response: Awaitable[Any]) -> Any:
        start, message = monotonic(), await self.measure_latency(label, response)
        await self.member.wait_for_messages(lambda: message.files)
        self.seconds[f"{label}, its chart"].append(monotonic() - start)
        return message

    async def click_by_prefix(self, message: Any, label: str, prefix: str, *values: str) -> Any:
        """Use the first component of `message` whose custom id starts with `prefix`."""
        custom_id = find_component(message, prefix)["custom_id"]
        return await self.send_component(message, label, custom_id, *values)

    async def request_autocomplete(self, name: str, **option: str) -> None:
        label = f"/{name} autocomplete: {''.join(option)}"
        await self.measure_latency(label, self.member.request_autocomplete(name, **option))


def find_component(message: Any, prefix: str) -> Any:
    components = message.snapshot.components
    return next(item for item in components if item["custom_id"].startswith(prefix))
