"""Clicks do not wait for other requests, and interactions that have expired have no effect."""

import asyncio

import pytest

from cogs.common.context import DEFER_TIMEOUT_SECONDS
from cogs.common.delivery import UNKNOWN_MESSAGE
from rules.durations import MINUTE
from tests.support.fake_discord.gameplay import (
    find_current_member,
    find_table_messages,
    get_claim_actions,
    start_game,
    take_turn,
    track_table,
)
from tests.support.fake_discord.model import RESPONSE_TIMEOUT_SECONDS
from tests.support.fake_discord.network import RateLimits
from tests.support.polling import wait_until

RATE_LIMITED = 429


@pytest.mark.real_timeouts
async def test_replayed_interactions_that_have_expired_have_no_effect(bot):
    anna = bot.discord.create_member("Anna")
    table = await anna.click_button(await anna.run_command("daily"), "roll")
    with bot.discord.gateway.simulate_outage():
        expired = [anna.click_button(table, f"hold-{index}") for index in range(2)]
        expired += [anna.run_command("kniffel") for _ in range(3)]
        await wait_until(lambda: all(interaction.has_failed for interaction in expired))
        hold = anna.click_button(table, "hold-0")

    await wait_until(lambda: all(interaction.request_count for interaction in (*expired, hold)))
    await wait_until(lambda: bot.discord.gateway.is_connected)
    await anna.click_button(table, "hold-3")
    expected_indices = (3,) if hold.has_failed else (0, 3)
    await wait_until(
        lambda: bot.load_table(table.snapshot.table_id)[0].held_dice_indices == expected_indices
    )
    assert bot.fetch_rows("SELECT count(*) FROM tables") == [(1,)]


def test_a_deferral_is_in_time_although_its_request_takes_two_seconds():
    assert DEFER_TIMEOUT_SECONDS + 2 < RESPONSE_TIMEOUT_SECONDS


@pytest.mark.real_timeouts
@pytest.mark.parametrize("is_dropped", [False, True])
async def test_clicks_behind_a_blocked_edit_are_acknowledged_in_time(bot, is_dropped):
    """With `is_dropped`, the bot gets no HTTP response to its acknowledgements."""
    anna = bot.discord.create_member("Anna")
    table = await anna.click_button(await anna.run_command("kniffel"), "roll")
    blocked = bot.discord.fail_next_request("create_response", held=True, after_processing=True)
    anna.click_button(table, "hold-0")
    await wait_until(blocked.reached.is_set)
    bot.discord.fail_next_request(
        "create_response", times=2, drop=is_dropped, after_processing=True
    )
    clicks = [anna.click_button(table, f"hold-{index}") for index in (1, 2)]
    await wait_until(lambda: all(click.acknowledgement_seconds for click in clicks))
    blocked.release.set()
    await wait_until(lambda: any(click.responses for click in clicks))
    await wait_until(lambda: sum(label.endswith("•") for label in table.snapshot.dice) == 3)
    assert table.snapshot.dice == bot.load_dice_labels(table.snapshot.table_id)


async def test_a_click_on_a_message_that_is_deleted_meanwhile_does_not_fail(bot):
    anna = bot.discord.create_member("Anna")
    old_table = await anna.run_command("kniffel")
    await bot.wait_until_synchronized(old_table)
    blocked = bot.discord.fail_next_request("create_response", held=True)
    click = anna.click_button(old_table, "roll")
    await wait_until(blocked.reached.is_set)
    old_table.is_deleted = True  # as by a moderator
    blocked.release.set()
    await wait_until(lambda: click.acknowledgement_seconds)
    assert bot.discord.error_counts[UNKNOWN_MESSAGE]


