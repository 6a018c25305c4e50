"""State and deadlines across kills, shutdowns and downtime."""

import asyncio
import time
from random import Random

from rules.durations import DAY, MINUTE
from tests.support.fake_discord.gameplay import (
    MAX_CLICKS,
    choose_action,
    find_current_member,
    is_over,
    start_game,
    start_maexchen_with_cup,
    wait_for_controls,
)
from tests.support.fake_discord.server import Fault
from tests.support.message_parsing import parse_deadline
from tests.support.polling import wait_until


async def test_kill_preserves_dice_holds_and_the_hidden_roll(bot):
    anna = bot.discord.create_member("Anna")
    kniffel, daily = await anna.run_command("kniffel"), await anna.run_command("daily")
    for table in (kniffel, daily):
        for action in ("roll", "hold-1", "hold-3"):
            await anna.click_button(table, action)
    maexchen, cup = await start_maexchen_with_cup(anna)
    before = kniffel.snapshot.dice

    await bot.restart()

    assert (await anna.click_button(maexchen, "peek")).text == cup.text
    assert (await anna.run_command("daily")).snapshot.dice == daily.snapshot.dice
    assert (await anna.click_button(kniffel.history[0], "roll")).snapshot.dice == before
    after = (await anna.click_button(kniffel, "roll")).snapshot.dice
    assert after[1] == before[1]
    assert after[3] == before[3]


async def test_kill_after_displaying_a_roll_allows_no_reroll(bot):
    anna = bot.discord.create_member("Anna")
    table = await anna.run_command("kniffel")
    before = table.snapshot
    bot.discord.fail_next_request("create_response", held=True, after_processing=True)
    dice = (await anna.click_button(before, "roll")).snapshot.dice

    await bot.restart()

    assert (await anna.click_button(before, "roll")).snapshot.dice == dice
    assert len(bot.load_human_moves(before.table_id)) == 1


async def test_peek_displays_a_stored_but_undelivered_claim(bot):
    anna = bot.discord.create_member("Anna")
    table, cup = await start_maexchen_with_cup(anna)
    blocked_request = bot.discord.fail_next_request("edit_response", held=True)
    anna.click_button(cup, "claim-21")
    await wait_until(lambda: blocked_request.reached.is_set() and cup.is_deleted)

    await bot.restart()

    assert await anna.click_button(table, "peek") is table
    assert table.snapshot.ply == bot.load_table(table.snapshot.table_id)[0].ply


async def test_repeated_join_displays_a_stored_but_undelivered_join(bot):
    anna, ben = bot.discord.create_member("Anna"), bot.discord.create_member("Ben")
    lobby = await anna.run_command("schocken", open=True)
    await bot.wait_until_synchronized(lobby)
    blocked_request = bot.discord.fail_next_request("create_response", held=True)
    ben.click_button(lobby, "join")
    await wait_until(blocked_request.reached.is_set)

    await bot.restart()

    assert await ben.click_button(lobby, "join") is lobby
    assert "start" in lobby.snapshot.enabled_actions


async def test_kill_on_the_winning_move_stores_one_highscore(bot):
    anna, rng = bot.discord.create_member("Anna"), Random(0)
    blocked_request = Fault(held=True)
    bot.discord.inject_fault = lambda request: (
        blocked_request if "Anna wins" in str(request.body) else None
    )
    table = await anna.run_command("maexchen")
    for _ in range(MAX_CLICKS):
        if is_over(table.snapshot):
            table = await anna.click_button(table, "rematch")
        last, controls = table.snapshot, await wait_for_controls(anna, table)
        action = choose_action(controls.snapshot, rng)
        anna.click_button(controls, action)
        await wait_until(
            lambda t=table, last=last: t.snapshot != last or blocked_request.reached.is_set()
        )
        if blocked_request.reached.is_set():
            break
    bot.discord.inject_fault = lambda request: None

    await bot.restart()

    for _ in range(2):
        assert "Anna wins" in (await anna.click_button(last, action)).text
    assert bot.fetch_rows("SELECT table_id FROM results WHERE list = 'wirt'") == [(last.table_id,)]
    assert (await anna.run_command("highscores", game="maexchen")).text.count("Anna") == 1


async def test_sigterm_completes_pending_interactions_and_rejects_new_ones(bot):
    anna, ben = bot.discord.create_member("Anna"), bot.discord.create_member("Ben")
    table, other = await start_game("maexchen", anna, ben), await anna.run_command("kniffel")
    blocked_request = bot.discord.fail_next_request(
        "create_response", held=True, after_processing=True
    )
    roll = find_current_member(table.snapshot, [anna, ben]).click_button(table, "roll")
    await roll

    bot.process.terminate()
    await wait_until(lambda: "Shutting down" in bot.log)
    error_response = await anna.click_button(other, "roll")
    blocked_request.release.set()

    assert await bot.wait_for_exit() == 0
    assert roll.responses[0].ephemeral_recipient is roll.member  # the cup
    assert table.snapshot.ply == bot.load_table(table.snapshot.table_id)[0].ply
    assert "restarting" in error_response.text
    assert not bot.load_human_moves(other.snapshot.table_id)


async def test_sigterm_during_the_login_exits_cleanly(unstarted_bot):
    blocked_request = unstarted_bot.discord.fail_next_request("register_commands", held=True)
    await unstarted_bot.launch()
    await wait_until(blocked_request.reached.is_set)
    assert await unstarted_bot.stop() == 0
    assert "ERROR" not in unstarted_bot.log


async def test_downtime_extends_deadlines(fast_timer_bot):
    bot = fast_timer_bot
    anna, ben = bot.discord.create_member("Anna"), bot.discord.create_member("Ben")
    table, late = await start_game("kniffel", anna, ben), await start_game("knobel", anna, ben)
    lobby = await anna.run_command("schocken", open=True)
    for message in (table, late, lobby):
        await bot.wait_until_synchronized(message)
    before, idle = table.snapshot, find_current_member(late.snapshot, [anna, ben])
    await bot.kill()
    bot.execute_sql(
        "UPDATE tables SET due_at = 0, snapshot = json_set(snapshot, '$.moved_at', -180) "
        "WHERE id = ?",
        late.snapshot.table_id,
    )

    await asyncio.sleep(2)  # deadlines have a resolution of one second
    await bot.start(clock_offset_seconds=7 * DAY)

    messages = bot.discord.rest.messages.values()
    await wait_until(
        lambda: table.snapshot != before and any(message.mentioned_user_ids for message in messages)
    )
    # Deadlines are shown in Discord's time.
    assert parse_deadline(before) < parse_deadline(table) <= time.time() + 3 * MINUTE
    [reminder] = [message for message in messages if message.mentioned_user_ids]
    assert reminder.mentioned_user_ids == [idle.id]
    assert reminder.snapshot.table_id == late.snapshot.table_id
    assert await ben.click_button(lobby, "join") is lobby
