"""Parsing time zone input, and the effect of a time zone change on the current day."""

import zoneinfo
from datetime import UTC, date, datetime, timedelta
from importlib import resources

import pytest

from cogs.settings import time_zones

NOW = datetime(2026, 1, 1, tzinfo=UTC)


async def load_guild_settings(harness):
    return await harness.services.get_settings(harness.guild.id)


def get_zone_options(message):
    return [option["value"] for option in message.buttons["settings:zone"]["options"]]


@pytest.mark.parametrize(
    ("text", "expected_zone"),
    [
        ("Wien", "Europe/Vienna"),
        ("Vienna", "Europe/Vienna"),
        ("München", "Europe/Berlin"),
        ("muenchen", "Europe/Berlin"),
        ("Zürich", "Europe/Zurich"),
        ("Österreich", "Europe/Vienna"),
        ("Deutschland", "Europe/Berlin"),
        ("MEZ", "Europe/Berlin"),
        ("Moskau", "Europe/Moscow"),
        ("São Paulo", "America/Sao_Paulo"),
        ("new york", "America/New_York"),
        ("EST", "America/New_York"),
        ("mst", "America/Denver"),
        ("PDT", "America/Los_Angeles"),
        ("UK", "Europe/London"),
        ("GMT", "UTC"),
        ("GMT-0", "UTC"),
        ("United States", None),
        ("UTC+15", None),
        ("UTC+5:30", None),
        ("../../etc/passwd", None),
        ("localtime", None),
        (" ", None),
    ],
)
def test_a_name_resolves_to_its_zone(text, expected_zone):
    assert time_zones.find_zone(text, NOW) == expected_zone


def test_a_zone_file_of_the_host_is_not_listed(tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc" / "localtime").write_bytes(resources.read_binary("tzdata.zoneinfo", "UTC"))
    zoneinfo.reset_tzpath([tmp_path])
    try:
        assert "etc/localtime" in zoneinfo.available_timezones()
        assert "etc/localtime" not in time_zones._load_zones.__wrapped__()
    finally:
        zoneinfo.reset_tzpath()


def test_every_suggested_zone_resolves_to_itself():
    for zone in time_zones.find_similar_zones("/", NOW):
        assert time_zones.find_zone(zone, NOW) == zone
        # Clients sometimes send a suggestion's name instead of its value.
        found_zone = time_zones.find_zone(time_zones.format_zone(zone), NOW)
        assert found_zone == ("UTC" if zone in ("Etc/GMT+0", "Etc/GMT-0") else zone)


@pytest.mark.parametrize(
    ("text", "hours", "label"),
    [
        ("GMT+1", 1, "UTC+1"),
        ("UTC+1", 1, "UTC+1"),
        ("utc +01:00", 1, "UTC+1"),
        ("+2", 2, "UTC+2"),
        ("UTC−5", -5, "UTC−5"),
        ("UTC\N{EN DASH}5", -5, "UTC−5"),
    ],
)
async def test_an_offset_has_the_iso_sign_and_not_the_posix_sign(harness, text, hours, label):
    message = await harness.run_command(harness.moderator, "settings", time_zone=text)
    assert NOW.astimezone((await load_guild_settings(harness)).zone).utcoffset() == timedelta(
        hours=hours
    )
    assert f"midnight in {label}. There it is {hours % 24:02}:00 now." in message.text
    assert "no summer time" in message.text
    assert "Etc/" not in message.text


@pytest.mark.parametrize(
    ("text", "expected_zone"),
    [
        ("Wienn", "Europe/Vienna"),
        ("UTC+5:45", "Asia/Kathmandu"),
        ("Castrop-Rauxel", "Europe/Berlin"),
    ],
)
async def test_an_unknown_name_changes_nothing_and_the_nearest_zones_are_offered(
    harness, text, expected_zone
):
    await harness.change_setting("zone", "UTC")
    message = await harness.run_command(harness.moderator, "settings", time_zone=text)
    assert (await load_guild_settings(harness)).time_zone == "UTC"
    assert get_zone_options(message)[0] == expected_zone
    await harness.select_options(harness.moderator, message, "settings:zone", expected_zone)
    assert (await load_guild_settings(harness)).time_zone == expected_zone


async def test_suggestions_show_an_offset_with_the_usual_sign(harness):
    first_choice, *_rest = await harness.moderator.autocomplete(
        harness.channel, "settings", "time_zone", "gmt+1"
    )
    assert first_choice["name"] == "UTC+1"
    settings_message = await harness.run_command(
        harness.moderator, "settings", time_zone=first_choice["value"]
    )
    assert "in UTC+1." in settings_message.text


async def test_a_change_that_would_end_a_daily_game_requires_confirmation(harness):
    await harness.advance_to_date("2026-01-05 22:00+01:00")
    await harness.run_command(harness.anna, "daily")
    confirmation = await harness.change_setting("zone", "Asia/Tokyo")
    assert "would end at once" in confirmation.text
    daily_message = await harness.run_command(harness.ben, "daily")
    stored_table = await harness.load_table(daily_message)
    assert stored_table.daily.day == date(2026, 1, 5)
    await harness.click_button(
        harness.moderator, confirmation, confirmation.find_action_by_label("Change the time zone")
    )
    daily_message = await harness.run_command(harness.ben, "daily")
    stored_table = await harness.load_table(daily_message)
    assert stored_table.daily.day == date(2026, 1, 6)


async def test_a_change_that_ends_no_daily_game_needs_no_confirmation(harness):
    await harness.advance_to_date("2026-01-05 22:00+01:00")
    assert "midnight in Asia/Tokyo" in (await harness.change_setting("zone", "Asia/Tokyo")).text


async def test_a_country_with_several_zones_is_offered_them_under_its_short_name(harness):
    settings_message = await harness.run_command(harness.moderator, "settings", time_zone="USA")
    assert "America/Chicago" in get_zone_options(settings_message)
