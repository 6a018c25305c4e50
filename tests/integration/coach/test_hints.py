"""Requesting a hint through the buttons. test_hint_claims.py verifies its figures."""

import re
from random import Random

import pytest

from rules.analysis.review import normalize_move
from rules.games.moves import Roll
from rules.games.score_sheet import Sheet
from rules.wirt.advisor import Level
from tests.support.harness import ALL_HOUSE_RULES
from tests.support.message_parsing import replace_dice_emojis


async def click_hint_button(harness, table):
    source = table
    if "hint" not in table.buttons:
        source = await harness.click_button(harness.anna, table, "menu")
    return await harness.click_button(harness.anna, source, "hint")


async def request_hint(harness, table):
    response = await click_hint_button(harness, table)
    if "hint-confirm" not in response.buttons:
        return response
    return await harness.click_button(harness.anna, response, "hint-confirm")


async def roll_and_request_hint(harness, game, faces, sheet=None):
    table = await harness.run_command(harness.anna, game)
    if sheet:
        await harness.set_position(table, sheets=(sheet, Sheet()))
    harness.queue_dice(*faces)
    await harness.click_button(harness.anna, table, "roll")
    return table, await request_hint(harness, table)


def format_button(button):
    emoji, label = button.get("emoji"), " ".join((button.get("label") or "").split())
    return (f"<:{emoji['name']}:{emoji['id']}>" if emoji else "") + (f"`{label}`" if label else "")


