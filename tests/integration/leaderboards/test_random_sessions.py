"""Random series of rematches, played through commands and buttons.

The series scores, leaderboards, /stats and the export must agree with a model of the played games,
and the leaderboards of a month that has ended must not change.
"""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from cogs.ui import charts
from rules.analysis.pub_results import compute_pub_results
from rules.games.moves import Claim, Lift, Roll, Stop
from tests.support.channel_helpers import click_menu_buttons, find_current_message
from tests.support.leaderboards import get_entry_lines, open_moderation_page

MEMBER_COUNT = 5
GAMES_PER_SERIES = 3
TIME_ZONES = ("Europe/Berlin", "Europe/Vienna", "America/New_York", "Asia/Tokyo")
# The second start is in February in Berlin and Tokyo, and in January in New York.
SERIES_START_TIMES = (
    "2026-01-24 19:00",
    "2026-01-31 23:30",
    "2026-02-07 19:00",
    "2026-02-14 19:00",
)
FORMER_GUEST = "Former guest"


class Result(NamedTuple):
    """One member's finished game. The fields up to `schock_aus` are columns of the export."""

    table_id: int
    game: str
    name: str
    outcome: str
    place: int
    lost_halves: int | str
    schock_aus: int | str
    periods: tuple


@dataclass
class Model:
    today: date | None = None
    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo(TIME_ZONES[0]))
    results: list[Result] = field(default_factory=list)
    january_lines: list[str] | None = None
    """January's leaderboards and champions, as first read after the month ended."""
    event_counts: Counter = field(default_factory=Counter)

    def get_periods(self, now):
        """Return the running periods by option name. No change of zone turns the date back."""
        local_date = now.astimezone(self.zone).date()
        self.today = max(local_date, self.today or local_date)
        week_start = self.today - timedelta(days=self.today.weekday())
        return (("all", None), ("week", week_start), ("month", self.today.month))


def choose_fastest_move(view):
    """Stand, lift or claim at the first opportunity, so that games take few clicks."""
    moves = view.get_legal_moves()
    return next(move for kind in (Stop, Lift, Claim, Roll) for move in moves if type(move) is kind)


async def delete_member(harness, model, member):
    await harness.delete_data(member)
    model.results = [result for result in model.results if result.name != member.name]
    if model.january_lines is not None:
        model.january_lines = [
            line.replace(member.name, FORMER_GUEST) for line in model.january_lines
        ]
    model.event_counts["deletion"] += 1


async def change_time_zone(harness, model, rng):
    model.get_periods(harness.env.now())
    time_zone = rng.choice([name for name in TIME_ZONES if name != model.zone.key])
    response = await harness.run_command(harness.moderator, "settings", time_zone=time_zone)
    if "Change the time zone" in [button.get("label") for button in response.buttons.values()]:
        await harness.click_button(
            harness.moderator, response, response.find_action_by_label("Change the time zone")
        )
    model.zone = ZoneInfo(time_zone)


async def play_game(harness, model, rng, message):
    """Play to the end with one random interruption, and add the results to `model`."""
    # Mostly ones, so that Schock aus is frequent.
    harness.queue_dice(*rng.choices(range(1, 7), weights=(12, 1, 1, 1, 1, 1), k=2000))
    ply = (await harness.load_table(message)).ply + 2
    table = await harness.play_game(message, lambda table: table.ply >= ply, choose_fastest_move)
    if not table.is_ended:
        member = rng.choice(
            [member for member in harness.members if member.id in table.active_user_ids]
        )
        # The rarest event so far, so that each one occurs with every seed.
        events = rng.sample(["leave", "away", "delete", "none"], k=4)
        match event := min(events, key=model.event_counts.__getitem__):
            case "leave":
                await harness.leave_table(member, message)
            case "away":
                await click_menu_buttons(harness, member, message, "away")
            case "delete":
                await delete_member(harness, model, member)
        model.event_counts[event] += 1
    table = await harness.play_game(message, choose=choose_fastest_move)

    pub_results = compute_pub_results(
        table.initial_position, await harness.load_log(message), table.position
    )
    periods = model.get_periods(harness.env.now())
    for index, seat in sorted(enumerate(table.seats), key=lambda item: item[1].user_id):
        standing = table.position.compute_standings()[index]
        values = (standing.outcome.value, standing.place, "", "")
        if pub_results:
            values = (
                "owes" if index == table.position.loser else "spared",
                *pub_results[index][:3],
            )
        if seat.is_member:
            model.results.append(Result(table.id, table.game.value, seat.name, *values, periods))
    return table


async def start_rematch(harness, model, rng, message, table):
    """Seat a random choice of members, at least one from `table`, and return the new message."""
    host = rng.choice([member for member in harness.members if member.id in table.active_user_ids])
    lobby = await harness.click_button(host, message, "rematch")
    other_members = [member for member in harness.members[:MEMBER_COUNT] if member is not host]
    guests = rng.sample(other_members, rng.randint(1, 3))
    # Newcomers join first, because the game starts once all invited members have joined.
    for member in sorted(guests, key=lambda member: member.id in table.active_user_ids):
        if (await harness.follow_repost(lobby)).is_in_lobby:
            await harness.click_button(member, lobby, "join")
            model.event_counts["join"] += table.find_seat_index(member.id) is None
    if (await harness.follow_repost(lobby)).is_in_lobby:
        await harness.click_button(host, lobby, "start")
    return await find_current_message(harness, lobby)


