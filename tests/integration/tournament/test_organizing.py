from datetime import UTC, datetime
from functools import partial

import discord
import pytest

from cogs.table.messages.recognition import is_table_message
from cogs.tournament.rejections import REJECTION_TEXTS
from cogs.tournament.suggestions import suggest_days, suggest_times
from cogs.ui.language import LANGUAGES, use_language
from data.repositories.tables import MAX_OPEN_TABLES
from rules.tournament.commands import Join
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.game_tables import TIME_LIMIT_SECONDS, WARNING_SECONDS
from rules.tournament.parsing.start import parse_start
from rules.tournament.schedule import CHECK_IN_SECONDS
from rules.tournament.state import MAX_ENTRANTS, Player


def test_every_rejection_has_a_text():
    assert REJECTION_TEXTS.keys() == set(ErrorReason)


async def test_bad_input_is_refused_with_its_cause(harness):
    for options, expected_text in [
        ({"game": "kniffel", "day": "31.2.", "time": "20"}, "no such date"),
        ({"game": "kniffel", "day": "Freitag"}, "needs a time"),
        ({"game": "kniffel", "rules": "house"}, "no house rules"),
        ({"rounds": 2}, "choose a game"),
        ({}, "No tournament is open"),
    ]:
        response = await harness.run_command(harness.anna, "tournament", **options)
        assert response.is_ephemeral
        assert expected_text in response.text


async def test_autocomplete_shows_how_the_input_is_read(harness):
    await harness.advance_to_date("2031-01-06 12:00+01:00")

    async def suggest_names(option, text, **options):
        choices = await harness.anna.autocomplete(
            harness.channel, "tournament", option, text, **options
        )
        return [choice["name"] for choice in choices]

    assert await suggest_names("day", "Freitag") == ["Friday, January 10, 2031"]
    assert await suggest_names("time", "20 Uhr", day="fri") == ["Friday, January 10, 2031, 20:00"]
    assert await suggest_names("day", "heute Abend") == ["Monday, January 6, 2031, 20:00"]
    assert await suggest_names("time", "7", day="tonight") == ["Monday, January 6, 2031, 19:00"]
    assert await suggest_names("time", "09:00") == ["That time is in the past."]
    assert len(await suggest_names("day", "")) > 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_name_of_a_suggestion_is_read_like_its_value(language):
    """Clients send the name after a change of channel (discord-api-docs issue 7206)."""
    now = datetime(2031, 1, 6, 12, tzinfo=UTC)
    parse_options = partial(parse_start, now=now.timestamp(), zone=UTC)
    with use_language(language):
        days = suggest_days("", now)
        choices = [(day, time) for day in days for time in suggest_times("", day.value, now)]
    assert choices
    for day, time in choices:
        expected = parse_options(day.value, time.value)
        assert parse_options(day.name, time.name) == parse_options("", time.name) == expected
    with pytest.raises(TournamentError):
        parse_options(days[0].name, choices[-1][1].name)


async def test_line_breaks_in_a_name_become_spaces(harness):
    card = await harness.run_command(harness.anna, "tournament", game="kniffel", name="Pub\nCup")
    assert "🏆 Pub Cup" in card.text


async def test_open_tournaments_are_limited_and_listed(harness):
    for member in harness.members[:5]:
        await harness.run_command(member, "tournament", game="kniffel", name=member.name)
    for member, expected_text in [(harness.anna, "already"), (harness.members[5], "five open")]:
        assert (
            expected_text in (await harness.run_command(member, "tournament", game="knobel")).text
        )
    overview = await harness.run_command(harness.ben, "tournament")
    card = await harness.click_button(
        harness.ben, overview, overview.find_action_by_label("3. Clara")
    )
    assert [each.id for each in harness.get_messages() if "🏆 Clara" in each.text] == [card.id]


async def test_help_card_leads_to_tournaments(harness):
    card = await harness.run_command(harness.anna, "help")
    overview = await harness.click_button(harness.anna, card, "tournament:0:list")
    assert "Anyone can organise one" in overview.text


async def test_only_the_organizer_and_moderators_manage(harness, tournament):
    await tournament.open_sign_up("schocken", 2)
    assert "three players" in (await tournament.click_card(harness.anna, "start")).text
    for action in ("start", "menu"):
        assert "up to the organiser" in (await tournament.click_card(harness.ben, action)).text
    menu = await tournament.click_card(harness.moderator, "menu")
    custom_id = tournament.get_custom_id("move")
    starts_at = menu.buttons[custom_id]["options"][-1]["value"]
    await harness.select_options(harness.moderator, menu, custom_id, starts_at)
    assert f"<t:{starts_at}:F>" in (await tournament.get_card()).text


