"""Random games among friends, with leaving, substitutes, deletion and date changes.

/stats, the leaderboards, the chart and the export must agree with results computed from the stored
tables.
"""

import re
from collections import Counter
from datetime import timedelta
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from cogs.stats.progress import MOVING_AVERAGE_WINDOW
from cogs.ui import charts as figure
from rules.durations import DAY
from rules.games.moves import Leave, Lift, Roll, Score, Stop
from rules.games.registry import GameName
from tests.support.leaderboards import fetch_exported_rows, fetch_leaderboard_lines, set_date

GAMES_PER_SEED = 12
MAX_PLAYER_COUNT = 4
BERLIN = ZoneInfo("Europe/Berlin")


class ExpectedResult(NamedTuple):
    table_id: int
    game: str
    month: str
    name: str
    outcome: str
    place: int
    is_completed: bool


def get_current_month(harness):
    return f"{harness.env.now().astimezone(BERLIN):%Y-%m}"


async def play_random_game(harness, rng):
    def choose_fast_move(view):
        moves = view.get_legal_moves()
        ending_moves = [move for move in moves if isinstance(move, Score | Stop | Lift)]
        if Roll() in moves and not ending_moves:
            return Roll()
        return rng.choice(ending_moves or moves)

    game = rng.choice(list(GameName))
    player_count = rng.randint(2, MAX_PLAYER_COUNT)
    if game in (GameName.KNIFFEL, GameName.KNOBEL) and rng.random() < 0.4:
        return await play_simultaneous_game(harness, rng, game, player_count, choose_fast_move)
    message = await harness.start_table(game.value, player_count, wirt=rng.random() < 0.2)
    for _interruption in range(rng.randint(0, 3)):
        ply = (await harness.load_table(message)).ply + rng.choice((0, 3, 10, 25))
        table = await harness.play_game(
            message, until=lambda table, ply=ply: table.ply >= ply, choose=choose_fast_move
        )
        active_members = [
            member for member in harness.members if member.id in table.active_user_ids
        ]
        if table.is_ended or len(active_members) < 2:
            break
        await apply_random_interruption(harness, rng, message, active_members)
    await harness.play_game(message, choose=choose_fast_move)
    return message


async def play_simultaneous_game(harness, rng, game, player_count, choose):
    message = await harness.run_command(harness.anna, game.value, open=True)
    for member in harness.members[1:player_count]:
        await harness.click_button(member, message, "join")
    await harness.click_buttons(harness.anna, message, "together", "start")
    deleted_count = 0
    for member in rng.sample(harness.members[:player_count], player_count):
        if (await harness.load_table(message)).is_ended:
            break
        sheet = await harness.click_button(member, message, "sheet")
        random_value = rng.random()
        if random_value < 0.35:
            await harness.play_game(sheet, until=lambda table: table.ply > 5, choose=choose)
            await harness.leave_table(member, message)
        else:
            await harness.play_game(sheet, choose=choose)
        if random_value > 0.9:
            await harness.delete_data(member)
            deleted_count += 1
        elif random_value > 0.8:
            await harness.send_action(harness.moderator, message, "close-confirm")
    await harness.env.advance_time(3)
    table = await harness.load_table(message)
    assert table.is_ended if table else deleted_count == player_count
    return message


async def apply_random_interruption(harness, rng, message, active_members):
    member = rng.choice(active_members)
    match rng.choice((*("leave", "away", "jump") * 2, "delete", "expire", "close")):
        case "close":
            await harness.send_action(harness.moderator, message, "close-confirm")
        case "leave":
            await harness.leave_table(member, message)
        case "away":
            await harness.send_action(member, message, "away")
        case "delete":
            await harness.delete_data(member)
        case "jump":
            jump = timedelta(hours=rng.choice((-960, -48, -1, 120, 960)))
            await set_date(harness, (harness.env.now() + jump).isoformat())
        case "expire":
            await harness.wait_for_reminder()
            await harness.advance_clock(DAY)


async def compute_expected_results(harness, games):
    """Return the result of each member at each stored table, in the order of `games`."""
    results = []
    for message, month in games:
        table = await harness.load_table(message)
        if table is None or all(
            isinstance(step.move, Leave) for step in await harness.load_log(message)
        ):
            continue
        game = table.position
        for index, seat in sorted(enumerate(table.seats), key=lambda pair: pair[1].user_id):
            standing = game.compute_standings()[index]
            outcome = standing.outcome.value
            if not game.has_winner:
                outcome = "owes" if outcome == "loss" else "spared"
            if seat.is_member and (game.is_over or index in game.departed_seats):
                results.append(
                    ExpectedResult(
                        table.id,
                        table.game,
                        month,
                        seat.name,
                        outcome,
                        standing.place,
                        game.is_over,
                    )
                )
    return results


