"""Renders a tournament's public messages: its card, and the call to check in."""

from collections.abc import Sequence

from cogs.games.rulebook import Rulebook
from cogs.tournament.views.description import render_description
from cogs.tournament.views.formatting import (
    build_action_button,
    format_entrant_names,
    format_points,
    format_start_markup,
    format_title,
)
from cogs.ui.components import BLUE, GREEN, Rows
from cogs.ui.content import (
    AMBER,
    GOLD,
    SLATE,
    EmbedSection,
    MessageContent,
    build_embed,
    format_place,
    format_relative_time,
    format_time_of_day,
)
from cogs.ui.language import N_, _, ngettext
from rules.tournament import phases
from rules.tournament.handlers.entrants import get_entered_indices, get_present_indices
from rules.tournament.phases import CallOffReason
from rules.tournament.record import TournamentRecord
from rules.tournament.scoring import Metric
from rules.tournament.standings import Standing, compute_podium, compute_standings
from rules.tournament.state import Tournament

MAX_LISTED_NAMES = 24
MAX_LISTED_TABLES = 4
MAX_LEADERS = 5
MAX_PODIUM_SIZE = 10
CALL_OFF_TEXTS = {
    CallOffReason.NEVER_STARTED: N_("Called off: nobody started it for a week."),
    CallOffReason.TOO_FEW_PLAYERS: N_("Called off: fewer than three players were there."),
    CallOffReason.NO_GAME_COMPLETED: N_("Called off: nobody completed a game."),
}


def render_card(record: TournamentRecord, rulebook: Rulebook) -> MessageContent:
    tournament = record.tournament
    names = format_entrant_names(tournament)
    lines = [*_render_called_off_round(tournament), *_render_status(tournament)]
    sections, colour = [_render_leaders(tournament, names)], AMBER
    match tournament.phase:
        case phases.SignUp() | phases.CheckIn() if not tournament.rounds:
            lines = [*lines, "", *render_description(tournament, rulebook)]
            sections = [_render_entrants(tournament, names)]
        case phases.CheckIn():
            sections.append(_render_entrants(tournament, names))
        case phases.RoundRunning() | phases.FinalRunning():
            sections.append(_render_running_tables(tournament, names))
        case phases.Finished():
            lines, sections, colour = [*lines, *_render_podium(tournament, names)], [], GOLD
        case phases.CalledOff() | phases.Cancelled():
            sections, colour = [], SLATE
    embed = build_embed(f"🏆 {format_title(tournament)}", lines, sections, colour=colour)
    mentions = _format_mentions(get_podium_user_ids(tournament))
    text = _("Cheers to {mentions}!", mentions=mentions) if mentions else None
    return MessageContent(text, embed, _build_buttons(record))


def render_check_in_call(
    record: TournamentRecord, starts_at: float, user_ids: Sequence[int]
) -> MessageContent:
    text = _(
        "**{name}**: play begins at {time}. Check in now to get a seat!",
        name=format_title(record.tournament),
        time=format_time_of_day(starts_at),
    )
    button = build_action_button(record, "join", _("Check in"), GREEN)
    return MessageContent(f"{text}\n{_format_mentions(user_ids)}", rows=[[button]])


def get_podium_user_ids(tournament: Tournament) -> list[int]:
    if not isinstance(tournament.phase, phases.Finished):
        return []
    standings = compute_podium(tournament).standings[:MAX_PODIUM_SIZE]
    return [standing.player.user_id for standing in standings if standing.player]


def format_phase(tournament: Tournament) -> str:
    return _render_status(tournament)[0]


def _render_status(tournament: Tournament) -> list[str]:
    """Return a line that names the phase, and lines that say what happens next."""
    round_number, round_count = len(tournament.rounds), tournament.config.round_count
    next_round = _("Round {number} of {count}", number=round_number + 1, count=round_count)
    match tournament.phase:
        case phases.SignUp(starts_at) if starts_at is not None:
            return [
                f"🗓️ **{format_start_markup(starts_at)}**",
                _("Tap Join to play. I'll ask you to check in ten minutes before."),
            ]
        case phases.SignUp():
            return [_("**Tap Join to play.** The organiser starts the tournament.")]
        case phases.CheckIn(starts_at):
            return [
                f"**{next_round}** · {_format_deadline(starts_at)}",
                _("Check in now: only those who do are drawn."),
            ]
        case phases.LeagueBreak(starts_at):
            return [
                f"**{next_round}** · {format_start_markup(starts_at)}",
                _("Tap Join to play. I'll ask you to check in ten minutes before."),
            ]
        case phases.Pause(ends_at) if tournament.has_rounds_left:
            return [f"**{next_round}** · {_format_deadline(ends_at)}"]
        case phases.Pause(ends_at):
            return [f"**{_format_final(tournament, is_next=True)}** · {_format_deadline(ends_at)}"]
        case phases.RoundRunning():
            return [f"**{_('Round {number} of {count}', number=round_number, count=round_count)}**"]
        case phases.FinalRunning():
            return [f"**{_format_final(tournament, is_next=False)}**"]
        case phases.Finished():
            player_count = len(tournament.drawn_indices)
            return [_("The tournament is over. {count} have played.", count=player_count)]
        case phases.CalledOff(reason=reason):
            return [_(CALL_OFF_TEXTS[reason])]
        case phases.Cancelled():
            return [_("The tournament has been cancelled.")]


