"""The /knobel cog: a scorecard game with six coloured dice, which lock once held."""

from cogs.games.scorecard.cog import ScorecardCog
from cogs.games.scorecard.rules import KNOBEL_RULEBOOK
from cogs.ui.dice import Colour
from cogs.ui.language import N_
from rules.games.registry import GameName


class KnobelCog(ScorecardCog):
    game = GameName.KNOBEL
    command_description = N_("Six coloured dice, and what you keep stays out")
    tagline = N_("Kniffel with six dice")
    rulebook = KNOBEL_RULEBOOK
    colours = (Colour.BLACK, Colour.BLUE, Colour.YELLOW, Colour.GREEN, Colour.RED, Colour.ORANGE)
