"""User-visible behaviour after the upgrade from format 1.

format-1-evening.sqlite3 was written by the release of that format, in January and on 3 February
2026. It has departures, substitutes, a deleted member, and three wins that format 1 did not count:
Anna's in Kniffel and in Schocken, both of which Ben left, and Dirk's in Knobel, won by his
substitute. The JSON file beside it has the ids, and the buttons that were posted.
"""

import json
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import discord
import pytest
from simcord._clock import Clock

from cogs.discord_internals import RowsView
from cogs.ui import charts
from cogs.ui.components import build_button, split_into_rows
from rules.games import log
from tests.support.finished_games import finish_among_friends
from tests.support.harness import MessageHandle
from tests.support.leaderboards import fetch_exported_rows, fetch_leaderboard_lines

FIXTURE_PATH = Path(__file__).with_name("format-1-evening.sqlite3")
FIXTURE_IDS = json.loads(FIXTURE_PATH.with_suffix(".json").read_text("utf-8"))
UPGRADED_AT = datetime(2026, 2, 3, 19, 30, tzinfo=UTC)


@pytest.fixture
def database_path(tmp_path, monkeypatch):
    """Copy the fixture, and set the date at which the simulation starts."""
    monkeypatch.setattr(
        Clock, "__init__", lambda clock: vars(clock).update(elapsed=0.0, _epoch=UPGRADED_AT)
    )
    return shutil.copy(FIXTURE_PATH, tmp_path / "wirtshaus.sqlite3")


@pytest.fixture(autouse=True)
async def fixture_guild(harness, monkeypatch):
    """Recreate the guild and its members with the ids that are stored in the fixture."""
    monkeypatch.setattr(charts, "render_png", lambda _draw: b"png")
    harness.guild = harness.env.create_guild(id=FIXTURE_IDS["guild"])
    harness.channel = harness.guild.create_text_channel("tresen")
    harness.members = []
    for name, user_id in FIXTURE_IDS["members"].items():
        with patch.object(harness.env.backend, "snowflake", return_value=user_id):
            user = harness.env.create_user(name)
        harness.members.append(harness.guild.add_member(user))
    harness.anna, harness.ben, harness.clara, harness.dirk = harness.members
    moderator_role = harness.guild.create_role(
        "mods", permissions=discord.Permissions(manage_guild=True)
    )
    harness.moderator = harness.add_member("Mod", roles=[moderator_role])
    await harness.env.settle()


async def post_table_message(harness, custom_ids):
    """Post a message with `custom_ids` in place of a table's old message, and return its handle."""
    view = RowsView(split_into_rows([build_button(custom_id, "old") for custom_id in custom_ids]))
    message = await harness.env.bot.get_channel(harness.channel.id).send(
        "old table message", view=view
    )
    handle = MessageHandle(harness, harness.get_latest_message().message)
    harness.table_ids[message.id] = int(custom_ids[0].split(":")[1])
    return handle


async def fetch_stats_text(harness, member, requester, **options):
    return (await harness.run_command(requester, "stats", member=member, **options)).text


@pytest.mark.parametrize("name", FIXTURE_IDS["running"])
async def test_a_running_game_continues_from_its_posted_buttons(harness, name):
    custom_ids = FIXTURE_IDS["running"][name]
    handle = await post_table_message(harness, custom_ids)
    previous_table = await harness.load_table(handle)
    current_player = next(
        member
        for member in harness.members
        if member.id == previous_table.seats[previous_table.position.current_seat].user_id
    )
    move = next(
        custom_id
        for custom_id in custom_ids
        if re.search(r":(roll|stop|box-.*|claim-.*)$", custom_id)
    )
    await harness.send_custom_id(current_player, handle, move)
    assert (await harness.load_table(handle)).ply > previous_table.ply

    assert (await harness.play_game(handle)).is_finished
    assert any(
        str(previous_table.id) in row["table_id"] for row in await fetch_exported_rows(harness)
    )


async def test_a_lobby_can_still_be_joined(harness):
    handle = await post_table_message(harness, FIXTURE_IDS["lobby"])
    await harness.send_custom_id(
        harness.ben,
        handle,
        next(custom_id for custom_id in FIXTURE_IDS["lobby"] if custom_id.endswith(":join")),
    )
    assert (await harness.load_table(handle)).find_seat_index(harness.ben.id) == 1


@pytest.mark.parametrize("name", FIXTURE_IDS["finished"])
async def test_a_finished_game_replays_and_can_be_reviewed(harness, name):
    _rematch, review = custom_ids = FIXTURE_IDS["finished"][name]
    handle = await post_table_message(harness, custom_ids)
    table = await harness.load_table(handle)
    *_, (_, _, replayed) = log.replay_steps(table.initial_position, await harness.load_log(handle))
    assert replayed == table.position
    text = (await harness.send_custom_id(harness.anna, handle, review)).text
    assert "review" in text.lower()
    assert table.seats[0].name in text


async def test_ratings_are_preserved_and_updated(harness):
    assert await fetch_leaderboard_lines(harness) == [
        "🥇 Clara · **321**",
        "🥇 Anna · **1022** (won 1 of 2, best 271)",
        "🥈 Ben · **1015** (won 1 of 3, best 270)",
    ]
    await finish_among_friends(harness, 100, 200)
    assert (await fetch_leaderboard_lines(harness))[1] == "🥇 Ben · **1092** (won 2 of 4, best 270)"


async def test_an_uncounted_win_is_excluded_and_the_loss_is_kept(harness):
    anna_stats = await fetch_stats_text(harness, harness.anna, harness.ben, game="kniffel")
    assert "Games: **2**, wins: **1**" in anna_stats
    assert "Against Ben: 1 won, 0 drawn, 1 lost" in anna_stats
    assert "Best score **271**, mean **163**" in anna_stats
    assert "Best moves: **70%**" in anna_stats
    assert "Games: **3**, wins: **2**" in await fetch_stats_text(harness, harness.anna, harness.ben)
    assert "Games: **3**, wins: **1**" in await fetch_stats_text(
        harness, harness.ben, harness.anna, game="kniffel"
    )
    assert "No finished games" in await fetch_stats_text(
        harness, harness.dirk, harness.ben, game="knobel"
    )
    assert "Games:" not in await fetch_stats_text(
        harness, harness.anna, harness.ben, game="schocken"
    )
    for period in ("all", "month"):
        assert "Dirk" not in "".join(await fetch_leaderboard_lines(harness, period, "knobel"))


async def test_the_previous_month_is_computed_from_the_results(harness):
    assert await fetch_leaderboard_lines(harness, "last-month") == [
        "🥇 Clara · **321**",
        "🥇 Anna · **1086** (won 1 of 1, best 271)",
        "🥈 Ben · **954** (won 0 of 1, best 270)",
    ]
    champions = await harness.run_command(harness.moderator, "highscores", period="champions")
    assert "January 2026\n**🏆 Beat the Wirt (only wins count)**\nKniffel: Clara" in champions.text


async def test_the_losers_places_follow_from_who_was_out_first(harness):
    rows = [row for row in await fetch_exported_rows(harness) if row["people"] == "4"]
    assert {row["name"]: row["place"] for row in rows} == {
        "Anna": "1",
        "Clara": "2",
        "Ben": "3",
        "Dirk": "4",
    }


async def test_the_export_has_every_result(harness):
    assert len(await fetch_exported_rows(harness)) == 22


async def test_todays_daily_result_keeps_its_rank(harness):
    assert "🥇 Ben · **" in (await harness.run_command(harness.ben, "daily")).text
