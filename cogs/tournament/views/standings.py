"""Renders the full standings, a page at a time."""

from collections import Counter
from collections.abc import Sequence
from itertools import batched

from cogs.tournament.views.formatting import (
    build_custom_id,
    format_entrant_names,
    format_metric,
    format_points,
    format_title,
)
from cogs.ui.components import build_pagination_rows
from cogs.ui.content import MessageContent, build_embed, format_italic
from cogs.ui.language import _
from rules.tournament.record import TournamentRecord
from rules.tournament.standings import Standing, compute_standings

PAGE_SIZE = 10


def render_standings(
    record: TournamentRecord, user_id: int, page_index: int | None = None
) -> MessageContent:
    """Without `page_index`, return the page with the rank of `user_id`."""
    tournament = record.tournament
    standings, own_index = compute_standings(tournament), tournament.find_entrant_index(user_id)
    if not standings:
        return MessageContent(_("No round has been played yet."))
    pages = list(batched(standings, PAGE_SIZE, strict=False))
    if page_index is None:
        ranked_indices = [standing.entrant_index for standing in standings]
        page_index = (
            ranked_indices.index(own_index) // PAGE_SIZE if own_index in ranked_indices else 0
        )
    page_index, names = min(page_index, len(pages) - 1), format_entrant_names(tournament)
    point_counts = Counter(standing.points for standing in standings if not standing.final_level)
    lines = []
    for standing in pages[page_index]:
        lines.append(_format_standing(standing, names, is_own=standing.entrant_index == own_index))
        if not standing.final_level and point_counts[standing.points] > 1:
            tie_breakers = (format_metric(*entry) for entry in standing.tie_breakers.items())
            lines.append(format_italic(", ".join(tie_breakers)))
    notes = [_("In brackets: the points of each round.")]
    if any(standing.dropped_round_index is not None for standing in standings):
        notes.append(_("The struck round is dropped."))
    if max(point_counts.values(), default=0) > 1:
        notes.append(_("In italics: what decides between equal points."))
    if tournament.final:
        notes.append(_("🏁 The final decides these places."))
    title = f"{_('Standings')} · {format_title(tournament)}"
    return MessageContent(
        embed=build_embed(title, lines, footer=" ".join(notes)),
        rows=build_pagination_rows(build_custom_id(record, "page-"), page_index, len(pages)),
    )


def _format_standing(standing: Standing, names: Sequence[str], *, is_own: bool) -> str:
    round_points = [
        format_points(score.points) if score else "–" for score in standing.round_scores
    ]
    if (dropped_index := standing.dropped_round_index) is not None:
        round_points[dropped_index] = f"~~{round_points[dropped_index]}~~"
    name = names[standing.entrant_index] + (" 🏁" if standing.final_level else "")
    marker = "👉 " if is_own else ""
    points = f"**{format_points(standing.points)}** ({' · '.join(round_points)})"
    return f"`{standing.rank}.` {marker}{name}: {points}"