async def test_removal_and_cancellation_reach_the_tables(harness, tournament):
    await tournament.start_tournament("maexchen", 3)
    menu = await tournament.click_card(harness.anna, "menu")
    await harness.select_options(
        harness.anna, menu, tournament.get_custom_id("remove"), harness.ben
    )
    [table] = await tournament.load_running_tables()
    assert harness.ben.id not in table.active_user_ids
    assert "taken out" in (await tournament.click_card(harness.ben, "join")).text
    for action in ("cancel", "cancel-confirm"):
        await tournament.click_button(harness.anna, menu, action)
    assert "has been cancelled" in tournament.get_table_message(table).text
    assert "has been cancelled" in (await tournament.get_card()).text


async def test_tables_share_the_channel_without_the_thread_permission(harness, tournament):
    overwrite = discord.PermissionOverwrite(create_public_threads=False)
    harness.channel = harness.guild.create_text_channel(
        "flat", overwrites={harness.guild.default_role: overwrite}
    )
    await tournament.start_tournament("maexchen", 7)
    assert sum("can't open threads" in each.text for each in harness.get_messages()) == 1
    tables = await tournament.load_running_tables()
    assert [table.messages.channel_id for table in tables] == [harness.channel.id] * 2
    assert len({table.messages.message_id for table in tables}) == 2


async def test_idle_player_is_mentioned_once_and_then_substituted(harness, tournament):
    await tournament.start_tournament("maexchen", 3)
    [table] = await tournament.load_running_tables()
    [thread], message = harness.channel.threads, tournament.get_table_message(table)
    idler = tournament.get_member(table.current_seat.user_id)
    await harness.env.advance_time(55)
    assert [each.content.split(",")[0] for each in thread.history()[1:]] == [idler.mention]
    await harness.env.advance_time(10)
    assert f"stands in for {idler.name}" in message.text
    menu = await harness.click_button(idler, message, "menu")
    assert not {"next", "hint"} & menu.buttons.keys()
    await harness.click_button(idler, menu, "back")
    assert "stands in" not in message.text


async def test_time_limit_is_announced_and_inactive_players_get_no_podium(harness, tournament):
    await tournament.start_tournament("knobel", 3)
    [table] = await tournament.load_running_tables()
    message = tournament.get_table_message(table)
    await harness.advance_clock(TIME_LIMIT_SECONDS - WARNING_SECONDS + 5)
    await harness.env.advance_time(5)
    assert "The Azubi finishes at" in message.text
    await harness.advance_clock(WARNING_SECONDS)
    assert "review" in message.buttons
    assert "rematch" not in message.buttons
    await harness.env.advance_time(35)
    assert "Called off: nobody completed a game" in (await tournament.get_card()).text


async def test_automatic_first_throw_does_not_count_as_playing(harness, tournament):
    await tournament.start_tournament("schocken", 3, rounds=1)
    await harness.env.advance_time(3 * 65)
    assert "Called off: nobody completed a game" in (await tournament.get_card()).text


async def test_tournament_table_is_exempt_from_the_limit_of_open_tables(harness, tournament):
    for _ in range(MAX_OPEN_TABLES):
        await harness.run_command(harness.anna, "kniffel", private=True)
    await tournament.start_tournament("maexchen", 3)
    [table] = await tournament.load_running_tables()
    assert harness.anna.id in table.active_user_ids


async def test_closed_table_is_void_and_a_latecomer_joins_the_next_round(harness, tournament):
    await tournament.start_tournament("schocken", 3)
    [table] = await tournament.load_running_tables()
    assert "You are in" in (await tournament.click_card(harness.members[3], "join")).text
    menu = await harness.click_button(
        harness.moderator, tournament.get_table_message(table), "menu"
    )
    await harness.click_buttons(harness.moderator, menu, "close", "close-confirm")
    await harness.env.advance_time(35)
    [table] = await tournament.load_running_tables()
    assert len(table.seats) == 4
    assert "Round 2 of 3" in (await tournament.get_card()).text


async def test_the_card_does_not_number_deleted_users(harness, tournament):
    await tournament.start_tournament("maexchen", 4, rounds=1)
    await harness.delete_data(harness.anna)
    await harness.delete_data(harness.ben)
    await harness.env.advance_time(5)
    text = (await tournament.get_card()).text
    assert text.count("Former guest") == 2
    assert "Former guest (" not in text


async def test_tournament_survives_the_deletion_of_its_organizer(harness, tournament):
    await tournament.start_tournament("maexchen", 4, rounds=1)
    await harness.delete_data(harness.anna)
    await harness.env.advance_time(5)
    assert "Former guest" in (await tournament.get_card()).text
    await tournament.play_until_end()
    assert "🥇" in (await tournament.get_card()).text
    [(snapshot,)] = await harness.query_database("SELECT snapshot FROM tournaments")
    assert "Anna" not in snapshot
    assert str(harness.anna.id) not in snapshot
    assert harness.anna.id not in dict(
        await harness.query_database("SELECT user_id, place FROM tournament_results")
    )


async def test_check_in_begins_after_downtime_over_the_start(harness, tournament):
    await harness.advance_to_date("2031-01-06 12:00+01:00")
    await tournament.open_sign_up("schocken", 3, time="20:00")
    await harness.advance_to_date("2031-01-06 21:00+01:00")
    await harness.env.advance_time(5)
    assert "Checked in: 0 of 3" in (await tournament.get_card()).text
    await tournament.join_members(harness.members[:2])
    await harness.env.advance_time(CHECK_IN_SECONDS + 10)
    assert "fewer than three" in (await tournament.get_card()).text


