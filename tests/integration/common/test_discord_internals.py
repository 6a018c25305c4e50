"""One test for each private or undocumented part of discord.py that the bot uses."""

import asyncio

import aiohttp
import discord
from discord import app_commands, ui
from discord.webhook.async_ import async_context

from cogs import discord_internals
from cogs.discord_internals import RowsView
from cogs.ui.components import BLUE, build_button, build_select
from cogs.ui.content import MessageContent
from rules.durations import DAY


async def test_rows_view_serializes_like_a_regular_view():
    view = ui.View()
    emoji = discord.PartialEmoji(name="white4h", id=7)
    view.add_item(
        ui.Button(custom_id="a", label="4 •", style=discord.ButtonStyle.primary, emoji=emoji)
    )
    view.add_item(ui.Button(custom_id="b", label="Roll", disabled=True))
    options = [discord.SelectOption(label="Deutsch", value="de", default=True)]
    view.add_item(ui.Select(custom_id="c", placeholder="Language", options=options))
    buttons = [
        build_button("a", "4 •", BLUE, emoji={"id": 7, "name": "white4h"}),
        build_button("b", "Roll", enabled=False),
    ]
    rows_view = RowsView([buttons, [build_select("c", "Language", {"de": "Deutsch"}, ["de"])]])

    expected = view.to_components()
    for default in ("disabled", "required"):
        del expected[1]["components"][0][default]
    assert rows_view.to_components() == expected
    assert rows_view.is_finished()


async def test_create_public_thread_returns_the_id_of_a_public_thread(harness):
    channel_id = harness.channel.id
    thread_id = await discord_internals.create_public_thread(
        harness.services.bot, channel_id, "Final", 60
    )
    thread = await harness.services.bot.fetch_channel(thread_id)
    assert (thread.parent_id, thread.name, thread.is_private()) == (channel_id, "Final", False)


def test_ephemeral_flag_is_the_documented_bit():
    assert discord_internals.EPHEMERAL_FLAG == 1 << 6


def test_new_client_logs_no_voice_warning(monkeypatch, caplog):
    monkeypatch.setattr(discord.VoiceClient, "warn_nacl", True)
    monkeypatch.setattr(discord.VoiceClient, "warn_dave", True)
    discord_internals.disable_voice_warnings()
    discord.Client(intents=discord.Intents(guilds=True))
    assert not caplog.records


async def test_replaced_message_parser_receives_raw_payloads(harness):
    payloads = []
    discord_internals.replace_message_parser(harness.env.bot, payloads.append)
    message = await harness.anna.send(harness.channel, "Prost")
    assert [int(payload["id"]) for payload in payloads] == [message.id]


async def test_message_edits_are_not_parsed(harness):
    edits = []

    async def on_raw_message_edit(event):
        edits.append(event)

    harness.env.bot.add_listener(on_raw_message_edit)
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.click_button(harness.anna, table, "roll")
    await harness.advance_clock(91 * DAY)
    assert "closed" in table.text
    assert not edits


async def test_last_message_id_is_stored_in_the_channel_cache(harness):
    get_channel = harness.env.bot.get_channel
    discord_internals.set_last_message_id(get_channel(harness.channel.id), 123)
    assert get_channel(harness.channel.id).last_message_id == 123


async def test_releasing_the_global_rate_limit_sets_the_event_that_requests_await():
    client = discord.Client(intents=discord.Intents(guilds=True))
    assert "_global_over" in client.http.request.__code__.co_names
    client.http._global_over = asyncio.Event()  # Normally created at login.
    discord_internals.release_global_rate_limit(client)
    assert client.http._global_over.is_set()