async def test_a_hold_does_not_wait_for_a_spectators_menu(bot):
    anna, spectator = bot.discord.create_member("Anna"), bot.discord.create_member("Spectator")
    table = await anna.click_button(await anna.run_command("kniffel"), "roll")
    blocked = bot.discord.fail_next_request("create_response", held=True, after_processing=True)
    await spectator.click_button(table, "menu")
    hold = anna.click_button(table, "hold-0")
    assert await hold is table
    assert hold.request_count == 1
    blocked.release.set()


@pytest.mark.real_timeouts
async def test_joins_behind_an_edit_are_shown_by_one_further_edit(bot):
    host, first, *guests = (bot.discord.create_member(f"Guest {number}") for number in range(12))
    lobby = await host.run_command("kniffel", open=True)
    blocked = bot.discord.fail_next_request("create_response", held=True, after_processing=True)
    await first.click_button(lobby, "join")
    edit_count = len(lobby.history)
    joins = [guest.click_button(lobby, "join") for guest in guests]
    await wait_until(lambda: all(join.acknowledgement_seconds for join in joins))
    await wait_until(lambda: len(bot.load_table(lobby.snapshot.table_id)[0].seats) == 12)
    blocked.release.set()
    await host.wait_for_messages(lambda: "12 of 40" in lobby.text)
    assert len(lobby.history) == edit_count + 1


@pytest.mark.parametrize("is_processed", [False, True])
async def test_a_click_does_not_wait_for_a_repost(bot, is_processed):
    members = [bot.discord.create_member(name) for name in ("Anna", "Ben")]
    table = track_table(members[0], await start_game("kniffel", *members, pace="slow"))
    await bot.wait_until_synchronized(table)
    old_message = table.message
    blocked = bot.discord.fail_next_request(
        "create_message", held=True, drop=is_processed, after_processing=is_processed
    )
    await take_turn(find_current_member(table.snapshot, members), table)
    await wait_until(blocked.reached.is_set)

    player = find_current_member(old_message.snapshot, members)
    assert "hold-0" in (await player.click_button(old_message, "roll")).snapshot.enabled_actions

    blocked.release.set()
    await player.wait_for_messages(
        lambda: old_message.is_deleted and "hold-0" in table.snapshot.enabled_actions
    )
    assert find_table_messages(player, table.table_id) == [table.message]


async def test_the_cup_and_the_table_do_not_wait_for_each_other(bot):
    members = [bot.discord.create_member(name) for name in ("Anna", "Ben")]
    table = await start_game("maexchen", *members)
    player, ply = find_current_member(table.snapshot, members), table.snapshot.ply
    blocked = bot.discord.fail_next_request("create_response", held=True)
    roll = player.click_button(table, "roll")
    await player.wait_for_messages(lambda: table.snapshot.ply > ply)
    blocked.release.set()

    cup, ply = await roll, table.snapshot.ply
    blocked = bot.discord.fail_next_request("create_response", held=True)
    player.click_button(cup, get_claim_actions(cup.snapshot)[0])
    await player.wait_for_messages(lambda: table.snapshot.ply > ply)
    blocked.release.set()
    await player.wait_for_messages(lambda: cup.is_deleted)


async def test_a_start_sends_only_what_is_outdated_and_within_the_global_limit(fast_timer_bot):
    bot, discord = fast_timer_bot, fast_timer_bot.discord
    pairs = [[discord.create_member(name, index % 2) for name in "AB"] for index in range(30)]
    solo_table = await discord.create_member("Solo").run_command("kniffel")
    tables = await asyncio.gather(*(start_game("kniffel", *pair) for pair in pairs))
    await wait_until(bot.has_no_due_tables)
    edit_count = len(solo_table.history)
    discord.configure_network(rate_limits=RateLimits(channel_limit=1000))

    await bot.restart(clock_advance_seconds=4 * MINUTE)

    await wait_until(lambda: all("Time is up" in table.text for table in tables))
    await wait_until(bot.has_no_due_tables)
    assert not discord.error_counts[RATE_LIMITED]
    assert len(solo_table.history) == edit_count
