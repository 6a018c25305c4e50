"""The table's reducer: from stored state, a command and a context to the new state."""

from typing import assert_never

from rules.table import commands, lobby, messages, notifications, play, simultaneous
from rules.table.commands import Command
from rules.table.lifecycle import leaving, opening, privacy, rematch, timeouts, tournament_match
from rules.table.state import CloseReason
from rules.table.transition import Context, Snapshot, Transition


def apply_command(
    snapshot: Snapshot, table_id: int, command: Command, context: Context
) -> Transition:
    """Apply `command` to a table, and return the changes. `snapshot` is not modified.

    If the computer has many moves to make afterwards, the result is not `is_complete`, and has to
    be passed to `resume_transition` until it is.

    Raises:
        CommandError: The table rejects the command.
        TableNotFoundError: The table does not exist.
        MissingInputError: The command needs a table or a log that `snapshot` does not include.
    """
    actor_id = command.user_id if isinstance(command, commands.UserCommand) else None
    transition = Transition(snapshot, context, table_id, actor_id)
    _dispatch_command(transition, command)
    resume_transition(transition)
    return transition


def resume_transition(transition: Transition) -> None:
    """Make one batch of the computer's moves. After the last, apply the consequences of all.

    Raises:
        MissingInputError: As `apply_command`, with which the caller has to start again.
    """
    if not play.play_computer_moves(transition):
        return
    simultaneous.update_parents(transition)
    simultaneous.transfer_reminders(transition)
    play.record_game_ends(transition)
    notifications.update_notifications(transition)
    privacy.delete_unreferenced_tables(transition)
    transition.is_complete = True


def _dispatch_command(transition: Transition, command: Command) -> None:
    if isinstance(command, commands.OpenTable):
        return opening.open_table(transition, command.table)
    if isinstance(command, commands.OpenMatch):
        return tournament_match.open_match(transition, command.table)
    table = transition.get_table(transition.table_id)
    match command:
        case commands.MakeMove():
            play.make_move(transition, table, command)
        case commands.ToggleHold():
            play.toggle_hold(transition, table, command)
        case commands.UseHint(user_id):
            play.use_hint(transition, table, user_id)
        case commands.ToggleScorePreview(user_id):
            play.toggle_score_preview(transition, table, user_id)
        case commands.SetResultShared():
            play.set_result_shared(transition, table, command)

        case commands.JoinTable(seat=seat):
            lobby.join_table(transition, table, seat)
        case commands.LeaveLobby(user_id):
            lobby.leave_lobby(transition, table, user_id)
        case commands.InviteUsers():
            lobby.invite_users(transition, table, command)
        case commands.RemoveUser():
            lobby.remove_user(transition, table, command)
        case commands.ToggleWirt():
            lobby.toggle_wirt(transition, table, command)
        case commands.ToggleSimultaneous():
            lobby.toggle_simultaneous(transition, table, command)
        case commands.SetHouseRules():
            lobby.set_house_rules(transition, table, command)
        case commands.StartGame(user_id):
            lobby.request_start(transition, table, user_id)

        case commands.StepOut(user_id):
            leaving.step_out(transition, table, user_id)
        case commands.SubstituteIdlePlayer(user_id):
            leaving.substitute_idle_player(transition, table, user_id)
        case commands.ReturnToSeat(user_id):
            leaving.return_to_seat(transition, table, user_id)
        case commands.LeaveGame():
            leaving.leave_game(transition, table, command)
        case commands.CloseTable(user_id):
            leaving.close_table(transition, table, CloseReason.MODERATOR, user_id)
        case commands.AnonymizeUser(user_id):
            privacy.anonymize_user(transition, table, user_id)
        case commands.ProcessTimeouts():
            timeouts.process_timeouts(transition, table)
        case commands.ExtendDeadlines(seconds):
            timeouts.extend_deadlines(transition, table, seconds)
        case commands.RevokeSeat(user_id):
            tournament_match.revoke_seat(transition, table, user_id)
        case commands.CancelMatch():
            tournament_match.cancel_match(transition, table)

        case commands.ToggleSeatReservation(seat=seat):
            rematch.toggle_seat_reservation(transition, table, seat)
        case commands.RequestRematch():
            rematch.request_rematch(transition, table, command)
        case commands.JoinSecondTable():
            rematch.join_second_table(transition, table, command)

        case commands.AcknowledgeTurn():
            notifications.acknowledge_turn(transition, table, command)
        case commands.SetWritePermission(can_write):
            messages.set_write_permission(transition, table, can_write=can_write)
        case commands.StartPost(post):
            messages.start_post(transition, table, post)
        case commands.SetTableMessage():
            messages.set_table_message(transition, table, command)
        case commands.ReconcileHistory():
            messages.reconcile_history(transition, table, command)
        case commands.RecordNotification():
            messages.record_notification(transition, table, command)
        case commands.ScheduleDeletion(location):
            messages.schedule_deletion(transition, table, location)
        case commands.RecordDeletion(location):
            messages.record_deletion(transition, table, location)
        case commands.RecordRender():
            messages.record_render(transition, table)
        case commands.CancelPendingPosts():
            messages.cancel_pending_posts(transition, table)
        case _:
            assert_never(command)
