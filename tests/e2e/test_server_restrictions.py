"""Changing permissions, archived threads, AutoMod, and responses that Discord makes ephemeral."""

from random import Random

import pytest
import pytest_asyncio

from tests.support.fake_discord import payloads
from tests.support.fake_discord.gameplay import (
    choose_fastest_action,
    find_current_member,
    play_until,
    start_game,
    take_turn,
    track_table,
)
from tests.support.polling import wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(create_bot, tmp_path_factory):
    async with create_bot(tmp_path_factory.mktemp("restrictions"), user_install=True) as bot:
        await bot.start()
        await wait_until(lambda: "Connected:" in bot.log)
        yield bot


def create_members(bot):
    """Return two members of a new guild."""
    server = bot.discord.join_server()
    return [bot.discord.create_member(name, server) for name in ("Anna", "Ben")]


async def wait_for_text(member, text):
    return await member.wait_for_messages(
        lambda: member.find_latest_message(lambda snapshot: text in snapshot.text)
    )


async def play_slow_turn(bot, table, members):
    """Play one turn, and return the reposted message, which has to mention the next player."""
    current_member, previous_message = find_current_member(table.snapshot, members), table.message
    await take_turn(current_member, table)
    await current_member.wait_for_messages(lambda: table.message is not previous_message)
    assert table.message.mentioned_user_ids == [find_current_member(table.snapshot, members).id]
    await bot.wait_until_synchronized(table)
    return table.message


async def start_slow_game(bot, members):
    """Return the table once it has been reposted or not, which depends on the starting seat."""
    table = track_table(members[0], await start_game("kniffel", *members, pace="slow"))
    if find_current_member(table.snapshot, members) is not members[0]:
        await members[0].wait_for_messages(lambda: table.message.mentioned_user_ids)
    await bot.wait_until_synchronized(table)
    return table


async def test_a_table_posts_in_a_private_thread_once_the_bot_is_added(bot):
    members = bot.discord.create_channel("private thread without the bot", "Anna", "Ben")
    table = await start_slow_game(bot, members)
    bot.discord.channels.add_bot_to_thread(members[0].channel)
    post_count = bot.discord.request_counts["create_message"]
    await play_slow_turn(bot, table, members)
    assert bot.discord.request_counts["create_message"] == post_count + 1


async def test_a_table_uses_follow_ups_once_the_bot_has_lost_a_permission(bot):
    members = create_members(bot)
    table = await start_slow_game(bot, members)
    bot.discord.channels.set_bot_permissions(members[0].channel, send_messages=False)
    await play_slow_turn(bot, table, members)
    assert not bot.discord.error_counts[50013]


async def test_a_slow_game_continues_in_its_archived_thread_unless_that_is_locked(bot):
    anna, ben = create_members(bot)
    channels = bot.discord.channels
    thread = channels.create_thread(anna.channel)
    members = [member.enter_channel(thread) for member in (anna, ben)]
    table = await start_slow_game(bot, members)
    channels.update_thread(thread, is_archived=True)
    assert "it stays where it is" in (await anna.run_command("table")).text
    await members[0].run_command("table")
    await bot.wait_until_synchronized(table)
    await play_slow_turn(bot, table, members)
    assert not thread.is_archived
    channels.update_thread(thread, is_archived=True, is_locked=True)
    assert "roll" in (await anna.run_command("table")).snapshot.enabled_actions


async def test_a_click_in_an_archived_thread_shows_its_result_there(bot):
    anna, ben = create_members(bot)
    thread = bot.discord.channels.create_thread(anna.channel)
    members = [member.enter_channel(thread) for member in (anna, ben)]
    table = await start_slow_game(bot, members)
    bot.discord.channels.update_thread(thread, is_archived=True)
    player = find_current_member(table.snapshot, members)
    click = player.click_button(table, "roll")
    await player.wait_for_messages(lambda: "hold-0" in table.snapshot.enabled_actions)
    await wait_until(lambda: click.acknowledgement_seconds is not None)
    assert not thread.is_archived


async def test_a_stale_click_in_an_archived_thread_updates_the_table(bot):
    anna, _ben = create_members(bot)
    thread = bot.discord.channels.create_thread(anna.channel)
    player = anna.enter_channel(thread)
    table = await player.run_command("kniffel")
    first_snapshot = table.snapshot
    await player.click_button(table, "roll")
    table.snapshot = first_snapshot  # as if that edit had been lost
    bot.discord.channels.update_thread(thread, is_archived=True)
    player.click_button(table, "roll")
    await player.wait_for_messages(
        lambda: player.find_latest_message(lambda snapshot: "hold-0" in snapshot.enabled_actions)
    )


