"""Simultaneous Kniffel and Knobel: a parent table, and a child table with each sheet."""

from itertools import count

import discord
import pytest

from cogs.common.delivery import DeliveryError
from cogs.table.messages.transport import MessageTransport
from data.database import StorageError, StorageErrorKind
from data.repositories import tables as table_repository
from rules.durations import DAY, MINUTE
from rules.games.log import replay_steps
from tests.integration.table.helpers import finish_sheet, load_outcomes, start_simultaneous_game
from tests.support.channel_helpers import (
    click_menu_buttons,
    find_current_message,
    get_bot_messages,
    get_pinged_user_ids,
    take_turn,
)


async def load_results(harness):
    sql = "SELECT name, outcome, points FROM results JOIN members USING (guild_id, user_id)"
    return {name: (outcome, points) for name, outcome, points in await harness.query_database(sql)}


@pytest.mark.parametrize("game", ["kniffel", "knobel"])
async def test_the_child_tables_merge_into_one_game_with_results_review_and_rematch(harness, game):
    table, sheets = await start_simultaneous_game(harness, 3, game, wirt=True)
    totals = [await finish_sheet(harness, sheet) for sheet in reversed(sheets)]
    await harness.env.advance_time(3)
    results_by_name = await load_results(harness)
    assert [results_by_name[name][1] for name in ("Clara", "Ben", "Anna")] == totals
    stored = await harness.load_table(table)
    *_, (_, _, replayed) = replay_steps(stored.initial_position, await harness.load_log(table))
    assert replayed == stored.position
    assert "review" in (await harness.click_button(harness.ben, table, "review")).text.lower()
    assert "All at once" in (await harness.click_button(harness.ben, table, "rematch")).text


async def test_every_player_gets_a_sheet_when_the_game_starts(harness):
    table = await harness.run_command(harness.anna, "kniffel", open=True)
    await harness.click_button(harness.ben, table, "join")
    await harness.click_buttons(harness.anna, table, "together", "start")
    ephemeral_messages = get_bot_messages(harness, private=True)
    assert sum("roll" in message.buttons for message in ephemeral_messages) == 2
    assert set(table.buttons) == {"sheet", "menu"}
    assert "not at this table" in (await harness.click_button(harness.clara, table, "sheet")).text


async def test_tables_with_7_to_40_seats_are_always_simultaneous(harness):
    table = await harness.run_command(harness.anna, "knobel", open=True)
    for index in range(39):
        assert ("together" in table.buttons) == (index < 6)
        await harness.click_button(harness.add_member(f"{'_' * 30}{index}"), table, "join")
    assert (await harness.send_action(harness.ben, table, "join")).text == "The table is full."
    await harness.click_button(harness.anna, table, "start")
    assert "0 of 40 finished" in table.text
    assert table.text.count("0/13") == 12
    assert (await harness.click_button(harness.ben, table, "standings")).text.count("0/13") == 40


async def test_the_sheet_button_sends_the_sheet_again_after_a_restart(harness):
    table, (sheet, _ben_sheet) = await start_simultaneous_game(harness, 2)
    await harness.click_button(harness.anna, sheet, "roll")
    await harness.restart_bot()
    assert (await harness.click_button(harness.anna, table, "sheet")).rows == sheet.rows


async def test_standings_edits_are_throttled_to_three_seconds_and_mark_a_kniffel(harness):
    table, (anna_sheet, ben_sheet) = await start_simultaneous_game(harness, 2)
    before = table.text
    harness.queue_dice(*[6] * 5)
    await harness.click_buttons(harness.anna, anna_sheet, "roll", "box-five_kind")
    await take_turn(harness, harness.ben, ben_sheet)
    await harness.env.advance_time(2.5)
    assert table.text == before
    request_count = len(harness.env.http_requests)
    await harness.env.advance_time(10)
    assert len(harness.env.http_requests) == request_count + 1
    assert "` 1.  50  1/13` Anna 🎉" in table.text
    assert " 1/13` Ben" in table.text


