"""The part of `benchmarks.screens` for leaderboards, statistics, rules, privacy and settings."""

from benchmarks.screen_timer import ScreenTimer, find_component
from cogs.leaderboards.period_choice import PeriodChoice
from tests.support.polling import wait_until


async def measure_member_menus(timer: ScreenTimer) -> None:
    user_id = timer.member.id
    await timer.run_command("highscores")
    await timer.run_command("highscores", "all champions", period="champions")
    for period in PeriodChoice:
        message = await timer.run_command("highscores", period, game="kniffel", period=period)
    await timer.send_component(message, "last page", f"highscores:{user_id}:kniffel:all:9999")
    await timer.click_by_prefix(message, "highscores: filter", "highscores-filter", "knobel:week")

    message = await timer.measure_with_chart("/stats", timer.member.run_command("stats"))
    await timer.send_component(message, "stats: the dice", f"stats:{user_id}:{user_id}:all:dice")

    message = await timer.run_command("rules")
    page_id = message.snapshot.components[-1]["custom_id"]
    await timer.send_component(message, "rules: a page", page_id)

    message = await timer.run_command("privacy")
    await timer.click_button(message, "privacy-export", "privacy: export")
    await timer.click_button(message, "privacy-details", "privacy: more")
    await timer.click_button(message, "privacy", "privacy: back")
    await timer.click_button(message, "privacy-delete", "privacy: the question")


async def measure_moderator_menus(timer: ScreenTimer, repeat: int) -> None:
    await timer.request_autocomplete("settings", time_zone="ber")
    message = await timer.run_command("settings")
    await timer.send_component(message, "settings: clock", "settings:clock", ("1", "3")[repeat % 2])
    await timer.send_component(message, "settings: announcements", "announcements")
    channel_id = str(timer.member.channel_id)
    await timer.send_component(message, "settings: announce", "announcements-channel", channel_id)
    await timer.send_component(message, "settings: announce nothing", "announcements-off")

    await timer.send_component(message, "settings: lists", "moderate:kniffel:wirt:all:0")
    await timer.click_by_prefix(message, "settings: a period", "moderate-period", "week")
    await timer.click_by_prefix(message, "settings: a list", "moderate-pick", "kniffel:wirt")
    if "remove:kniffel:wirt:all" in str(message.snapshot.rows):
        top_entry = find_component(message, "remove:")["options"][0]["value"]
        await timer.click_by_prefix(message, "settings: select an entry", "remove:", top_entry)
        confirm_id = message.snapshot.components[0]["custom_id"]
        await timer.send_component(message, "settings: remove an entry", confirm_id)
    await timer.send_component(message, "settings: reset, the question", "reset:knobel:friends")
    await timer.send_component(message, "settings: export", "export:german")


async def measure_deletions(timer: ScreenTimer) -> None:
    """Measure what can run only once, because it changes the data that other screens show."""
    message = await timer.member.run_command("settings")
    removal_id = f"remove-all:kniffel:wirt:all:{timer.guests[0].id}"
    await timer.send_component(message, "settings: remove from all lists", removal_id)
    await timer.send_component(message, "settings: reset a list", "reset-confirm:knobel:friends")
    # A deletion would first purge the rows of these removals.
    await wait_until(lambda: not timer.bot.fetch_rows("SELECT 1 FROM pending_removals"))
    await timer.send_component(message, "privacy: delete", "privacy-confirm:everywhere")
    await timer.send_component(message, "settings: time zone", "settings-zone:UTC")
