"""The interface through which a game provides its hints and reviews."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.public_table import PublicTable
from cogs.ui.charts import Chart
from cogs.ui.content import EmbedSection
from cogs.ui.dice_emojis import DiceEmojis
from cogs.ui.language import _
from rules.analysis.review import ReplayStep
from rules.games.log import Step, replay_steps
from rules.games.moves import Move
from rules.games.registry import get_completed_round
from rules.table.state import Table
from rules.wirt.advisor import Level
from rules.wirt.wirt import Wirt


class Hint(NamedTuple):
    move: Move
    move_text: str
    """A short description of `move`."""
    reason: str
    """One true sentence that supports `move`, without figures."""
    figure_lines: list[str]
    """The figures behind `move`, which are shown on request."""
    assumption_text: str
    """The assumptions behind the figures."""
    is_estimate: bool = False


class ReviewSummary(NamedTuple):
    """The first page of a review."""

    verdict: str
    """One sentence on why the game was won or lost."""
    sections: list[EmbedSection]
    chart: Chart | None = None
    figure_sections: Sequence[EmbedSection] = ()
    """The figures, which are shown on request."""


class Coaching:
    """The default coaching: no hints, and a review that consists of the game record."""

    has_hints: ClassVar[bool] = False

    def __init__(self, presenter: AnyPresenter) -> None:
        self.presenter = presenter

    @property
    def wirt(self) -> Wirt:
        return self.presenter.services.wirt

    @property
    def emojis(self) -> DiceEmojis:
        return self.presenter.services.emojis

    def build_hint(self, view: Any, opponent_level: Level) -> Hint:
        """Return the best move in `view` against `opponent_level`, with its explanation.

        Called only if `has_hints` is true and the opening roll is not the only legal move.
        """
        raise NotImplementedError

    def replay_game(self, table: Table, log: Sequence[Step]) -> list[ReplayStep]:
        return list(replay_steps(table.initial_position, log))

    def build_summary(
        self, public: PublicTable, replay: Sequence[ReplayStep], seat: int
    ) -> ReviewSummary | None:
        """Return the first page of the review for `seat`, or None to show only the record."""
        return None

    def render_record(
        self, public: PublicTable, replay: Iterable[ReplayStep], seat: int
    ) -> list[EmbedSection]:
        """Return the game record, with one section for each round."""
        lines = [
            (
                self.format_round_label(self.get_round_number(before)),
                self.format_record_line(public, after, recap),
            )
            for before, _step, after in replay
            if (recap := get_completed_round(before, after))
        ]
        by_round = groupby(lines, key=lambda pair: pair[0])
        return [
            (label, [line for _label, text in pairs for line in text.splitlines()])
            for label, pairs in by_round
        ]

    def build_record_chart(
        self, public: PublicTable, replay: Iterable[ReplayStep], seat: int
    ) -> Chart | None:
        """Return a picture that accompanies a record of one page."""
        return None

    def format_record_line(self, public: PublicTable, after: Any, recap: Any) -> str:
        return self.presenter.format_summary(public, after, recap)

    def get_round_number(self, view: Any) -> int:
        """Return the number of the turn or round in progress, counted from 1."""
        return int(view.rounds_played) + 1

    def format_round_label(self, number: int) -> str:
        return _("Round {number}", number=number)
