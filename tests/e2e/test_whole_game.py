"""The smoke test, which `make check-wheel` also runs against the installed packages."""

from random import Random

from tests.support.fake_discord import gameplay


async def test_a_game_of_kniffel_is_played_to_its_end(bot):
    anna = bot.discord.create_member("Anna")
    table = await anna.run_command("kniffel")
    await gameplay.play_until(table, [anna], Random(1), choose=gameplay.choose_fastest_action)
    assert "rematch" in table.snapshot.enabled_actions
    assert await bot.stop() == 0
