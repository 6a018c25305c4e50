"""The types that describe a game's rules for /rules, /settings and the table's footer."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cogs.games.throws import KEEP_SYMBOL
from cogs.ui.language import _
from rules.games.base import Faces
from rules.games.house_rules import HouseRules, get_house_rule_keys

type Section = tuple[str, str]
"""A heading and its text."""


class HandExample(NamedTuple):
    """A line of text, displayed after `faces` unless that is empty."""

    faces: Faces
    text: str


class Guide(NamedTuple):
    """A translated rules page. Everything except `details` must fit on one phone screen."""

    aim: str
    turn: Section
    hands: Mapping[str, Sequence[HandExample]]
    """The examples, grouped by heading."""
    details: Sequence[Section]


class HouseRuleOption(NamedTuple):
    key: str
    name: str
    explanation: str


class RulesVersion(NamedTuple):
    """A variant of a game that has a separate rules page."""

    key: str
    """Identifies the version in custom ids, so it must be unique across all games."""
    title: str
    build_guide: Callable[[HouseRules], Guide]
    house_rule_options: Sequence[HouseRuleOption] = ()

    def get_active_options(self, house_rules: HouseRules | None) -> list[HouseRuleOption]:
        return [
            option
            for option in self.house_rule_options
            if house_rules and option.key in get_house_rule_keys(house_rules)
        ]


class Rulebook:
    def __init__(self, *versions: RulesVersion, daily_version: RulesVersion | None = None) -> None:
        self.versions, self.daily_version = versions, daily_version
        self.house_rule_options = [
            option for version in versions for option in version.house_rule_options
        ]

    def get_version(self, house_rules: HouseRules | None, seat_count: int) -> RulesVersion:
        """Return the version that applies to a table with `house_rules` and `seat_count`."""
        return self.versions[0]

    def describe_version(self, version: RulesVersion, house_rules: HouseRules | None) -> str:
        """Return a sentence that says when `version` applies, if the game has several."""
        return ""

    def get_active_options(self, house_rules: HouseRules | None) -> list[HouseRuleOption]:
        return [
            option
            for version in self.versions
            for option in version.get_active_options(house_rules)
        ]


def describe_hold_buttons(example_faces: str) -> str:
    return _(
        "A button such as **{label}** holds those dice and throws the rest at once.",
        label=KEEP_SYMBOL + example_faces,
    )


def build_leaving_section(*additions: str) -> Section:
    """Return the section on leaving a game that has a winner, followed by `additions`."""
    rule = _(
        "Leaving is a loss and puts you last. The others play on, and if only one remains, they "
        "win. A game in which nobody has moved does not count."
    )
    return _("Leaving"), " ".join([rule, *additions])


def build_substitute_section() -> Section:
    return _("Away for a moment"), _(
        "At a table with friends, the Azubi, the Wirt's apprentice, can play for you: if you ask "
        "him to in the menu, or the others do once your time is up. Any game button takes the seat "
        "back, and the game counts all the same."
    )


def build_highscore_section(points: str) -> Section:
    conditions = _(
        "For a win against the Wirt, the computer: one against one, by the original rules and "
        "without a hint."
    )
    return _("Highscore"), f"{conditions}\n{points}"
