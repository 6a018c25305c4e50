"""The largest table message stays within Discord's limits."""

from tests.support.fake_discord import limits


async def test_schocken_with_seven_substitutes_and_the_longest_names_is_within_limits(harness):
    harness.members = [harness.add_member("@" * 32) for _ in range(8)]
    harness.anna, *others = harness.members
    table = await harness.start_table("schocken", 8)
    for member in others:
        menu = await harness.click_button(member, table, "menu")
        await harness.click_button(member, menu, "away")

    def assert_within_limits(stored):
        message = table.stored
        payload = {"embeds": message.embeds, "components": message.components}
        assert not limits.validate_message(payload)
        assert f":{stored.ply}:" in table.rows[0][0]["custom_id"]

    assert (await harness.play_game(table, until=assert_within_limits)).is_finished
