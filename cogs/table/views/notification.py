"""The wording of a table's mentions."""

from msgspec.structs import replace

from cogs.common.clocks import UptimeClock
from cogs.table.views import status
from cogs.table.views.public_table import build_custom_id
from cogs.ui.components import BLUE, build_button
from cogs.ui.content import MessageContent
from cogs.ui.language import N_, _
from rules.table.state import Notification, NotificationType, Simultaneous, Table

NOTIFICATION_TEXTS = {
    NotificationType.INVITATION: N_("{mentions}, there is a seat for you!"),
    NotificationType.DECLINED: N_("{mentions}, your invitation was declined."),
    NotificationType.START: N_("{mentions}, the game is on!"),
    NotificationType.TURN: N_("{mentions}, it's your turn."),
    NotificationType.REMINDER: N_("{mentions}, it's your turn, and the others are waiting."),
    NotificationType.FINAL_REMINDER: N_(
        "{mentions}, the others are waiting. Make a move, or the Azubi finishes your sheet."
    ),
    NotificationType.FINISH: N_("{mentions}, the game is over."),
}


def format_mentions(user_ids: tuple[int, ...]) -> str:
    return " ".join(f"<@{user_id}>" for user_id in user_ids)


def format_notification(notification: Notification) -> str:
    mentions = format_mentions(notification.user_ids)
    return _(NOTIFICATION_TEXTS[notification.notification_type], mentions=mentions)


def render_notification(
    table: Table, notification: Notification, link: str, clock: UptimeClock
) -> MessageContent:
    """Return `notification` as a message of its own. `link` leads to the table."""
    text = format_notification(notification)
    if table.parent_table_id:
        deadline = _("⏳ Until {when}", when=status.format_clock_time(clock, notification.deadline))
        # The parent's button, since that gives whoever clicks it their own sheet.
        custom_id = build_custom_id(replace(table, id=table.parent_table_id), "sheet")
        button = build_button(custom_id, _("My sheet"), BLUE)
        return MessageContent(f"{text}\n{deadline}", rows=[[button]])
    if notification.notification_type is NotificationType.REMINDER:
        button = status.build_substitute_button(table)
    elif isinstance(table.phase, Simultaneous):
        button = build_button(build_custom_id(table, "sheet"), _("My sheet"), BLUE)
    else:
        button = build_button(build_custom_id(table, "repost"), _("Bring the table down"))
    return MessageContent(f"{text} {link}", rows=[[button]])