async def test_the_result_is_rendered_while_the_uptime_clock_is_paused(harness):
    table, sheets = await start_simultaneous_game(harness, 2)
    harness.env.bot.dispatch("shard_disconnect", 1)  # The shard of other guilds.
    await harness.env.advance_time(4)
    await take_turn(harness, harness.anna, sheets[0])
    await harness.env.advance_time(0.5)
    for sheet in sheets:
        await finish_sheet(harness, sheet)
    await harness.env.advance_time(3)
    assert "rematch" in table.buttons


async def test_once_half_have_finished_the_azubi_finishes_inactive_players_sheets(harness):
    table, (anna_sheet, ben_sheet, clara_sheet, _) = await start_simultaneous_game(harness, 4)
    await finish_sheet(harness, anna_sheet)
    await harness.advance_clock(10 * MINUTE)
    await finish_sheet(harness, ben_sheet)
    await harness.advance_clock(5)
    await harness.advance_clock(2 * MINUTE)
    await take_turn(harness, harness.clara, clara_sheet)
    await harness.advance_clock(MINUTE + 5)
    await harness.advance_clock(5)
    assert "3 of 4 finished" in table.text
    await harness.advance_clock(2 * MINUTE)
    assert len(await load_results(harness)) == 4
    await harness.advance_clock(5)
    assert "A stand-in played for Clara, Dirk." in table.text


async def test_a_restart_after_the_last_move_loses_no_result(harness):
    table, sheets = await start_simultaneous_game(harness, 2)
    for sheet in sheets:
        await finish_sheet(harness, sheet)
    await harness.restart_bot()
    await harness.advance_clock(MINUTE + 5)
    await harness.advance_clock(5)
    assert len(await load_results(harness)) == 2
    assert "rematch" in (await find_current_message(harness, table)).buttons


@pytest.mark.parametrize("method", ["sheet", "table", "delete"])
async def test_the_remaining_player_wins_with_their_total_after_the_other_leaves(harness, method):
    table, (anna_sheet, ben_sheet) = await start_simultaneous_game(harness, 2)
    await take_turn(harness, harness.ben, ben_sheet)
    if method == "delete":
        await harness.delete_data(harness.ben)
    else:
        await harness.leave_table(harness.ben, ben_sheet if method == "sheet" else table)
    total = await finish_sheet(harness, anna_sheet)
    await harness.env.advance_time(3)
    assert (await load_results(harness))["Anna"] == ("win", total)


async def test_a_finished_player_who_clicks_leave_is_told_that_their_total_counts(harness):
    table, (anna_sheet, _ben_sheet) = await start_simultaneous_game(harness, 2)
    await finish_sheet(harness, anna_sheet)
    confirmation = await click_menu_buttons(harness, harness.anna, table, "leave")
    assert "Your total counts" in confirmation.text


@pytest.mark.parametrize("method", ["expiry", "moderator"])
async def test_a_closed_game_stores_results_only_for_players_who_left(harness, method):
    table, (anna_sheet, _ben_sheet, clara_sheet) = await start_simultaneous_game(harness, 3)
    await take_turn(harness, harness.clara, clara_sheet)
    await harness.leave_table(harness.clara, clara_sheet)
    stale_roll_id = anna_sheet.buttons["roll"]["custom_id"]
    if method == "moderator":
        await click_menu_buttons(harness, harness.moderator, table, "close", "close-confirm")
    else:
        await harness.advance_clock(DAY + MINUTE)
    await harness.advance_clock(5)
    assert await load_outcomes(harness) == {"Clara": "loss"}
    assert "It counts as a loss for Clara." in table.text
    response = await harness.send_custom_id(harness.anna, anna_sheet, stale_roll_id)
    assert "roll" not in response.buttons


