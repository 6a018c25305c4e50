"""Action handlers for a table's hint and review buttons."""

from collections.abc import Awaitable, Callable, Mapping

from cogs.coach import hint, review
from cogs.coach.coaching import Coaching
from cogs.table.interaction import ActionHandler, TableInteraction
from rules.games.registry import GameName


def build_coach_handlers(coachings: Mapping[GameName, Coaching]) -> dict[str, ActionHandler]:
    """Return the handlers by action. Each one receives the `Coaching` of the table's game."""

    def bind_coaching(
        handler: Callable[[Coaching, TableInteraction], Awaitable[None]],
    ) -> ActionHandler:
        return lambda interaction: handler(coachings[interaction.table.game], interaction)

    return {
        "hint": bind_coaching(hint.request_hint),
        "hint-confirm": bind_coaching(hint.send_hint),
        "hint-figures": bind_coaching(hint.send_figures),
        **dict.fromkeys(review.ACTIONS, bind_coaching(review.open_review)),
    }
