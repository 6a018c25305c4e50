"""The state of a tournament, which is stored as JSON. All times are POSIX timestamps."""

from collections.abc import Iterable
from enum import StrEnum

from rules.frozen import Frozen
from rules.games.house_rules import HouseRules
from rules.games.registry import GameName
from rules.tournament.formats import FORMATS, TournamentFormat
from rules.tournament.matches import Final, Match, Round
from rules.tournament.phases import (
    CalledOff,
    Cancelled,
    CheckIn,
    Finished,
    LeagueBreak,
    Pause,
    Phase,
    SignUp,
)
from rules.tournament.schedule import (
    CHECK_IN_SECONDS,
    SIGN_UP_TIMEOUT_SECONDS,
    Interval,
    LeagueSchedule,
)

MIN_PLAYERS = 3
MAX_ENTRANTS = 200
DEFAULT_ROUND_COUNT = 3
MAX_ROUND_COUNT = 12
MAX_NAME_LENGTH = 40
MAX_OPEN_TOURNAMENTS = 5
"""For one guild."""


class TournamentConfig(Frozen, frozen=True):
    game: GameName
    round_count: int = DEFAULT_ROUND_COUNT
    interval: Interval | None = None
    """Set for a league."""
    house_rules: HouseRules | None = None
    name: str = ""


class Player(Frozen, frozen=True):
    """All personal data of an entrant: what a table needs to seat them."""

    user_id: int
    name: str
    language: str = ""


class EntrantStatus(StrEnum):
    ACTIVE = "active"
    ABSENT = "absent"
    """Missed a check-in or forfeited a game: called to check in, but not drawn until a `Join`."""
    WITHDRAWN = "withdrawn"
    REMOVED = "removed"


class Entrant(Frozen, frozen=True):
    player: Player | None
    """None once the user's data has been deleted."""
    last_joined_at: float
    status: EntrantStatus = EntrantStatus.ACTIVE

    @property
    def is_entered(self) -> bool:
        return self.status in (EntrantStatus.ACTIVE, EntrantStatus.ABSENT)


class Tournament(Frozen, frozen=True):
    config: TournamentConfig
    organizer_id: int | None
    """None once the organizer's data has been deleted."""
    phase: Phase
    updated_at: float
    entrants: tuple[Entrant, ...] = ()
    """Append-only, because matches refer to entrants by index."""
    rounds: tuple[Round, ...] = ()
    final: Final | None = None
    league_schedule: LeagueSchedule | None = None
    """Set once the start of a league is known."""

    @property
    def format(self) -> TournamentFormat:
        return FORMATS[self.config.game]

    @property
    def due_at(self) -> float | None:
        """When the scheduler must send `Tick`. None while tables play, and after the end."""
        match self.phase:
            case SignUp(None):
                return self.updated_at + SIGN_UP_TIMEOUT_SECONDS
            case SignUp(starts_at) | LeagueBreak(starts_at) if starts_at is not None:
                return starts_at - CHECK_IN_SECONDS
            case CheckIn(due_at) | Pause(due_at):
                return due_at
            case _:
                return None

    @property
    def has_ended(self) -> bool:
        return isinstance(self.phase, Finished | CalledOff | Cancelled)

    @property
    def has_rounds_left(self) -> bool:
        """Whether another round is still to be drawn."""
        return len(self.rounds) < self.config.round_count

    @property
    def round_matches(self) -> list[Match]:
        return [match for round_ in self.rounds for match in round_.matches]

    @property
    def all_matches(self) -> list[Match]:
        return [*self.round_matches, *(self.final.matches if self.final else ())]

    @property
    def running_matches(self) -> list[Match]:
        return [match for match in self.all_matches if match.is_running]

    @property
    def drawn_indices(self) -> set[int]:
        """The entrants who have had a seat in any round."""
        return {index for match in self.round_matches for index in match.entrant_indices}

    def get_players(self, entrant_indices: Iterable[int]) -> tuple[Player, ...]:
        """Return the players at `entrant_indices`, omitting those whose data was deleted."""
        players = (self.entrants[index].player for index in entrant_indices)
        return tuple(player for player in players if player is not None)

    def find_entrant_index(self, user_id: int) -> int | None:
        for index, entrant in enumerate(self.entrants):
            if entrant.player is not None and entrant.player.user_id == user_id:
                return index
        return None

    def find_running_match(self, user_id: int) -> Match | None:
        index = self.find_entrant_index(user_id)
        return next(
            (match for match in self.running_matches if index in match.entrant_indices), None
        )
