"""The help card that the real process posts when it joins a guild."""

from datetime import UTC, datetime, timedelta

from tests.support.fake_discord import payloads
from tests.support.polling import wait_until


async def test_a_guild_is_greeted_once_despite_an_outage_and_a_restart(fast_timer_bot):
    bot, discord = fast_timer_bot, fast_timer_bot.discord
    await wait_until(lambda: "Connected" in bot.log)
    anna = discord.create_member("Anna", discord.join_server())
    [card] = await wait_until(lambda: list(discord.rest.messages.values()))
    assert card.channel_id == anna.channel_id
    with discord.gateway.simulate_guild_outage(anna.guild_id):
        pass
    await anna.run_command("help")
    await bot.restart()
    await anna.send_custom_id(card, "start:default:play-kniffel")
    table = await wait_until(
        lambda: anna.find_latest_message(lambda snapshot: "roll" in snapshot.buttons)
    )
    public = [each for each in discord.rest.messages.values() if not each.ephemeral_recipient]
    assert public == [card, table]


async def test_only_a_recent_join_during_downtime_is_greeted_and_only_once(
    fast_timer_bot, monkeypatch
):
    """`payloads.TIMESTAMP` is the join date of the bot in the fake server's one guild."""
    bot = fast_timer_bot
    anna = bot.discord.create_member("Anna")

    async def restart_and_count_cards(days_since_join):
        joined_at = datetime.now(UTC) - timedelta(days=days_since_join)
        monkeypatch.setattr(payloads, "TIMESTAMP", joined_at.isoformat())
        connection_count = bot.log.count("Connected")
        await bot.start()
        await wait_until(lambda: bot.log.count("Connected") > connection_count)
        await bot.stop()  # waits for the background tasks
        messages = bot.discord.rest.messages.values()
        return sum(message.channel_id == anna.channel_id for message in messages)

    await bot.stop()
    assert [await restart_and_count_cards(days) for days in (8, 6, 6)] == [0, 1, 1]
