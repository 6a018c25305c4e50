"""A game in turns: its start, the moves of users and of the computer, and its end."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.daily import create_daily_dice_roller
from rules.games import log
from rules.games.base import DiceRoller
from rules.games.log import Step
from rules.games.moves import Leave, Move
from rules.games.registry import AnyGame, Recap, create_initial_position, get_completed_round
from rules.games.throwing import ThrowingGame
from rules.table.commands import MakeMove, SetResultShared, ToggleHold, resolve_move
from rules.table.errors import CommandError, RejectionReason, require_seat, require_turn
from rules.table.events import GameEnded, ScorePreviewChanged
from rules.table.state import CloseReason, Ended, Lobby, Running, Table
from rules.table.transition import Context, Transition
from rules.wirt.advisor import Level
from rules.wirt.wirt import update_opponent_model

MAX_PENDING_RECAPS = 10
COMPUTER_BATCH_SIZE = 10
"""The computer takes about a millisecond for this many moves."""


def start_game(transition: Transition, lobby: Table) -> None:
    context, seat_count = transition.context, len(lobby.seats)
    assert isinstance(lobby.phase, Lobby)
    starting_user_id = lobby.phase.starting_user_id
    starting_seat_index = lobby.find_seat_index(starting_user_id) if starting_user_id else None
    if starting_seat_index is None:
        starting_seat_index = context.rng.randrange(seat_count)
    position = create_initial_position(
        lobby.game, seat_count, starting_seat_index, lobby.config.house_rules
    )
    phase = Running(position, starting_seat_index)
    transition.put_table(replace(lobby, phase=phase, ply=lobby.ply + 1, updated_at=context.now))


def toggle_hold(transition: Transition, table: Table, command: ToggleHold) -> None:
    """Holds do not advance the ply, so several from one rendered message all apply."""
    running = require_turn(table, command.user_id, command.ply)
    if reason := running.position.validate_hold(command.die_index):
        raise CommandError(reason, table)
    held_indices = tuple(sorted({*running.held_dice_indices} ^ {command.die_index}))
    transition.put_table(table.update_phase(held_dice_indices=held_indices))


def make_move(transition: Transition, table: Table, command: MakeMove) -> None:
    running = require_turn(table, command.user_id, command.ply)
    move = resolve_move(command.move, running.held_dice_indices)
    if reason := running.position.validate_move(move):
        raise CommandError(reason, table)
    _apply_move(transition, table, move, is_by_wirt=False)


def play_computer_moves(transition: Transition) -> bool:
    """Make one batch of automatic and computer moves, and return whether none is left."""
    move_count, context = 0, transition.context
    for table in list(transition.tables.values()):
        while isinstance(table.phase, Running):
            is_by_wirt, move = table.current_seat.is_played_by_wirt, table.position.automatic_move
            # A turn that started in an earlier release keeps its Roll button.
            is_automatic = move is not None and has_turn_passed(transition, table.id)
            if not (is_by_wirt or is_automatic):
                break
            if move_count == COMPUTER_BATCH_SIZE:
                return False
            move = move or _choose_move(table, context)
            table = _apply_move(transition, table, move, is_by_wirt=is_by_wirt)
            move_count += 1
    return True


def forfeit_seat(transition: Transition, table: Table, seat_index: int) -> Table:
    """Record in the position and in the log that the seat has left, and return the new table."""
    position = table.position.remove_player(seat_index)
    return _record_step(transition, table, position, Step(seat_index, Leave()))


def close_table(transition: Transition, table: Table, reason: CloseReason) -> None:
    """End a lobby or a game in turns where it stands."""
    phase = Ended(table.play, reason)
    transition.put_table(replace(table, phase=phase, updated_at=transition.context.now))


def record_game_ends(transition: Transition) -> None:
    """Emit `GameEnded` for each game that `transition` has ended."""
    for table in list(transition.tables.values()):
        if not table.is_ended or table.play is None or table.parent_table_id:
            continue
        previous = transition.snapshot.tables.get(table.id)
        if previous is None or not previous.is_ended:
            # A final move needs no stored log, whose loading would apply the move twice.
            has_moves = contains_move(transition.steps_by_table.get(table.id, ()))
            if not has_moves:
                [steps] = transition.get_logs([table.id])
                automatic_step_count = 1 if table.initial_position.automatic_move else 0
                has_moves = contains_move(steps[automatic_step_count:])
            transition.put_table(table.update_phase(has_moves=has_moves))
            transition.events.append(GameEnded(table.id))


def contains_move(steps: Iterable[Step]) -> bool:
    return any(not isinstance(step.move, Leave) for step in steps)


def has_turn_passed(transition: Transition, table_id: int) -> bool:
    """Return whether `transition` has started a new turn at the table, or its first."""
    previous, table = transition.snapshot.tables.get(table_id), transition.get_table(table_id)
    if previous is None or previous.is_in_lobby:
        return not table.is_in_lobby
    return table_id in transition.steps_by_table and (
        table.position.to_move != previous.position.to_move
        or table_id in transition.recaps_by_table
        or any(step.is_by_wirt for step in transition.steps_by_table[table_id])
    )


def use_hint(transition: Transition, table: Table, user_id: int) -> None:
    if not require_turn(table, user_id, table.ply).is_hint_used:
        transition.put_table(table.update_phase(is_hint_used=True))


def toggle_score_preview(transition: Transition, table: Table, user_id: int) -> None:
    if not isinstance(table.phase, Running):
        raise CommandError(RejectionReason.STALE, table)
    index = require_seat(table, user_id)
    table = table.update_seat(index, shows_score_preview=not table.seats[index].shows_score_preview)
    transition.put_table(table, is_visible=index == table.position.current_seat)
    transition.events.append(ScorePreviewChanged(table.guild_id, table.seats[index]))


def set_result_shared(transition: Transition, table: Table, command: SetResultShared) -> None:
    if table.daily is None or not table.is_finished:
        raise CommandError(RejectionReason.STALE, table)
    if table.daily.is_shared and command.is_shared:
        raise CommandError(RejectionReason.ALREADY_SHARED, table)
    transition.put_table(replace(table, origin=replace(table.daily, is_shared=command.is_shared)))


def create_dice_roller(table: Table, position: AnyGame, context: Context) -> DiceRoller:
    """Return the source of the faces for the next throw in `position`."""
    if table.daily and isinstance(position, ThrowingGame):
        return create_daily_dice_roller(
            context.daily_secret, table.guild_id, table.daily.day, position
        )
    return lambda _die_index: context.rng.randint(1, 6)


def _choose_move(table: Table, context: Context) -> Move:
    """The computer gets the current seat's view, so it cannot use a hidden roll."""
    position = table.position
    level = Level.AZUBI if table.current_seat.has_substitute else table.config.level
    opponent_models = [seat.opponent_model for seat in table.seats]
    view = position.get_player_view(position.current_seat)
    return context.wirt.choose_move(view, level, context.rng, opponent_models)


