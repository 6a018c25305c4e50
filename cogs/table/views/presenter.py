"""The interface through which a game renders its position and parses its buttons."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

from cogs.common.services import ServicesCog
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import Component, Rows
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import _
from rules.games.base import MIN_SEATS, Game
from rules.games.moves import Move
from rules.games.registry import GAME_TYPES, GameName, Recap
from rules.table.commands import WithHeldDice
from rules.table.state import Table


class ScoreBreakdown(NamedTuple):
    """A seat's final result as display text."""

    result: str
    parts: str = ""
    """The terms that add up to the score, or "" if there are none."""


class Presenter[View: Game, RecapType: Recap](ServicesCog):
    """Renders one game. `view` is the spectator's view unless a method states otherwise.

    A table shows, from top to bottom: `format_outcome`, `render_recap`, `render_round`,
    `render_scoreboard`, `render_turn`, `render_sheet` and `render_instructions`.
    """

    game: ClassVar[GameName]
    has_score_preview: ClassVar[bool] = False
    """Whether buttons preview their points, which each player can disable in the menu."""
    has_hint_in_menu: ClassVar[bool] = False
    """Whether the hint button is in the menu, because the table has no space for it."""
    turn_count: ClassVar[int]
    """The number of turns for each seat. Required only if the game supports simultaneous play."""
    tag_width: ClassVar[int] = 5

    @property
    def title(self) -> str:
        return GAME_TYPES[self.game].title

    @abstractmethod
    def parse_move(self, action: str, view: View) -> Move | WithHeldDice | None:
        """Return the move for `action` without validating it, or None if `action` is unknown."""

    @abstractmethod
    def format_progress(self, view: View) -> str:
        """Return the current turn or round, for the table's title."""

    def render_sheet(self, public: PublicTable, view: View) -> list[str]:
        """Return the lines of the score sheet, if the game has one."""
        return []

    @abstractmethod
    def format_summary(self, public: PublicTable, view: View, recap: RecapType) -> str:
        """Return a turn or round with its dice as one line, for the game record."""

    def format_outcome(self, public: PublicTable, view: View, recap: RecapType) -> str:
        """Return the short form of `render_recap`, for a table that has no space for that."""
        return self.format_summary(public, view, recap)

    def render_round(self, public: PublicTable, view: View) -> list[str]:
        """Return the completed turns of the current round."""
        return []

    @abstractmethod
    def render_recap(self, public: PublicTable, view: View, recap: RecapType) -> list[str]:
        """Return the detailed lines for the last completed turn or round."""

    @abstractmethod
    def render_scoreboard(self, public: PublicTable, view: View) -> list[str]:
        """Return the lines with the totals of all seats."""

    @abstractmethod
    def render_turn(self, public: PublicTable, view: View) -> list[str]:
        """Return the headline, then lines that do not wrap and whose count is fixed for a turn."""

    @abstractmethod
    def render_instructions(self, public: PublicTable, view: View) -> list[str]:
        """Return what a newcomer can do, in lines with the constraints of `render_turn`."""

    @abstractmethod
    def build_buttons(self, public: PublicTable, view: View) -> Rows:
        """Return the button rows. Widths must be constant during a turn, as a phone wraps rows."""

    @abstractmethod
    def get_score_breakdown(self, view: View, seat: int) -> ScoreBreakdown: ...

    def create_public_table(self, table: Table) -> PublicTable:
        return PublicTable(table, self.services.emojis, self.tag_width)

    def build_hint_buttons(self, public: PublicTable) -> list[Component]:
        """Return a list with the hint button, or an empty list if the table allows no hints."""
        return [public.build_button("hint", _("Hint"))] if self.can_give_hints(public.table) else []

    def render_lobby_note(self, table: Table) -> list[str]:
        return []

    def render_confirmation(self, table: Table, view: View, action: str) -> MessageContent | None:
        """Return a dialog that confirms the legal move `action`, or None to make it at once.

        The dialog's cancel button must have the action `stay`.
        """
        return None

    def build_rules_buttons(self, public: PublicTable, view: View) -> list[Component]:
        """Return a list with the rules button in a newcomer's first round, else an empty list."""
        is_offered = not (view.rounds_played or public.table.current_seat.is_experienced)
        return [public.build_button("rules", _("Rules"))] if is_offered else []

    def build_sheet_buttons(self, public: PublicTable, view: View) -> list[Component]:
        """Return the button for `render_full_sheet`, or none if the table shows everything."""
        play = public.table.play
        has_more = view.seat_count > MIN_SEATS or (play and play.pending_recaps)
        return (
            [public.build_button("sheet", _("History"))] if has_more and view.rounds_played else []
        )

    def get_highlights(self, view: View) -> list[str]:
        """Return short labels for the achievements so far in the single-seat `view`."""
        return []

    def render_full_sheet(
        self, public: PublicTable, view: View, seat: int | None
    ) -> MessageContent:
        """Return everything that the table may omit. `seat` is the reader's, if they have one."""
        play = public.table.play
        recaps: list[Any] = [*play.pending_recaps, play.position.last] if play else []
        lines = [self.format_summary(public, view, recap) for recap in recaps if recap]
        title = f"📝 {self.title} · {_('History')}"
        return MessageContent(embed=build_embed(title, [*lines, *self.render_round(public, view)]))

    def has_cup(self, view: View, seat: int) -> bool:
        """Return whether there is private content for `seat`, whose player view is `view`."""
        return False

    def render_cup(self, public: PublicTable, view: View, seat: int) -> MessageContent:
        """Return that content. Required only if `has_cup` can be true."""
        raise NotImplementedError

    @abstractmethod
    def get_house_rule_names(self, table: Table) -> list[str]:
        """Return the translated names of the house rules that are active at `table`."""

    @abstractmethod
    def build_house_rule_select(self, table: Table) -> Component | None:
        """Return the select of the lobby `table`, or None if the game has no house rules."""

    @abstractmethod
    def can_give_hints(self, table: Table) -> bool: ...


type AnyPresenter = Presenter[Any, Any]
