"""Dates follow Discord's clock when the system clock is wrong."""

from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec.structs import replace

from cogs.common.clocks import WallClock
from rules.guild_settings import GuildSettings
from tests.support.dates import run_retention_cleanup, shift_system_date
from tests.support.finished_games import finish_daily, win_against_wirt
from tests.support.leaderboards import fetch_leaderboard_lines


async def start_daily_and_get_date(harness, member):
    return (await harness.load_table(await harness.run_command(member, "daily"))).daily.day


@pytest.mark.parametrize("days", [5, 400, -5, -20_000])
async def test_wrong_system_date_allows_no_second_daily_attempt_or_early_review(harness, days):
    table = await finish_daily(harness, harness.anna, 200)
    with shift_system_date(days):
        await harness.restart_bot()
        assert "**200** points" in (await harness.run_command(harness.anna, "daily")).text
        assert (
            "give the dice away" in (await harness.click_button(harness.anna, table, "review")).text
        )
        assert await start_daily_and_get_date(harness, harness.ben) == date(2026, 1, 1)
        await run_retention_cleanup(harness)
    await harness.restart_bot()
    assert "**200** points" in (await harness.run_command(harness.anna, "daily")).text
    assert await harness.query_database("SELECT count(*) FROM daily_attempts") == [(2,)]


async def test_time_zone_change_with_wrong_system_date_does_not_delay_the_daily_game(harness):
    with shift_system_date(365):
        await harness.change_setting("zone", "Europe/Vienna")
    for day in (2, 3):
        await harness.advance_to_date(f"2026-01-0{day} 12:00+01:00")
        assert await start_daily_and_get_date(harness, harness.anna) == date(2026, 1, day)


def test_implausible_earliest_day_is_ignored():
    settings = replace(GuildSettings(), earliest_day=date(2027, 1, 1))
    assert settings.get_daily_date(datetime(2026, 1, 1, 12, tzinfo=UTC)) == date(2026, 1, 1)


async def test_result_enters_the_correct_week_despite_wrong_system_date(harness):
    with shift_system_date(40):
        await win_against_wirt(harness, harness.anna, 200)
    assert await fetch_leaderboard_lines(harness, "week") == ["🥇 Anna · **200**"]


async def test_wrong_system_date_does_not_expire_a_recently_left_guild(harness):
    await win_against_wirt(harness, harness.anna, 200)
    await harness.env.bot.get_guild(harness.guild.id).leave()
    with shift_system_date(400):
        await harness.restart_bot()
        await run_retention_cleanup(harness)
    assert await harness.query_database("SELECT name FROM members") == [("Anna",)]


def test_late_interaction_does_not_move_the_clock_backwards():
    wall_clock, midnight = WallClock(), datetime(2026, 1, 2, tzinfo=UTC)
    wall_clock.update_time(midnight)
    wall_clock.update_time(midnight - timedelta(seconds=2))
    assert wall_clock.get_datetime() >= midnight
