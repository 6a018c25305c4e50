"""The reducer's inputs, and the result in which the command handlers collect their changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from typing import NamedTuple

from rules.games.log import Step
from rules.games.registry import Recap
from rules.guild_settings import GuildSettings
from rules.table.errors import TableNotFoundError
from rules.table.events import Event
from rules.table.state import Table
from rules.wirt.wirt import Wirt


class Context(NamedTuple):
    """Everything outside the tables on which a command's result depends."""

    now: float
    """The uptime clock, in seconds."""
    wall_time: datetime
    rng: Random
    """The source of the dice, the starting seat and the computer's bluffs."""
    wirt: Wirt
    settings: GuildSettings
    daily_secret: bytes
    generate_table_id: Callable[[], int]
    should_repost: Callable[[Table], bool]
    """Whether chat has pushed a table's message out of view."""


class Snapshot(NamedTuple):
    """The stored state that has been loaded for a command."""

    tables: Mapping[int, Table | None]
    """By id; None for a table that is known not to exist."""
    logs: Mapping[int, Sequence[Step]]


class MissingInputError(Exception):
    """The command needs more than its snapshot holds. Load that too, and apply it again."""

    def __init__(self, table_ids: Sequence[int] = (), log_ids: Sequence[int] = ()) -> None:
        super().__init__(f"the snapshot lacks the tables {table_ids} and the logs {log_ids}")
        self.table_ids = table_ids
        self.log_ids = log_ids


@dataclass(slots=True)
class Transition:
    """The changes that one command makes to `snapshot`."""

    snapshot: Snapshot
    context: Context
    table_id: int
    """The table to which the command was addressed."""
    actor_id: int | None
    """The user who issued the command, if any."""
    tables: dict[int, Table] = field(default_factory=dict)
    """The new and the changed tables, by id."""
    deleted_table_ids: set[int] = field(default_factory=set)
    outdated_table_ids: set[int] = field(default_factory=set)
    """The tables whose message has to be rendered again."""
    steps_by_table: dict[int, list[Step]] = field(default_factory=dict)
    recaps_by_table: dict[int, list[Recap]] = field(default_factory=dict)
    """The turns or rounds that those steps have completed."""
    events: list[Event] = field(default_factory=list)
    is_complete: bool = False
    """False while the computer has moves left; see `reducer.resume_transition`."""

    def find_table(self, table_id: int) -> Table | None:
        """Return the table with the changes so far, or None if it does not exist.

        Raises:
            MissingInputError: The snapshot does not include `table_id`.
        """
        if table_id in self.tables:
            return self.tables[table_id]
        if table_id not in self.snapshot.tables:
            raise MissingInputError(table_ids=[table_id])
        return self.snapshot.tables[table_id]

    def get_table(self, table_id: int) -> Table:
        """Like `find_table`, but raise `TableNotFoundError` instead of returning None."""
        table = self.find_table(table_id)
        if table is None:
            raise TableNotFoundError(table_id)
        return table

    def get_tables(self, table_ids: Sequence[int]) -> list[Table]:
        """Like `get_table` for each id, with one `MissingInputError` for all that are missing."""
        loaded_ids = self.tables.keys() | self.snapshot.tables.keys()
        if not loaded_ids.issuperset(table_ids):
            raise MissingInputError(table_ids=table_ids)
        return [self.get_table(table_id) for table_id in table_ids]

    def get_logs(self, table_ids: Sequence[int]) -> list[list[Step]]:
        """Return each table's stored steps, followed by those of this transition."""
        stored_logs = self.snapshot.logs
        if any(table_id not in stored_logs for table_id in table_ids):
            raise MissingInputError(log_ids=table_ids)
        return [[*stored_logs[id_], *self.steps_by_table.get(id_, ())] for id_ in table_ids]

    def put_table(self, table: Table, *, is_visible: bool = True) -> None:
        """Add or replace `table`. `is_visible` is whether its message shows the change."""
        self.tables[table.id] = table
        if is_visible:
            self.outdated_table_ids.add(table.id)

    def delete_table(self, table_id: int) -> None:
        self.tables.pop(table_id, None)
        self.outdated_table_ids.discard(table_id)
        self.deleted_table_ids.add(table_id)
