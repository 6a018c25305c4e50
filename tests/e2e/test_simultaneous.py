"""Simultaneous games, in which each player has a separate sheet."""

import asyncio
import re
from itertools import pairwise
from random import Random

import pytest

from tests.support.fake_discord.gameplay import (
    choose_fastest_action,
    is_over,
    play_until,
    start_game,
    start_simultaneous_game,
    take_turn,
)
from tests.support.fake_discord.server import Fault
from tests.support.polling import wait_until
from tests.support.process.timeouts import MIN_EDIT_INTERVAL_SECONDS

FAULTS = {
    "hangs": {"held": True},
    "429": {"status": 429},
    "lost": {"drop": True},
}


async def start_players(bot, player_count):
    """Start a game, and return the table message and a list of (member, sheet) pairs."""
    members = [bot.discord.create_member(f"Player {number}") for number in range(player_count)]
    table, sheets = await start_simultaneous_game("kniffel", *members)
    return table, list(zip(members, sheets, strict=True))


async def finish_sheet(member, sheet):
    await play_until(sheet, [member], Random(0), choose=choose_fastest_action)


@pytest.mark.parametrize("fault_name", FAULTS)
async def test_fault_for_one_player_does_not_block_others(bot, fault_name):
    table, [*others, (affected_member, sheet)] = await start_players(bot, 3)
    discord, fault, stale_snapshot = bot.discord, Fault(**FAULTS[fault_name]), sheet.snapshot

    def inject_fault(request):
        return (
            fault
            if request.token and discord.rest.interactions[request.token].member is affected_member
            else None
        )

    discord.inject_fault = inject_fault
    affected_member.click_button(sheet, "roll")
    await wait_until(fault.reached.is_set)

    clicks = await asyncio.gather(*(take_turn(*other) for other in others))

    assert [click.request_count for click in clicks] == [1, 1]
    assert sheet.snapshot is stale_snapshot
    await affected_member.wait_for_messages(lambda: table.text.count(" 1/13") == 2)
    discord.inject_fault = lambda request: None
    fault.release.set()
    sheet.is_deleted = True  # simulates a client reload
    resent_sheet = await affected_member.click_button(table, "sheet")
    assert resent_sheet.snapshot.dice == bot.load_dice_labels(stale_snapshot.table_id)
    assert len(bot.load_human_moves(stale_snapshot.table_id)) == 1


async def test_blocked_standings_edit_does_not_block_players(bot):
    _table, [first, second] = await start_players(bot, 2)
    blocked_request = bot.discord.fail_next_request("edit_response", held=True)
    await take_turn(*first)
    await wait_until(blocked_request.reached.is_set)
    assert (await take_turn(*second)).request_count == 1
    blocked_request.release.set()


async def test_click_takes_one_request_and_standings_edits_are_throttled(bot):
    table, players = await start_players(bot, 12)
    started = len(table.history) - 1
    for _ in range(2):
        await asyncio.gather(*(take_turn(*player) for player in players))
    await players[0][0].wait_for_messages(lambda: table.text.count(" 2/13") == 12)
    await asyncio.gather(*(finish_sheet(*player) for player in players))
    await players[0][0].wait_for_messages(lambda: is_over(table.snapshot))

    intervals = [
        b.shown_at - a.shown_at for a, b in pairwise(table.history[started:-1])
    ]  # The result does not wait.
    assert min(intervals) > MIN_EDIT_INTERVAL_SECONDS - 0.01
    sheets = [sheet for _member, sheet in players]
    clicks = [
        click for click in bot.discord.rest.interactions.values() if click.source_message in sheets
    ]
    assert {click.request_count for click in clicks} == {1}
    totals = [
        points for (points,) in bot.fetch_rows("SELECT points FROM results ORDER BY points DESC")
    ]
    assert len(totals) == 12
    assert [int(total) for total in re.findall(r"\*\*(\d+)\*\*", table.text)] == totals[:8]


async def test_result_is_displayed_after_a_kill_following_the_last_move(fast_timer_bot):
    table, players = await start_players(fast_timer_bot, 2)
    blocked_request = fast_timer_bot.discord.fail_next_request(
        "edit_response", held=True
    )  # delays the result
    await take_turn(*players[0])
    await wait_until(blocked_request.reached.is_set)
    await asyncio.gather(*(finish_sheet(*player) for player in players))

    await fast_timer_bot.restart()

    await players[0][0].wait_for_messages(lambda: is_over(table.snapshot))
    assert fast_timer_bot.fetch_rows("SELECT count(*) FROM results") == [(2,)]


async def test_result_after_a_restart_does_not_wait_for_other_tables(fast_timer_bot):
    discord = fast_timer_bot.discord
    others = await start_game(
        "schocken", discord.create_member("Ida", 1), discord.create_member("Jan", 1)
    )
    fast_timer_bot.execute_sql(
        "UPDATE tables SET due_at = 30"
    )  # makes it the first table to be re-rendered
    table, players = await start_players(fast_timer_bot, 2)
    blocked_request = discord.fail_next_request("edit_response", held=True)
    await take_turn(*players[0])
    await wait_until(blocked_request.reached.is_set)
    await asyncio.gather(*(finish_sheet(*player) for player in players))
    blocked_edit, edit_count = Fault(held=True), len(others.history)
    discord.inject_fault = lambda request: (
        blocked_edit if "schocken:" in str(request.body) else None
    )

    await fast_timer_bot.restart()

    await wait_until(blocked_edit.reached.is_set)
    await players[0][0].wait_for_messages(lambda: is_over(table.snapshot))
    assert len(others.history) == edit_count


async def test_stored_but_undelivered_result_is_displayed_after_a_restart(fast_timer_bot):
    table, players = await start_players(fast_timer_bot, 2)
    blocked_request = Fault(held=True)
    fast_timer_bot.discord.inject_fault = lambda request: (
        blocked_request if ":rematch" in str(request.body) else None
    )
    await asyncio.gather(*(finish_sheet(*player) for player in players))
    await wait_until(blocked_request.reached.is_set)
    fast_timer_bot.discord.inject_fault = lambda request: None

    await fast_timer_bot.restart()

    await players[0][0].wait_for_messages(lambda: is_over(table.snapshot))
    await wait_until(fast_timer_bot.has_no_due_tables)
    assert fast_timer_bot.fetch_rows("SELECT count(*) FROM results") == [(2,)]
