"""Random tournaments, checked against a model that sees only the commands and the draws."""

from collections import defaultdict
from contextlib import suppress
from random import Random
from statistics import mean

import msgspec
import pytest

from rules.games.registry import GameName
from rules.tournament.commands import (
    AnonymizeUser,
    RecordResult,
    RemoveEntrant,
    Tick,
    VoidMatch,
    Withdraw,
)
from rules.tournament.errors import TournamentError
from rules.tournament.matches import SeatResult
from rules.tournament.outbox import OpenTable
from rules.tournament.phases import CalledOff, CheckIn, FinalRunning, Finished
from rules.tournament.schedule import Interval
from rules.tournament.standings import compute_standings
from rules.tournament.state import Tournament
from tests.unit.tournament.driver import HOUR, MODERATOR, START, TournamentDriver, get_user_ids

MAX_STEP_COUNT = 100


class Simulation:
    def __init__(self, game, entrant_count, seed):
        self.rng = rng = Random(f"{game} {entrant_count} {seed}")
        self.game = game
        self.interval = rng.choice([None, None, *Interval])
        self.driver = TournamentDriver(
            entrant_count,
            game,
            starts_at=START,
            seed=seed,
            interval=self.interval,
            round_count=rng.choice([1, 3, 4, 12] if entrant_count < 50 else [3, 4]),
        )
        self.user_ids = range(1, entrant_count + 6)
        self.present_user_ids = set()
        self.deleted_user_ids = set()
        self.points_by_round = []

    def run_to_end(self):
        for _ in range(MAX_STEP_COUNT):
            if self.driver.tournament.has_ended:
                return
            tasks = self.driver.advance_to_due_time(self.rng.choice([0] * 9 + [HOUR]))
            if isinstance(self.driver.phase, CheckIn):
                self.simulate_check_in(tasks)
            elif tables := self.driver.get_running_tables():
                assert tasks == list(map(OpenTable, tables))
                is_final = isinstance(self.driver.phase, FinalRunning)
                self.check_draw(tables, is_final)
                self.simulate_tables(tables, is_final)
            self.change_entrants()
            encoded = msgspec.json.encode(self.driver.tournament)
            assert msgspec.json.decode(encoded, type=Tournament) == self.driver.tournament
        pytest.fail(f"not ended after {MAX_STEP_COUNT=}")

    def join_user(self, user_id):
        if user_id not in self.deleted_user_ids:
            with suppress(TournamentError):
                self.driver.join_users(user_id)
                self.present_user_ids.add(user_id)

    def simulate_check_in(self, tasks):
        self.present_user_ids.clear()
        indices = [index for task in tasks for index in task.entrant_indices]
        for user_id in get_user_ids(self.driver.tournament.get_players(indices)):
            if self.rng.random() < 0.9:
                self.join_user(user_id)

    def change_entrants(self):
        user_id = self.rng.choice(self.user_ids)
        command = self.rng.choice(
            [Withdraw(user_id), RemoveEntrant(MODERATOR, user_id), AnonymizeUser(user_id)]
        )
        if self.rng.random() < 0.3:
            with suppress(TournamentError):
                self.driver.apply_command(command)
            self.present_user_ids.discard(user_id)
            if isinstance(command, AnonymizeUser):
                self.deleted_user_ids.add(user_id)
        self.join_user(self.rng.choice(self.user_ids))

    def check_draw(self, tables, is_final):
        seated = [user_id for user_ids in tables.values() for user_id in user_ids]
        sizes = list(map(len, tables.values()))
        assert max(sizes) - min(sizes) <= 1
        if is_final:
            assert 2 <= len(set(seated)) == len(seated) <= 4
            assert set(seated) <= self.present_user_ids
        else:
            assert sorted(seated) == sorted(self.present_user_ids)

    def simulate_tables(self, tables, is_final):
        round_points = {}
        for table_id, user_ids in self.rng.sample(list(tables.items()), len(tables)):
            if self.rng.random() < 0.05:
                command = VoidMatch(table_id)
                round_points |= dict.fromkeys(user_ids, 0)
            else:
                results = {user_id: self.generate_result() for user_id in user_ids}
                command = RecordResult(table_id, results)
                round_points |= self.count_points(results)
                self.present_user_ids -= {
                    user_id for user_id, result in results.items() if result.has_forfeited
                }
            self.driver.apply_command(command)
            assert self.driver.apply_command(command) == self.driver.apply_command(Tick()) == []
        if not is_final:
            self.points_by_round.append(round_points)

    def generate_result(self):
        return SeatResult(
            place=self.rng.randint(1, 5),
            total=self.rng.randint(100, 300),
            halves_lost=self.rng.randint(0, 2),
            schock_aus_count=self.rng.randint(0, 2),
            has_forfeited=self.rng.random() < 0.05,
        )

    def count_points(self, results):
        completed = {key: result for key, result in results.items() if not result.has_forfeited}
        points = dict.fromkeys(results, 0)
        if self.game in (GameName.KNIFFEL, GameName.KNOBEL):
            return points | {user_id: result.total for user_id, result in completed.items()}
        scale = {2: [12, 0], 3: [12, 6, 0], 4: [12, 8, 4, 0], 5: [12, 9, 6, 3, 0]}[len(results)]
        awards_by_place = defaultdict(list)
        places = sorted(result.place for result in completed.values())
        for place, award in zip(places, scale, strict=False):
            awards_by_place[place].append(award)
        return points | {
            user_id: mean(awards_by_place[result.place]) for user_id, result in completed.items()
        }

    def compute_expected_points(self):
        """Return the expected points by user id."""
        dropped_count = 1 if self.interval and len(self.points_by_round) >= 4 else 0
        return {
            user_id: sum(
                sorted(points.get(user_id, 0) for points in self.points_by_round)[dropped_count:]
            )
            for user_id in set().union(*self.points_by_round)
        }


@pytest.mark.parametrize("game", GameName)
@pytest.mark.parametrize(
    ("entrant_count", "seed"),
    [
        *((count, seed) for count in (3, 4, 6, 9, 13) for seed in range(3)),
        (24, 0),
        (41, 0),
        (200, 0),
    ],
)
def test_tournament_seats_everyone_ends_and_equals_a_recount(game, entrant_count, seed):
    simulation = Simulation(game, entrant_count, seed)
    simulation.run_to_end()

    assert isinstance(simulation.driver.phase, Finished | CalledOff)
    standings = compute_standings(simulation.driver.tournament)
    expected_points = simulation.compute_expected_points()
    assert sorted(standing.points for standing in standings) == sorted(expected_points.values())
    for standing in standings:
        if standing.player is not None:
            assert standing.points == expected_points[standing.player.user_id]
    points_outside_final = [standing.points for standing in standings if not standing.final_level]
    assert points_outside_final == sorted(points_outside_final, reverse=True)
