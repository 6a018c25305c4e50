"""A table instructs a player until they have finished a game of its kind."""

import pytest

from tests.support.finished_games import win_against_wirt


@pytest.mark.parametrize("game", ["kniffel", "knobel", "schocken", "maexchen"])
async def test_a_first_table_is_one_message_with_a_rules_button(harness, game):
    table = await harness.run_command(harness.anna, game, private=True)
    assert len(harness.get_messages()) == 1
    rules = await harness.click_button(harness.anna, table, "rules")
    assert f"{harness.tables.presenters[game].title}: the rules" in rules.text
    assert "roll" in table.enabled_actions


async def test_instructions_end_with_the_first_finished_game_of_that_kind(harness):
    async def has_instructions(member, game):
        table = await harness.run_command(member, game)
        await harness.click_button(member, table, "roll")
        return "Tap dice to hold." in table.text

    assert await has_instructions(harness.anna, "kniffel")
    await win_against_wirt(harness, harness.anna, 200)
    assert not await has_instructions(harness.anna, "kniffel")
    assert await has_instructions(harness.anna, "knobel")
    assert await has_instructions(harness.ben, "kniffel")
