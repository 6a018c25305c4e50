"""The rulebook of Schocken: the original game for two, and the pub game."""

from cogs.games import rulebook
from cogs.games.rulebook import Guide, HandExample, HouseRuleOption, Rulebook, RulesVersion
from cogs.ui.language import N_, _
from rules.games.house_rules import HouseRules
from rules.games.pub_schocken import is_pub_schocken
from rules.games.registry import GameName
from rules.games.schocken_hands import evaluate_pub_hand


def _build_original_guide(house_rules: HouseRules) -> Guide:
    aim = _(
        "13 Deckel (beer mats) lie in the middle, and nobody wants them. Have none when the middle "
        "is empty, and you win a half. Two halves win the game."
    )
    round_text = _(
        "Throw three dice up to three times, and tap those that you want to hold. Whoever goes "
        "second may throw only as often as the first. The loser gets as many Deckel as the winning "
        "hand is worth."
    )
    throwing = _(
        "Who opens the game is random; after that, the loser of a round opens the next. **Stand** "
        "ends your turn early. Another tap releases a held die, also after the next throw. An "
        "opener's Schock aus gets no reply."
    )
    ranking = _(
        "A Schock is two ones and a third die, which gives its worth. Schock 6 beats Schock 5, and "
        "three sixes beat three fives. Of two Zahlen the higher wins, so 1-2-2 (104) beats 6-6-5 "
        "(17). Of equal hands, fewer throws win, then the opener."
    )
    deckel = _(
        "The loser takes them from the middle. Once that is empty, the winner hands over their "
        "own. Only what is there moves: a Schock 5 with two Deckel in the middle moves two."
    )
    points = _(
        "For each round you won, also in a lost half: Zahl 10, General 30, Schock X 10 + 5·X, "
        "Schock aus 100. Add a prize of 150, and a tempo bonus of 6 for each round below 35."
    )
    return Guide(
        aim=aim,
        turn=(_("A round"), round_text),
        hands={
            _("Hands, best first"): [
                HandExample((1, 1, 1), _("**Schock aus** wins the half")),
                HandExample((1, 1, 5), _("**Schock** 5: 5 Deckel")),
                HandExample((4, 4, 4), _("**General:** 3 Deckel")),
                HandExample((1, 4, 3), _("**Zahl** 107: 1 Deckel")),
                HandExample((), _("Zahl is anything else: the sum of the dice, a 1 counting 100.")),
            ]
        },
        details=[
            (_("Throwing"), f"{throwing} {rulebook.describe_hold_buttons('1·1')}"),
            (_("Which hand wins"), ranking),
            ("Deckel", deckel),
            rulebook.build_substitute_section(),
            rulebook.build_leaving_section(),
            rulebook.build_highscore_section(points),
        ],
    )


def _build_pub_guide(house_rules: HouseRules) -> Guide:
    aim = _(
        "Nobody wants the 13 Deckel (beer mats): whoever gets them all loses a half. Once the "
        "middle is empty, those with none sit out. Lose both halves or the decider, and you owe a "
        "round."
    )
    round_text = _(
        "Throw up to three times, but no more often than the opener. Held dice stay out. Of two "
        "sixes you may turn one into a 1. The worst hand gets as many Deckel as the best is worth."
    )
    throwing = _(
        "Three to eight play, or two with rules:house. Who opens the game is random; after that, "
        "the loser of a round opens the next. Your first throw is made for you, so if the opener "
        "stands on it, the round ends at once. Not even you see the last allowed throw until all "
        "have thrown. Everyone throws, also after a Schock aus."
    )
    sixes = _(
        "Of two sixes in one throw you may turn one into a 1 and put it out, of three two. A 1 in "
        "that throw is put out too. You then throw again, so you need a throw left."
    )
    ranking = _(
        "Of two hands of one kind, the higher wins. A Hausnummer is read from the highest die "
        "down, so 665 beats 221. Three equal or three in a row that took a held die are only a "
        "Hausnummer. Of equal hands, fewer throws are better, then the earlier one."
    )
    deckel = _(
        "They come from the middle, and once that is empty from the round's winner, but only what "
        "is there. From then on, whoever has none sits out the half. If the two halves have "
        "different losers, those two play a decider. Nobody wins."
    )
    single_throw_note = HandExample((), _("General and Straße: only in one throw."))
    leaving = _(
        "Leaving ends nothing: the Azubi plays your seat to the end. Whoever loses owes the round, "
        "gone or not."
    )
    return Guide(
        aim=aim,
        turn=(_("A round"), round_text),
        hands={_("Hands, best first"): [*_build_pub_hand_examples(house_rules), single_throw_note]},
        details=[
            (_("Throwing"), f"{throwing} {rulebook.describe_hold_buttons('1·1')}"),
            (_("Turn sixes"), sixes),
            (_("Which hand wins"), ranking),
            ("Deckel", deckel),
            rulebook.build_substitute_section(),
            (_("Leaving"), leaving),
        ],
    )


def _build_pub_hand_examples(house_rules: HouseRules) -> list[HandExample]:
    rules = house_rules.schocken
    hands = [
        HandExample((1, 1, 1), _("**Schock aus:** all 13")),
        HandExample((1, 1, 5), _("**Schock** 5: 5 Deckel")),
        HandExample((4, 4, 4), _("**General:** 3 Deckel")),
        HandExample((2, 3, 4), _("**Straße:** 2 Deckel")),
        HandExample((6, 4, 1), _("**Hausnummer** 641: 1 Deckel")),
    ]
    if rules.jule:
        hands.append(HandExample((4, 2, 1), _("**Jule:** 7 Deckel")))
    if rules.general_beats_schock_2:
        hands.append(HandExample((1, 1, 2), _("**Schock** 2: 2 Deckel")))
    return sorted(hands, key=lambda hand: evaluate_pub_hand(hand.faces, True, rules), reverse=True)


HOUSE_RULE_OPTIONS = (
    HouseRuleOption(
        "jule",
        N_("Jule"),
        N_("4-2-1, in any number of throws, ranks just below Schock aus and is worth 7 Deckel."),
    ),
    HouseRuleOption(
        "general",
        N_("General beats Schock 2"),
        N_("Every General ranks between Schock 3 and Schock 2."),
    ),
)
ORIGINAL_VERSION = RulesVersion(GameName.SCHOCKEN, "Schocken", _build_original_guide)
PUB_VERSION = RulesVersion("pub", N_("Pub Schocken"), _build_pub_guide, HOUSE_RULE_OPTIONS)


class SchockenRulebook(Rulebook):
    def get_version(self, house_rules: HouseRules | None, seat_count: int) -> RulesVersion:
        return PUB_VERSION if is_pub_schocken(seat_count, house_rules) else ORIGINAL_VERSION

    def describe_version(self, version: RulesVersion, house_rules: HouseRules | None) -> str:
        if version is PUB_VERSION:
            return "" if house_rules else _("For three to eight players.")
        if house_rules:
            return _("For two, with rules:original.")
        return _("For two. Three or more play pub Schocken.")


RULEBOOK = SchockenRulebook(ORIGINAL_VERSION, PUB_VERSION)
