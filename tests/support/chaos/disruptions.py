"""Temporary changes in Discord's behaviour, for the realistic chaos run."""

import asyncio

DURATION_SECONDS = 4
"""Longer than an interaction's response timeout."""


async def interrupt_gateway(discord, _channel):
    with discord.gateway.simulate_outage():
        await asyncio.sleep(DURATION_SECONDS)


async def interrupt_guild(discord, channel):
    with discord.gateway.simulate_guild_outage(channel.guild_id):
        await asyncio.sleep(DURATION_SECONDS)


async def revoke_permissions(discord, channel):
    parent = discord.channels.get_default_channel(channel.guild_id)
    discord.channels.set_bot_permissions(parent, view_channel=False)
    await asyncio.sleep(DURATION_SECONDS)
    discord.channels.set_bot_permissions(parent, view_channel=True)


async def block_messages(_discord, channel):
    channel.blocked_keywords = ("Anna",)
    await asyncio.sleep(DURATION_SECONDS)
    channel.blocked_keywords = ()


async def force_ephemeral_responses(discord, channel):
    discord.channels.set_forced_ephemeral(channel, True)
    await asyncio.sleep(DURATION_SECONDS)
    discord.channels.set_forced_ephemeral(channel, False)


async def expire_tokens_and_threads(discord, _channel):
    discord.advance_time(24 * 60 * 60)


async def join_server(discord, _channel):
    discord.join_server()


DISRUPTIONS = (
    interrupt_gateway,
    interrupt_guild,
    revoke_permissions,
    block_messages,
    force_ephemeral_responses,
    expire_tokens_and_threads,
    join_server,
)
