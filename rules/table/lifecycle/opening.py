"""Creating a table from a command's options, and opening it."""

from typing import NamedTuple

from msgspec.structs import replace

from rules.durations import DAY
from rules.games import log
from rules.games.registry import GAME_TYPES, GameName
from rules.guild_settings import GuildSettings
from rules.table import play
from rules.table.errors import CommandError, RejectionReason
from rules.table.events import DailyGameStarted, UserSeated, UsersInvited
from rules.table.lobby import get_pending_invitee_ids
from rules.table.state import Notification, NotificationType, Table, TableConfig
from rules.table.transition import Context, Transition
from rules.wirt.advisor import Level


class TableOptions(NamedTuple):
    """The options of a game's slash command."""

    level: Level = Level.WIRT
    ruleset: str | None = None
    """`original`, `house`, or None for the guild's default."""
    is_slow_pace: bool = False
    is_private: bool = False
    is_open_to_all: bool = False


def create_config(game: GameName, options: TableOptions, settings: GuildSettings) -> TableConfig:
    house_rules = settings.get_default_rules(game)
    if options.ruleset:
        is_house = options.ruleset == "house" and GAME_TYPES[game].is_affected_by_house_rules(
            settings.house_rules
        )
        house_rules = settings.house_rules if is_house else None
    return TableConfig(
        turn_seconds=DAY if options.is_slow_pace else settings.turn_seconds,
        level=options.level,
        house_rules=house_rules,
        requested_ruleset=options.ruleset,
        is_slow_pace=options.is_slow_pace,
        is_private=options.is_private,
        is_open_to_all=options.is_open_to_all,
    )


def get_options(config: TableConfig) -> TableOptions:
    """Return the options that `config` was created from."""
    return TableOptions(
        config.level,
        config.requested_ruleset,
        config.is_slow_pace,
        config.is_private,
        config.is_open_to_all,
    )


def open_table(transition: Transition, table: Table) -> None:
    """Add the new lobby `table`. Its game starts at once unless other users are expected."""
    if existing := transition.find_table(table.id):
        raise CommandError(RejectionReason.TABLE_EXISTS, existing)
    table = replace(table, updated_at=transition.context.now)
    transition.events.append(UserSeated(table.guild_id, table.host))
    if daily := table.daily:
        wirt_total = _simulate_wirt_total(table, transition.context)
        table = replace(table, origin=replace(daily, wirt_total=wirt_total))
        transition.events.append(
            DailyGameStarted(table.guild_id, table.host.user_id, daily.day, table.id)
        )
    invitee_ids = tuple(get_pending_invitee_ids(table))
    if invitee_ids and not table.is_rematch:
        transition.events.append(UsersInvited(table.guild_id, table.host.user_id, invitee_ids))
        invitation = Notification(NotificationType.INVITATION, invitee_ids)
        table = table.update_messages(inline_notification=invitation)
    if table.config.is_open_to_all or table.player_count > 1 or invitee_ids:
        transition.put_table(table)
    else:
        play.start_game(transition, table)


def _simulate_wirt_total(table: Table, context: Context) -> int:
    """Return the Wirt's total with the daily dice, played without knowledge of later throws."""
    position = table.initial_position
    while not position.is_over:
        move = context.wirt.choose_move(position.get_player_view(0), Level.WIRT, context.rng)
        position, _step = log.play_move(
            position, move, play.create_dice_roller(table, position, context)
        )
    return position.compute_standings()[0].points
