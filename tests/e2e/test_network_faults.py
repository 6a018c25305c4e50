"""Rejected and dropped requests, and gateway reconnects."""

import pytest

from tests.support.fake_discord.gameplay import (
    find_current_member,
    start_game,
    start_maexchen_with_cup,
)
from tests.support.polling import wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")

FAULTS = {
    "expired": {"status": 404, "code": 10062},
    "429": {"status": 429},
    "502": {"status": 502},
    "502 after it took effect": {"status": 502, "after_processing": True},
    "dropped": {"drop": True},
    "dropped after it took effect": {"drop": True, "after_processing": True},
}


@pytest.fixture
def bot(shared_bot):
    return shared_bot


@pytest.fixture
def anna(bot):
    return bot.discord.create_member("Anna")


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
async def test_roll_is_displayed_after_a_fault_and_cannot_be_repeated(bot, anna, fault):
    table = await anna.run_command("kniffel")
    before = table.snapshot
    bot.discord.fail_next_request("create_response", **fault)
    anna.click_button(before, "roll")
    await wait_until(lambda: table.snapshot != before)
    dice = table.snapshot.dice
    await anna.click_button(before, "roll")
    assert table.snapshot.dice == dice == bot.load_dice_labels(before.table_id)
    assert (await anna.click_button(table, "hold-0")).snapshot.dice[0].endswith("•")


async def test_message_is_synchronized_when_the_first_retry_fails(bot, anna):
    table = await anna.run_command("kniffel")
    await bot.wait_until_synchronized(table)
    bot.discord.fail_next_request("create_response", drop=True)
    first_attempt = bot.discord.fail_next_request("edit_response", drop=True)
    anna.click_button(table, "roll")
    await wait_until(lambda: "hold-0" in table.snapshot.enabled_actions)
    assert first_attempt.reached.is_set()
    assert table.snapshot.dice == bot.load_dice_labels(table.snapshot.table_id)


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (400, 50083), (404, 10003)])
async def test_click_synchronizes_a_message_after_a_rejected_channel_edit(bot, anna, status, code):
    table = await anna.run_command("kniffel")
    await bot.wait_until_synchronized(table)
    bot.discord.fail_next_request("create_response", drop=True)
    bot.discord.fail_next_request(
        "edit_response", status=401, code=50027
    )  # the command's token has expired
    rejected_request = bot.discord.fail_next_request("edit_message", status=status, code=code)
    anna.click_button(table, "roll")
    await wait_until(rejected_request.reached.is_set)
    assert (await anna.click_button(table, "roll")).snapshot.dice == bot.load_dice_labels(
        table.snapshot.table_id
    )


async def test_table_command_recovers_an_undelivered_table(bot, anna):
    dropped_request = bot.discord.fail_next_request("create_response", drop=True)
    command = anna.run_command("knobel")
    await wait_until(dropped_request.reached.is_set)
    table = await anna.run_command("table")
    assert table.snapshot.table_id == command.id
    assert "hold-0" in (await anna.click_button(table, "roll")).snapshot.enabled_actions


async def test_click_restores_a_lost_message_id(bot, anna):
    bot.discord.fail_next_request("create_response", drop=True, after_processing=True)
    table = await anna.run_command("knobel")
    await anna.click_button(table, "roll")
    assert bot.load_table(table.snapshot.table_id)[0].messages.message_id == table.id


async def test_click_deletes_an_orphaned_copy(bot, anna):
    await bot.wait_until_synchronized(await anna.run_command("kniffel"))
    bot.discord.fail_next_request("create_response", drop=True, after_processing=True)
    orphan = await anna.run_command("table")
    table = await anna.run_command("table")
    await bot.wait_until_synchronized(table)
    assert "repost" in (await anna.click_button(orphan, "menu")).snapshot.buttons
    await anna.wait_for_messages(lambda: orphan.is_deleted)
    assert not table.is_deleted


async def test_deleted_table_message_is_restored_unchanged(anna):
    table = await anna.run_command("kniffel")
    await anna.click_button(table, "roll")
    table.is_deleted = True
    assert (await anna.run_command("table")).snapshot == table.snapshot


async def test_table_is_updated_when_the_response_with_the_cup_is_dropped(bot, anna):
    members = [anna, bot.discord.create_member("Ben")]
    table = await start_game("maexchen", *members)
    before = table.snapshot
    bot.discord.fail_next_request("create_response", drop=True, after_processing=True)
    roll = find_current_member(table.snapshot, members).click_button(table, "roll")
    assert (await roll).ephemeral_recipient is roll.member
    await wait_until(lambda: table.snapshot.ply > before.ply)


async def test_peek_resends_an_undelivered_cup(bot, anna):
    table, cup = await start_maexchen_with_cup(anna)
    dropped_request = bot.discord.fail_next_request("create_response", drop=True)
    anna.click_button(table, "peek")
    await wait_until(dropped_request.reached.is_set)
    again = await anna.click_button(table, "peek")
    assert again.text == cup.text
    assert again.ephemeral_recipient == anna


@pytest.mark.parametrize("method_name", ["request_reconnect", "abort_connections"])
async def test_click_during_a_reconnect_is_applied_once(bot, anna, method_name):
    gateway = bot.discord.gateway
    table, resume_count = await anna.run_command("kniffel"), gateway.resume_count
    getattr(gateway, method_name)()
    await anna.click_button(table, "roll")
    assert gateway.resume_count == resume_count + 1
    assert len(bot.load_human_moves(table.snapshot.table_id)) == 1


async def test_game_continues_in_a_new_session(bot, anna):
    gateway = bot.discord.gateway
    table = await anna.run_command("kniffel")
    gateway.invalidate_sessions()
    await wait_until(lambda: gateway.is_connected)
    assert "hold-0" in (await anna.click_button(table, "roll")).snapshot.enabled_actions


@pytest.mark.parametrize(
    "fault", [{"status": 404, "code": 10062}, {"status": 400, "code": 40060}, {"drop": True}]
)
async def test_undelivered_suggestions_log_no_traceback(bot, anna, fault):
    failed_request = bot.discord.fail_next_request("create_response", **fault)
    anna.request_autocomplete("tournament", day="heu")
    await wait_until(failed_request.reached.is_set)
    typing = anna.request_autocomplete("tournament", day="heute")
    await typing
    await anna.run_command("help")
    assert typing.suggestions
    assert "Traceback" not in bot.log
