"""Text formatting shared by the hints and reviews of all games."""

from collections.abc import Sequence

from cogs.ui.dice import Die
from cogs.ui.dice_emojis import DiceEmojis
from cogs.ui.language import N_, _, format_percent
from rules.games.base import Faces
from rules.games.moves import DieIndices
from rules.games.throwing import ThrowingGame, get_held_faces

REROLL_TEXTS = {
    1: N_("throw the other die again"),
    2: N_("throw the other two again"),
    3: N_("throw the other three again"),
    4: N_("throw the other four again"),
    5: N_("throw the other five again"),
}
ROUNDING_ERROR = 1e-9
MAX_RANKED_MOVES = 3


def format_probability(probability: float) -> str:
    """Format `probability` in whole percent, using 0% and 100% only for certain outcomes."""
    if ROUNDING_ERROR < probability <= 0.005:
        return f"<{format_percent(0.01)}"
    if 0.995 <= probability < 1 - ROUNDING_ERROR:
        return f">{format_percent(0.99)}"
    return format_percent(probability)


def format_dice(emojis: DiceEmojis, faces: Faces) -> str:
    return emojis.format_dice([Die(face) for face in faces])


def format_roll(emojis: DiceEmojis, view: ThrowingGame, held_indices: DieIndices) -> str:
    """Describe a roll that holds `held_indices`, omitting locked dice, which need no click."""
    faces = get_held_faces(view.faces, tuple(set(held_indices) - set(view.locked_indices)))
    dice = format_dice(emojis, faces)
    if not view.locked_indices:
        return _("hold {dice}", dice=dice) if dice else _("throw all again")
    if dice:
        return _("hold {dice} as well", dice=dice)
    return _(REROLL_TEXTS[view.dice_count - len(held_indices)])


def capitalize_first(text: str) -> str:
    return text[0].upper() + text[1:]


def format_comparison(other_move_text: str, reason: str) -> str:
    return _("Better than “{move}”: {reason}.", move=other_move_text, reason=reason)


def format_close_call(other_move_text: str) -> str:
    return _("Nothing is better, but “{move}” is about as good.", move=other_move_text)


def render_ranking(heading: str, options: Sequence[tuple[str, str]]) -> list[str]:
    """Return `heading` and a line for each of the first (move, value) pairs in `options`."""
    shown_options = options[:MAX_RANKED_MOVES]
    return [
        f"**{heading}**",
        *(f"**{value}** · {capitalize_first(move)}" for move, value in shown_options),
    ]


def format_no_other_move() -> str:
    return _("You have no other move.")
