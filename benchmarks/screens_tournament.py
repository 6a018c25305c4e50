"""The part of `benchmarks.screens` for /tournament and its buttons."""

from typing import Any

from benchmarks.screen_timer import ScreenTimer
from tests.support.fake_discord import gameplay
from tests.support.polling import wait_until

ENTRANT_COUNT = 24


async def measure_tournament(timer: ScreenTimer) -> None:
    """Open a tournament, start its first round, and cancel it."""
    organizer, guests = timer.member, timer.guests[:ENTRANT_COUNT]

    async def click_button(message: Any, action: str) -> Any:
        return await timer.click_button(message, action, f"tournament: {action}")

    async def select_value(message: Any, action: str, value: str) -> None:
        custom_id = message.snapshot.get_custom_id(action)
        await timer.send_component(message, f"tournament: {action}", custom_id, value)

    await timer.request_autocomplete("tournament", day="fr")
    await timer.request_autocomplete("tournament", time="2")
    card = await timer.run_command("tournament", "open", game="schocken")
    for guest in guests:
        await timer.measure_latency("tournament: join", guest.click_button(card, "join"))
    await timer.measure_latency("tournament: leave", guests[0].click_button(card, "leave"))

    menu = await click_button(card, "menu")
    await select_value(menu, "move", menu.snapshot.buttons["move"]["options"][-1]["value"])
    await select_value(menu, "remove", str(guests[1].id))
    await click_button(await click_button(await organizer.run_command("help"), "list"), "repost")
    await timer.run_command("tournament", "find")

    card = organizer.find_latest_message(gameplay.is_tournament_card)
    old_thread_count = len(timer.bot.discord.channels.get_threads(organizer.guild_id))
    await click_button(card, "start")
    await wait_until(
        lambda: len(timer.bot.discord.channels.get_threads(organizer.guild_id)) > old_thread_count
    )
    card = organizer.find_latest_message(gameplay.is_tournament_card)
    await click_button(card, "table")
    await click_button(await click_button(card, "standings"), "page-1")
    for action in ("export", "cancel", "cancel-confirm"):
        await click_button(menu, action)
    await wait_until(lambda: not timer.bot.fetch_rows("SELECT 1 FROM seats WHERE status = 'open'"))