@pytest.mark.parametrize("winner_name", ["anna", "moderator"])
async def test_the_only_remaining_player_wins_when_the_game_is_closed(harness, winner_name):
    harness.members[2] = harness.moderator
    table, sheets = await start_simultaneous_game(harness, 3)
    for member, sheet in zip(harness.members, sheets, strict=False):
        await take_turn(harness, member, sheet)
        if member is not getattr(harness, winner_name):
            await harness.leave_table(member, sheet)
    confirmation = await click_menu_buttons(harness, harness.moderator, table, "close")
    assert confirmation.text.endswith(
        "Once someone has moved, the only player who has stayed wins."
    )
    await harness.click_button(harness.moderator, confirmation, "close-confirm")
    outcomes_by_name = await load_outcomes(harness)
    winners = [name for name, outcome in outcomes_by_name.items() if outcome == "win"]
    assert winners == [getattr(harness, winner_name).name]


async def test_the_last_player_to_leave_wins(harness):
    table, sheets = await start_simultaneous_game(harness, 3)
    for member, sheet in zip(harness.members, sheets, strict=False):
        await take_turn(harness, member, sheet)
    await harness.leave_table(harness.clara, sheets[2])
    await harness.leave_table(harness.ben, table)
    confirmation = await click_menu_buttons(harness, harness.anna, sheets[0], "leave")
    assert "The others have left, so it is no loss." in confirmation.text
    await harness.click_button(harness.anna, confirmation, "leave-confirm")
    await harness.env.advance_time(3)
    assert "Anna wins!" in table.text
    expected_results = {"Anna": ("win", 0), "Ben": ("loss", 0), "Clara": ("loss", 0)}
    assert await load_results(harness) == expected_results
    assert table.text.index("🥈 Ben") < table.text.index("🥉 Clara")
    assert "before the end" in (await harness.click_button(harness.anna, table, "review")).text


async def test_the_only_remaining_player_gets_no_substitute_and_wins_on_expiry(harness):
    table, (anna_sheet, ben_sheet) = await start_simultaneous_game(harness, 2)
    await take_turn(harness, harness.anna, anna_sheet)
    await harness.leave_table(harness.ben, ben_sheet)
    await harness.advance_clock(10 * MINUTE)
    await harness.advance_clock(5)
    assert "0 of 1 finished" in table.text
    await harness.advance_clock(DAY)
    await harness.advance_clock(5)
    assert "Anna wins!" in table.text


async def test_a_closed_game_keeps_everyones_moves_and_totals(harness):
    table, (anna_sheet, ben_sheet, clara_sheet) = await start_simultaneous_game(harness, 3)
    total = await finish_sheet(harness, anna_sheet)
    await harness.click_button(harness.ben, ben_sheet, "roll")
    await take_turn(harness, harness.clara, clara_sheet)
    step_counts = [
        len(await harness.load_log(sheet)) for sheet in (anna_sheet, ben_sheet, clara_sheet)
    ]
    await click_menu_buttons(harness, harness.moderator, table, "close", "close-confirm")
    assert f"Anna\N{NO-BREAK SPACE}**{total}**" in table.text
    assert "Nobody gets a result." in table.text
    seats = [step.seat for step in await harness.load_log(table)]
    assert [seats.count(seat) for seat in range(3)] == step_counts


@pytest.mark.parametrize("has_moderator_finished", [False, True])
async def test_closing_keeps_the_results_if_all_other_players_have_finished(
    harness, has_moderator_finished
):
    harness.members[2] = harness.moderator
    table, (anna_sheet, ben_sheet, moderator_sheet) = await start_simultaneous_game(harness, 3)
    confirmation = await click_menu_buttons(harness, harness.moderator, table, "close")
    totals = [await finish_sheet(harness, sheet) for sheet in (anna_sheet, ben_sheet)]
    if has_moderator_finished:
        await finish_sheet(harness, moderator_sheet)
    await harness.click_button(harness.moderator, confirmation, "close-confirm")
    assert [(await load_results(harness))[name][1] for name in ("Anna", "Ben")] == totals
    assert "rematch" in table.buttons


