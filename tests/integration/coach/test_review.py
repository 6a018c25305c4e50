"""Opening the review of a finished game through the buttons."""

import asyncio
import io
import re
from random import Random

import pytest
from msgspec.structs import replace
from PIL import Image

from cogs.coach.coaching import Coaching
from cogs.games.schocken.coaching import SchockenCoaching
from cogs.ui import charts as charts_module
from data.repositories import tables
from rules.games import log
from rules.games.moves import Leave
from rules.games.scorecard import Scorecard
from rules.table.commands import ProcessTimeouts
from rules.table.state import Ended, Seat
from rules.wirt.advisor import Level
from tests.support.message_parsing import get_attachment_description, replace_dice_emojis

SEAT_PATTERN = re.compile(r"^\S+ \*\*(Anna|Wirt|Guest \d+)\*\* ·", re.M)


@pytest.fixture(autouse=True)
def charts(monkeypatch):
    """Record the charts instead of rendering them, which would start a worker process."""
    recorded = []
    monkeypatch.setattr(
        charts_module, "render_png", lambda plot: recorded.append(plot.__self__) or b"png"
    )
    return recorded


def choose_last_move(view):
    return view.get_legal_moves()[-1]


async def open_figures(harness, table):
    review = await harness.send_action(harness.anna, table, "review")
    return await harness.click_button(harness.anna, review, "review-figures")


def get_verdict(review):
    return review.text.split("\n")[1]


async def create_finished_table(harness, game, simulate, seats=2, **config_changes):
    """Store an ended table with the position and steps from `simulate(initial_position)`."""
    message = await harness.run_command(harness.anna, game)
    before = await harness.load_table(message)
    guests = (Seat(1000 + number, f"Guest {number}") for number in range(1, seats))
    config = replace(before.config, **config_changes)
    table = replace(before, seats=(before.seats[0], *guests), config=config)
    final, steps = simulate(table.initial_position)
    phase = Ended(replace(table.phase, position=final), has_moves=True)
    table = replace(table, phase=phase, ply=table.ply + len(steps))
    await harness.services.db.run_transaction(
        lambda db: tables.save_table(db, before, table, steps)
    )
    harness.clear_table_cache()
    return message


def simulate_game(wirt, game, rng, level=Level.AZUBI, until=lambda game: False, is_by_wirt=False):
    steps = []
    while not game.is_over and not until(game):
        move = wirt.choose_move(game.get_player_view(game.current_seat), level, rng)
        game, step = log.play_move(
            game, move, lambda _position: rng.randint(1, 6), is_by_wirt=is_by_wirt
        )
        steps.append(step)
    return game, steps


@pytest.mark.parametrize("game", ["kniffel", "knobel", "schocken"])
async def test_the_review_opens_with_the_winner_and_shows_no_percentage(harness, game):
    for seed in range(3):
        table = await create_finished_table(
            harness, game, lambda initial, s=seed: simulate_game(harness.wirt, initial, Random(s))
        )
        standings = (await harness.load_table(table)).position.compute_standings()
        review = await harness.send_action(harness.anna, table, "review")
        expected = "Anna beat Guest 1" if standings[0].place == 1 else "Guest 1 beat Anna"
        assert get_verdict(review).startswith(expected)
        assert "%" not in review.text


