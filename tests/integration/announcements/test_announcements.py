"""Announcements of daily winners and monthly champions."""

import asyncio

import discord
import pytest
import simcord
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from data.database import StorageError
from data.repositories import announcements
from rules.durations import MINUTE
from tests.support.dates import shift_system_date
from tests.support.finished_games import finish_daily, win_against_wirt
from tests.support.harness import MessageHandle


async def open_page(harness):
    settings_message = await harness.run_command(harness.moderator, "settings")
    return await harness.click_button(harness.moderator, settings_message, "announcements")


async def announce_in(harness, channel):
    page = await open_page(harness)
    return await harness.select_options(harness.moderator, page, "announcements-channel", channel)


def get_channel_messages(harness, channel):
    stored_messages = harness.env.backend.messages.get(channel.id, {}).values()
    return [
        MessageHandle(harness, simcord.ResponseMessage(harness.env, message))
        for message in stored_messages
    ]


def get_titles(harness, channel):
    return [message.text.splitlines()[0] for message in get_channel_messages(harness, channel)]


@pytest.fixture
async def news_channel(harness):
    channel = harness.guild.create_text_channel("news")
    await announce_in(harness, channel)
    return channel


async def test_nothing_is_announced_before_a_channel_is_selected_or_retroactively(harness):
    settings_message = await harness.run_command(harness.moderator, "settings")
    assert "Announcements are off" in settings_message.text
    await finish_daily(harness, harness.anna, 200)
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert all(message.is_ephemeral for message in get_channel_messages(harness, harness.channel))
    news_channel = harness.guild.create_text_channel("news")
    assert f"go to #{news_channel.name}" in (await announce_in(harness, news_channel)).text
    await harness.restart_bot()
    assert get_channel_messages(harness, news_channel) == []


async def test_the_days_winners_are_posted_after_midnight_once_and_without_a_ping(
    harness, news_channel
):
    await finish_daily(harness, harness.anna, 292)
    await finish_daily(harness, harness.ben, 292)
    await finish_daily(harness, harness.add_member("@everyone"), 100)
    await harness.advance_to_date("2026-01-01 23:59+01:00")
    assert get_channel_messages(harness, news_channel) == []
    await harness.env.advance_time(3 * MINUTE)
    await harness.restart_bot()
    [announcement] = get_channel_messages(harness, news_channel)
    assert "its best:\n🥇 Anna · **292**\n🥇 Ben · **292**\n🥉" in announcement.text
    assert not announcement.message.content
    assert "<@" not in announcement.text
    assert "start:default:daily" in announcement.buttons
    leaderboard = await harness.click_button(
        harness.clara, announcement, announcement.find_action_by_label("The whole list")
    )
    assert leaderboard.is_ephemeral
    assert "attempt" not in leaderboard.text
    assert "Today's dice are waiting" in leaderboard.text


async def test_after_downtime_only_periods_with_entries_are_announced(harness, news_channel):
    await harness.advance_to_date("2026-01-30 12:00+01:00")
    await finish_daily(harness, harness.anna, 200)
    await win_against_wirt(harness, harness.ben, 250)
    await harness.advance_to_date("2026-02-04 12:00+01:00")
    await harness.advance_to_date("2026-03-01 12:00+01:00")
    assert get_titles(harness, news_channel) == [
        "🎲 Daily Kniffel · 2026-01-30",
        "👑 The champions of January 2026",
    ]
    champions = get_channel_messages(harness, news_channel)[1].text
    assert "Ben · **250**" in champions
    assert "Anna · **1** day won" in champions


async def test_an_unfinished_game_is_not_announced(harness, news_channel):
    await harness.run_command(harness.anna, "daily")
    await harness.run_command(harness.anna, "kniffel")
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert get_channel_messages(harness, news_channel) == []


