"""Random commands from random users, and the invariants that hold after each."""

from collections import Counter
from contextlib import suppress
from functools import reduce
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from data.table_record import decode_table, encode_table
from rules.durations import DAY, MINUTE
from rules.games.log import apply_step
from rules.games.registry import GameName
from rules.table import commands
from rules.table.deadlines import get_due_time
from rules.table.errors import CommandError
from rules.table.events import GameEnded
from rules.table.state import Ended, Running, Simultaneous
from tests.support.table_driver import ANNA, BEN, CHANNEL_ID, CLARA, DIRK, TableDriver, create_seat

USER_IDS = st.sampled_from([ANNA, BEN, CLARA, DIRK])
TABLE_INDICES = st.integers(0, 20)
COMMAND_FACTORIES = [
    lambda user_id, table: commands.JoinTable(user_id, create_seat(user_id)),
    lambda user_id, table: commands.LeaveLobby(user_id),
    lambda user_id, table: commands.InviteUsers(table.host.user_id, (user_id,)),
    lambda user_id, table: commands.RemoveUser(table.host.user_id, user_id),
    lambda user_id, table: commands.ToggleWirt(user_id, table.ply),
    lambda user_id, table: commands.ToggleSimultaneous(user_id, table.ply),
    lambda user_id, table: commands.StartGame(user_id),
    lambda user_id, table: commands.ToggleHold(user_id, table.ply, 1),
    lambda user_id, table: commands.ToggleScorePreview(user_id),
    lambda user_id, table: commands.AcknowledgeTurn(user_id, table.ply),
    lambda user_id, table: commands.ExtendDeadlines(MINUTE),
    lambda user_id, table: commands.SetWritePermission(user_id == ANNA),
    lambda user_id, table: commands.StepOut(user_id),
    lambda user_id, table: commands.SubstituteIdlePlayer(user_id),
    lambda user_id, table: commands.ReturnToSeat(user_id),
    lambda user_id, table: commands.LeaveGame(user_id, table.ply),
    lambda user_id, table: commands.CloseTable(user_id),
    lambda user_id, table: commands.ToggleSeatReservation(user_id, create_seat(user_id)),
]


