"""Renders a guild's open tournaments, and how to open one."""

from collections.abc import Sequence

from cogs.tournament.views.card import format_phase
from cogs.tournament.views.formatting import build_action_button, format_title
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import _
from rules.tournament.record import TournamentRecord


def render_overview(records: Sequence[TournamentRecord]) -> MessageContent:
    lines = [
        _(
            "Anyone can organise one: use /tournament, choose a game and, if you like, a day and "
            "a time. I take the sign-up, draw the tables, count the points and post the podium."
        ),
        *([] if records else [_("No tournament is open here at the moment.")]),
    ]
    sections, buttons = [], []
    for number, record in enumerate(records, start=1):
        tournament = record.tournament
        sections.append((f"{number}. {format_title(tournament)}", [format_phase(tournament)]))
        buttons.append(build_action_button(record, "repost", f"{number}. {tournament.config.name}"))
    embed = build_embed(f"🏆 {_('Tournaments')}", lines, sections)
    return MessageContent(embed=embed, rows=[[button] for button in buttons])
