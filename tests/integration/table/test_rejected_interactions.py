"""Clicks that must not change a table: unauthorized, stale or malformed ones."""

import pytest


async def test_a_spectator_and_a_player_out_of_turn_get_an_ephemeral_error(harness):
    table = await harness.start_table("kniffel", 2)
    before = await harness.load_table(table)
    for member, reason in (
        (harness.clara, "not at this table"),
        (harness.ben, "not your turn: Anna is up"),
    ):
        response = await harness.click_button(member, table, "roll")
        assert response.is_ephemeral
        assert reason in response.text
    assert await harness.load_table(table) == before


@pytest.mark.parametrize(
    ("game", "setup_actions", "repeated_action"),
    [
        ("kniffel", [], "roll"),
        ("kniffel", ["roll"], "box-chance"),
        ("maexchen", ["roll"], "claim-31"),
    ],
)
async def test_a_stale_click_renders_the_current_state(
    harness, game, setup_actions, repeated_action
):
    table = await harness.run_command(harness.anna, game)
    for action in setup_actions:
        await harness.click_button(harness.anna, table, action)
    stale_id = table.buttons["menu"]["custom_id"].replace("menu", repeated_action)
    await harness.make_move(harness.anna, table, repeated_action)
    steps, text = await harness.load_log(table), table.text
    assert (await harness.send_custom_id(harness.anna, table, stale_id)).id == table.id
    assert await harness.load_log(table) == steps
    assert table.text == text


async def test_three_holds_from_one_rendering_are_all_applied(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.click_button(harness.anna, table, "roll")
    for custom_id in [table.buttons[f"hold-{i}"]["custom_id"] for i in (0, 2, 4)]:
        await harness.send_custom_id(harness.anna, table, custom_id)
    assert (await harness.load_table(table)).held_dice_indices == (0, 2, 4)


async def test_a_click_on_a_finished_game_shows_its_result(harness):
    table = await harness.play_until_win("maexchen")
    results = await harness.query_database("SELECT * FROM results")
    for action in ("lift", "peek", "leave", "join", "start"):
        assert "Anna wins" in (await harness.send_action(harness.anna, table, action)).text
    assert await harness.query_database("SELECT * FROM results") == results


@pytest.mark.parametrize(
    "custom_id",
    [
        *("nonsense", "kniffel", "kniffel:1:1", "kniffel:x:1:roll", "kniffel:1:-1:roll"),
        *("kniffel:99999999999999999999:1:roll", "kniffel:7:1:roll", "kniffel:{id}:1:roll:more"),
        *(
            "kniffel:{id}:1:dance",
            "kniffel:{id}:1:hold-5",
            "kniffel:{id}:1:box-",
            "knobel:{id}:1:roll",
        ),
        *("kniffel:{id}:1:claim-31", "kniffel:{id}:1:share", "kniffel:{id}:1:review"),
        *("highscores:1:poker:all:0", "stats:1:1:all:x", "daily:0:0", "rules:poker", "settings:x"),
    ],
)
async def test_an_unknown_or_malformed_custom_id_gets_an_ephemeral_error(harness, custom_id):
    table = await harness.run_command(harness.anna, "kniffel")
    before = await harness.load_table(table)
    response = await harness.send_custom_id(harness.anna, table, custom_id.format(id=before.id))
    assert response.is_ephemeral
    assert await harness.load_table(table) == before


async def test_a_click_for_a_table_of_another_guild_is_rejected(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    guild = harness.env.create_guild()
    anna = guild.add_member(harness.anna.user)
    other_table = await harness.run_command(anna, "kniffel", guild.create_text_channel("other"))
    response = await harness.send_custom_id(anna, other_table, table.buttons["roll"]["custom_id"])
    assert "not one of this server's" in response.text
    assert await harness.load_log(table) == []


async def test_a_restart_in_mid_turn_keeps_the_dice_and_the_holds(harness):
    table = await harness.run_command(harness.anna, "knobel")
    harness.queue_dice(1, 2, 3, 4, 5, 6)
    await harness.click_buttons(harness.anna, table, "roll", "hold-5")
    await harness.restart_bot()
    await harness.click_button(harness.anna, table, "hold-0")
    assert table.dice == ["1 •", "2", "3", "4", "5", "6 •"]


async def test_an_unexpected_error_is_logged_once_with_its_table(harness, caplog, monkeypatch):
    table = await harness.run_command(harness.anna, "kniffel")
    monkeypatch.setattr(harness.dice, "randint", lambda *_: 1 / 0)
    response = await harness.click_button(harness.anna, table, "roll")
    assert response.is_ephemeral
    assert response.text.startswith("Sorry")
    [record] = caplog.records
    assert str(harness.table_ids[table.id]) in record.getMessage()
    caplog.clear()
