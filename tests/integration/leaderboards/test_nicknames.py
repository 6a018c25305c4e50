"""The member names that leaderboards show."""

from tests.support.finished_games import win_against_wirt
from tests.support.leaderboards import fetch_leaderboard_lines


def set_nickname(harness, member, nickname):
    harness.env.backend.edit_member(harness.guild.id, member.id, {"nick": nickname})


async def test_a_new_nickname_shows_from_the_members_next_command_on(harness):
    await win_against_wirt(harness, harness.anna, 200)
    set_nickname(harness, harness.anna, "Würfelqueen")
    assert await fetch_leaderboard_lines(harness) == ["🥇 Anna · **200**"]
    assert "🥇 Würfelqueen" in (await harness.run_command(harness.anna, "highscores")).text


async def test_a_command_stores_nothing_about_someone_who_has_never_played(harness):
    await harness.run_command(harness.anna, "highscores")
    assert await harness.query_database("SELECT * FROM members") == []
