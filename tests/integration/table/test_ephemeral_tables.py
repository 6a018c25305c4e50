"""Ephemeral tables, and the ephemeral cup of Mäxchen."""

import pytest

from rules.durations import MINUTE
from rules.games.moves import Roll, Stop
from tests.support.channel_helpers import click_menu_buttons, find_current_message, get_bot_messages
from tests.support.finished_games import build_last_turn_sheet


async def win_private_game(harness, game):
    """Let Anna beat the Wirt in few moves, and return the table's message."""

    def roll_three_ones(view):
        if view.throws:
            return Stop()
        harness.queue_dice(1, 1, 1)
        return Roll()

    if game == "maexchen":
        return await harness.play_until_win(game, private=True)
    table = await harness.run_command(harness.anna, game, private=True)
    if game == "schocken":
        await harness.play_game(table, choose=roll_three_ones)
    else:
        await harness.set_position(table, sheets=tuple(map(build_last_turn_sheet, (300, 10))))
        await harness.play_game(table)
    return table


@pytest.mark.parametrize("game", ["kniffel", "knobel", "schocken", "maexchen"])
async def test_a_private_game_posts_no_public_message_and_is_ranked(harness, game):
    table = await win_private_game(harness, game)
    assert table.is_ephemeral
    assert (await harness.click_button(harness.anna, table, "rematch")).is_ephemeral
    assert not get_bot_messages(harness)
    assert "🥇 Anna" in (await harness.run_command(harness.ben, "highscores", game=game)).text


async def test_the_table_command_reposts_a_private_game_only_for_its_player(harness):
    old_table = await harness.run_command(harness.anna, "kniffel", private=True)
    await harness.click_button(harness.anna, old_table, "roll")
    rows = old_table.rows
    new_table = await harness.run_command(harness.anna, "table")
    assert new_table.is_ephemeral
    assert new_table.rows == rows
    assert not old_table.exists
    assert "at no table" in (await harness.run_command(harness.ben, "table")).text


async def test_the_menu_does_not_replace_a_private_table(harness):
    table = await harness.run_command(harness.anna, "kniffel", private=True)
    await click_menu_buttons(harness, harness.anna, table, "rules")
    assert "roll" in table.enabled_actions


async def test_a_private_game_rejects_the_open_and_invite_options(harness):
    for options in ({"open": True}, {"invite": harness.ben}):
        response = await harness.run_command(harness.anna, "kniffel", private=True, **options)
        assert "nobody can join" in response.text


@pytest.mark.parametrize("interruption", ["none", "restart", "20 minutes"])
async def test_a_claim_updates_the_table_and_deletes_the_cup(harness, interruption):
    table = await harness.start_table("maexchen", 2)
    cup = await harness.click_button(harness.anna, table, "roll")
    if interruption == "restart":
        await harness.restart_bot()
    elif interruption == "20 minutes":
        await harness.env.advance_time(20 * MINUTE)
    await harness.click_button(harness.anna, cup, "claim-61")
    assert "believe" in (await find_current_message(harness, table)).enabled_actions
    assert not cup.exists


@pytest.mark.parametrize("private", [False, True])
async def test_a_claim_reposts_a_table_that_cannot_be_edited(harness, private):
    table = await harness.run_command(harness.anna, "maexchen", private=private)
    cup = await harness.click_button(harness.anna, table, "roll")
    await harness.restart_bot()
    harness.env.inject_error("PATCH", "/channels/*", status=403, code=50001)
    new_table = await harness.click_button(harness.anna, cup, "claim-31")
    assert new_table.is_ephemeral == private
    assert (await harness.load_table(new_table)).messages.message_id == new_table.id != table.id


async def test_the_cup_is_deleted_when_the_substitute_claims(harness):
    table = await harness.start_table("maexchen", 2)
    cup = await harness.click_button(harness.anna, table, "roll")
    await harness.click_button(harness.ben, await harness.wait_for_reminder(), "stand-in")
    assert "**Ben** is up" in table.text
    assert not cup.exists
    await harness.click_button(harness.ben, table, "lift")
    assert not cup.exists
