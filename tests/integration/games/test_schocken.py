import logging
import re

import pytest

from cogs.ui.dice_emojis import NO_EMOJIS
from data.repositories import statistics
from tests.support.finished_games import play_pub_rounds


async def roll_dice(harness, member, table, *faces, then=()):
    harness.queue_dice(*faces)
    await harness.click_buttons(member, table, "roll", *then)


async def start_pub_game(harness, *faces):
    """Start a table of three. `faces` begin with Anna's automatic first throw."""
    harness.queue_dice(*faces)
    return await harness.start_table("schocken", 3)


async def test_a_round_names_both_hands_the_winner_and_the_deckel(harness):
    table = await harness.start_table("schocken", 2)
    await roll_dice(harness, harness.anna, table, 5, 5, 5, then=["stop"])
    assert "**Ben** is up" in table.text
    assert "throws left: 1" in table.text
    await roll_dice(harness, harness.ben, table, 1, 4, 1)
    assert "**Ben** wins with Schock 4. Anna takes 4 Deckel from the middle." in table.text
    assert table.code_block_lines[1:4] == ["Middle  9 ●●●●●●●●●", "Anna    4 ●●●●", "Ben     0"]


async def test_a_zahl_shows_its_number(harness):
    table = await harness.start_table("schocken", 2)
    await harness.set_position(table, deckel=(6, 7))
    await roll_dice(harness, harness.anna, table, 1, 2, 2, then=["stop"])
    await roll_dice(harness, harness.ben, table, 6, 6, 5)
    assert "**Anna** wins with Zahl 104. Anna pushes 1 Deckel to Ben." in table.text


@pytest.mark.parametrize(
    ("language", "rule"),
    [("en", "Zahl: the sum, with a 1 as 100."), ("de", "Zahl: die Summe, eine 1 zählt 100.")],
)
async def test_a_rule_that_applies_to_several_hands_is_shown_once(harness, language, rule):
    await harness.change_setting("language", language)
    table = await harness.start_table("schocken", 2)
    for member, faces, action in (
        (harness.anna, (1, 4, 3), None),
        (harness.anna, (1, 4, 3), "stop"),
        (harness.ben, (1, 5, 3), "stop"),
        (harness.anna, (1, 2, 2), None),
        (harness.anna, (1, 2, 2), "stop"),
        (harness.ben, (6, 5, 3), None),
    ):
        await roll_dice(harness, member, table, *faces)
        assert table.text.count(rule) == 1
        if action:
            await harness.click_button(member, table, action)
            assert table.text.count(rule) == 1


async def test_the_table_shows_the_hand_to_beat_and_whether_the_dice_beat_it(harness):
    table = await harness.start_table("schocken", 2)
    await roll_dice(harness, harness.anna, table, *(2, 2, 3) * 2, *(1, 4, 3), then=["roll", "roll"])
    assert "To beat: **Zahl 107**" in table.text
    assert "Zahl: the sum, with a 1 as 100." in table.text
    await roll_dice(harness, harness.ben, table, 6, 6, 5)
    assert "**Zahl 17** · too low" in table.text
    await roll_dice(harness, harness.ben, table, 1, 5, 2)
    assert "**Zahl 107** · beats it" in table.text


async def test_one_click_holds_the_ones(harness):
    table = await harness.start_table("schocken", 2)
    await roll_dice(harness, harness.anna, table, 4, 1, 6, 1, 5, then=["keep-1"])
    assert table.dice == ["1", "1 •", "5"]


@pytest.mark.parametrize(
    ("deckel", "expected"),
    [
        ((5, 6), "Ben takes 2 Deckel from the middle. No more lay there."),
        ((2, 11), "Anna pushes 2 Deckel to Ben. Anna had no more."),
    ],
)
async def test_fewer_deckel_than_the_hand_is_worth_are_explained(harness, deckel, expected):
    table = await harness.start_table("schocken", 2)
    await harness.set_position(table, deckel=deckel)
    await roll_dice(harness, harness.anna, table, 1, 1, 5, then=["stop"])
    await roll_dice(harness, harness.ben, table, 2, 3, 5)
    assert expected in table.text


async def test_a_tie_for_last_in_the_pub_game_is_explained(harness):
    table = await play_pub_rounds(harness, "532 665 235")
    assert (
        "Clara takes 1 Deckel from the middle. Anna had the same, but threw earlier." in table.text
    )


async def test_a_run_from_two_throws_says_why_it_is_no_strasse(harness):
    table = await start_pub_game(harness, 6, 5, 2, 4, 5, 3, 2)
    await harness.click_buttons(harness.anna, table, "hold-0", "hold-1", "roll")
    assert "**Hausnummer 654** · worth 1 Deckel\n*A Straße must fall in one throw.*" in table.text
    await harness.click_button(harness.anna, table, "stop")
    assert "Anna: **Hausnummer 654**\n*A Straße must fall in one throw.*" in table.text


async def test_the_result_shows_the_score_breakdown_and_the_decider(harness):
    await harness.change_setting("language", "de")
    table = await harness.run_command(harness.anna, "schocken")
    await harness.set_position(table, lost_halves=(1, 0), round_points=(560, 0))
    await roll_dice(harness, harness.anna, table, 1, 1, 1)
    assert "660 Punkte aus gewonnenen Runden + Siegprämie 150" in table.text
    assert "Verloren: 1. Hälfte **Wirt** · 2. Hälfte **Anna** · Finale **Wirt**" in table.text
    assert "📋 In den Listen dieses Servers\nAnna: Rang 1 der Bestenliste" in table.text


