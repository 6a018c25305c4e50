"""Renders a simultaneous game: the parent table's standings and a child table's result."""

from collections.abc import Sequence

from cogs.common.clocks import UptimeClock
from cogs.table.views import status
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import BLUE
from cogs.ui.content import GOLD, SLATE, EmbedSection, MessageContent, build_embed
from cogs.ui.language import _
from rules.table.state import Table

MAX_LINES = 12
"""The number of standings that fit on a phone screen. A button shows the full list."""


def render_standings(
    presenter: AnyPresenter, table: Table, child_tables: Sequence[Table], clock: UptimeClock
) -> MessageContent:
    public = presenter.create_public_table(table)
    heading, lines = _render_ranking(presenter, public, child_tables)
    timeout_note = _(
        "Once half have finished, the Azubi (computer) takes over any sheet that rests for {time}.",
        time=status.format_turn_duration(table),
    )
    buttons = [public.build_button("sheet", _("My sheet"), BLUE), public.build_menu_button()]
    if len(lines) > MAX_LINES:
        buttons.insert(1, public.build_button("standings", _("All {count}", count=len(lines))))
    embed = build_embed(
        f"🎲 {presenter.title} · {_('All at once')}",
        [
            _("Everyone plays their own sheet, and nobody waits."),
            *status.render_time_limit(table, clock),
        ],
        [(heading, lines[:MAX_LINES])],
        footer=" ".join([timeout_note, status.format_house_rules(presenter, table)]).strip(),
    )
    return MessageContent(embed=embed, rows=[buttons])


def render_full_standings(
    presenter: AnyPresenter, table: Table, child_tables: Sequence[Table]
) -> MessageContent:
    heading, lines = _render_ranking(presenter, presenter.create_public_table(table), child_tables)
    return MessageContent(embed=build_embed(heading, lines))


def _render_ranking(
    presenter: AnyPresenter, public: PublicTable, child_tables: Sequence[Table]
) -> EmbedSection:
    totals = [child.position.compute_standings()[0].points for child in child_tables]
    active_totals = [
        total for total, child in zip(totals, child_tables, strict=True) if not child.departed_seats
    ]
    ranked_seats = sorted(
        range(len(child_tables)),
        key=lambda seat: (bool(child_tables[seat].departed_seats), -totals[seat]),
    )
    lines = []
    for seat in ranked_seats:
        child, name = child_tables[seat], public.short_names[seat]
        if child.departed_seats:
            lines.append(_("{name} (left)", name=name))
            continue
        rank = 1 + sum(other > totals[seat] for other in active_totals)
        turns = "✓" if child.is_ended else f"{child.position.rounds_played}/{presenter.turn_count}"
        highlights = " ".join(presenter.get_highlights(child.position))
        lines.append(f"`{rank:>2}. {totals[seat]:>3} {turns:>5}` {name} {highlights}".rstrip())
    finished_count = sum(child.is_ended for child in child_tables if not child.departed_seats)
    heading = _(
        "Points and turns · {done} of {count} finished",
        done=finished_count,
        count=len(active_totals),
    )
    return heading, lines


def render_child_result(presenter: AnyPresenter, child: Table) -> MessageContent:
    if child.close_reason or child.departed_seats:
        if child.close_reason:
            line = _(status.CLOSE_REASON_TEXTS[child.close_reason])
        else:
            line = _("You have left the game.")
        return MessageContent(embed=build_embed(f"🎲 {presenter.title}", [line], colour=SLATE))
    lines = [
        *presenter.render_sheet(presenter.create_public_table(child), child.position),
        *filter(None, presenter.get_score_breakdown(child.position, 0)),
        _("The result comes to the table in the channel once all have finished."),
    ]
    if child.seats[0].had_substitute:
        lines.insert(0, _("Your time was up, so the Azubi has finished your sheet."))
    return MessageContent(
        embed=build_embed(f"🏁 {presenter.title} · {_('Finished')}", lines, colour=GOLD)
    )
