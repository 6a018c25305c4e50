"""The /kniffel cog: a scorecard game with five white dice."""

from cogs.games import throws
from cogs.games.scorecard.cog import ScorecardCog
from cogs.games.scorecard.rules import KNIFFEL_RULEBOOK
from cogs.ui.language import N_
from rules.games.registry import GameName


class KniffelCog(ScorecardCog):
    game = GameName.KNIFFEL
    command_description = N_("Five dice, three throws, thirteen boxes")
    tagline = N_("five dice, 13 boxes")
    rulebook = KNIFFEL_RULEBOOK
    colours = throws.DEFAULT_COLOURS
