"""The periods that a user can choose for a leaderboard."""

from datetime import date
from enum import StrEnum

from cogs.ui.language import N_
from rules.periods import Period, PeriodType


class PeriodChoice(StrEnum):
    WEEK = "week"
    MONTH = "month"
    ALL = "all"
    LAST_MONTH = "last-month"
    CHAMPIONS = "champions"

    def get_period(self, today: date) -> Period:
        """Return the period to show on `today`.

        For `CHAMPIONS` it is the current month, and the months before it are listed.
        """
        month = PeriodType.MONTH.get_period(today)
        if self is PeriodChoice.LAST_MONTH:
            return month.previous
        if self is PeriodChoice.CHAMPIONS:
            return month
        return PeriodType(self).get_period(today)


PERIOD_LABELS = {
    PeriodChoice.WEEK: N_("This week"),
    PeriodChoice.MONTH: N_("This month"),
    PeriodChoice.ALL: N_("All time"),
    PeriodChoice.LAST_MONTH: N_("Last month"),
    PeriodChoice.CHAMPIONS: N_("Champions"),
}
