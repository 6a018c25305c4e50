"""Consecutive games: the finished table, the rematch and the series score."""

import pytest

from rules.durations import DAY
from tests.support.channel_helpers import find_current_message, get_bot_messages, post_chat_messages


async def lose_pub_game(harness, table, loser):
    """`loser` throws 2-2-1 and everyone else Schock aus, so each half takes one round."""
    while "rematch" not in table.buttons:
        player = next(
            member for member in harness.members if f"**{member.name}** is up" in table.text
        )
        harness.queue_dice(*((2, 2, 1) if player is loser else (1, 1, 1)))
        await harness.click_button(player, table, "roll")
        if f"**{player.name}** is up" in table.text and "stop" in table.enabled_actions:
            await harness.click_button(player, table, "stop")
    assert f"**{loser.name}** has lost" in table.text


async def start_rematch(harness, table, host, *guests):
    rematch = await harness.click_button(host, table, "rematch")
    for guest in guests:
        await harness.click_button(guest, rematch, "join")
    if "start" in rematch.buttons:
        await harness.click_button(host, rematch, "start")
    return await find_current_message(harness, rematch)


async def win_by_forfeit(harness, table, host, *leavers):
    await harness.click_button(host, table, "roll")
    for leaver in leavers:
        await harness.leave_table(leaver, table)


async def test_a_two_player_rematch_stays_pub_schocken_and_keeps_the_series_score(harness):
    first = await harness.start_table("schocken", 3)
    await lose_pub_game(harness, first, harness.clara)
    second = await start_rematch(harness, first, harness.anna, harness.ben)
    await lose_pub_game(harness, second, harness.ben)
    assert "Rounds owed after 2 games: Ben **1** · Clara **1**" in second.text

    third = await start_rematch(harness, second, harness.anna, harness.ben)
    assert "**Ben** is up" in third.text
    await lose_pub_game(harness, third, harness.ben)
    assert "Rounds owed after 3 games: Ben **2** · Clara **1**" in third.text


@pytest.mark.parametrize("loser_index", range(3))
async def test_the_loser_starts_the_rematch(harness, loser_index):
    first, loser = await harness.start_table("schocken", 3), harness.members[loser_index]
    await lose_pub_game(harness, first, loser)
    rematch = await harness.click_button(harness.clara, first, "rematch")
    await harness.restart_bot()
    for guest in (harness.anna, harness.ben):
        await harness.click_button(guest, rematch, "join")
    assert f"**{loser.name}** is up" in (await find_current_message(harness, rematch)).text


async def test_a_rematch_of_original_schocken_stays_original(harness):
    first = await harness.start_table("schocken", 2)
    await win_by_forfeit(harness, first, harness.anna, harness.ben)
    rematch = await start_rematch(harness, first, harness.anna, harness.ben)
    assert "Counts among friends" in rematch.text


@pytest.mark.parametrize("deletion_time", [None, "before", "after"])
async def test_the_series_score_keeps_an_absent_winner_until_they_delete_their_data(
    harness, deletion_time
):
    harness.dice.starting_seat_index = 2
    first = await harness.start_table("kniffel", 3)
    await win_by_forfeit(harness, first, harness.clara, harness.anna, harness.ben)
    harness.dice.starting_seat_index = 0
    second = await start_rematch(harness, first, harness.anna, harness.ben)
    if deletion_time == "before":
        await harness.delete_data(harness.clara)
    await win_by_forfeit(harness, second, harness.anna, harness.ben)
    if deletion_time == "after":
        await harness.delete_data(harness.clara)
    text = (await harness.run_command(harness.anna, "table")).text
    assert "Wins after 2 games: Anna **1**" in text
    assert ("Clara **1**" in text) == (deletion_time is None)
    snapshots = str(await harness.query_database("SELECT snapshot FROM tables"))
    assert ("Clara" in snapshots or str(harness.clara.id) in snapshots) == (deletion_time is None)


@pytest.mark.parametrize("game", ["kniffel", "knobel", "schocken", "maexchen"])
@pytest.mark.parametrize("leaver_index", [0, 1])
async def test_a_game_is_void_if_a_player_leaves_before_any_move(harness, game, leaver_index):
    table = await harness.start_table(game, 2)
    await harness.leave_table(harness.members[leaver_index], table)
    assert "no game took place" in table.text
    assert not any(word in table.text for word in ("wins", "points", "Total", "🥇"))
    assert table.enabled_actions == {"rematch"}
    assert await harness.query_database("SELECT * FROM results") == []


async def test_the_table_command_reposts_a_finished_game_with_its_rematch_button(harness):
    table = await harness.start_table("kniffel", 2)
    await win_by_forfeit(harness, table, harness.anna, harness.ben)
    await post_chat_messages(harness, 4)
    assert "at no table" in (await harness.run_command(harness.clara, "table")).text
    reposted = await harness.run_command(harness.ben, "table")
    assert "Anna wins" in reposted.text
    assert [message.id for message in get_bot_messages(harness)] == [reposted.id]

    await harness.click_button(harness.ben, reposted, "rematch")
    assert "Rematch" in (await harness.run_command(harness.anna, "table")).text.splitlines()[1]


async def test_the_table_command_lists_a_finished_game_with_the_channels_other_tables(harness):
    table = await harness.start_table("kniffel", 2)
    await win_by_forfeit(harness, table, harness.anna, harness.ben)
    await harness.run_command(harness.clara, "knobel")
    prompt = await harness.run_command(harness.anna, "table")
    assert "1. Kniffel · Game over" in prompt.text and "2. Knobel" in prompt.text
    finished_id = prompt.rows[0][0]["custom_id"]
    response = await harness.send_custom_id(harness.anna, prompt, finished_id)
    assert "rematch" in response.enabled_actions


async def test_the_table_command_finds_a_finished_game_only_in_its_channel_for_a_day(harness):
    table = await harness.start_table("kniffel", 2)
    await win_by_forfeit(harness, table, harness.anna, harness.ben)
    other_channel = harness.guild.create_text_channel("other")
    assert "at no table" in (await harness.run_command(harness.anna, "table", other_channel)).text
    await harness.advance_clock(DAY + 10)
    assert "at no table" in (await harness.run_command(harness.anna, "table")).text
