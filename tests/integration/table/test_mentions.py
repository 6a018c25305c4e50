"""The limits on mentions, and the mention of a player who has not noticed their turn."""

import pytest

from rules.durations import MINUTE
from tests.support.channel_helpers import get_bot_messages, get_pinged_user_ids
from tests.support.finished_games import finish_among_friends


async def test_25_declined_challenges_make_one_mention_and_leave_nothing_behind(harness):
    challenge = await harness.run_command(harness.anna, "kniffel", invite=harness.ben)
    assert get_pinged_user_ids(challenge) == {harness.ben.id}
    await harness.click_button(harness.ben, challenge, "leave")
    retry_timestamp = int(harness.env.now().timestamp() + 60 * MINUTE)
    for _ in range(24):
        rejection = await harness.run_command(harness.anna, "knobel", invite=harness.ben)
        assert rejection.is_ephemeral
        assert f"Try again at <t:{retry_timestamp}:t>" in rejection.text
    assert len(get_bot_messages(harness)) == 1
    await harness.advance_clock(10 * MINUTE + 5)
    await harness.advance_clock(5)
    assert get_bot_messages(harness) == []
    assert await harness.query_database("SELECT * FROM tables") == []
    await harness.advance_clock(50 * MINUTE)
    challenge = await harness.run_command(harness.anna, "kniffel", invite=harness.ben)
    assert get_pinged_user_ids(challenge) == {harness.ben.id}


async def test_the_menus_invitations_count_towards_the_same_limit(harness):
    await harness.run_command(harness.anna, "kniffel", invite=harness.ben)
    lobby = await harness.run_command(harness.anna, "knobel", open=True)
    menu = await harness.click_button(harness.anna, lobby, "menu")
    custom_id = menu.buttons["invite"]["custom_id"]
    rejection = await harness.select_options(harness.anna, menu, custom_id, harness.ben)
    assert "once in ten minutes" in rejection.text
    assert (await harness.load_table(lobby)).phase.invited_user_ids == ()


async def test_a_spectators_rematches_mention_nobody_and_leave_nothing_behind(harness):
    table, spectator = await finish_among_friends(harness, 300, 200), harness.members[3]
    for _ in range(3):
        rematch = await harness.click_button(spectator, table, "rematch")
        assert get_pinged_user_ids(rematch) == set()
        await harness.click_button(spectator, rematch, "leave")
    await harness.advance_clock(MINUTE + 5)
    await harness.advance_clock(5)
    assert [message.id for message in get_bot_messages(harness)] == [table.id]
    rematch = await harness.click_button(harness.anna, table, "rematch")
    assert get_pinged_user_ids(rematch) == {harness.ben.id}


async def test_a_player_is_mentioned_30_seconds_into_their_turn_until_they_move(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.advance_clock(20)
    await harness.restart_bot()
    assert len(get_bot_messages(harness)) == 1
    await harness.advance_clock(15)
    [_table, mention] = get_bot_messages(harness)
    assert get_pinged_user_ids(mention) == {harness.anna.id}
    await harness.click_button(harness.anna, table, "roll")
    assert not mention.exists


@pytest.mark.parametrize("action", ["menu", "roll"])
async def test_a_player_who_has_clicked_is_not_mentioned(harness, action):
    table = await harness.start_table("kniffel", 2)
    await harness.click_button(harness.anna, table, action)
    await harness.advance_clock(MINUTE)
    assert len(get_bot_messages(harness)) == 1
