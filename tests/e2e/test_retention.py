"""Data retention in the bot process, which takes the current date from Discord at login."""

import time

import pytest

from rules.durations import DAY
from tests.support.polling import wait_until


def load_retention_days(bot, guild_id):
    """Return the days until the data of `guild_id` expires, or None if unlimited or deleted."""
    for (expires_at,) in bot.fetch_rows(
        "SELECT kept_until FROM servers WHERE guild_id = ?", guild_id
    ):
        return expires_at and round((expires_at - time.time()) / DAY)
    return None


def advance_retention(bot, days):
    bot.execute_sql("UPDATE servers SET kept_until = kept_until - ?", days * DAY)


def load_member_names(bot):
    return {name for (name,) in bot.fetch_rows("SELECT name FROM members")}


@pytest.mark.parametrize("kind_name", ["server without the bot", "DM with the bot"])
async def test_data_without_bot_membership_expires_a_year_after_the_last_use(
    fast_timer_bot, kind_name
):
    bot = fast_timer_bot
    [anna] = bot.discord.create_channel(kind_name, "Anna")
    scope_id = anna.guild_id or anna.channel_id
    table = await anna.run_command("kniffel")
    await bot.kill()
    await bot.start(clock_offset_seconds=400 * DAY)
    await wait_until(lambda: load_retention_days(bot, scope_id) == 365)

    advance_retention(bot, 364)
    await anna.click_button(table, "roll")
    await wait_until(lambda: load_retention_days(bot, scope_id) == 365)

    advance_retention(bot, 366)
    await bot.restart()
    await wait_until(lambda: not load_member_names(bot))


async def test_removal_during_downtime_retains_data_30_days_and_later_use_a_year(fast_timer_bot):
    bot = fast_timer_bot
    anna = bot.discord.create_member("Anna")
    await anna.run_command("kniffel")
    await bot.restart()
    await wait_until(lambda: bot.fetch_rows("SELECT bot_is_member FROM servers") == [(1,)])
    await bot.kill()
    bot.discord.gateway.guild_ids.remove(anna.guild_id)
    await bot.start()
    await wait_until(lambda: load_retention_days(bot, anna.guild_id) == 30)
    await anna.run_command("highscores")
    await wait_until(lambda: load_retention_days(bot, anna.guild_id) == 365)


async def test_server_missing_from_a_new_session_counts_as_left(bot):
    anna, gateway = bot.discord.create_member("Anna"), bot.discord.gateway
    await anna.run_command("kniffel")
    gateway.guild_ids.remove(anna.guild_id)
    gateway.invalidate_sessions()
    await wait_until(lambda: gateway.is_connected)
    await anna.run_command("highscores")
    await wait_until(lambda: load_retention_days(bot, anna.guild_id) == 365)
