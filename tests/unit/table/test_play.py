"""Moves, holds and the computer's replies."""

from datetime import date

from msgspec.structs import replace

from rules.games.moves import Box, IllegalMoveReason, Roll, Score, Stop
from rules.table import commands
from rules.table.errors import RejectionReason
from rules.table.events import GameEnded
from rules.table.play import COMPUTER_BATCH_SIZE
from rules.table.reducer import apply_command
from rules.table.state import DailyGame
from rules.table.transition import Snapshot
from tests.support.table_driver import ANNA, BEN, CLARA


def test_a_move_is_rejected_with_its_cause(driver):
    table_id = driver.start_game(BEN)
    ply = driver[table_id].ply
    for command, expected_reason in (
        (commands.MakeMove(CLARA, ply, Roll()), RejectionReason.NOT_PLAYING),
        (commands.MakeMove(BEN, ply, Roll()), RejectionReason.NOT_CURRENT_PLAYER),
        (commands.MakeMove(ANNA, ply - 1, Roll()), RejectionReason.STALE),
        (commands.MakeMove(ANNA, ply, Score(Box.CHANCE)), IllegalMoveReason.THROW_FIRST),
    ):
        assert driver.get_rejection(table_id, command) is expected_reason


def test_a_throw_keeps_the_dice_that_are_held_when_it_is_applied(driver):
    table_id = driver.open_solo_game()
    driver.move(table_id, Roll())
    ply = driver[table_id].ply
    for die_index in (0, 2, 4, 2):
        driver.execute(table_id, commands.ToggleHold(ANNA, ply, die_index))
    driver.execute(table_id, commands.MakeMove(ANNA, ply, commands.WithHeldDice(Roll)))
    assert driver.logs[table_id][-1].move == Roll((0, 4))


def test_the_wirts_whole_turn_is_in_the_transition_of_the_move_before_it(driver):
    table_id = driver.open_solo_game()
    first_step, *replies = driver.play_turn(table_id).steps_by_table[table_id]
    assert not first_step.is_by_wirt
    assert {step.is_by_wirt for step in replies} == {True}
    assert driver[table_id].current_seat.user_id == ANNA
    assert [recap.seat for recap in driver[table_id].play.pending_recaps] == [0]


def test_a_long_finish_by_substitutes_comes_in_batches(driver):
    table_id = driver.start_game(BEN, CLARA, game="schocken")
    for user_id in (ANNA, BEN):
        driver.leave(table_id, user_id)
    snapshot = Snapshot({table_id: driver[table_id]}, {})
    command = commands.LeaveGame(CLARA, driver[table_id].ply)
    transition = apply_command(snapshot, table_id, command, driver.create_context())
    assert not transition.is_complete
    assert len(transition.steps_by_table[table_id]) == COMPUTER_BATCH_SIZE


def test_the_last_move_ends_the_game_once(driver):
    table_id = driver.open_solo_game()
    driver.play_to_end(table_id)
    assert driver[table_id].phase.has_moves
    assert driver.events.count(GameEnded(table_id)) == 1
    command = commands.MakeMove(ANNA, driver[table_id].ply, Roll())
    assert driver.get_rejection(table_id, command) is RejectionReason.STALE


def test_a_hint_makes_the_game_unranked(driver):
    table_id = driver.open_solo_game()
    assert driver[table_id].is_ranked
    driver.execute(table_id, commands.UseHint(ANNA))
    driver.play_to_end(table_id)
    assert not driver[table_id].is_ranked


def test_the_daily_dice_depend_on_the_day_and_not_on_the_user(driver):
    def throw_first_dice(user_id, day):
        table = replace(driver.create_table(user_id, "kniffel"), origin=DailyGame(day))
        driver.move(driver.open_table(table), Roll())
        return driver[table.id].position.faces, driver[table.id].daily.wirt_total

    today, tomorrow = date(2026, 3, 9), date(2026, 3, 10)
    assert throw_first_dice(ANNA, today) == throw_first_dice(BEN, today)
    assert throw_first_dice(ANNA, today) != throw_first_dice(ANNA, tomorrow)


def test_pub_schocken_makes_the_first_throw_of_every_turn(driver):
    table_id = driver.start_game(BEN, CLARA, game="schocken")
    while not driver[table_id].is_ended:
        assert driver[table_id].position.throws
        driver.move(table_id, driver.rng.choice(driver[table_id].position.get_legal_moves()))


def test_a_pub_round_ends_at_once_if_the_opener_stands_on_the_first_throw(driver):
    table_id = driver.start_game(BEN, CLARA, game="schocken")
    driver.move(table_id, Stop())
    assert driver[table_id].position.rounds_played == 1


def test_an_automatic_throw_is_not_a_move_that_makes_the_game_count(driver):
    table_id = driver.start_game(BEN, CLARA, game="schocken")
    driver.execute(table_id, commands.CloseTable(ANNA))
    assert not driver[table_id].has_moves


def test_a_pub_turn_that_was_stored_without_a_throw_waits_for_roll(driver):
    table_id = driver.start_game(BEN, CLARA, game="schocken")
    driver.tables[table_id] = driver[table_id].update_phase(
        position=driver[table_id].initial_position
    )
    driver.execute(table_id, commands.ToggleScorePreview(BEN))
    assert not driver[table_id].position.throws
    driver.move(table_id, Roll())
    assert len(driver[table_id].position.throws) == 1


def test_the_schocken_duel_has_no_automatic_throw(driver):
    assert not driver[driver.start_game(BEN, game="schocken")].position.throws
