"""/highscores: order, pages, periods and ratings."""

import pytest
from msgspec.structs import replace

from rules.games.registry import GameName
from rules.ranking.ratings import Rating, update_ratings
from tests.support.finished_games import finish_among_friends, win_against_wirt
from tests.support.leaderboards import fetch_leaderboard_lines, get_entry_lines


async def load_ratings(harness):
    sql = "SELECT name, score, games, wins FROM entries JOIN members USING (user_id) "
    sql += "WHERE span = 'all'"
    return {name: numbers for name, *numbers in await harness.query_database(sql)}


async def test_empty_leaderboards_offer_each_game_with_rules_that_count(harness):
    question = await harness.change_setting("house", "three-lives", "extra-50")
    await harness.click_button(harness.moderator, question, "settings:house-on")
    message = await harness.run_command(harness.anna, "highscores")
    assert message.text.count("The Wirt is waiting") == 1
    for game in GameName:
        table = await harness.click_button(harness.ben, message, f"start:original:play-{game}")
        stored_table = await harness.load_table(table)
        assert stored_table.is_ranked


async def test_the_list_shows_each_players_best_and_of_equals_the_earlier_first(harness):
    first_table = await win_against_wirt(harness, harness.ben, 250)
    worse_table = await win_against_wirt(harness, harness.ben, 200)
    await win_against_wirt(harness, harness.anna, 240)
    equal_table = await win_against_wirt(harness, harness.anna, 250)
    assert await fetch_leaderboard_lines(harness) == ["🥇 Ben · **250**", "🥇 Anna · **250**"]
    assert len(await harness.query_database("SELECT * FROM results WHERE list = 'wirt'")) == 4
    assert "rank 1 in the highscores\n👑 **A new server record!**" in first_table.text
    assert "Ben: the best so far, 250, keeps rank 1\n" in worse_table.text
    assert "rank 1 in the highscores\n⭐ **A new personal best!**" in equal_table.text
    highscores_message = await harness.run_command(harness.moderator, "highscores")
    lines = await fetch_leaderboard_lines(harness)
    assert get_entry_lines(highscores_message) == lines


async def test_in_schocken_fewer_rounds_rank_higher_among_equal_points(harness):
    for member, rounds in ((harness.anna, 50), (harness.ben, 40)):
        table = await harness.run_command(member, "schocken")
        harness.queue_dice(1, 1, 1, 2, 3, 5)
        await harness.click_button(member, table, "roll")
        game = (await harness.load_table(table)).position
        await harness.set_position(
            table, to_move=0, attempts=(), last=replace(game.last, number=rounds - 1)
        )
        harness.queue_dice(1, 1, 1)
        await harness.click_button(member, table, "roll")
        await harness.env.advance_time(1)
    message = await harness.run_command(harness.moderator, "highscores", game="schocken")
    assert get_entry_lines(message) == [
        "🥇 Ben · **350** (40 rounds)",
        "🥈 Anna · **350** (50 rounds)",
    ]


async def test_every_page_includes_the_entry_of_the_requesting_user(harness):
    members = [harness.add_member(f"P{number}") for number in range(1, 13)]
    for rank, member in enumerate(members):
        await win_against_wirt(harness, member, 300 - rank)
    message = await harness.run_command(members[-1], "highscores", game="kniffel")
    assert get_entry_lines(message)[9:] == ["`10.` P10 · **291**", "`12.` P12 · **289**"]
    copy = await harness.click_button(members[0], message, message.find_action_by_label("▶"))
    assert copy.is_ephemeral
    assert get_entry_lines(copy)[0] == "🥇 P1 · **300** ← you"
    await harness.click_button(members[-1], message, message.find_action_by_label("▶"))
    assert get_entry_lines(message) == ["`11.` P11 · **290**", "`12.` P12 · **289**"]
    game_select_id = f"highscores-filter:{members[-1].id}#game"
    await harness.select_options(members[-1], message, game_select_id, "knobel:all")
    assert get_entry_lines(message) == []


@pytest.mark.parametrize(
    ("period", "before", "after"),
    [
        ("week", "2026-01-11 23:59+01:00", "2026-01-12 00:00+01:00"),
        ("week", "2026-03-29 23:59+02:00", "2026-03-30 00:00+02:00"),  # DST starts
        ("week", "2026-10-25 23:59+01:00", "2026-10-26 00:00+01:00"),  # DST ends
        ("month", "2026-03-31 23:59+02:00", "2026-04-01 00:00+02:00"),
        ("month", "2026-12-31 23:59+01:00", "2027-01-01 00:00+01:00"),
    ],
)
async def test_a_period_ends_at_midnight_in_berlin(harness, period, before, after):
    await harness.advance_to_date(before)
    await win_against_wirt(harness, harness.anna, 300)
    assert await fetch_leaderboard_lines(harness, period) == ["🥇 Anna · **300**"]
    await harness.advance_to_date(after)
    assert await fetch_leaderboard_lines(harness, period) == []
    await win_against_wirt(harness, harness.anna, 200)
    assert await fetch_leaderboard_lines(harness, period) == ["🥇 Anna · **200**"]
    assert await fetch_leaderboard_lines(harness) == ["🥇 Anna · **300**"]


