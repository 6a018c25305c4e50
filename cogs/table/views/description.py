"""Composes a table's text, and omits the least important parts if it would be too high."""

from collections.abc import Iterator
from typing import NamedTuple

from cogs.table.views.height import TITLE_HEIGHT, estimate_text_height
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import PublicTable
from cogs.ui.language import _
from rules.games.base import MIN_SEATS

MAX_SUMMARIES = 2


class OptionalParts(NamedTuple):
    """The parts of a table that depend on the available height."""

    has_title: bool
    history: list[str]
    round: list[str]
    sheet: list[str]

    @property
    def top_lines(self) -> list[str]:
        """The history and the round. An empty line ends a block quote."""
        is_quoted = any(line.startswith("> ") for line in self.history[-1:])
        return [*self.history, *[""] * is_quoted, *self.round]

    def estimate_height(self) -> float:
        lines = [*self.top_lines, *self.sheet]
        return TITLE_HEIGHT * self.has_title + estimate_text_height(lines)


def select_optional_parts(
    presenter: AnyPresenter, public: PublicTable, max_height: float
) -> OptionalParts:
    """Return the most detailed parts that fit `max_height` pixels, or else the shortest."""
    for parts in _iterate_by_detail(presenter, public):
        if parts.estimate_height() <= max_height:
            break
    return parts


def render_absences(public: PublicTable) -> list[str]:
    table, names = public.table, public.short_names
    lines = []
    departed_seats = table.departed_seats
    if departed_seats and not table.is_finished:
        departed_names = [names[index] for index in departed_seats]
        lines.append(_("Left the game: {names}", names=", ".join(departed_names)))
    substituted_names = [
        names[index]
        for index, seat in enumerate(table.seats)
        if seat.has_substitute and index not in departed_seats
    ]
    if substituted_names and not table.is_ended:
        lines.append(_("The Azubi stands in for {names}.", names=", ".join(substituted_names)))
    ever_substituted_names = [
        names[index] for index, seat in enumerate(table.seats) if seat.had_substitute
    ]
    if ever_substituted_names and table.is_finished:
        # The text omits the Azubi, because the Wirt was the substitute at tables from version 1.0.
        lines.append(_("A stand-in played for {names}.", names=", ".join(ever_substituted_names)))
    return lines


def _iterate_by_detail(presenter: AnyPresenter, public: PublicTable) -> Iterator[OptionalParts]:
    table = public.table
    view = table.position
    pending_recaps = table.play.pending_recaps[-MAX_SUMMARIES:] if table.play else ()
    if table.is_ended and view.seat_count > MIN_SEATS:
        pending_recaps = ()
    summaries = [presenter.format_outcome(public, view, recap) for recap in pending_recaps]
    recap = presenter.render_recap(public, view, view.last) if view.last else []
    parts = OptionalParts(
        has_title=True,
        history=summaries + recap,
        round=presenter.render_round(public, view),
        sheet=presenter.render_sheet(public, view),
    )
    yield parts
    parts = parts._replace(has_title=table.is_ended or not parts.sheet)
    for index in range(len(summaries) + 1):
        yield parts._replace(history=summaries[index:] + recap)
    outcome = [presenter.format_outcome(public, view, view.last)] if recap else []
    yield OptionalParts(True, recap, parts.round, [])
    yield OptionalParts(True, outcome, parts.round, [])
    yield OptionalParts(True, outcome, [], [])
    yield OptionalParts(False, outcome, [], [])
