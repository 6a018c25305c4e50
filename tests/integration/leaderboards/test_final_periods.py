"""A period that has ended changes only by a moderator's removal or reset."""

import pytest

from data.database import Connection
from tests.support.finished_games import finish_among_friends, finish_daily, win_against_wirt
from tests.support.leaderboards import fetch_leaderboard_lines, open_moderation_page

FEBRUARY = "2026-02-10 12:00+01:00"


async def get_champions_text(harness):
    return (await harness.run_command(harness.moderator, "highscores", period="champions")).text


async def fill_all_leaderboards(harness):
    """Anna finishes ahead of Ben against the Wirt, among friends and in the daily game."""
    await finish_among_friends(harness, 300, 100)
    for member, total in ((harness.anna, 300), (harness.ben, 200)):
        await win_against_wirt(harness, member, total)
        await finish_daily(harness, member, total)


async def select_entry(harness, leaderboard, period, user_id):
    message = await open_moderation_page(harness)
    await harness.select_options(
        harness.moderator, message, "moderate-pick", f"kniffel:{leaderboard}"
    )
    await harness.select_options(
        harness.moderator, message, f"moderate-period:kniffel:{leaderboard}", period
    )
    await harness.select_options(
        harness.moderator, message, f"remove:kniffel:{leaderboard}:{period}", str(user_id)
    )
    return message


async def test_a_deleted_champion_becomes_a_former_guest_and_nobody_moves_up(harness):
    await fill_all_leaderboards(harness)
    await harness.advance_to_date("2026-01-02 12:00+01:00")
    await finish_daily(harness, harness.anna, 250)
    await harness.advance_to_date(FEBRUARY)
    champions = await get_champions_text(harness)
    january = await fetch_leaderboard_lines(harness, "last-month")
    entries_sql = (
        "SELECT list, span, since, score, games, wins FROM entries WHERE span != 'all' "
        "ORDER BY 1, 2, 3, 4"
    )
    expected_entries = await harness.query_database(entries_sql)

    await harness.delete_data(harness.anna)

    assert ": Anna · **2** days won" in champions
    assert await get_champions_text(harness) == champions.replace("Anna", "Former guest")
    lines = await fetch_leaderboard_lines(harness, "last-month")
    assert lines == [line.replace("Anna", "Former guest") for line in january]
    assert await harness.query_database(entries_sql) == expected_entries


async def test_anonymous_entries_share_no_id_and_running_periods_keep_none(harness):
    await fill_all_leaderboards(harness)
    await harness.advance_to_date(FEBRUARY)
    await fill_all_leaderboards(harness)
    await harness.delete_data(harness.anna)

    entry_rows = await harness.query_database(
        f"SELECT user_id, since FROM entries WHERE user_id != {harness.ben.id}"
    )
    user_ids, period_starts = zip(*entry_rows, strict=True)
    assert max(user_ids) < 0
    assert len(set(user_ids)) == len(user_ids) == 5
    assert set(period_starts) == {"2025-12-29", "2026-01-01"}
    for period in ("all", "month", "week"):
        lines = await fetch_leaderboard_lines(harness, period)
        assert [line.split(" · ")[0] for line in lines] == ["🥇 Ben"] * 2


async def test_two_deleted_members_keep_separate_entries(harness):
    await finish_among_friends(harness, 300, 200, 100)
    await harness.advance_to_date(FEBRUARY)
    for member in (harness.anna, harness.ben):
        await harness.delete_data(member)
    names = [line.split(" · ")[0] for line in await fetch_leaderboard_lines(harness, "last-month")]
    assert names == ["🥇 Former guest", "🥈 Former guest (2)", "🥉 Clara"]


@pytest.mark.parametrize("leaderboard", ["wirt", "friends", "daily"])
async def test_a_moderator_can_remove_a_former_guest(harness, leaderboard):
    await fill_all_leaderboards(harness)
    await harness.advance_to_date(FEBRUARY)
    await harness.delete_data(harness.anna)
    [(anonymous_id,)] = await harness.query_database(
        f"SELECT user_id FROM entries WHERE user_id < 0 "
        f"AND list = '{leaderboard}' AND span != 'week'"
    )
    message = await select_entry(harness, leaderboard, "2026-01-01", anonymous_id)
    await harness.click_button(harness.moderator, message, message.find_action_by_label("Remove"))
    assert "I have removed the entry." in message.text
    assert "🥇 Ben" in message.text


