"""A game that all seats play at the same time.

Each seat plays on a private child table, so a move needs only that table's lock. The parent table
shows the standings. When all child tables have ended, their logs are merged into one game on the
parent, which then ends like any other.

Once half of the players have finished, each of the others has `turn_seconds` for a move. They are
reminded after half of that time, and at its end the Azubi finishes their sheet. One reminder
mentions all who are idle. It belongs to the child table of one of them, so that the moves of the
others need no further lock.
"""

from collections.abc import Sequence
from functools import reduce

from msgspec.structs import replace

from rules.durations import MINUTE
from rules.games import log
from rules.games.moves import Leave
from rules.table import play
from rules.table.deadlines import get_expiry_time
from rules.table.state import (
    WIRT_USER_ID,
    ChildTable,
    CloseReason,
    Ended,
    Messages,
    Notification,
    NotificationType,
    Running,
    Seat,
    Simultaneous,
    Table,
    TableConfig,
)
from rules.table.transition import Transition

MAX_CHECK_INTERVAL_SECONDS = MINUTE


def start_game(transition: Transition, lobby: Table) -> None:
    context = transition.context
    children = [_create_child(lobby, seat, context.generate_table_id()) for seat in lobby.seats]
    for child in children:
        play.start_game(transition, child)
    child_ids = tuple(child.id for child in children)
    transition.put_table(
        replace(
            lobby,
            phase=Simultaneous(child_ids, check_at=context.now + MAX_CHECK_INTERVAL_SECONDS),
            ply=lobby.ply + 1,
            updated_at=context.now,
        )
    )


def get_children(transition: Transition, parent: Table) -> list[Table]:
    """Return the child tables of `parent` by seat index, or none if it is in another phase."""
    if not isinstance(parent.phase, Simultaneous):
        return []
    return transition.get_tables(parent.phase.child_table_ids)


def update_parents(transition: Transition) -> None:
    """Apply the progress that child tables have made in `transition` to their parents.

    Most turns only outdate the standings. The parent's state is needed, and so its lock, only
    when a player completes their first turn or their last.
    """
    parent_ids = set()
    for child in transition.tables.values():
        previous = transition.snapshot.tables.get(child.id)
        if child.parent_table_id is None or previous is None or previous.is_ended:
            continue
        has_completed_turn = child.id in transition.recaps_by_table
        if child.is_ended or has_completed_turn:
            transition.outdated_table_ids.add(child.parent_table_id)
        if child.is_ended or (has_completed_turn and not previous.position.rounds_played):
            parent_ids.add(child.parent_table_id)
    for parent in map(transition.find_table, parent_ids):
        if parent and isinstance(parent.phase, Simultaneous):
            _update_progress(transition, parent, parent.phase)


def transfer_reminders(transition: Transition) -> None:
    """Move each reminder whose owner is no longer idle to a mentioned player who still is."""
    for owner in list(transition.tables.values()):
        reminder = owner.messages.standalone_notification
        if reminder is None or owner.parent_table_id is None or _is_reminded(owner):
            continue
        parent = transition.find_table(owner.parent_table_id)
        for child in get_children(transition, parent) if parent else ():
            is_idle = _is_reminded(child) and child.host.user_id in reminder.user_ids
            if is_idle and child.messages.standalone_notification is None:
                for table, notification in ((owner, None), (child, reminder)):
                    updated = table.update_messages(standalone_notification=notification)
                    transition.put_table(updated, is_visible=False)
                break


def process_timeouts(transition: Transition, parent: Table, phase: Simultaneous) -> None:
    """Remind inactive players, assign the Azubi to those past their deadline, or expire."""
    now, children = transition.context.now, get_children(transition, parent)
    if phase.pending_close_reason:
        return close_game(
            transition, parent, phase.pending_close_reason, phase.forfeiting_seat_index
        )
    if phase.half_finished_at is not None:
        _process_idle_players(transition, children, phase.half_finished_at)
    _update_progress(transition, parent, phase)
    parent = transition.get_table(parent.id)
    has_idle_players = any(child.id in transition.tables for child in children)
    if not parent.is_ended and not has_idle_players and get_expiry_time(parent) <= now:
        close_game(transition, parent, CloseReason.EXPIRED, forfeiting_seat_index=None)


def close_game(
    transition: Transition, parent: Table, reason: CloseReason, forfeiting_seat_index: int | None
) -> None:
    """Close all child tables, and merge them.

    The game still has a result if one player remains, or if all who remain have finished.
    """
    for child in get_children(transition, parent):
        if not child.is_ended:
            play.close_table(transition, child, reason)
    merged = _merge_children(transition, parent, forfeiting_seat_index)
    if not merged.is_finished:
        play.close_table(transition, merged, reason)


def _create_child(lobby: Table, seat: Seat, table_id: int) -> Table:
    return Table(
        id=table_id,
        guild_id=lobby.guild_id,
        game=lobby.game,
        config=TableConfig(
            turn_seconds=lobby.config.turn_seconds,
            level=lobby.config.level,
            house_rules=lobby.config.house_rules,
            is_private=True,
        ),
        origin=ChildTable(lobby.id),
        seats=(seat,),
        updated_at=lobby.updated_at,
        messages=Messages(channel_id=lobby.messages.channel_id, can_write=lobby.messages.can_write),
    )


