"""Commands in DMs, group DMs and servers without the bot user."""

from random import Random

import pytest
import pytest_asyncio

from tests.support.fake_discord import channel_kinds, payloads
from tests.support.fake_discord.gameplay import play_until
from tests.support.polling import wait_until

module_loop = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord(create_bot, tmp_path_factory):
    async with create_bot(tmp_path_factory.mktemp("anywhere"), user_install=True) as bot:
        await bot.start()
        await wait_until(lambda: "Connected:" in bot.log)
        yield bot.discord


async def test_log_has_both_install_links_with_user_install(create_bot, tmp_path):
    async with create_bot(tmp_path, user_install=True) as bot:
        await bot.start()
        to_server, to_account = [line for line in bot.log.splitlines() if "/authorize" in line]
        assert "scope=bot" in to_server
        assert to_account.endswith("scope=applications.commands&integration_type=1")


async def test_only_the_bot_dm_is_supported_without_user_install(bot):
    [in_dm] = bot.discord.create_channel("DM with the bot", "Anna")
    [in_group] = bot.discord.create_channel("group DM", "Anna")
    assert "roll" in (await in_dm.run_command("kniffel")).snapshot.enabled_actions
    assert not in_group.is_command_available("kniffel")
    assert bot.log.count("/authorize") == 1


@module_loop
@pytest.mark.parametrize("kind_name", channel_kinds.CHANNEL_KINDS)
async def test_every_command_responds_in_every_channel_kind(discord, kind_name):
    [anna] = discord.create_channel(kind_name, "Anna", permissions=payloads.ALL_PERMISSIONS)
    for name in discord.rest.commands:
        assert "Sorry" not in (await anna.run_command(name)).text, name


@module_loop
@pytest.mark.parametrize("kind_name", ["DM with the bot", "group DM", "server by user install"])
async def test_results_are_scoped_to_their_channel_or_server(discord, kind_name):
    [anna] = discord.create_channel(kind_name, "Anna")
    [other_channel_member] = discord.create_channel(kind_name, "Anna", id=anna.id)
    await play_until(await anna.run_command("kniffel"), [anna], Random(1))
    assert (await anna.run_command("stats")).snapshot.embeds
    assert not (await other_channel_member.run_command("stats")).snapshot.embeds


@module_loop
async def test_any_group_dm_member_can_change_only_its_settings(discord):
    anna, ben = discord.create_channel("group DM", "Anna", "Ben")
    [other_channel_member] = discord.create_channel("group DM", "Anna", id=anna.id)
    await anna.send_custom_id(await anna.run_command("settings"), "settings:language", ["de"])
    assert "Einstellungen" in (await ben.run_command("settings")).text
    assert "Settings" in (await other_channel_member.run_command("settings")).text


@module_loop
async def test_user_install_does_not_grant_access_to_server_settings(discord):
    [anna] = discord.create_channel("server by user install", "Anna")
    assert "Manage Server" in (await anna.run_command("settings")).text


@module_loop
@pytest.mark.parametrize(
    ("kind_name", "missing"),
    [
        ("server without the bot", "access to this server"),
        ("server by user install", "access to this server"),
        ("private thread without the bot", "access to this private thread"),
        ("DM between friends", "access to this conversation"),
        ("group DM", "access to this conversation"),
    ],
)
async def test_host_is_warned_of_missing_channel_access(discord, kind_name, missing):
    [anna] = discord.create_channel(kind_name, "Anna")
    command = anna.run_command("kniffel", open=True)
    await wait_until(lambda: any(missing in response.text for response in command.responses))


@module_loop
async def test_no_warning_in_a_private_thread_with_the_bot(discord):
    [anna] = discord.create_channel("private thread", "Anna")
    command = anna.run_command("kniffel", open=True)
    await anna.click_button(await command, "wirt")  # any warning precedes this response
    assert "lack" not in "\n".join(response.text for response in command.responses)


@module_loop
@pytest.mark.parametrize(
    ("kind_name", "expected_text"),
    [("group DM", "needs a server"), ("server by user install", "Here I lack")],
)
async def test_tournaments_are_not_suggested_where_none_can_be_opened(
    discord, kind_name, expected_text
):
    [anna] = discord.create_channel(kind_name, "Anna")
    assert expected_text in (await anna.run_command("tournament")).text
    assert ("list" in (await anna.run_command("help")).snapshot.buttons) == bool(anna.guild_id)


@module_loop
async def test_bot_dm_offers_no_multiplayer_options(discord):
    [anna] = discord.create_channel("DM with the bot", "Anna")
    menu = await anna.click_button(await anna.run_command("kniffel"), "menu")
    assert "next" not in menu.snapshot.buttons
    for command, options in (("highscores", {"game": "kniffel"}), ("help", {})):
        message = await anna.run_command(command, **options)
        assert ":open-" not in str(message.snapshot.rows)


@module_loop
async def test_multiplayer_works_in_a_dm_between_users(discord):
    anna, ben = discord.create_channel("DM between friends", "Anna", "Ben")
    table = await anna.run_command("schocken", invite=ben)
    await ben.click_button(table, "join")
    await wait_until(lambda: "roll" in table.snapshot.enabled_actions)