def _format_final(tournament: Tournament, *, is_next: bool) -> str:
    number = (len(tournament.final.matches) if tournament.final else 0) + is_next
    return _("Final, game {number}", number=number) if number > 1 else _("Final")


def _format_deadline(timestamp: float) -> str:
    time = f"{format_time_of_day(timestamp)} ({format_relative_time(timestamp)})"
    return _("begins at {time}", time=time)


def _render_called_off_round(tournament: Tournament) -> list[str]:
    is_after_round = isinstance(tournament.phase, phases.LeagueBreak | phases.Finished)
    if not (is_after_round and tournament.rounds[-1].is_called_off):
        return []
    number = len(tournament.rounds)
    return [_("Round {number} was called off: fewer than three were there.", number=number)]


def _render_entrants(tournament: Tournament, names: Sequence[str]) -> EmbedSection:
    """List the most recent entrants, so that a user who joins sees their name appear."""
    indices = get_entered_indices(tournament)
    heading = _("Signed up: {count}", count=len(indices))
    if isinstance(tournament.phase, phases.CheckIn):
        entered_count, indices = len(indices), get_present_indices(tournament)
        heading = _("Checked in: {count} of {total}", count=len(indices), total=entered_count)
    indices.sort(key=lambda index: tournament.entrants[index].last_joined_at)
    listed_names = [names[index] for index in indices[-MAX_LISTED_NAMES:]]
    ellipsis = ["…"] if len(indices) > MAX_LISTED_NAMES else []
    return heading, [", ".join([*ellipsis, *listed_names]) or _("Nobody yet.")]


def _render_running_tables(tournament: Tournament, names: Sequence[str]) -> EmbedSection:
    matches = tournament.final.matches[-1:] if tournament.final else tournament.rounds[-1].matches
    numbered_matches = [entry for entry in enumerate(matches, start=1) if entry[1].is_running]
    heading = ngettext(
        "{count} table is still playing", "{count} tables are still playing", len(numbered_matches)
    )
    if tournament.format.is_simultaneous:
        return heading, [_("Tap My sheet to play.")]
    if len(numbered_matches) > MAX_LISTED_TABLES:
        return heading, [_("Tap My table to find yours.")]
    return heading, [
        _(
            "Table {number}: {names}",
            number=number,
            names=", ".join(names[index] for index in match.entrant_indices),
        )
        for number, match in numbered_matches
    ]


def _render_leaders(tournament: Tournament, names: Sequence[str]) -> EmbedSection:
    standings = compute_standings(tournament)
    if not any(standing.has_completed_game for standing in standings):
        return "", []
    lines = [
        f"`{standing.rank}.` {_format_score(standing, names)}"
        for standing in standings[:MAX_LEADERS]
    ]
    return _("In the lead"), lines


def _render_podium(tournament: Tournament, names: Sequence[str]) -> list[str]:
    podium = compute_podium(tournament)
    standings = podium.standings[:MAX_PODIUM_SIZE]
    if tournament.final:  # The points of the rounds would contradict the order.
        entries = [f"**{names[standing.entrant_index]}**" for standing in standings]
    else:
        entries = [_format_score(standing, names) for standing in standings]
    lines = [
        f"### {format_place(standing.rank)} {entry}"
        for standing, entry in zip(standings, entries, strict=True)
    ]
    if highlight := podium.highlight:
        template = (
            _("Highest total: {names} ({value})")
            if highlight.metric is Metric.BEST_TOTAL
            else _("Most Schock aus: {names} ({value})")
        )
        holders = ", ".join(names[index] for index in highlight.entrant_indices[:MAX_PODIUM_SIZE])
        lines.append(template.format(names=holders, value=highlight.value))
    return lines


def _format_score(standing: Standing, names: Sequence[str]) -> str:
    name, points = names[standing.entrant_index], format_points(standing.points)
    return _("{name}: **{points}** points", name=name, points=points)


def _format_mentions(user_ids: Sequence[int]) -> str:
    return " ".join(f"<@{user_id}>" for user_id in user_ids)


def _build_buttons(record: TournamentRecord) -> Rows:
    tournament, phase = record.tournament, record.tournament.phase
    menu = build_action_button(record, "menu", _("Menu"))
    standings = [build_action_button(record, "standings", _("Standings"))]
    standings = standings if tournament.drawn_indices else []
    if tournament.has_ended:
        return [[*standings, menu]] if standings else []
    join_label = _("Check in") if isinstance(phase, phases.CheckIn) else _("Join")
    join = build_action_button(record, "join", join_label, GREEN)
    leave = build_action_button(record, "leave", _("Withdraw"))
    if isinstance(phase, phases.SignUp | phases.CheckIn):
        return [[join, leave], [build_action_button(record, "start", _("Start")), *standings, menu]]
    table_label = _("My sheet") if tournament.format.is_simultaneous else _("My table")
    table = [build_action_button(record, "table", table_label, BLUE)]
    bottom_row = [*(table if tournament.running_matches else []), *standings, menu]
    return [[join, leave], bottom_row]
