import re
from itertools import product

import pytest
from msgspec.structs import replace

from cogs.table.views.game import render_game
from cogs.ui.components import GREEN, GREY, RED
from cogs.ui.dice_emojis import NO_EMOJIS
from cogs.ui.language import use_language
from rules.games.score_sheet import BOXES, Sheet
from rules.guild_settings import GuildSettings
from rules.table.state import Ended, LeaderboardPlacement, Running, Seat
from tests.support.finished_games import build_last_turn_sheet, finish_daily, strike_last_box

BOX_ACTIONS = [f"box-{box}" for box in BOXES]
HOLD_ACTIONS = {f"hold-{position}" for position in range(5)}


def get_keep_actions(table):
    return [action for action in table.buttons if action.startswith("keep-")]


async def start_and_roll(harness, game, *faces):
    table = await harness.run_command(harness.anna, game)
    harness.queue_dice(*faces)
    await harness.click_button(harness.anna, table, "roll")
    return table


async def test_nothing_but_roll_works_before_the_first_throw(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    assert table.enabled_actions == set(table.buttons) == {"roll", "rules", "menu"}
    assert table.text.startswith("🎲 Kniffel")
    for action in ("hold-0", "box-chance", "confirm-ones", "strike-ones"):
        rejection = await harness.send_action(harness.anna, table, action)
        assert rejection.is_ephemeral
        assert rejection.text == "Roll first."


async def test_a_held_kniffel_die_stays_held_and_can_be_released(harness):
    table = await start_and_roll(harness, "kniffel", 4, 2, 4, 1, 6, 3, 3, 3)
    await harness.click_buttons(harness.anna, table, "hold-0", "hold-2", "roll")
    assert table.dice == ["4 •", "3", "4 •", "3", "3"]
    await harness.click_button(harness.anna, table, "hold-0")
    assert table.dice[0] == "4"


async def test_a_knobel_die_is_framed_and_then_locked_in_its_colour(harness):
    table = await start_and_roll(harness, "knobel", 4, 2, 4, 1, 6, 5, 3, 3, 3, 3, 3)
    await harness.click_button(harness.anna, table, "hold-1")
    assert table.buttons["hold-1"]["emoji"]["name"] == "blue2h"
    await harness.click_button(harness.anna, table, "roll")
    names = [table.buttons[f"hold-{i}"]["emoji"]["name"] for i in range(6)]
    assert names == ["black3f", "blue2l", "yellow3f", "green3f", "red3f", "orange3f"]
    assert "Dice with ✓ are locked this turn." in table.text
    assert "Bonus  at 63" in table.text
    assert "locked" in (await harness.click_button(harness.anna, table, "hold-1")).text


async def test_without_emojis_a_die_shows_its_digit_and_its_state(harness):
    harness.services.emojis = NO_EMOJIS
    table = await start_and_roll(harness, "knobel", 4, 2, 4, 1, 6, 5, 3, 3, 3, 3, 3)
    await harness.click_buttons(harness.anna, table, "hold-1", "roll", "hold-0")
    assert table.dice == ["3 •", "2 ✓", "3", "3", "3", "3"]
    assert table.get_label("hold-1") == "2"


async def test_a_keep_button_replaces_the_held_dice(harness):
    table = await start_and_roll(harness, "kniffel", 5, 2, 5, 1, 5, 3, 4)
    await harness.click_buttons(harness.anna, table, "hold-1", "keep-555")
    assert table.dice == ["5 •", "3", "5 •", "4", "5 •"]


async def test_the_dice_and_the_keep_buttons_are_readable_as_text(harness):
    table = await start_and_roll(harness, "kniffel", 5, 2, 5, 1, 5)
    assert "5-2-5-1-5 · throws left: 2" in table.text
    assert table.get_label("keep-555").split() == ["📌", "5·5·5"]


async def test_a_finished_daily_sheet_can_be_opened_again(harness):
    await finish_daily(harness, harness.anna, 23)
    leaderboard = await harness.run_command(harness.anna, "daily")
    sheet = await harness.click_button(harness.anna, leaderboard, "sheet")
    assert re.search("Chance +23", sheet.text)


async def test_in_knobel_a_keep_includes_the_locked_dice_and_names_the_new_ones(harness):
    table = await start_and_roll(harness, "knobel", 6, 6, 6, 1, 2, 4, *(6, 1, 2), *(3, 3))
    await harness.click_button(harness.anna, table, "keep-666")
    assert table.get_label("keep-6666").split() == ["📌", "6"]
    await harness.click_button(harness.anna, table, "keep-6666")
    assert table.dice == ["6 ✓"] * 4 + ["3", "3"]


@pytest.mark.parametrize("action", ["keep-66", "keep-", "keep-7", "keep-12345", "spare-0"])
async def test_an_invalid_keep_action_is_rejected(harness, action):
    table = await start_and_roll(harness, "kniffel", 1, 2, 3, 4, 5)
    assert (await harness.send_action(harness.anna, table, action)).is_ephemeral
    assert len(await harness.load_log(table)) == 1


async def test_roll_is_disabled_with_an_explanation_when_every_die_is_held(harness):
    table = await start_and_roll(harness, "kniffel")
    assert "Tap dice to hold. 📌 holds and rolls." in table.text
    await harness.click_buttons(harness.anna, table, *HOLD_ACTIONS)
    assert "roll" not in table.enabled_actions
    assert "All held: pick a box, or release one." in table.text


async def test_the_dice_of_the_third_throw_stay_enabled(harness):
    table = await start_and_roll(harness, "kniffel")
    await harness.click_buttons(harness.anna, table, "roll", "roll")
    assert table.enabled_actions >= HOLD_ACTIONS
    assert get_keep_actions(table) == []
    rejection = await harness.click_button(harness.anna, table, "hold-0")
    assert rejection.text == "You have no throw left."


async def test_scoring_clears_the_holds_and_removes_the_box_button(harness):
    table = await start_and_roll(harness, "knobel")
    await harness.click_buttons(
        harness.anna, table, "hold-0", "roll", "hold-1", "box-chance", "roll"
    )
    assert all(die.isdigit() for die in table.dice)
    assert [action for action in table.buttons if action in BOX_ACTIONS] == BOX_ACTIONS[:-1]


async def test_striking_a_box_while_a_throw_is_left_asks_first(harness):
    table = await start_and_roll(harness, "kniffel", 2, 2, 3, 4, 6)
    dialog = await harness.click_button(harness.anna, table, "box-ones")
    assert dialog.is_ephemeral
    assert dialog.text == "Strike **Ones** for 0 points? You still have 2 throws."
    assert (await harness.load_table(table)).position.sheets[0] == Sheet()
    await harness.click_button(harness.anna, dialog, "confirm-ones")
    assert (await harness.load_table(table)).position.sheets[0].boxes[0] == 0


@pytest.mark.parametrize("action", ["confirm-chance", "strike-chance"])
async def test_a_box_that_a_throw_could_improve_asks_first(harness, action):
    table = await start_and_roll(harness, "kniffel", 2, 2, 3, 4, 6)
    dialog = await harness.click_button(harness.anna, table, "box-chance")
    assert dialog.text == "Use up **Chance** for **17**? You still have 2 throws."
    assert list(dialog.buttons) == ["confirm-chance", "stay"]
    await harness.send_action(harness.anna, table, action)
    assert (await harness.load_table(table)).position.sheets[0].total == 17


@pytest.mark.parametrize(
    ("game", "faces", "actions"),
    [
        ("kniffel", (1, 2, 3, 4, 4), ["box-small_straight"]),
        ("kniffel", (6, 6, 6, 6, 6), ["box-chance"]),
        ("knobel", (2, 1, 1, 1, 1, 1, *[6] * 5), ["hold-0", "roll", "box-sixes"]),
    ],
)
async def test_a_box_that_no_throw_could_improve_is_filled_at_once(harness, game, faces, actions):
    table = await start_and_roll(harness, game, *faces)
    for action in actions:
        await harness.click_button(harness.anna, table, action)
    assert (await harness.load_table(table)).position.sheets[0].total == 30


async def test_after_the_last_throw_a_box_is_struck_at_once(harness):
    table = await start_and_roll(harness, "kniffel", *(2, 2, 3, 4, 6) * 3)
    await harness.click_buttons(harness.anna, table, "roll", "roll")
    assert "Red ones are struck." in table.text
    await harness.click_button(harness.anna, table, "box-ones")
    assert "Anna: Ones **struck**" in table.text


async def test_the_score_preview_is_coloured_and_its_setting_persists(harness):
    table = await start_and_roll(harness, "kniffel", 3, 3, 3, 4, 5)
    assert table.get_label("box-three_kind") == "3 alike 18"
    assert table.buttons["box-three_kind"]["style"] == GREEN
    assert table.get_label("box-full_house").split() == ["Full", "house", "0"]
    assert table.buttons["box-full_house"]["style"] == RED

    await harness.send_action(harness.anna, table, "help")
    for message in (table, await start_and_roll(harness, "knobel")):
        assert {message.buttons[action]["style"] for action in BOX_ACTIONS} == {GREY}
        assert not any(message.get_label(action)[-1].isdigit() for action in BOX_ACTIONS)
        assert [action for action in message.buttons if action in BOX_ACTIONS] == BOX_ACTIONS


async def test_the_score_preview_toggle_shows_its_state(harness):
    table = await start_and_roll(harness, "kniffel")
    menu = await harness.click_button(harness.anna, table, "menu")
    assert menu.get_label("help") == "? Help: on"
    menu = await harness.click_button(harness.anna, menu, "help")
    assert menu.get_label("help") == "? Help: off"
    assert table.buttons["box-chance"]["style"] == GREY


async def test_the_score_preview_is_set_per_player(harness):
    table = await harness.start_table("kniffel", 2)
    await harness.click_button(harness.anna, table, "roll")
    assert (await harness.send_action(harness.ben, table, "help")).is_ephemeral
    assert table.buttons["box-chance"]["style"] == GREEN
    await harness.make_move(harness.anna, table, "box-chance")
    await harness.click_button(harness.ben, table, "roll")
    assert table.buttons["box-chance"]["style"] == GREY


async def test_the_sheet_distinguishes_open_filled_and_struck_boxes_and_shows_the_bonus(harness):
    await harness.change_setting("language", "de")
    table = await harness.start_table("kniffel", 2)
    await harness.set_position(
        table, sheets=(Sheet((None, 6, 9, 12, 15, 18, 0, *[None] * 6)), Sheet())
    )
    harness.queue_dice(1, 1, 1, 2, 3)
    await harness.click_buttons(harness.anna, table, "roll", "box-ones")
    sheets = await harness.click_button(harness.ben, table, "sheet")
    assert sheets.code_block_lines == [
        "1er        3│3er-Pasch    ×",
        "2er        6│4er-Pasch    ·",
        "3er        9│Full House   ·",
        "4er       12│Kl. Straße   ·",
        "5er       15│Gr. Straße   ·",
        "6er       18│Kniffel      ·",
        "Teil I    63│Chance       ·",
        "Bonus     35│Teil II      0",
    ]
    assert "Einer **+3**, Bonus **+35**" in table.text
    assert "Punkte: 👑\xa0Anna\xa0**98** · Ben\xa0**0**" in table.text


async def test_the_response_shows_every_throw_of_the_wirt_and_what_he_held(harness):
    harness.services.emojis = NO_EMOJIS
    table = await start_and_roll(harness, "kniffel", 1, 2, 3, 4, 6, *(6, 6, 6, 1, 2), *(6, 3), 6)
    await harness.make_move(harness.anna, table, "box-chance")
    assert "6-6-6-1-2 holds 6-6-6 › 6-6-6-6-3 holds 6-6-6-6" in table.text
    assert "`6` `6` `6` `6` `6` Wirt: Kniffel **+50**" in table.text


@pytest.mark.parametrize("language", ["de", "en"])
@pytest.mark.parametrize("player_count", [2, 3, 6])
async def test_a_full_sheet_fits_a_phone_and_keeps_its_cells_apart(harness, player_count, language):
    await harness.change_setting("language", language)
    table = await harness.start_table("knobel", player_count)
    await harness.set_position(table, sheets=(Sheet((*[36] * 12, None)),) * player_count)
    await harness.click_button(harness.anna, table, "roll")
    assert {len(line) for line in table.code_block_lines} == {27}
    assert re.findall(r"\d\d+", "\n".join(table.code_block_lines)).count("36") == 12
    assert table.text.count("**467**") == player_count


async def test_a_large_table_shows_the_current_sheet_and_a_button_for_all_sheets(harness):
    table = await harness.start_table("kniffel", 3)
    await harness.set_position(
        table, sheets=tuple(Sheet((*[None] * 12, chance)) for chance in (11, 22, 29))
    )
    await harness.click_button(harness.anna, table, "roll")
    assert re.findall(r"Chance +(\d+)", table.text) == ["11"]
    sheets = await harness.click_button(harness.clara, table, "sheet")
    assert sheets.is_ephemeral
    assert re.findall(r"Chance +(\d.*)", sheets.text) == ["11", "22", "29"]


@pytest.mark.parametrize("language", ["de", "en"])
@pytest.mark.parametrize("player_count", [2, 6])
async def test_the_buttons_fit_five_rows_whichever_boxes_are_open(harness, player_count, language):
    stored = await harness.load_table(await harness.start_table("knobel", player_count))
    cog = harness.env.bot.get_cog("KnobelCog")
    public = cog.create_public_table(stored)
    with use_language(language):
        for boxes in list(product((None, 0), repeat=len(BOXES)))[::7]:
            rows = cog.build_buttons(
                public, replace(stored.position, sheets=(Sheet(boxes),) * player_count)
            )
            assert len(rows) <= 5
            assert {len(row) for row in rows} <= {1, 2, 3, 4, 5}


async def test_a_result_with_forty_seats_shows_eight_places_and_the_full_list_all(harness):
    stored = await harness.load_table(await harness.start_table("kniffel", 2))
    seats = tuple(Seat(1 + number, "@" * 32) for number in range(40))
    sheets = tuple(Sheet((*[0] * 12, 140 - number)) for number in range(40))
    position = replace(stored.position, seat_count=40, sheets=sheets, to_move=None)
    placements = tuple(
        LeaderboardPlacement(seat, rank=1 + seat, score=1200 - seat) for seat in range(40)
    )
    config = replace(stored.config, is_simultaneous=True)
    phase = Ended(Running(position), has_moves=True, placements=placements)
    table = replace(stored, seats=seats, config=config, phase=phase)
    cog = harness.env.bot.get_cog("KniffelCog")

    result_embed = render_game(cog, table, harness.services, GuildSettings(), {}).embed
    assert re.findall(r"\*\*(\d+)\*\*", result_embed.description) == [
        str(140 - n) for n in range(8)
    ]
    assert result_embed.fields[0].value.count("rating") == 3
    public = cog.create_public_table(table)
    assert "Chance     137" in cog.render_full_sheet(public, position, 3).embed.description
    places = cog.render_full_sheet(public, position, None).embed.description
    assert places.endswith("**101** · rating 1161")
    assert len(places.splitlines()) == 40
    assert len(places) <= 4096


async def test_a_finished_simultaneous_sheet_still_shows_its_boxes(harness):
    table = await harness.run_command(harness.anna, "kniffel", open=True)
    await harness.click_button(harness.ben, table, "join")
    await harness.click_buttons(harness.anna, table, "together", "start")
    sheet = await harness.click_button(harness.anna, table, "sheet")
    await harness.set_position(sheet, sheets=(build_last_turn_sheet(23),))
    await strike_last_box(harness, harness.anna, sheet)
    assert re.search("Chance +23", (await harness.click_button(harness.anna, table, "sheet")).text)