async def test_a_wrong_system_date_neither_advances_nor_delays_an_announcement(
    harness, news_channel
):
    await finish_daily(harness, harness.anna, 200)
    with shift_system_date(40):
        await harness.env.advance_time(2 * MINUTE)
    assert get_channel_messages(harness, news_channel) == []
    await harness.advance_to_date("2026-01-02 12:00+01:00")
    assert len(get_channel_messages(harness, news_channel)) == 1


async def test_changing_the_zone_or_channel_repeats_no_announcement(harness, news_channel):
    await harness.advance_to_date("2026-01-31 20:00+01:00")
    await finish_daily(harness, harness.anna, 200)
    await harness.advance_to_date("2026-02-01 00:05+01:00")
    assert len(get_channel_messages(harness, news_channel)) == 2
    await harness.change_setting("zone", "America/Los_Angeles")
    await harness.click_button(harness.moderator, await open_page(harness), "announcements-off")
    await announce_in(harness, harness.guild.create_text_channel("elsewhere"))
    await announce_in(harness, news_channel)
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert len(get_channel_messages(harness, news_channel)) == 2


async def test_an_announcement_is_retried_after_a_server_error(harness, news_channel):
    await finish_daily(harness, harness.anna, 200)
    harness.env.inject_error("POST", "/channels/*/messages", status=503)
    await harness.advance_to_date("2026-01-02 12:00+01:00")
    assert get_channel_messages(harness, news_channel) == []
    await harness.env.advance_time(3 * MINUTE)
    assert len(get_channel_messages(harness, news_channel)) == 1


async def test_an_announcement_interrupted_by_shutdown_is_posted_after_the_restart(
    harness, news_channel, monkeypatch
):
    async def raise_cancelled_error(*_arguments, **_options):
        raise asyncio.CancelledError

    await finish_daily(harness, harness.anna, 200)
    await harness.advance_to_date("2026-01-01 23:59+01:00")
    monkeypatch.setattr(harness.services, "send_to_channel", raise_cancelled_error)
    await harness.env.advance_time(3 * MINUTE)
    assert get_channel_messages(harness, news_channel) == []
    await harness.restart_bot()
    assert len(get_channel_messages(harness, news_channel)) == 1


async def test_no_announcement_is_repeated_while_database_writes_fail(
    harness, news_channel, monkeypatch, caplog
):
    async def raise_storage_error(*_arguments):
        raise StorageError("database or disk is full")

    await finish_daily(harness, harness.anna, 200)
    await harness.advance_to_date("2026-01-01 23:59+01:00")
    with monkeypatch.context() as patch:
        patch.setattr(announcements, "mark_announced", raise_storage_error)
        await harness.env.advance_time(5 * MINUTE)
    caplog.get_records("call").clear()  # the logged storage error is expected
    await harness.env.advance_time(MINUTE)
    await harness.restart_bot()
    assert len(get_channel_messages(harness, news_channel)) == 1


async def set_bot_permissions(harness, channel, **permissions):
    overwrite = discord.PermissionOverwrite(**permissions)
    allow, deny = overwrite.pair()
    harness.env.backend.set_overwrite(
        channel.id, Overwrite(harness.guild.id, OverwriteType.ROLE, allow.value, deny.value)
    )
    await harness.env.settle()


@pytest.mark.parametrize(
    ("repaired_at", "expected_count"),
    [("2026-01-08 23:50+01:00", 1), ("2026-01-09 00:10+01:00", 0)],
)
async def test_a_blocked_announcement_is_posted_within_a_week(
    harness, news_channel, repaired_at, expected_count
):
    await finish_daily(harness, harness.anna, 200)
    await set_bot_permissions(harness, news_channel, send_messages=False)
    await harness.advance_to_date("2026-01-02 12:00+01:00")
    await harness.advance_to_date(repaired_at)
    assert get_channel_messages(harness, news_channel) == []
    await set_bot_permissions(harness, news_channel)
    await harness.env.advance_time(3 * MINUTE)
    assert len(get_channel_messages(harness, news_channel)) == expected_count


