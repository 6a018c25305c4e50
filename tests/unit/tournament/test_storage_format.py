"""Pins the stored keys, tags and enum values: changing one needs a migration."""

import msgspec
import pytest

from rules.tournament import phases
from rules.tournament.matches import MatchStatus
from rules.tournament.schedule import Interval
from rules.tournament.state import EntrantStatus, Tournament

STORED_MATCH = {
    "table_id": 7,
    "entrant_indices": [0],
    "started_at": 1.0,
    "status": "completed",
    "results": [
        {"place": 1, "total": 2, "halves_lost": 1, "schock_aus_count": 3, "has_forfeited": True}
    ],
}
STORED_TOURNAMENT = {
    "config": {
        "game": "schocken",
        "round_count": 4,
        "interval": "weekly",
        "house_rules": {},
        "name": "Cup",
    },
    "organizer_id": 1,
    "updated_at": 1.0,
    "entrants": [
        {
            "player": {"user_id": 1, "name": "Anna", "language": "de"},
            "last_joined_at": 1.0,
            "status": "absent",
        }
    ],
    "rounds": [{"matches": [STORED_MATCH]}],
    "final": {"remaining_indices": [0], "eliminated_groups": [[1]], "matches": [STORED_MATCH]},
    "league_schedule": {"interval": "weekly", "first_start": 1.0, "slot_index": 2},
}


@pytest.mark.parametrize(
    "stored_phase",
    [
        {"type": "sign_up", "starts_at": None},
        {"type": "check_in", "starts_at": 1.0},
        {"type": "round_running"},
        {"type": "pause", "ends_at": 1.0},
        {"type": "league_break", "starts_at": 1.0},
        {"type": "final_running"},
        {"type": "finished", "ended_at": 1.0},
        {"type": "called_off", "ended_at": 1.0, "reason": "too_few_players"},
        {"type": "cancelled", "ended_at": 1.0},
    ],
)
def test_stored_tournament_round_trips(stored_phase):
    stored = STORED_TOURNAMENT | {"phase": stored_phase}
    tournament = msgspec.json.decode(msgspec.json.encode(stored), type=Tournament)
    assert msgspec.json.decode(msgspec.json.encode(tournament)) == stored


def test_enum_values_are_stable():
    assert list(Interval) == ["daily", "weekly"]
    assert list(MatchStatus) == ["running", "completed", "void"]
    assert list(EntrantStatus) == ["active", "absent", "withdrawn", "removed"]
    assert list(phases.CallOffReason) == ["never_started", "too_few_players", "no_game_completed"]
