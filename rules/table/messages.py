"""The bookkeeping of a table's messages: which exist, and which requests are still to be made."""

from msgspec.structs import replace

from rules.table.commands import ReconcileHistory, RecordNotification, SetTableMessage
from rules.table.simultaneous import get_children
from rules.table.state import MessageLocation, Table, UnconfirmedPost
from rules.table.transition import Transition

LATE_REQUEST_TIMEOUT_SECONDS = 20
"""A request that has timed out, or whose process was killed, can take effect within this time."""


def set_write_permission(transition: Transition, table: Table, *, can_write: bool) -> None:
    """Apply `can_write` to all tables of the game that are in the channel of `table`."""
    for each in _get_game_tables(transition, table):
        if each.messages.channel_id == table.messages.channel_id:
            transition.put_table(each.update_messages(can_write=can_write), is_visible=False)


def start_post(transition: Transition, table: Table, post: UnconfirmedPost) -> None:
    posts = (*table.messages.unconfirmed_posts, post)
    transition.put_table(table.update_messages(unconfirmed_posts=posts), is_visible=False)


def set_table_message(transition: Transition, table: Table, command: SetTableMessage) -> None:
    table = _remove_post(table, command.confirmed_post)
    table = _adopt_message(transition, table, command.location)
    if table.messages.message_id == command.location[1]:
        table = table.update_messages(can_write=command.can_write)
    transition.put_table(table, is_visible=False)


def record_notification(transition: Transition, table: Table, command: RecordNotification) -> None:
    """A notification that became obsolete while it was being posted is deleted again."""
    table = _remove_post(table, command.confirmed_post)
    _channel_id, message_id = command.location
    posted = replace(command.notification, message_id=message_id)
    if table.messages.standalone_notification in (command.notification, posted):
        table = table.update_messages(standalone_notification=posted)
    else:
        table = _add_deletion(table, command.location)
    transition.put_table(table, is_visible=False)


def reconcile_history(transition: Transition, table: Table, command: ReconcileHistory) -> None:
    """Keep the newest copy of the table and the recorded notifications, and delete the rest."""
    post, game_tables = command.post, _get_game_tables(transition, table)
    table = _remove_post(table, post)
    if any(each.messages.has_pending_post for each in game_tables):
        # One of the messages may be that post's, whose id is about to be recorded.
        check_at = transition.context.now + LATE_REQUEST_TIMEOUT_SECONDS
        return start_post(transition, table, replace(post, check_at=check_at))
    notifications = (each.messages.standalone_notification for each in game_tables)
    recorded_ids = {notification.message_id for notification in notifications if notification}
    for message_id in command.notification_ids:
        if message_id not in recorded_ids:
            table = _add_deletion(table, (post.channel_id, message_id))
    for message_id in command.table_message_ids:
        table = _adopt_message(transition, table, (post.channel_id, message_id))
    if command.table_message_ids:  # An adopted message shows the state at the time of its post.
        table = table.update_messages(needs_render=True)
    transition.put_table(table, is_visible=bool(command.table_message_ids))


def schedule_deletion(transition: Transition, table: Table, location: MessageLocation) -> None:
    transition.put_table(_add_deletion(table, location), is_visible=False)


def record_deletion(transition: Transition, table: Table, location: MessageLocation) -> None:
    remaining = tuple(each for each in table.messages.pending_deletions if each != location)
    transition.put_table(table.update_messages(pending_deletions=remaining), is_visible=False)


def record_render(transition: Transition, table: Table) -> None:
    transition.put_table(table.update_messages(needs_render=False), is_visible=False)


def cancel_pending_posts(transition: Transition, table: Table) -> None:
    notification = table.messages.standalone_notification
    posted = notification if notification and notification.message_id else None
    table = table.update_messages(needs_repost=False, standalone_notification=posted)
    transition.put_table(table, is_visible=False)


def _get_game_tables(transition: Transition, table: Table) -> list[Table]:
    """Return `table` and, in a simultaneous game, the parent and all its children."""
    parent = transition.find_table(table.parent_table_id or table.id) or table
    return [table, parent, *get_children(transition, parent)]


def _remove_post(table: Table, post: UnconfirmedPost | None) -> Table:
    remaining = tuple(each for each in table.messages.unconfirmed_posts if each != post)
    return table.update_messages(unconfirmed_posts=remaining)


def _adopt_message(transition: Transition, table: Table, location: MessageLocation) -> Table:
    """Keep the newer copy or, of an ephemeral table, the one that the user's client still has."""
    (channel_id, message_id), previous_id = location, table.messages.message_id
    if message_id == previous_id or (message_id < (previous_id or 0) and not table.is_ephemeral):
        return _add_deletion(table, location)
    if table.tournament_match and previous_id is None:
        # The first player's time starts now, since the post can have waited for a rate limit.
        table = replace(table, updated_at=transition.context.now)
    messages = table.messages.clear_standalone_notification()  # It links to the previous message.
    if not table.is_ephemeral:
        messages = messages.schedule_deletion(previous_id)
    messages = replace(messages, channel_id=channel_id, message_id=message_id, needs_repost=False)
    return replace(table, messages=messages)


def _add_deletion(table: Table, location: MessageLocation) -> Table:
    """Return `table` with `location` among its pending deletions, unless it is its own message."""
    messages, (_channel_id, message_id) = table.messages, location
    if location in messages.pending_deletions or message_id == messages.message_id:
        return table
    notification = messages.standalone_notification
    if notification and notification.message_id == message_id:
        table = table.update_messages(standalone_notification=None)
    return table.update_messages(pending_deletions=(*messages.pending_deletions, location))
