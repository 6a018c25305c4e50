"""Duplicate, concurrent, stale and unauthorized interactions."""

import asyncio
from random import Random

import pytest

from cogs.ui.components import RED
from tests.support.fake_discord.gameplay import (
    find_current_member,
    play_until,
    start_game,
    start_maexchen_with_cup,
    track_table,
)
from tests.support.polling import wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")

ALREADY_ACKNOWLEDGED = 40060


@pytest.fixture
def bot(shared_bot):
    error_count = shared_bot.discord.error_counts[ALREADY_ACKNOWLEDGED]
    yield shared_bot
    assert shared_bot.discord.error_counts[ALREADY_ACKNOWLEDGED] == error_count


@pytest.fixture
def anna(bot):
    return bot.discord.create_member("Anna")


@pytest.fixture
def ben(bot):
    return bot.discord.create_member("Ben")


def load_table_ids(bot, member):
    return [
        id_ for (id_,) in bot.fetch_rows("SELECT table_id FROM seats WHERE user_id = ?", member.id)
    ]


async def click_twice(member, table, dialog, action):
    """Click `action` twice on the ephemeral `dialog`, and wait until it is deleted."""
    before, clicks = table.snapshot, [member.click_button(dialog, action) for _ in range(2)]
    await wait_until(lambda: all(click.acknowledgement_seconds for click in clicks))
    await member.wait_for_messages(lambda: dialog.is_deleted and table.snapshot != before)


async def click_concurrently(member, message, *actions):
    """Wait for the last response only: earlier clicks may just be acknowledged."""
    clicks = [member.click_button(message, action) for action in actions]
    await clicks[-1]
    await wait_until(lambda: all(click.acknowledgement_seconds for click in clicks))


async def test_duplicate_roll_is_applied_once(bot, anna):
    table = await anna.run_command("kniffel")
    await bot.wait_until_synchronized(table)
    await click_concurrently(anna, table, *["roll"] * 5)
    assert len(bot.load_human_moves(table.snapshot.table_id)) == 1
    assert all(
        snapshot.dice == bot.load_dice_labels(snapshot.table_id) for snapshot in table.history[1:]
    )


async def test_first_of_two_concurrent_boxes_is_filled(bot, anna):
    table = await anna.run_command("kniffel")
    for _ in range(3):
        await anna.click_button(table, "roll")
    await click_concurrently(anna, table, "box-chance", "box-ones")
    *_rolls, score = bot.load_human_moves(table.snapshot.table_id)
    assert score.move.box == "chance"


async def test_duplicate_claim_is_applied_once(bot, anna):
    table, cup = await start_maexchen_with_cup(anna)
    before = bot.load_human_moves(table.snapshot.table_id)
    await click_twice(anna, table, cup, "claim-21")
    assert len(bot.load_human_moves(table.snapshot.table_id)) == len(before) + 1


async def test_duplicate_strike_confirmation_is_applied_once(bot, anna):
    table = await anna.click_button(await anna.run_command("kniffel"), "roll")
    box = next(
        action for action, button in table.snapshot.buttons.items() if button["style"] == RED
    )
    question = await anna.click_button(table, box)
    assert len(bot.load_human_moves(table.snapshot.table_id)) == 1
    await click_twice(anna, table, question, box.replace("box-", "confirm-"))
    _roll, score = bot.load_human_moves(table.snapshot.table_id)
    assert f"box-{score.move.box}" == box


async def test_concurrent_hold_suggestions_roll_once(bot, anna):
    table = await anna.click_button(await anna.run_command("kniffel"), "roll")
    offers = [action for action in table.snapshot.enabled_actions if action.startswith("keep-")]
    await click_concurrently(anna, table, offers[0], offers[-1])
    first, second = bot.load_human_moves(table.snapshot.table_id)
    kept = sorted(str(first.faces[index]) for index in second.move.held_indices)
    assert kept == sorted(offers[0].removeprefix("keep-"))


async def test_concurrent_holds_apply_to_the_following_roll(bot, anna):
    table = await anna.run_command("kniffel")
    await anna.click_button(table, "roll")
    await click_concurrently(anna, table, "hold-0", "hold-2", "hold-4", "roll")
    assert bot.load_human_moves(table.snapshot.table_id)[-1].move.held_indices == (0, 2, 4)


async def test_latest_state_wins_when_the_first_response_is_slow(bot, anna):
    table = await anna.run_command("kniffel")
    await anna.click_button(table, "roll")
    bot.discord.fail_next_request("create_response", delay=0.3)
    await click_concurrently(anna, table, "hold-0", "hold-1")
    assert [label.endswith("•") for label in table.snapshot.dice] == [True] * 2 + [False] * 3


async def test_stale_click_displays_the_current_state(bot, anna):
    table = await anna.run_command("kniffel")
    first = table.snapshot
    second = (await anna.click_button(table, "roll")).snapshot
    current = (await anna.click_button(table, "roll")).snapshot
    for old, action in ((first, "roll"), (second, "hold-0"), (second, "box-chance")):
        assert (await anna.click_button(old, action)).snapshot == current
    assert len(bot.load_human_moves(current.table_id)) == 2


async def test_only_the_current_player_can_move(bot, anna, ben):
    table = await start_game("kniffel", anna, ben)
    current_member = find_current_member(table.snapshot, [anna, ben])
    others = [bot.discord.create_member("Spectator"), ben if current_member is anna else anna]
    *error_responses, updated = await asyncio.gather(
        *(m.click_button(table, "roll") for m in (*others, current_member))
    )
    assert [error_response.ephemeral_recipient for error_response in error_responses] == others
    assert updated is table
    assert len(bot.load_human_moves(table.snapshot.table_id)) == 1


