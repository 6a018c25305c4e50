"""Every result is recorded in finishing order and reported correctly."""

import asyncio

import pytest

from cogs.common.context import InteractionContext
from cogs.ui import charts as figure
from data import results_export
from rules.games.score_sheet import Sheet
from tests.support.finished_games import (
    build_last_turn_sheet,
    finish_against_wirt,
    finish_among_friends,
    strike_last_box,
    win_against_wirt,
)
from tests.support.leaderboards import fetch_exported_rows, fetch_leaderboard_lines, set_date


@pytest.fixture
def charts(monkeypatch):
    """Return a list that collects the data of each rendered chart."""
    rendered_charts = []
    monkeypatch.setattr(
        figure, "render_png", lambda paint: rendered_charts.append(paint.args[0]) or b"png"
    )
    return rendered_charts


async def test_a_beaten_player_cannot_take_the_win_away_by_leaving(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.set_position(
        table, sheets=(build_last_turn_sheet(251), build_last_turn_sheet(43))
    )
    await strike_last_box(harness, harness.anna, table)
    await harness.leave_table(harness.ben, table)
    lines = await fetch_leaderboard_lines(harness)
    assert lines == ["🥇 Anna · **1086** (won 1 of 1, best 251)", "🥈 Ben · **954** (won 0 of 1)"]
    stats = await harness.run_command(harness.ben, "stats", member=harness.anna)
    assert "Games: **1**, wins: **1**" in stats.text
    assert "Against Ben: 1 won, 0 drawn, 0 lost" in stats.text
    assert [row["outcome"] for row in await fetch_exported_rows(harness)] == ["win", "loss"]


async def test_a_win_counts_although_a_substitute_played_the_last_turn(harness):
    await finish_among_friends(harness, 300, 100, has_substitute=True)
    lines = await fetch_leaderboard_lines(harness)
    assert lines[0].startswith("🥇 Anna · **1086** (won 1 of 1, best 3")
    assert "wins: **1**" in (await harness.run_command(harness.anna, "stats")).text


async def test_joint_winners_lead_and_share_a_medal(harness):
    await finish_among_friends(harness, 200, 200, 150, 100)
    lines = await fetch_leaderboard_lines(harness)
    assert [line.split(" (")[0] for line in lines] == [
        "🥇 Anna · **1194**",
        "🥇 Ben · **1194**",
        "🥉 Clara · **996**",
        "`4.` Dirk · **865**",
    ]


async def test_games_count_in_their_order_although_the_clock_went_back(harness):
    await set_date(harness, "2026-01-14 20:00+01:00")
    await finish_among_friends(harness, 300, 100)
    await set_date(harness, "2026-01-14 19:00+01:00")
    # The simulated message ids go back with the clock, which Discord's never do.
    harness.channel = harness.guild.create_text_channel("later")
    for _game in range(3):
        await finish_among_friends(harness, 100, 300)
    rows = await fetch_exported_rows(harness)
    assert [row["outcome"] for row in rows if row["name"] == "Ben"] == ["loss", *["win"] * 3]
    ben_ratings = [int(row["rating"]) for row in rows if row["name"] == "Ben"]
    assert ben_ratings == sorted(set(ben_ratings))
    for period in ("all", "month", "week"):
        lines = await fetch_leaderboard_lines(harness, period)
        assert lines[0] == f"🥇 Ben · **{ben_ratings[-1]}** (won 3 of 4, best 300)"


async def test_a_game_with_the_date_far_ahead_empties_no_list(harness):
    await set_date(harness, "2026-01-14 20:00+01:00")
    await win_against_wirt(harness, harness.anna, 300)
    await set_date(harness, "2026-02-23 20:00+01:00")
    await win_against_wirt(harness, harness.ben, 200)
    await set_date(harness, "2026-01-14 21:00+01:00")
    assert "🥇 Anna · **300**" in await fetch_leaderboard_lines(harness, "week")
    assert "🥇 Anna · **300**" in await fetch_leaderboard_lines(harness, "month")


async def test_the_chart_keeps_the_order_of_games_that_end_at_one_instant(harness, charts):
    for wirt_total in (10, 10, 10, 300):
        table = await harness.run_command(harness.anna, "kniffel")
        await harness.set_position(
            table, sheets=(build_last_turn_sheet(200), Sheet((*[0] * 12, wirt_total)))
        )
        await strike_last_box(harness, harness.anna, table)
    assert len(await harness.query_database("SELECT DISTINCT finished_at FROM results")) == 1
    await harness.run_command(harness.anna, "stats")
    assert charts[0].series[0].percentages == [100, 100, 100, 75]


async def test_a_delayed_chart_does_not_overwrite_the_selected_tab(harness, charts, monkeypatch):
    attach_chart = InteractionContext.attach_chart

    async def attach_chart_after_delay(*arguments):
        await asyncio.sleep(100)  # the simulation would wait out a shorter sleep
        return await attach_chart(*arguments)

    monkeypatch.setattr(InteractionContext, "attach_chart", attach_chart_after_delay)
    await finish_against_wirt(harness, harness.anna, 200, 100)
    await finish_against_wirt(harness, harness.anna, 100, 200)
    stats_page = await harness.run_command(harness.anna, "stats")
    assert not stats_page.message.attachments
    await harness.click_button(
        harness.anna, stats_page, stats_page.find_action_by_label("Are the dice fair?")
    )
    await harness.env.advance_time(101)
    assert "normal for fair dice" in stats_page.text
    await harness.click_button(harness.anna, stats_page, stats_page.find_action_by_label("Record"))
    assert "Games: **2**" in stats_page.text
    await harness.env.advance_time(101)
    assert stats_page.attachment_bytes == b"png"


async def test_a_public_leaderboard_marks_no_entry(harness):
    await win_against_wirt(harness, harness.anna, 200)
    assert "you" not in (await harness.run_command(harness.anna, "highscores")).text


async def test_the_export_names_only_the_house_rules_that_the_game_had(harness):
    await harness.change_setting("house", "extra-100", "jule")
    for game in ("kniffel", "schocken"):
        message = await harness.run_command(harness.anna, game, rules="house", level="azubi")
        await harness.play_game(message)
    rows = await fetch_exported_rows(harness)
    assert [(row["level"], row["rules"], row["switches"]) for row in rows] == [
        ("azubi", "house", "extra-100"),
        ("azubi", "pub", "jule"),
    ]


async def test_the_export_loses_no_row_between_batches(harness, monkeypatch):
    for _game in range(2):
        await finish_among_friends(harness, 300, 200, 100)
    expected_rows = await fetch_exported_rows(harness)
    monkeypatch.setattr(results_export, "BATCH_SIZE", 2)
    assert len(expected_rows) == 6
    assert await fetch_exported_rows(harness) == expected_rows


async def test_a_lesser_win_leaves_the_rank_to_the_best(harness):
    await win_against_wirt(harness, harness.anna, 321)
    table = await win_against_wirt(harness, harness.anna, 248)
    stored_table = await harness.load_table(table)
    [placement] = stored_table.placements
    assert placement.score == 321
    assert not placement.is_personal_best


async def test_equalling_the_record_shares_its_rank_and_is_no_new_record(harness):
    await win_against_wirt(harness, harness.anna, 321)
    table = await win_against_wirt(harness, harness.ben, 321)
    stored_table = await harness.load_table(table)
    [placement] = stored_table.placements
    assert placement.rank == 1
    assert not placement.is_server_record


async def test_the_mean_is_labelled_as_of_wins_if_only_winners_score(harness, charts):
    won_table = await harness.play_until_win("schocken")
    stored_table = await harness.load_table(won_table)
    points = stored_table.position.compute_standings()[0].points
    table = await harness.run_command(harness.anna, "schocken")
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.anna, table)
    stats = await harness.run_command(harness.anna, "stats")
    assert f"Best win **{points}**, mean of the wins **{points}**" in stats.text
