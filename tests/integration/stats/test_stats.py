import io
import re

import discord
import pytest
from PIL import Image

from tests.support.finished_games import (
    finish_against_wirt,
    finish_among_friends,
    finish_daily,
    win_against_wirt,
)
from tests.support.message_parsing import get_attachment_description


async def open_fairness_tab(harness):
    message = await harness.run_command(harness.anna, "stats")
    action = message.find_action_by_label("Are the dice fair?")
    return await harness.click_button(harness.anna, message, action)


async def test_a_member_without_games_gets_an_explanation(harness):
    await win_against_wirt(harness, harness.anna, 200)
    for options, expected_start in (
        ({"member": harness.ben}, "No finished games on record for **Ben**."),
        (
            {"member": harness.env.create_user("stranger")},
            "No finished games on record for **stranger**.",
        ),
        ({"game": "knobel"}, "No finished games of Knobel on record for **Anna**."),
    ):
        stats_message = await harness.run_command(harness.anna, "stats", **options)
        assert stats_message.text.startswith(expected_start)


async def test_daily_games_have_a_count_a_best_a_mean_and_a_streak(harness):
    for day, total in ((2, 300), (4, 100), (5, 230)):
        await harness.advance_to_date(f"2026-01-0{day} 12:00+01:00")
        await finish_daily(harness, harness.anna, total)
    for options in ({}, {"game": "kniffel"}):
        stats_message = await harness.run_command(
            harness.ben, "stats", member=harness.anna, **options
        )
        text = stats_message.text
        assert "Days played: **3**, current streak **2**\nBest score **300**, mean **210**" in text
        assert "Games:" not in text
    stats_message = await harness.run_command(harness.anna, "stats", game="knobel")
    assert "No finished games of Knobel" in stats_message.text


async def test_the_dice_of_a_daily_game_are_not_counted(harness):
    await finish_daily(harness, harness.anna, 200)
    message = await harness.run_command(harness.ben, "stats", member=harness.anna)
    await harness.click_button(
        harness.ben, message, message.find_action_by_label("Are the dice fair?")
    )
    assert "No dice have been counted yet." in message.text
    assert "Daily games are left out" in message.text


async def test_the_record_and_its_chart(harness):
    for total, wirt_total in ((200, 100), (300, 100), (100, 200), (200, 200)):
        await finish_against_wirt(harness, harness.anna, total, wirt_total)
    await finish_among_friends(harness, 250, 100)
    message = await harness.run_command(harness.ben, "stats", member=harness.anna)
    assert "Games: **5**, wins: **3** (60%)" in message.text
    assert "Winning streak: **1**, longest **2**" in message.text
    assert "Against the Wirt: 2 won, 1 drawn, 1 lost" in message.text
    assert "Against Ben: 1 won, 0 drawn, 0 lost" in message.text
    assert "Best score **300**, mean **210**" in message.text
    assert "Best moves: **0%**" in message.text
    assert Image.open(io.BytesIO(message.attachment_bytes)).size == (800, 500)
    assert "over 5 games. Latest average: Wins 60%" in get_attachment_description(message)


async def test_a_missing_chart_permission_is_named(harness):
    for total in (200, 300):
        await win_against_wirt(harness, harness.anna, total)
    overwrites = {harness.env.bot.user: discord.PermissionOverwrite(attach_files=False)}
    message = await harness.run_command(
        harness.anna, "stats", harness.guild.create_text_channel("plain", overwrites=overwrites)
    )
    assert "Games: **2**" in message.text
    assert "Attach Files" in message.text


async def test_luck_is_summed_over_games_and_agrees_with_the_reviews(harness):
    expected = {"Anna": 0, "Wirt": 0}
    for game in ("kniffel", "knobel"):
        table = await harness.run_command(harness.anna, game)
        await harness.play_game(table)
        figures = await harness.send_action(harness.anna, table, "review-figures")
        pattern = r"\*\*(\w+)\*\* · .*\nThe dice brought (\S+) points (more|less)"
        for name, points, direction in re.findall(pattern, figures.text):
            expected[name] += float(points) if direction == "more" else -float(points)
    message = await open_fairness_tab(harness)
    assert "**Yes:** the luck of Anna and of the Wirt is normal" in message.text
    assert "Measured in 2 games" in message.text
    amounts = re.findall(
        r"(\w+): ([+-]\d+);", get_attachment_description(message).replace("−", "-")
    )
    assert {name: int(amount) for name, amount in amounts} == pytest.approx(expected, abs=0.6)


async def test_games_from_before_luck_was_stored_are_judged_by_their_pips(harness):
    await win_against_wirt(harness, harness.anna, 200)
    old_record = '{"games": 9, "faces": [10, 10, 10, 10, 10, 12], "wirt_faces": [0, 0, 0, 0, 0, 9]}'
    await harness.services.db.run_transaction(
        lambda db: db.execute("UPDATE records SET record = ?", (old_record,))
    )
    message = await open_fairness_tab(harness)
    assert "**Unusual:** the luck of Wirt" in message.text
    assert get_attachment_description(message).startswith("Pips above or below average. Anna: +5;")
    await win_against_wirt(harness, harness.anna, 200)
    assert "Measured in 1 game of" in (await open_fairness_tab(harness)).text


async def test_biased_dice_are_reported_as_unusual(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    harness.queue_dice(*[6] * 1000)
    await harness.play_game(table)
    message = await harness.run_command(harness.anna, "stats")
    await harness.click_button(
        harness.anna, message, message.find_action_by_label("Are the dice fair?")
    )
    assert "**Unusual:**" in message.text


async def test_a_hidden_roll_changes_neither_the_statistics_nor_an_export(harness):
    async def capture_visible_data():
        stats = await harness.run_command(harness.anna, "stats")
        record_text = stats.text
        await harness.click_button(
            harness.anna, stats, stats.find_action_by_label("Are the dice fair?")
        )
        privacy_message = await harness.run_command(harness.anna, "privacy")
        export = await harness.click_button(harness.anna, privacy_message, "privacy-export")
        return record_text, stats.text, export.attachment_bytes

    await harness.play_game(await harness.run_command(harness.anna, "maexchen"))
    table = await harness.run_command(harness.anna, "maexchen")
    before = await capture_visible_data()
    await harness.click_buttons(harness.anna, table, "roll", "claim-31")
    assert await capture_visible_data() == before
