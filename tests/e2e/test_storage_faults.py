"""Write failures, corrupt rows and backups."""

import asyncio
import shutil
from random import Random

import psutil
import pytest

from tests.support.chaos.audit import is_replayable
from tests.support.fake_discord.gameplay import (
    choose_action,
    is_over,
    start_game,
    start_maexchen_with_cup,
)
from tests.support.message_parsing import parse_deadline
from tests.support.polling import wait_until

needs_rlimit = pytest.mark.skipif(not psutil.LINUX, reason="limits another process's files")


@pytest.mark.real_timeouts
@pytest.mark.parametrize(
    "fault_method", ["lock_database", pytest.param("simulate_full_disk", marks=needs_rlimit)]
)
async def test_write_failure_rejects_the_move_and_is_recoverable(bot, fault_method):
    anna = bot.discord.create_member("Anna")
    table = await anna.run_command("kniffel")
    before = (await anna.click_button(table, "roll")).snapshot
    stored = bot.load_table(before.table_id)

    with getattr(bot, fault_method)():
        for action in ("hold-0", "roll"):
            error_response = await anna.click_button(table, action)
            assert error_response.ephemeral_recipient is anna
            assert "couldn't save" in error_response.text
        command = anna.run_command("knobel")
        await wait_until(
            lambda: any("couldn't save" in response.text for response in command.responses)
        )
        assert (await anna.run_command("rules")).snapshot.embeds

    assert table.snapshot == before
    assert bot.load_table(before.table_id) == stored
    assert (
        await anna.click_button(table.history[0], "roll")
    ).snapshot == before  # the cache matches the database
    assert (await anna.click_button(table, "roll")).snapshot.dice == bot.load_dice_labels(
        before.table_id
    )
    assert len(bot.load_human_moves(before.table_id)) == 2
    assert bot.fetch_rows("SELECT count(*) FROM tables") == [(1,)]
    assert await bot.stop() == 0


@needs_rlimit
async def test_clock_pauses_during_write_failures(fast_timer_bot):
    bot = fast_timer_bot
    anna, ben = bot.discord.create_member("Anna"), bot.discord.create_member("Ben")
    table = await start_game("kniffel", anna, ben)
    await bot.wait_until_synchronized(table)
    before = table.snapshot
    with bot.simulate_full_disk():
        await wait_until(lambda: "refused the table scheduler" in bot.log)
        await asyncio.sleep(2)  # deadlines have a resolution of one second
    await wait_until(lambda: parse_deadline(table) > parse_deadline(before))


async def test_unexpected_error_is_logged_once_and_reported_to_the_user(bot):
    anna = bot.discord.create_member("Anna")
    (table, cup), other = await start_maexchen_with_cup(anna), await anna.run_command("kniffel")
    table_id = table.snapshot.table_id
    await bot.kill()
    bot.execute_sql(
        "UPDATE tables SET snapshot = json_set(snapshot, '$.game.to_move', 7) WHERE id = ?",
        table_id,
    )
    await bot.start()

    error_response = await anna.click_button(cup, "claim-21")

    assert error_response.ephemeral_recipient is anna
    assert "Sorry" in error_response.text
    assert await anna.click_button(other, "roll") is other
    await bot.stop()
    [error] = [line for line in bot.log.splitlines() if " ERROR " in line]
    assert str(table_id) in error
    assert f"cup={cup.text.split('**')[1]}" not in bot.log
    bot.log = bot.log.replace("Traceback", "")


async def test_a_backup_under_load_can_be_restored(bot, tmp_path):
    anna = bot.discord.create_member("Anna")
    idle_table = await anna.run_command("kniffel")
    saved = (await anna.click_button(idle_table, "roll")).snapshot
    backup = asyncio.create_task(bot.run_cli("backup", tmp_path / "copy.sqlite3"))

    async def keep_playing(number):
        member, rng = bot.discord.create_member("Ben"), Random(number)
        table = await member.run_command("knobel")
        while not backup.done():
            action = "rematch" if is_over(table.snapshot) else choose_action(table.snapshot, rng)
            table = await member.click_button(table, action)
            assert table.ephemeral_recipient is None, table.text

    async with asyncio.timeout(60):
        await asyncio.gather(*map(keep_playing, range(5)))
    assert backup.result()[0] == 0
    await anna.click_button(idle_table, "roll")

    await bot.kill()
    shutil.copy(tmp_path / "copy.sqlite3", bot.database)
    await bot.launch()
    assert await bot.wait_for_exit() == 1  # the stale WAL would corrupt the restored file
    assert "wirtshaus.sqlite3-wal" in bot.log.splitlines()[-1]
    assert bot.database.read_bytes() == (tmp_path / "copy.sqlite3").read_bytes()

    (bot.data_dir / "wirtshaus.sqlite3-wal").unlink()
    await bot.start()
    assert (await anna.click_button(idle_table, "roll")).snapshot == saved
    assert bot.fetch_rows("PRAGMA integrity_check") == [("ok",)]
    for (table_id,) in bot.fetch_rows("SELECT id FROM tables"):
        assert is_replayable(*bot.load_table(table_id))
