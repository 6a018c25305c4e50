"""Every JSON key, tag and enum value of format 2 is read back, and keeps its meaning.

format-2-complete.sqlite3 was written by the release of that format (commit 55639e1) on 9 and 10
March 2026, through commands and buttons only. A walk over that commit's msgspec types showed that
each field occurs with a non-default value, and each tag and enum value at least once. For the
tables named `interrupted_*` and for `being_recut`, the bot was stopped between a commit and the
work that follows it. format-2-complete.json has the ids; format-2-complete-export.json has two
users' personal exports from the same run.

The three files never change. These tests use stored data and buttons, not attribute names, so that
they hold across any refactoring.
"""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import discord
import msgspec
import pytest
import simcord
from simcord._clock import Clock

from data.database import fetch_all
from data.repositories import guilds, members, statistics, tables
from tests.support.channel_helpers import click_menu_buttons, find_current_message
from tests.support.harness import MessageHandle
from tests.support.leaderboards import fetch_exported_rows

FIXTURE_PATH = Path(__file__).with_name("format-2-complete.sqlite3")
FIXTURE_IDS = json.loads(FIXTURE_PATH.with_suffix(".json").read_text("utf-8"))
EXPORT_PATH = FIXTURE_PATH.with_name("format-2-complete-export.json")
UPGRADED_AT = datetime(2026, 3, 10, 18, 0, tzinfo=UTC)
EXPECTED_TEXTS = {
    "expired": ["Nothing happened here for too long"],
    "empty": ["Everyone has left"],
    "declined": ["The challenge was declined", "your invitation was declined"],
    "closed_by_moderator": ["A moderator has closed", "a loss for Mod"],
    "highscore": ["Anna wins", "**518**", "rank 1", "server record", "Ranked"],
    "draw": ["A draw", "**1465**", "extra Kniffel **+100**", "rating 1020"],
    "knobel_finished": ["Ben wins", "**320**", "Unranked: Azubi"],
    "series_second": ["after 2 games: Anna **1** · Ben **1**", "Jule, General beats Schock 2"],
    "forfeited": ["Dirk wins", "Emma: left"],
    "deleted_user": ["Ida wins", "Former guest"],
    "daily_shared": ["The Wirt made **262**", "rank 1 today"],
    "simultaneous_finished": ["Fritz wins", "**280**", "**266**"],
    "rematch_lobby": ["Rematch", "Anyone may join"],
    "lobby": ["**All at once:**", "Anna (host) · Clara · Azubi"],
    "challenge": ["**Fritz** challenges you", "there is a seat for you"],
    "reminded": ["**Dirk** is up", "Time is up"],
    "simultaneous": ["1 of 2 finished", "Hanna (left)", "Ida (left)"],
    "hinted": ["Unranked: hint given"],
    "stammgast": ["Unranked: Stammgast", "22 was a lie", "claims **11**"],
    "schocken": ["To beat: **Schock 6**", "**Clara** is up", "Ranked"],
    "extra_kniffel": ["**450**", "Extra Kniffel for 100", "Unranked: house rules"],
    "bonus": ["bonus **+35**"],
    "substitute": ["Left the game: Gerd", "stands in for Emma", "**Fritz** is up"],
    "pub_schocken": ["Left the game: Clara", "**Anna** is up"],
    "maexchen": ["**43** (passed on unseen)", "Gerd (out)", "Second roll", "Three lives"],
    "slow": ["Slow game", "it's your turn"],
    "interrupted_closing": ["A moderator has closed", "a loss for Mod"],
    "interrupted_result": ["Emma wins", "**329**"],
}
"""Fragments of each table's message that depend on its stored keys."""


@pytest.fixture
def database_path(tmp_path, monkeypatch):
    """Copy the fixture, and set the date at which the simulation starts."""
    monkeypatch.setattr(
        Clock, "__init__", lambda clock: vars(clock).update(elapsed=0.0, _epoch=UPGRADED_AT)
    )
    return shutil.copy(FIXTURE_PATH, tmp_path / "wirtshaus.sqlite3")


def force_next_id(harness, snowflake):
    return patch.object(harness.env.backend, "snowflake", return_value=snowflake)


