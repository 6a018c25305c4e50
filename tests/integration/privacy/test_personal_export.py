"""The JSON export of /privacy."""

import json

from tests.support.finished_games import finish_among_friends
from tests.support.tournaments import finish_tournament


async def download_export(harness, member):
    privacy_message = await harness.run_command(member, "privacy")
    export_message = await harness.click_button(member, privacy_message, "privacy-export")
    return export_message.attachment_bytes


async def test_the_export_is_indented_and_has_dates_and_moves_as_text(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    harness.queue_dice(6, 1, 6, 2, 3, 6, 4, 4)
    await harness.click_buttons(
        harness.anna, table, "roll", "hold-0", "hold-2", "roll", "box-full_house"
    )
    await harness.leave_table(harness.anna, table)
    content = await download_export(harness, harness.anna)
    data = json.loads(content)
    assert max(map(len, content.splitlines())) < 200
    assert data["about"]["user_id"] == str(harness.anna.id)
    assert data["results"][0]["finished_at"] == "2026-01-01 01:00:00+01:00"
    assert data["tables"][0]["opened_at"] == "2026-01-01 01:00:00+01:00"
    assert data["tables"][0]["moves"] == [
        "roll, threw 6 1 6 2 3",
        "roll, kept dice 1 3, threw 6 4 4",
        "score full_house",
        "leave",
    ]


async def test_a_closed_table_has_the_members_own_moves_and_a_running_one_none(harness):
    table = await harness.start_table("maexchen", 2)
    harness.queue_dice(5, 3, 6, 4)
    await harness.click_buttons(harness.anna, table, "roll", "claim-53")
    await harness.click_button(harness.ben, table, "believe")
    assert "moves" not in json.loads(await download_export(harness, harness.anna))["tables"][0]
    menu = await harness.click_button(harness.moderator, table, "menu")
    await harness.click_buttons(harness.moderator, menu, "close", "close-confirm")
    [exported] = json.loads(await download_export(harness, harness.anna))["tables"]
    assert exported["state"] == "closed"
    assert exported["moves"] == ["roll, threw 5 3", "claim 53"]


async def test_a_seat_in_the_next_game_is_exported_and_deleted(harness):
    table = await harness.start_table("kniffel", 2)
    menu = await harness.click_button(harness.clara, table, "menu")
    await harness.click_button(harness.clara, menu, "next")
    [exported] = json.loads(await download_export(harness, harness.clara))["tables"]
    assert exported["asked_for_next_game"]
    await harness.delete_data(harness.clara)
    assert (await harness.load_table(table)).successors.reserved_seats == ()


async def test_the_export_covers_every_sql_table_with_a_user_id(harness):
    await finish_among_friends(harness, 300, 100)
    await finish_tournament(harness)
    data = json.loads(await download_export(harness, harness.anna))
    sql_tables = await harness.query_database(
        "SELECT s.name FROM sqlite_master s, pragma_table_info(s.name) c WHERE c.name = 'user_id' "
        "AND s.name != 'pending_user_deletions'"  # its rows exist only during a deletion
    )
    for (name,) in sql_tables:
        assert data["tables" if name == "seats" else name]
