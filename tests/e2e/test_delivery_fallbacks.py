"""The bot still responds when Discord rejects or rate-limits its messages."""

import pytest

from tests.support.fake_discord.gameplay import get_dice_emoji_names, wait_for_dice_emojis
from tests.support.fake_discord.server import Fault
from tests.support.polling import wait_until


async def test_deleted_emoji_falls_back_to_digits_and_is_uploaded_again(bot):
    discord, anna = bot.discord, bot.discord.create_member("Anna")
    table = await wait_for_dice_emojis(anna)
    deleted_name = get_dice_emoji_names(table)[-1]
    discord.reject_emojis(deleted_name, deleted=True)

    assert await anna.click_button(table.history[0], "roll") is table
    assert not get_dice_emoji_names(table)
    assert "<:" not in table.text
    assert table.snapshot.dice == bot.load_dice_labels(table.snapshot.table_id)

    assert deleted_name in get_dice_emoji_names(await wait_for_dice_emojis(anna, table))
    assert discord.request_counts["add_emoji"] == 1
    assert discord.request_counts["delete_emoji"] == 0


async def test_listed_emoji_is_replaced_after_two_rejections(bot):
    discord, anna = bot.discord, bot.discord.create_member("Anna")
    table = await wait_for_dice_emojis(anna)
    rejected_name = get_dice_emoji_names(table)[-1]
    discord.reject_emojis(rejected_name)
    assert rejected_name in get_dice_emoji_names(await wait_for_dice_emojis(anna, table))
    assert discord.error_counts[50035] == 2
    assert discord.request_counts["delete_emoji"] == 1


async def test_command_responds_when_every_emoji_is_rejected(bot):
    anna = bot.discord.create_member("Anna")
    await wait_for_dice_emojis(anna)
    bot.discord.reject_emojis(*bot.discord.rest.emojis)
    assert "hold-0" in (await anna.run_command("table")).snapshot.enabled_actions


async def test_rejected_message_falls_back_to_plain_text(bot):
    anna = bot.discord.create_member("Anna")
    bot.discord.inject_fault = lambda request: (
        Fault(status=400, code=50035) if "'embeds': [{" in str(request.body) else None
    )
    table = await anna.run_command("kniffel")
    assert "Anna" in table.snapshot.content
    await anna.click_button(table, "roll")
    labels = [table.snapshot.buttons[f"hold-{die}"]["label"][0] for die in range(5)]
    assert labels == bot.load_dice_labels(table.snapshot.table_id)


@pytest.mark.real_timeouts
async def test_edits_resume_with_the_latest_state_after_a_global_rate_limit(bot):
    discord, anna, ben = (
        bot.discord,
        bot.discord.create_member("Anna"),
        bot.discord.create_member("Ben"),
    )
    first, second = await wait_for_dice_emojis(anna), await wait_for_dice_emojis(ben)
    await bot.restart()  # discards the interaction tokens, so edits use the channel route
    await wait_for_dice_emojis(discord.create_member("Cleo"))
    discord.apply_global_rate_limit(8)  # exceeds the bot's request timeout
    discord.fail_next_request("create_response", drop=True)
    anna.click_button(first, "hold-0")
    await wait_until(lambda: discord.error_counts[429])

    dropped_request = discord.fail_next_request("create_response", drop=True)
    before = second.snapshot
    ben.click_button(second, "hold-0")
    await wait_until(dropped_request.reached.is_set)
    newest = (await anna.click_button(first, "roll")).snapshot

    await wait_until(lambda: second.snapshot != before)
    assert first.snapshot == newest
    assert discord.error_counts[429] == 1


async def test_unknown_command_gets_a_response(bot):
    commands = bot.discord.rest.commands
    commands["poker"] = commands["kniffel"]
    assert (
        "command has changed" in (await bot.discord.create_member("Anna").run_command("poker")).text
    )


async def test_temporary_error_message_is_deleted_on_shutdown(bot):
    table = await bot.discord.create_member("Anna").run_command("kniffel")
    error_response = await bot.discord.create_member("Ben").click_button(table, "roll")
    assert await bot.stop() == 0
    assert error_response.is_deleted
