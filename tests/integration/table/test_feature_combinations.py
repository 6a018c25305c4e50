"""Combinations of features: leaving, notifications, closing, reservations and timeouts."""

import json
import re

import pytest

from rules.durations import DAY
from rules.games.log import replay_steps
from tests.integration.table.helpers import (
    finish_maexchen,
    finish_sheet,
    load_outcomes,
    start_simultaneous_game,
)
from tests.support.channel_helpers import (
    click_menu_buttons,
    find_current_message,
    get_bot_messages,
    get_pinged_user_ids,
    take_turn,
)


@pytest.mark.parametrize("method", ["leave", "delete"])
async def test_the_remaining_player_of_a_slow_game_is_notified_when_the_other_leaves(
    harness, method
):
    table = await harness.start_table("kniffel", 2, wirt=True, pace="slow")
    if method == "leave":
        await harness.leave_table(harness.anna, table)
    else:
        await harness.delete_data(harness.anna)
    assert get_pinged_user_ids(await find_current_message(harness, table)) == {harness.ben.id}


@pytest.mark.parametrize("actions", [["away"], ["leave", "leave-confirm"]])
async def test_a_reminder_is_deleted_once_nobody_is_waiting(harness, actions):
    table = await harness.start_table("kniffel", 2, wirt=True)
    reminder = await harness.wait_for_reminder()
    await click_menu_buttons(harness, harness.ben, table, *actions)
    assert not reminder.exists


async def test_a_reminded_player_can_request_a_substitute_if_the_others_are_eliminated(harness):
    table = await harness.start_table("maexchen", 2, wirt=True)
    await harness.set_position(table, lives=(1, 0, 1), eliminated_seats=(1,))
    await harness.click_button(harness.anna, await harness.wait_for_reminder(), "stand-in")
    assert (await harness.load_table(table)).is_finished


@pytest.mark.parametrize("has_finished", [False, True])
async def test_a_moderator_who_closes_their_simultaneous_game_forfeits(harness, has_finished):
    harness.members[1] = harness.moderator
    table, (_anna_sheet, moderator_sheet) = await start_simultaneous_game(harness, 2)
    if has_finished:
        await finish_sheet(harness, moderator_sheet)
    else:
        await take_turn(harness, harness.moderator, moderator_sheet)
    confirmation = await click_menu_buttons(harness, harness.moderator, table, "close")
    assert "you give up" in confirmation.text
    await harness.click_button(harness.moderator, confirmation, "close-confirm")
    assert await load_outcomes(harness) == {"Mod": "loss", "Anna": "win"}
    assert "Anna wins!" in table.text
    assert re.search(r"Mod: Total .* \(left\)", table.text)
    stored = await harness.load_table(table)
    *_, (_, _, replayed) = replay_steps(stored.initial_position, await harness.load_log(table))
    assert replayed == stored.position


async def test_leaving_a_simultaneous_game_without_a_move_is_a_loss_if_others_move(harness):
    table, (anna_sheet, _ben_sheet, clara_sheet) = await start_simultaneous_game(harness, 3)
    await harness.leave_table(harness.clara, clara_sheet)
    await take_turn(harness, harness.anna, anna_sheet)
    await click_menu_buttons(harness, harness.moderator, table, "close", "close-confirm")
    assert await load_outcomes(harness) == {"Clara": "loss"}


async def test_the_export_gives_a_child_table_the_opening_time_of_its_parent(harness):
    await start_simultaneous_game(harness, 2)
    privacy_page = await harness.run_command(harness.anna, "privacy")
    export = await harness.click_button(harness.anna, privacy_page, "privacy-export")
    exported_tables = json.loads(export.attachment_bytes)["tables"]
    assert len({table["opened_at"] for table in exported_tables}) == 1


async def test_a_reservation_can_be_cancelled_from_an_open_menu_after_the_game(harness):
    table = await harness.run_command(harness.anna, "maexchen")
    await click_menu_buttons(harness, harness.ben, table, "next")
    menu = await harness.click_button(harness.ben, table, "menu")
    await finish_maexchen(harness, table)
    assert menu.get_label("next") == "Free my seat in the next game"
    await harness.click_button(harness.ben, menu, "next")
    assert (await harness.load_table(table)).successors.reserved_seats == ()
    assert len(get_bot_messages(harness)) == 1


async def test_an_expired_reservation_becomes_an_invitation(harness):
    old_table = await harness.run_command(harness.anna, "maexchen")
    await click_menu_buttons(harness, harness.ben, old_table, "next")
    await finish_maexchen(harness, old_table)
    await harness.advance_clock(7 * DAY)
    new_table = await harness.click_button(harness.anna, old_table, "rematch")
    assert (await harness.load_table(new_table)).active_user_ids == [harness.anna.id]
    assert get_pinged_user_ids(new_table) == {harness.ben.id}


async def test_a_user_with_a_reservation_is_notified_at_the_open_table_limit(harness):
    old_table = await harness.run_command(harness.anna, "maexchen")
    await click_menu_buttons(harness, harness.ben, old_table, "next")
    for _ in range(10):
        await harness.run_command(harness.ben, "kniffel")
    await finish_maexchen(harness, old_table)
    rematch = await harness.click_button(harness.anna, old_table, "rematch")
    assert get_pinged_user_ids(rematch) == {harness.ben.id}


@pytest.mark.parametrize("player_count", [1, 2])
async def test_a_game_left_before_its_first_move_says_that_it_does_not_count(harness, player_count):
    table = await harness.start_table("kniffel", player_count, wirt=player_count == 1)
    await harness.leave_table(harness.anna, table)
    assert table.text.endswith("Nobody had moved, so no game took place.")


async def test_the_result_names_no_substitute_that_made_no_move(harness):
    table = await harness.start_table("maexchen", 2)
    await click_menu_buttons(harness, harness.ben, table, "away")
    await click_menu_buttons(harness, harness.ben, table, "back")
    await finish_maexchen(harness, table)
    assert "wins!" in table.text
    assert "stand-in" not in table.text
