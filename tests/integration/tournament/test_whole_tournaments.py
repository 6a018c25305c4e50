import csv
import json
from collections import defaultdict
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from rules.tournament.record import RETENTION_SECONDS
from rules.tournament.schedule import CHECK_IN_SECONDS


async def load_stored_points(harness):
    return dict(await harness.query_database("SELECT user_id, points FROM tournament_results"))


@pytest.mark.parametrize("game", ["knobel", "maexchen"])
async def test_tournament_ends_with_a_podium_that_outlives_it(harness, tournament, game):
    await tournament.start_tournament(game, 3, rounds=1, name="Cup *1*")
    await tournament.play_until_end()

    card = await tournament.get_card()
    query = "SELECT user_id FROM results WHERE place = 1"
    winner = tournament.get_member((await harness.query_database(query))[0][0])
    assert f"🥇 {winner.name}" in card.text
    assert len(card.message.content.split("<@")) == 4
    assert harness.get_latest_message().id == card.id

    await harness.restart_bot(downtime=RETENTION_SECONDS)
    await harness.env.advance_time(5)
    assert await tournament.load_record() is None
    champions = await harness.run_command(winner, "highscores", period="champions")
    assert f"**{winner.name}**: Cup \\*1\\*" in champions.text
    assert "won: **1**" in (await harness.run_command(winner, "stats")).text
    await harness.delete_data(winner)
    champions = await harness.run_command(harness.moderator, "highscores", period="champions")
    assert "**Former guest**: Cup" in champions.text


async def test_scheduled_schocken_tournament_matches_a_recount(harness, tournament):
    player_count = 8
    await harness.advance_to_date("2031-01-06 12:00+01:00")
    await tournament.open_sign_up(
        "schocken", player_count + 1, day="Freitag", time="20:00", rounds=2
    )
    *players, no_show = harness.members[: player_count + 1]

    await harness.advance_to_date("2031-01-10 19:50+01:00")
    await harness.env.advance_time(5)
    [call] = [message for message in harness.get_messages() if "to get a seat" in message.text]
    assert all(member.mention in call.text for member in (*players, no_show))
    for member in players:
        await tournament.click_button(member, call, "join")
    assert f"Checked in: {player_count} of" in (await tournament.get_card()).text

    await harness.env.advance_time(CHECK_IN_SECONDS)
    await harness.env.advance_time(5)
    tables = await tournament.load_running_tables()
    assert [len(table.seats) for table in tables] == [4] * (player_count // 4)
    assert {table.messages.channel_id for table in tables} == {
        thread.id for thread in harness.channel.threads
    }
    for table in tables:
        content = tournament.get_table_message(table).message.content
        assert all(f"<@{user_id}>" in content for user_id in table.active_user_ids)
    await tournament.play_until_end()

    state = (await tournament.load_record()).tournament
    expected_points = await tournament.count_points(match.table_id for match in state.round_matches)
    assert await load_stored_points(harness) == expected_points
    assert no_show.id not in expected_points
    final_ids = [match.table_id for match in state.final.matches]
    query = "SELECT user_id FROM results WHERE table_id = {} ORDER BY place DESC"
    first, second, third = [await harness.query_database(query.format(id_)) for id_ in final_ids]
    assert (
        sorted(expected_points[user_id] for (user_id,) in first)
        == sorted(expected_points.values())[-4:]
    )
    podium = " ".join(f"<@{user_id}>" for (user_id,) in (third[1], third[0], second[0]))
    assert (await tournament.get_card()).message.content == f"Cheers to {podium}!"

    await harness.env.advance_time(125)
    threads = map(harness.env.bot.get_channel, (thread.id for thread in harness.channel.threads))
    assert all(thread is None or thread.archived for thread in threads)


async def test_weekly_league_keeps_its_local_time_and_drops_the_worst_round(harness, tournament):
    await harness.advance_to_date("2031-03-13 12:00+01:00")
    options = {"day": "fri", "time": "8pm", "interval": "weekly", "rounds": 4}
    await tournament.open_sign_up("kniffel", 3, **options)
    for day in ("03-14", "03-21", "03-28", "04-04"):  # Summer time begins on 30 March.
        start = datetime.fromisoformat(f"2031-{day} 20:00").replace(
            tzinfo=ZoneInfo("Europe/Berlin")
        )
        assert f"<t:{start.timestamp():.0f}:F>" in (await tournament.get_card()).text
        await harness.advance_to_date(start.replace(hour=19, minute=50).isoformat())
        await harness.env.advance_time(5)
        await tournament.join_members(harness.members[:3])
        await tournament.click_card(harness.anna, "start")
        await tournament.play_round()

    totals = defaultdict(list)
    for user_id, total in await harness.query_database("SELECT user_id, points FROM results"):
        totals[user_id].append(total)
    expected_points = {user_id: sum(sorted(each)[1:]) for user_id, each in totals.items()}
    assert await load_stored_points(harness) == expected_points
    assert f"**{max(expected_points.values())}** points" in (await tournament.get_card()).text
    standings = await tournament.click_card(harness.ben, "standings")
    assert f"👉 Ben: **{expected_points[harness.ben.id]}**" in standings.text
    assert f"~~{min(totals[harness.ben.id])}~~" in standings.text

    menu = await tournament.click_card(harness.anna, "menu")
    export = await tournament.click_button(harness.anna, menu, "export")
    rows = csv.DictReader(export.attachment_bytes.decode("utf-8-sig").splitlines())
    assert {row["name"]: int(row["points"]) for row in rows} == {
        tournament.get_member(user_id).name: points for user_id, points in expected_points.items()
    }
    privacy = await harness.run_command(harness.ben, "privacy")
    assert "tournaments that you entered: 1" in privacy.text
    export = await harness.click_button(harness.ben, privacy, "privacy-export")
    document = json.loads(export.attachment_bytes)
    assert document["tournament_results"][0]["points"] == expected_points[harness.ben.id]
    assert len(document["tournaments"][0]["rounds"]) == 4
