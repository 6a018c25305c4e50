"""Stores and finds tournaments. Each change loads its record inside the transaction."""

import logging
from collections.abc import Iterable

import msgspec

from data.database import Connection, encode_json, fetch_all
from data.repositories import members, tournament_results
from rules.tournament.commands import AnonymizeUser, Command, Join
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.outbox import EditCard
from rules.tournament.phases import Finished
from rules.tournament.record import TournamentRecord
from rules.tournament.reducer import apply_command
from rules.tournament.state import MAX_OPEN_TOURNAMENTS
from rules.tournament.transition import Context

logger = logging.getLogger(__name__)

_decoder = msgspec.json.Decoder(TournamentRecord)


async def insert_tournament(db: Connection, record: TournamentRecord) -> None:
    """Raises `TournamentError` if the organizer or the guild has too many open tournaments."""
    open_records = await find_open_tournaments(db, record.guild_id)
    organizer_id = record.tournament.organizer_id
    if any(other.tournament.organizer_id == organizer_id for other in open_records):
        raise TournamentError(ErrorReason.ALREADY_ORGANIZING, f"{organizer_id=}")
    if len(open_records) >= MAX_OPEN_TOURNAMENTS:
        raise TournamentError(ErrorReason.TOO_MANY_TOURNAMENTS, f"{record.guild_id=}")
    for organizer in record.tournament.get_players([0]):
        await members.save_name(db, record.guild_id, organizer.user_id, organizer.name)
    await save_tournament(db, record)


async def save_tournament(db: Connection, record: TournamentRecord) -> None:
    snapshot, is_open = encode_json(record), not record.tournament.has_ended
    await db.execute(
        "REPLACE INTO tournaments VALUES (?, ?, ?, ?, ?)",
        (record.id, record.guild_id, is_open, record.due_at, snapshot),
    )


async def execute_command(
    db: Connection, record: TournamentRecord, command: Command, context: Context
) -> TournamentRecord:
    """Apply `command` to `record`, which was loaded in this transaction, and store the result."""
    had_ended = record.tournament.has_ended
    record = record.apply_transition(apply_command(record.tournament, command, context))
    await save_tournament(db, record)
    if isinstance(command, Join):
        await members.save_name(db, record.guild_id, command.player.user_id, command.player.name)
    if isinstance(record.tournament.phase, Finished) and not had_ended:
        await tournament_results.insert_results(db, record)
    return record


async def anonymize_user(db: Connection, guild_id: int, user_id: int, context: Context) -> None:
    for record in await find_user_tournaments(db, guild_id, user_id):
        await execute_command(db, record.add_tasks(EditCard()), AnonymizeUser(user_id), context)
    await tournament_results.anonymize_wins(db, guild_id, user_id)
    # A row that still matches has a damaged snapshot.
    sql = "DELETE FROM tournaments WHERE guild_id = ? AND instr(snapshot, ?)"
    await db.execute(sql, (guild_id, f'"user_id":{user_id},'))


async def delete_tournament(db: Connection, tournament_id: int) -> None:
    await db.execute("DELETE FROM tournaments WHERE id = ?", (tournament_id,))


async def load_tournament(db: Connection, tournament_id: int) -> TournamentRecord | None:
    """Return None if the tournament does not exist, or if its snapshot is damaged."""
    return next(iter(await _fetch_records(db, "id = ?", tournament_id)), None)


async def find_open_tournaments(db: Connection, guild_id: int) -> list[TournamentRecord]:
    return await _fetch_records(db, "guild_id = ? AND is_open", guild_id)


async def find_user_tournaments(
    db: Connection, guild_id: int, user_id: int
) -> list[TournamentRecord]:
    """Return the stored tournaments that `user_id` has entered. An organizer always has."""
    records = await _fetch_records(
        db, "guild_id = ? AND instr(snapshot, ?)", guild_id, str(user_id)
    )
    return [each for each in records if each.tournament.find_entrant_index(user_id) is not None]


async def count_user_tournaments(db: Connection, guild_id: int, user_id: int) -> int:
    """Count the tournaments of which an entry or a result of `user_id` is stored."""
    sql = "SELECT tournament_id FROM tournament_results WHERE guild_id = ? AND user_id = ?"
    result_ids = {id_ for (id_,) in await fetch_all(db, sql, (guild_id, user_id))}
    records = await find_user_tournaments(db, guild_id, user_id)
    return len(result_ids.union(record.id for record in records))


async def find_due_tournament_ids(db: Connection, now: float) -> list[int]:
    rows = await fetch_all(db, "SELECT id FROM tournaments WHERE due_at <= ?", (now,))
    return [tournament_id for (tournament_id,) in rows]


async def find_open_tournament_ids(db: Connection) -> list[int]:
    rows = await fetch_all(db, "SELECT id FROM tournaments WHERE is_open")
    return [tournament_id for (tournament_id,) in rows]


async def _fetch_records(
    db: Connection, condition: str, *parameters: object
) -> list[TournamentRecord]:
    sql = f"SELECT id, snapshot FROM tournaments WHERE {condition} ORDER BY id"
    return _decode_records(await fetch_all(db, sql, parameters))


def _decode_records(rows: Iterable[tuple[int, str]]) -> list[TournamentRecord]:
    records = []
    for tournament_id, snapshot in rows:
        try:
            records.append(_decoder.decode(snapshot))
        except (msgspec.DecodeError, TypeError) as error:
            logger.warning("The snapshot of tournament %d is damaged: %s", tournament_id, error)
    return records
