"""The fake Discord server, tested with a plain discord.py client."""

import asyncio
import time

import aiohttp
import discord
import pytest
import yarl

from tests.support.fake_discord import payloads
from tests.support.fake_discord.network import Latency, RateLimits
from tests.support.fake_discord.server import FakeDiscordServer
from tests.support.polling import wait_until


@pytest.fixture
async def server(monkeypatch, request):
    async with FakeDiscordServer(**getattr(request, "param", {})) as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.port}/api/v10")
        gateway = yarl.URL(server.gateway.url)
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        yield server


@pytest.fixture
async def client(server):
    intents = discord.Intents(guilds=True, guild_messages=True)
    async with discord.AutoShardedClient(intents=intents, guild_ready_timeout=0.05) as client:
        running = asyncio.create_task(client.start(payloads.TOKEN))
        await wait_until(
            lambda: client.guilds and not any(guild.unavailable for guild in client.guilds)
        )
        yield client
        running.cancel()


@pytest.fixture
async def http(server):
    """An HTTP client with the bot token that, unlike discord.py, ignores rate limits."""
    base_url, headers = f"{discord.http.Route.BASE}/", {"Authorization": f"Bot {payloads.TOKEN}"}
    async with aiohttp.ClientSession(base_url, headers=headers) as session:
        yield session


def parametrize_server(**server_options):
    return pytest.mark.parametrize("server", [server_options], indirect=True)


def expect_api_error(code):
    return pytest.raises(discord.HTTPException, check=lambda error: error.code == code)


def record_events(client, event):
    """Return a list to which the argument of each future `event` is appended."""
    arguments = []

    async def record_argument(argument):
        arguments.append(argument)

    setattr(client, f"on_{event}", record_argument)
    return arguments


def send_click(member):
    return member.send_custom_id(member.post_message(), "button")


async def receive_click(client, member):
    """Return a click by `member` as the server's interaction and as discord.py's."""
    received, click = record_events(client, "interaction"), send_click(member)
    return click, (await wait_until(lambda: received))[0]


async def create_thread(server, client, **options):
    parent = server.create_member("Anna").channel
    server.channels.set_bot_permissions(parent, create_public_threads=True)
    return await client.get_channel(parent.id).create_thread(
        name="Table", type=discord.ChannelType.public_thread, **options
    )


async def test_message_event_has_no_content(server, client):
    anna = server.create_member("Anna")
    received = asyncio.ensure_future(client.wait_for("message"))
    anna.post_message("Prost!")
    assert (await received).author.id == anna.id
    assert (await received).content == ""


async def test_repeated_nonce_returns_the_existing_message(server, client):
    channel = client.get_channel(server.create_member("Anna").channel_id)
    first, second = await channel.send("one", nonce=7), await channel.send("two", nonce=7)
    assert second.id == first.id
    assert [message.text for message in server.rest.get_public_messages(channel.id)] == ["one"]


@pytest.mark.parametrize("kind_name", ["server without the bot", "group DM"])
async def test_posting_without_channel_access_is_forbidden(server, client, kind_name):
    [anna] = server.create_channel(kind_name, "Anna")
    with pytest.raises(discord.Forbidden):
        await client.get_partial_messageable(anna.channel_id).send("Hello")


async def test_fixed_latency_is_split_between_request_and_response(server, client):
    anna = server.create_member("Anna")
    server.configure_network(Latency.from_fixed(0.2))
    sent_at = time.monotonic()
    await client.get_channel(anna.channel_id).send("Hello")
    [message] = server.rest.get_public_messages(anna.channel_id)
    assert sent_at + 0.099 < message.snapshot.shown_at < time.monotonic() - 0.099


def test_random_latency_has_occasional_spikes():
    latency = Latency()
    samples = [latency.sample_round_trip() for _ in range(1000)]
    assert 5 < samples.count(2) < 50
    assert all(0.1 <= seconds <= 0.4 for seconds in samples if seconds != 2)


@parametrize_server(latency=Latency(0, 0.1, spike_probability=0))
async def test_delayed_gateway_events_keep_their_order(server, client):
    anna = server.create_member("Anna")
    received = record_events(client, "message")
    posted = [anna.post_message() for _ in range(20)]
    await wait_until(lambda: len(received) == 20)
    assert [message.id for message in received] == [message.id for message in posted]


