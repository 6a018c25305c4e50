"""The state of a table: its configuration, origin, seats, phase and messages.

All times are seconds on the uptime clock, which is paused while the bot is unreachable.
"""

from datetime import date
from enum import StrEnum

from msgspec import field
from msgspec.structs import replace

from rules.frozen import Frozen, replace_item
from rules.games import registry
from rules.games.base import MAX_SIMULTANEOUS_SEATS
from rules.games.house_rules import HouseRules
from rules.games.moves import DieIndices
from rules.games.registry import AnyGame, GameName, Recap
from rules.wirt.advisor import Level
from rules.wirt.maexchen.opponent_model import OpponentModel

WIRT_USER_ID = 0
DELETED_USER_ID = -1
"""The user id of a seat whose user has deleted their data."""


class Seat(Frozen, frozen=True):
    user_id: int
    name: str = ""
    language: str = ""
    shows_score_preview: bool = field(default=True, name="help")
    has_substitute: bool = field(default=False, name="stand_in")
    """The Azubi currently makes this seat's moves."""
    had_substitute: bool = field(default=False, name="had_stand_in")
    """The Azubi has made at least one of this seat's moves."""
    has_left: bool = field(default=False, name="gone")
    """The user has left, but the position does not record that: in a game without a winner, which
    the Azubi finishes for them, or in a simultaneous game that is still running."""
    opponent_model: OpponentModel | None = field(default=None, name="habits")
    """What the Stammgast has learned about this user. None at the other levels."""
    is_experienced: bool = False
    """The user had finished a game of this kind when they took the seat."""

    @property
    def is_member(self) -> bool:
        return self.user_id not in (WIRT_USER_ID, DELETED_USER_ID)

    @property
    def is_played_by_wirt(self) -> bool:
        return self.user_id == WIRT_USER_ID or self.has_substitute

    @property
    def shows_every_throw(self) -> bool:
        """True if the computer has played this seat, since nobody saw those throws happen."""
        return self.user_id == WIRT_USER_ID or self.had_substitute


class TableConfig(Frozen, frozen=True, kw_only=True):
    """How a table plays. It changes only in the lobby."""

    turn_seconds: int
    level: Level = Level.WIRT
    house_rules: HouseRules | None = None
    """None for the original rules."""
    requested_ruleset: str | None = None
    """The command's `rules` option, which a rematch resolves again against the guild's settings."""
    has_custom_rules: bool = False
    """The host has chosen `house_rules`, so a rematch keeps them despite `requested_ruleset`."""
    is_slow_pace: bool = False
    is_private: bool = False
    is_open_to_all: bool = False
    is_simultaneous: bool = False


class Standalone(Frozen, frozen=True):
    """A table that a user opened, by a command or by asking for a rematch."""

    is_rematch: bool = False
    series_table_ids: tuple[int, ...] = ()
    """The tables that led to this one through rematches, oldest first."""


class DailyGame(Frozen, frozen=True):
    """One user's attempt at the daily game."""

    day: date
    wirt_total: int = 0
    """What the Wirt scores with the same dice."""
    is_shared: bool = field(default=False, name="shared")

    def is_over(self, today: date) -> bool:
        """Return whether the day has ended, so that its dice are public and its list is final."""
        return self.day < today


class ChildTable(Frozen, frozen=True):
    """The private table on which one seat plays its part of a simultaneous game."""

    parent_table_id: int
    leave_order: int = 0
    """If the player has left: how many of the other players had left before."""


class TournamentMatch(Frozen, frozen=True):
    """A table that a tournament has drawn."""

    tournament_id: int
    warning_at: float
    """When the table starts to show `ends_at`."""
    ends_at: float
    """When the Azubi finishes the game for all seats."""
    thread_id: int | None = None
    """The thread that was created for this table."""
    is_warning_shown: bool = False


type Origin = Standalone | DailyGame | ChildTable | TournamentMatch


