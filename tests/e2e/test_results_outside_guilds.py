"""Results cannot be moderated outside a server."""

from tests.support.polling import wait_until


async def test_remove_and_reset_are_rejected_in_a_group_dm(create_bot, tmp_path):
    async with create_bot(tmp_path, user_install=True) as bot:
        await bot.start()
        await wait_until(lambda: "Connected:" in bot.log)
        anna, ben = bot.discord.create_channel("group DM", "Anna", "Ben")
        for custom_id in (
            "reset-confirm:kniffel:friends",
            f"remove-confirm:kniffel:friends:all:{ben.id}:1",
        ):
            response = await anna.send_custom_id(await anna.run_command("settings"), custom_id)
            assert "Only a server's moderators" in response.text