@parametrize_server(rate_limits=RateLimits(channel_window_seconds=60))
@pytest.mark.parametrize("method", ["POST", "PATCH", "DELETE"])
async def test_sixth_request_in_a_channel_is_rate_limited(server, http, method):
    async def send_request(member):
        suffix = "" if method == "POST" else f"/{member.post_message().id}"
        path = f"channels/{member.channel_id}/messages{suffix}"
        body = None if method == "DELETE" else {"content": "Hello"}
        async with http.request(method, path, json=body) as response:
            await response.read()
            return response

    anna, ben = server.create_member("Anna"), server.create_member("Ben", server=1)
    *allowed, rejected = [await send_request(anna) for _ in range(6)]
    assert [response.headers["X-RateLimit-Remaining"] for response in allowed] == list("43210")
    assert all(response.ok for response in allowed)
    assert (rejected.status, rejected.headers["X-RateLimit-Scope"]) == (429, "user")
    assert 0 < (await rejected.json())["retry_after"] <= 60
    assert (await send_request(ben)).ok


@parametrize_server(rate_limits=RateLimits(channel_limit=2, channel_window_seconds=0.2))
async def test_discord_py_avoids_a_429_by_reading_the_headers(server, client):
    channel = client.get_channel(server.create_member("Anna").channel_id)
    for _ in range(5):
        await channel.send("Hello")
    assert server.request_counts["create_message"] == 5
    assert not server.error_counts


@parametrize_server(rate_limits=RateLimits(global_window_seconds=60))
async def test_global_limit_exempts_interaction_responses(server, http):
    statuses = []
    for _ in range(51):
        async with http.get("users/@me") as response:
            statuses.append(response.status)
    assert statuses == [200] * 50 + [429]
    assert response.headers["X-RateLimit-Global"] == "true"
    click = send_click(server.create_member("Anna"))
    async with http.post(
        f"interactions/{click.id}/{click.token}/callback", json={"type": 6}
    ) as response:
        assert response.ok


async def test_interaction_expires_after_three_seconds(server, client):
    click, interaction = await receive_click(client, server.create_member("Anna"))
    click.sent_at -= 3.1
    with expect_api_error(10062):
        await interaction.response.defer()
    assert click.has_failed


async def test_token_expires_after_fifteen_minutes(server, client):
    click, interaction = await receive_click(client, server.create_member("Anna"))
    await interaction.response.send_message("Hello")
    server.advance_time(14 * 60)
    await interaction.edit_original_response(content="Edited")
    server.advance_time(61)
    with expect_api_error(50027):
        await interaction.edit_original_response(content="Too late")
    assert not click.has_failed


async def test_missed_events_are_replayed_after_an_outage(server, client):
    received = record_events(client, "interaction")
    with server.gateway.simulate_outage():
        clicks = [send_click(server.create_member("Anna")) for _ in range(3)]
        await asyncio.sleep(0.1)
        assert not received
    await wait_until(lambda: len(received) == 3)
    assert [interaction.id for interaction in received] == [click.id for click in clicks]
    assert server.gateway.resume_count == 1


async def test_thread_archives_when_idle_and_a_post_reopens_it(server, client):
    thread = await create_thread(server, client, auto_archive_duration=60)
    message = await thread.send("Hello")
    server.advance_time(59 * 60)
    await message.edit(content="An edit does not reset the idle time")
    server.advance_time(60)
    await wait_until(lambda: not client.get_channel(thread.id))
    with expect_api_error(50083):
        await message.edit(content="Archived")
    await thread.send("Reopen")
    await message.edit(content="Reopened")
    await wait_until(lambda: client.get_channel(thread.id))


async def test_thread_owner_can_archive_but_not_lock_or_delete(server, client):
    thread = await create_thread(server, client)
    await thread.add_user(discord.Object(7))
    assert 7 in server.channels[thread.id].member_ids
    with expect_api_error(50013):
        await thread.edit(locked=True)
    with expect_api_error(50013):
        await thread.delete()
    assert (await thread.edit(archived=True)).archived
    assert (await client.fetch_channel(thread.id)).archived


