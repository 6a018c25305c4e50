"""Who takes part: joining, withdrawal, removal, presence and anonymization."""

from collections.abc import Collection

from msgspec.structs import replace

from rules.durations import MINUTE
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.outbox import RemovePlayer
from rules.tournament.phases import CheckIn
from rules.tournament.state import MAX_ENTRANTS, Entrant, EntrantStatus, Player, Tournament
from rules.tournament.transition import Transition

JOIN_VALIDITY_SECONDS = 30 * MINUTE
"""A `Join` at most this long before a scheduled start counts as a check-in."""


def join_tournament(tournament: Tournament, player: Player, now: float) -> Transition:
    index = tournament.find_entrant_index(player.user_id)
    _validate_join(tournament, index)
    entrant = Entrant(player, last_joined_at=now)
    if index is None:
        return Transition(replace(tournament, entrants=(*tournament.entrants, entrant)))
    return Transition(_replace_entrant(tournament, index, entrant))


def withdraw_entrant(tournament: Tournament, user_id: int) -> Transition:
    index = tournament.find_entrant_index(user_id)
    if index is None or not tournament.entrants[index].is_entered:
        raise TournamentError(ErrorReason.NOT_ENTERED, f"{user_id=}")
    return Transition(_set_status(tournament, {index}, EntrantStatus.WITHDRAWN))


def remove_entrant(tournament: Tournament, user_id: int) -> Transition:
    index = tournament.find_entrant_index(user_id)
    if index is None or tournament.entrants[index].status is EntrantStatus.REMOVED:
        raise TournamentError(ErrorReason.NOT_ENTERED, f"{user_id=}")
    match = tournament.find_running_match(user_id)
    tasks = () if match is None else (RemovePlayer(match.table_id, index),)
    return Transition(_set_status(tournament, {index}, EntrantStatus.REMOVED), tasks)


def anonymize_user(tournament: Tournament, user_id: int) -> Transition:
    if tournament.organizer_id == user_id:
        tournament = replace(tournament, organizer_id=None)
    index = tournament.find_entrant_index(user_id)
    if index is not None:
        entrant = Entrant(player=None, last_joined_at=0, status=EntrantStatus.WITHDRAWN)
        tournament = _replace_entrant(tournament, index, entrant)
    return Transition(tournament)


def get_entered_indices(tournament: Tournament) -> list[int]:
    """Return the entrants who have neither withdrawn nor been removed."""
    return [index for index, entrant in enumerate(tournament.entrants) if entrant.is_entered]


def get_present_indices(tournament: Tournament) -> list[int]:
    """Return the entrants whom a draw would seat. During a check-in, these have checked in."""
    phase = tournament.phase
    earliest_join = phase.starts_at - JOIN_VALIDITY_SECONDS if isinstance(phase, CheckIn) else 0
    return [
        index
        for index, entrant in enumerate(tournament.entrants)
        if entrant.status is EntrantStatus.ACTIVE and entrant.last_joined_at >= earliest_join
    ]


def keep_check_ins(tournament: Tournament, starts_at: float) -> Tournament:
    """Renew the check-ins for `starts_at`, if that is at most `JOIN_VALIDITY_SECONDS` later."""
    phase = tournament.phase
    if not isinstance(phase, CheckIn) or starts_at - phase.starts_at > JOIN_VALIDITY_SECONDS:
        return tournament
    for index in get_present_indices(tournament):
        entrant = tournament.entrants[index]
        joined_at = max(entrant.last_joined_at, starts_at - JOIN_VALIDITY_SECONDS)
        tournament = _replace_entrant(tournament, index, replace(entrant, last_joined_at=joined_at))
    return tournament


def mark_absent(tournament: Tournament, entrant_indices: Collection[int]) -> Tournament:
    """Exclude `entrant_indices` from draws until they join. Withdrawals and removals stand."""
    entered_indices = {index for index in entrant_indices if tournament.entrants[index].is_entered}
    return _set_status(tournament, entered_indices, EntrantStatus.ABSENT)


def _validate_join(tournament: Tournament, index: int | None) -> None:
    entrant = None if index is None else tournament.entrants[index]
    if entrant is not None and entrant.status is EntrantStatus.REMOVED:
        raise TournamentError(ErrorReason.REMOVED_BY_ORGANIZER, f"entrant {index=}")
    # After the last draw, an entrant who has played can still return for the final.
    if not tournament.has_rounds_left and index not in tournament.drawn_indices:
        raise TournamentError(ErrorReason.NO_ROUND_LEFT, f"{len(tournament.rounds)} rounds drawn")
    entered_indices = get_entered_indices(tournament)
    if index not in entered_indices and len(entered_indices) >= MAX_ENTRANTS:
        raise TournamentError(ErrorReason.TOURNAMENT_FULL, f"{MAX_ENTRANTS=}")


def _replace_entrant(tournament: Tournament, index: int, entrant: Entrant) -> Tournament:
    entrants = list(tournament.entrants)
    entrants[index] = entrant
    return replace(tournament, entrants=tuple(entrants))


def _set_status(
    tournament: Tournament, entrant_indices: Collection[int], status: EntrantStatus
) -> Tournament:
    entrants = tuple(
        replace(entrant, status=status) if index in entrant_indices else entrant
        for index, entrant in enumerate(tournament.entrants)
    )
    return replace(tournament, entrants=entrants)
