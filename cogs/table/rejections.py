"""Tells a user why a table has rejected their command."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cogs.common.context import InteractionContext, UserError
from cogs.table.runtime import TableRuntime
from cogs.table.views.public_table import build_custom_id
from cogs.table.views.status import build_substitute_button, format_clock_time
from cogs.ui.components import BLUE, RED, build_button
from cogs.ui.language import N_, _
from cogs.ui.start_buttons import build_play_button
from data.repositories import tables as table_repository
from rules.games.moves import IllegalMoveReason
from rules.invitation_limits import InvitationLimit, InvitationLimitError
from rules.table.deadlines import is_overdue
from rules.table.errors import CommandError, RejectionReason, TableNotFoundError

REJECTION_TEXTS: dict[RejectionReason | IllegalMoveReason, str] = {
    IllegalMoveReason.GAME_OVER: N_("This game is over."),
    IllegalMoveReason.NOT_IN_THIS_GAME: N_("That is no move at this table."),
    IllegalMoveReason.THROW_FIRST: N_("Roll first."),
    IllegalMoveReason.NO_THROW_LEFT: N_("You have no throw left."),
    IllegalMoveReason.NO_FREE_DIE: N_("Release a die first: there is nothing to throw."),
    IllegalMoveReason.NO_SUCH_DIE: N_("There is no such die."),
    IllegalMoveReason.DIE_LOCKED: N_("That die is locked for the rest of your turn."),
    IllegalMoveReason.BOX_FILLED: N_("That box is filled already."),
    IllegalMoveReason.NO_SIXES_TO_TURN: N_("That takes two sixes in one throw."),
    IllegalMoveReason.CLAIM_TOO_LOW: N_("You have to claim higher than that."),
    IllegalMoveReason.CLAIM_FIRST: N_("You have the cup: make your claim."),
    IllegalMoveReason.ANSWER_FIRST: N_("First believe the claim, or lift the cup."),
    IllegalMoveReason.MUST_LIFT: N_("Nothing beats a Mäxchen: you have to lift the cup."),
    IllegalMoveReason.NOT_A_MAEXCHEN: N_("You can give up only against a Mäxchen."),
    RejectionReason.TABLE_ENDED: N_("This game is over."),
    RejectionReason.USER_NOT_IN_LOBBY: N_("You are not at this table."),
    RejectionReason.NOT_PLAYING: N_(
        "You are not at this table. Its menu can keep you a seat in the next game."
    ),
    RejectionReason.NOT_HOST: N_("That is up to the host."),
    RejectionReason.NOT_INVITED: N_("This table is by invitation only."),
    RejectionReason.BANNED: N_("The host has taken you out of this lobby."),
    RejectionReason.TABLE_FULL: N_("The table is full."),
    RejectionReason.ALREADY_STARTED: N_("The game has started already."),
    RejectionReason.ALREADY_INVITED: N_("They are all seated or invited already."),
    RejectionReason.ALREADY_REMOVED: N_("They have left already."),
    RejectionReason.START_REQUIRES_SEAT: N_("Join first: only those who are seated can start."),
    RejectionReason.TOO_FEW_SEATS: N_("It takes two: wait for a friend, or seat the Wirt."),
    RejectionReason.SIMULTANEOUS_NOT_SUPPORTED: N_("This game is played in turns."),
    RejectionReason.NOBODY_WAITING: N_("Nobody is waiting for you here, so take your time."),
    RejectionReason.NOT_OVERDUE: N_("No need: the game has moved on."),
    RejectionReason.NO_NEXT_GAME: N_("There is no next game to keep a seat in yet."),
    RejectionReason.NEXT_GAME_FULL: N_("The next game is full already."),
    RejectionReason.REMATCH_NOT_ALLOWED: N_("Only those who played here can ask for a rematch."),
    RejectionReason.SEATED_AT_FIRST_TABLE: N_(
        "You have a seat at this table. Leave it first to sit at another."
    ),
    RejectionReason.ALREADY_SHARED: N_("You have posted this result already."),
}
"""The reasons that need nothing but a fixed text."""

INVITATION_LIMIT_TEXTS = {
    InvitationLimit.RECENTLY_INVITED: N_(
        "You can invite the same person only once in ten minutes. Try again at {when}."
    ),
    InvitationLimit.RECENTLY_DECLINED: N_(
        "Whoever has declined can't be invited by you for an hour. Try again at {when}."
    ),
    InvitationLimit.TOO_MANY_INVITATIONS: N_(
        "You can invite at most 40 people in ten minutes. Try again at {when}."
    ),
}


@asynccontextmanager
async def translate_table_errors(
    tables: TableRuntime, context: InteractionContext
) -> AsyncIterator[None]:
    """Raise each error of the table service as a `UserError`, in the current language."""
    try:
        yield
    except CommandError as error:
        raise _create_rejection(tables, error, context.user_id) from None
    except InvitationLimitError as error:
        when = format_clock_time(tables.services.uptime_clock, error.retry_at)
        raise UserError(_(INVITATION_LIMIT_TEXTS[error.limit], when=when)) from None
    except TableNotFoundError:
        raise UserError(_("That table has been cleared away.")) from None
    except table_repository.OpenTableLimitError:
        raise await _create_limit_rejection(context) from None


def _create_rejection(tables: TableRuntime, error: CommandError, user_id: int) -> UserError:
    table = error.table
    public = tables.presenters[table.game].create_public_table(table)
    is_solo_bystander = table.player_count == 1 and table.find_seat_index(user_id) is None
    match error.reason:
        case RejectionReason.NOT_PLAYING | RejectionReason.REMATCH_NOT_ALLOWED if (
            is_solo_bystander and table.play
        ):
            name = public.names[table.seats.index(table.host)]
            text = _("This is {name}'s game. Fancy your own?", name=name)
            return UserError(text, [[build_play_button(table.game)]], is_temporary=True)
        case RejectionReason.NOT_CURRENT_PLAYER:
            name = public.names[table.position.current_seat]
            rows = [[build_substitute_button(table)]] if is_overdue(table) else []
            return UserError(_("It's not your turn: {name} is up.", name=name), rows)
        case RejectionReason.NOT_PLAYING if table.tournament_match:
            return UserError(_("You are not at this table."))
        case RejectionReason.STARTED_WITHOUT_USER:
            button = public.build_button("next", _("Keep me a seat in the next game"))
            return UserError(_("This game has started without you."), [[button]])
        case RejectionReason.NEXT_GAME_EXISTS:
            link = tables.renderer.format_link(table)
            return UserError(_("The next game is here: {link}", link=link))
    return UserError(_(REJECTION_TEXTS[error.reason]))


async def _create_limit_rejection(context: InteractionContext) -> UserError:
    reader = context.services.db.reader
    open_tables = await table_repository.find_open_tables(reader, context.guild_id, context.user_id)
    buttons = [build_button("tables", _("Show my tables"), BLUE)]
    for oldest in [table for table in open_tables if not table.tournament_match][:1]:
        buttons.append(build_button(build_custom_id(oldest, "leave"), _("Give up the oldest"), RED))
    text = _(
        "You are at {count} tables in this server, and that is the limit. "
        "Go back to one with /table, or give up the oldest.",
        count=table_repository.MAX_OPEN_TABLES,
    )
    return UserError(text, [buttons])
