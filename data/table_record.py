"""A table as it is stored: one flat JSON object, whose keys are part of the database format.

A key is left out while it has its default, so a default is part of the format too.
"""

from typing import Any

import msgspec

from rules.frozen import Frozen
from rules.games.house_rules import HouseRules
from rules.games.moves import DieIndices
from rules.games.registry import AnyGame, GameName, Recap
from rules.table.state import (
    ChildTable,
    CloseReason,
    DailyGame,
    Ended,
    LeaderboardPlacement,
    Lobby,
    MessageLocation,
    Messages,
    Notification,
    Origin,
    Phase,
    Running,
    Seat,
    Simultaneous,
    Standalone,
    Successors,
    Table,
    TableConfig,
    TournamentMatch,
    UnconfirmedPost,
)
from rules.wirt.advisor import Level


class _TableRecord(Frozen, frozen=True, kw_only=True):
    """Each field is named as its key. The mappers below say what it means."""

    id: int
    guild_id: int
    channel_id: int
    message_id: int | None = None
    name: GameName
    level: Level = Level.WIRT
    house: HouseRules | None = None
    daily: DailyGame | None = None
    tournament_match: TournamentMatch | None = None
    rules_asked: str | None = None
    turn_seconds: int
    slow: bool = False
    private: bool = False
    together: bool = False
    at_once: Simultaneous | None = None
    result_unshown: bool = False
    part_of: int | None = None
    left_after: int = 0
    seats: tuple[Seat, ...]
    open_to_all: bool = False
    invited: tuple[int, ...] = ()
    may_return: tuple[int, ...] = ()
    barred: tuple[int, ...] = ()
    starting_user_id: int | None = None
    wirt_toggled_ply: int = 0
    together_toggled_ply: int = 0
    second_table_id: int | None = None
    is_rematch: bool = False
    game: AnyGame | None = None
    opener: int = 0
    ply: int = 0
    held: DieIndices = ()
    earlier: tuple[Recap, ...] = ()
    moved_at: float
    reminded: bool = False
    hinted: bool = False
    can_write: bool = True
    call: Notification | None = None
    notice: Notification | None = None
    turn_mention_scheduled: bool = False
    unconfirmed_posts: tuple[UnconfirmedPost, ...] = ()
    to_move_down: bool = False
    litter: tuple[MessageLocation, ...] = ()
    closed: CloseReason | None = None
    someone_moved: bool = False
    next_seats: tuple[Seat, ...] = ()
    honours: tuple[LeaderboardPlacement, ...] = ()
    rematch_id: int | None = None
    rematch_announced: bool = False
    earlier_games: tuple[int, ...] = ()
    tally: tuple[int, ...] = ()
    games_in_tally: int = 0


_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(_TableRecord)

type _Fields = dict[str, Any]


def encode_table(table: Table) -> str:
    config, messages, successors = table.config, table.messages, table.successors
    record = _TableRecord(
        id=table.id,
        guild_id=table.guild_id,
        name=table.game,
        seats=table.seats,
        ply=table.ply,
        moved_at=table.updated_at,
        turn_seconds=config.turn_seconds,
        level=config.level,
        house=config.house_rules,
        rules_asked=config.requested_ruleset,
        slow=config.is_slow_pace,
        private=config.is_private,
        open_to_all=config.is_open_to_all,
        together=config.is_simultaneous,
        next_seats=successors.reserved_seats,
        rematch_id=successors.rematch_table_id,
        rematch_announced=successors.is_rematch_announced,
        second_table_id=successors.second_table_id,
        channel_id=messages.channel_id,
        message_id=messages.message_id,
        can_write=messages.can_write,
        call=messages.inline_notification,
        notice=messages.standalone_notification,
        turn_mention_scheduled=messages.is_turn_mention_scheduled,
        to_move_down=messages.needs_repost,
        unconfirmed_posts=messages.unconfirmed_posts,
        result_unshown=messages.needs_render,
        litter=messages.pending_deletions,
        **_flatten_origin(table.origin),
        **_flatten_phase(table, table.phase),
    )
    return _encoder.encode(record).decode()


