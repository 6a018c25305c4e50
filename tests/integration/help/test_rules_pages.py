"""The basics and details pages of /rules and of a table's rules."""

import re

import pytest

from cogs.games.schocken.rules import ORIGINAL_VERSION, PUB_VERSION
from cogs.games.scorecard.rules import KNIFFEL_RULEBOOK
from cogs.ui.dice_emojis import NO_EMOJIS
from rules.games.house_rules import HouseRules, parse_house_rule_keys
from rules.games.schocken_hands import evaluate_original_hand, evaluate_pub_hand
from tests.support.harness import ALL_HOUSE_RULES
from tests.support.phone import needs_browser, open_phone

VERSION_KEYS = ("kniffel", "knobel", "schocken", "pub", "maexchen")


async def open_table_rules(harness, table):
    menu = await harness.click_button(harness.anna, table, "menu")
    return await harness.click_button(harness.anna, menu, "rules")


async def open_details(harness, message):
    await harness.click_button(harness.anna, message, message.find_action_by_label("Details"))
    return message.text


async def set_default_house_rules(harness, *keys):
    settings_page = await harness.change_setting("house", *keys)
    await harness.click_button(harness.moderator, settings_page, "settings:house-on")


@needs_browser
@pytest.mark.parametrize("language", ["de", "en"])
async def test_each_first_page_fits_a_phone(harness, language):
    await set_default_house_rules(harness, *ALL_HOUSE_RULES, "three-lives")
    await harness.change_setting("language", language)
    message = await harness.run_command(harness.anna, "rules")
    async with open_phone(harness, harness.anna) as phone:
        for key in VERSION_KEYS:
            await harness.click_button(harness.anna, message, f"rulebook:{key}:basics")
            assert (await phone.measure_message(message)).height <= 720, key


@pytest.mark.parametrize("key", VERSION_KEYS)
async def test_one_button_opens_the_details_and_another_returns(harness, key):
    message = await harness.run_command(harness.anna, "rules")
    await harness.click_button(harness.anna, message, f"rulebook:{key}:basics")
    basics = message.text
    assert "Leaving" not in basics
    assert "Leaving" in await open_details(harness, message)
    assert "Azubi" in message.text
    await harness.click_button(harness.anna, message, message.find_action_by_label("In brief"))
    assert message.text == basics


async def test_hands_are_emojis_with_digits_as_the_fallback(harness):
    message = await harness.run_command(harness.anna, "rules", game="maexchen")
    assert re.search(r"<:white3\w*:\d+> ?<:white5\w*:\d+> make \*\*53", message.text)
    harness.services.emojis = NO_EMOJIS
    rules_message = await harness.run_command(harness.anna, "rules", game="maexchen")
    assert "`3` `5` make **53" in rules_message.text


@pytest.mark.parametrize("key", ["schocken", "pub"])
async def test_a_deckel_is_explained(harness, key):
    message = await harness.run_command(harness.anna, "rules")
    await harness.click_button(harness.anna, message, f"rulebook:{key}:basics")
    assert "Deckel (beer mats)" in message.text


async def test_the_knobel_full_house_has_an_example(harness):
    assert "4-4-4-4-2-2" in await open_details(
        harness, await harness.run_command(harness.anna, "rules", game="knobel")
    )


async def test_schocken_opens_at_the_original(harness):
    assert "**Zahl**" in (await harness.run_command(harness.anna, "rules", game="schocken")).text


async def test_the_original_schocken_is_there_where_house_rules_are_the_default(harness):
    await set_default_house_rules(harness, "jule")
    message = await harness.run_command(harness.anna, "rules", game="schocken")
    assert "Pub Schocken: the rules" in message.text
    assert "Zahl" not in message.text
    await harness.click_button(harness.anna, message, message.find_action_by_label("Schocken"))
    assert "**Zahl**" in message.text
    assert "rules:original" in message.text
    assert "Jule" not in message.text


