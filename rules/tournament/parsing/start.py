"""The start time that the `day:` and `time:` options denote together."""

from datetime import datetime, time, tzinfo

from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.parsing.days import parse_day
from rules.tournament.parsing.phrases import split_day_and_time
from rules.tournament.parsing.times import parse_time
from rules.tournament.schedule import validate_start


def parse_start(day_text: str, time_text: str, now: float, zone: tzinfo) -> float | None:
    """Return the POSIX timestamp of the start in `zone`, or None if both texts are blank.

    A blank `day_text` means today. Today's weekday means next week once the time has passed.
    Either text can hold both the day and the time, as does the name of a suggestion, which
    clients sometimes send instead of its value.

    Raises:
        TournamentError: The input is incomplete, unreadable, ambiguous or out of range.
    """
    if not day_text.strip() and not time_text.strip():
        return None
    today = datetime.fromtimestamp(now, zone).date()
    day_texts = [day_text] if day_text.strip() else []
    if parts := split_day_and_time(time_text, today):
        day_texts.append(parts[0])
        time_text = parts[1]
    if parts := split_day_and_time(day_text, today):
        day_texts[0] = parts[0]
        if parts[1] != time_text:
            time_text = f"{parts[1]} {time_text}"
    starts = {_compute_start(text, time_text, now, zone) for text in day_texts or [""]}
    if len(starts) > 1:
        raise TournamentError(ErrorReason.UNREADABLE_TIME, f"{day_texts=}, {time_text=}")
    return starts.pop()


def _compute_start(day_text: str, time_text: str, now: float, zone: tzinfo) -> float:
    local_now = datetime.fromtimestamp(now, zone)
    today = local_now.date()
    if not time_text.strip():
        parse_day(day_text, today)  # An error in the given option takes precedence.
        raise TournamentError(ErrorReason.MISSING_TIME, f"{day_text=}")

    time_offset = parse_time(time_text)
    has_time_passed = datetime.combine(today, time.min, zone) + time_offset <= local_now
    day = parse_day(day_text, today, skip_today=has_time_passed) if day_text else today
    if abs(day.year - today.year) > 1:  # Keeps the arithmetic below within the range of `datetime`.
        reason = ErrorReason.START_IN_PAST if day < today else ErrorReason.START_TOO_FAR_AHEAD
        raise TournamentError(reason, f"{day=!s}")
    starts_at = _to_timestamp(datetime.combine(day, time.min, zone) + time_offset)
    validate_start(starts_at, now, zone)
    return starts_at


def _to_timestamp(local_time: datetime) -> float:
    # PEP 495: `fold` changes the timestamp only where the UTC offset changes.
    first, second = (local_time.replace(fold=fold).timestamp() for fold in (0, 1))
    if first > second:
        raise TournamentError(ErrorReason.SKIPPED_LOCAL_TIME, f"{local_time=!s}")
    if first < second:
        raise TournamentError(ErrorReason.REPEATED_LOCAL_TIME, f"{local_time=!s}")
    return first