async def test_concurrent_joins_both_succeed(bot, anna, ben):
    lobby = await anna.run_command("maexchen", open=True)
    cleo = bot.discord.create_member("Cleo")
    for member in (ben, cleo, ben):
        member.click_button(lobby, "join")
    await anna.wait_for_messages(lambda: "Ben" in lobby.text and "Cleo" in lobby.text)
    assert sorted(seat.name for seat in bot.load_table(lobby.snapshot.table_id)[0].seats) == [
        *("Anna", "Ben", "Cleo")
    ]


async def test_concurrent_joins_respect_the_seat_limit(bot, anna):
    lobby = await anna.run_command("maexchen", open=True)
    guests = [bot.discord.create_member(f"Guest {number}") for number in range(9)]
    clicks = [guest.click_button(lobby, "join") for guest in guests]
    await wait_until(lambda: all(click.acknowledgement_seconds for click in clicks))
    refusals = [message for click in clicks for message in click.responses if message is not lobby]
    assert len(refusals) == 2
    assert len(bot.load_table(lobby.snapshot.table_id)[0].seats) == 8


async def test_duplicate_start_is_applied_once(anna, ben):
    lobby = await anna.run_command("schocken", open=True)
    ply = (await ben.click_button(lobby, "join")).snapshot.ply
    shown_count = len(lobby.history)
    await click_concurrently(anna, lobby, *["start"] * 4)
    assert all(snapshot.rows == lobby.snapshot.rows for snapshot in lobby.history[shown_count:])
    assert lobby.snapshot.ply == ply + 1


async def test_concurrent_rematches_create_one_table(bot, anna, ben):
    table = await start_game("maexchen", anna, ben)
    await play_until(table, [anna, ben], Random(0))
    first, second, _bens = (member.click_button(table, "rematch") for member in (anna, anna, ben))
    rematch = track_table(anna, await first)
    assert (await second).ephemeral_recipient is anna
    await anna.wait_for_messages(lambda: "roll" in rematch.snapshot.enabled_actions)
    assert len({*load_table_ids(bot, anna), *load_table_ids(bot, ben)}) == 2


async def test_finished_game_rejects_moves(bot, anna):
    table = await anna.run_command("maexchen")
    await play_until(table, [anna], Random(0))
    await bot.wait_until_synchronized(table)
    end, stored = table.snapshot, bot.load_table(table.snapshot.table_id)
    await click_concurrently(anna, table.history[-2], "lift", "claim-21")
    assert table.snapshot == end
    assert bot.load_table(end.table_id) == stored
    assert bot.fetch_rows("SELECT count(*) FROM results WHERE user_id = ?", anna.id) == [(1,)]


async def test_concurrent_daily_commands_create_one_attempt(bot, anna):
    one, other = await asyncio.gather(anna.run_command("daily"), anna.run_command("daily"))
    assert load_table_ids(bot, anna) == [one.snapshot.table_id] == [other.snapshot.table_id]
    await anna.wait_for_messages(lambda: one.is_deleted or other.is_deleted)
    remaining = other if one.is_deleted else one
    assert await anna.click_button(remaining, "roll") is remaining
    assert len(bot.load_human_moves(one.snapshot.table_id)) == 1


async def test_concurrent_commands_respect_the_table_limit(bot, anna, ben):
    commands = [anna.run_command("kniffel") for _ in range(14)]
    *responses, bens = await asyncio.gather(*commands, ben.run_command("kniffel"))
    assert len(load_table_ids(bot, anna)) == 10
    await wait_until(lambda: sum("limit" in c.responses[-1].text for c in commands) == 4)
    assert sum("roll" in response.snapshot.buttons for response in responses) == 10
    assert "roll" in bens.snapshot.enabled_actions


async def test_malformed_custom_ids_get_an_ephemeral_error(bot, anna):
    table = await anna.run_command("kniffel")
    await bot.wait_until_synchronized(table)
    id_, ply = table.snapshot.table_id, table.snapshot.ply
    stored = bot.load_table(id_)
    for custom_id in (
        *("", ":", "kniffel", "skat:1:1:roll", "kniffel:1:1:roll", f"kniffel:{id_}:{ply}"),
        *(f"kniffel:{id_}:{ply}:{action}" for action in ("", "roll:2", "hold-9", "hold-5", "box-")),
        *(f"kniffel:{id_}:{ply}:{action}" for action in ("claim-21", "stop", "share", "peek")),
        *(f"kniffel:{id_}:{invalid_ply}:roll" for invalid_ply in ("-1", "1.0", "٣", " 1", "")),
        *(f"kniffel:{'9' * 30}:1:roll", f"kniffel:{2**63}:1:roll", f"knobel:{id_}:{ply}:roll"),
        *("rules:skat", "daily:0:0", "highscores:1:kniffel:never:0", "stats:1:1:all:nothing"),
    ):
        response = await anna.send_custom_id(table, custom_id)
        assert response.ephemeral_recipient is anna, custom_id
        assert "Sorry" not in response.text, custom_id
    assert bot.load_table(id_) == stored


async def test_a_table_cannot_be_played_from_another_server(bot, anna):
    table = await anna.run_command("kniffel")
    other_server_member = bot.discord.create_member("Anna", server=1, id=anna.id)
    other_table = await other_server_member.run_command("kniffel")
    response = await other_server_member.send_custom_id(
        other_table, table.snapshot.buttons["roll"]["custom_id"]
    )
    assert response.ephemeral_recipient is other_server_member
    assert not bot.load_human_moves(table.snapshot.table_id)
