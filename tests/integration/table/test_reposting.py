"""Reposting a table below the chat, turn notifications, and deleting obsolete messages."""

from rules.durations import DAY, MINUTE
from tests.support.channel_helpers import (
    click_menu_buttons,
    find_current_message,
    get_bot_messages,
    get_pinged_user_ids,
    post_chat_messages,
    take_turn,
)


async def test_after_three_chat_messages_the_table_is_reposted_when_the_turn_ends(harness):
    old_table = await harness.start_table("kniffel", 2)
    await post_chat_messages(harness, 3)
    await harness.click_button(harness.anna, old_table, "roll")
    assert old_table.exists, "a table must not be reposted during a turn"
    await harness.make_move(harness.anna, old_table, "box-chance")
    [new_table] = get_bot_messages(harness)
    assert new_table.id == harness.get_latest_message().id
    assert get_pinged_user_ids(new_table) == {harness.ben.id}
    assert "**Ben** is up" in new_table.text


async def test_the_mention_is_removed_when_the_turn_ends(harness):
    table = await harness.start_table("kniffel", 2)
    await post_chat_messages(harness, 3)
    table = await take_turn(harness, harness.ben, await take_turn(harness, harness.anna, table))
    assert not table.message.content


async def test_after_two_chat_messages_there_is_no_repost_and_a_click_is_one_request(harness):
    table = await harness.start_table("kniffel", 2)
    await post_chat_messages(harness, 2)
    request_count = len(harness.env.http_requests)
    await harness.click_buttons(harness.anna, table, *["roll"] * 3, "box-chance")
    assert len(harness.env.http_requests) == request_count + 4
    assert table.exists


async def test_a_table_against_the_wirt_is_not_reposted(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    await post_chat_messages(harness, 5)
    assert (await take_turn(harness, harness.anna, table)).id == table.id


async def test_a_repost_does_not_trigger_reposts_of_other_tables(harness):
    tables = [await harness.start_table("kniffel", 2) for _table in range(4)]
    await post_chat_messages(harness, 3)
    reposted_tables = [await take_turn(harness, harness.anna, table) for table in tables]
    assert not any(table.exists for table in tables)
    for table in reposted_tables:
        assert (await take_turn(harness, harness.ben, table)).id == table.id


async def test_a_lobby_above_chat_messages_is_reposted_when_the_game_starts(harness):
    lobby = await harness.run_command(harness.anna, "kniffel", open=True)
    await harness.click_button(harness.ben, lobby, "join")
    await post_chat_messages(harness, 3)
    harness.dice.starting_seat_index = 1
    await harness.click_button(harness.anna, lobby, "start")
    assert get_pinged_user_ids(await find_current_message(harness, lobby)) == {harness.ben.id}


async def test_chat_messages_from_before_a_restart_trigger_a_repost(harness):
    table = await harness.start_table("kniffel", 2)
    await post_chat_messages(harness, 3)
    await harness.restart_bot()
    reposted = await take_turn(harness, harness.anna, table)
    assert reposted.id == harness.get_latest_message().id != table.id


async def test_a_move_on_an_undeleted_copy_is_applied_and_deletes_the_copy(harness):
    old_table = await harness.start_table("kniffel", 2)
    await harness.restart_bot()
    harness.env.inject_error("DELETE", "/channels/*", status=403, code=50001)
    new_table = await harness.run_command(harness.ben, "table")
    assert old_table.exists
    await harness.click_button(harness.anna, old_table, "roll")
    assert len(await harness.load_log(new_table)) == 1
    assert "box-chance" in new_table.enabled_actions
    assert not old_table.exists


async def test_quick_clicks_do_not_use_up_the_retries_of_a_deletion(harness):
    old_table = await harness.start_table("kniffel", 2)
    await harness.restart_bot()
    harness.env.inject_error("DELETE", "/channels/*", status=403, code=50001, times=9)
    new_table = await harness.run_command(harness.ben, "table")
    for _ in range(8):
        await harness.click_button(harness.clara, new_table, "menu")
    await harness.env.advance_time(2 * MINUTE)
    assert not old_table.exists


async def test_the_table_is_edited_if_the_repost_fails(harness):
    table = await harness.start_table("kniffel", 2)
    await post_chat_messages(harness, 3)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    assert (await take_turn(harness, harness.anna, table)).id == table.id
    assert "**Ben** is up" in table.text


async def test_a_spectator_can_repost_the_table(harness):
    old_table = await harness.start_table("schocken", 2)
    new_table = await harness.run_command(harness.clara, "table")
    assert not old_table.exists
    await click_menu_buttons(harness, harness.moderator, new_table, "repost")
    assert [message.id for message in get_bot_messages(harness)] == [
        harness.get_latest_message().id
    ]
    assert not get_bot_messages(harness, private=True)


async def test_every_reminder_is_deleted_by_the_next_move(harness):
    table = await harness.start_table("kniffel", 2)
    for member in (harness.anna, harness.ben) * 2:
        await harness.advance_clock(10 * MINUTE)
        assert len(get_bot_messages(harness)) == 2
        await harness.click_button(member, table, "roll")
        assert len(get_bot_messages(harness)) == 1
        await harness.advance_clock(10 * MINUTE)
        assert len(get_bot_messages(harness)) == 2
        box_action = min(action for action in table.enabled_actions if action.startswith("box-"))
        await harness.make_move(member, table, box_action)
    assert [message.id for message in get_bot_messages(harness)] == [table.id]


async def test_a_reminder_replaces_the_turn_notification_and_is_deleted_on_expiry(harness):
    table = await harness.start_table("kniffel", 2)
    await post_chat_messages(harness, 3)
    table = await take_turn(harness, harness.anna, table)
    reminder = await harness.wait_for_reminder()
    assert not table.message.content
    await harness.restart_bot()
    await harness.advance_clock(DAY)
    assert "table is closed" in table.text
    assert not reminder.exists


async def test_a_slow_game_notifies_once_per_turn_and_has_one_message(harness):
    table = await harness.start_table("kniffel", 2, pace="slow")
    assert "Slow game" in table.text
    assert ":t>" in table.text
    for member, next_member in ((harness.anna, harness.ben), (harness.ben, harness.anna)):
        await harness.advance_clock(DAY - MINUTE)
        await harness.restart_bot()
        assert "stand-in" not in (await harness.click_button(next_member, table, "menu")).buttons
        table = await take_turn(harness, member, table)
        assert get_pinged_user_ids(table) == {next_member.id}
        assert len(get_bot_messages(harness)) == 1
    await harness.advance_clock(DAY + MINUTE)
    assert [message.id for message in get_bot_messages(harness)] == [table.id]
    assert "stand-in" in (await harness.click_button(harness.ben, table, "menu")).buttons
    await harness.advance_clock(6 * DAY - 2 * MINUTE)
    assert "roll" in table.enabled_actions
    await harness.advance_clock(2 * MINUTE)
    assert "table is closed" in table.text


async def test_a_slow_game_notifies_the_other_player_when_it_ends(harness):
    table = await harness.start_table("kniffel", 2, pace="slow")
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.anna, table)
    [result_message] = get_bot_messages(harness)
    assert get_pinged_user_ids(result_message) == {harness.ben.id}


async def test_a_dialog_is_deleted_by_the_next_dialog_or_move(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    first = await harness.click_button(harness.anna, table, "menu")
    second = await harness.click_button(harness.anna, table, "menu")
    assert not first.exists
    assert second.exists
    await harness.click_button(harness.anna, table, "roll")
    assert not get_bot_messages(harness, private=True)