class TableMachine(RuleBasedStateMachine):
    def __init__(self, wirt):
        super().__init__()
        self.driver = TableDriver(wirt, Random(0))
        self.previous_tables = {}

    def get_table(self, index):
        """A low index, which Hypothesis prefers, gives a recent table."""
        return list(self.driver.tables.values())[-1 - index % len(self.driver.tables)]

    @initialize(
        game=st.sampled_from(GameName),
        guest_count=st.integers(1, 3),
        phase=st.sampled_from(["lobby", "turns", "simultaneous"]),
        is_slow_pace=st.booleans(),
    )
    def open_table(self, game, guest_count, phase, is_slow_pace):
        guest_ids = [BEN, CLARA, DIRK][:guest_count]
        table_id = self.driver.open_lobby(*guest_ids, game=game, is_slow_pace=is_slow_pace)
        if phase == "simultaneous":
            with suppress(CommandError):
                self.driver.execute(table_id, commands.ToggleSimultaneous(ANNA, 0))
        if phase != "lobby":
            self.driver.execute(table_id, commands.StartGame(ANNA))

    @precondition(lambda self: self.driver.tables)
    @rule(index=TABLE_INDICES, user_id=USER_IDS, factory=st.sampled_from(COMMAND_FACTORIES))
    def send_command(self, index, user_id, factory):
        table = self.get_table(index)
        command = factory(user_id, table)
        if not (table.parent_table_id and isinstance(command, commands.CloseTable)):
            with suppress(CommandError):
                self.driver.execute(table.id, command)

    @precondition(lambda self: self.driver.tables)
    @rule(index=TABLE_INDICES, move_count=st.sampled_from([1, 2, 5, 60]))
    def make_moves(self, index, move_count):
        table_id = self.get_table(index).id
        for _ in range(move_count):
            if isinstance(self.driver[table_id].phase, Running):
                moves = self.driver[table_id].position.get_legal_moves()
                self.driver.move(table_id, self.driver.rng.choice(moves[-3:]))

    @precondition(lambda self: self.driver.tables)
    @rule(index=TABLE_INDICES, user_id=USER_IDS)
    def request_rematch(self, index, user_id):
        with suppress(CommandError):
            self.driver.request_rematch(self.get_table(index).id, user_id)

    @rule(user_id=USER_IDS)
    def delete_user(self, user_id):
        for table_id in list(self.driver.tables):
            self.driver.execute(table_id, commands.AnonymizeUser(user_id))
        for table in self.driver.tables.values():
            assert user_id not in collect_user_ids(table)

    @rule(seconds=st.sampled_from([10, 2 * MINUTE, 4 * MINUTE, 8 * DAY]))
    def advance_time(self, seconds):
        self.driver.now += seconds
        for table_id in list(self.driver.tables):
            self.driver.execute(table_id, commands.ProcessTimeouts())

    @rule()
    def complete_requests(self):
        """Afterwards no table is due because of a request."""
        for table_id in list(self.driver.tables):
            messages = self.driver[table_id].messages
            if messages.needs_repost:
                message_id = (messages.message_id or 0) + 10_000
                self.driver.execute(
                    table_id, commands.SetTableMessage((CHANNEL_ID, message_id), True)
                )
            elif (notification := messages.standalone_notification) and not notification.message_id:
                location = (CHANNEL_ID, 77)
                command = commands.RecordNotification(notification, location)
                self.driver.execute(table_id, command)
            for command in (
                *map(commands.RecordDeletion, self.driver[table_id].messages.pending_deletions),
                commands.RecordRender(),
            ):
                if table_id in self.driver.tables:
                    self.driver.execute(table_id, command)
        assert all(get_due_time(table) > 0 for table in self.driver.tables.values())

    @invariant()
    def check_tables(self):
        for table in self.driver.tables.values():
            if table is not (previous := self.previous_tables.get(table.id)):
                self.check_table(table)
                self.check_change(previous or table, table)
        self.previous_tables = dict(self.driver.tables)

    def check_table(self, table):
        assert decode_table(encode_table(table)) == table
        user_ids = [seat.user_id for seat in table.seats if seat.is_member]
        assert len(set(user_ids)) == len(user_ids) <= table.max_seats
        if table.play:
            replayed = reduce(apply_step, self.driver.logs[table.id], table.initial_position)
            assert replayed == table.position
        match table.phase:
            case Running():
                assert not table.position.is_over
                assert table.current_seat.user_id in table.active_user_ids
                assert not table.current_seat.is_played_by_wirt
            case Simultaneous(child_table_ids=child_ids):
                assert not all(self.driver[child_id].is_ended for child_id in child_ids)
        has_game_ended = table.is_ended and table.play and not table.parent_table_id
        assert Counter(self.driver.events)[GameEnded(table.id)] == bool(has_game_ended)

    def check_change(self, previous, table):
        assert table.ply >= previous.ply
        if isinstance(previous.phase, Ended):
            assert (table.phase.play, table.close_reason) == (previous.play, previous.close_reason)


def collect_user_ids(table):
    """Return every id in `table`. The position holds only seat indices and points."""
    phase = table.phase
    notifications = (table.messages.inline_notification, table.messages.standalone_notification)
    return {
        *(seat.user_id for seat in (*table.seats, *table.successors.reserved_seats)),
        *(user_id for each in filter(None, notifications) for user_id in each.user_ids),
        *(phase.invited_user_ids + phase.allowed_user_ids if table.is_in_lobby else ()),
        *((*phase.banned_user_ids, phase.starting_user_id) if table.is_in_lobby else ()),
    }


def test_no_sequence_of_commands_breaks_an_invariant(wirt):
    run_state_machine_as_test(
        lambda: TableMachine(wirt),
        settings=settings(
            max_examples=120, stateful_step_count=30, suppress_health_check=list(HealthCheck)
        ),
    )
