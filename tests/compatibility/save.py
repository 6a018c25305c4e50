"""Saves a database of the current format, with tables in every phase, as a fixture.

Run it once for each new migration: pytest tests/compatibility/save.py
"""

from pathlib import Path

from data import backups, database_file
from tests.support.channel_helpers import click_menu_buttons, take_turn
from tests.support.finished_games import win_against_wirt
from tests.support.harness import ALL_HOUSE_RULES


async def test_save_current_format(harness, database_path):
    target = Path(__file__).with_name(f"format-{len(database_file.load_migrations())}.sqlite3")
    assert not target.exists(), "A released format's fixture never changes."

    await harness.change_setting("language", "de")
    await harness.change_setting("house", *ALL_HOUSE_RULES)
    await win_against_wirt(harness, harness.clara, 250)
    await harness.play_game(await harness.run_command(harness.anna, "daily"))
    await harness.play_game(
        await harness.run_command(harness.ben, "daily"), until=lambda table: table.ply > 9
    )
    await harness.run_command(harness.ben, "knobel", invite=harness.clara)
    await harness.play_game(await harness.run_command(harness.ben, "maexchen", level="stammgast"))
    for game in ("kniffel", "knobel", "schocken", "maexchen"):
        await harness.play_until_win(game, harness.ben)
        await harness.play_game(await harness.start_table(game, 3))
        rules = "original" if game == "knobel" else "house"
        for table in (
            await harness.run_command(harness.anna, game),
            await harness.start_table(game, 3, True, rules=rules),
        ):
            await harness.play_game(table, until=lambda table: table.ply > 14)
    await harness.leave_table(harness.clara, table)
    await harness.click_button(harness.anna, await harness.wait_for_reminder(), "stand-in")
    await harness.play_game(
        await harness.run_command(harness.clara, "knobel", private=True),
        until=lambda table: table.ply > 5,
    )
    slow_table = await harness.start_table("knobel", 2, pace="slow")
    await click_menu_buttons(harness, harness.clara, slow_table, "next")
    await take_turn(harness, harness.anna, slow_table)
    harness.members[:3] = harness.anna, harness.ben, harness.clara = harness.members[3:6]
    for finisher_count in (3, 1):
        simultaneous_table = await harness.run_command(harness.anna, "kniffel", open=True)
        for member in (harness.ben, harness.clara):
            await harness.click_button(member, simultaneous_table, "join")
        await harness.click_buttons(harness.anna, simultaneous_table, "together", "start")
        for member in harness.members[:finisher_count]:
            await harness.play_game(await harness.click_button(member, simultaneous_table, "sheet"))
        await harness.env.advance_time(5)
        if finisher_count == 3:
            await harness.click_button(harness.ben, simultaneous_table, "rematch")
    backups.write_backup(database_path, target)
