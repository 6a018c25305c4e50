"""Reminders, substitutes and expiry for inactive players."""

import pytest

from cogs.table.scheduler import TICK_INTERVAL_SECONDS
from rules.durations import DAY, MINUTE
from tests.support.message_parsing import parse_deadline


async def test_one_reminder_is_posted_three_minutes_after_the_last_move(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.advance_clock(2 * MINUTE)
    await harness.click_button(harness.anna, table, "roll")
    assert parse_deadline(table) == harness.env.now().timestamp() + 3 * MINUTE
    await harness.advance_clock(3 * MINUTE - 10)
    assert harness.get_latest_message().id == table.id
    # The first tick after the deadline posts the reminder.
    await harness.advance_clock(10 + TICK_INTERVAL_SECONDS)
    reminder = harness.get_latest_message()
    assert [user.id for user in reminder.message.message.mentions] == [harness.anna.id]
    assert list(reminder.buttons) == ["stand-in"]
    assert "Time is up: see the menu." in table.text
    await harness.advance_clock(60 * MINUTE)
    assert harness.get_latest_message().id == reminder.id


async def test_the_turn_timeout_follows_the_guild_setting(harness):
    await harness.change_setting("clock", "10")
    table = await harness.start_table("schocken", 2)
    assert parse_deadline(table) == harness.env.now().timestamp() + 10 * MINUTE


async def test_the_azubi_substitutes_until_the_players_next_click(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.advance_clock(3 * MINUTE)
    reminder = harness.get_latest_message()
    response = await harness.click_button(harness.clara, reminder, "stand-in")
    assert "not at this table" in response.text
    await harness.click_button(harness.ben, reminder, "stand-in")
    assert "The Azubi stands in for Anna." in table.text
    await harness.click_buttons(harness.ben, table, "roll", "box-ones")
    assert "**Ben** is up" in table.text

    await harness.click_button(harness.anna, table, "roll")
    await harness.click_buttons(harness.ben, table, "roll", "box-twos")
    assert "**Anna** is up" in table.text
    assert "throws left: 3" in table.text


async def test_a_move_deletes_the_reminder_and_invalidates_the_substitute_button(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.advance_clock(3 * MINUTE)
    reminder = harness.get_latest_message()
    menu = await harness.click_button(harness.ben, table, "menu")
    await harness.click_button(harness.anna, table, "roll")
    assert not reminder.exists
    assert "moved on" in (await harness.click_button(harness.ben, menu, "stand-in")).text
    assert len(await harness.load_log(table)) == 1


async def test_the_menu_offers_a_substitute_if_the_reminder_could_not_be_posted(harness):
    table = await harness.start_table("maexchen", 2)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await harness.advance_clock(3 * MINUTE)
    menu = await harness.click_button(harness.ben, table, "menu")
    await harness.click_button(harness.ben, menu, "stand-in")
    assert "**Ben** is up" in table.text


async def test_a_game_continues_after_its_interaction_tokens_expire(harness):
    table = await harness.start_table("maexchen", 2)
    await harness.click_button(harness.anna, table, "roll")
    await harness.env.advance_time(20 * MINUTE)
    assert "it's your turn" in harness.get_latest_message().text
    await harness.play_game(table)
    assert "Game over" in table.text


async def test_a_deadline_persists_across_a_restart_and_excludes_downtime(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.click_button(harness.anna, table, "roll")
    await harness.advance_clock(2 * MINUTE)
    await harness.restart_bot(downtime=2 * DAY)
    await harness.advance_clock(50)
    assert harness.get_latest_message().id == table.id
    assert parse_deadline(table) == harness.env.now().timestamp() + 10
    await harness.advance_clock(10)
    assert "it's your turn" in harness.get_latest_message().text


async def test_a_lobby_closes_after_15_minutes(harness):
    lobby = await harness.run_command(harness.anna, "knobel", open=True)
    await harness.advance_clock(14 * MINUTE)
    assert "join" in lobby.enabled_actions
    await harness.advance_clock(MINUTE)
    assert "table is closed" in lobby.text
    assert lobby.rows == []


async def test_a_multiplayer_table_expires_after_a_day_without_a_result(harness):
    table = await harness.start_table("schocken", 2)
    await harness.click_button(harness.anna, table, "roll")
    await harness.advance_clock(DAY - MINUTE)
    assert "roll" in table.enabled_actions
    await harness.advance_clock(MINUTE)
    assert "table is closed" in table.text
    assert table.rows == []
    assert await harness.query_database("SELECT * FROM results") == []


async def test_an_idle_solo_game_is_evicted_then_expires_and_is_finally_deleted(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.advance_clock(88 * DAY)
    await harness.advance_clock(DAY)
    assert harness.tables.service.cached_table_count == 0
    assert harness.get_latest_message().id == table.id
    assert "<t:" not in table.text
    await harness.click_button(harness.anna, table, "roll")
    stale_id = table.buttons["roll"]["custom_id"]
    await harness.advance_clock(90 * DAY)
    assert "table is closed" in table.text
    assert await harness.query_database("SELECT outcome FROM results") == [("loss",)]

    await harness.advance_clock(90 * DAY + 1)
    assert await harness.query_database("SELECT * FROM tables") == []
    assert "cleared away" in (await harness.send_custom_id(harness.anna, table, stale_id)).text


async def test_a_reminder_stays_valid_when_another_player_leaves(harness):
    table = await harness.start_table("kniffel", 3)
    await harness.advance_clock(3 * MINUTE)
    reminder = harness.get_latest_message()
    await harness.leave_table(harness.clara, table)
    await harness.click_button(harness.ben, reminder, "stand-in")
    assert "**Ben** is up" in table.text


async def test_deadlines_pause_only_in_a_guild_that_is_unavailable(harness):
    table = await harness.start_table("kniffel", 2)
    lobby = await harness.run_command(harness.clara, "knobel", open=True)
    other_guild = harness.env.create_guild()
    other_lobby = await harness.run_command(
        harness.add_member("Otto", other_guild),
        "knobel",
        other_guild.create_text_channel("other"),
        open=True,
    )
    await harness.click_button(harness.anna, table, "roll")
    await harness.advance_clock(MINUTE - TICK_INTERVAL_SECONDS)
    guild = harness.env.bot.get_guild(harness.guild.id)
    guild.unavailable = True
    for seconds in (TICK_INTERVAL_SECONDS, 20 * MINUTE):
        await harness.advance_clock(seconds)
    guild.unavailable = False
    await harness.advance_clock(TICK_INTERVAL_SECONDS)
    assert "table is closed" in other_lobby.text
    assert "join" in lobby.enabled_actions
    expected_deadline = harness.env.now().timestamp() + 2 * MINUTE
    assert parse_deadline(table) == pytest.approx(expected_deadline, abs=TICK_INTERVAL_SECONDS)
    await harness.advance_clock(2 * MINUTE - 10)
    assert harness.get_latest_message().id == lobby.id
    await harness.advance_clock(15)
    assert "the others are waiting" in harness.get_latest_message().text