async def test_a_week_spans_a_daylight_saving_change_and_a_month_boundary(harness):
    await harness.advance_to_date("2026-03-23 00:00+01:00")
    await win_against_wirt(harness, harness.anna, 300)
    await harness.advance_to_date("2026-03-29 23:00+02:00")
    assert await fetch_leaderboard_lines(harness, "week") == ["🥇 Anna · **300**"]
    await harness.advance_to_date("2026-03-31 12:00+02:00")
    await win_against_wirt(harness, harness.ben, 250)
    await harness.advance_to_date("2026-04-02 12:00+02:00")
    await win_against_wirt(harness, harness.clara, 200)
    lines = await fetch_leaderboard_lines(harness, "week")
    assert lines == ["🥇 Ben · **250**", "🥈 Clara · **200**"]
    assert await fetch_leaderboard_lines(harness, "month") == ["🥇 Clara · **200**"]


async def test_ratings_order_the_list_among_friends(harness):
    table = await finish_among_friends(harness, 200, 300, 250)
    await finish_among_friends(harness, 100, 280)
    assert "rank 1" in table.text
    lines = await fetch_leaderboard_lines(harness)
    assert [line.split()[1] for line in lines] == ["Ben", "Clara", "Anna"]
    assert lines[0].endswith("(won 2 of 2, best 300)")


async def test_leaving_is_a_loss_and_whoever_stays_wins(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.anna, table)
    assert "Ben wins" in table.text
    ratings = await load_ratings(harness)
    assert ratings["Ben"] == [1086, 1, 1]
    assert ratings["Anna"][0] < 1000


async def test_nothing_of_one_server_shows_in_another(harness):
    await win_against_wirt(harness, harness.anna, 300)
    await harness.run_command(harness.anna, "kniffel")
    guild = harness.env.create_guild()
    anna = guild.add_member(harness.anna.user)
    channel = guild.create_text_channel("other")
    assert get_entry_lines(await harness.run_command(anna, "highscores", channel)) == []
    assert "No finished games" in (await harness.run_command(anna, "stats", channel)).text
    privacy_message = await harness.run_command(anna, "privacy", channel)
    assert "No name and no game of yours" in privacy_message.text
    assert "at no table" in (await harness.run_command(anna, "table", channel)).text


async def test_a_table_still_counts_when_the_others_have_left(harness):
    table = await harness.start_table("kniffel", 2, wirt=True)
    await harness.leave_table(harness.ben, table)
    assert table.text.endswith("Counts among friends")


async def test_a_win_by_forfeit_sets_no_best_score(harness):
    table = await harness.start_table("schocken", 2)
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.ben, table)
    stats = (await harness.run_command(harness.anna, "stats")).text
    assert "wins: **1**" in stats
    assert "Best win" not in stats


async def test_a_player_who_is_out_can_leave_without_spoiling_the_win(harness):
    table = await harness.start_table("maexchen", 2, wirt=True)
    await harness.set_position(table, lives=(5, 0, 1), eliminated_seats=(1,))
    await harness.leave_table(harness.ben, table)
    harness.queue_dice(2, 1)
    await harness.click_buttons(harness.anna, table, "roll", "claim-21")
    rating, games, wins = (await load_ratings(harness))["Anna"]
    assert rating > 1000
    assert games == 1
    assert wins == 1


async def test_a_leaver_keeps_the_loss_when_the_table_is_closed_later(harness):
    table = await harness.start_table("kniffel", 3)
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.clara, table)
    menu = await harness.click_button(harness.moderator, table, "menu")
    await harness.click_buttons(harness.moderator, menu, "close", "close-confirm")
    [(name, (rating, games, wins))] = (await load_ratings(harness)).items()
    assert name == "Clara"
    assert rating < 1000
    assert games == 1
    assert wins == 0


async def test_a_leaver_of_a_closed_table_is_rated_against_the_stored_ratings(harness):
    await finish_among_friends(harness, 300, 100)
    rating_sql = "SELECT mu, sigma FROM entries WHERE span = 'all' ORDER BY user_id"
    rival_ratings = [Rating(*row) for row in await harness.query_database(rating_sql)]
    table = await harness.start_table("kniffel", 3)
    for member in harness.members[:3]:
        await harness.click_buttons(member, table, "roll", "box-chance")
    await harness.leave_table(harness.clara, table)
    menu = await harness.click_button(harness.moderator, table, "menu")
    await harness.click_buttons(harness.moderator, menu, "close", "close-confirm")
    *_rivals, expected = update_ratings([*rival_ratings, Rating()], [1, 1, 3])
    assert await harness.query_database(rating_sql) == [*rival_ratings, pytest.approx(expected)]


async def test_a_moderator_who_closes_their_own_game_loses_it(harness):
    table = await harness.run_command(harness.moderator, "kniffel")
    await harness.click_button(harness.moderator, table, "roll")
    menu = await harness.click_button(harness.moderator, table, "menu")
    await harness.click_buttons(harness.moderator, menu, "close", "close-confirm")
    assert "A moderator has closed" in table.text
    assert await harness.query_database("SELECT outcome FROM results") == [("loss",)]