async def test_the_first_hint_asks_before_it_makes_the_game_unranked(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    assert (await click_hint_button(harness, table)).text == "Roll first."
    harness.queue_dice(1, 3, 3, 5, 6)
    await harness.click_button(harness.anna, table, "roll")
    dialog = await click_hint_button(harness, table)
    assert "unranked" in dialog.text
    assert "Unranked" not in table.text
    await harness.click_button(harness.anna, dialog, "hint-confirm")
    assert dialog.is_ephemeral
    assert "**Hold [3][3]**" in replace_dice_emojis(dialog.text)
    assert "Unranked: hint given" in table.text
    assert "**Hold [3][3]**" in replace_dice_emojis((await click_hint_button(harness, table)).text)


async def test_the_figures_are_one_click_away_until_the_game_moves_on(harness):
    table, hint = await roll_and_request_hint(harness, "kniffel", (1, 3, 3, 5, 6))
    assert "final score" not in hint.text
    await harness.click_button(harness.anna, hint, "hint-figures")
    ranking = re.findall(r"\*\*([\d.]+)\*\* · (.+)", replace_dice_emojis(hint.text))
    assert [move for _total, move in ranking][:2] == ["Hold [3][3]", "Hold [5]"]
    assert float(ranking[0][0]) - float(ranking[1][0]) == pytest.approx(1.1, abs=0.11)
    hint = await request_hint(harness, table)
    custom_id = hint.buttons["hint-figures"]["custom_id"]
    await harness.click_button(harness.anna, table, "roll")
    await harness.send_custom_id(harness.anna, table, custom_id)
    assert "final score" not in harness.get_latest_message().text


async def test_giving_up_a_completed_combination_is_explained(harness):
    _table, hint = await roll_and_request_hint(harness, "kniffel", (2, 2, 5, 5, 5))
    assert "**Hold [5][5][5]**\nBetter than “Full house for 25”: " in replace_dice_emojis(hint.text)


async def test_a_win_with_a_hint_is_no_highscore(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.set_position(table, sheets=(Sheet((*[30] * 12, None)), Sheet((*[0] * 12, None))))
    await harness.click_button(harness.anna, table, "roll")
    await request_hint(harness, table)
    await harness.play_game(table)
    assert await harness.query_database("SELECT outcome, list FROM results") == [("win", None)]


async def test_an_unreachable_bonus_is_no_reason(harness):
    sheet = Sheet((0, 2, 0, 0, 10, None, 20, 20, 25, 30, 40, None, 20))
    table, response = await roll_and_request_hint(harness, "kniffel", (6, 6, 6, 1, 2), sheet)
    assert "bonus" not in response.text
    harness.queue_dice(6, 6, 6, 1, 2, 6, 6, 6, 1, 2)
    await harness.click_buttons(harness.anna, table, "roll", "roll")
    response = await request_hint(harness, table)
    assert "**Sixes for 18**" in response.text
    assert "bonus" not in response.text


@pytest.mark.parametrize(
    ("language", "reason"),
    [
        ("en", "Small straight is safe, so you can try for Large straight."),
        ("de", "Kleine Straße ist dir sicher, also kannst du auf Große Straße gehen."),
    ],
)
async def test_a_rolled_straight_is_reported_as_safe(harness, language, reason):
    await harness.change_setting("language", language)
    table, response = await roll_and_request_hint(harness, "kniffel", (3, 6, 2, 1, 4))
    assert reason in response.text
    assert format_button(table.buttons["keep-1234"]) in response.text


async def test_dice_that_are_locked_are_not_named_as_a_hold(harness):
    table = await harness.run_command(harness.anna, "knobel")
    harness.queue_dice(1, 2, 3, 4, 1, 1, 1, 1)
    await harness.click_buttons(
        harness.anna, table, "roll", "hold-0", "hold-1", "hold-2", "hold-3", "roll"
    )
    response = await request_hint(harness, table)
    assert "**Throw the other two again**" in response.text
    assert f"👉 Tap {format_button(table.buttons['roll'])}" in response.text


async def test_the_named_button_releases_a_wrongly_held_die(harness):
    table = await harness.run_command(harness.anna, "schocken")
    harness.queue_dice(1, 4, 2)
    await harness.click_buttons(harness.anna, table, "roll", "hold-0", "hold-1")
    assert format_button(table.buttons["keep-1"]) in (await request_hint(harness, table)).text


@pytest.mark.parametrize(
    ("game", "rules", "language"),
    [
        ("kniffel", "original", "de"),
        ("kniffel", "house", "en"),
        ("knobel", "original", "en"),
        ("schocken", "original", "de"),
        ("schocken", "house", "en"),
        ("maexchen", "original", "en"),
        ("maexchen", "house", "de"),
    ],
)
async def test_clicking_the_named_buttons_makes_the_hinted_move(harness, game, rules, language):
    await harness.change_setting("language", language)
    await harness.change_setting("house", *ALL_HOUSE_RULES)
    table, rng = await harness.run_command(harness.anna, game, rules=rules), Random(1)
    cog = harness.env.bot.tables.presenters[game]
    while not (stored := await harness.load_table(table)).is_ended:
        view = stored.position.get_player_view(0)
        if view.get_legal_moves() == [Roll()]:
            await harness.click_button(harness.anna, table, "roll")
            continue
        if view.validate_hold(die := rng.randrange(3)) is None:
            await harness.click_button(harness.anna, table, f"hold-{die}")
        response = await request_hint(harness, table)
        _title, _move, reason, clicks = response.text.split("\n")
        assert reason.endswith(".")
        assert "%" not in reason
        source = (
            await harness.click_button(harness.anna, table, "peek")
            if getattr(view, "claim_basis", None)
            else table
        )
        step_count = len(await harness.load_log(table))
        button_texts = {action: format_button(button) for action, button in source.buttons.items()}
        for button_text in re.findall(r"<:.+?>(?:`.+?`)?|`.+?`", clicks):
            action = next(action for action in button_texts if button_texts[action] == button_text)
            del button_texts[action]
            await harness.make_move(harness.anna, table, action)
        actual = (await harness.load_log(table))[step_count].move
        expected = cog.coaching_class(cog).build_hint(view, Level.WIRT).move
        assert normalize_move(view, actual) == normalize_move(view, expected)


async def test_a_maexchen_hint_does_not_depend_on_the_wirts_roll(harness):
    harness.dice.starting_seat_index = 1
    table = await harness.run_command(harness.anna, "maexchen")
    hints = set()
    for roll in (31, 21):
        await harness.set_position(table, cup=roll)
        hint = await request_hint(harness, table)
        await harness.click_button(harness.anna, hint, "hint-figures")
        hints.add(hint.text)
    [hint_text] = hints
    assert "%" in hint_text


@pytest.mark.parametrize(
    ("game", "options", "title"),
    [
        ("schocken", {}, "💡 Hint"),
        ("schocken", {"rules": "house"}, "💡 Hint (an estimate)"),
        ("schocken", {"level": "azubi"}, "💡 Hint (an estimate)"),
        ("maexchen", {}, "💡 Hint"),
        ("maexchen", {"rules": "house"}, "💡 Hint (an estimate)"),
        ("maexchen", {"level": "stammgast"}, "💡 Hint (an estimate)"),
    ],
)
async def test_a_hint_says_when_it_is_an_estimate(harness, game, options, title):
    await harness.change_setting("house", "double")
    table = await harness.run_command(harness.anna, game, **options)
    harness.queue_dice(2, 3, 5)
    await harness.click_button(harness.anna, table, "roll")
    assert (await request_hint(harness, table)).text.split("\n")[0] == title


async def test_there_is_no_hint_among_friends(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.click_button(harness.anna, table, "roll")
    menu = await harness.click_button(harness.anna, table, "menu")
    assert "hint" not in table.enabled_actions | menu.enabled_actions
    assert "Hints are for games" in (await harness.send_action(harness.anna, table, "hint")).text
