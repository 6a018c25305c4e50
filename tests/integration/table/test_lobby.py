"""Joining, starting, leaving and closing a table through its buttons."""

import discord
import pytest

from tests.integration.table.helpers import finish_maexchen
from tests.support.channel_helpers import click_menu_buttons, get_pinged_user_ids


async def test_starting_the_game_edits_the_lobby_message(harness):
    table = await harness.run_command(harness.anna, "kniffel", open=True)
    assert "start" not in table.enabled_actions
    await harness.click_button(harness.ben, table, "join")
    assert "Seated (2 of 40)" in (await harness.click_button(harness.ben, table, "join")).text
    for action in ("start", "wirt"):
        response = await harness.click_button(harness.ben, table, action)
        assert response.text == "That is up to the host."
    await harness.click_buttons(harness.anna, table, "wirt", "wirt", "wirt", "start")
    assert "At the table: Anna · Ben · Wirt (computer)" in table.text
    assert "started without you" in (await harness.send_action(harness.clara, table, "join")).text


async def test_an_invitation_notifies_the_invitee_and_admits_nobody_else(harness):
    table = await harness.run_command(harness.anna, "schocken", invite=harness.ben)
    assert get_pinged_user_ids(table) == {harness.ben.id}
    assert "invitation only" in (await harness.click_button(harness.clara, table, "join")).text
    await harness.click_button(harness.ben, table, "join")
    assert (await harness.load_table(table)).active_user_ids == [harness.anna.id, harness.ben.id]


async def test_an_open_invitation_admits_anyone(harness):
    table = await harness.run_command(harness.anna, "knobel", invite=harness.ben, open=True)
    await harness.click_button(harness.clara, table, "join")
    assert "Clara" in table.text


async def test_the_host_a_bot_and_a_non_member_cannot_be_invited(harness):
    bot_member = harness.guild.add_member(harness.env.create_user("robot", bot=True))
    for invitee in (harness.anna, bot_member, harness.env.create_user("stranger")):
        assert (await harness.run_command(harness.anna, "kniffel", invite=invitee)).is_ephemeral
    assert await harness.query_database("SELECT * FROM tables") == []


@pytest.mark.parametrize(("game", "seat_count"), [("schocken", 8), ("maexchen", 8)])
async def test_a_full_table_rejects_a_join(harness, game, seat_count):
    table = await harness.run_command(harness.anna, game, open=True)
    for member in harness.members[1:seat_count]:
        await harness.click_button(member, table, "join")
    assert not {"join", "wirt"} & table.enabled_actions
    response = await harness.send_action(harness.members[seat_count], table, "join")
    assert response.text == "The table is full."


async def test_the_next_member_becomes_host_and_the_last_closes_the_lobby(harness):
    table = await harness.run_command(harness.anna, "kniffel", open=True)
    await harness.click_button(harness.anna, table, "wirt")
    await harness.click_button(harness.ben, table, "join")
    await harness.click_button(harness.anna, table, "leave")
    assert "Ben (host)" in table.text
    await harness.click_button(harness.ben, table, "leave")
    assert "Everyone has left" in table.text
    assert table.rows == []


async def test_leaving_requires_one_confirmation_and_is_a_loss(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.click_button(harness.anna, table, "roll")
    confirmation = await click_menu_buttons(harness, harness.anna, table, "leave")
    assert "counts as a loss" in confirmation.text
    assert "Wirt wins" not in table.text
    await harness.click_button(harness.anna, confirmation, "leave-confirm")
    assert "Wirt wins" in table.text
    assert await harness.query_database("SELECT outcome FROM results") == [("loss",)]


async def test_a_game_left_before_its_first_move_stores_no_result(harness):
    await harness.leave_table(harness.anna, await harness.run_command(harness.anna, "kniffel"))
    assert await harness.query_database("SELECT * FROM results") == []


async def test_held_dice_are_kept_when_another_player_leaves(harness):
    table = await harness.start_table("kniffel", 3)
    await harness.click_buttons(harness.anna, table, "roll", "hold-1")
    await harness.leave_table(harness.ben, table)
    assert table.dice[1].endswith("•")
    await harness.make_move(harness.anna, table, "box-chance")
    assert "**Clara** is up" in table.text


async def test_a_rematch_against_the_wirt_starts_immediately_in_a_new_message(harness):
    old_table = await harness.run_command(harness.anna, "maexchen", level="azubi")
    await finish_maexchen(harness, old_table)
    response = await harness.click_button(harness.ben, old_table, "rematch")
    assert "Fancy your own?" in response.text
    new_table = await harness.click_button(harness.anna, old_table, "rematch")
    assert "roll" in new_table.enabled_actions
    assert "Azubi" in new_table.text
    assert "Game over" in old_table.text
    response = await harness.click_button(harness.anna, old_table, "rematch")
    assert str(new_table.id) in response.text
    assert len(await harness.query_database("SELECT * FROM tables")) == 2


async def test_a_multiplayer_rematch_is_a_lobby_that_notifies_the_other_players(harness):
    old_table = await harness.start_table("maexchen", 3)
    await finish_maexchen(harness, old_table)
    lobby = await harness.click_button(harness.ben, old_table, "rematch")
    assert "Ben (host)" in lobby.text
    assert get_pinged_user_ids(lobby) == {harness.anna.id, harness.clara.id}


async def test_only_a_moderator_closes_a_table(harness):
    table = await harness.start_table("schocken", 2)
    menu = await harness.click_button(harness.anna, table, "menu")
    assert list(menu.buttons) == ["rules", "repost", "away", "next", "leave"]
    assert "Manage Messages" in (await harness.send_action(harness.anna, menu, "close")).text
    await click_menu_buttons(harness, harness.moderator, table, "close", "close-confirm")
    assert "A moderator has closed" in table.text
    assert table.rows == []


async def test_a_lobby_names_the_permissions_that_the_bot_lacks(harness):
    overwrite = discord.PermissionOverwrite(send_messages=False, embed_links=False)
    channel = harness.guild.create_text_channel(
        "read-only", overwrites={harness.env.bot.user: overwrite}
    )
    warning = await harness.run_command(harness.anna, "kniffel", channel, open=True)
    assert warning.is_ephemeral
    assert "Send Messages, Embed Links" in warning.text


async def test_the_host_selects_house_rules_that_the_game_then_uses(harness):
    lobby = await harness.run_command(harness.anna, "schocken", open=True)
    await harness.click_button(harness.ben, lobby, "join")
    custom_id = lobby.buttons["house-rules"]["custom_id"]
    response = await harness.select_options(harness.ben, lobby, custom_id, "jule")
    assert "up to the host" in response.text
    await harness.select_options(harness.anna, lobby, custom_id, "jule")
    options = lobby.buttons["house-rules"]["options"]
    assert [option["value"] for option in options if option["default"]] == ["pub", "jule"]
    await harness.click_button(harness.anna, lobby, "start")
    assert (await harness.load_table(lobby)).position.rules.jule