def decode_table(snapshot: str) -> Table:
    """Raises `msgspec.DecodeError` if `snapshot` is damaged."""
    record = _decoder.decode(snapshot)
    return Table(
        id=record.id,
        guild_id=record.guild_id,
        game=record.name,
        config=TableConfig(
            turn_seconds=record.turn_seconds,
            level=record.level,
            house_rules=record.house,
            requested_ruleset=record.rules_asked,
            is_slow_pace=record.slow,
            is_private=record.private,
            is_open_to_all=record.open_to_all,
            is_simultaneous=record.together,
        ),
        origin=_read_origin(record),
        seats=record.seats,
        phase=_read_phase(record),
        ply=record.ply,
        updated_at=record.moved_at,
        successors=Successors(
            record.next_seats, record.rematch_id, record.second_table_id, record.rematch_announced
        ),
        messages=Messages(
            channel_id=record.channel_id,
            message_id=record.message_id,
            can_write=record.can_write,
            inline_notification=record.call,
            standalone_notification=record.notice,
            is_turn_mention_scheduled=record.turn_mention_scheduled,
            needs_repost=record.to_move_down,
            unconfirmed_posts=record.unconfirmed_posts,
            needs_render=record.result_unshown,
            pending_deletions=record.litter,
        ),
    )


def _flatten_origin(origin: Origin) -> _Fields:
    match origin:
        case Standalone():
            return {"is_rematch": origin.is_rematch, "earlier_games": origin.series_table_ids}
        case DailyGame():
            return {"daily": origin}
        case TournamentMatch():
            return {"tournament_match": origin}
        case ChildTable():
            return {"part_of": origin.parent_table_id, "left_after": origin.leave_order}


def _read_origin(record: _TableRecord) -> Origin:
    if record.part_of:
        return ChildTable(record.part_of, record.left_after)
    return (
        record.daily
        or record.tournament_match
        or Standalone(record.is_rematch, record.earlier_games)
    )


def _flatten_phase(table: Table, phase: Phase) -> _Fields:
    match phase:
        case Running():
            return {
                "game": phase.position,
                "opener": phase.starting_seat_index,
                "held": phase.held_dice_indices,
                "earlier": phase.pending_recaps,
                "reminded": phase.is_reminder_sent,
                "hinted": phase.is_hint_used,
            }
        case Lobby():
            return {
                "invited": phase.invited_user_ids,
                "may_return": phase.allowed_user_ids,
                "barred": phase.banned_user_ids,
                "starting_user_id": phase.starting_user_id,
                "wirt_toggled_ply": phase.wirt_toggled_at_ply,
                "together_toggled_ply": phase.simultaneous_toggled_at_ply,
            }
        case Simultaneous():
            return {"game": table.initial_position, "at_once": phase}
        case Ended():
            return {
                **(_flatten_phase(table, phase.play) if phase.play else {}),
                "closed": phase.close_reason,
                "someone_moved": phase.has_moves,
                "honours": phase.placements,
                "tally": phase.series_scores,
                "games_in_tally": phase.series_game_count,
            }


def _read_phase(record: _TableRecord) -> Phase:
    play = (
        None
        if record.game is None
        else Running(
            position=record.game,
            starting_seat_index=record.opener,
            held_dice_indices=record.held,
            pending_recaps=record.earlier,
            is_reminder_sent=record.reminded,
            is_hint_used=record.hinted,
        )
    )
    if record.closed or (play and play.position.is_over):
        return Ended(
            play=play,
            close_reason=record.closed,
            has_moves=record.someone_moved,
            placements=record.honours,
            series_scores=record.tally,
            series_game_count=record.games_in_tally,
        )
    return (
        record.at_once
        or play
        or Lobby(
            invited_user_ids=record.invited,
            allowed_user_ids=record.may_return,
            banned_user_ids=record.barred,
            starting_user_id=record.starting_user_id,
            wirt_toggled_at_ply=record.wirt_toggled_ply,
            simultaneous_toggled_at_ply=record.together_toggled_ply,
        )
    )
