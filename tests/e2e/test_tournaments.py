"""A tournament in a bot that is killed at the worst moments."""

import time

from rules.durations import DAY, MINUTE
from rules.tournament.game_tables import TIME_LIMIT_SECONDS
from tests.support.fake_discord import gameplay
from tests.support.fake_discord.server import Fault
from tests.support.polling import wait_until


async def test_kills_repeat_no_thread_and_lose_no_result(fast_timer_bot):
    bot, discord = fast_timer_bot, fast_timer_bot.discord
    anna, *guests = (discord.create_member(f"Player {number}") for number in range(7))
    card = await anna.run_command("tournament", game="maexchen", rounds=1)
    for guest in guests:
        await guest.click_button(card, "join")

    def get_threads():
        return discord.channels.get_threads(anna.guild_id)

    def get_table_messages():
        return [discord.rest.get_public_messages(thread.id) for thread in get_threads()]

    discord.inject_fault = lambda request: (
        Fault(held=True, after_processing=True) if request.route == "create_thread" else None
    )
    anna.click_button(card, "start")
    await wait_until(get_threads)
    await bot.kill()
    discord.inject_fault = lambda request: None
    await bot.start()
    await wait_until(lambda: len(get_threads()) > 1 and all(get_table_messages()))
    for thread, [table] in zip(get_threads(), get_table_messages(), strict=True):
        player = gameplay.find_current_member(table.snapshot, [anna, *guests])
        await player.enter_channel(thread).click_button(table, "roll")

    # Both tables reach their time limit in the same tick. The podium's response never arrives.
    await bot.kill()
    bot.execute_sql("UPDATE installation SET clock = clock + ?", TIME_LIMIT_SECONDS)
    backup_path = bot.home / "backup.sqlite3"
    bot.execute_sql("VACUUM INTO ?", str(backup_path))
    podium_post = discord.fail_next_request("create_message", held=True, after_processing=True)
    await bot.start()
    await wait_until(podium_post.reached.is_set)
    await bot.restart()
    await wait_until(lambda: card.is_deleted)

    [podium] = discord.rest.get_public_messages(anna.channel_id)
    assert podium.snapshot.content.startswith("Cheers to")
    assert [len(messages) for messages in get_table_messages()] == [1, 1]
    assert bot.fetch_rows("SELECT points FROM tournament_results") == [(12,), (12,)]
    assert bot.fetch_rows("SELECT count(*) FROM results") == [(7,)]

    # After a restore, the tournament ends again and posts its new podium.
    await bot.kill()
    assert (await bot.run_cli("restore", "--yes", backup_path))[0] == 0
    await bot.start()
    await wait_until(lambda: len(discord.rest.get_public_messages(anna.channel_id)) == 2)


async def test_a_thread_whose_request_failed_is_not_created_again(fast_timer_bot):
    discord = fast_timer_bot.discord
    anna, *guests = (discord.create_member(f"Player {number}") for number in range(3))
    card = await anna.run_command("tournament", game="maexchen", rounds=1)
    for guest in guests:
        await guest.click_button(card, "join")

    discord.fail_next_request("create_thread", status=502, after_processing=True)
    anna.click_button(card, "start")
    [thread] = await wait_until(lambda: discord.channels.get_threads(anna.guild_id))
    discord.advance_time(DAY)  # archives the thread

    await wait_until(lambda: discord.rest.get_public_messages(thread.id))
    assert discord.channels.get_threads(anna.guild_id) == [thread]


async def test_a_kill_during_the_check_in_call_repeats_no_mention(fast_timer_bot):
    bot, discord = fast_timer_bot, fast_timer_bot.discord
    anna, ben = (discord.create_member(name) for name in ("Anna", "Ben"))
    card = await anna.run_command("tournament", game="schocken", day="tomorrow", time="20:00")
    await ben.click_button(card, "join")
    await bot.kill()
    bot.execute_sql(
        "UPDATE tournaments SET due_at = 0, "
        "snapshot = json_set(snapshot, '$.tournament.phase.starts_at', ?)",
        time.time() + 9 * MINUTE,
    )
    call_post = discord.fail_next_request("create_message", held=True, after_processing=True)
    await bot.start()
    await wait_until(call_post.reached.is_set)

    await bot.restart()

    await wait_until(lambda: card.is_deleted)
    messages = discord.rest.messages_by_channel[anna.channel_id]
    assert sum(ben.id in message.mentioned_user_ids for message in messages) == 1
