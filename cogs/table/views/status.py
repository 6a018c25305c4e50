"""Game-independent status lines: deadline, house rules, series score and close reason."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace

from cogs.common.clocks import UptimeClock
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import PublicTable, build_custom_id
from cogs.ui.components import BLUE, Component, build_button
from cogs.ui.content import format_relative_time, format_time_of_day
from cogs.ui.language import N_, _, ngettext
from rules.durations import MINUTE
from rules.games.base import Outcome
from rules.guild_settings import GuildSettings
from rules.ranking.results import get_seats_with_result
from rules.table.deadlines import get_expiry_time, get_turn_deadline, is_overdue
from rules.table.state import CloseReason, DailyGame, Ended, Seat, Table

MAX_SERIES_ENTRIES = 8
OUTCOME_TEXTS = {
    Outcome.WIN: N_("It counts as a win for {name}."),
    Outcome.DRAW: N_("It counts as a draw for {name}."),
    Outcome.LOSS: N_("It counts as a loss for {name}."),
}
CLOSE_REASON_TEXTS = {
    CloseReason.EXPIRED: N_("Nothing happened here for too long, so the table is closed."),
    CloseReason.EMPTY: N_("Everyone has left, so the table is closed."),
    CloseReason.DECLINED: N_("The challenge was declined."),
    CloseReason.MODERATOR: N_("A moderator has closed this table."),
    CloseReason.CANCELLED: N_("The tournament has been cancelled."),
}


def render_deadline(table: Table, clock: UptimeClock) -> list[str]:
    """Return two short lines whenever a deadline is set, to keep the table's height constant."""
    if (deadline := get_turn_deadline(table)) is None:
        return []
    if is_overdue(table):
        return [
            _("⏰ Time is up: see the menu."),
            _("Closes at {when}.", when=format_clock_time(clock, get_expiry_time(table))),
        ]
    [pace] = render_time_limit(table, clock) or [format_pace(table)]
    return [pace, _("⏳ Until {when}", when=format_clock_time(clock, deadline))]


def render_time_limit(table: Table, clock: UptimeClock) -> list[str]:
    """Return the warning that precedes the time limit of a tournament's table, or no line."""
    match = table.tournament_match
    if match is None or not match.is_warning_shown:
        return []
    time_of_day = format_time_of_day(clock.to_timestamp(match.ends_at))
    return [_("⏰ **The Azubi finishes at {time}.**", time=time_of_day)]


def format_daily_deadline(daily: DailyGame, settings: GuildSettings, now: datetime) -> str:
    if daily.is_over(settings.get_daily_date(now)):
        return _("🌙 Too late for the day's list. Today's game: /daily")
    end = settings.get_day_end(daily.day)
    return _("🌙 Finish by {time} to make the day's list.", time=format_time_of_day(end))


def format_pace(table: Table) -> str:
    if table.config.is_slow_pace:
        return _("Slow game: {time} a move", time=format_turn_duration(table))
    return _("{time} for each move", time=format_turn_duration(table))


def format_turn_duration(table: Table) -> str:
    if table.config.is_slow_pace:
        return _("a day")
    return ngettext("{count} minute", "{count} minutes", table.config.turn_seconds // MINUTE)


def format_clock_time(clock: UptimeClock, uptime_seconds: float) -> str:
    """Format a time of `clock` as absolute and relative, as phones do not update the latter."""
    timestamp = clock.to_timestamp(uptime_seconds)
    return f"{format_time_of_day(timestamp)} ({format_relative_time(timestamp)})"


def format_house_rules(presenter: AnyPresenter, table: Table) -> str:
    names = presenter.get_house_rule_names(table)
    return _("House rules: {rules}", rules=", ".join(names)) if names else ""


def render_series_score(
    presenter: AnyPresenter, table: Table, absent_scores: Mapping[Seat, int]
) -> list[str]:
    """Return the series score of the ended `table`, or no line before the second game."""
    assert isinstance(table.phase, Ended)
    series_table = replace(table, seats=(*table.seats, *absent_scores))
    names = presenter.create_public_table(series_table).names
    scores = (*table.phase.series_scores, *absent_scores.values())
    entries = sorted(zip(scores, names, strict=False), key=lambda entry: -entry[0])
    score = " · ".join(
        f"{name} **{count}**" for count, name in entries[:MAX_SERIES_ENTRIES] if count
    )
    if not score or (game_count := table.phase.series_game_count) < 2:
        return []
    if table.position.has_winner:
        return [_("Wins after {games} games: {score}", games=game_count, score=score)]
    return [_("Rounds owed after {games} games: {score}", games=game_count, score=score)]


def build_substitute_button(table: Table) -> Component:
    return build_button(build_custom_id(table, "stand-in"), _("Let the Azubi stand in"), BLUE)


def render_close_reason(public: PublicTable) -> list[str]:
    """Return the reason why the table was closed, and the results that were recorded."""
    table = public.table
    assert table.close_reason
    lines = [_(CLOSE_REASON_TEXTS[table.close_reason])]
    if table.play is None:
        return lines
    position = table.position
    names_by_outcome = defaultdict(list)
    standings = position.compute_standings()
    for seat in get_seats_with_result(table):
        # In a game without a winner, not owing the round is not reported as a win.
        if position.has_winner or seat in position.departed_seats:
            names_by_outcome[standings[seat].outcome].append(public.names[seat])
    results = [
        _(OUTCOME_TEXTS[outcome], name=", ".join(names))
        for outcome, names in names_by_outcome.items()
    ]
    return lines + (results or [_("Nobody gets a result.")])