def _update_progress(transition: Transition, parent: Table, phase: Simultaneous) -> None:
    now, children = transition.context.now, get_children(transition, parent)
    if all(child.is_ended for child in children):
        _merge_children(transition, parent, forfeiting_seat_index=None)
        return
    half_finished_at = phase.half_finished_at
    if half_finished_at is None and _has_half_finished(children):
        half_finished_at = now
    timeouts = [
        timeout
        for child in children
        if half_finished_at is not None and not child.is_ended
        for timeout in _get_timeouts(child, half_finished_at)
        if timeout > now
    ]
    turn_count = sum(child.position.rounds_played + child.is_ended for child in children)
    parent = replace(
        parent,
        seats=tuple(
            replace(seat, has_left=bool(child.departed_seats))
            for seat, child in zip(parent.seats, children, strict=True)
        ),
        phase=replace(
            phase,
            check_at=min([now + MAX_CHECK_INTERVAL_SECONDS, *timeouts]),
            turn_count=turn_count,
            half_finished_at=half_finished_at,
        ),
        updated_at=max(child.updated_at for child in children),
    )
    if all(child.position.rounds_played or child.is_ended for child in children):
        parent = parent.clear_standalone_notification()  # Everyone has noticed the start.
    transition.put_table(parent, is_visible=turn_count != phase.turn_count)


def _has_half_finished(children: Sequence[Table]) -> bool:
    """Return whether at least half of the users who have not left have finished."""
    remaining = [
        child
        for child in children
        if child.seats[0].user_id != WIRT_USER_ID and not child.departed_seats
    ]
    return 2 * sum(child.is_ended for child in remaining) >= len(remaining)


def _get_timeouts(child: Table, half_finished_at: float) -> tuple[float, float]:
    """Return when the player of `child` is reminded, and when the Azubi takes over."""
    started_at, turn_seconds = max(child.updated_at, half_finished_at), child.config.turn_seconds
    return started_at + turn_seconds / 2, started_at + turn_seconds


def _process_idle_players(
    transition: Transition, children: Sequence[Table], half_finished_at: float
) -> None:
    """Substitute the players past their deadline, and post one reminder if any is due for one.

    It includes those who have been idle for a quarter of `turn_seconds`, which is therefore the
    minimum interval between two reminders.
    """
    now, is_reminder_due = transition.context.now, False
    idle_children, deadlines = [], []
    for child in children:
        if not isinstance(child.phase, Running):
            continue
        reminder_time, deadline = _get_timeouts(child, half_finished_at)
        is_idle = reminder_time - child.config.turn_seconds / 4 <= now
        if deadline <= now:
            transition.put_table(child.update_seat(0, has_substitute=True))
        elif is_idle and not child.phase.is_reminder_sent:
            idle_children.append(child.update_phase(is_reminder_sent=True))
            deadlines.append(deadline)
            is_reminder_due |= reminder_time <= now
    if not is_reminder_due:
        return
    user_ids = tuple(child.host.user_id for child in idle_children)
    reminder = Notification(NotificationType.FINAL_REMINDER, user_ids, deadline=min(deadlines))
    # The newest click is the likeliest to allow a follow-up where the bot cannot write.
    owner = max(idle_children, key=lambda child: child.updated_at)
    for child in (*idle_children, owner.update_messages(standalone_notification=reminder)):
        transition.put_table(child, is_visible=False)


def _is_reminded(child: Table) -> bool:
    return isinstance(child.phase, Running) and child.phase.is_reminder_sent


def _merge_children(
    transition: Transition, parent: Table, forfeiting_seat_index: int | None
) -> Table:
    """Replay each seat's moves on `parent`, then the departures in their order, and return it.

    As in a game in turns, the last player to remain has won and can no longer leave.
    """
    children = get_children(transition, parent)
    steps = [
        replace(step, seat=seat_index)
        for seat_index, child_log in enumerate(transition.get_logs([c.id for c in children]))
        for step in child_log
        if not isinstance(step.move, Leave)
    ]
    running = Running(reduce(log.apply_step, steps, parent.initial_position))
    parent = replace(
        parent,
        seats=tuple(
            replace(
                seat,
                has_left=False,
                has_substitute=child.seats[0].has_substitute,
                had_substitute=child.seats[0].had_substitute,
            )
            for seat, child in zip(parent.seats, children, strict=True)
        ),
        phase=Ended(running) if running.position.is_over else running,
        ply=parent.ply + len(steps),
        updated_at=transition.context.now,
    ).update_messages(inline_notification=None, needs_repost=False)
    transition.put_table(parent)
    transition.steps_by_table[parent.id] = steps

    departures = sorted(
        (child.origin.leave_order, seat_index)
        for seat_index, child in enumerate(children)
        if isinstance(child.origin, ChildTable) and child.departed_seats
    )
    for seat_index in (*(index for _order, index in departures), forfeiting_seat_index):
        if not (seat_index is None or seat_index in parent.departed_seats or parent.is_ended):
            parent = play.forfeit_seat(transition, parent, seat_index)
    return parent