class CloseReason(StrEnum):
    EXPIRED = "expired"
    EMPTY = "empty"
    MODERATOR = "moderator"
    DECLINED = "declined"
    CANCELLED = "cancelled"


class LeaderboardPlacement(Frozen, frozen=True):
    """A seat's entry in the all-time leaderboard, or the daily one, right after the game."""

    seat: int
    rank: int
    score: int
    is_personal_best: bool = field(default=False, name="personal_best")
    is_server_record: bool = field(default=False, name="server_record")


class Lobby(Frozen, frozen=True):
    invited_user_ids: tuple[int, ...] = ()
    allowed_user_ids: tuple[int, ...] = ()
    """Users who may join without an invitation. The lobby does not wait for them."""
    banned_user_ids: tuple[int, ...] = ()
    starting_user_id: int | None = None
    """Who opens the game, if they are seated. Otherwise the starting seat is random."""
    wirt_toggled_at_ply: int = 0
    """A `ToggleWirt` from before this ply is stale, since its button had the opposite label."""
    simultaneous_toggled_at_ply: int = 0


class Running(Frozen, frozen=True):
    """A game that is played in turns."""

    position: AnyGame
    starting_seat_index: int = 0
    held_dice_indices: DieIndices = ()
    """The dice that the current player has selected. The next throw applies them."""
    pending_recaps: tuple[Recap, ...] = ()
    """Turns or rounds that the same command completed before `position.last`."""
    is_reminder_sent: bool = False
    is_hint_used: bool = False


class Simultaneous(Frozen, frozen=True):
    """A game in which each seat plays on a child table. This table shows the standings."""

    child_table_ids: tuple[int, ...] = field(name="table_ids")
    """By seat index."""
    check_at: float
    """When the child tables are next checked for inactivity."""
    turn_count: int = field(default=0, name="turns_shown")
    """The turns that all players together had completed at the last check."""
    half_finished_at: float | None = None
    pending_close_reason: CloseReason | None = field(default=None, name="closing")
    """With `forfeiting_seat_index`, a close that a database of format 2 holds half done."""
    forfeiting_seat_index: int | None = field(default=None, name="gives_up")


class Ended(Frozen, frozen=True):
    play: Running | None
    """The final state of the game. None if the lobby was closed."""
    close_reason: CloseReason | None = None
    """None if the game ended by its rules."""
    has_moves: bool = False
    """A game without a move has no result."""
    placements: tuple[LeaderboardPlacement, ...] = ()
    series_scores: tuple[int, ...] = ()
    """By seat index: the wins, or the rounds owed, in this game and the earlier ones."""
    series_game_count: int = 0


type Phase = Lobby | Running | Simultaneous | Ended


class Successors(Frozen, frozen=True):
    """The tables that follow this one, and who waits for them."""

    reserved_seats: tuple[Seat, ...] = ()
    rematch_table_id: int | None = None
    second_table_id: int | None = None
    """The lobby for the users who found this one full."""
    is_rematch_announced: bool = False
    """A rematch has mentioned this table's players. A further one mentions nobody."""


class NotificationType(StrEnum):
    INVITATION = "invitation"
    DECLINED = "declined"
    START = "start"
    TURN = "turn"
    REMINDER = "reminder"
    FINAL_REMINDER = "last_call"
    FINISH = "finish"


class Notification(Frozen, frozen=True):
    """A mention of users."""

    notification_type: NotificationType = field(name="occasion")
    user_ids: tuple[int, ...]
    message_id: int | None = None
    """Of a standalone notification, once it has been posted."""
    deadline: float = field(default=0, name="until")
    """Of a reminder: when the turn timed out. Of a final reminder: when the Azubi takes over."""


type MessageLocation = tuple[int, int]
"""A channel id and a message id."""


class UnconfirmedPost(Frozen, frozen=True):
    """A request for a public message, which may have created one whose id is unknown."""

    channel_id: int
    timestamp: float
    """When the request started, as a Unix time."""
    check_at: float
    """When the channel's history is searched, unless the message id has been recorded by then."""


