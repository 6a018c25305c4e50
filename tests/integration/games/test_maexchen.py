import json
import re

from cogs.ui.components import GREEN
from rules.games.maexchen import ROLL_VALUES
from rules.wirt.maexchen.opponent_model import OpponentModel


def find_bold_numbers(message):
    return re.findall(r"\*\*(\d+)\*\*", message.text)


def get_claim_values(message):
    return [int(action[-2:]) for action in message.buttons if action.startswith("claim-")]


async def test_the_roll_goes_into_a_private_cup_that_says_whether_it_beats_the_claim(harness):
    table = await harness.start_table("maexchen", 2)
    harness.queue_dice(3, 5, 4, 1)
    cup = await harness.click_button(harness.anna, table, "roll")
    assert cup.is_ephemeral
    assert find_bold_numbers(cup) == ["53"]
    await harness.make_move(harness.anna, table, "claim-53")
    cup = await harness.click_button(harness.ben, table, "believe")
    assert find_bold_numbers(cup) == ["41"]
    assert "does not beat the claim of 53" in cup.text
    assert get_claim_values(cup) == list(ROLL_VALUES[ROLL_VALUES.index(54) :])
    assert get_claim_values(table) == []


async def test_the_cup_marks_the_true_claim_and_names_the_maexchen(harness):
    table = await harness.start_table("maexchen", 2)
    harness.queue_dice(3, 5)
    cup = await harness.click_button(harness.anna, table, "roll")
    assert get_claim_values(cup) == list(ROLL_VALUES)
    green_actions = [action for action, button in cup.buttons.items() if button["style"] == GREEN]
    assert green_actions == ["claim-53"]
    assert cup.get_label("claim-53") == "53 ✓"
    assert cup.get_label("claim-21") == "21 Mäxchen"


async def test_peek_shows_its_owner_the_same_roll_and_replaces_the_last_cup(harness):
    table = await harness.start_table("maexchen", 2)
    harness.queue_dice(1, 2)
    first = await harness.click_button(harness.anna, table, "roll")
    second = await harness.click_button(harness.anna, table, "peek")
    assert not first.exists
    assert find_bold_numbers(second) == ["21"]
    assert find_bold_numbers(await harness.click_button(harness.ben, table, "peek")) == []
    assert find_bold_numbers(await harness.click_button(harness.clara, table, "peek")) == []
    await harness.restart_bot()
    assert find_bold_numbers(await harness.click_button(harness.anna, table, "peek")) == ["21"]


async def test_tables_with_the_same_public_moves_render_identically(harness):
    histories = []
    for rolls in ((3, 1, 3, 2), (6, 6, 2, 1)):
        table = await harness.start_table("maexchen", 2)
        harness.queue_dice(*rolls)
        history = []
        moves = [
            (harness.anna, "roll"),
            (harness.anna, "claim-54"),
            (harness.ben, "believe"),
            (harness.ben, "claim-11"),
        ]
        for member, action in moves:
            await harness.make_move(member, table, action)
            history.append(re.sub(r"\d{9,}", "", table.text + str(table.rows)))
        histories.append(history)
    assert histories[0] == histories[1]


async def test_a_claim_of_maexchen_waits_for_the_lift(harness):
    table = await harness.start_table("maexchen", 2)
    harness.queue_dice(6, 5)
    await harness.click_buttons(harness.anna, table, "roll", "claim-21")
    assert table.enabled_actions == {"lift", "peek", "rules", "menu"}
    await harness.click_button(harness.ben, table, "lift")
    assert "21 (Mäxchen) was a lie, with 65 under the cup: Anna loses a life." in table.text
    assert "❤️❤️❤️❤️🖤 Anna\n❤️❤️❤️❤️❤️ Ben" in table.text


async def test_house_rule_moves_have_separate_buttons_and_claim_blind(harness):
    await harness.change_setting("house", "pass", "reroll", "double", "three-lives")
    table = await harness.start_table("maexchen", 2, rules="house")
    initial_actions = [action for action in table.buttons if action != "rules"]

    async def assert_blind(member):
        cup = await harness.click_button(member, table, "peek")
        assert "no roll that you may look at" in cup.text
        assert find_bold_numbers(cup) == []
        assert all(button["style"] != GREEN for button in cup.buttons.values())
        assert get_claim_values(cup)[-1] == 21

    await harness.click_buttons(harness.anna, table, "roll", "reroll")
    await assert_blind(harness.anna)
    await harness.make_move(harness.anna, table, "claim-31")
    assert table.enabled_actions == {"believe", "lift", "pass", "rules", "menu"}
    await harness.click_button(harness.ben, table, "pass")
    await assert_blind(harness.ben)
    await harness.make_move(harness.ben, table, "claim-21")
    assert table.enabled_actions == {"give-up", "lift", "rules", "menu"}
    await harness.click_button(harness.anna, table, "give-up")
    assert "Given up, and the cup stays shut: Anna loses a life." in table.text
    assert "❤️❤️🖤 Anna\n❤️❤️❤️ Ben" in table.text
    assert list(table.buttons) == initial_actions


async def test_the_others_finish_when_the_cups_holder_leaves(harness):
    table = await harness.start_table("maexchen", 3)
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.anna, table)
    assert "The round is void" in table.text
    assert (await harness.play_game(table)).position.compute_standings()[0].place == 3


async def test_the_stammgast_remembers_a_player_until_their_data_is_deleted(harness):
    async def load_new_table_model(member, level="stammgast"):
        table = await harness.run_command(member, "maexchen", level=level)
        return (await harness.load_table(table)).seats[0].opponent_model

    table = await harness.run_command(harness.anna, "maexchen", level="stammgast")
    learned = (await harness.play_game(table)).seats[0].opponent_model
    assert await load_new_table_model(harness.anna) == learned != OpponentModel()
    assert await load_new_table_model(harness.anna, "wirt") is None
    assert await load_new_table_model(harness.ben) == OpponentModel()
    await harness.delete_data(harness.anna)
    assert await load_new_table_model(harness.anna) == OpponentModel()


async def test_an_older_game_that_ends_later_adds_to_the_opponent_model(harness):
    older = await harness.run_command(harness.anna, "maexchen", level="stammgast")
    await harness.play_game(await harness.run_command(harness.anna, "maexchen", level="stammgast"))
    learned = await harness.query_database("SELECT habits FROM members")
    await harness.click_button(harness.anna, older, "roll")
    await harness.leave_table(harness.anna, older)
    [(before,)], [(after,)] = learned, await harness.query_database("SELECT habits FROM members")
    assert json.loads(after)["losses"][1] > json.loads(before)["losses"][1] / 2 > 0