async def test_locked_and_deleted_threads_reject_posts(server, client):
    thread = await create_thread(server, client)
    server.channels.update_thread(server.channels[thread.id], is_archived=True, is_locked=True)
    with expect_api_error(160005):
        await thread.send("Hello")
    received = record_events(client, "raw_thread_delete")
    server.channels.delete_channel(server.channels[thread.id])
    with expect_api_error(10003):
        await thread.send("Hello")
    assert (await wait_until(lambda: received))[0].thread_id == thread.id


async def test_thread_creation_requires_permission_and_capacity(server, client):
    anna = server.create_member("Anna")
    message = await client.get_channel(anna.channel_id).send("Hello")
    server.channels.set_bot_permissions(anna.channel, create_public_threads=False)
    with expect_api_error(50013):
        await message.create_thread(name="Table")
    server.channels.set_bot_permissions(anna.channel, create_public_threads=True)
    assert (await message.create_thread(name="Table")).id == message.id
    server.channels.max_active_threads = 1
    with expect_api_error(160006):
        await create_thread(server, client)


async def test_private_thread_is_accessible_once_the_bot_is_added(server, client):
    anna = server.create_member("Anna")
    thread = server.channels.create_thread(anna.channel, is_private=True)
    _click, interaction = await receive_click(client, anna.enter_channel(thread))
    with expect_api_error(50001):
        await interaction.channel.send("Hello")
    server.channels.add_bot_to_thread(thread)
    await (await wait_until(lambda: client.get_channel(thread.id))).send("Hello")


@pytest.mark.parametrize(
    ("permission", "code"),
    [("view_channel", 50001), ("send_messages", 50013), ("embed_links", 50013)],
)
async def test_permission_change_affects_interactions_and_requests(
    server, client, permission, code
):
    anna = server.create_member("Anna")
    _click, before = await receive_click(client, anna)
    server.channels.set_bot_permissions(anna.channel, **{permission: False})
    _click, after = await receive_click(client, anna)
    assert getattr(before.app_permissions, permission)
    assert not getattr(after.app_permissions, permission)
    assert not getattr(after.channel.permissions_for(after.guild.me), permission)
    with expect_api_error(code):
        await after.channel.send(embed=discord.Embed(title="Hello"))


async def test_unavailable_server_rejects_requests_until_it_recovers(server, client):
    anna = server.create_member("Anna")
    guild, channel = client.get_guild(anna.guild_id), client.get_channel(anna.channel_id)
    with server.gateway.simulate_guild_outage(guild.id):
        await wait_until(lambda: guild.unavailable)
        with pytest.raises(discord.DiscordServerError):
            await channel.send("Hello")
    await wait_until(lambda: not guild.unavailable)
    await channel.send("Hello")


async def test_joining_and_leaving_a_server(server, client):
    await client.wait_until_ready()
    joined, removed = record_events(client, "guild_join"), record_events(client, "guild_remove")
    anna = server.create_member("Anna", server.join_server())
    [guild] = await wait_until(lambda: joined)
    channel = guild.system_channel
    assert (await channel.send("Hello")).channel.id == anna.channel_id
    server.gateway.leave_guild(guild.id)
    assert await wait_until(lambda: removed) == [guild]
    with expect_api_error(50001):
        await channel.send("Hello")


async def test_automod_rejects_only_public_messages(server, client):
    anna = server.create_member("Anna")
    anna.channel.blocked_keywords = ("Schock",)
    click, interaction = await receive_click(client, anna)
    with expect_api_error(200000):
        await interaction.response.edit_message(content="Schock aus")
    with expect_api_error(200000):
        await interaction.response.send_message(embed=discord.Embed(title="Schock aus"))
    await interaction.response.send_message("Schock aus", ephemeral=True)
    assert server.rest.get_public_messages(anna.channel_id) == [click.source_message]


@pytest.mark.parametrize("is_forced", [False, True])
async def test_callback_reports_a_forced_ephemeral_response(server, client, is_forced):
    anna = server.create_member("Anna")
    server.channels.set_forced_ephemeral(anna.channel, is_forced)
    click, interaction = await receive_click(client, anna)
    assert (await interaction.response.send_message("Hello")).is_ephemeral() == is_forced
    assert ((await click).ephemeral_recipient is anna) == is_forced
