"""The help card: /help, its start buttons, the greeting, and the response to a mention."""

import discord
import pytest
from simcord.backend import serializers

from rules.games.registry import GameName


def count_cards(harness, channel):
    messages = harness.env.backend.messages.get(channel.id, {}).values()
    return sum("start:default:daily" in str(message.components) for message in messages)


async def mention_bot(harness, channel, **options):
    await harness.anna.send(channel, f"{harness.env.bot.user.mention} hello", **options)


@pytest.mark.parametrize("game", GameName)
async def test_the_card_starts_a_public_game_or_lobby(harness, game):
    card = await harness.run_command(harness.anna, "help")
    assert card.is_ephemeral
    solo = await harness.click_button(harness.anna, card, f"start:default:play-{game}")
    lobby = await harness.click_button(harness.anna, card, f"start:default:open-{game}")
    assert not (solo.is_ephemeral or lobby.is_ephemeral)
    table = await harness.load_table(solo)
    assert (table.game, table.is_ranked, table.is_in_lobby) == (game, True, False)
    assert "join" in lobby.enabled_actions


async def test_a_posted_card_works_for_anyone_after_a_restart(harness):
    await mention_bot(harness, harness.channel)
    card = harness.get_latest_message()
    await harness.restart_bot()
    daily = await harness.click_button(harness.ben, card, "start:default:daily")
    assert daily.is_ephemeral
    assert (await harness.load_table(daily)).daily
    rules = await harness.click_button(harness.clara, card, "rules:kniffel")
    assert "Kniffel: the rules" in rules.text
    assert "Welcome" in card.text


@pytest.mark.parametrize("custom_id", ["start:default:play-skat", "start:x:daily", "start:house:"])
async def test_an_unknown_start_button_is_rejected(harness, custom_id):
    card = await harness.run_command(harness.anna, "help")
    assert "don't know" in (await harness.send_custom_id(harness.anna, card, custom_id)).text


async def test_a_mention_is_answered_once_a_minute_in_each_channel(harness):
    other_channel = harness.guild.create_text_channel("other")
    await harness.anna.send(harness.channel, f"<@{harness.ben.id}> hello")
    assert count_cards(harness, harness.channel) == 0
    for channel in (harness.channel, harness.channel, other_channel):
        await mention_bot(harness, channel)
    assert count_cards(harness, harness.channel) == count_cards(harness, other_channel) == 1
    await harness.env.advance_time(61)
    await mention_bot(harness, harness.channel)
    assert count_cards(harness, harness.channel) == 2


async def test_a_reply_to_a_table_is_not_answered(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    await mention_bot(harness, harness.channel, reply_to=table.message)
    assert count_cards(harness, harness.channel) == 0


async def test_a_new_guild_is_greeted_once_in_its_first_writable_channel(harness):
    backend = harness.env.backend
    guild = harness.env.create_guild()
    read_only = {guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    channels = [
        guild.create_text_channel("news", overwrites=read_only),
        guild.create_text_channel("chat"),
        guild.create_text_channel("other"),
    ]
    payload = dict(serializers.guild_create_payload(backend, backend.get_guild(guild.id)))
    payload.pop("unavailable", None)

    async def emit_guild_create(after_deletion=None):
        if after_deletion is not None:
            backend.emit("GUILD_DELETE", {"id": str(guild.id), **after_deletion})
            await harness.env.settle()
        backend.emit("GUILD_CREATE", payload)
        await harness.env.settle()
        return [count_cards(harness, channel) for channel in channels]

    assert await emit_guild_create(after_deletion={}) == [0, 1, 0]
    assert await emit_guild_create(after_deletion={"unavailable": True}) == [0, 1, 0]
    await harness.restart_bot()
    assert await emit_guild_create() == [0, 1, 0]


async def test_the_status_names_the_help_command(harness):
    assert "/help" in harness.env.bot.activity.name


async def test_a_bystander_at_a_solo_game_is_offered_their_own(harness):
    table = await harness.run_command(harness.anna, "knobel")
    offer = await harness.click_button(harness.ben, table, "roll")
    assert "Anna's game" in offer.text
    own_table = await harness.click_button(harness.ben, offer, "start:default:play-knobel")
    assert (await harness.load_table(own_table)).host.user_id == harness.ben.id
    await harness.env.advance_time(15)
    assert not offer.exists
