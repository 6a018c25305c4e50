"""Renders a harness's channel in Chromium at phone width, for measurements and screenshots."""

import os
import shutil
from contextlib import asynccontextmanager
from typing import NamedTuple

import pytest
from playwright.async_api import async_playwright

from bot.demo import preview

BROWSER_PATH = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
BROWSER_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SCREEN_HEIGHT = 1400
"""Taller than a phone, so that a screenshot includes all of an oversized message."""

needs_browser = pytest.mark.skipif(
    not (BROWSER_PATH or os.environ.get("CI")), reason="needs Chromium or Chrome"
)

_MEASURE_SCRIPT = """(message, searchText) => {
    const frame = message.getBoundingClientRect();
    const getBox = element => {
        const box = element.getBoundingClientRect();
        return [box.left, frame.bottom - box.top, box.width, box.height];
    };
    const blocks = [...message.querySelectorAll(".code-block")];
    const walker = document.createTreeWalker(message, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (walker.nextNode() && !walker.currentNode.data.includes(searchText));
    const hasMatch = walker.currentNode.data.includes(searchText);
    range.selectNode(walker.currentNode);
    return {
        text_top: hasMatch ? Math.round(getBox(range)[1]) : null,
        height: Math.round(frame.height),
        buttons: [...message.querySelectorAll(".component-button")].map(getBox),
        blocks: blocks.map(getBox),
        is_clipped: blocks.some(block => block.scrollWidth > block.clientWidth),
    };
}"""


class BoundingBox(NamedTuple):
    """In pixels. `top` is measured from the message's bottom, where a phone anchors it."""

    left: float
    top: float
    width: float
    height: float


class MessageMeasurements(NamedTuple):
    height: int
    """Includes the author line."""
    buttons: dict[str, BoundingBox]
    """Has the keys of `MessageHandle.buttons`."""
    code_blocks: list[BoundingBox]
    is_clipped: bool
    """Whether a code block is wider than its frame."""
    text_top: int | None
    """The `top` of the first text node that contains `search_text`, or None."""


class Phone:
    def __init__(self, page):
        self.page = page
        self._rendered_key = None

    async def measure_message(self, message, width=390, search_text=""):
        element = await self._render_message(message, width)
        result = await element.evaluate(_MEASURE_SCRIPT, search_text)
        actions = [action for action, button in message.buttons.items() if "style" in button]
        return MessageMeasurements(
            result["height"],
            dict(zip(actions, map(BoundingBox._make, result["buttons"]), strict=True)),
            list(map(BoundingBox._make, result["blocks"])),
            result["is_clipped"],
            result["text_top"],
        )

    async def take_screenshot(self, message, path=None, width=390):
        """Return `message` as a PNG, and save it to `path` if one is given."""
        element = await self._render_message(message, width)
        return await element.screenshot(path=path)

    async def _render_message(self, message, width):
        await self.page.set_viewport_size({"width": width, "height": SCREEN_HEIGHT})
        if (key := (message.id, message.text, str(message.rows))) != self._rendered_key:
            await self._refresh_page()
            self._rendered_key = key
        selector = f".channel-message[data-message-id='{message.id}']"
        await self.page.wait_for_function(
            "([selector, width]) => document.querySelector(selector)?.offsetWidth === width",
            arg=[selector, width],
        )
        return self.page.locator(selector)

    async def _refresh_page(self):
        """Reload the channel, since the page is not notified of the harness's interactions."""
        revision = await self.page.evaluate("simcordPreview.publishedRevision")
        await self.page.locator("#refresh").dispatch_event("click")
        await self.page.wait_for_function(
            "previous => simcordPreview.ready && simcordPreview.publishedRevision > previous",
            arg=revision,
        )


@asynccontextmanager
async def open_phone(harness, member):
    """Yield a `Phone` that shows the channel as `member` sees it, with ephemeral messages."""
    emojis = harness.services.emojis
    async with (
        preview.create_page(harness.env, harness.channel, [member], emojis) as server,
        async_playwright() as playwright,
        await playwright.chromium.launch(
            executable_path=BROWSER_PATH, args=BROWSER_ARGUMENTS
        ) as browser,
    ):
        page = await browser.new_page()
        await page.goto(server.url)
        await page.wait_for_function("() => window.simcordPreview?.ready")
        yield Phone(page)
