"""The settings that a guild's moderators choose."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from rules import periods
from rules.durations import MINUTE
from rules.frozen import Frozen
from rules.games.house_rules import HouseRules
from rules.games.registry import GAME_TYPES, GameName

MAX_ZONE_DATE_DIFFERENCE = timedelta(days=2)
"""The largest difference between the dates of two time zones at the same instant."""


class GuildSettings(Frozen, frozen=True):
    language: str | None = None
    house_rules: HouseRules = msgspec.field(name="house", default=HouseRules())
    uses_house_rules_by_default: bool = msgspec.field(name="house_by_default", default=False)
    turn_seconds: int = 3 * MINUTE
    time_zone: str = "Europe/Berlin"
    earliest_day: date | None = None
    """The daily date at the last time zone change, so that a change cannot reopen a past day."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def get_daily_date(self, now: datetime) -> date:
        """Return the guild's date at `now`, which determines the current day, week and month.

        A change of time zone never moves the date backwards.
        """
        day = now.astimezone(self.zone).date()
        if self.earliest_day and day < self.earliest_day <= day + MAX_ZONE_DATE_DIFFERENCE:
            return self.earliest_day
        return day

    def change_time_zone(self, time_zone: str, now: datetime) -> GuildSettings:
        if time_zone == self.time_zone:
            return self
        return replace(self, time_zone=time_zone, earliest_day=self.get_daily_date(now))

    def get_day_end(self, day: date) -> int:
        """Return the Unix timestamp at which the daily game of `day` ends."""
        return periods.get_midnight_timestamp(day + timedelta(days=1), self.zone)

    def get_default_rules(self, game: GameName) -> HouseRules | None:
        """Return the default house rules for `game`, or None for the original rules."""
        if not self.uses_house_rules_by_default:
            return None
        return (
            self.house_rules
            if GAME_TYPES[game].is_affected_by_house_rules(self.house_rules)
            else None
        )
