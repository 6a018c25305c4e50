"""A button is stale only if its effect has changed, and a stale click gets an explanation."""

import pytest

from tests.support.channel_helpers import click_menu_buttons, find_current_message, get_bot_messages
from tests.support.finished_games import finish_daily
from tests.support.leaderboards import open_moderation_page


def get_custom_ids(message):
    return {action: button["custom_id"] for action, button in message.buttons.items()}


async def open_lobby(harness, *guests):
    lobby = await harness.run_command(harness.anna, "kniffel", open=True)
    for guest in guests:
        await harness.click_button(guest, lobby, "join")
    return lobby


async def test_a_claim_is_applied_after_a_third_player_has_left(harness):
    harness.dice.starting_seat_index = 1
    table = await harness.start_table("maexchen", 3)
    cup = await harness.click_button(harness.ben, table, "roll")
    await harness.leave_table(harness.clara, table)
    await harness.click_button(harness.ben, cup, "claim-53")
    assert "claims **53**" in table.text
    assert not cup.exists


@pytest.mark.parametrize("departure", [("leave", "leave-confirm"), ("away",)])
async def test_the_current_players_buttons_stay_valid_after_a_third_player_has_left(
    harness, departure
):
    table = await harness.start_table("kniffel", 3)
    harness.queue_dice(1, 2, 3, 4, 6)
    await harness.click_buttons(harness.anna, table, "roll", "hold-0")
    custom_ids = get_custom_ids(table)
    await click_menu_buttons(harness, harness.clara, table, *departure)
    await harness.send_custom_id(harness.anna, table, custom_ids["hold-1"])
    harness.queue_dice(5, 5, 5)
    await harness.send_custom_id(harness.anna, table, custom_ids["roll"])
    assert table.dice == ["1 •", "2 •", "5", "5", "5"]


async def test_a_strike_confirmation_stays_valid_after_a_third_player_has_left(harness):
    table = await harness.start_table("kniffel", 3)
    harness.queue_dice(1, 2, 3, 4, 6)
    await harness.click_button(harness.anna, table, "roll")
    confirmation = await harness.click_button(harness.anna, table, "box-five_kind")
    await harness.leave_table(harness.clara, table)
    await harness.click_button(harness.anna, confirmation, next(iter(confirmation.buttons)))
    assert "**Ben** is up" in table.text


async def test_a_claim_in_a_void_round_gets_an_error_message(harness):
    table = await harness.start_table("maexchen", 3)
    await harness.click_buttons(harness.anna, table, "roll", "claim-31")
    cup = await harness.click_button(harness.ben, table, "believe")
    await harness.restart_bot()  # the bot can no longer delete the cup
    await harness.leave_table(harness.anna, table)
    response = await harness.click_button(harness.ben, cup, "claim-53")
    assert "out of date" in response.text and response.is_ephemeral
    assert not cup.exists
    assert "**53**" not in (await find_current_message(harness, table)).text


