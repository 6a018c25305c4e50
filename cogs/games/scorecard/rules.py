"""The rulebooks of Kniffel and Knobel."""

from cogs.games import rulebook
from cogs.games.rulebook import Guide, HandExample, HouseRuleOption, Rulebook, RulesVersion
from cogs.ui.language import N_, _
from rules.games.house_rules import HouseRules
from rules.games.registry import GAME_TYPES, GameName


def _build_kniffel_guide(house_rules: HouseRules) -> Guide:
    return _add_multiplayer_sections(_build_solo_kniffel_guide(house_rules))


def _build_solo_kniffel_guide(house_rules: HouseRules) -> Guide:
    turn = _(
        "Throw five dice up to three times, and tap those that you want to hold. Then enter the "
        "dice in one open box. If they don't fit, it is struck with 0."
    )
    holding = _("Another tap releases a die, also after the next throw.")
    holding += " " + rulebook.describe_hold_buttons("5·5")
    five_equal = _("Five equal dice are no full house.")
    if not house_rules.extra_kniffel:
        five_equal += " " + _("A second Kniffel brings no bonus and is no joker.")
    return _build_guide(GameName.KNIFFEL, turn, holding, five_equal)


def _build_knobel_guide(house_rules: HouseRules) -> Guide:
    turn = _(
        "Throw six dice up to three times. Those that you tap are locked (✓) by your next throw. "
        "Then enter the dice in one open box. If they don't fit, it is struck with 0."
    )
    holding = _(
        "A tapped die gets a yellow frame, and until you throw, another tap releases it. The "
        "dice's colours never score."
    )
    holding += " " + rulebook.describe_hold_buttons("55")
    sixth_die = _(
        "A full house takes two different faces: 4-4-4-4-2-2 and 4-4-4-2-2-2 count, but not "
        "4-4-4-4-4-2 or three pairs. Six equal dice are a Knobel like five. A second Knobel brings "
        "no bonus and is no joker."
    )
    return _add_multiplayer_sections(_build_guide(GameName.KNOBEL, turn, holding, sixth_die))


def _build_daily_guide(house_rules: HouseRules) -> Guide:
    aim = _(
        "Once a day you fill the 13 boxes of a sheet alone, with the same dice as everyone in this "
        "server. Finish before midnight to enter the day's list."
    )
    return _build_solo_kniffel_guide(house_rules)._replace(aim=aim)


def _build_guide(game: GameName, turn: str, holding: str, special_cases: str) -> Guide:
    boxes = _(
        "You may enter the dice after any throw, and use each box once. In Part I only the dice "
        "with the box's face count; three of each make the 63 for the bonus. “All pips” is the sum "
        "of all your dice. Straights are four or five faces in a row."
    )
    preview_text = _(
        "Each open box shows what your dice would bring: green if they fit, red if it would be "
        "struck. **?\xa0Help** in the menu switches that off and on. If another throw could still "
        "improve a box, I ask first."
    )
    return Guide(
        aim=_("Fill the 13 boxes of your sheet, one each turn. The highest total wins."),
        turn=(_("A turn"), turn),
        hands={
            _("Part I: Ones to Sixes"): [
                HandExample((5, 5, 5), _("bring 15 in Fives")),
                HandExample((), _("63 or more here bring a **bonus** of 35.")),
            ],
            _("Part II"): [
                HandExample((4, 4, 4), _("**3 of a kind:** all pips")),
                HandExample((2, 2, 2, 2), _("**4 of a kind:** all pips")),
                HandExample((3, 3, 3, 6, 6), _("**Full house:** 25")),
                HandExample((2, 3, 4, 5), _("**Small straight:** 30")),
                HandExample((1, 2, 3, 4, 5), _("**Large straight:** 40")),
                HandExample((6, 6, 6, 6, 6), f"**{GAME_TYPES[game].title}:** 50"),
                HandExample((), _("**Chance** always fits: all pips")),
            ],
        },
        details=[
            (_("Holding dice"), holding),
            (_("The boxes"), f"{boxes}\n{special_cases}"),
            (_("Help and striking"), preview_text),
        ],
    )


def _add_multiplayer_sections(guide: Guide) -> Guide:
    players = _(
        "Two to six take turns, and who starts is random. Equal totals are a draw.\n"
        "Up to 40 can play **all at once,** each with their own dice. Once half have finished, "
        "the others get the table's time for each move; after that the Azubi finishes their sheet."
    )
    shared_sections = [
        rulebook.build_substitute_section(),
        rulebook.build_leaving_section(),
        rulebook.build_highscore_section(_("It is your total.")),
    ]
    return guide._replace(details=[*guide.details, (_("Who plays"), players), *shared_sections])


_EXTRA_KNIFFEL_TEXT = N_(
    "Each further five of a kind brings these points on top, if your Kniffel box holds 50. With "
    "the Kniffel box and the matching upper box both filled, it is also a joker, and scores in "
    "full as a full house or either straight."
)
HOUSE_RULE_OPTIONS = (
    HouseRuleOption("extra-50", N_("Extra Kniffel for 50"), _EXTRA_KNIFFEL_TEXT),
    HouseRuleOption("extra-100", N_("Extra Kniffel for 100"), _EXTRA_KNIFFEL_TEXT),
)
KNIFFEL_RULEBOOK = Rulebook(
    RulesVersion(GameName.KNIFFEL, "Kniffel", _build_kniffel_guide, HOUSE_RULE_OPTIONS),
    daily_version=RulesVersion("daily", N_("Daily Kniffel"), _build_daily_guide),
)
KNOBEL_RULEBOOK = Rulebook(RulesVersion(GameName.KNOBEL, "Knobel", _build_knobel_guide))
