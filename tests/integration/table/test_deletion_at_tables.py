"""Deleting a user's data from table snapshots, and the isolation of a corrupt snapshot."""

import json

import pytest

from tests.support.channel_helpers import find_current_message

CORRUPT_SNAPSHOTS = ['{"id": 1, "na', '{"id": "text"}']


async def assert_not_stored(harness, member):
    snapshots = str(await harness.query_database("SELECT snapshot FROM tables"))
    assert str(member.id) not in snapshots and member.name not in snapshots


async def corrupt_snapshot(harness, message, snapshot):
    parameters = (snapshot, harness.table_ids[message.id])
    sql = "UPDATE tables SET snapshot = ? WHERE id = ?"
    await harness.services.db.run_transaction(lambda db: db.execute(sql, parameters))
    await harness.restart_bot()


@pytest.mark.parametrize("scope", ["here", "everywhere"])
async def test_no_lobby_keeps_the_id_of_a_user_without_a_seat(harness, scope):
    invited_lobby, left_lobby, banned_lobby = [
        await harness.run_command(harness.anna, "kniffel", open=True, **options)
        for options in ({"invite": harness.ben}, {}, {})
    ]
    await harness.click_buttons(harness.ben, left_lobby, "join", "leave")
    await harness.click_button(harness.ben, banned_lobby, "join")
    menu = await harness.click_button(harness.anna, banned_lobby, "menu")
    await harness.select_options(
        harness.anna, menu, menu.buttons["remove-0"]["custom_id"], str(harness.ben.id)
    )
    await harness.delete_data(harness.ben, scope)
    await assert_not_stored(harness, harness.ben)
    invited_lobby = await find_current_message(harness, invited_lobby)
    assert str(harness.ben.id) not in invited_lobby.text
    assert "join" in invited_lobby.enabled_actions


async def test_deleting_everywhere_covers_a_guild_where_the_user_was_only_invited(harness):
    await harness.run_command(harness.anna, "kniffel", invite=harness.ben)
    other_guild = harness.env.create_guild()
    harness.channel = other_guild.create_text_channel("other")
    await harness.delete_data(other_guild.add_member(harness.ben.user), "everywhere")
    await assert_not_stored(harness, harness.ben)


async def test_a_challenge_starts_when_the_last_invitee_deletes_their_data(harness):
    lobby = await harness.run_command(harness.anna, "kniffel", invite=harness.ben)
    menu = await harness.click_button(harness.anna, lobby, "menu")
    await harness.select_options(
        harness.anna, menu, menu.buttons["invite"]["custom_id"], harness.clara
    )
    await harness.click_button(harness.ben, await find_current_message(harness, lobby), "join")
    await harness.delete_data(harness.clara)
    assert "roll" in (await find_current_message(harness, lobby)).enabled_actions
    await assert_not_stored(harness, harness.clara)


async def test_a_deleted_hosts_seat_is_anonymized_and_the_game_continues(harness):
    table = await harness.start_table("kniffel", 3)
    await harness.delete_data(harness.anna)
    [(snapshot,)] = await harness.query_database("SELECT snapshot FROM tables")
    assert json.loads(snapshot)["seats"][0] == {"user_id": -1}
    assert "**Ben** is up" in table.text


@pytest.mark.parametrize("snapshot", CORRUPT_SNAPSHOTS)
async def test_commands_work_despite_a_corrupt_table(harness, snapshot):
    corrupt_table = await harness.run_command(harness.anna, "kniffel")
    await harness.run_command(harness.ben, "knobel")
    await corrupt_snapshot(harness, corrupt_table, snapshot)
    assert "cleared away" in (await harness.click_button(harness.anna, corrupt_table, "roll")).text
    for member in (harness.anna, harness.clara):
        assert "Knobel" in (await harness.run_command(member, "table")).text
    assert "roll" in (await harness.run_command(harness.anna, "schocken")).enabled_actions
    privacy_page = await harness.run_command(harness.anna, "privacy")
    export = await harness.click_button(harness.anna, privacy_page, "privacy-export")
    assert export.attachment_bytes

    await harness.delete_data(harness.anna)
    assert await harness.query_database("SELECT count(*) FROM tables") == [(1,)]
    assert await harness.query_database("SELECT name FROM members") == [("Ben",)]


@pytest.mark.parametrize("snapshot", CORRUPT_SNAPSHOTS)
async def test_the_scheduler_works_despite_a_corrupt_table(harness, snapshot):
    corrupt_table = await harness.start_table("kniffel", 2)
    await harness.start_table("knobel", 2)
    await corrupt_snapshot(harness, corrupt_table, snapshot)
    assert "the others are waiting" in (await harness.wait_for_reminder()).text
    assert await harness.query_database("SELECT count(*) FROM tables") == [(1,)]


async def test_a_corrupt_child_table_affects_only_its_game(harness):
    table = await harness.run_command(harness.anna, "kniffel", open=True)
    await harness.click_button(harness.ben, table, "join")
    await harness.click_buttons(harness.anna, table, "together", "start")
    message = await harness.click_button(harness.ben, table, "sheet")
    await corrupt_snapshot(harness, message, CORRUPT_SNAPSHOTS[0])
    await harness.advance_clock(70)
    assert "at no table" in (await harness.run_command(harness.anna, "table")).text
    await harness.delete_data(harness.ben)
    await assert_not_stored(harness, harness.ben)
