"""Exports a member's data as human-readable JSON: indented, with dates and moves as text."""

from collections.abc import AsyncIterator, Iterator, Sequence
from datetime import date, datetime, tzinfo
from functools import partial
from itertools import batched
from typing import Any

import discord
import msgspec

from cogs.common.context import InteractionContext
from cogs.ui.attachments import Document
from cogs.ui.language import N_, _
from data import personal_data
from data.database import Connection
from data.repositories import tables, tournaments
from rules.games.log import Step
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.statistics import PlayerStatistics
from rules.table.state import Table
from rules.tournament.record import TournamentRecord
from rules.tournament.standings import compute_standings
from rules.wirt.maexchen.opponent_model import OBSERVATION_WEIGHT, Frequency, OpponentModel

FILE_NAME = "wirtshaus.json"
TABLE_BATCH_SIZE = 20
"""The event loop converts a batch without yielding, in a few milliseconds."""
EXPLANATIONS = {
    "members": N_(
        "Your name and help setting. Habits are how often the Stammgast saw you lift, lie and "
        "lose, from low claims to high. Older rounds count less."
    ),
    "results": N_("One entry for each game that you have finished."),
    "entries": N_("Your score in each list, by day, week, month and for all time."),
    "records": N_("The numbers of your statistics. Faces count your ones to sixes."),
    "duels": N_("How you have done against each other member."),
    "tournament_results": N_("Your place in each finished tournament."),
    "tournaments": N_("Your entry in each tournament that is open, or ended in the last 90 days."),
    "tables": N_(
        "Your tables. Each has your own moves once it has ended, and a daily game once its day "
        "is over. Dice that you kept are numbered from the left."
    ),
}


async def build_document(context: InteractionContext) -> Document[tuple[str, bytes]]:
    """Encode the member's data item by item, yielding to the event loop in between.

    Each record is the name of a section and one of its items as JSON.
    """
    db = context.services.db.bulk_reader
    guild_id = context.guild_id
    user_id = context.user_id
    zone = context.settings.zone
    metadata = {
        "user_id": str(user_id),
        "server_id" if context.is_in_guild else "conversation_id": str(guild_id),
        "exported_at": _format_time(context.local_time, zone),
        **{section: _(explanation) for section, explanation in EXPLANATIONS.items()},
    }
    records = []
    for section in personal_data.SQL_TABLES:
        async for row in personal_data.iterate_member_rows(db, section, guild_id, user_id):
            records.append((section, _encode_indented(_convert_row(row, zone), depth=2)))
    for record in await tournaments.find_user_tournaments(db, guild_id, user_id):
        entry = _convert_tournament(record, user_id, zone)
        records.append(("tournaments", _encode_indented(entry, depth=2)))
    async for table in _iterate_tables(db, guild_id, user_id, zone, context.today):
        records.append(("tables", _encode_indented(table, depth=2)))
    return Document(FILE_NAME, records, partial(_render_json, metadata))


def _render_json(metadata: dict[str, str], records: Sequence[tuple[str, bytes]]) -> Iterator[bytes]:
    yield b'{\n  "about": ' + _encode_indented(metadata, depth=1)
    for section in (*personal_data.SQL_TABLES, "tournaments", "tables"):
        yield f',\n  "{section}": ['.encode()
        items = (item for item_section, item in records if item_section == section)
        for index, item in enumerate(items):
            yield (b",\n    " if index else b"\n    ") + item
        yield b"\n  ]"
    yield b"\n}\n"


def _encode_indented(item: object, depth: int) -> bytes:
    return msgspec.json.format(msgspec.json.encode(item)).replace(b"\n", b"\n" + b"  " * depth)


def _convert_row(row: dict[str, Any], zone: tzinfo) -> dict[str, Any]:
    """Return `row` with human-readable values. Columns without a conversion stay unchanged."""
    fields: dict[str, Any] = {}
    for column, value in row.items():
        match column:
            case _ if value is None:
                pass
            case "finished_at":
                fields[column] = _format_time(datetime.fromtimestamp(value, zone), zone)
            case "table_id" | "rival_id" | "tournament_id":
                fields[column] = str(value)  # as a number, many programs would round it
            case "help":
                fields[column] = bool(value)
            case "game":
                fields[column] = value or "all"
            case "since" if value == date.min.isoformat():
                pass
            case "mu" | "sigma" if row["list"] != LeaderboardType.FRIENDS:
                pass
            case "habits":
                fields[column] = _format_opponent_model(
                    msgspec.json.decode(value, type=OpponentModel)
                )
            case "record":
                statistics = msgspec.json.decode(value, type=PlayerStatistics)
                fields |= msgspec.structs.asdict(statistics)
                fields["against_wirt"] = msgspec.structs.asdict(statistics.against_wirt)
            case _:
                fields[column] = value
    return fields


