"""Startup behaviour and startup error messages."""

import socket
from random import Random

import pytest
from discord import Permissions

from cogs.ui.dice import ALL_DICE
from data import database_file
from tests.support.fake_discord import gameplay, payloads
from tests.support.polling import wait_until
from tests.support.process.bot_process import BotProcess


async def read_startup_error(bot):
    await bot.launch()
    assert await bot.wait_for_exit() == 1
    [line] = [line for line in bot.log.splitlines() if "INFO Data directory: " not in line]
    return line


async def test_missing_token_is_reported(unstarted_bot):
    del unstarted_bot.environment["DISCORD_TOKEN"]
    assert "DISCORD_TOKEN is not set" in await read_startup_error(unstarted_bot)


async def test_rejected_token_is_reported(unstarted_bot):
    unstarted_bot.environment["DISCORD_TOKEN"] = f"{payloads.TOKEN}-mistyped"
    assert "rejected DISCORD_TOKEN" in await read_startup_error(unstarted_bot)


async def test_connection_failure_is_reported(unstarted_bot):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        unstarted_bot.port = closed.getsockname()[1]
        assert "Cannot reach Discord" in await read_startup_error(unstarted_bot)


async def test_rejected_command_registration_is_reported(unstarted_bot):
    unstarted_bot.discord.fail_next_request("register_commands", status=403, code=50001)
    assert "403" in await read_startup_error(unstarted_bot)


async def test_unwritable_data_directory_is_reported(unstarted_bot):
    (unstarted_bot.home / "file").touch()  # unlike file permissions, this also fails for root
    unstarted_bot.environment["WIRTSHAUS_DATA_DIR"] = str(unstarted_bot.home / "file" / "data")
    assert f"Cannot write to {unstarted_bot.home}" in await read_startup_error(unstarted_bot)


def corrupt_database(bot):
    content = bot.database.read_bytes()
    bot.database.write_bytes(content[:12288] + b"\xff" * 8192 + content[20480:])


DATABASE_CORRUPTIONS = {
    "damaged": corrupt_database,
    "not a Wirtshaus database": lambda bot: bot.database.write_text("Shopping list\n" * 100),
    "another program": lambda bot: bot.execute_sql("PRAGMA application_id = 7"),
    "newer Wirtshaus": lambda bot: bot.execute_sql("PRAGMA user_version = 999"),
}


@pytest.mark.parametrize("cause", DATABASE_CORRUPTIONS)
async def test_unusable_database_is_reported_and_not_modified(unstarted_bot, cause):
    database_file.prepare_database(unstarted_bot.database)
    DATABASE_CORRUPTIONS[cause](unstarted_bot)
    content = unstarted_bot.database.read_bytes()
    assert cause in await read_startup_error(unstarted_bot)
    assert unstarted_bot.database.read_bytes() == content
    assert not unstarted_bot.discord.request_counts


async def test_second_process_on_the_same_data_directory_is_rejected(bot, tmp_path):
    async with BotProcess(bot.discord, tmp_path / "second", solutions_dir=None) as second:
        second.environment = bot.environment
        assert "Another Wirtshaus is running" in await read_startup_error(second)
    assert (
        "roll"
        in (await bot.discord.create_member("Anna").run_command("kniffel")).snapshot.enabled_actions
    )


async def test_first_start_registers_commands_and_uploads_emojis_once(create_bot, tmp_path):
    async with create_bot(tmp_path, emojis=()) as bot:
        discord = bot.discord
        slow = discord.fail_next_request("add_emoji", held=True)
        await bot.start()
        names = {n: c["name_localizations"]["de"] for n, c in discord.rest.commands.items()}
        assert names["maexchen"] == "mäxchen"
        assert names["highscores"] == "bestenliste"
        assert f"oauth2/authorize?client_id={payloads.APPLICATION_ID}" in bot.log
        requested = Permissions(payloads.DEFAULT_PERMISSIONS, read_message_history=False)
        assert f"permissions={requested.value}" in bot.log

        anna = discord.create_member("Anna")
        table = await anna.click_button(await anna.run_command("knobel"), "roll")
        assert not table.snapshot.buttons["hold-0"]["emoji"]["id"]
        slow.release.set()
        await wait_until(lambda: len(discord.rest.emojis) == len(ALL_DICE))

        await bot.restart()
        await gameplay.wait_for_dice_emojis(anna, table)
        assert table.snapshot.buttons["hold-0"]["emoji"]["id"] in discord.rest.emojis.values()
        assert discord.request_counts["add_emoji"] == len(ALL_DICE)


async def test_5000_servers_on_five_shards(create_bot, tmp_path):
    async with create_bot(tmp_path, servers=5000, shards=5) as bot:
        await bot.start()
        await wait_until(lambda: "5000 server(s), 5 shard(s)" in bot.log)
        members = [bot.discord.create_member("Anna", server) for server in range(4995, 5000)]
        assert len({bot.discord.gateway.get_shard_id(member.guild_id) for member in members}) == 5
        for member in members:
            table = await member.click_button(await member.run_command("kniffel"), "roll")
            assert "hold-0" in table.snapshot.enabled_actions
        assert await bot.stop() == 0


async def test_font_cache_is_in_the_data_directory(unstarted_bot):
    del unstarted_bot.environment["MPLCONFIGDIR"]
    await unstarted_bot.start()
    anna = unstarted_bot.discord.create_member("Anna")
    for _ in range(2):
        await gameplay.play_until(await anna.run_command("maexchen"), [anna], Random(1))
    stats = await anna.run_command("stats")
    await wait_until(lambda: stats.files)
    assert list((unstarted_bot.data_dir / "fonts").glob("fontlist*"))