async def play_series(harness, model, rng, game):
    message = await harness.start_table(game, rng.randint(2, 4))
    tables = []
    for _game in range(GAMES_PER_SERIES):
        if tables:
            message = await start_rematch(harness, model, rng, message, tables[-1])
        tables.append(await play_game(harness, model, rng, message))
        check_series_scores(message.text, tables, model)


def check_series_scores(text, tables, model):
    has_winner = tables[-1].position.has_winner
    # A table is deleted with the data of its last member.
    table_ids = {result.table_id for result in model.results} & {
        table.id for table in tables if table.position.has_winner == has_winner
    }
    expected = Counter(
        result.name
        for result in model.results
        if result.table_id in table_ids and result.outcome in ("win", "owes")
    )
    match = re.search(r"after (\d+) games: (.*)", text)
    if len(table_ids) < 2:
        assert match is None
    elif match or expected:
        assert int(match[1]) == len(table_ids)
        series_scores = {
            name: int(count) for name, count in re.findall(r"(\w[\w ]*) \*\*(\d+)", match[2])
        }
        series_scores.pop(FORMER_GUEST, None)
        assert series_scores == expected
        model.event_counts["series_scores"] += 1


async def check_export(harness, model):
    page = await open_moderation_page(harness)
    export_message = await harness.click_button(harness.moderator, page, "export:plain")
    content = export_message.attachment_bytes
    columns = Result._fields[:-1]
    rows = csv.DictReader(io.StringIO(content.decode()))
    assert [[row[column] for column in columns] for row in rows] == [
        list(map(str, result[:-1])) for result in model.results
    ]


async def read_leaderboard(harness, period, game):
    message = await harness.run_command(harness.moderator, "highscores", game=game, period=period)
    return [
        re.sub(rf"{FORMER_GUEST} \(\d+\)", FORMER_GUEST, line) for line in get_entry_lines(message)
    ]


def check_leaderboard(lines, results):
    """Compare the members' `lines` of one game and period with its `results`."""
    text = "\n".join(line for line in lines if FORMER_GUEST not in line)
    for pattern, counted_outcome, is_pub in (
        (r"(\w+) · \*\*\d+\*\* \(won (\d+) of (\d+)", "win", False),
        (r"(\w+) · \*\*(\d+)\*\* \(in (\d+) game", "owes", True),
    ):
        game_counts = Counter(
            result.name for result in results if (result.lost_halves != "") == is_pub
        )
        counts = Counter(result.name for result in results if result.outcome == counted_outcome)
        assert {
            name: (int(count), int(total)) for name, count, total in re.findall(pattern, text)
        } == {
            name: (counts[name], total)
            for name, total in game_counts.items()
            if counts[name] or not is_pub
        }


def normalize_ties(lines):
    """Return a key that ignores the order of equal ranks, which a deletion can change."""
    return sorted(sorted(re.split("[ ,]+", line)) for line in lines)


async def check_leaderboards(harness, model):
    periods = model.get_periods(harness.env.now())
    january_lines = []
    for game in ("schocken", "maexchen"):
        results = [result for result in model.results if result.game == game]
        for period in periods:
            lines = await read_leaderboard(harness, period[0], game)
            check_leaderboard(lines, [result for result in results if period in result.periods])
        if model.today.month == 2:
            lines = await read_leaderboard(harness, "last-month", game)
            check_leaderboard(
                lines, [result for result in results if ("month", 1) in result.periods]
            )
            january_lines += lines + await read_leaderboard(harness, "champions", game)
    if january_lines:
        expected_lines = model.january_lines or january_lines
        assert normalize_ties(january_lines) == normalize_ties(expected_lines)
        model.january_lines = january_lines


async def check_stats(harness, model, member):
    results = [result for result in model.results if result.name == member.name]
    pub_results = [result for result in results if result.lost_halves != ""]
    outcomes = Counter(result.outcome for result in results)
    text = (await harness.run_command(harness.moderator, "stats", member=member)).text
    assert member.name in text
    assert ("No finished games" in text) == (not results)
    if game_count := len(results) - len(pub_results):
        assert f"Games: **{game_count}**, wins: **{outcomes['win']}**" in text
    if pub_results:
        assert f"Rounds owed: **{outcomes['owes']}** in {len(pub_results)} game" in text
        assert (
            f"place: **{sum(result.place for result in pub_results) / len(pub_results):.1f}**"
            in text
        )
        assert f"Halves lost: **{sum(result.lost_halves for result in pub_results)}**" in text
        assert f"aus thrown: **{sum(result.schock_aus for result in pub_results)}**" in text


@pytest.mark.parametrize("seed", [1, 5])
async def test_all_figures_agree_and_no_past_period_changes(harness, monkeypatch, seed):
    monkeypatch.setattr(charts, "render_png", lambda _paint: b"png")
    rng, model = Random(seed), Model()
    games = rng.sample(["schocken", "schocken", "schocken", "maexchen"], k=len(SERIES_START_TIMES))
    for start, game in zip(SERIES_START_TIMES, games, strict=True):
        await harness.advance_to_date(datetime.fromisoformat(start).replace(tzinfo=UTC).isoformat())
        await check_leaderboards(harness, model)
        await change_time_zone(harness, model, rng)
        await play_series(harness, model, rng, game)
        if rng.random() < 0.5:
            await delete_member(harness, model, rng.choice(harness.members[:MEMBER_COUNT]))
        await check_leaderboards(harness, model)
        await check_export(harness, model)
        for member in harness.members[:MEMBER_COUNT]:
            await check_stats(harness, model, member)
    assert model.january_lines
    assert (+model.event_counts).keys() >= {"join", "leave", "away", "deletion", "series_scores"}
