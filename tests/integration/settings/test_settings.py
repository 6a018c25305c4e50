"""/settings and /rules."""

import pytest

from cogs.common.settings_access import GRANT_TTL_SECONDS
from tests.support.harness import ALL_HOUSE_RULES, MessageHandle


async def test_every_settings_interaction_requires_manage_server(harness):
    message = await harness.run_command(harness.moderator, "settings")
    table = await harness.run_command(harness.anna, "kniffel")
    for custom_id in ("settings:house-on", "reset-confirm:kniffel:wirt", "export:german"):
        response = await harness.send_custom_id(harness.anna, table, custom_id)
        assert "Manage Server" in response.text
    assert message.is_ephemeral


async def test_the_guild_language_applies_everywhere_and_survives_a_restart(harness):
    table = await harness.run_command(harness.anna, "maexchen")
    assert "Einstellungen" in (await harness.change_setting("language", "de")).text
    await harness.restart_bot()
    assert "Unter deinem Becher" in (await harness.click_button(harness.anna, table, "roll")).text
    assert "Leben" in table.text
    assert "Hier spielt Anna" in (await harness.click_button(harness.ben, table, "peek")).text
    assert "Settings" in (await harness.change_setting("language", "auto")).text


async def test_requesting_house_rules_is_rejected_if_none_are_configured(harness):
    await harness.change_setting("house", "jule")
    for game in ("kniffel", "knobel", "maexchen"):
        message = await harness.run_command(harness.anna, game, rules="house")
        assert "has chosen no house rules" in message.text


async def test_a_table_keeps_the_default_house_rules_from_its_start(harness):
    settings_page = await harness.change_setting("house", "extra-50")
    await harness.click_button(harness.moderator, settings_page, "settings:house-on")
    table = await harness.run_command(harness.anna, "kniffel")
    assert "Ranked" in (await harness.run_command(harness.anna, "kniffel", rules="original")).text
    assert "Ranked" in (await harness.run_command(harness.anna, "maexchen")).text
    await harness.change_setting("house", "extra-50", "extra-100")
    await harness.click_button(harness.anna, table, "roll")
    assert table.text.endswith("House rules: Extra Kniffel for 50")
    menu = await harness.click_button(harness.anna, table, "menu")
    response = await harness.click_button(harness.anna, menu, "rules")
    assert "for 50" in response.text
    kniffel_message = await harness.run_command(harness.anna, "kniffel")
    assert kniffel_message.text.endswith("Extra Kniffel for 100")


async def test_the_rules_page_shows_the_active_house_rules(harness):
    async def fetch_rules_text():
        message = await harness.run_command(harness.anna, "rules", game="schocken")
        await harness.click_buttons(
            harness.anna, message, "rulebook:pub:basics", "rulebook:pub:details"
        )
        return message.text

    assert "Jule" not in await fetch_rules_text()
    settings = await harness.change_setting("house", "jule", "pass")
    assert "Only with rules:house\n**Jule:**" in await fetch_rules_text()
    await harness.click_button(harness.moderator, settings, "settings:house-on")
    assert "House rules in force\n**Jule:**" in await fetch_rules_text()
    assert "unseen" not in await fetch_rules_text()


@pytest.mark.parametrize("language", ["de", "en"])
async def test_every_games_rules_are_shown_privately(harness, language):
    await harness.change_setting("language", language)
    await harness.change_setting("house", *ALL_HOUSE_RULES)
    message = await harness.run_command(harness.anna, "rules")
    for title in ("Kniffel", "Knobel", "Schocken", "Mäxchen"):
        await harness.click_button(harness.anna, message, message.find_action_by_label(title))
        assert message.is_ephemeral
        assert message.message.embeds[0].title.startswith(title)


async def test_any_time_zone_can_be_typed(harness):
    suggestions = await harness.moderator.autocomplete(
        harness.channel, "settings", "time_zone", "buenos a"
    )
    assert "America/Buenos_Aires" in [choice["value"] for choice in suggestions]
    await harness.run_command(harness.moderator, "settings", time_zone="Tokyo")
    assert (await harness.services.get_settings(harness.guild.id)).time_zone == "Asia/Tokyo"
    await harness.run_command(harness.moderator, "settings", time_zone=" america/buenos aires ")
    settings_message = await harness.run_command(harness.moderator, "settings", time_zone="../Mars")
    assert "don't know" in settings_message.text
    settings = await harness.services.get_settings(harness.guild.id)
    assert settings.time_zone == "America/Buenos_Aires"


@pytest.mark.parametrize(("label", "is_ranked"), [("Always", False), ("On request", True)])
async def test_the_first_house_rule_asks_when_it_applies(harness, label, is_ranked):
    message = await harness.change_setting("house", "three-lives")
    assert "is no highscore" in message.text
    await harness.click_button(harness.moderator, message, message.find_action_by_label(label))
    assert "• Mäxchen: Three lives" in message.text
    table = await harness.load_table(await harness.run_command(harness.anna, "maexchen"))
    assert table.is_ranked == is_ranked
    assert "settings:house" in (await harness.change_setting("house", "jule")).buttons


async def test_a_dm_has_settings_but_no_announcements(harness):
    message = MessageHandle(harness, (await harness.anna.user.slash("settings")).response)
    assert "settings:zone" in message.buttons
    assert "announcements" not in message.buttons


async def test_a_role_that_is_given_the_command_can_use_its_buttons(harness):
    role = harness.guild.create_role("hosts")
    member = harness.add_member("Otto", roles=[role])
    commands = harness.env.backend.commands[None].values()
    [command_id] = [int(command["id"]) for command in commands if command["name"] == "settings"]
    harness.guild.set_command_permissions(command_id, {role: True})
    page = await harness.run_command(member, "settings")
    await harness.select_options(member, page, "settings:clock", "10")
    assert (await harness.services.get_settings(harness.guild.id)).turn_seconds == 600
    rejection = await harness.send_custom_id(
        harness.anna, await harness.run_command(harness.anna, "kniffel"), "settings:house-on"
    )
    assert "Manage Server" in rejection.text
    await harness.env.advance_time(GRANT_TTL_SECONDS)
    assert "open it again" in (await harness.click_button(member, page, "settings:house-on")).text