class Messages(Frozen, frozen=True, kw_only=True):
    """A table's messages, and the requests still to be made for them, which so survive a crash."""

    channel_id: int
    message_id: int | None = None
    can_write: bool = True
    """Whether the bot may post in the channel without an interaction."""
    inline_notification: Notification | None = None
    """Shown as the text of the table's own message."""
    standalone_notification: Notification | None = None
    unconfirmed_posts: tuple[UnconfirmedPost, ...] = ()
    is_turn_mention_scheduled: bool = False
    """The current player has neither been mentioned in this turn, nor clicked anything."""
    needs_repost: bool = False
    needs_render: bool = False
    """The table's message is outdated, and no user is waiting for a response that updates it."""
    pending_deletions: tuple[MessageLocation, ...] = ()

    @property
    def has_pending_post(self) -> bool:
        notification = self.standalone_notification
        is_unposted = notification is not None and notification.message_id is None
        return is_unposted or self.needs_repost

    @property
    def has_pending_requests(self) -> bool:
        return self.needs_render or bool(self.pending_deletions) or self.has_pending_post

    def find_due_post(self, now: float) -> UnconfirmedPost | None:
        return next((post for post in self.unconfirmed_posts if post.check_at <= now), None)

    def schedule_deletion(self, message_id: int | None) -> Messages:
        if message_id is None:
            return self
        location = (self.channel_id, message_id)
        return replace(self, pending_deletions=(*self.pending_deletions, location))

    def clear_standalone_notification(self) -> Messages:
        if self.standalone_notification is None:
            return self
        messages = self.schedule_deletion(self.standalone_notification.message_id)
        return replace(messages, standalone_notification=None)


