"""The retention periods of guild and DM data."""

from rules.durations import DAY
from tests.integration.announcements.test_announcements import announce_in
from tests.integration.privacy.test_privacy import create_all_member_data, dump_database
from tests.support.dates import run_retention_cleanup


async def advance_days(harness, days):
    await harness.restart_bot(downtime=days * DAY)
    await run_retention_cleanup(harness)


async def remove_bot(harness):
    await harness.env.bot.get_guild(harness.guild.id).leave()
    await harness.env.settle()


async def load_member_names(harness):
    return [name for (name,) in await harness.query_database("SELECT name FROM members")]


async def test_guild_data_is_deleted_30_days_after_the_bot_is_removed(harness, database_path):
    await create_all_member_data(harness)
    await announce_in(harness, harness.channel)
    other_guild = harness.env.create_guild()
    await harness.run_command(
        harness.add_member("Otto", other_guild), "kniffel", other_guild.create_text_channel("other")
    )
    await remove_bot(harness)
    await advance_days(harness, 29)
    assert "Anna" in dump_database(database_path)
    await advance_days(harness, 1)
    assert str(harness.guild.id) not in dump_database(database_path)
    assert "Otto" in dump_database(database_path)


async def test_a_server_that_the_bot_is_in_keeps_its_data_without_any_use(harness):
    await harness.run_command(harness.anna, "kniffel")
    await advance_days(harness, 0)
    await advance_days(harness, 800)
    assert await load_member_names(harness) == ["Anna"]


async def test_dm_data_is_deleted_after_a_year_without_use(harness):
    await harness.anna.user.slash("kniffel")
    await advance_days(harness, 0)
    await advance_days(harness, 364)
    await harness.anna.user.slash("highscores")
    await advance_days(harness, 364)
    assert await load_member_names(harness) == ["Anna"]
    await advance_days(harness, 1)
    assert await load_member_names(harness) == []
    assert await harness.query_database("SELECT * FROM servers") == []


async def test_a_daily_attempt_hash_is_deleted_after_four_days(harness):
    await harness.run_command(harness.anna, "daily")
    await advance_days(harness, 3)
    assert await harness.query_database("SELECT count(*) FROM daily_attempts") == [(1,)]
    await advance_days(harness, 1)
    assert await harness.query_database("SELECT count(*) FROM daily_attempts") == [(0,)]
