"""The house rules that a server can enable."""

from collections.abc import Container, Iterable

from rules.frozen import Frozen

EXTRA_KNIFFEL_POINTS = (50, 100)


class PubRules(Frozen, frozen=True):
    jule: bool = False
    general_beats_schock_2: bool = False


class MaexchenRules(Frozen, frozen=True):
    pass_unseen: bool = False
    second_roll: bool = False
    double_maexchen: bool = False
    three_lives: bool = False

    @property
    def lives(self) -> int:
        return 3 if self.three_lives else 5


class HouseRules(Frozen, frozen=True):
    extra_kniffel: int = 0
    schocken: PubRules = PubRules()
    maexchen: MaexchenRules = MaexchenRules()


def parse_house_rule_keys(keys: Container[str]) -> HouseRules:
    """Return the house rules in which the options named by `keys` are enabled."""
    return HouseRules(
        extra_kniffel=100 if "extra-100" in keys else 50 if "extra-50" in keys else 0,
        schocken=PubRules("jule" in keys, "general" in keys),
        maexchen=MaexchenRules(
            "pass" in keys, "reroll" in keys, "double" in keys, "three-lives" in keys
        ),
    )


def select_house_rules(keys: Iterable[str], previous: HouseRules | None) -> HouseRules:
    """Return the house rules for the selected `keys`, which replace `previous`.

    The two Extra Kniffel options are mutually exclusive, so the newly selected one wins.
    """
    selected_keys = set(keys)
    if previous and {"extra-50", "extra-100"} <= selected_keys:
        selected_keys.discard(f"extra-{previous.extra_kniffel}")
    return parse_house_rule_keys(selected_keys)


def get_house_rule_keys(house_rules: HouseRules) -> set[str]:
    states = {
        f"extra-{house_rules.extra_kniffel}": house_rules.extra_kniffel > 0,
        "jule": house_rules.schocken.jule,
        "general": house_rules.schocken.general_beats_schock_2,
        "pass": house_rules.maexchen.pass_unseen,
        "reroll": house_rules.maexchen.second_roll,
        "double": house_rules.maexchen.double_maexchen,
        "three-lives": house_rules.maexchen.three_lives,
    }
    return {key for key, is_enabled in states.items() if is_enabled}
