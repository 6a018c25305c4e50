"""Challenges, invitations, removal by the host, seat reservations and rematches."""

from rules.durations import DAY, MINUTE
from tests.integration.table.helpers import finish_maexchen
from tests.support.channel_helpers import (
    click_menu_buttons,
    find_current_message,
    find_table_message,
    get_bot_messages,
    get_pinged_user_ids,
)
from tests.support.finished_games import (
    build_last_turn_sheet,
    finish_among_friends,
    strike_last_box,
)


async def invite_members(harness, table, *members):
    menu = await harness.click_button(harness.anna, table, "menu")
    return await harness.select_options(
        harness.anna, menu, menu.buttons["invite"]["custom_id"], *members
    )


async def test_any_seated_user_can_start_once_the_turn_timeout_has_passed(harness):
    lobby = await harness.run_command(harness.anna, "kniffel", open=True)
    await harness.click_button(harness.ben, lobby, "join")
    assert "up to the host" in (await harness.click_button(harness.ben, lobby, "start")).text
    await harness.advance_clock(3 * MINUTE + 5)
    assert "Join first" in (await harness.click_button(harness.clara, lobby, "start")).text
    await harness.click_button(harness.ben, lobby, "start")
    assert "roll" in lobby.enabled_actions


async def test_an_accepted_challenge_notifies_the_starting_player_until_they_move(harness):
    table = await harness.run_command(harness.anna, "kniffel", invite=harness.ben)
    assert "**Anna** challenges you" in table.text
    assert table.get_label("join") == "Accept"
    await harness.click_button(harness.ben, table, "join")
    notification = harness.get_latest_message()
    assert get_pinged_user_ids(notification) == {harness.anna.id}
    await harness.click_button(harness.anna, table, "roll")
    assert not notification.exists


async def test_the_challenger_is_notified_even_if_the_invitee_starts(harness):
    harness.dice.starting_seat_index = 1
    lobby = await harness.run_command(harness.anna, "kniffel", invite=harness.ben)
    await harness.click_button(harness.ben, lobby, "join")
    assert get_pinged_user_ids(harness.get_latest_message()) == {harness.anna.id}
    assert "the game is on" in harness.get_latest_message().text


async def test_a_declined_challenge_closes_and_notifies_the_host(harness):
    lobby = await harness.run_command(harness.anna, "schocken", invite=harness.ben)
    await harness.click_button(harness.ben, lobby, "leave")
    [closed] = get_bot_messages(harness)
    assert "The challenge was declined" in closed.text
    assert get_pinged_user_ids(closed) == {harness.anna.id}


async def test_a_slow_challenge_expires_after_a_day(harness):
    table = await harness.run_command(harness.anna, "knobel", invite=harness.ben, pace="slow")
    await harness.advance_clock(DAY - MINUTE)
    assert "join" in table.enabled_actions
    await harness.advance_clock(MINUTE + 5)
    assert "table is closed" in table.text


async def test_a_game_with_several_invitees_starts_when_all_have_answered(harness):
    table = await harness.run_command(harness.anna, "maexchen", invite=harness.ben)
    await invite_members(harness, table, harness.clara, harness.members[3])
    table = await find_current_message(harness, table)
    assert get_pinged_user_ids(table) == {harness.clara.id, harness.members[3].id}
    await harness.click_button(harness.ben, table, "join")
    await harness.click_button(harness.clara, table, "join")
    assert "start" in table.buttons
    await harness.click_button(harness.members[3], table, "leave")
    assert (await harness.load_table(table)).position.seat_count == 3


async def test_a_bot_cannot_be_invited_from_the_menu(harness):
    bot_member = harness.guild.add_member(harness.env.create_user("robot", bot=True))
    table = await harness.run_command(harness.anna, "maexchen", open=True)
    assert "Bots don't play" in (await invite_members(harness, table, bot_member)).text


async def test_a_removed_user_cannot_join_until_invited_again(harness):
    table = await harness.run_command(harness.anna, "kniffel", open=True)
    await harness.click_button(harness.ben, table, "join")
    assert "remove-0" not in (await harness.click_button(harness.ben, table, "menu")).buttons
    menu = await harness.click_button(harness.anna, table, "menu")
    await harness.select_options(
        harness.anna, menu, menu.buttons["remove-0"]["custom_id"], str(harness.ben.id)
    )
    assert "Ben" not in table.text
    assert "has taken you out" in (await harness.click_button(harness.ben, table, "join")).text
    await invite_members(harness, table, harness.ben)
    await harness.click_button(harness.ben, await find_current_message(harness, table), "join")
    assert harness.ben.id in (await harness.load_table(table)).active_user_ids


async def test_a_full_lobby_offers_one_second_table(harness):
    full_lobby = await harness.run_command(harness.anna, "maexchen", open=True)
    for member in harness.members[1:8]:
        assert "second" not in full_lobby.buttons
        await harness.click_button(member, full_lobby, "join")
    second = await harness.click_button(harness.members[8], full_lobby, "second")
    await harness.click_button(harness.moderator, full_lobby, "second")
    assert "Ida (host) · Mod" in second.text
    await harness.click_button(harness.members[8], second, "start")
    response = await harness.click_button(harness.add_member("Otto"), full_lobby, "second")
    assert "Otto (host)" in response.text


async def test_a_rematch_starts_after_one_click_per_player(harness):
    old_table = await finish_among_friends(harness, 300, 200, 100)
    new_table = await harness.click_button(harness.ben, old_table, "rematch")
    await harness.click_button(harness.anna, old_table, "rematch")
    assert "Ben (host) · Anna" in new_table.text
    await harness.click_button(harness.clara, new_table, "join")
    assert "**Ben** is up" in new_table.text
    assert get_pinged_user_ids(harness.get_latest_message()) == {harness.ben.id}


