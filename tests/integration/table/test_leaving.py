"""Stepping out, leaving and closing: their confirmations and their stored results."""

from datetime import timedelta

import discord
import pytest

from rules.durations import DAY, MINUTE
from rules.games.score_sheet import Sheet
from rules.wirt.advisor import Level
from tests.integration.table.helpers import load_outcomes
from tests.support.channel_helpers import (
    click_menu_buttons,
    get_bot_messages,
    get_pinged_user_ids,
    take_turn,
)
from tests.support.finished_games import build_last_turn_sheet, play_pub_rounds


async def test_the_azubi_substitutes_for_a_player_who_steps_out_until_their_next_click(
    harness, monkeypatch
):
    table = await harness.start_table("kniffel", 2)
    levels, choose_move = set(), harness.wirt.choose_move

    def record_level(view, level, *arguments):
        levels.add(level)
        return choose_move(view, level, *arguments)

    monkeypatch.setattr(harness.wirt, "choose_move", record_level)
    await click_menu_buttons(harness, harness.ben, table, "away")
    await take_turn(harness, harness.anna, table)
    assert "**Anna** is up" in table.text
    assert levels == {Level.AZUBI}
    await harness.click_button(harness.ben, table, "roll")
    await take_turn(harness, harness.anna, table)
    assert "**Ben** is up" in table.text


async def test_nobody_is_reminded_while_the_others_are_away(harness):
    table = await harness.start_table("kniffel", 2)
    await click_menu_buttons(harness, harness.ben, table, "away")
    await harness.advance_clock(10 * MINUTE)
    assert get_bot_messages(harness)[-1].id == table.id
    await click_menu_buttons(harness, harness.ben, table, "back")
    assert get_pinged_user_ids(await harness.wait_for_reminder()) == {harness.anna.id}


async def test_the_last_active_player_cannot_step_out(harness):
    table = await harness.start_table("kniffel", 2)
    await click_menu_buttons(harness, harness.anna, table, "away")
    assert "**Ben** is up" in table.text
    for message in (table, await harness.run_command(harness.ben, "knobel")):
        menu = await harness.click_button(harness.ben, message, "menu")
        assert "away" not in menu.buttons
        assert "take your time" in (await harness.send_action(harness.ben, menu, "away")).text


async def test_the_winner_keeps_the_win_if_the_loser_leaves_before_the_last_move(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.set_position(
        table, sheets=(Sheet((*[0] * 12, 251)), build_last_turn_sheet(43)), to_move=1
    )
    await harness.click_button(harness.ben, table, "roll")
    await harness.leave_table(harness.ben, table)
    assert await load_outcomes(harness) == {"Anna": "win", "Ben": "loss"}


async def test_an_expired_game_stores_a_result_only_for_the_player_who_left(harness):
    table = await harness.start_table("kniffel", 2, wirt=True)
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.ben, table)
    await harness.advance_clock(DAY + MINUTE)
    assert await load_outcomes(harness) == {"Ben": "loss"}
    assert "It counts as a loss for Ben." in table.text


@pytest.mark.parametrize("method", ["leave", "delete"])
async def test_pub_schocken_continues_after_a_player_leaves_and_the_loser_owes(harness, method):
    table = await play_pub_rounds(harness, "322 111 653", "111 322 653")
    if method == "leave":
        await harness.leave_table(harness.clara, table)
    else:
        await harness.delete_data(harness.clara)
    assert "roll" in table.enabled_actions
    stored = await harness.play_game(table)
    outcomes_by_name = await load_outcomes(harness)
    owing_names = [name for name, outcome in outcomes_by_name.items() if outcome == "owes"]
    assert owing_names == [stored.seats[stored.position.loser].name]
    assert owing_names != ["Clara"]


async def test_a_player_who_left_pub_schocken_cannot_return_and_can_owe_the_round(harness):
    table = await harness.start_table("schocken", 3)
    await harness.leave_table(harness.anna, table)
    assert "not at this table" in (await harness.click_button(harness.anna, table, "roll")).text
    await harness.leave_table(harness.ben, table)
    await harness.leave_table(harness.clara, table)
    assert sorted((await load_outcomes(harness)).values()) == ["owes", "spared", "spared"]


@pytest.mark.parametrize(
    ("game", "player_count", "has_moves", "expected_text"),
    [
        ("kniffel", 2, False, "Nobody has moved yet, so the game will not count."),
        ("kniffel", 3, False, "If the others play on, it counts as a loss."),
        ("kniffel", 2, True, "It counts as a loss."),
        (
            "schocken",
            3,
            True,
            "The Azubi plays your seat to the end. If he loses, you owe the round.",
        ),
    ],
)
async def test_the_leave_confirmation_states_the_consequence(
    harness, game, player_count, has_moves, expected_text
):
    table = await harness.start_table(game, player_count)
    if has_moves:
        await harness.click_button(harness.anna, table, "roll")
    confirmation = await click_menu_buttons(harness, harness.ben, table, "leave")
    assert confirmation.text.endswith(expected_text)


async def test_an_eliminated_player_is_told_that_leaving_keeps_their_place(harness):
    table = await harness.start_table("maexchen", 3)
    await harness.set_position(table, lives=(5, 0, 1), eliminated_seats=(1,))
    confirmation = await click_menu_buttons(harness, harness.ben, table, "leave")
    assert "you keep your place" in confirmation.text


async def test_the_leave_confirmation_is_repeated_after_the_first_move(harness):
    table = await harness.start_table("kniffel", 2)
    confirmation = await click_menu_buttons(harness, harness.ben, table, "leave")
    await harness.click_button(harness.anna, table, "roll")
    await harness.click_button(harness.ben, confirmation, "leave-confirm")
    assert confirmation.text.endswith("It counts as a loss.")
    assert not (await harness.load_table(table)).is_ended


async def test_closing_requires_confirmation_and_shows_the_stored_results(harness):
    table = await harness.run_command(harness.moderator, "kniffel", open=True)
    await harness.click_button(harness.anna, table, "join")
    await harness.click_buttons(harness.moderator, table, "start", "roll")
    confirmation = await click_menu_buttons(harness, harness.moderator, table, "close")
    assert "you give up" in confirmation.text
    assert "roll" in table.enabled_actions
    await harness.click_button(harness.moderator, confirmation, "close-confirm")
    assert "It counts as a loss for Mod.\nIt counts as a win for Anna." in table.text
    assert await load_outcomes(harness) == {"Mod": "loss", "Anna": "win"}


@pytest.mark.parametrize("days", [-2, 2])
async def test_a_jump_of_the_system_date_triggers_no_timeout(harness, monkeypatch, days):
    table, get_real_time = await harness.start_table("kniffel", 2), discord.utils.utcnow
    with monkeypatch.context() as patch:
        patch.setattr(discord.utils, "utcnow", lambda: get_real_time() + timedelta(days=days))
        await harness.click_button(harness.anna, table, "roll")
    await harness.advance_clock(MINUTE)
    assert "roll" in table.enabled_actions
    assert harness.get_latest_message().id == table.id
    assert "waiting" in (await harness.wait_for_reminder()).text


async def test_a_moderator_who_closes_their_pub_schocken_game_owes_the_round(harness):
    harness.members[2] = harness.moderator
    table = await harness.start_table("schocken", 3)
    await harness.click_button(harness.anna, table, "roll")
    await click_menu_buttons(harness, harness.moderator, table, "close", "close-confirm")
    assert (await load_outcomes(harness))["Mod"] == "owes"
    assert table.text.endswith("It counts as a loss for Mod.")
