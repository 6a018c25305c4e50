import json
import re
from collections import Counter
from datetime import date

from rules import daily
from rules.games.scorecard import KNIFFEL, Scorecard


def get_faces(table):
    return [die[0] for die in table.dice]


async def start_and_roll(harness, member):
    table = await harness.run_command(member, "daily")
    await harness.click_button(member, table, "roll")
    return table


async def test_everyone_gets_the_same_dice_whatever_they_hold(harness):
    anna_table = await start_and_roll(harness, harness.anna)
    ben_table = await start_and_roll(harness, harness.ben)
    assert anna_table.is_ephemeral
    assert "hint" not in anna_table.enabled_actions
    assert get_faces(anna_table) == get_faces(ben_table)
    await harness.click_button(harness.anna, anna_table, "roll")
    await harness.click_buttons(harness.ben, ben_table, "hold-0", "hold-1", "roll")
    assert get_faces(anna_table)[2:] == get_faces(ben_table)[2:]
    await harness.click_buttons(harness.anna, anna_table, "roll", "box-ones", "roll")
    await harness.click_buttons(harness.ben, ben_table, "box-chance", "roll")
    assert get_faces(anna_table) == get_faces(ben_table)


def test_the_dice_are_fair_and_depend_on_the_secret_the_server_and_the_day():
    def generate_faces(secret, guild_id, day):
        roll_die = daily.create_daily_dice_roller(
            secret, guild_id, date(2026, 1, day), Scorecard.create_initial(KNIFFEL, 1, 0)
        )
        return tuple(map(roll_die, range(6000)))

    sequences = {
        generate_faces(b"a", 1, 1),
        generate_faces(b"b", 1, 1),
        generate_faces(b"a", 2, 1),
        generate_faces(b"a", 1, 2),
    }
    assert len(sequences) == 4
    assert all(
        900 < Counter(sequence)[face] < 1100 for sequence in sequences for face in range(1, 7)
    )


async def test_repeating_the_command_resumes_the_game_after_a_restart(harness):
    table = await start_and_roll(harness, harness.anna)
    await harness.restart_bot()
    resumed = await harness.run_command(harness.anna, "daily")
    assert resumed.id != table.id
    assert resumed.rows == table.rows
    reposted = await harness.run_command(harness.anna, "table")
    assert reposted.is_ephemeral
    assert reposted.rows == table.rows


async def test_the_leaderboard_lists_members_and_the_wirt_plays_without_lookahead(harness):
    anna_table = await harness.run_command(harness.anna, "daily")
    total = (await harness.play_game(anna_table)).position.sheets[0].total
    daily_message = await harness.run_command(harness.ben, "daily")
    await harness.play_game(daily_message, choose=lambda view: view.get_legal_moves()[-1])
    leaderboard = await harness.run_command(harness.anna, "daily")
    # Anna made the Wirt's moves, one throw at a time, so she has his total.
    assert f"**{total}** points. The Wirt made **{total}** of the same dice." in leaderboard.text
    assert f"🥇 Anna · **{total}** ← you\n🥈 Ben" in leaderboard.text
    response = await harness.click_button(
        harness.anna, anna_table, anna_table.find_action_by_label("The day's list")
    )
    assert response.text == leaderboard.text


async def test_nothing_reveals_the_dice_until_the_day_is_over(harness):
    async def export_first_table():
        privacy_message = await harness.run_command(harness.anna, "privacy")
        export = await harness.click_button(harness.anna, privacy_message, "privacy-export")
        return json.loads(export.attachment_bytes)["tables"][0]

    table = await harness.run_command(harness.anna, "daily")
    await harness.play_game(table)
    posted = await harness.click_button(harness.anna, table, "share")
    assert not posted.is_ephemeral
    assert "```" not in posted.text
    assert "<:" not in posted.text
    assert "review" not in posted.buttons
    assert "already" in (await harness.send_action(harness.anna, table, "share")).text
    response = await harness.send_action(harness.ben, table, "review")
    assert "when the day is over" in response.text
    assert "someone else's" in (await harness.send_action(harness.ben, table, "roll")).text
    assert "moves" not in await export_first_table()

    await harness.advance_to_date("2026-01-02 00:00+01:00")
    assert "Kniffel: review" in (await harness.send_action(harness.ben, table, "review")).text
    assert "moves" in await export_first_table()
    daily_message = await harness.run_command(harness.anna, "daily")
    menu = await harness.click_button(harness.anna, daily_message, "menu")
    assert (
        "Kniffel: review" in (await harness.click_button(harness.anna, menu, "daily-review")).text
    )


