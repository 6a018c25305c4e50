"""The names, numbers, dates and buttons that a tournament's views share."""

from datetime import UTC, date, datetime, tzinfo

from babel import dates
from discord.utils import format_dt

from cogs.ui import names
from cogs.ui.components import GREY, Component, build_button
from cogs.ui.content import format_relative_time
from cogs.ui.language import _, format_decimal, get_current_language, ngettext
from rules.games.registry import GAME_TYPES, GameName
from rules.tournament.matches import Match
from rules.tournament.record import TournamentRecord
from rules.tournament.scoring import Metric
from rules.tournament.state import Tournament

MAX_NAME_LENGTH = 16


def build_custom_id(record: TournamentRecord, action: str) -> str:
    return f"tournament:{record.id}:{action}"


def build_action_button(
    record: TournamentRecord, action: str, label: str, style: int = GREY
) -> Component:
    return build_button(build_custom_id(record, action), label, style)


def format_card_link(record: TournamentRecord) -> str:
    channel_url = f"https://discord.com/channels/{record.guild_id}/{record.channel_id}"
    return f"{channel_url}/{record.card_message_id}" if record.card_message_id else channel_url


def format_title(tournament: Tournament) -> str:
    return names.escape_name(tournament.config.name)


def format_default_name(game: GameName, start: datetime) -> str:
    day = dates.format_skeleton("MMMd", start.replace(tzinfo=None), locale=get_current_language())
    return f"{GAME_TYPES[game].title} · {day}"


def format_thread_name(tournament: Tournament, match: Match) -> str:
    """Return the name of the thread for `match`, which is running."""
    if tournament.final:
        table = _("Final, game {number}", number=len(tournament.final.matches))
    else:
        table_number = tournament.rounds[-1].matches.index(match) + 1
        table = _("Round {round}, table {table}", round=len(tournament.rounds), table=table_number)
    return f"{table} · {tournament.config.name}"


def format_entrant_names(tournament: Tournament) -> list[str]:
    """Return a short, escaped and unique name for each entrant.

    Deleted users get no number. A table numbers them by seat, and cannot tell which entrant a
    deleted seat belonged to, so the two numbers would disagree.
    """
    unique_names = iter(
        names.make_names_unique(
            names.escape_name(names.truncate_name(entrant.player.name, MAX_NAME_LENGTH))
            for entrant in tournament.entrants
            if entrant.player
        )
    )
    return [
        next(unique_names) if entrant.player else _("Former guest")
        for entrant in tournament.entrants
    ]


def format_points(points: float) -> str:
    return format_decimal(points, 0 if points == int(points) else 1)


def format_metric(metric: Metric, value: int) -> str:
    match metric:
        case Metric.HALVES_LOST:
            return ngettext("{count} half lost", "{count} halves lost", value)
        case Metric.SCHOCK_AUS_COUNT:
            return _("{count} Schock aus", count=value)
        case Metric.GAMES_WON:
            return ngettext("{count} game won", "{count} games won", value)
        case Metric.BEST_TOTAL:
            return _("best game {total}", total=value)


def format_day(day: date) -> str:
    return dates.format_date(day, "full", get_current_language())


def format_start(timestamp: float, zone: tzinfo) -> str:
    """Return the start as plain text in `zone`, for labels, which cannot show markup."""
    start = datetime.fromtimestamp(timestamp, zone)
    return f"{format_day(start.date())}, {start:%H:%M}"


def format_start_markup(timestamp: float) -> str:
    """Return markup that clients display in the reader's time zone."""
    start = format_dt(datetime.fromtimestamp(round(timestamp), UTC), "F")
    return f"{start} ({format_relative_time(timestamp)})"