def _apply_move(transition: Transition, table: Table, move: Move, *, is_by_wirt: bool) -> Table:
    dice = create_dice_roller(table, table.position, transition.context)
    position, step = log.play_move(table.position, move, dice, is_by_wirt=is_by_wirt)
    if is_by_wirt and table.current_seat.has_substitute:
        table = table.update_seat(step.seat, had_substitute=True)
    return _record_step(transition, table, position, step)


def _record_step(transition: Transition, table: Table, position: AnyGame, step: Step) -> Table:
    """Put `table` into `position`, which `step` has produced, and return it."""
    assert isinstance(table.phase, Running)
    previous_position, running = table.phase.position, replace(table.phase, position=position)
    transition.steps_by_table.setdefault(table.id, []).append(step)

    if recap := get_completed_round(previous_position, position):
        recaps = transition.recaps_by_table.setdefault(table.id, [])
        running = replace(running, pending_recaps=tuple(recaps[-MAX_PENDING_RECAPS:]))
        recaps.append(recap)
        table = _update_opponent_models(table, recap)

    # When another seat leaves, the current player keeps their buttons, holds and deadline.
    is_turn_unchanged = recap is None and position.to_move == previous_position.to_move
    if not (isinstance(step.move, Leave) and is_turn_unchanged):
        running = replace(running, held_dice_indices=position.held_indices, is_reminder_sent=False)
        table = replace(table, ply=table.ply + 1, updated_at=transition.context.now)

    table = replace(table, phase=Ended(running) if position.is_over else running)
    transition.put_table(table)
    return table


def _update_opponent_models(table: Table, recap: Recap) -> Table:
    for index, seat in enumerate(table.seats):
        if seat.opponent_model is not None and not seat.has_substitute:
            opponent_model = update_opponent_model(seat.opponent_model, recap, index)
            table = table.update_seat(index, opponent_model=opponent_model)
    return table
