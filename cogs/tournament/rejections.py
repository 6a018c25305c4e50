"""Tells a user why a tournament has rejected their command or their input."""

from collections.abc import Iterator
from contextlib import contextmanager

from cogs.common.context import UserError
from cogs.ui.language import N_, _
from rules.tournament.errors import ErrorReason, TournamentError

REJECTION_TEXTS = {
    ErrorReason.INVALID_ROUND_COUNT: N_("A tournament has 1 to 12 rounds."),
    ErrorReason.NAME_TOO_LONG: N_("A name has up to 40 characters."),
    ErrorReason.ALREADY_ORGANIZING: N_(
        "You are organising a tournament already. Find it with /tournament."
    ),
    ErrorReason.TOO_MANY_TOURNAMENTS: N_(
        "This server has five open tournaments, and that is the limit. See them with /tournament."
    ),
    ErrorReason.NOT_FOUND: N_("That tournament is no longer stored."),
    ErrorReason.ALREADY_ENDED: N_("This tournament is over."),
    ErrorReason.ALREADY_STARTED: N_("The tournament is under way already."),
    ErrorReason.NOT_AUTHORIZED: N_("That is up to the organiser or a moderator."),
    ErrorReason.NOT_ENTERED: N_("Nothing to do: not entered in this tournament."),
    ErrorReason.NO_ROUND_LEFT: N_("The last round has been drawn, so it is too late to join."),
    ErrorReason.REMOVED_BY_ORGANIZER: N_("You have been taken out of this tournament."),
    ErrorReason.TOO_FEW_PLAYERS: N_("It takes three players who are here."),
    ErrorReason.TOURNAMENT_FULL: N_("The tournament is full: 200 can play."),
    ErrorReason.START_IN_PAST: N_("That time is in the past."),
    ErrorReason.START_TOO_FAR_AHEAD: N_("The start can be up to 60 days ahead."),
    ErrorReason.UNREADABLE_DAY: N_("I can't read that day. Try Friday, 15.1. or 2027-01-15."),
    ErrorReason.UNREADABLE_TIME: N_("I can't read that time. Try 20:00 or 8pm."),
    ErrorReason.MISSING_TIME: N_("A day also needs a time, such as 20:00."),
    ErrorReason.NONEXISTENT_DATE: N_("There is no such date."),
    ErrorReason.WEEKDAY_MISMATCH: N_("That date falls on another weekday."),
    ErrorReason.AMBIGUOUS_DATE: N_("Which is the day, and which the month? Write it like 15.1."),
    ErrorReason.AMBIGUOUS_WEEKDAY: N_("This week or next? Give the date, like 15.1."),
    ErrorReason.AMBIGUOUS_HOUR: N_("Morning or evening? Write it like 08:00 or 20:00."),
    ErrorReason.SKIPPED_LOCAL_TIME: N_("The clocks skip that time on that day. Choose another."),
    ErrorReason.REPEATED_LOCAL_TIME: N_("That time comes twice on that day. Choose another."),
}


def format_rejection(error: TournamentError) -> str:
    return _(REJECTION_TEXTS[error.reason])


@contextmanager
def translate_tournament_errors() -> Iterator[None]:
    try:
        yield
    except TournamentError as error:
        raise UserError(format_rejection(error)) from None
