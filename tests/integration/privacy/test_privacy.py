import json
import sqlite3
from contextlib import closing

from tests.support.finished_games import finish_among_friends, win_against_wirt
from tests.support.harness import MessageHandle
from tests.support.tournaments import finish_tournament


def dump_database(path):
    with closing(sqlite3.connect(path)) as connection:
        return "\n".join(connection.iterdump())


async def create_all_member_data(harness):
    await win_against_wirt(harness, harness.anna, 200)
    await finish_among_friends(harness, 300, 100)
    await finish_tournament(harness)
    await harness.play_game(await harness.run_command(harness.anna, "daily"))
    await harness.play_game(await harness.run_command(harness.anna, "maexchen", level="stammgast"))
    await harness.run_command(harness.anna, "knobel")
    await harness.run_command(harness.anna, "schocken", open=True)


async def test_a_member_sees_and_exports_their_own_data(harness):
    await create_all_member_data(harness)
    message = await harness.run_command(harness.anna, "privacy")
    assert message.is_ephemeral
    assert "with their moves: 7" in message.text
    assert "Stammgast" in message.text
    export = await harness.click_button(harness.anna, message, "privacy-export")
    data = json.loads(export.attachment_bytes)
    assert export.is_ephemeral
    assert all(data.values())
    assert b"Ben" not in export.attachment_bytes
    assert [result["points"] for result in data["results"][:2]] == [200, 300]


async def test_deletion_removes_all_references_and_other_players_can_finish(harness, database_path):
    await create_all_member_data(harness)
    shared_table = await harness.start_table("maexchen", 3)
    await harness.click_button(harness.anna, shared_table, "roll")
    await harness.delete_data(harness.anna)

    assert "Left the game: Former guest" in shared_table.text
    await harness.play_game(shared_table)
    review = await harness.click_button(harness.ben, shared_table, "review")
    assert review.text.startswith("Mäxchen: review")
    assert "Anna" not in review.text
    assert "Games: **3**" in (await harness.run_command(harness.ben, "stats")).text
    assert str(harness.anna.id) not in dump_database(database_path)
    assert "Anna" not in dump_database(database_path)


async def test_deletion_covers_other_guilds_only_on_request(harness, database_path):
    guild = harness.env.create_guild()
    await harness.run_command(
        guild.add_member(harness.anna.user), "kniffel", guild.create_text_channel("other")
    )
    await harness.delete_data(harness.anna)
    assert "Anna" in dump_database(database_path)
    await harness.delete_data(harness.anna, "everywhere")
    assert "Anna" not in dump_database(database_path)


async def test_a_conversation_is_covered_like_a_server(harness, database_path):
    await harness.anna.user.slash("kniffel")
    message = MessageHandle(harness, (await harness.anna.user.slash("privacy")).response)
    assert "with their moves: 1" in message.text
    await harness.anna.user.click(message.message, custom_id="privacy-details")
    assert "nobody has used me here for a year" in message.text
    guild_message = await harness.run_command(harness.anna, "privacy")
    await harness.click_button(harness.anna, guild_message, "privacy-details")
    assert "30 days after" in guild_message.text
    await harness.delete_data(harness.anna, "everywhere")
    assert "Anna" not in dump_database(database_path)


async def test_deleting_ends_no_pub_game_for_the_others(harness):
    table = await harness.start_table("schocken", 3)
    await harness.click_button(harness.anna, table, "roll")
    await harness.delete_data(harness.anna)
    assert not (await harness.load_table(table)).is_ended
    assert (await harness.play_game(table)).is_finished


async def test_a_deletion_that_finishes_a_rematch_leaves_no_name_in_the_series_score(harness):
    first_table = await finish_among_friends(harness, 100, 300)
    rematch = await harness.click_button(harness.anna, first_table, "rematch")
    await harness.click_button(harness.ben, rematch, "join")
    await harness.click_button(harness.anna, rematch, "roll")
    await harness.delete_data(harness.ben)
    assert "Wins after 2 games: Anna **1**\n" in rematch.text
    assert "Ben" not in rematch.text