async def test_the_posted_squares_show_the_play_and_nothing_of_the_dice(harness):
    posted_texts = set()
    for day in (2, 3):  # two days with different dice
        await harness.advance_to_date(f"2026-01-0{day} 12:00+01:00")
        table = await harness.run_command(harness.anna, "daily")
        await harness.play_game(table)
        posted = await harness.click_button(harness.anna, table, "share")
        posted_texts.add("".join(posted.text.split("\n")[3:5]))
    assert posted_texts == {"🟩" * 13}

    table = await harness.run_command(harness.ben, "daily")
    await harness.play_game(table, choose=lambda view: view.get_legal_moves()[-1])
    posted = await harness.click_button(harness.ben, table, "share")
    assert re.fullmatch("[🟩🟨🟥]{13}", "".join(posted.text.split("\n")[3:5]))
    assert posted.text.count("🟥") > 5
    play_action = posted.find_action_by_label("📅 Play today's game")
    assert (
        "roll" in (await harness.click_button(harness.clara, posted, play_action)).enabled_actions
    )


async def test_a_game_finished_after_its_day_is_unranked(harness):
    table = await start_and_roll(harness, harness.anna)
    await harness.advance_to_date("2026-01-02 00:00+01:00")
    await harness.play_game(table)
    assert "enters no list" in table.text
    assert (await harness.send_action(harness.anna, table, "share")).is_ephemeral
    assert await harness.query_database("SELECT * FROM entries") == []


async def test_yesterdays_game_can_be_fetched_after_todays_is_finished(harness):
    await harness.advance_to_date("2026-01-01 23:50+01:00")
    previous_faces = get_faces(await start_and_roll(harness, harness.anna))
    await harness.advance_to_date("2026-01-02 00:00+01:00")
    await harness.play_game(await harness.run_command(harness.anna, "daily"))
    assert get_faces(await harness.run_command(harness.anna, "table")) == previous_faces


async def test_deleting_ones_data_gives_no_second_attempt(harness):
    await start_and_roll(harness, harness.anna)
    await harness.delete_data(harness.anna)
    assert "You have had your attempt" in (await harness.run_command(harness.anna, "daily")).text
    await harness.advance_to_date("2026-01-02 00:00+01:00")
    assert "roll" in (await harness.run_command(harness.anna, "daily")).enabled_actions


async def test_a_change_of_time_zone_moves_the_days_end_for_everyone_and_never_back(harness):
    await harness.advance_to_date("2026-01-05 22:00+01:00")
    anna_table = await harness.run_command(harness.anna, "daily")
    ben_table = await start_and_roll(harness, harness.ben)
    await harness.play_game(anna_table)
    await harness.change_setting("zone", "America/Los_Angeles")
    await harness.advance_to_date("2026-01-06 00:30+01:00")
    response = await harness.click_button(harness.anna, anna_table, "review")
    assert "when the day is over" in response.text
    await harness.play_game(ben_table)
    assert "rank" in ben_table.text

    confirmation = await harness.change_setting("zone", "Europe/Berlin")
    await harness.click_button(
        harness.moderator, confirmation, confirmation.find_action_by_label("Change the time zone")
    )
    assert (
        "Kniffel: review" in (await harness.click_button(harness.anna, anna_table, "review")).text
    )
    await harness.change_setting("zone", "America/Los_Angeles")
    clara_table = await harness.run_command(harness.clara, "daily")
    assert (await harness.load_table(clara_table)).daily.day == date(2026, 1, 6)
