"""Runs the reducer with a manual clock, a seeded generator and sequential table ids."""

from contextlib import contextmanager
from datetime import datetime
from itertools import count
from random import Random
from zoneinfo import ZoneInfo

import pytest

from rules.games.registry import GameName
from rules.tournament.commands import Actor, Join, RecordResult, Start, Tick
from rules.tournament.errors import TournamentError
from rules.tournament.matches import SeatResult
from rules.tournament.reducer import apply_command, create_tournament
from rules.tournament.standings import compute_standings
from rules.tournament.state import Player, TournamentConfig
from rules.tournament.transition import Context

ZONE = ZoneInfo("Europe/Berlin")
ORGANIZER = Actor(1)
MODERATOR = Actor(9000, is_moderator=True)
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def to_timestamp(local_time):
    return datetime.fromisoformat(local_time).replace(tzinfo=ZONE).timestamp()


NOW = to_timestamp("2027-01-08 11:00")  # a Friday
START = to_timestamp("2027-01-15 20:00")


def build_player(user_id):
    return Player(user_id, f"Player {user_id}")


def get_user_ids(players):
    return [player.user_id for player in players]


@contextmanager
def expect_rejection(reason):
    with pytest.raises(TournamentError) as error:
        yield
    assert error.value.reason is reason


class TournamentDriver:
    """Creates a tournament with users 1 to `entrant_count` entered. User 1 organizes it."""

    def __init__(
        self, entrant_count, game=GameName.SCHOCKEN, *, starts_at=None, now=NOW, seed=0, **config
    ):
        self.now = now
        self.rng = Random(seed)
        self.table_ids = count(1)
        self.tournament = create_tournament(
            TournamentConfig(game, **config), build_player(1), starts_at, self.build_context()
        )
        self.join_users(*range(2, entrant_count + 1))

    @property
    def phase(self):
        return self.tournament.phase

    def build_context(self):
        return Context(
            now=self.now, zone=ZONE, rng=self.rng, allocate_table_id=lambda: next(self.table_ids)
        )

    def apply_command(self, command):
        transition = apply_command(self.tournament, command, self.build_context())
        self.tournament = transition.tournament
        return list(transition.tasks)

    def join_users(self, *user_ids):
        for user_id in user_ids:
            self.apply_command(Join(build_player(user_id)))

    def start_tournament(self):
        return self.apply_command(Start(ORGANIZER))

    def advance_to_due_time(self, delay=0):
        self.now = self.tournament.due_at + delay
        return self.apply_command(Tick())

    def get_running_tables(self):
        """Return the user ids at each running table, by table id."""
        return {
            match.table_id: get_user_ids(self.tournament.get_players(match.entrant_indices))
            for match in self.tournament.running_matches
        }

    def get_seated_user_ids(self):
        return sorted(user_id for table in self.get_running_tables().values() for user_id in table)

    def complete_tables(self, results=None):
        """End all running tables. `results` is by user id; by default, a lower id places better."""
        for table_id, user_ids in self.get_running_tables().items():
            table_results = {user_id: SeatResult(place=user_id) for user_id in user_ids}
            self.apply_command(RecordResult(table_id, table_results | (results or {})))

    def play_scheduled_round(self, results):
        """Check in the users of `results`, and end the round with these results."""
        self.advance_to_due_time()
        self.join_users(*results)
        self.advance_to_due_time()
        self.complete_tables(results)

    def get_standing_values(self, attribute):
        """Return `attribute` of each standing by user id, best first. A deleted user is None."""
        return {
            standing.player and standing.player.user_id: getattr(standing, attribute)
            for standing in compute_standings(self.tournament)
        }