async def test_luck_is_attributed_to_the_player_who_threw_it(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    harness.queue_dice(1, 2, 3, 4, 5, 6, 6, 6, 6, 6)
    await harness.click_buttons(harness.anna, table, "roll", "box-large_straight")
    await harness.leave_table(harness.anna, table)
    review = await harness.send_action(harness.anna, table, "review")
    assert re.search(
        r"Luck for Wirt\*\* · Turn 1\n(<:white6f:\d+>){5} → Kniffel for 50", review.text
    )


async def test_the_record_is_a_described_picture_of_the_score_pad(harness, monkeypatch):
    table = await create_finished_table(
        harness, "knobel", lambda initial: simulate_game(harness.wirt, initial, Random(1)), 6
    )
    sheets = (await harness.load_table(table)).position.sheets
    totals = sorted((sheet.total for sheet in sheets), reverse=True)
    monkeypatch.undo()
    record = await harness.send_action(harness.anna, table, "review-record")
    assert Image.open(io.BytesIO(record.attachment_bytes)).format == "PNG"
    assert get_attachment_description(record).endswith(
        f"Final score: {', '.join(map(str, totals))}."
    )
    assert len(get_attachment_description(record)) <= 1024


async def test_a_spectator_sees_the_players_turning_points_and_three_mistakes(harness, charts):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.play_game(table, choose=choose_last_move)
    review = await harness.click_button(harness.clara, table, "review")
    assert review.is_ephemeral
    assert get_verdict(review) == "Wirt beat Anna mainly through better play."
    assert "❌ **Slip by Anna** · Turn" in review.text
    [chart] = charts
    assert chart.probabilities[0] == pytest.approx(0.5, abs=0.001)
    assert chart.probabilities[-1] == pytest.approx(0, abs=0.001)
    assert len(chart.marked_indices) == len(re.findall(r"^`\d` ", review.text, re.M))
    assert "the chance that Anna wins. It starts at 50%." in get_attachment_description(review)
    figures = await harness.click_button(harness.clara, review, "review-figures")
    assert len(re.findall(r"Better: .* \(\+[\d.]+ points\)", figures.text)) == 3


@pytest.mark.parametrize("game", ["kniffel", "schocken"])
async def test_a_perfect_game_has_no_mistake(harness, game):
    table = await harness.run_command(harness.anna, game)
    coach = harness.wirt.get_coach((await harness.load_table(table)).position)
    await harness.play_game(table, choose=lambda view: coach.rank_moves(view)[0].move)
    review = await harness.send_action(harness.anna, table, "review")
    assert "and not one slip." in review.text
    assert "❌" not in review.text
    assert "Slips" not in (await open_figures(harness, table)).text


async def test_a_move_with_negligible_cost_is_not_a_mistake(harness):
    table = await harness.run_command(harness.anna, "knobel")
    coach, near_ties = harness.wirt.get_coach((await harness.load_table(table)).position), []

    def choose_nearly_best_move(view):
        best, *others = coach.rank_moves(view)
        close = [option.move for option in others if 0 < best.value - option.value < 0.05]
        near_ties.extend(close)
        return [*close, best.move][0]

    while not near_ties:
        table = await harness.run_command(harness.anna, "knobel")
        await harness.play_game(table, choose=choose_nearly_best_move)
    assert "not one slip" in (await harness.send_action(harness.anna, table, "review")).text


async def test_maximising_the_win_probability_is_a_gamble_and_not_a_mistake(harness):
    table = await create_finished_table(
        harness,
        "kniffel",
        lambda initial: simulate_game(harness.wirt, initial, Random(3), Level.WIRT),
    )
    figures = await open_figures(harness, table)
    assert any(best != count for best, count in re.findall(r"moves: (\d+) of (\d+)", figures.text))
    assert "Slip" not in figures.text


async def test_a_substitutes_mistakes_are_not_attributed_to_the_member(harness):
    table = await create_finished_table(
        harness,
        "kniffel",
        lambda initial: simulate_game(harness.wirt, initial, Random(1), is_by_wirt=True),
    )
    review = await harness.send_action(harness.anna, table, "review")
    assert "Slip by Anna" not in review.text
    assert "Slip" not in (await open_figures(harness, table)).text


@pytest.mark.parametrize("game", ["kniffel", "schocken"])
async def test_after_leaving_the_review_says_so(harness, game):
    table = await harness.run_command(harness.anna, game)
    await harness.play_game(table, until=lambda table: table.position.rounds_played > 3)
    await harness.leave_table(harness.anna, table)
    review = await harness.send_action(harness.anna, table, "review")
    assert get_verdict(review) == "Anna left before the end."
    assert "🥈 **Anna** · left" in (await open_figures(harness, table)).text


async def test_six_seats_are_sorted_by_place_with_the_departed_seat_last(harness):
    def simulate_with_departure(initial):
        game, steps = simulate_game(
            harness.wirt, initial, Random(1), until=lambda game: game.rounds_played > 20
        )
        final, rest = simulate_game(harness.wirt, game.remove_player(2), Random(2))
        return final, [*steps, log.Step(2, Leave()), *rest]

    table = await create_finished_table(harness, "kniffel", simulate_with_departure, 6)
    figures = await open_figures(harness, table)
    sheets = (await harness.load_table(table)).position.sheets
    seats = sorted((0, 1, 3, 4, 5), key=lambda seat: -sheets[seat].total)
    expected_names = [f"Guest {seat}" if seat else "Anna" for seat in (*seats, 2)]
    assert SEAT_PATTERN.findall(figures.text) == expected_names
    assert "`6.` **Guest 2** · left" in figures.text


async def test_a_simultaneous_game_of_forty_is_reviewed_for_the_requesting_user(harness, charts):
    def simulate_simultaneous_game(initial):
        solo_position = Scorecard.create_initial(initial.variant, 1, 0)
        games = [
            simulate_game(harness.wirt, solo_position, Random(seat))
            for seat in range(initial.seat_count)
        ]
        steps = [
            replace(step, seat=seat)
            for seat, (_, seat_steps) in enumerate(games)
            for step in seat_steps
        ]
        return replace(initial, to_move=None, sheets=tuple(g.sheets[0] for g, _ in games)), steps

    table = await create_finished_table(
        harness, "knobel", simulate_simultaneous_game, 40, is_simultaneous=True
    )
    review = await harness.send_action(harness.anna, table, "review")
    names = SEAT_PATTERN.findall((await open_figures(harness, table)).text)
    assert len(names) == 4
    assert "Anna" in names
    assert charts[0].probabilities[0] == pytest.approx(1 / 40, abs=0.003)
    assert set(charts[0].round_numbers) == set(range(14))
    await harness.click_button(harness.anna, review, "review-record")
    assert charts[-1].names == names


async def test_a_simultaneous_game_is_reviewed_to_the_end_after_the_opponent_leaves(harness):
    def simulate_opponent_departure(initial):
        final, steps = simulate_game(
            harness.wirt, Scorecard.create_initial(initial.variant, 1, 0), Random(1)
        )
        sheets = (*final.sheets, initial.sheets[1])
        position = replace(initial, to_move=None, sheets=sheets, departed_seats=(1,))
        return position, [*steps, log.Step(1, Leave())]

    table = await create_finished_table(
        harness, "kniffel", simulate_opponent_departure, is_simultaneous=True
    )
    review = await harness.send_action(harness.anna, table, "review")
    assert get_verdict(review) == "Guest 1 left before the end."
    assert "**Guest 1 leaves** · Turn 1" in review.text
    assert (await open_figures(harness, table)).text.count("Better:") == 3


async def test_the_text_is_sent_first_and_the_chart_is_rendered_without_the_lock(
    harness, monkeypatch
):
    table = await harness.run_command(harness.anna, "schocken")
    stored = await harness.play_game(table)
    monkeypatch.undo()
    render_png, loop, captured_texts = charts_module.render_png, asyncio.get_running_loop(), []

    async def capture_message():
        async with asyncio.timeout(5):
            await harness.tables.service.execute_command(stored.id, ProcessTimeouts())
            captured_texts.append(harness.get_latest_message().text)

    def render_after_capture(plot):
        asyncio.run_coroutine_threadsafe(capture_message(), loop).result()
        return render_png(plot)

    monkeypatch.setattr(charts_module, "render_png", render_after_capture)
    review = await harness.send_action(harness.anna, table, "review")
    assert captured_texts == [review.text]
    assert Image.open(io.BytesIO(review.attachment_bytes)).format == "PNG"


async def test_pub_schocken_lists_the_deciding_rounds_and_has_a_record_button(harness, charts):
    table = await harness.start_table("schocken", 4)
    game = (await harness.play_game(table)).position
    review = await harness.send_action(harness.anna, table, "review")
    assert review.text.count("That loses the half.") == len(game.lost_halves) - 1
    assert re.search(rf"Round {game.rounds_played}:.*That loses the game", review.text)
    assert review.text.count("**Round") <= 2 * len(game.lost_halves)
    assert get_verdict(review).startswith(f"{harness.members[game.loser].name} lost")
    assert not charts
    assert "Round 1\n" in (await harness.click_button(harness.anna, review, "review-record")).text


async def test_maexchen_shows_the_best_bluff_and_records_every_roll_with_its_claim(harness):
    table = await harness.start_table("maexchen", 4)
    harness.queue_dice(3, 1, 6, 6)
    await harness.click_buttons(harness.anna, table, "roll", "claim-55")
    await harness.click_buttons(harness.ben, table, "believe", "claim-66")
    stored = await harness.play_game(table)
    review = await harness.send_action(harness.anna, table, "review")
    assert "Anna had [3][1] and claimed `55`. Ben fell for it." in replace_dice_emojis(review.text)
    assert re.fullmatch(r"Anna (won|lost).* \d+ of (5|15) lives for .*", get_verdict(review))
    assert review.text.count("is out.") == 3
    record = await harness.click_button(harness.anna, review, "review-record")
    assert (
        "Anna: had [3][1], claimed `55` 🤥\nBen: had [6][6], claimed `66`\n"
        in replace_dice_emojis(record.text)
    )
    while (forward := record.find_action_by_label("▶")) in record.enabled_actions:
        await harness.click_button(harness.anna, record, forward)
    assert f"Round {stored.position.rounds_played}\n" in record.text


@pytest.mark.parametrize("leaver", ["anna", "ben"])
async def test_an_abandoned_maexchen_round_is_recorded_but_not_listed_as_deciding(harness, leaver):
    table = await harness.start_table("maexchen", 2)
    harness.queue_dice(3, 1)
    await harness.click_buttons(harness.anna, table, "roll", "claim-55")
    await harness.leave_table(getattr(harness, leaver), table)
    review = await harness.send_action(harness.anna, table, "review")
    assert "Round 1\nAnna: had [3][1], claimed `55`" in replace_dice_emojis(review.text)
    assert "deciding" not in review.text


async def test_a_game_that_declares_no_coaching_has_a_plain_review_and_no_hint(
    harness, monkeypatch
):
    monkeypatch.setattr(SchockenCoaching, "has_hints", Coaching.has_hints)
    monkeypatch.setattr(SchockenCoaching, "build_summary", Coaching.build_summary)
    table = await harness.run_command(harness.anna, "schocken")
    assert "hint" not in table.buttons
    await harness.play_game(table)
    assert "Round 1\n" in (await harness.send_action(harness.anna, table, "review")).text


@pytest.mark.parametrize("game", ["kniffel", "schocken", "maexchen"])
async def test_a_game_that_was_left_in_its_first_turn_says_so(harness, game):
    table = await harness.run_command(harness.anna, game)
    harness.queue_dice(2, 3, 5)
    await harness.click_button(harness.anna, table, "roll")
    await harness.leave_table(harness.anna, table)
    review = await harness.send_action(harness.anna, table, "review")
    assert re.search("ended before a round did|round is void", review.text)