async def test_a_stale_strike_confirmation_gets_an_error_message(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    harness.queue_dice(1, 2, 3, 4, 6)
    await harness.click_button(harness.anna, table, "roll")
    confirmation = await harness.click_button(harness.anna, table, "box-five_kind")
    await harness.restart_bot()
    await harness.click_button(harness.anna, table, "roll")
    response = await harness.click_button(
        harness.anna, confirmation, next(iter(confirmation.buttons))
    )
    assert "out of date" in response.text
    assert "box-five_kind" in table.enabled_actions


async def test_a_click_in_the_menu_of_an_ended_game_gets_an_error_message(harness):
    table = await harness.start_table("kniffel", 2)
    menu = await harness.click_button(harness.anna, table, "menu")
    await harness.leave_table(harness.ben, table)
    assert "This game is over" in (await harness.click_button(harness.anna, menu, "help")).text


async def test_a_double_click_on_the_table_sends_no_message(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    roll_id = get_custom_ids(table)["roll"]
    await harness.send_custom_id(harness.anna, table, roll_id)
    dice, message_count = table.dice, len(harness.get_messages())
    await harness.send_custom_id(harness.anna, table, roll_id)
    assert (table.dice, len(harness.get_messages())) == (dice, message_count)


async def test_all_lobby_buttons_from_one_rendering_stay_valid(harness):
    lobby = await open_lobby(harness, harness.ben)
    custom_ids = get_custom_ids(lobby)
    await harness.click_button(harness.clara, lobby, "join")
    for action in ("together", "wirt", "start"):
        await harness.send_custom_id(harness.anna, lobby, custom_ids[action])
    assert "All at once" in lobby.text and "Wirt" in lobby.text
    assert "sheet" in lobby.enabled_actions


@pytest.mark.parametrize(("action", "expected"), [("wirt", "· Wirt"), ("together", "**All at")])
async def test_a_double_click_toggles_a_lobby_option_once(harness, action, expected):
    lobby = await open_lobby(harness, harness.ben)
    custom_id = get_custom_ids(lobby)[action]
    for _click in range(2):
        await harness.send_custom_id(harness.anna, lobby, custom_id)
    assert expected in lobby.text
    await harness.click_button(harness.anna, lobby, action)
    assert expected not in lobby.text


@pytest.mark.parametrize("has_moves", [False, True])
async def test_leaving_is_confirmed_once_although_another_player_leaves_meanwhile(
    harness, has_moves
):
    table = await harness.start_table("kniffel", 4)
    if has_moves:
        await harness.click_button(harness.anna, table, "roll")
    confirmation = await click_menu_buttons(harness, harness.ben, table, "leave")
    await harness.leave_table(harness.clara, table)
    if has_moves:
        await harness.click_button(harness.anna, table, "roll")
    await harness.click_button(harness.ben, confirmation, "leave-confirm")
    assert "Left the game: Clara, Ben" in table.text


async def test_leaving_is_confirmed_again_after_the_first_move(harness):
    table = await harness.start_table("kniffel", 3)
    confirmation = await click_menu_buttons(harness, harness.ben, table, "leave")
    await harness.leave_table(harness.clara, table)
    await harness.click_button(harness.anna, table, "roll")
    await harness.click_button(harness.ben, confirmation, "leave-confirm")
    assert "It counts as a loss" in confirmation.text


async def test_a_strike_confirmation_is_deleted_when_the_substitute_moves(harness):
    table = await harness.start_table("kniffel", 2)
    harness.queue_dice(1, 2, 3, 4, 6)
    await harness.click_button(harness.anna, table, "roll")
    confirmation = await harness.click_button(harness.anna, table, "box-five_kind")
    await harness.click_button(harness.ben, await harness.wait_for_reminder(), "stand-in")
    assert not confirmation.exists


@pytest.mark.parametrize("first_index", [0, 1])
async def test_the_share_button_is_removed_once_the_result_is_posted(harness, first_index):
    messages = [
        await finish_daily(harness, harness.anna, 200),
        await harness.run_command(harness.anna, "daily"),
    ]
    first, second = messages[first_index], messages[1 - first_index]
    await harness.click_button(harness.anna, first, "share")
    assert "share" not in first.buttons
    assert "share" not in (await harness.run_command(harness.anna, "daily")).buttons
    assert "already" in (await harness.click_button(harness.anna, second, "share")).text
    assert "share" not in second.buttons
    assert len(get_bot_messages(harness)) == 1


async def test_the_share_button_is_removed_once_a_moderator_has_removed_the_total(harness):
    table = await finish_daily(harness, harness.anna, 200)
    page = await open_moderation_page(harness)
    await harness.select_options(harness.moderator, page, "moderate-pick", "kniffel:daily")
    await harness.select_options(
        harness.moderator, page, "remove:kniffel:daily:all", str(harness.anna.id)
    )
    await harness.click_button(harness.moderator, page, page.find_action_by_label("Remove"))
    assert "share" not in (await harness.run_command(harness.anna, "daily")).buttons
    response = await harness.click_button(harness.anna, table, "share")
    assert "A moderator has removed" in response.text
    assert "share" not in table.buttons
    assert get_bot_messages(harness) == []
