import csv
import io

import pytest

from tests.support.finished_games import finish_among_friends, win_against_wirt
from tests.support.leaderboards import open_moderation_page


async def test_removing_a_highscore_requires_confirmation_and_promotes_the_next_best(harness):
    for total in (200, 250, 300):
        await win_against_wirt(harness, harness.anna, total)
    page = await open_moderation_page(harness)
    await harness.select_options(
        harness.moderator, page, "remove:kniffel:wirt:all", str(harness.anna.id)
    )
    assert "Remove the highscore of 300 by Anna?" in page.text
    confirm_id = page.find_action_by_label("Remove")
    for _click in range(2):
        await harness.send_custom_id(harness.moderator, page, confirm_id)
    for period in ("all", "week"):
        highscores_message = await harness.run_command(harness.ben, "highscores", period=period)
        assert "Anna · **250**" in highscores_message.text


async def test_a_reset_requires_confirmation_and_restarts_the_ratings(harness):
    await win_against_wirt(harness, harness.anna, 200)
    first_table = await finish_among_friends(harness, 300, 100)
    page = await open_moderation_page(harness)
    await harness.select_options(harness.moderator, page, "moderate-pick", "kniffel:friends")
    await harness.click_button(harness.moderator, page, "reset:kniffel:friends")
    await harness.click_button(harness.moderator, page, page.find_action_by_label("Cancel"))
    assert "Anna" in page.text
    await harness.click_buttons(
        harness.moderator, page, "reset:kniffel:friends", "reset-confirm:kniffel:friends"
    )
    assert "I have emptied this list." in page.text
    assert await harness.query_database("SELECT DISTINCT list FROM entries") == [("wirt",)]
    second_table = await finish_among_friends(harness, 300, 100)
    expected_placements = (await harness.load_table(first_table)).placements
    assert (await harness.load_table(second_table)).placements == expected_placements


async def test_a_member_can_be_removed_from_the_days_list(harness):
    await harness.play_game(await harness.run_command(harness.anna, "daily"))
    page = await open_moderation_page(harness)
    await harness.select_options(harness.moderator, page, "moderate-pick", "kniffel:daily")
    await harness.select_options(
        harness.moderator, page, "remove:kniffel:daily:all", str(harness.anna.id)
    )
    await harness.click_button(harness.moderator, page, page.find_action_by_label("Remove"))
    assert "Nobody is in this list" in page.text


@pytest.mark.parametrize(("dialect", "delimiter"), [("german", ";"), ("english", ",")])
async def test_the_export_keeps_names_and_ids_as_text(harness, dialect, delimiter):
    cells = {name: f'="{name}"' for name in ("=1+1", "007", "@a", "Mai 2020", "WAHR")}
    cells |= {'="a"': '="=""a"""', 'Jürgen; "J", Sr.': 'Jürgen; "J", Sr.'}
    for name in cells:
        member = harness.add_member(name)
        table = await win_against_wirt(harness, member, 200)
    page = await open_moderation_page(harness)
    response = await harness.click_button(harness.moderator, page, f"export:{dialect}")
    content = response.attachment_bytes
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))
    assert [row["name"] for row in rows] == list(cells.values())
    assert rows[-1] | {"name": ""} == {
        "finished": "2026-01-01 01:00",
        "game": "kniffel",
        "name": "",
        "user_id": f'="{member.id}"',
        "people": "1",
        "outcome": "win",
        "points": "200",
        "rounds": "0",
        "list": "wirt",
        "rating": "",
        "place": "1",
        "sequence": "7",
        "table_id": f'="{harness.table_ids[table.id]}"',
        "mode": "solo",
        "pace": "live",
        "level": "wirt",
        "rules": "original",
        "switches": "",
        "daily_day": "",
        "lost_halves": "",
        "schock_aus": "",
    }