@pytest.fixture
async def users(harness):
    """Recreate the fixture's guild and channel, and return its members by name."""
    harness.guild = harness.env.create_guild(id=FIXTURE_IDS["guild_id"])
    with force_next_id(harness, FIXTURE_IDS["channel_id"]):
        harness.channel = harness.guild.create_text_channel("tresen")
    permissions = discord.Permissions(manage_guild=True, manage_messages=True)
    moderators = harness.guild.create_role("mods", permissions=permissions)
    users = {}
    for name, user_id in FIXTURE_IDS["user_ids"].items():
        with force_next_id(harness, user_id):
            user = harness.env.create_user(name)
        users[name] = harness.guild.add_member(user, roles=[moderators] if name == "Mod" else [])
    harness.members, harness.moderator = list(users.values()), users["Mod"]
    await harness.env.settle()
    return users


async def render_table(harness, table_name, user):
    """Recreate the message of the table `table_name`, and have `user` refresh it."""
    ids = FIXTURE_IDS["tables"][table_name]
    with force_next_id(harness, ids["message_id"]):
        message = harness.env.backend.create_message(
            harness.channel.id, harness.env.bot.user.id, "outdated"
        )
    shown = MessageHandle(harness, simcord.ResponseMessage(harness.env, message))
    harness.table_ids[shown.id] = int(ids["custom_id_prefix"].split(":")[1])
    await harness.send_custom_id(user, shown, ids["custom_id_prefix"] + "stay")
    return shown


async def read_tables(db):
    """Neither a migration nor an insert creates log segments, so the tail is the whole log."""
    sql = "SELECT id, snapshot, log_tail FROM tables"
    return {
        table_id: (json.loads(snapshot), list(map(json.loads, log.splitlines())))
        for table_id, snapshot, log in await fetch_all(db.reader, sql)
    }


async def test_every_table_is_saved_as_it_was_loaded(db):
    expected = await read_tables(db)
    assert len(expected) > len(FIXTURE_IDS["tables"])

    async def rewrite_table(connection, table_id):
        table = await tables.load_table(connection, table_id)
        steps = await tables.load_log(connection, table_id)
        await tables.delete_table(connection, table_id)
        await tables.save_table(connection, None, table, steps)

    for table_id in expected:
        await db.run_transaction(rewrite_table, table_id)
    for table_id, stored in (await read_tables(db)).items():
        assert stored == expected.pop(table_id)
    assert not expected


async def test_settings_opponent_models_and_statistics_round_trip(db):
    pairs = []
    for guild_id, text in await fetch_all(db.reader, "SELECT guild_id, settings FROM servers"):
        pairs.append((text, await guilds.load_settings(db.reader, guild_id)))
    sql = "SELECT guild_id, user_id, habits FROM members WHERE habits NOTNULL"
    for guild_id, user_id, text in await fetch_all(db.reader, sql):
        pairs.append(
            (text, (await members.load_member(db.reader, guild_id, user_id)).opponent_model)
        )
    sql = "SELECT guild_id, user_id, game, record FROM records"
    for guild_id, user_id, game, text in await fetch_all(db.reader, sql):
        pairs.append(
            (text, (await statistics.load_statistics(db.reader, guild_id, user_id))[game or None])
        )
    assert len(pairs) > 20
    for text, loaded in pairs:
        assert json.loads(msgspec.json.encode(loaded)) == json.loads(text)


async def test_every_table_shows_its_stored_state(harness, users):
    await harness.env.advance_time(10)  # the timers resume the interrupted tables
    for table_name, fragments in EXPECTED_TEXTS.items():
        text = (await render_table(harness, table_name, users["Anna"])).text
        assert [fragment for fragment in fragments if fragment not in text] == [], text


async def test_held_dice_stay_held_and_a_hinted_game_stays_unranked(harness, users):
    table = await render_table(harness, "hinted", users["Anna"])
    harness.queue_dice(6, 6, 6)
    await harness.click_button(users["Anna"], table, "roll")
    assert table.dice == ["6", "5 •", "6", "5 •", "6"]
    assert "Unranked: hint given" in table.text


async def test_a_lobby_admits_the_same_users(harness, users):
    lobby = await render_table(harness, "lobby", users["Anna"])
    assert "taken you out" in (await harness.click_button(users["Ben"], lobby, "join")).text

    challenge = await render_table(harness, "invitation_only", users["Clara"])
    assert (
        "by invitation only" in (await harness.click_button(users["Ida"], challenge, "join")).text
    )
    await harness.click_button(users["Dirk"], challenge, "join")  # has declined, and may return
    assert "Clara (host) · Dirk" in challenge.text
    await harness.click_button(users["Emma"], challenge, "join")  # is the last pending invitee
    assert "roll" in challenge.enabled_actions


