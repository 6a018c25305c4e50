"""Backups, restoring and `wirtshaus status`, with the real process."""

import asyncio
from random import Random

from aiohttp import web

from bot.heartbeat import read_heartbeat
from tests.support.fake_discord.gameplay import play_until
from tests.support.polling import wait_until


async def test_a_game_continues_after_database_loss_and_restore(fast_timer_bot):
    bot, anna = fast_timer_bot, fast_timer_bot.discord.create_member("Anna")
    table = await anna.click_button(await anna.run_command("kniffel"), "roll")
    expected_dice = table.snapshot.dice
    await wait_until(lambda: "Saved the daily backup" in bot.log)
    assert f"Data directory: {bot.data_dir}" in bot.log
    await bot.kill()

    [path] = (bot.data_dir / "backups").glob("*.sqlite3")
    path.rename(path.with_name(f"wirtshaus-2000{path.name[14:]}"))  # as if the day had passed
    await bot.start()
    await wait_until(lambda: bot.log.count("Saved the daily backup") == 2)
    await wait_until(lambda: read_heartbeat(bot.data_dir).is_connected)
    exit_code, output = await bot.run_cli("status")
    assert exit_code == 0, output
    assert "1 table(s)" in output
    await bot.kill()
    assert (await bot.run_cli("status"))[0] == 1

    bot.database.write_bytes(b"")
    await bot.launch()
    assert await bot.wait_for_exit() == 1
    for expected in ("is empty", "wirtshaus restore", "wirtshaus init"):
        assert expected in bot.log.splitlines()[-1]

    exit_code, output = await bot.run_cli("restore", "--yes")
    assert exit_code == 0, output
    await bot.start()
    assert (await anna.click_button(table.history[0], "roll")).snapshot.dice == expected_dice
    await play_until(table, [anna], Random(1))
    assert bot.fetch_rows("SELECT count(*) FROM results") == [(1,)]


async def test_a_failed_backup_is_reported_and_does_not_stop_the_bot(unstarted_bot):
    bot = unstarted_bot
    (bot.home / "file").touch()
    bot.environment["WIRTSHAUS_BACKUP_DIR"] = str(bot.home / "file" / "backups")
    await bot.start()
    await wait_until(lambda: "ERROR The daily backup failed" in bot.log)
    await wait_until(lambda: read_heartbeat(bot.data_dir).backup_error)
    assert (
        "roll"
        in (await bot.discord.create_member("Anna").run_command("kniffel")).snapshot.enabled_actions
    )
    exit_code, output = await bot.run_cli("status")
    assert exit_code == 0
    assert "Backup failed:" in output
    assert await bot.stop() == 0


async def test_status_follows_the_gateway_connection(fast_timer_bot, monkeypatch):
    bot, is_reachable, prepare = fast_timer_bot, asyncio.Event(), web.WebSocketResponse.prepare

    async def prepare_when_reachable(socket, request):
        await is_reachable.wait()
        return await prepare(socket, request)

    await wait_until(lambda: read_heartbeat(bot.data_dir).is_connected)
    monkeypatch.setattr(web.WebSocketResponse, "prepare", prepare_when_reachable)
    bot.discord.gateway.request_reconnect()
    await wait_until(lambda: not read_heartbeat(bot.data_dir).is_connected)
    assert (await bot.run_cli("status"))[0] == 1
    is_reachable.set()
    await wait_until(lambda: read_heartbeat(bot.data_dir).is_connected)