def _convert_tournament(record: TournamentRecord, user_id: int, zone: tzinfo) -> dict[str, object]:
    tournament = record.tournament
    index = tournament.find_entrant_index(user_id)
    assert index is not None
    entrant = tournament.entrants[index]
    assert entrant.player
    return {
        "tournament_id": str(record.id),
        "tournament_name": tournament.config.name,
        "game": tournament.config.game,
        "is_organiser": tournament.organizer_id == user_id,
        "name": entrant.player.name,
        "language": entrant.player.language,
        "status": entrant.status,
        "last_joined_at": _format_time(datetime.fromtimestamp(entrant.last_joined_at, zone), zone),
        "rounds": [
            score
            for standing in compute_standings(tournament)
            if standing.entrant_index == index
            for score in standing.round_scores
        ],
    }


def _format_opponent_model(model: OpponentModel) -> dict[str, object]:
    """Return each frequency of `model` as text such as "1.98 of 2.97", by field name.

    The counts are fractional because older rounds have a weight below 1.
    """

    def format_frequency(frequency: Frequency) -> str:
        event_count = frequency.event_weight / OBSERVATION_WEIGHT
        total_count = frequency.total_weight / OBSERVATION_WEIGHT
        return f"{event_count:g} of {total_count:g}"

    fields: dict[str, object] = {}
    for name, value in msgspec.structs.asdict(model).items():
        if isinstance(value, tuple):
            fields[name] = [format_frequency(frequency) for frequency in value]
        else:
            fields[name] = format_frequency(value)
    return fields


async def _iterate_tables(
    db: Connection, guild_id: int, user_id: int, zone: tzinfo, today: date
) -> AsyncIterator[dict[str, Any]]:
    table_ids = sorted(await tables.find_seated_table_ids(db, guild_id, user_id))
    for batch_ids in batched(table_ids, TABLE_BATCH_SIZE, strict=False):
        batch = await tables.load_tables(db, batch_ids)
        logs = await tables.load_logs(db, batch_ids)
        for table in batch:
            fields = _describe_table(table, user_id, zone)
            # A running game can hold a roll that its player has not seen, and all players of a
            # daily game get the same dice.
            has_hidden_dice = not table.is_ended or (table.daily and not table.daily.is_over(today))
            if not has_hidden_dice and (seat_index := table.find_seat_index(user_id)) is not None:
                log = logs.get(table.id, ())
                fields["moves"] = [_format_step(step) for step in log if step.seat == seat_index]
            yield fields


def _describe_table(table: Table, user_id: int, zone: tzinfo) -> dict[str, Any]:
    state = "lobby" if table.is_in_lobby else "finished" if table.is_finished else "running"
    opened_at = discord.utils.snowflake_time(table.parent_table_id or table.id)
    fields: dict[str, Any] = {
        "table_id": str(table.id),
        "opened_at": _format_time(opened_at, zone),
        "channel_id": str(table.messages.channel_id),
        "game": table.game,
        "state": "closed" if table.close_reason else state,
    }
    if table.daily:
        fields["daily_day"] = table.daily.day
    if (seat_index := table.find_seat_index(user_id)) is None:
        fields["asked_for_next_game"] = True
    else:
        fields["seat"] = seat_index + 1
    for seat in (*table.seats, *table.successors.reserved_seats):
        if seat.user_id == user_id:
            fields |= {
                "name": seat.name,
                "language": seat.language,
                "help": seat.shows_score_preview,
            }
    return fields


def _format_step(step: Step) -> str:
    """Return `step` as text such as "roll, kept dice 1 4, threw 6 2 2" or "score full_house"."""
    move_name, *arguments = msgspec.to_builtins(step.move)
    parts = [move_name]
    for argument in arguments:
        if not isinstance(argument, tuple):
            parts[0] += f" {argument}"
        elif argument:
            parts.append("kept dice " + " ".join(str(die_index + 1) for die_index in argument))
    if step.faces:
        parts.append("threw " + " ".join(map(str, step.faces)))
    return ", ".join(parts) + (" (by the stand-in)" if step.is_by_wirt else "")


def _format_time(timestamp: datetime, zone: tzinfo) -> str:
    return timestamp.astimezone(zone).isoformat(" ", "seconds")
