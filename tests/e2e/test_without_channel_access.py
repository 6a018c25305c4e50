"""Channels in which the bot can only use interaction responses."""

import asyncio
from itertools import cycle
from random import Random

import pytest
import pytest_asyncio

from rules.durations import MINUTE
from rules.games.registry import GAME_TYPES
from tests.support.fake_discord import channel_kinds, gameplay
from tests.support.fake_discord.gameplay import (
    choose_fastest_action,
    find_current_member,
    is_over,
    play_until,
    start_game,
    track_table,
)
from tests.support.polling import wait_until
from tests.support.process import fast_timers

pytestmark = pytest.mark.asyncio(loop_scope="module")

ONLY_EPHEMERAL = "server without external apps"
MULTIPLAYER_KINDS = [
    kind_name
    for kind_name, channel_kind in channel_kinds.CHANNEL_KINDS.items()
    if not channel_kind.has_bot_access and not channel_kind.forces_ephemeral
]
"""Excludes channels with forced ephemeral responses, where no other member sees a lobby."""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(create_bot, tmp_path_factory):
    async with create_bot(tmp_path_factory.mktemp("no-channel-access"), user_install=True) as bot:
        bot.program = fast_timers.PROGRAM
        await bot.start()
        yield bot


def find_warnings(member):
    posted = member.discord.rest.messages_by_channel[member.channel_id]
    return [
        message
        for message in posted
        if message.ephemeral_recipient is member and "I lack" in message.text
    ]


def count_results(bot, table):
    return len(bot.fetch_rows("SELECT 1 FROM results WHERE table_id = ?", table.table_id))


async def start_in_each_kind(bot, start_scenario):
    """Run `start_scenario` in each of `MULTIPLAYER_KINDS`, so that one restart tests all."""
    groups = [
        bot.discord.create_channel(kind_name, "Anna", "Ben") for kind_name in MULTIPLAYER_KINDS
    ]
    return [(members, await start_scenario(*members)) for members in groups]


async def finish_sheets(members, sheets):
    for member, sheet in zip(members, sheets, strict=True):
        await play_until(sheet, [member], Random(0), choose=choose_fastest_action)


@pytest.mark.parametrize(("kind_name", "game"), list(zip(MULTIPLAYER_KINDS, cycle(GAME_TYPES))))
async def test_multiplayer_game_finishes_and_the_host_is_warned_once(bot, kind_name, game):
    anna, ben = members = bot.discord.create_channel(kind_name, "Anna", "Ben")
    table = track_table(anna, await start_game(game, anna, ben))
    for _ in range(3):
        anna.post_message()
    await play_until(table, members, Random(0), choose=choose_fastest_action)
    assert count_results(bot, table) == 2
    await bot.wait_until_synchronized(table)
    assert gameplay.find_table_messages(anna, table.table_id) == [table.message]
    assert len(find_warnings(anna)) == 1
    assert not find_warnings(ben)


@pytest.mark.parametrize("game", GAME_TYPES)
async def test_solo_game_finishes_with_forced_ephemeral_responses(bot, game):
    [anna] = bot.discord.create_channel(ONLY_EPHEMERAL, "Anna")
    table = track_table(anna, await anna.run_command(game))
    await play_until(table, [anna], Random(0), choose=choose_fastest_action)
    assert table.message.ephemeral_recipient is anna
    assert count_results(bot, table) == 1


async def test_claim_is_applied_and_displayed_after_a_restart(bot):
    async def start_and_roll(*members):
        table = track_table(members[0], await start_game("maexchen", *members))
        current_member = find_current_member(table.snapshot, members)
        await current_member.click_button(table, "roll")
        await gameplay.wait_for_controls(current_member, table)
        return table

    games = await start_in_each_kind(bot, start_and_roll)
    [solo_member] = bot.discord.create_channel(ONLY_EPHEMERAL, "Anna")
    games.append(
        (
            [solo_member],
            track_table(solo_member, (await gameplay.start_maexchen_with_cup(solo_member))[0]),
        )
    )

    await bot.restart()

    for members, table in games:
        await play_until(table, members, Random(0))
        assert count_results(bot, table) == len(members)


@pytest.mark.parametrize("restart", [False, True], ids=["in one go", "with a restart"])
async def test_simultaneous_game_posts_its_result_publicly(bot, restart):
    async def finish_game(members, table_message, sheets):
        table = track_table(members[0], table_message)
        await finish_sheets(members, sheets)
        await members[0].wait_for_messages(lambda: is_over(table.snapshot))
        assert not table.message.ephemeral_recipient
        assert count_results(bot, table) == 2
        assert len(gameplay.find_table_messages(members[0], table.table_id)) == 1 + restart

    games = await start_in_each_kind(
        bot, lambda *members: gameplay.start_simultaneous_game("kniffel", *members)
    )
    if restart:
        await bot.restart()
    await asyncio.gather(*(finish_game(members, *game) for members, game in games))


async def test_the_menu_offers_the_azubi_for_an_idle_player(bot):
    games = await start_in_each_kind(bot, lambda *members: start_game("kniffel", *members))

    await bot.restart(clock_advance_seconds=4 * MINUTE)

    for members, table_message in games:
        table, idle = (
            track_table(members[0], table_message),
            find_current_member(table_message.snapshot, members),
        )
        [waiting] = [member for member in members if member is not idle]
        await wait_until(
            lambda table=table: bot.load_table(table.table_id)[0].phase.is_reminder_sent
        )
        await gameplay.play_action(
            waiting, table, await waiting.click_button(table, "menu"), "stand-in"
        )
        assert f"The Azubi stands in for {idle.name}" in table.text
        await play_until(table, [waiting], Random(0), choose=choose_fastest_action)
        assert count_results(bot, table) == 2