async def test_a_refused_announcement_is_retried_without_the_history(harness, news_channel):
    await finish_daily(harness, harness.anna, 200)
    await set_bot_permissions(harness, news_channel, read_message_history=False)
    harness.env.inject_error("POST", "/channels/*/messages", status=403)
    await harness.advance_to_date("2026-01-02 12:00+01:00")
    assert get_channel_messages(harness, news_channel) == []
    await harness.env.advance_time(3 * MINUTE)
    assert len(get_channel_messages(harness, news_channel)) == 1


async def test_a_new_channel_gets_what_the_deleted_one_missed(harness, news_channel):
    await finish_daily(harness, harness.anna, 200)
    harness.env.backend.delete_channel(news_channel.id)
    await harness.advance_to_date("2026-01-03 12:00+01:00")
    await announce_in(harness, new_channel := harness.guild.create_text_channel("new"))
    await harness.env.advance_time(3 * MINUTE)
    assert get_titles(harness, new_channel) == ["🎲 Daily Kniffel · 2026-01-01"]


@pytest.mark.parametrize("can_read_history", [True, False])
async def test_a_stop_between_posting_and_saving_repeats_nothing(
    harness, news_channel, monkeypatch, can_read_history
):
    send = harness.services.__class__.send_to_channel

    async def send_and_stop(*arguments, **options):
        await send(*arguments, **options)
        raise asyncio.CancelledError

    await finish_daily(harness, harness.anna, 200)
    await set_bot_permissions(harness, news_channel, read_message_history=can_read_history)
    with monkeypatch.context() as patch:
        patch.setattr(harness.services.__class__, "send_to_channel", send_and_stop)
        await harness.advance_to_date("2026-01-02 12:00+01:00")
    assert len(get_channel_messages(harness, news_channel)) == 1
    await finish_daily(harness, harness.anna, 200)
    await harness.advance_to_date("2026-01-03 12:00+01:00")
    assert get_titles(harness, news_channel) == [
        "🎲 Daily Kniffel · 2026-01-01",
        "🎲 Daily Kniffel · 2026-01-02",
    ]


async def test_nothing_is_posted_when_announcements_are_disabled(harness, news_channel):
    await finish_daily(harness, harness.anna, 200)
    page = await open_page(harness)
    response = await harness.click_button(harness.moderator, page, "announcements-off")
    assert "are off" in response.text
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert get_channel_messages(harness, news_channel) == []


async def test_announcements_use_the_guild_language(harness, news_channel):
    await win_against_wirt(harness, harness.anna, 200)
    await harness.change_setting("language", "de")
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert get_titles(harness, news_channel) == ["👑 Die Monatssieger im Januar 2026"]


async def test_a_channel_that_the_bot_cannot_write_to_is_refused_with_the_reason(harness):
    overwrites = {harness.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    response = await announce_in(
        harness, harness.guild.create_text_channel("quiet", overwrites=overwrites)
    )
    assert "I lack these permissions: Send Messages, Embed Links." in response.text
    assert "are off" in (await open_page(harness)).text


async def test_a_channel_that_the_bot_cannot_view_is_mentioned_instead_of_named(harness):
    overwrites = {harness.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    overwrites[harness.moderator] = discord.PermissionOverwrite(view_channel=True)
    channel = harness.guild.create_text_channel("___hidden___", overwrites=overwrites)
    assert f"I cannot post in <#{channel.id}>." in (await announce_in(harness, channel)).text


async def test_the_settings_warn_of_a_deleted_channel(harness, news_channel):
    await finish_daily(harness, harness.anna, 200)
    harness.env.backend.delete_channel(news_channel.id)
    await harness.advance_to_date("2026-01-02 12:00+01:00")
    settings_message = await harness.run_command(harness.moderator, "settings")
    assert "⚠️ I cannot find that channel" in settings_message.text


async def test_only_a_moderator_can_change_announcement_settings(harness, news_channel):
    table = await harness.run_command(harness.anna, "kniffel")
    for custom_id in ("announcements", "announcements-channel", "announcements-off"):
        response = await harness.send_custom_id(harness.anna, table, custom_id)
        assert "Manage Server" in response.text
