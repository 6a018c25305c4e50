"""One member's excess of expensive requests is rejected without affecting other members."""

import asyncio
from random import Random

from tests.support.fake_discord.gameplay import play_until


async def test_excess_reviews_are_rejected_and_a_hint_is_still_served(bot):
    anna, ben = bot.discord.create_member("Anna"), bot.discord.create_member("Ben", server=1)
    finished = await anna.run_command("kniffel")
    await play_until(finished, [anna], Random(1))
    running = await ben.click_button(await ben.run_command("kniffel"), "roll")

    flood = [anna.click_button(finished, "review") for _ in range(30)]
    hint = await ben.click_button(running, "hint")
    responses = await asyncio.gather(*flood)

    assert hint.ephemeral_recipient is ben
    assert "One at a time" not in hint.text
    assert responses[0].snapshot.embeds
    assert any("One at a time" in response.text for response in responses)
