"""/table, and the limit of open tables."""

import discord
import pytest

from rules.durations import MINUTE


async def test_the_table_command_suggests_a_game_if_there_is_no_table(harness):
    assert "/kniffel" in (await harness.run_command(harness.anna, "table")).text


async def test_the_table_command_reposts_the_table_and_deletes_the_old_message(harness):
    old_table = await harness.run_command(harness.anna, "kniffel")
    await harness.click_buttons(harness.anna, old_table, "roll", "hold-0")
    rows = old_table.rows
    new_table = await harness.run_command(
        harness.anna, "table", harness.guild.create_text_channel("other")
    )
    assert not old_table.exists
    assert not new_table.is_ephemeral
    assert new_table.rows == rows
    await harness.click_button(harness.anna, new_table, "roll")
    assert "throws left: 1" in new_table.text


async def test_the_table_command_prompts_for_one_of_several_tables(harness):
    await harness.run_command(harness.anna, "kniffel")
    await harness.run_command(harness.anna, "schocken")
    prompt = await harness.run_command(harness.anna, "table")
    first, second = prompt.rows[0]
    assert first["label"] == "1. Kniffel"
    assert second["label"] == "2. Schocken"
    response = await harness.send_custom_id(harness.anna, prompt, second["custom_id"])
    assert "Deckel" in response.text


async def test_the_prompt_names_only_channels_other_than_the_current_one(harness):
    await harness.run_command(harness.anna, "kniffel")
    await harness.run_command(harness.anna, "schocken", harness.guild.create_text_channel("other"))
    prompt = await harness.run_command(harness.anna, "table")
    assert "#other" in prompt.text
    assert prompt.text.count("#") == 1


async def test_a_multiplayer_table_stays_in_its_channel_if_its_message_is_deleted(harness):
    old_table = await harness.start_table("schocken", 2)
    await harness.moderator.delete(old_table.message)
    link = await harness.run_command(
        harness.ben, "table", harness.guild.create_text_channel("other")
    )
    assert link.is_ephemeral
    assert str(harness.channel.id) in link.text
    assert "roll" in (await harness.run_command(harness.ben, "table")).enabled_actions


@pytest.mark.parametrize("channel_state", ["deleted", "locked", "forbidden"])
async def test_a_multiplayer_table_can_be_reposted_out_of_an_unusable_channel(
    harness, channel_state
):
    backend, other_channel = harness.env.backend, harness.channel
    harness.channel = harness.guild.create_text_channel("unusable")
    if channel_state == "locked":
        backend.create_thread(harness.channel.id, "thread", harness.anna.id)
        [harness.channel] = harness.channel.threads
    await harness.start_table("kniffel", 2)
    if channel_state == "deleted":
        backend.delete_channel(harness.channel.id)
    elif channel_state == "locked":
        await harness.env.bot.get_channel(harness.channel.id).edit(archived=True, locked=True)
    else:
        overwrite = discord.PermissionOverwrite(send_messages=False)
        await harness.env.bot.get_channel(harness.channel.id).set_permissions(
            harness.env.bot.get_guild(harness.guild.id).me, overwrite=overwrite
        )
    await harness.advance_clock(4 * MINUTE)  # Posting the reminder fails.
    table = await harness.run_command(harness.ben, "table", other_channel)
    await harness.click_button(harness.anna, table, "roll")
    assert "throws left: 2" in table.text


async def test_the_eleventh_table_is_rejected_with_an_option_to_leave_another(harness):
    oldest, *_others = [await harness.run_command(harness.anna, "kniffel") for _table in range(10)]
    lobby = await harness.run_command(harness.ben, "schocken", open=True)
    assert "that is the limit" in (await harness.click_button(harness.anna, lobby, "join")).text
    rejection = await harness.run_command(harness.anna, "knobel")
    assert rejection.is_ephemeral
    assert "/table" in rejection.text
    assert sum(map(len, (await harness.click_button(harness.anna, rejection, "tables")).rows)) == 10

    await harness.click_buttons(harness.anna, rejection, "leave", "leave-confirm")
    assert "no game took place" in oldest.text
    assert "roll" in (await harness.run_command(harness.anna, "knobel")).enabled_actions
