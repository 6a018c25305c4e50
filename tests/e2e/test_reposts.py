"""Table reposts and notifications under kills, slow requests and rate limits."""

from random import Random

import pytest

from rules.durations import DAY, MINUTE
from tests.support.fake_discord import gameplay, payloads
from tests.support.fake_discord.gameplay import (
    find_current_member,
    find_table_messages,
    start_game,
    take_turn,
    track_table,
)
from tests.support.polling import wait_until

NAMES = ("Anna", "Ben", "Cleo", "Dirk", "Emma", "Fritz", "Gerd", "Hanna", "Ida")
REPOST_STEPS = {
    "before the send": ("create_message", False),
    "after the send": ("create_message", True),
    "before the delete": ("delete_response", False),
}


def get_bot_messages(member):
    return [
        message
        for message in member.discord.rest.get_public_messages(member.channel_id)
        if not message.author
    ]


async def start_two_player_game(bot, **options):
    """Return the table, the current player and the other player."""
    members = [bot.discord.create_member(name) for name in NAMES[:2]]
    table = track_table(members[0], await start_game("kniffel", *members, **options))
    return table, *(
        members if find_current_member(table.snapshot, members) is members[0] else members[::-1]
    )


async def start_blocked_repost(bot, step):
    """Trigger a repost, and block the request of `REPOST_STEPS[step]`."""
    table, first, second = await start_two_player_game(bot)
    old, (route, after_processing) = table.message, REPOST_STEPS[step]
    for _ in range(3):
        first.post_message()
    blocked_request = bot.discord.fail_next_request(
        route, held=True, after_processing=after_processing
    )
    await take_turn(first, table)
    await wait_until(blocked_request.reached.is_set)
    return table, old, second, blocked_request


class ChannelScenario:
    """A Mäxchen game with a chat message before every third click."""

    def __init__(self, bot):
        self.members = [bot.discord.create_member(name) for name in NAMES]
        self.viewer, self.rng = bot.discord.create_member("Viewer"), Random(0)
        self.click_count = 0
        self.table = None

    def count_messages_below_table(self):
        visible, table = (
            self.viewer.discord.rest.get_public_messages(self.viewer.channel_id),
            self.table,
        )
        return sum(bool(message.author) for message in visible[visible.index(table.message) :])

    async def click_next(self):
        self.click_count += 1
        if self.click_count % 3 == 0:
            self.viewer.post_message()
        await gameplay.play_next_action(
            find_current_member(self.table.snapshot, self.members), self.table, self.rng
        )

    async def play_turns(self, turns=gameplay.MAX_CLICKS):
        """Play `turns` turns, or until the game ends."""
        for _ in range(turns):
            if gameplay.is_over(self.table.snapshot):
                return
            await self.viewer.wait_for_messages(lambda: self.count_messages_below_table() < 3)
            await self.click_next()
            if gameplay.is_claim_pending(self.table.snapshot):
                await self.click_next()

    async def click_menu_item(self, member, action):
        return await (await gameplay.click_menu_item(member, self.table, action))

    def find_members_with_cup(self):
        return [m for m in self.members if m.find_latest_message(gameplay.get_claim_actions)]

    async def wait_for_text(self, text):
        await self.viewer.wait_for_messages(lambda: text in self.table.text)

    async def start_rematch(self, first, *others):
        self.table = track_table(self.viewer, await first.click_button(self.table, "rematch"))
        for member in others:
            self.viewer.post_message()
            await member.click_button(self.table, "join")


async def test_eight_players_finish_three_games_in_an_active_channel(fast_timer_bot):
    bot, scenario = fast_timer_bot, ChannelScenario(fast_timer_bot)
    anna, ben, *others, hanna, ida = scenario.members
    moderator = bot.discord.create_member("Keeper", permissions=payloads.ALL_PERMISSIONS)
    settings = await moderator.run_command("settings")
    await moderator.send_custom_id(settings, "settings:house", ["three-lives"])
    await moderator.send_custom_id(settings, "settings:house-on")
    scenario.table = track_table(
        scenario.viewer, await start_game("maexchen", anna, ben, *others, hanna)
    )

    await scenario.play_turns(turns=4)
    await scenario.click_menu_item(ben, "away")
    await scenario.wait_for_text("The Azubi stands in for Ben")
    await scenario.play_turns(turns=6)
    hanna.click_button(await scenario.click_menu_item(hanna, "leave"), "leave-confirm")
    await scenario.wait_for_text("Left the game: Hanna")
    assert "You have a seat" in (await scenario.click_menu_item(ida, "next")).text
    await scenario.play_turns(turns=6)
    await scenario.click_menu_item(ben, "back")
    await scenario.viewer.wait_for_messages(lambda: "stands in" not in scenario.table.text)
    await scenario.play_turns()

    await scenario.start_rematch(anna, ben, *others)
    await scenario.play_turns(turns=10)
    await wait_until(lambda: not scenario.find_members_with_cup())  # A kill would orphan a cup.
    await bot.kill()
    for _ in range(3):
        scenario.viewer.post_message()
    await bot.start()
    await scenario.click_next()
    if gameplay.is_claim_pending(scenario.table.snapshot):
        await scenario.click_next()
    await scenario.play_turns()

    await scenario.start_rematch(ida, anna, ben, *others)
    await scenario.play_turns()

    await wait_until(bot.has_no_due_tables)
    assert [gameplay.is_over(message.snapshot) for message in get_bot_messages(anna)] == [True] * 3
    assert "Wins after 3 games" in scenario.table.text
    assert bot.fetch_rows("SELECT count(*) FROM results GROUP BY table_id") == [(8,)] * 3
    assert bot.discord.request_counts["create_message"] > 20
    await wait_until(lambda: not scenario.find_members_with_cup())


