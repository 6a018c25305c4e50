"""Renders a lobby: an open table, a challenge or a rematch."""

from itertools import batched

from cogs.common.clocks import UptimeClock
from cogs.table.views import status
from cogs.table.views.notification import format_mentions, format_notification
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import WIRT_NAMES, PublicTable
from cogs.ui.components import BLUE, GREEN, Rows
from cogs.ui.content import SLATE, MessageContent, build_embed
from cogs.ui.language import _
from rules.games.base import MIN_SEATS
from rules.games.registry import GAME_TYPES
from rules.table.deadlines import get_expiry_time
from rules.table.lobby import count_free_seats, get_pending_invitee_ids, should_play_simultaneously
from rules.table.state import Notification, NotificationType, Table

NAMES_PER_LINE = 8
"""Limited, because each line must fit in one embed field."""


def render_lobby(presenter: AnyPresenter, table: Table, clock: UptimeClock) -> MessageContent:
    public = presenter.create_public_table(table)
    if table.is_rematch:
        kind = _("Rematch")
    else:
        kind = _("Lobby") if table.config.is_open_to_all else _("Challenge")
    title = f"{'⚔️' if _is_challenge(table) else '🎲'} {presenter.title} · {kind}"
    if table.close_reason:
        return MessageContent(
            embed=build_embed(title, status.render_close_reason(public), colour=SLATE)
        )
    seat_labels = [
        _("{name} (host)", name=name) if seat is table.host else name
        for seat, name in zip(table.seats, public.names, strict=True)
    ]
    heading = _("Seated ({count} of {most})", count=len(seat_labels), most=table.max_seats)
    if _is_challenge(table):
        heading = _("Seated")
    lines = [
        *_render_start_conditions(public),
        *_render_play_mode(table),
        *presenter.render_lobby_note(table),
        status.format_pace(table),
        _("Closes at {when}.", when=status.format_clock_time(clock, get_expiry_time(table))),
    ]
    name_lines = [" · ".join(batch) for batch in batched(seat_labels, NAMES_PER_LINE, strict=False)]
    embed = build_embed(
        title, lines, [(heading, name_lines)], footer=status.format_house_rules(presenter, table)
    )
    select = presenter.build_house_rule_select(table)
    rows = [*_build_buttons(public), *([[select]] if select else [])]
    return MessageContent(_format_message_text(table), embed, rows)


def _format_message_text(table: Table) -> str | None:
    """Return the text above the embed, since a phone shows a mention in an embed as a raw id."""
    notification = table.messages.inline_notification
    if notification and notification.notification_type is not NotificationType.INVITATION:
        return format_notification(notification)
    notified_ids = notification.user_ids if notification else ()
    user_ids = tuple(dict.fromkeys((*get_pending_invitee_ids(table), *notified_ids)))
    if not user_ids:
        return None
    if table.is_rematch:  # `user_ids` includes those who already sit in a reserved seat.
        return _("{mentions}, time for a rematch!", mentions=format_mentions(user_ids))
    return format_notification(Notification(NotificationType.INVITATION, user_ids))


def _is_challenge(table: Table) -> bool:
    return not table.config.is_open_to_all and not table.is_rematch


def _render_start_conditions(public: PublicTable) -> list[str]:
    table = public.table
    if not table.config.is_open_to_all and not get_pending_invitee_ids(table):
        return [_("By invitation. The host's menu invites more.")]
    host = public.names[table.seats.index(table.host)]
    if _is_challenge(table):
        return [_("**{name}** challenges you! The game starts once all have answered.", name=host)]
    if not table.is_rematch:
        return [_("**Pull up a chair:** anyone may join. {name} starts the game.", name=host)]
    lines = [_("**{name} wants a rematch.**", name=host)]
    if get_pending_invitee_ids(table):
        lines.append(_("It starts when all have answered."))
    else:
        lines.append(_("It starts when the next player sits down."))
    return [*lines, _("Anyone may join.")] if table.config.is_open_to_all else lines


def _render_play_mode(table: Table) -> list[str]:
    if table.config.is_simultaneous or should_play_simultaneously(table):
        return [_("**All at once:** everyone plays their own sheet, and nobody waits.")]
    return []


def _build_buttons(public: PublicTable) -> Rows:
    table, game_type = public.table, GAME_TYPES[public.table.game]
    seat_count = len(table.seats)
    is_challenge = _is_challenge(table) and bool(get_pending_invitee_ids(table))
    has_free_seat = count_free_seats(table) > 0
    if is_challenge:
        join_label, leave_label = _("Accept"), _("Decline")
    elif table.is_rematch:
        join_label, leave_label = _("I'm in"), _("Not this time")
    else:
        join_label, leave_label = _("Join"), _("Leave")
    join_buttons = [
        public.build_button("join", join_label, GREEN, seat_count < table.max_seats),
        public.build_button("leave", leave_label),
        public.build_button("start", _("Start"), BLUE, seat_count >= MIN_SEATS),
    ]
    template = (
        _("Unseat the {wirt} (computer)") if table.has_wirt else _("Seat the {wirt} (computer)")
    )
    label = template.format(wirt=WIRT_NAMES[table.config.level])
    host_buttons = [public.build_button("wirt", label, enabled=has_free_seat or table.has_wirt)]
    if game_type.supports_simultaneous and seat_count <= game_type.max_seats:
        label = _("In turns") if table.config.is_simultaneous else _("All at once")
        host_buttons.append(public.build_button("together", label))
    rows = [join_buttons, [*host_buttons, public.build_menu_button()]]
    if table.config.is_open_to_all and not has_free_seat:
        rows.insert(0, [public.build_button("second", _("Sit at a second table"), GREEN)])
    return rows
