"""The rulebook of Mäxchen."""

from cogs.games import rulebook
from cogs.games.rulebook import Guide, HandExample, HouseRuleOption, Rulebook, RulesVersion
from cogs.ui.language import N_, _
from rules.games.house_rules import HouseRules
from rules.games.registry import GameName

ROLL_VALUES_TEXT = "31 32 41 42 43 51 52 53 54\n61 62 63 64 65\n11 22 33 44 55 66\n**21 Mäxchen**"


def _build_guide(house_rules: HouseRules) -> Guide:
    aim = _(
        "Bluff, and catch the others bluffing. Everyone has {lives} lives, and the last one alive "
        "wins.",
        lives=house_rules.maexchen.lives,
    )
    round_text = _(
        "Roll two dice in secret and claim a value, true or not, but higher than the last claim. "
        "The next player chooses:\n"
        "**Believe:** roll anew and claim still higher.\n"
        "**Lift** the cup: if you rolled less than you claimed, you lose a life. Otherwise they do."
    )
    claims = _(
        "Your roll comes in a private message, the cup, with a button for each claim. You may "
        "claim less than you rolled, and that is no lie. After believing 66, you can only claim "
        "21. A believed roll stays secret until the game is over."
    )
    players = _(
        "Two to eight, and who starts is random. Whoever lost the life opens the next round or, if "
        "it was their last, the next player does."
    )
    void_round = _(
        "If you had the cup or made the standing claim, the round is void. Once you are out, "
        "leaving costs nothing."
    )
    points = _(
        "50, plus 40 for each life left, plus 15 for each bluff: a lie that you exposed, or one of "
        "yours that was believed. Claiming less than you rolled is no bluff."
    )
    hands = [
        HandExample((3, 5), _("make **53:** the higher die comes first. These run from 31 to 65.")),
        HandExample((4, 4), _("make **44.** The doubles, 11 to 66, beat all of those.")),
        HandExample(
            (2, 1), _("make **21,** the **Mäxchen.** It beats all, and cannot be believed.")
        ),
    ]
    return Guide(
        aim=aim,
        turn=(_("A round"), round_text),
        hands={_("Low to high"): hands},
        details=[
            (_("Low to high"), ROLL_VALUES_TEXT),
            (_("Claiming"), claims),
            (_("Who plays"), players),
            rulebook.build_substitute_section(),
            rulebook.build_leaving_section(void_round),
            rulebook.build_highscore_section(points),
        ],
    )


HOUSE_RULE_OPTIONS = (
    HouseRuleOption(
        "pass",
        N_("Pass on unseen"),
        N_(
            "Facing a claim below 21, you may hand the same cup on with a higher claim, without "
            "looking. You then answer for it."
        ),
    ),
    HouseRuleOption(
        "reroll",
        N_("Second roll"),
        N_("After looking, you may roll once more, and claim without looking again."),
    ),
    HouseRuleOption(
        "double",
        N_("Mäxchen costs double"),
        N_(
            "Whoever is wrong about a lifted Mäxchen loses two lives. Instead of lifting, you may "
            "give up one life and open the next round."
        ),
    ),
    HouseRuleOption(
        "three-lives",
        N_("Three lives"),
        N_("Everyone starts with three lives instead of five, which suits a large table."),
    ),
)
RULEBOOK = Rulebook(RulesVersion(GameName.MAEXCHEN, "Mäxchen", _build_guide, HOUSE_RULE_OPTIONS))