def check_export(rows, results):
    assert [(row["table_id"], row["name"], row["outcome"]) for row in rows] == [
        (f'="{result.table_id}"', result.name, result.outcome) for result in results
    ]


async def check_leaderboard(harness, game, period, results):
    """Assert that the leaderboard matches `results`, and return its ratings by name."""
    games = Counter(result.name for result in results if result.outcome in ("win", "draw", "loss"))
    wins = Counter(result.name for result in results if result.outcome == "win")
    owed = Counter(result.name for result in results if result.outcome == "owes")
    text = "\n".join(await fetch_leaderboard_lines(harness, period, game.value))
    rating_matches = re.findall(r"(\w+) · \*\*(\d+)\*\* \(won (\d+) of (\d+)", text)
    assert {name: (int(won), int(played)) for name, _, won, played in rating_matches} == {
        name: (wins[name], games[name]) for name in games
    }
    owed_matches = re.findall(r"(\w+) · \*\*(\d+)\*\* \(in \d+ game", text)
    assert {name: int(rounds) for name, rounds in owed_matches} == owed
    return {name: rating for name, rating, _, _ in rating_matches}


async def check_stats(harness, member, results, charts):
    member_results = [result for result in results if result.name == member.name]
    win_flags = [
        result.outcome == "win"
        for result in member_results
        if result.outcome in ("win", "draw", "loss")
    ]
    charts.clear()
    text = (await harness.run_command(harness.anna, "stats", member=member)).text
    assert ("No finished games" in text) == (not member_results)
    if win_flags:
        streaks = "".join("W" if is_win else " " for is_win in win_flags).split(" ")
        assert f"Games: **{len(win_flags)}**, wins: **{sum(win_flags)}**" in text
        assert f"streak: **{len(streaks[-1])}**, longest **{max(map(len, streaks))}**" in text
    if len(member_results) > len(win_flags):
        owed = sum(result.outcome == "owes" for result in member_results)
        assert f"Rounds owed: **{owed}** in {len(member_results) - len(win_flags)} game" in text
    if len(win_flags) > 1:
        windows = [win_flags[:end][-MOVING_AVERAGE_WINDOW:] for end in range(1, len(win_flags) + 1)]
        assert charts[0].series[0].percentages == [
            100 * sum(window) / len(window) for window in windows
        ]

    anna_places = {result.table_id: result.place for result in results if result.name == "Anna"}
    comparisons = [
        (result.place > anna_places[result.table_id])
        - (result.place < anna_places[result.table_id])
        for result in member_results
        if result.table_id in anna_places
        and result.is_completed
        and result.outcome not in ("owes", "spared")
    ]
    if comparisons and member is not harness.anna:
        win_count, draw_count, loss_count = map(comparisons.count, (-1, 0, 1))
        assert f"Against Anna: {win_count} won, {draw_count} drawn, {loss_count} lost" in text
    else:
        assert "Against Anna" not in text


@pytest.mark.parametrize("seed", (2, 3, 4))
async def test_all_figures_agree_with_the_finished_tables(harness, monkeypatch, seed):
    charts = []
    monkeypatch.setattr(figure, "render_png", lambda paint: charts.append(paint.args[0]) or b"png")
    rng, games = Random(seed), []
    for number in range(1, GAMES_PER_SEED + 1):
        games.append((await play_random_game(harness, rng), get_current_month(harness)))
        if number % 4:
            continue
        results = await compute_expected_results(harness, games)
        rows = await fetch_exported_rows(harness)
        check_export(rows, results)
        for game in GameName:
            game_results = [result for result in results if result.game == game]
            ratings = await check_leaderboard(harness, game, "all", game_results)
            assert ratings == {
                row["name"]: row["rating"] for row in rows if row["game"] == game and row["rating"]
            }
            await check_leaderboard(
                harness,
                game,
                "month",
                [result for result in game_results if result.month == get_current_month(harness)],
            )
        for member in harness.members[:MAX_PLAYER_COUNT]:
            await check_stats(harness, member, results, charts)
    assert results
