"""Autocomplete for `day:` and `time:`, which shows how the input is read or why it is refused."""

from datetime import datetime, timedelta

from discord.app_commands import Choice

from cogs.tournament.rejections import format_rejection
from cogs.tournament.views.formatting import format_day, format_start
from rules.tournament.errors import TournamentError
from rules.tournament.parsing.days import parse_day
from rules.tournament.parsing.phrases import split_day_and_time
from rules.tournament.parsing.start import parse_start

MAX_CHOICE_LENGTH = 100
SUGGESTED_DAY_COUNT = 8
SUGGESTED_TIMES = ("18:00", "19:00", "19:30", "20:00", "20:30", "21:00")


def suggest_days(text: str, now: datetime) -> list[Choice[str]]:
    if not text.strip():
        days = (now.date() + timedelta(days=offset) for offset in range(SUGGESTED_DAY_COUNT))
        return [_build_choice(format_day(day), day.isoformat()) for day in days]
    if split_day_and_time(text, now.date()):
        return suggest_times(text, "", now)
    try:
        day = parse_day(text, now.date())
    except TournamentError as error:
        return [_build_choice(format_rejection(error), text)]
    return [_build_choice(format_day(day), day.isoformat())]


def suggest_times(text: str, day_text: str, now: datetime) -> list[Choice[str]]:
    assert now.tzinfo
    choices = []
    for time_text in [text] if text.strip() else SUGGESTED_TIMES:
        try:
            starts_at = parse_start(day_text, time_text, now.timestamp(), now.tzinfo)
        except TournamentError as error:
            choices += [_build_choice(format_rejection(error), text)] if text.strip() else []
        else:
            assert starts_at is not None
            choices.append(_build_choice(format_start(starts_at, now.tzinfo), time_text))
    return choices


def _build_choice(name: str, value: str) -> Choice[str]:
    return Choice(name=name[:MAX_CHOICE_LENGTH], value=value[:MAX_CHOICE_LENGTH])