@pytest.mark.parametrize("cause", ["restart", "disconnection", "guild outage"])
async def test_downtime_during_the_check_in_costs_no_seat(harness, tournament, cause):
    await harness.advance_to_date("2031-01-06 12:00+01:00")
    await tournament.open_sign_up("schocken", 3, time="20:00")
    await harness.advance_to_date("2031-01-06 19:50+01:00")
    await harness.env.advance_time(5)
    await tournament.join_members(harness.members[:2])

    bot, downtime = harness.env.bot, CHECK_IN_SECONDS - 30
    if cause == "restart":
        await harness.restart_bot(downtime)
    elif cause == "disconnection":
        await bot.get_cog("TableScheduler").on_shard_disconnect(0)
        await harness.env.advance_time(downtime)
        await bot.get_cog("TableScheduler").on_shard_reconnect(0)
    else:
        bot.get_guild(harness.guild.id).unavailable = True
        await harness.env.advance_time(downtime)
        bot.get_guild(harness.guild.id).unavailable = False
    await harness.env.advance_time(120)

    assert "Checked in: 2 of 3" in (await tournament.get_card()).text
    assert sum("to get a seat" in message.text for message in harness.get_messages()) == 2


async def test_largest_tournament_fits_into_messages(harness, tournament):
    await harness.advance_to_date("2031-01-06 12:00+01:00")
    await tournament.open_sign_up("kniffel", 1, time="20:00")
    guests = [Player(2**62 + number, f"{number}" + "*" * 29) for number in range(MAX_ENTRANTS - 1)]
    service = harness.env.bot.tournaments.service
    for guest in guests:
        await service.execute_command(tournament.id, Join(guest))
    assert "is full" in (await tournament.click_card(harness.ben, "join")).text
    await harness.advance_to_date("2031-01-06 19:50+01:00")
    await harness.env.advance_time(5)
    assert sum(each.text.count("<@") for each in harness.get_messages()) == MAX_ENTRANTS


async def test_standings_open_at_the_own_rank_and_turn_pages(harness, tournament):
    await tournament.start_tournament("maexchen", 11)
    last_member = harness.members[10]
    standings = await tournament.click_card(last_member, "standings")
    assert f"👉 {last_member.name}" in standings.text
    await tournament.click_button(last_member, standings, "page-0#back")
    assert "Anna" in standings.text
    assert "👉" not in standings.text


async def test_deleted_card_is_posted_again(harness, tournament):
    await tournament.start_tournament("maexchen", 3)
    card = await tournament.get_card()
    harness.env.backend.delete_message(card.channel_id, card.id)
    await harness.delete_data(harness.ben)
    await harness.env.advance_time(5)
    assert "Round 1 of 3" in (await tournament.get_card()).text


async def test_table_of_a_deleted_thread_moves_to_the_card(harness, tournament):
    await tournament.start_tournament("maexchen", 3)
    [thread] = harness.channel.threads
    assert str(thread.id) in (await tournament.click_card(harness.ben, "table")).text
    harness.env.backend.delete_channel(thread.id)
    await harness.env.settle()
    await tournament.click_card(harness.ben, "table")
    [table] = await tournament.load_running_tables()
    assert table.messages.channel_id == harness.channel.id


@pytest.mark.parametrize("is_recovered", [False, True])
async def test_deleted_channel_blocks_nothing(harness, tournament, is_recovered):
    await tournament.start_tournament("knobel", 3, rounds=1)
    for channel in (*harness.channel.threads, harness.channel):
        harness.env.backend.delete_channel(channel.id)
    harness.channel = harness.guild.create_text_channel("new")
    await harness.env.settle()
    if is_recovered:
        await harness.run_command(harness.ben, "tournament")
        await tournament.play_round()
        assert "🥇" in harness.get_latest_message().text
    else:
        await harness.advance_clock(TIME_LIMIT_SECONDS + 5)
        assert (await tournament.load_record()).tournament.has_ended


async def test_round_ends_although_a_table_is_lost(harness, tournament):
    await tournament.start_tournament("maexchen", 3)
    [table] = await tournament.load_running_tables()
    await harness.tables.service.delete_damaged_table(table.id)
    await harness.restart_bot(downtime=3600)
    await harness.env.advance_time(5)
    assert "Round 2 of 3" in (await tournament.get_card()).text


async def test_a_finished_table_is_recognized_by_its_buttons(harness, tournament):
    await tournament.start_tournament("maexchen", 3, rounds=2)
    [table] = await tournament.load_running_tables()
    await tournament.play_round()
    table = await harness.services.bot.tables.service.get_table(table.id)
    buttons = tournament.get_table_message(table).buttons
    assert "menu" not in buttons
    assert is_table_message([button["custom_id"] for button in buttons.values()], table)