async def test_the_close_confirmation_stays_true_if_all_players_finish_meanwhile(harness):
    table, sheets = await start_simultaneous_game(harness, 2)
    confirmation = await click_menu_buttons(harness, harness.moderator, table, "close")
    assert confirmation.text.endswith("get a result only if all of them have finished.")
    for sheet in sheets:
        await finish_sheet(harness, sheet)
    await harness.click_button(harness.moderator, confirmation, "close-confirm")
    assert set(await load_results(harness)) == {"Anna", "Ben"}


@pytest.mark.parametrize("successful_write_count", range(4))
async def test_a_close_that_fails_on_a_full_disk_changes_no_table(
    harness, monkeypatch, caplog, successful_write_count
):
    harness.members[2] = harness.moderator
    table, sheets = await start_simultaneous_game(harness, 3)
    for member, sheet in zip(harness.members, sheets, strict=False):
        await take_turn(harness, member, sheet)
    await harness.env.advance_time(4)
    confirmation = await click_menu_buttons(harness, harness.moderator, table, "close")
    save_table, write_counter = table_repository.save_table, count()

    async def save_until_full(*arguments, **options):
        if next(write_counter) >= successful_write_count:
            raise StorageError("disk is full", StorageErrorKind.FULL)
        await save_table(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(table_repository, "save_table", save_until_full)
        await harness.click_button(harness.moderator, confirmation, "close-confirm")
    assert "disk is full" in caplog.text
    caplog.clear()
    for message in (table, *sheets):
        assert not (await harness.load_table(message)).is_ended
    await harness.click_button(harness.moderator, confirmation, "close-confirm")
    assert "A moderator has closed this table.\nIt counts as a loss for Mod." in table.text


async def test_leaving_is_a_loss_once_any_player_has_moved(harness):
    table, (anna_sheet, _ben_sheet) = await start_simultaneous_game(harness, 2)
    await harness.click_button(harness.anna, anna_sheet, "roll")
    confirmation = await click_menu_buttons(harness, harness.ben, table, "leave")
    assert confirmation.text.endswith("It counts as a loss.")


async def test_a_failed_result_edit_is_retried_with_backoff(harness, monkeypatch):
    table, sheets = await start_simultaneous_game(harness, 2)
    attempts, edit_table_message = [], MessageTransport.edit_table_message

    async def fail_result_edit(transport, slot, stored, content):
        if stored.id != harness.table_ids[table.id] or not stored.is_ended:
            return await edit_table_message(transport, slot, stored, content)
        attempts.append(stored.id)
        raise DeliveryError(is_permanent=False)

    with monkeypatch.context() as patch:
        patch.setattr(MessageTransport, "edit_table_message", fail_result_edit)
        for sheet in sheets:
            await finish_sheet(harness, sheet)
        await harness.env.advance_time(2 * MINUTE)
    assert 1 < len(attempts) < 6
    await harness.env.advance_time(MINUTE + 5)
    assert "rematch" in table.buttons


async def test_child_tables_are_deleted_a_day_after_the_game(harness):
    _table, sheets = await start_simultaneous_game(harness, 2)
    for sheet in sheets:
        await finish_sheet(harness, sheet)
    await harness.env.advance_time(3)
    await harness.advance_clock(DAY + MINUTE)
    assert await harness.query_database("SELECT count(*) FROM tables") == [(1,)]


def find_reminders(harness):
    messages = get_bot_messages(harness)
    return [message for message in messages if "the others are waiting" in message.text]


def get_reminded_user_ids(harness):
    messages = find_reminders(harness)
    return sorted(user_id for message in messages for user_id in get_pinged_user_ids(message))


async def test_every_inactive_player_is_reminded_once_before_the_substitution(harness):
    dirk = harness.members[3]
    table, (anna_sheet, ben_sheet, clara_sheet, _) = await start_simultaneous_game(harness, 4)
    for sheet in (anna_sheet, ben_sheet):
        await finish_sheet(harness, sheet)
    await harness.env.advance_time(MINUTE)
    await take_turn(harness, harness.clara, clara_sheet)
    assert get_reminded_user_ids(harness) == []
    await harness.env.advance_time(45)
    [dirk_reminder] = find_reminders(harness)
    assert get_pinged_user_ids(dirk_reminder) == {dirk.id}
    assert "Until <t:" in dirk_reminder.text
    await harness.restart_bot()
    await harness.run_command(harness.anna, "table")
    await harness.env.advance_time(MINUTE)
    assert get_reminded_user_ids(harness) == [harness.clara.id, dirk.id]
    assert find_reminders(harness)[0].id == dirk_reminder.id
    await harness.env.advance_time(2 * MINUTE)
    assert get_reminded_user_ids(harness) == []
    assert "rematch" in (await find_current_message(harness, table)).buttons


async def test_a_move_deletes_the_reminder_and_further_inactivity_posts_another(harness):
    _table, (anna_sheet, ben_sheet) = await start_simultaneous_game(harness, 2)
    await finish_sheet(harness, anna_sheet)
    await harness.env.advance_time(105)
    assert get_reminded_user_ids(harness) == [harness.ben.id]
    await harness.click_button(harness.ben, ben_sheet, "roll")
    assert get_reminded_user_ids(harness) == []
    await harness.env.advance_time(100)
    [reminder] = find_reminders(harness)
    assert "Finished" in (await harness.click_button(harness.anna, reminder, "sheet")).text
    assert get_reminded_user_ids(harness) == [harness.ben.id]
    assert "roll" in (await harness.click_button(harness.ben, reminder, "sheet")).buttons
    assert get_reminded_user_ids(harness) == []


async def test_a_shared_reminder_stays_while_one_of_its_players_is_inactive(harness):
    table, (anna_sheet, ben_sheet, *_) = await start_simultaneous_game(harness, 4)
    for sheet in (anna_sheet, ben_sheet):
        await finish_sheet(harness, sheet)
    confirmation = await click_menu_buttons(harness, harness.members[3], table, "leave")
    await harness.env.advance_time(105)
    [reminder] = find_reminders(harness)
    assert get_pinged_user_ids(reminder) == {harness.clara.id, harness.members[3].id}
    await harness.delete_data(harness.clara)
    assert reminder.exists
    await harness.click_button(harness.members[3], confirmation, "leave-confirm")
    await harness.env.advance_time(5)
    assert (await load_results(harness))["Dirk"] == ("loss", 0)
    assert not reminder.exists


async def test_a_reminder_is_a_followup_if_the_bot_cannot_post_in_the_channel(harness):
    overwrites = {harness.env.bot.user: discord.PermissionOverwrite(send_messages=False)}
    harness.channel = harness.guild.create_text_channel("read-only", overwrites=overwrites)
    await harness.run_command(harness.anna, "kniffel", open=True)
    [table] = get_bot_messages(harness)
    await harness.click_button(harness.ben, table, "join")
    await harness.click_buttons(harness.anna, table, "together", "start")
    anna_sheet, ben_sheet = [
        await harness.click_button(member, table, "sheet") for member in (harness.anna, harness.ben)
    ]
    await harness.advance_clock(20 * MINUTE)
    await harness.click_button(harness.ben, ben_sheet, "roll")
    await finish_sheet(harness, anna_sheet)
    await harness.env.advance_time(105)
    assert get_reminded_user_ids(harness) == [harness.ben.id]


@pytest.mark.parametrize("method", ["leave", "delete", "close"])
async def test_a_reminder_is_deleted_when_its_child_table_ends(harness, method):
    table, (anna_sheet, ben_sheet) = await start_simultaneous_game(harness, 2)
    await finish_sheet(harness, anna_sheet)
    await harness.env.advance_time(105)
    assert len(find_reminders(harness)) == 1
    match method:
        case "leave":
            await harness.leave_table(harness.ben, ben_sheet)
        case "delete":
            await harness.delete_data(harness.ben)
        case "close":
            await click_menu_buttons(harness, harness.moderator, table, "close", "close-confirm")
    await harness.env.advance_time(5)
    assert find_reminders(harness) == []