async def test_any_seated_user_can_start_a_rematch_without_the_pending_invitees(harness):
    old_table = await finish_among_friends(harness, 300, 200, 100)
    new_table = await harness.click_button(harness.anna, old_table, "rematch")
    await harness.click_buttons(harness.ben, new_table, "join", "start")
    stored = await harness.load_table(new_table)
    assert stored.active_user_ids == [harness.anna.id, harness.ben.id]
    rejection = await harness.click_button(harness.clara, old_table, "rematch")
    assert "started without you" in rejection.text
    assert "next" in rejection.buttons


async def test_a_declined_rematch_of_a_challenge_is_shown_as_invitation_only(harness):
    old_table = await harness.run_command(harness.anna, "maexchen", invite=harness.ben)
    await harness.click_button(harness.ben, old_table, "join")
    await finish_maexchen(harness, old_table)
    new_table = await harness.click_button(harness.anna, old_table, "rematch")
    await harness.click_button(harness.ben, new_table, "leave")
    assert "By invitation. The host's menu invites more." in new_table.text


async def test_a_rematch_notifies_users_with_a_reservation_but_not_players_who_left(harness):
    old_table, dirk = await harness.start_table("maexchen", 3), harness.members[3]
    assert "You have a seat" in (await click_menu_buttons(harness, dirk, old_table, "next")).text
    await harness.leave_table(harness.clara, old_table)
    await finish_maexchen(harness, old_table)
    new_table = await harness.click_button(harness.anna, old_table, "rematch")
    assert get_pinged_user_ids(new_table) == {harness.ben.id, dirk.id}
    await harness.click_button(harness.ben, old_table, "rematch")
    stored = await harness.load_table(new_table)
    assert set(stored.active_user_ids) == {harness.anna.id, harness.ben.id, dirk.id}
    assert not stored.is_in_lobby


async def test_a_reservation_is_removed_by_a_second_click_or_by_data_deletion(harness):
    table = await harness.run_command(harness.anna, "maexchen")
    for member in (harness.ben, harness.ben, harness.clara):
        await click_menu_buttons(harness, member, table, "next")
    stored = await harness.load_table(table)
    assert [seat.name for seat in stored.successors.reserved_seats] == ["Clara"]
    await harness.delete_data(harness.clara)
    assert (await harness.load_table(table)).successors.reserved_seats == ()


async def test_a_user_with_a_reservation_is_seated_in_the_rematch_of_a_solo_game(harness):
    old_table = await harness.run_command(harness.anna, "maexchen")
    await click_menu_buttons(harness, harness.ben, old_table, "next")
    await finish_maexchen(harness, old_table)
    await harness.click_button(harness.anna, old_table, "rematch")
    rematch_id = (await harness.load_table(old_table)).successors.rematch_table_id
    rematch = await find_table_message(harness, rematch_id)
    assert (await harness.load_table(rematch)).position.seat_count == 3


async def test_the_result_shows_the_series_score(harness):
    table = await finish_among_friends(harness, 300, 200)
    assert "Wins after" not in table.text
    for totals, expected_score in (
        ((1, 2), "2 games: Anna **1** · Ben **1**"),
        ((1, 2), "3 games: Ben **2** · Anna **1**"),
    ):
        old_table, table = table, await harness.click_button(harness.anna, table, "rematch")
        await harness.click_button(harness.ben, old_table, "rematch")
        await harness.set_position(table, sheets=tuple(map(build_last_turn_sheet, totals)))
        for member in (harness.anna, harness.ben):
            await strike_last_box(harness, member, table)
        assert f"Wins after {expected_score}" in table.text
    assert len(get_bot_messages(harness)) == 3


async def test_a_game_without_a_move_does_not_count_in_the_series(harness):
    first = await finish_among_friends(harness, 300, 200)
    second = await harness.click_button(harness.anna, first, "rematch")
    await harness.click_button(harness.ben, first, "rematch")
    await harness.leave_table(harness.ben, second)
    assert "Wins after" not in second.text
    third = await harness.click_button(harness.anna, second, "rematch")
    await harness.click_button(harness.ben, second, "rematch")
    await harness.click_button(harness.anna, third, "roll")
    await harness.leave_table(harness.ben, third)
    assert "Wins after 2 games: Anna **2**" in third.text


async def test_a_rematch_uses_the_guilds_current_house_rules(harness):
    settings = await harness.change_setting("house", "three-lives")
    await harness.click_button(harness.moderator, settings, "settings:house-on")
    old_table = await harness.run_command(harness.anna, "maexchen")
    assert (await harness.load_table(old_table)).position.lives == (3, 3)
    await finish_maexchen(harness, old_table)
    await harness.click_button(harness.moderator, settings, "settings:house-off")
    rematch = await harness.click_button(harness.anna, old_table, "rematch")
    assert (await harness.load_table(rematch)).position.lives == (5, 5)


async def test_a_player_who_stepped_out_is_invited_to_the_rematch(harness):
    old_table = await harness.start_table("maexchen", 2)
    await click_menu_buttons(harness, harness.clara, old_table, "next")
    await click_menu_buttons(harness, harness.ben, old_table, "away")
    await finish_maexchen(harness, old_table)
    new_table = await harness.click_button(harness.anna, old_table, "rematch")
    assert get_pinged_user_ids(new_table) == {harness.ben.id, harness.clara.id}
    assert "join" in new_table.enabled_actions
