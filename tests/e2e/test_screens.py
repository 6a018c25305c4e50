"""Payload validity, language and request count of every screen.

The fake server validates each payload, and rejects an invalid one as Discord would.
"""

import re
from collections import deque
from random import Random

import psutil
import pytest

from rules.games.registry import GAME_TYPES
from tests.support.fake_discord import payloads
from tests.support.fake_discord.gameplay import is_over, play_next_action, play_until, start_game
from tests.support.polling import wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")

DESTRUCTIVE_ACTION_PATTERN = re.compile("-confirm|:close|:repost|:leave|settings:")
"""These actions are clicked last, because they remove data that other screens display."""


@pytest.fixture
def bot(shared_bot):
    return shared_bot


async def finish_game(game, member, **options):
    table = await member.run_command(game, **options)
    await play_until(table, [member], Random(0))
    return table


@pytest.mark.parametrize(
    ("locale", "roll"), [("de", "Würfeln"), ("en-GB", "Roll"), ("fr", "Würfeln")]
)
async def test_language_follows_the_member_locale_or_the_default(bot, locale, roll):
    table = await bot.discord.create_member("Anna", locale=locale).run_command("kniffel")
    assert roll in table.snapshot.buttons["roll"]["label"]


async def test_default_language_is_configurable(create_bot, tmp_path):
    async with create_bot(tmp_path) as bot:
        bot.environment["WIRTSHAUS_LANGUAGE"] = "en"
        await bot.start()
        for locale, roll in (("fr", "Roll"), ("de", "Würfeln")):
            table = await bot.discord.create_member("Anna", locale=locale).run_command("kniffel")
            assert roll in table.snapshot.buttons["roll"]["label"]


@pytest.mark.parametrize("game", list(GAME_TYPES))
async def test_click_takes_one_request_excluding_the_cup(bot, game):
    anna = bot.discord.create_member("Anna")
    table = await finish_game(game, anna)
    _command, *clicks = [
        interaction
        for interaction in bot.discord.rest.interactions.values()
        if interaction.member is anna
    ]
    cups = [click.source_message for click in clicks if click.source_message is not table]
    await anna.wait_for_messages(lambda: all(cup.is_deleted for cup in cups))
    # A claim that follows its roll at once can share one edit with it.
    assert 1 + len(clicks) - len(cups) <= len(table.history) <= 1 + len(clicks)
    # Each cup adds three requests: its creation, its deletion and the claim's acknowledgement.
    assert sum(click.request_count for click in clicks) <= len(clicks) + 3 * len(cups)
    assert bool(cups) == (game == "maexchen")


@pytest.mark.parametrize("game", list(GAME_TYPES))
async def test_full_table_with_maximum_length_names_is_within_limits(bot, game):
    names = [f"{'*_' * 15}~{letter}" for letter in "abcdefgh"[: GAME_TYPES[game].max_seats]]
    members, rng = [bot.discord.create_member(name, locale="de") for name in names], Random(0)
    table = await start_game(game, *members)
    for _ in range(120):
        if not is_over(table.snapshot):
            current_member = members[
                bot.load_table(table.snapshot.table_id)[0].position.current_seat
            ]
            await play_next_action(current_member, table, rng)


@pytest.mark.parametrize("locale", ["en-US", "de"])
async def test_every_component_of_every_command_responds(create_bot, tmp_path, locale):
    async with create_bot(tmp_path) as bot:
        await bot.start()
        discord = bot.discord
        anna = discord.create_member("Anna", locale=locale, permissions=payloads.ALL_PERMISSIONS)
        messages = [await finish_game(game, anna) for game in ("schocken", "maexchen", "daily")]
        messages += [await anna.run_command(name) for name in discord.rest.commands]
        messages.append(await anna.run_command("schocken", invite=discord.create_member("Ben")))
        messages.append(await anna.run_command("schocken", rules="house"))
        clicked = await click_all_components(anna, messages)
        for kind in (
            "menu",
            "hint",
            "review",
            "share",
            "export",
            "reset-confirm",
            "privacy-export",
        ):
            assert any(kind in name for name in clicked), kind
        typing = anna.request_autocomplete("settings", time_zone="e")
        await typing
        assert len(typing.suggestions) == 25
        for option in ({"day": ""}, {"day": "x" * 200}, {"time": "x" * 200}):
            typing = anna.request_autocomplete("tournament", **option)
            await typing
            assert typing.suggestions


async def click_all_components(member, messages):
    """Click each kind of component reachable from `messages` once, and return the kinds."""
    queue, destructive_queue, kinds = deque(), deque(), set()

    def enqueue_components(snapshot):
        for component in snapshot.components:
            kind = re.sub(r"\d+|(?<=box-).*", "", component["custom_id"])
            if kind not in kinds and not component.get("disabled"):
                kinds.add(kind)
                (destructive_queue if DESTRUCTIVE_ACTION_PATTERN.search(kind) else queue).append(
                    (snapshot, component)
                )

    for message in messages:
        enqueue_components(message.snapshot)
    while queue or destructive_queue:
        snapshot, component = (queue or destructive_queue).popleft()
        values = [component["options"][-1]["value"]] if "options" in component else None
        snapshot.message.is_deleted = False  # a repost may have deleted it
        print("Clicking", component["custom_id"])  # shown if the test fails
        click = member.send_custom_id(snapshot, component["custom_id"], values)
        await wait_until(
            lambda click=click, clicked=snapshot.message: click.responses or clicked.is_deleted
        )
        for response in click.responses:
            enqueue_components(response.snapshot)
    return kinds


async def test_chart_rendering_does_not_block_a_click(bot):
    anna = bot.discord.create_member("Anna")
    for _ in range(2):
        await finish_game("maexchen", anna)
    table = await anna.run_command("kniffel")
    first_stats = await anna.run_command("stats")  # starts the chart process
    await wait_until(lambda: first_stats.files)
    children = psutil.Process(bot.process.pid).children()
    [chart_process] = [child for child in children if "spawn_main" in str(child.cmdline())]
    chart_process.suspend()
    stats = await anna.run_command("stats")
    assert await anna.click_button(table, "roll") is table
    assert not stats.files
    chart_process.resume()
    assert (await wait_until(lambda: stats.files))["progress.png"].startswith(b"\x89PNG")
