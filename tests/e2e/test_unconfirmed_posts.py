"""Posts that reach Discord although the bot never learns their message id."""

from rules.durations import MINUTE
from rules.table.messages import LATE_REQUEST_TIMEOUT_SECONDS
from tests.support.fake_discord.gameplay import (
    find_current_member,
    find_table_messages,
    start_game,
    take_turn,
)
from tests.support.polling import wait_until


async def start_two_player_game(bot):
    """Return the table's message, the current player and the other player."""
    members = [bot.discord.create_member(name) for name in ("Anna", "Ben")]
    table = await start_game("kniffel", *members)
    current_member = find_current_member(table.snapshot, members)
    return table, current_member, next(each for each in members if each is not current_member)


async def wait_for_history_search(bot):
    await bot.restart(clock_advance_seconds=LATE_REQUEST_TIMEOUT_SECONDS)
    await wait_until(lambda: bot.has_no_unconfirmed_posts() and bot.has_no_due_tables())


def get_bot_messages(member):
    messages = member.discord.rest.get_public_messages(member.channel_id)
    return [message for message in messages if not message.author]


async def test_a_repost_that_a_move_has_cancelled_is_adopted_and_updated(fast_timer_bot):
    bot = fast_timer_bot
    old, first, second = await start_two_player_game(bot)
    for _ in range(3):
        first.post_message()
    request = bot.discord.fail_next_request("create_message", held=True, after_processing=True)
    await take_turn(first, old)
    await wait_until(request.reached.is_set)
    await second.click_button(old, "roll")

    await wait_for_history_search(bot)

    [table] = get_bot_messages(first)
    assert table is not old
    assert table.snapshot.dice == bot.load_dice_labels(table.snapshot.table_id)


async def test_a_reminder_that_a_move_has_withdrawn_is_deleted(fast_timer_bot):
    bot = fast_timer_bot
    table, current_member, _other = await start_two_player_game(bot)
    request = bot.discord.fail_next_request("create_message", held=True, after_processing=True)
    await bot.restart(clock_advance_seconds=4 * MINUTE)
    await wait_until(request.reached.is_set)
    await current_member.click_button(table, "roll")

    await wait_for_history_search(bot)

    assert get_bot_messages(current_member) == [table]


async def test_a_follow_up_that_discord_py_has_repeated_leaves_one_message(fast_timer_bot):
    bot = fast_timer_bot
    old, current_member, _other = await start_two_player_game(bot)
    table_id = old.snapshot.table_id
    menu = await current_member.click_button(old, "menu")
    bot.discord.fail_next_request("create_follow_up", status=502, after_processing=True)
    current_member.click_button(menu, "repost")
    await wait_until(lambda: old.is_deleted)
    *_, newest = copies = find_table_messages(current_member, table_id)
    assert len(copies) == 2

    await wait_for_history_search(bot)

    assert get_bot_messages(current_member) == [newest]


async def test_without_read_message_history_a_click_resolves_the_copies(fast_timer_bot):
    bot = fast_timer_bot
    old, current_member, _other = await start_two_player_game(bot)
    bot.discord.channels.set_bot_permissions(current_member.channel, read_message_history=False)
    bot.discord.fail_next_request("create_response", held=True, after_processing=True)
    new = await current_member.run_command("table")

    await bot.restart(clock_advance_seconds=LATE_REQUEST_TIMEOUT_SECONDS)
    await current_member.click_button(new, "roll")

    await wait_until(lambda: old.is_deleted)
    assert get_bot_messages(current_member) == [new]
    assert not bot.discord.request_counts["list_messages"]
