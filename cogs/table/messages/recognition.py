"""Tells by its buttons whether one of the bot's messages belongs to a table."""

from collections.abc import Sequence

from rules.table.state import Table

_TABLE_ACTIONS = (":menu", ":rematch")
"""Only a table message has a button with one of these."""
_TOURNAMENT_TABLE_ACTIONS = (":menu", ":review")
"""A tournament's table has no rematch."""
_NOTIFICATION_ACTIONS = (":stand-in", ":sheet", ":repost")
"""The only button of a standalone notification has one of these."""


def is_table_message(custom_ids: Sequence[str], table: Table) -> bool:
    """Return whether a message with `custom_ids` shows `table`, as its own message or a copy."""
    actions = _TOURNAMENT_TABLE_ACTIONS if table.tournament_match else _TABLE_ACTIONS
    return any(_has_action(custom_id, table.id, actions) for custom_id in custom_ids)


def is_notification(custom_ids: Sequence[str], table: Table) -> bool:
    """Return whether a message with `custom_ids` is a notification in the game of `table`."""
    table_id = table.parent_table_id or table.id
    return len(custom_ids) == 1 and _has_action(custom_ids[0], table_id, _NOTIFICATION_ACTIONS)


def _has_action(custom_id: str, table_id: int, actions: tuple[str, ...]) -> bool:
    return custom_id.endswith(actions) and f":{table_id}:" in custom_id