async def test_there_is_no_hint_button_among_friends(harness):
    assert "hint" in (await harness.run_command(harness.anna, "schocken")).buttons
    assert "hint" not in (await harness.start_table("schocken", 2)).buttons


async def test_a_round_that_ends_in_the_same_response_as_the_next_keeps_a_line(harness):
    table = await harness.run_command(harness.anna, "schocken")
    await roll_dice(harness, harness.anna, table, 1, 1, 6, *(2, 3, 5), *(1, 1, 1), then=["stop"])
    assert "`1.` Anna 1-1-6, Wirt 2-3-5 ➜ **Anna** wins with Schock 6." in table.text
    assert "**Wirt** wins with Schock aus. Anna loses the half at once." in table.text
    assert "Lost: 1st half **Anna**" in table.text


async def test_a_lobby_names_the_variant_for_its_seat_count(harness):
    table = await harness.run_command(harness.anna, "schocken", open=True)
    await harness.click_button(harness.ben, table, "join")
    assert "original Schocken" in table.text
    await harness.click_button(harness.anna, table, "wirt")
    assert "This will be **pub Schocken**" in table.text


async def test_turning_sixes_locks_a_one_that_was_not_held(harness):
    table = await start_pub_game(harness, 6, 6, 1, 4)
    await harness.click_button(harness.anna, table, "turn-sixes")
    assert table.dice == ["1 ✓", "4", "1 ✓"]


async def test_the_hint_turns_sixes_beside_a_one_in_one_click(harness):
    harness.queue_dice(6, 6, 1)
    table = await harness.run_command(harness.anna, "schocken", rules="house")
    hint = await harness.click_button(harness.anna, table, "hint")
    assert "**Turn the sixes**" in hint.text
    assert "👉 Tap `Turn sixes + roll`" in hint.text


async def test_a_turned_six_is_locked(harness):
    table = await start_pub_game(harness, 6, 6, 4, 2, 3)
    assert table.get_label("turn-sixes") == "Turn sixes + roll"
    assert "Turning: all sixes but one become 1." in table.text
    await harness.click_button(harness.anna, table, "turn-sixes")
    assert table.dice == ["1 ✓", "2", "3"]
    assert "Hausnummer 321" in table.text
    assert "turn-sixes" not in table.enabled_actions


async def test_a_hidden_throw_reaches_no_message_button_or_log_before_the_reveal(harness, caplog):
    caplog.set_level(logging.INFO)
    harness.services.emojis = NO_EMOJIS
    snapshots = []
    for hidden in ((1, 1, 1), (6, 4, 2)):
        table = await start_pub_game(harness, *(5, 5, 3) * 3, *hidden, 2, 2, 3)
        await harness.click_buttons(harness.anna, table, "roll", "stop")
        await harness.click_button(harness.ben, table, "roll")
        snapshots.append(re.sub(r"\d{9,}", "", table.text + str(table.rows)))
    assert snapshots[0] == snapshots[1]
    assert "❔❔❔ Ben: under the cup" in table.text
    assert not caplog.records

    await roll_dice(harness, harness.clara, table, 2, 2, 3)
    assert "`6` `4` `2` Ben: **Hausnummer 642**" in table.text


async def test_a_new_pub_round_replaces_the_hands_of_the_last_but_not_its_outcome(harness):
    table = await play_pub_rounds(harness, "645 532 665")
    assert "Anna: **Straße 4-5-6**" in table.text
    harness.queue_dice(2, 2, 5, 6, 5, 2)
    await harness.click_buttons(harness.ben, table, "roll", "stop")
    assert "Anna: **Straße 4-5-6**" not in table.text
    assert "Round 1: **Anna** wins with Straße 4-5-6. Ben takes 2 Deckel" in table.text
    assert "Penalty Deckel: Ben\xa0**2** · Middle\xa0**11**" in table.text
    assert "Anna 6-4-5" in (await harness.click_button(harness.clara, table, "sheet")).text


async def test_the_pub_game_counts_only_for_rounds_owed(harness):
    table = await harness.start_table("schocken", 3)
    stored = await harness.play_game(table)
    loser = stored.seats[stored.position.loser].name
    assert f"**{loser}** has lost, and owes the table a round." in table.text
    rows = await harness.query_database("SELECT DISTINCT list, score FROM entries WHERE score")
    assert rows == [("owed", 1)]
    leaderboard = await harness.run_command(harness.moderator, "highscores", game="schocken")
    assert f"Rounds owed\n`1.` {loser} · **1** (in 1 game)" in leaderboard.text
    member = harness.members[stored.position.loser]
    assert "Rounds owed: **1** in 1 game" in (await harness.run_command(member, "stats")).text


async def test_whoever_leaves_the_pub_game_is_warned_and_owes_the_round_if_the_seat_loses(harness):
    await harness.change_setting("language", "de")
    table = await play_pub_rounds(harness, "111 653 322", "322 111 653")
    menu = await harness.click_button(harness.clara, table, "menu")
    dialog = await harness.click_button(harness.clara, menu, "leave")
    assert "geht die Runde auf dich" in dialog.text
    await harness.click_button(harness.clara, dialog, "leave-confirm")
    await harness.set_position(table, throws=())
    harness.queue_dice(1, 1, 1, 2, 2, 3)
    await harness.send_action(harness.anna, table, "roll")
    assert "Seit jeher auf diesem Server: Clara schuldet 1 Runde." in table.text
    assert "Finale **Clara**" in table.text
    assert (
        await statistics.load_progress(
            harness.services.db.reader, harness.guild.id, harness.clara.id, None
        )
        == []
    )