async def test_links_to_other_tables_are_followed(harness, users):
    for source_name, action, target_name, expected in [
        ("full_lobby", "second", "second_table", "Ida (host) · Mod"),
        ("forfeited", "rematch", "rematch_lobby", "Mod"),
    ]:
        target = await render_table(harness, target_name, harness.moderator)
        await harness.click_button(
            harness.moderator, await render_table(harness, source_name, harness.moderator), action
        )
        assert expected in (await find_current_message(harness, target)).text


async def test_a_reserved_seat_stays_reserved(harness, users):
    table = await render_table(harness, "substitute", users["Hanna"])
    assert (
        "no longer keep you a seat"
        in (await click_menu_buttons(harness, users["Hanna"], table, "next")).text
    )


async def test_a_posted_daily_result_stays_posted(harness, users):
    assert "share" not in (await render_table(harness, "daily_shared", users["Anna"])).buttons


async def test_a_private_table_stays_private_with_its_preview_off(harness, users):
    table = await render_table(harness, "private", users["Emma"])
    menu = await harness.click_button(users["Emma"], table, "menu")
    assert menu.get_label("help") == "? Help: off"
    assert (await harness.click_button(users["Emma"], menu, "repost")).is_ephemeral


async def test_a_game_is_replayed_from_its_starting_seat(harness, users):
    """The result is computed from the log, which only replays if the Wirt moves first."""
    table = await render_table(harness, "private", users["Emma"])
    await harness.leave_table(users["Emma"], table)
    assert "Wirt wins" in table.text


async def test_a_running_pub_game_counts_the_half_that_was_lost_before_the_upgrade(harness, users):
    table = await render_table(harness, "pub_schocken", users["Anna"])
    finished_table = await harness.play_game(table)
    lost_halves = finished_table.position.lost_halves
    assert lost_halves[0] == 1
    exported_rows = (await fetch_exported_rows(harness))[-3:]
    assert [int(row["lost_halves"]) for row in exported_rows] == [*map(lost_halves.count, range(3))]
    assert sorted(row["place"] for row in exported_rows) == ["1", "2", "3"]


async def test_settings_keep_their_meaning(harness):
    harness.guild = harness.env.create_guild(id=FIXTURE_IDS["configured_guild_id"])
    harness.channel = harness.guild.create_text_channel("theke")
    user = harness.add_member("Anna")
    await harness.env.settle()
    text = (await harness.run_command(user, "kniffel", open=True)).text
    assert "10 Minuten" in text
    assert "Hausregeln" in text and "50" in text
    midnight_in_dubai = datetime(2026, 3, 10, 20, tzinfo=UTC)
    assert (
        f"<t:{midnight_in_dubai.timestamp():.0f}:"
        in (await harness.run_command(user, "daily")).text
    )


async def test_the_personal_export_keeps_its_fields(harness, users):
    """Fields may be added. Results and entries may also be recomputed by a migration."""
    for name, expected in json.loads(EXPORT_PATH.read_text("utf-8")).items():
        privacy = await harness.run_command(users[name], "privacy")
        actual = json.loads(
            (await harness.click_button(users[name], privacy, "privacy-export")).attachment_bytes
        )
        assert actual["about"].keys() >= expected["about"].keys()
        for section in ("results", "entries"):
            assert set().union(*actual[section]) >= set().union(*expected[section])
        for section in ("members", "records", "duels", "tables"):
            for item, expected_item in zip(actual[section], expected[section], strict=True):
                assert {key: item.get(key) for key in expected_item} == expected_item


async def test_the_results_export_keeps_its_columns_and_values(harness, users):
    exported_rows = await fetch_exported_rows(harness)
    assert list(exported_rows[0])[:19] == [
        *("finished", "game", "name", "user_id", "people", "outcome", "points", "rounds", "list"),
        *("rating", "place", "sequence", "table_id", "mode", "pace", "level", "rules", "switches"),
        "daily_day",
    ]
    for column, expected in {
        "game": {"kniffel", "knobel", "schocken", "maexchen"},
        "outcome": {"win", "draw", "loss", "owes", "spared"},
        "list": {"wirt", "friends", "owed", "daily"},
        "mode": {"solo", "friends", "together", "daily"},
        "pace": {"live", "slow"},
        "level": {"wirt", "azubi", "stammgast"},
        "rules": {"original", "house", "pub"},
        "switches": {"extra-100", "general jule"},
    }.items():
        assert {row[column] for row in exported_rows} - {""} == expected
