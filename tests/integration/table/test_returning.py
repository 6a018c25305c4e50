"""Returning to a seat that has a substitute, and the deadline that this starts."""

import pytest

from tests.support.channel_helpers import click_menu_buttons, get_pinged_user_ids
from tests.support.message_parsing import parse_deadline

TURN_SECONDS = 180
SUBSTITUTE_LINE = "The Azubi stands in for Ben"


async def start_with_ben_away(harness, game="kniffel", player_count=2):
    table = await harness.start_table(game, player_count)
    await click_menu_buttons(harness, harness.ben, table, "away")
    return table


def find_reminders(harness):
    return [
        message for message in harness.get_messages() if "the others are waiting" in message.text
    ]


@pytest.mark.parametrize("actions", [(), ("rules",), ("help",), ("next",), ("leave", "stay")])
async def test_opening_a_dialog_does_not_end_the_substitution(harness, actions):
    table = await start_with_ben_away(harness)
    await harness.advance_clock(600)
    menu = await harness.click_button(harness.ben, table, "menu")
    assert "back" in menu.enabled_actions
    assert not {"away", "stand-in"} & menu.enabled_actions
    for action in actions:
        await harness.click_button(harness.ben, menu, action)
    await harness.click_button(harness.anna, table, "roll")
    assert SUBSTITUTE_LINE in table.text
    assert "Until" not in table.text


@pytest.mark.parametrize("was_reminded", [False, True])
@pytest.mark.parametrize("action", ["back", "roll"])
async def test_the_deadline_starts_when_the_player_returns(harness, action, was_reminded):
    table = await harness.start_table("kniffel", 2)
    if was_reminded:
        await harness.wait_for_reminder()
    await click_menu_buttons(harness, harness.ben, table, "away")
    await harness.advance_clock(600)
    source = await harness.click_button(harness.ben, table, "menu") if action == "back" else table
    await harness.click_button(harness.ben, source, action)
    assert SUBSTITUTE_LINE not in table.text
    expected_deadline = harness.env.now().timestamp() + TURN_SECONDS
    assert parse_deadline(table) == pytest.approx(expected_deadline, abs=2)

    await harness.advance_clock(TURN_SECONDS - 20)
    assert find_reminders(harness) == []
    assert "stand-in" not in (await harness.click_button(harness.ben, table, "menu")).buttons
    assert "No need" in (await harness.send_action(harness.ben, table, "stand-in")).text
    await harness.advance_clock(30)
    [reminder] = find_reminders(harness)
    assert get_pinged_user_ids(reminder) == {harness.anna.id}


async def test_a_running_deadline_is_not_extended_by_a_return(harness):
    table = await start_with_ben_away(harness, player_count=3)
    await harness.advance_clock(TURN_SECONDS - 20)
    await click_menu_buttons(harness, harness.ben, table, "back")
    await harness.advance_clock(30)
    assert len(find_reminders(harness)) == 1


async def test_peeking_ends_the_substitution(harness):
    table = await start_with_ben_away(harness, "maexchen")
    await harness.click_button(harness.anna, table, "roll")
    await harness.click_button(harness.ben, table, "peek")
    assert SUBSTITUTE_LINE not in table.text


async def test_only_a_player_who_stepped_out_can_return(harness):
    table = await harness.start_table("schocken", 3)
    assert "back" not in (await harness.click_button(harness.ben, table, "menu")).buttons
    await harness.leave_table(harness.ben, table)
    assert "back" not in (await harness.click_button(harness.ben, table, "menu")).buttons
    assert "not at this table" in (await harness.send_action(harness.ben, table, "back")).text
    assert "Left the game: Ben" in table.text