@pytest.mark.parametrize("time_zone", ["Europe/Vienna", "Asia/Tokyo", "America/Los_Angeles"])
async def test_a_change_of_time_zone_changes_no_entry(harness, time_zone):
    await harness.advance_to_date("2026-01-31 23:00+01:00")
    await finish_among_friends(harness, 300, 200, 100)
    await finish_among_friends(harness, 300, 100, 200)
    await harness.advance_to_date(FEBRUARY)
    message = await select_entry(harness, "friends", "all", harness.anna.id)
    await harness.click_button(harness.moderator, message, message.find_action_by_label("Remove"))
    expected_entries = await harness.query_database("SELECT * FROM entries")
    await harness.run_command(harness.moderator, "settings", time_zone=time_zone)
    await harness.restart_bot()
    assert (await harness.services.get_settings(harness.guild.id)).time_zone == time_zone
    assert await harness.query_database("SELECT * FROM entries") == expected_entries


async def test_a_move_to_the_west_does_not_reopen_a_week_or_a_month(harness):
    await harness.advance_to_date("2026-05-31 20:00+02:00")
    await win_against_wirt(harness, harness.anna, 200)
    await harness.advance_to_date("2026-06-01 00:05+02:00")  # a Monday
    await harness.change_setting("zone", "America/Los_Angeles")
    await win_against_wirt(harness, harness.ben, 300)
    assert await fetch_leaderboard_lines(harness, "last-month") == ["🥇 Anna · **200**"]
    for period in ("week", "month"):
        assert await fetch_leaderboard_lines(harness, period) == ["🥇 Ben · **300**"]


async def test_a_removal_after_a_change_of_time_zone_uses_the_stored_month(harness):
    await harness.advance_to_date("2026-01-31 23:00+01:00")
    for total in (300, 200):
        await win_against_wirt(harness, harness.anna, total)
    await harness.advance_to_date(FEBRUARY)
    await harness.change_setting("zone", "Asia/Tokyo")
    message = await select_entry(harness, "wirt", "all", harness.anna.id)
    await harness.click_button(harness.moderator, message, message.find_action_by_label("Remove"))
    assert await fetch_leaderboard_lines(harness, "last-month") == ["🥇 Anna · **200**"]
    assert await fetch_leaderboard_lines(harness, "month") == []


async def test_one_step_removes_a_member_from_all_lists(harness):
    await fill_all_leaderboards(harness)
    await harness.play_game(await harness.start_table("schocken", 3))
    await harness.advance_to_date(FEBRUARY)
    await fill_all_leaderboards(harness)
    other_entries_sql = f"SELECT * FROM entries WHERE user_id != {harness.anna.id}"
    expected_entries = await harness.query_database(other_entries_sql)
    message = await select_entry(harness, "wirt", "all", harness.anna.id)
    custom_id = message.find_action_by_label("Remove from all lists")
    highscores_message = await harness.run_command(harness.ben, "highscores")
    response = await harness.send_custom_id(harness.ben, highscores_message, custom_id)
    assert "Manage Server" in response.text

    await harness.click_button(harness.moderator, message, custom_id)

    assert "I have removed Anna from all lists." in message.text
    assert await harness.query_database("SELECT * FROM entries") == expected_entries
    lists_sql = f"SELECT DISTINCT list FROM results WHERE user_id = {harness.anna.id}"
    assert await harness.query_database(lists_sql) == [(None,)]


async def test_tournament_wins_survive_a_reset_but_not_a_removal_from_all_lists(harness):
    await fill_all_leaderboards(harness)
    for member, tournament_id, place in [
        (harness.anna, 1, 1),
        (harness.ben, 1, 2),
        (harness.ben, 2, 1),
    ]:
        await harness.services.db.run_transaction(
            Connection.execute,
            f"INSERT INTO tournament_results VALUES ({harness.guild.id}, {member.id}, "
            f"{tournament_id}, 'Cup {tournament_id}', 'kniffel', 0, 3, {place}, 300)",
        )
    page = await open_moderation_page(harness)
    await harness.send_custom_id(harness.moderator, page, "reset-confirm:kniffel:friends")
    assert "I have emptied this list." in page.text
    assert "**Anna**: Cup 1" in await get_champions_text(harness)

    message = await select_entry(harness, "wirt", "all", harness.anna.id)
    assert "cancels their tournament wins" in message.text
    custom_id = message.find_action_by_label("Remove from all lists")
    await harness.click_button(harness.moderator, message, custom_id)

    champions_text = await get_champions_text(harness)
    assert "Cup 1" not in champions_text
    assert "**Ben**: Cup 2" in champions_text
