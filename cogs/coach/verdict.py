"""The sentence that opens a review, and the seats that a review covers."""

from collections.abc import Iterable

from cogs.table.views.public_table import PublicTable
from cogs.ui.content import PODIUM_SIZE
from cogs.ui.language import N_, _
from rules.analysis.review import Decision, Review, WinCause, find_win_cause
from rules.table.state import WIRT_USER_ID

MAX_PLACES = 6
"""With more seats than this, a review covers only the podium and the reviewed seat."""

VERDICT_TEXTS = {
    WinCause.LUCK: N_("{winner} beat {loser} mainly through luck."),
    WinCause.PLAY: N_("{winner} beat {loser} mainly through better play."),
    WinCause.LUCK_AND_PLAY: N_("{winner} beat {loser} through both luck and better play."),
    WinCause.GAMBLE: N_("{winner} beat {loser}, who took a risk that did not pay off."),
}


def select_reviewed_seats(public: PublicTable, reviewed_seat: int) -> list[int]:
    """Return the seats that the review of `reviewed_seat` covers, sorted by place."""
    standings = public.table.position.compute_standings()
    seats = sorted(range(len(standings)), key=lambda seat: standings[seat].place)
    if len(seats) <= MAX_PLACES:
        return seats
    return [
        seat for index, seat in enumerate(seats) if index < PODIUM_SIZE or seat == reviewed_seat
    ]


def is_substitute_decision(public: PublicTable, decision: Decision) -> bool:
    seat = public.table.seats[decision.step.seat]
    return decision.step.is_by_wirt and seat.user_id != WIRT_USER_ID


def format_verdict(player: tuple[str, Review], rival: tuple[str, Review], *, is_duel: bool) -> str:
    """Say why one of two (name, review) pairs finished ahead of the other."""
    (loser_name, loser), (winner_name, winner) = sorted(
        (player, rival), key=lambda pair: pair[1].result
    )
    if winner.result == loser.result:
        return _("{name} and {rival} finished level.", name=player[0], rival=rival[0])
    text = VERDICT_TEXTS[find_win_cause(winner, loser, is_duel=is_duel)]
    return _(text, winner=winner_name, loser=loser_name)


def format_departure(public: PublicTable, seats: Iterable[int]) -> str:
    """Return the verdict of a game that was cut short, naming the first of `seats` that left."""
    for seat in seats:
        if seat in public.table.position.departed_seats:
            return _("{name} left before the end.", name=public.names[seat])
    return _("The game was not played to the end.")
