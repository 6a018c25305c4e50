"""Applies commands to tables in memory: no Discord, no database and no real clock."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from rules.games.registry import GameName
from rules.guild_settings import GuildSettings
from rules.table import commands
from rules.table.errors import CommandError
from rules.table.lifecycle.opening import TableOptions, create_config
from rules.table.reducer import apply_command, resume_transition
from rules.table.state import WIRT_USER_ID, Lobby, Messages, Seat, Table
from rules.table.transition import Context, MissingInputError, Snapshot

ANNA, BEN, CLARA, DIRK, MODERATOR = 101, 102, 103, 104, 199
GUILD_ID, CHANNEL_ID = 1, 2


class FirstSeatRandom(Random):
    """Seeded dice, and the first seat starts."""

    def randrange(self, start, stop=None, step=1):
        return 0 if stop is None else super().randrange(start, stop, step)


def create_seat(user_id):
    return Seat(user_id, f"User {user_id}", "en")


class TableDriver:
    def __init__(self, wirt, rng=None):
        self.wirt, self.rng = wirt, rng or FirstSeatRandom(1)
        self.now = 1000.0
        self.settings = GuildSettings()
        self.is_chat_busy = False
        self.tables, self.logs, self.events = {}, defaultdict(list), []
        self._ids = count(1000)

    def __getitem__(self, table_id):
        return self.tables[table_id]

    def execute(self, table_id, command):
        """Apply `command` as the service does, loading only what the reducer asks for."""
        table_ids, log_ids = {table_id}, set()
        while True:
            snapshot = Snapshot(
                {id_: self.tables.get(id_) for id_ in table_ids},
                {id_: tuple(self.logs[id_]) for id_ in log_ids},
            )
            try:
                transition = apply_command(snapshot, table_id, command, self.create_context())
                while not transition.is_complete:
                    resume_transition(transition)
            except MissingInputError as missing:
                table_ids.update(missing.table_ids)
                log_ids.update(missing.log_ids)
            else:
                self._commit_transition(transition)
                return transition

    def get_rejection(self, table_id, command):
        with pytest.raises(CommandError) as raised:
            self.execute(table_id, command)
        return raised.value.reason

    def create_table(self, user_id, game, **options):
        return Table(
            id=next(self._ids),
            guild_id=GUILD_ID,
            game=GameName(game),
            config=create_config(GameName(game), TableOptions(**options), self.settings),
            seats=(create_seat(user_id),),
            updated_at=self.now,
            messages=Messages(channel_id=CHANNEL_ID),
        )

    def open_table(self, table):
        self.execute(table.id, commands.OpenTable(table.host.user_id, table))
        self.execute(table.id, commands.SetTableMessage((CHANNEL_ID, next(self._ids)), True))
        return table.id

    def open_solo_game(self, game="kniffel", **options):
        table = self.create_table(ANNA, game, **options)
        return self.open_table(replace(table, seats=(*table.seats, Seat(WIRT_USER_ID))))

    def open_challenge(self, *invitee_ids, game="kniffel"):
        return self.open_table(replace(self.create_table(ANNA, game), phase=Lobby(invitee_ids)))

    def open_lobby(self, *guest_ids, game="kniffel", **options):
        table_id = self.open_table(self.create_table(ANNA, game, is_open_to_all=True, **options))
        for user_id in guest_ids:
            self.join(table_id, user_id)
        return table_id

    def start_game(self, *guest_ids, is_simultaneous=False, **options):
        """Return the id of a running table with Anna in the first seat."""
        table_id = self.open_lobby(*guest_ids, **options)
        if is_simultaneous:
            self.execute(table_id, commands.ToggleSimultaneous(ANNA, 0))
        self.execute(table_id, commands.StartGame(ANNA))
        return table_id

    def join(self, table_id, user_id):
        return self.execute(table_id, commands.JoinTable(user_id, create_seat(user_id)))

    def leave(self, table_id, user_id):
        return self.execute(table_id, commands.LeaveGame(user_id, self[table_id].ply))

    def move(self, table_id, move=None):
        """Make `move` for the current player: by default the last legal one, which is quick."""
        table = self[table_id]
        move = move or table.position.get_legal_moves()[-1]
        return self.execute(
            table_id, commands.MakeMove(table.current_seat.user_id, table.ply, move)
        )

    def play_turn(self, table_id):
        """Of Kniffel or Knobel."""
        self.move(table_id)
        return self.move(table_id)

    def play_to_end(self, table_id):
        while not self[table_id].is_ended:
            self.move(table_id)

    def request_rematch(self, table_id, user_id, **fields):
        """Return the id of the rematch."""
        new_table = self.create_table(user_id, self[table_id].game)
        self.execute(table_id, commands.RequestRematch(user_id, new_table, **fields))
        return self[table_id].successors.rematch_table_id

    def advance_time(self, table_id, seconds):
        self.now += seconds
        return self.execute(table_id, commands.ProcessTimeouts())

    def create_context(self):
        return Context(
            now=self.now,
            wall_time=datetime(2026, 3, 9, tzinfo=UTC),
            rng=self.rng,
            wirt=self.wirt,
            settings=self.settings,
            daily_secret=b"secret",
            generate_table_id=self._ids.__next__,
            should_repost=lambda _table: self.is_chat_busy,
        )

    def _commit_transition(self, transition):
        self.tables |= transition.tables
        self.events += transition.events
        for table_id, steps in transition.steps_by_table.items():
            self.logs[table_id] += steps
        for table_id in transition.deleted_table_ids:
            del self.tables[table_id]
