"""Deleted data is gone from the database's files, through /privacy and `wirtshaus delete-user`."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from cogs.privacy import cog as privacy
from data.backups import write_backup
from tests.support.databases import hold_read_transaction, read_database_bytes
from tests.support.finished_games import win_against_wirt


def find_traces(database_path, member):
    content = read_database_bytes(database_path)
    encodings = (member.name.encode(), str(member.id).encode(), member.id.to_bytes(8))
    return [encoding for encoding in encodings if encoding in content]


async def delete_data(harness, member):
    message = await harness.run_command(member, "privacy")
    await harness.click_buttons(member, message, "privacy-delete", "privacy-confirm:here")
    return message


async def test_the_files_contain_no_trace_once_deletion_is_confirmed(harness, database_path):
    await win_against_wirt(harness, harness.anna, 200)
    await harness.start_table("maexchen", 3)
    assert len(find_traces(database_path, harness.anna)) == 3
    message = await harness.run_command(harness.anna, "privacy")
    await harness.click_button(harness.anna, message, "privacy-details")
    assert "7 newer ones" in message.text
    assert "Done" in (await delete_data(harness, harness.anna)).text
    assert not find_traces(database_path, harness.anna)


async def test_a_reader_delays_the_confirmation_but_not_moves(harness, database_path):
    await harness.run_command(harness.anna, "kniffel")
    table = await harness.run_command(harness.ben, "kniffel")
    with hold_read_transaction(database_path):
        response = await delete_data(harness, harness.anna)
        assert "hold-0" in (await harness.click_button(harness.ben, table, "roll")).enabled_actions
        assert "Done" not in response.text
    await harness.env.advance_time(privacy.WAL_RETRY_INTERVAL_SECONDS)
    assert "Done" in response.text
    assert not find_traces(database_path, harness.anna)


async def test_a_reader_that_outlasts_the_timeout_is_reported(harness, database_path, monkeypatch):
    monkeypatch.setattr(privacy, "WAL_TIMEOUT_SECONDS", 1)
    await harness.run_command(harness.anna, "kniffel")
    with hold_read_transaction(database_path):
        response = await delete_data(harness, harness.anna)
        await harness.env.advance_time(2)
        assert "I will keep trying" in response.text
    await harness.env.advance_time(2)
    assert not find_traces(database_path, harness.anna)


def read_all_rows(path):
    """Return the stored rows, excluding the columns and tables with timestamps or message ids.

    A table without seats is excluded, because it is deleted only after its message is updated.
    """
    queries = (
        "* FROM members",
        "* FROM seats",
        "id, log_tail FROM tables WHERE id IN (SELECT table_id FROM seats)",
        "table_id, steps FROM log_segments",
        "* FROM records",
    )
    with closing(sqlite3.connect(path)) as connection:
        return [set(connection.execute(f"SELECT {query}")) for query in queries]


async def test_delete_user_has_the_same_effect_as_the_privacy_command(
    harness, database_path, run_cli, solutions_dir
):
    await win_against_wirt(harness, harness.anna, 200)
    await harness.run_command(harness.anna, "schocken", open=True)
    await harness.click_button(harness.anna, await harness.start_table("maexchen", 3), "roll")
    guild = harness.env.create_guild()
    await harness.run_command(
        guild.add_member(harness.anna.user), "kniffel", guild.create_text_channel("other")
    )
    copy_path = database_path.parent / "stopped" / database_path.name
    copy_path.parent.mkdir()
    (copy_path.parent / "wirt").symlink_to(solutions_dir)
    write_backup(database_path, copy_path)

    def delete_user(user_input):
        environment = {"WIRTSHAUS_DATA_DIR": str(copy_path.parent)}
        return run_cli("delete-user", harness.anna.id, input=user_input, env=environment).stdout

    assert (await asyncio.to_thread(delete_user, "n\n")).count("'Anna'") == 2
    assert find_traces(copy_path, harness.anna)
    assert "Deleted" in await asyncio.to_thread(delete_user, "y\n")
    assert not find_traces(copy_path, harness.anna)
    assert "no name or game" in await asyncio.to_thread(delete_user, "")
    await harness.delete_data(harness.anna, "everywhere")
    assert read_all_rows(copy_path) == read_all_rows(database_path)


@pytest.mark.parametrize("text", ["Anna", "0", "1.2e17", str(2**63)])
def test_delete_user_rejects_an_invalid_user_id(run_cli, text):
    assert "is not a Discord user id" in run_cli("delete-user", text).stderr