@pytest.mark.parametrize("keys", [(), ("jule",), ("general",), ("jule", "general")])
def test_schockens_examples_are_in_order_and_worth_what_they_say(keys):
    house_rules = parse_house_rule_keys(keys)
    evaluators = {
        ORIGINAL_VERSION: evaluate_original_hand,
        PUB_VERSION: lambda faces: evaluate_pub_hand(faces, True, house_rules.schocken),
    }
    for version, evaluate_hand in evaluators.items():
        [hands] = version.build_guide(house_rules).hands.values()
        examples = [(evaluate_hand(faces), text) for faces, text in hands if faces]
        assert examples == sorted(examples, reverse=True)
        for hand, text in examples[1:]:
            assert text.endswith(f" {hand.deckel} Deckel")


def test_a_second_kniffel_is_worthless_only_without_the_house_rule():
    [kniffel] = KNIFFEL_RULEBOOK.versions
    assert "brings no bonus" in str(kniffel.build_guide(HouseRules()))
    assert "brings no bonus" not in str(kniffel.build_guide(HouseRules(extra_kniffel=50)))


async def test_the_embed_hint_is_outside_the_embed_of_the_details_page(harness):
    message = await harness.run_command(harness.anna, "rules")
    assert not message.message.content
    await open_details(harness, message)
    assert "Switch on embeds" in message.message.content


@pytest.mark.parametrize("has_default_house_rules", [False, True])
@pytest.mark.parametrize("key", ["schocken", "pub"])
async def test_the_play_button_starts_the_version_of_its_page(
    harness, key, has_default_house_rules
):
    if has_default_house_rules:
        await set_default_house_rules(harness, "jule")
    message = await harness.run_command(harness.anna, "rules")
    await harness.click_button(harness.anna, message, f"rulebook:{key}:basics")
    action = message.find_action_by_label("🎲 Play")
    table = await harness.load_table(await harness.click_button(harness.anna, message, action))
    assert table.position.has_winner == (key == "schocken")


async def test_a_lobby_shows_the_version_for_its_seat_count_and_offers_the_other(harness):
    lobby = await harness.run_command(harness.anna, "schocken", open=True)
    await harness.click_button(harness.ben, lobby, "join")
    message = await open_table_rules(harness, lobby)
    assert "**Zahl**" in message.text
    assert "Three or more play pub Schocken" in message.text
    await harness.click_button(harness.anna, message, message.find_action_by_label("Pub Schocken"))
    assert "Turn sixes" in await open_details(harness, message)
    await harness.click_button(harness.clara, lobby, "join")
    assert "**Hausnummer**" in (await open_table_rules(harness, lobby)).text


async def test_a_running_table_shows_only_its_version(harness):
    await harness.change_setting("house", "jule")
    message = await open_table_rules(harness, await harness.start_table("schocken", 3))
    assert "**Hausnummer**" in message.text
    assert "Jule" not in message.text
    assert list(message.buttons) == ["rules-pub-details"]
    assert "the Azubi plays your seat to the end" in await open_details(harness, message)


async def test_a_table_with_three_lives_says_three(harness):
    await harness.change_setting("house", "three-lives")
    maexchen_message = await harness.run_command(harness.anna, "maexchen", rules="house")
    three_lives_rules = await open_table_rules(harness, maexchen_message)
    assert "has 3 lives" in three_lives_rules.text
    assert (
        "has 5 lives"
        in (
            await open_table_rules(harness, await harness.run_command(harness.anna, "maexchen"))
        ).text
    )


async def test_the_daily_game_has_no_opponents_in_its_rules(harness):
    message = await open_table_rules(harness, await harness.run_command(harness.anna, "daily"))
    assert "Once a day" in message.text
    assert "Holding dice" in await open_details(harness, message)
    assert "Leaving" not in message.text


async def test_a_tab_posted_by_an_earlier_release_works_and_an_unknown_one_is_refused(harness):
    message = await harness.run_command(harness.anna, "rules")
    await harness.send_custom_id(harness.anna, message, "rules:maexchen")
    assert "Mäxchen: the rules" in message.text
    response = await harness.send_custom_id(harness.anna, message, "rulebook:skat:basics")
    assert "don't know" in response.text