@pytest.mark.parametrize("step", REPOST_STEPS)
async def test_click_on_the_old_message_during_a_repost_is_applied(bot, step):
    table, old, current_member, blocked_request = await start_blocked_repost(bot, step)
    current_member.click_button(old, "roll")
    blocked_request.release.set()
    await current_member.wait_for_messages(
        lambda: old.is_deleted and "hold-0" in table.snapshot.enabled_actions
    )
    assert table.snapshot.dice == bot.load_dice_labels(table.table_id)
    assert find_table_messages(current_member, table.table_id) == [table.message]


async def test_the_old_message_is_deleted_only_after_the_response_that_edits_it(bot):
    table, old, current_member, repost = await start_blocked_repost(bot, "after the send")
    response = bot.discord.fail_next_request("create_response", held=True)
    click = current_member.click_button(old, "roll")
    await wait_until(response.reached.is_set)
    repost.release.set()
    await current_member.wait_for_messages(lambda: "hold-0" in table.snapshot.enabled_actions)
    assert not old.is_deleted

    response.release.set()

    assert await click is old
    await current_member.wait_for_messages(lambda: old.is_deleted)


@pytest.mark.parametrize("step", REPOST_STEPS)
async def test_kill_during_a_repost_leaves_one_message(fast_timer_bot, step):
    table, old, current_member, _blocked_request = await start_blocked_repost(fast_timer_bot, step)

    await fast_timer_bot.restart()

    await current_member.wait_for_messages(lambda: old.is_deleted)
    [new] = find_table_messages(current_member, table.table_id)
    assert new.mentioned_user_ids == [current_member.id]
    assert await current_member.click_button(new, "roll") is new


@pytest.mark.parametrize("clicked_message", ["old", "new"])
async def test_click_completes_an_interrupted_repost_before_the_scheduler(bot, clicked_message):
    table, old, current_member, _blocked_request = await start_blocked_repost(bot, "after the send")
    new = table.message

    await bot.restart()

    await gameplay.play_action(
        current_member, table, old if clicked_message == "old" else new, "roll"
    )
    await current_member.wait_for_messages(lambda: old.is_deleted)
    assert find_table_messages(current_member, table.table_id) == [new]


async def test_slow_game_mentions_once_per_turn_and_keeps_one_message(fast_timer_bot):
    bot = fast_timer_bot
    table, current_member, other = await start_two_player_game(bot, pace="slow")
    posted = bot.discord.rest.messages_by_channel[current_member.channel_id]
    for pause in (0, DAY / 2, 0, 2 * DAY, 0, 6 * DAY):
        await wait_until(bot.has_no_due_tables)
        old, previous_count = table.message, len(posted)
        if pause:
            await bot.restart(clock_advance_seconds=pause)
        if pause > DAY:
            await current_member.wait_for_messages(lambda: "Time is up" in table.text)
        assert get_bot_messages(current_member) == [old]

        await take_turn(current_member, table)

        await current_member.wait_for_messages(lambda old=old: old.is_deleted)
        assert [
            message.mentioned_user_ids
            for message in posted[previous_count:]
            if not message.ephemeral_recipient
        ] == [[other.id]]
        current_member, other = other, current_member
    assert get_bot_messages(current_member) == [table.message]


@pytest.mark.real_timeouts
async def test_reminder_is_sent_after_a_global_rate_limit(fast_timer_bot):
    discord = fast_timer_bot.discord
    table, current_member, _other = await start_two_player_game(fast_timer_bot)
    blocked_request = discord.fail_next_request("create_message", held=True, drop=True)
    await fast_timer_bot.restart(clock_advance_seconds=4 * MINUTE)
    await wait_until(blocked_request.reached.is_set)
    discord.apply_global_rate_limit(7)  # exceeds the bot's request timeout
    blocked_request.release.set()

    reminder = await current_member.wait_for_messages(
        lambda: current_member.find_latest_message(lambda snapshot: "stand-in" in snapshot.buttons)
    )

    assert discord.error_counts[429]
    assert reminder.mentioned_user_ids == [current_member.id]
    await current_member.click_button(table, "roll")
    await wait_until(fast_timer_bot.has_no_due_tables)
    assert get_bot_messages(current_member) == [table.message]
