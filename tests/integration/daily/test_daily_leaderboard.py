"""The daily game's deadline, result sharing, streak and monthly wins."""

import sqlite3
from contextlib import closing
from datetime import datetime

from tests.support.finished_games import build_last_turn_sheet, finish_daily, strike_last_box


def get_public_messages(harness):
    stored_messages = harness.env.backend.messages[harness.channel.id].values()
    return [message for message in stored_messages if not message.is_ephemeral]


async def open_monthly_wins(harness, member):
    leaderboard = await harness.run_command(member, "daily")
    return await harness.click_button(
        member, leaderboard, leaderboard.find_action_by_label("Wins of the month")
    )


async def review_last_game(harness, member):
    menu = await harness.click_button(member, await harness.run_command(member, "daily"), "menu")
    return (await harness.click_button(member, menu, "daily-review")).text


async def test_a_running_game_says_when_its_day_ends_and_then_that_it_has(harness):
    table = await harness.run_command(harness.anna, "daily")
    midnight = datetime.fromisoformat("2026-01-02 00:00+01:00").timestamp()
    assert f"Finish by <t:{midnight:.0f}:t>" in table.text
    await harness.advance_to_date("2026-01-02 00:00+01:00")
    await harness.click_button(harness.anna, table, "roll")
    assert "Too late for the day's list" in table.text


async def test_a_game_finished_too_late_offers_no_posting(harness):
    table = await harness.run_command(harness.anna, "daily")
    await harness.set_position(table, sheets=(build_last_turn_sheet(200),))
    await harness.advance_to_date("2026-01-02 00:00+01:00")
    await strike_last_box(harness, harness.anna, table)
    assert "share" not in table.buttons
    leaderboard = await harness.click_button(
        harness.anna, table, table.find_action_by_label("The day's list")
    )
    assert "share" not in leaderboard.buttons
    assert "enters no list" in leaderboard.text
    assert "Today's dice are waiting" in leaderboard.text


async def test_a_result_that_is_posted_the_next_day_offers_its_review_at_once(harness):
    table = await harness.run_command(harness.anna, "daily")
    await harness.play_game(table)
    await harness.advance_to_date("2026-01-02 00:00+01:00")
    posted = await harness.click_button(harness.anna, table, "share")
    assert posted.buttons["review"]["label"] == "Review"
    assert "Kniffel: review" in (await harness.click_button(harness.ben, posted, "review")).text


async def test_a_result_is_posted_once_although_the_database_was_locked(
    harness, database_path, caplog
):
    table = await finish_daily(harness, harness.anna, 200)
    with closing(sqlite3.connect(database_path)) as other_connection:
        other_connection.execute("BEGIN IMMEDIATE")
        response = await harness.click_button(harness.anna, table, "share")
        assert "my database is busy" in response.text
    caplog.get_records("call").clear()  # the logged storage error is expected
    assert get_public_messages(harness) == []
    for _click in range(2):
        await harness.send_action(harness.anna, table, "share")
    assert len(get_public_messages(harness)) == 1
    assert "share" not in (await harness.run_command(harness.anna, "daily")).buttons


async def test_a_result_that_discord_rejected_can_be_posted_again(harness):
    table = await finish_daily(harness, harness.anna, 200)
    harness.env.inject_error("POST", "/webhooks/*", status=403)
    await harness.anna.click(table.message, custom_id=table.buttons["share"]["custom_id"])
    assert "**200** points" in (await harness.click_button(harness.anna, table, "share")).text


async def test_the_last_review_says_why_there_is_none(harness):
    assert "no finished daily game" in await review_last_game(harness, harness.anna)
    await finish_daily(harness, harness.anna, 200)
    leaderboard = await harness.run_command(harness.anna, "daily")
    response = await harness.click_button(harness.anna, leaderboard, "daily-review")
    assert "It opens <t:" in response.text


async def test_the_streak_grows_daily_and_resets_after_a_gap(harness):
    for day, streak in ((2, "**1** day"), (3, "**2** days in a row"), (5, "**1** day")):
        await harness.advance_to_date(f"2026-01-0{day} 12:00+01:00")
        await finish_daily(harness, harness.anna, 200)
        assert f"Streak: {streak}\n" in (await harness.run_command(harness.anna, "daily")).text


async def test_a_posted_result_shows_the_streak(harness):
    await finish_daily(harness, harness.anna, 200)
    await harness.advance_to_date("2026-01-02 12:00+01:00")
    table = await finish_daily(harness, harness.anna, 200)
    assert "**2** days in a row" in (await harness.click_button(harness.anna, table, "share")).text


async def test_monthly_wins_count_only_finished_days(harness):
    for day, anna_total, ben_total in ((29, 200, 100), (30, 292, 292), (31, 100, 200)):
        await harness.advance_to_date(f"2026-01-{day} 12:00+01:00")
        await finish_daily(harness, harness.anna, anna_total)
        await finish_daily(harness, harness.ben, ben_total)
    leaderboard = await open_monthly_wins(harness, harness.ben)
    assert (
        "January 2026\n🥇 Anna · **2** days won\n🥈 Ben · **1** day won ← you" in leaderboard.text
    )

    await harness.advance_to_date("2026-02-01 00:00+01:00")
    await finish_daily(harness, harness.ben, 100)
    leaderboard = await open_monthly_wins(harness, harness.ben)
    assert "February 2026\nNo day has been won" in leaderboard.text
    await harness.click_button(
        harness.ben, leaderboard, leaderboard.find_action_by_label("January 2026")
    )
    assert "🥇 Anna · **2** days won\n🥇 Ben · **2** days won" in leaderboard.text


async def test_a_button_with_an_impossible_date_is_unknown(harness):
    table = await harness.run_command(harness.anna, "daily")
    for custom_id in ("daily:0:0", "daily-wins:1:0", "daily-wins:3652059:0", "daily:9999999:0"):
        response = await harness.send_custom_id(harness.anna, table, custom_id)
        assert "don't know that button" in response.text