async def test_clicked_message_is_parsed_only_as_a_source_message(harness, monkeypatch):
    table = await harness.run_command(harness.anna, "kniffel")
    parsed = []

    def pop_and_record(interaction):
        parsed.append((interaction, discord_internals.pop_source_message(interaction)))
        return parsed[-1][1]

    monkeypatch.setattr("cogs.common.context.pop_source_message", pop_and_record)
    await harness.click_button(harness.anna, table, "roll")
    [(interaction, source)] = parsed
    assert (source.id, source.is_ephemeral) == (table.id, False)
    assert interaction.data["custom_id"] in source.custom_ids
    assert interaction.message is None
    assert discord_internals.pop_source_message(interaction) is None


async def test_edits_make_the_requests_of_discord_py_without_the_query(harness, monkeypatch):
    interactions, requests = [], []

    async def on_interaction(interaction):
        interactions.append(interaction)

    async def record_request(route, session, *, payload, params=None, **_options):
        requests.append(((route.method, route.url, session, payload), params))
        return {"interaction": {"id": 1}} if params else {"id": 1, "type": 0, "content": ""}

    table = await harness.run_command(harness.anna, "kniffel")
    harness.env.bot.add_listener(on_interaction)
    await harness.click_button(harness.anna, table, "roll")
    monkeypatch.setattr(async_context.get(), "request", record_request)
    content = MessageContent("Prost", discord.Embed(title="Bier"), [[build_button("a", "Roll")]])
    [interaction], arguments = interactions, content.to_edit_arguments()
    await discord_internals.respond_with_update(interaction, **arguments)
    await discord_internals.edit_original_response(interaction, **arguments)
    await interaction.response.edit_message(**arguments)
    await interaction.edit_original_response(**arguments)

    contents, queries = zip(*requests, strict=True)
    assert contents[:2] == contents[2:]
    assert queries == (None, None, {"with_response": "1"}, None)


async def test_responses_use_an_untraced_session_on_the_same_connections(harness, monkeypatch):
    adapter, sessions = async_context.get(), []
    send_request = adapter.request

    async def record_session(route, session, **options):
        sessions.append(session)
        return await send_request(route, session, **options)

    monkeypatch.setattr(adapter, "request", record_session)
    async with aiohttp.TCPConnector() as connector:
        client = discord.Client(intents=discord.Intents(guilds=True), connector=connector)
        async with discord_internals.create_untraced_session(client) as session:
            assert (session.connector, session.trace_configs) == (connector, [])
            harness.services.response_session = session
            table = await harness.run_command(harness.anna, "kniffel")
            await harness.click_button(harness.anna, table, "roll")
        assert not connector.closed
    assert sessions == [session, session]


async def test_command_availability_applies_to_existing_commands(harness):
    tree = harness.env.bot.tree
    discord_internals.set_command_availability(
        tree,
        app_commands.AppInstallationType(guild=False, user=True),
        app_commands.AppCommandContext(guild=False, dm_channel=False, private_channel=True),
    )
    payload = tree.get_command("kniffel").to_dict(tree)
    assert (payload["integration_types"], payload["contexts"]) == ([1], [2])


async def test_guild_is_stale_only_if_a_new_session_omits_it():
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), shard_count=1)
    async with client:
        state = client._connection
        state.shard_ids = [0]

        def start_session(*guild_ids):
            state.parse_ready(
                {
                    "shard": [0, 1],
                    "user": {"id": 9, "username": "Wirt", "discriminator": "0", "avatar": None},
                    "guilds": [{"id": guild_id, "unavailable": True} for guild_id in guild_ids],
                }
            )

        start_session(1, 2)
        previous_guilds = list(client.guilds)
        start_session(1)
        stale_guilds = discord_internals.find_stale_guilds(client, previous_guilds)
    assert [guild.id for guild in stale_guilds] == [2]


def test_an_error_in_any_event_parser_is_reported_instead_of_raised():
    client, failed_events = discord.Client(intents=discord.Intents(guilds=True)), set()
    discord_internals.guard_event_parsers(client, lambda _error, name: failed_events.add(name))
    for parser in client._connection.parsers.values():
        parser({})
    assert {"GUILD_CREATE", "INTERACTION_CREATE", "MESSAGE_CREATE"} <= failed_events