@pytest.mark.parametrize("source", ["click", "command"])
async def test_a_game_that_automod_blocks_is_finished_on_a_private_copy(bot, source):
    anna, _ben = create_members(bot)
    public_message = await anna.run_command("kniffel")
    await bot.wait_until_synchronized(public_message)
    anna.channel.blocked_keywords = ("Anna",)
    interaction = (
        anna.click_button(public_message, "roll")
        if source == "click"
        else anna.run_command("table")
    )
    assert "AutoMod" in (await interaction).text
    await wait_until(lambda: len(interaction.responses) == 2)
    copy = interaction.responses[1]
    assert copy.ephemeral_recipient is anna
    await take_turn(anna, copy)
    anna.channel.blocked_keywords = ()
    await play_until(copy, [anna], Random(0), choose=choose_fastest_action)
    await anna.wait_for_messages(lambda: "rematch" in public_message.snapshot.buttons)
    assert not public_message.is_deleted


async def test_each_private_copy_shows_the_other_players_moves(bot):
    members = create_members(bot)
    table = await start_game("kniffel", *members)
    await bot.wait_until_synchronized(table)
    first = find_current_member(table.snapshot, members)
    [second] = [member for member in members if member is not first]
    first.channel.blocked_keywords = ("Anna",)
    commands = [member.run_command("table") for member in (first, second)]
    await wait_until(lambda: all(len(command.responses) == 2 for command in commands))
    first_copy, second_copy = (command.responses[1] for command in commands)
    await take_turn(first, first_copy)
    await wait_until(lambda: second_copy.snapshot.ply == first_copy.snapshot.ply)
    await take_turn(second, second_copy)
    await wait_until(lambda: second_copy.snapshot.ply == first_copy.snapshot.ply)
    assert find_current_member(first_copy.snapshot, members) is first


async def test_automod_is_named_when_it_blocks_another_command(bot):
    anna, _ben = create_members(bot)
    anna.channel.blocked_keywords = ("Kniffel",)
    assert "AutoMod" in (await anna.run_command("highscores", game="kniffel")).text


async def test_a_host_is_told_that_use_external_apps_is_missing(bot):
    [anna] = bot.discord.create_channel("server without external apps", "Anna")
    command = anna.run_command("kniffel", open=True)
    await wait_for_text(anna, "Use External Apps")
    assert not any("You can play" in response.text for response in command.responses)


@pytest.mark.parametrize("is_post_confirmed", [True, False])
async def test_a_forced_ephemeral_repost_does_not_replace_a_shared_table(bot, is_post_confirmed):
    anna, ben = bot.discord.create_channel("server without external apps", "Anna", "Ben")
    bot.discord.channels.set_forced_ephemeral(anna.channel, False)
    post = bot.discord.fail_next_request("create_response", held=True, after_processing=True)
    lobby = await anna.run_command("kniffel", open=True)
    if is_post_confirmed:
        post.release.set()
        await wait_until(lambda: bot.load_table(lobby.snapshot.table_id)[0].messages.message_id)
    bot.discord.channels.set_forced_ephemeral(anna.channel, True)
    copy = await anna.run_command("table")
    post.release.set()
    ben.click_button(lobby, "join")
    await anna.wait_for_messages(lambda: "Ben" in copy.text and "Ben" in lobby.text)
    await wait_until(bot.has_no_due_tables)
    assert not lobby.is_deleted


async def test_a_daily_result_that_nobody_saw_can_be_posted_again(bot):
    [anna] = bot.discord.create_channel("server without external apps", "Anna")
    table = await anna.run_command("daily")
    await play_until(
        table,
        [anna],
        Random(0),
        lambda snapshot: "share" in snapshot.buttons,
        choose_fastest_action,
    )
    await anna.click_button(table, "share")
    await wait_for_text(anna, "Use External Apps")
    await anna.wait_for_messages(lambda: "share" in table.snapshot.enabled_actions)
    bot.discord.channels.set_forced_ephemeral(anna.channel, False)
    anna.click_button(table, "share")
    await anna.wait_for_messages(lambda: bot.discord.rest.get_public_messages(anna.channel_id))


async def test_link_buttons_and_components_v2_beside_a_lobby_are_ignored(bot):
    anna, ben = create_members(bot)
    lobby = await anna.run_command("kniffel", open=True)
    await anna.click_button(lobby, "wirt")
    link_button = {"type": 2, "style": 5, "label": "Link", "url": "https://example.com"}
    for components in (
        [{"type": 1, "components": [link_button, link_button | {"custom_id": None}]}],
        [{"type": 10, "content": "Text"}, {"type": 17, "components": [{"type": 14}]}],
    ):
        payload = payloads.build_message_event(lobby, anna.guild_id) | {"components": components}
        bot.discord.gateway.dispatch_event(anna.guild_id, "MESSAGE_CREATE", payload)
    assert "Ben" in (await ben.click_button(lobby, "join")).text


async def test_a_malformed_event_is_logged_and_the_bot_keeps_running(create_bot, tmp_path):
    with pytest.raises(AssertionError, match="KeyError"):  # The fixture rejects any traceback.
        async with create_bot(tmp_path) as bot:
            await bot.start()
            anna = bot.discord.create_member("Anna")
            for event_name in ("MESSAGE_CREATE", "CHANNEL_UPDATE", "INTERACTION_CREATE"):
                bot.discord.gateway.dispatch_event(anna.guild_id, event_name, {})
            assert "roll" in (await anna.run_command("kniffel")).snapshot.enabled_actions