class Table(Frozen, frozen=True, kw_only=True):
    id: int
    guild_id: int
    game: GameName
    config: TableConfig
    origin: Origin = Standalone()
    seats: tuple[Seat, ...]
    phase: Phase = Lobby()
    ply: int = 0
    """Counts the changes after which a button would do something else. Every button carries it."""
    updated_at: float
    """When the table's timeouts were last restarted."""
    successors: Successors = Successors()
    messages: Messages

    @property
    def is_in_lobby(self) -> bool:
        return isinstance(self.phase, Lobby)

    @property
    def is_ended(self) -> bool:
        return isinstance(self.phase, Ended)

    @property
    def is_finished(self) -> bool:
        """Whether the game has reached a final position. A closed table has usually not."""
        return self.play is not None and self.play.position.is_over

    @property
    def is_void(self) -> bool:
        """Whether the game was forfeited before its first move."""
        # Format 1 does not store `has_moves`, hence the other conditions.
        has_moves = self.has_moves or self.placements
        return self.is_finished and not (has_moves or self.position.rounds_played)

    @property
    def close_reason(self) -> CloseReason | None:
        return self.phase.close_reason if isinstance(self.phase, Ended) else None

    @property
    def placements(self) -> tuple[LeaderboardPlacement, ...]:
        return self.phase.placements if isinstance(self.phase, Ended) else ()

    @property
    def has_moves(self) -> bool:
        """Whether an ended game had a move. It is False until the end."""
        return isinstance(self.phase, Ended) and self.phase.has_moves

    @property
    def held_dice_indices(self) -> DieIndices:
        return self.phase.held_dice_indices if isinstance(self.phase, Running) else ()

    @property
    def is_hint_used(self) -> bool:
        return self.play is not None and self.play.is_hint_used

    @property
    def play(self) -> Running | None:
        """The current or final state of a game in turns. None in the other phases."""
        match self.phase:
            case Running():
                return self.phase
            case Ended():
                return self.phase.play
        return None

    @property
    def position(self) -> AnyGame:
        """The current or final position, or the initial one while `play` is None."""
        play = self.play
        return play.position if play else self.initial_position

    @property
    def initial_position(self) -> AnyGame:
        starting_seat_index = self.play.starting_seat_index if self.play else 0
        return registry.create_initial_position(
            self.game, len(self.seats), starting_seat_index, self.config.house_rules
        )

    @property
    def daily(self) -> DailyGame | None:
        return self.origin if isinstance(self.origin, DailyGame) else None

    @property
    def tournament_match(self) -> TournamentMatch | None:
        return self.origin if isinstance(self.origin, TournamentMatch) else None

    @property
    def parent_table_id(self) -> int | None:
        return self.origin.parent_table_id if isinstance(self.origin, ChildTable) else None

    @property
    def is_rematch(self) -> bool:
        return isinstance(self.origin, Standalone) and self.origin.is_rematch

    @property
    def is_ephemeral(self) -> bool:
        """Whether only the table's one player sees its message."""
        return self.config.is_private or isinstance(self.origin, DailyGame)

    @property
    def allows_hints(self) -> bool:
        """Whether one user plays alone against the computer."""
        return self.play is not None and self.player_count == 1 and self.has_wirt

    @property
    def allows_seat_reservations(self) -> bool:
        """Whether a rematch can follow, in which other users can reserve a seat."""
        return not (self.is_in_lobby or self.is_ephemeral or self.tournament_match)

    @property
    def is_ranked(self) -> bool:
        """Whether a win at this table is a highscore."""
        is_duel = len(self.seats) == 2 and self.has_wirt and self.config.level is Level.WIRT
        return is_duel and not (self.config.house_rules or self.is_hint_used)

    @property
    def max_seats(self) -> int:
        game_type = registry.GAME_TYPES[self.game]
        return MAX_SIMULTANEOUS_SEATS if game_type.supports_simultaneous else game_type.max_seats

    @property
    def host(self) -> Seat:
        return next(seat for seat in self.seats if seat.user_id != WIRT_USER_ID)

    @property
    def current_seat(self) -> Seat:
        return self.seats[self.position.current_seat]

    @property
    def has_wirt(self) -> bool:
        return self.find_seat_index(WIRT_USER_ID) is not None

    @property
    def player_count(self) -> int:
        """The number of seats other than the Wirt's, including those whose user has left."""
        return len(self.seats) - self.has_wirt

    @property
    def departed_seats(self) -> tuple[int, ...]:
        recorded_indices = self.play.position.departed_seats if self.play else ()
        return (*recorded_indices, *[i for i, seat in enumerate(self.seats) if seat.has_left])

    @property
    def active_user_ids(self) -> list[int]:
        """The users who are seated and have not left."""
        left_indices = self.departed_seats
        return [
            seat.user_id
            for index, seat in enumerate(self.seats)
            if seat.is_member and index not in left_indices
        ]

    @property
    def human_seat_indices(self) -> list[int]:
        """The seats whose moves a person makes."""
        left_indices = self.departed_seats
        return [
            index
            for index, seat in enumerate(self.seats)
            if not seat.is_played_by_wirt and index not in left_indices
        ]

    def find_seat_index(self, user_id: int) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.user_id == user_id:
                return index
        return None

    def update_seat(self, index: int, **changes: object) -> Table:
        seat = replace(self.seats[index], **changes)
        return replace(self, seats=replace_item(self.seats, index, seat))

    def update_phase(self, **changes: object) -> Table:
        return replace(self, phase=replace(self.phase, **changes))

    def update_messages(self, **changes: object) -> Table:
        return replace(self, messages=replace(self.messages, **changes))

    def clear_standalone_notification(self) -> Table:
        return replace(self, messages=self.messages.clear_standalone_notification())

    def hide_secrets(self) -> Table:
        """Return this table with the position that a spectator may see."""
        if self.play is None:
            return self
        play = replace(self.play, position=self.play.position.get_player_view(None))
        return self.update_phase(play=play) if self.is_ended else replace(self, phase=play)
