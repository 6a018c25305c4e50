"""The host's choice of house rules in the lobby, and the tables that inherit it."""

import pytest

from rules.games.house_rules import HouseRules, MaexchenRules
from rules.guild_settings import GuildSettings
from rules.table import commands
from rules.table.errors import RejectionReason
from tests.support.table_driver import ANNA, BEN, CLARA

THREE_LIVES = HouseRules(maexchen=MaexchenRules(three_lives=True))
EXTRA_KNIFFEL_BY_DEFAULT = GuildSettings(
    house_rules=HouseRules(extra_kniffel=50), uses_house_rules_by_default=True
)


@pytest.mark.parametrize(
    ("game", "keys", "expected"),
    [
        ("maexchen", ("three-lives",), THREE_LIVES),
        ("schocken", ("pub",), HouseRules()),
        ("schocken", (), None),
        ("knobel", ("extra-50",), None),
        ("kniffel", ("jule", "unknown"), None),
        ("kniffel", (), None),
        ("kniffel", ("extra-50", "extra-100"), HouseRules(extra_kniffel=100)),
    ],
)
def test_the_selection_replaces_the_guilds_house_rules(driver, game, keys, expected):
    driver.settings = EXTRA_KNIFFEL_BY_DEFAULT
    table_id = driver.open_lobby(BEN, game=game)
    driver.execute(table_id, commands.SetHouseRules(ANNA, keys))
    assert driver[table_id].config.house_rules == expected


def test_only_the_host_sets_house_rules_and_only_before_the_start(driver):
    table_id = driver.open_lobby(BEN)
    guest_command, host_command = (commands.SetHouseRules(id_, ()) for id_ in (BEN, ANNA))
    assert driver.get_rejection(table_id, guest_command) is RejectionReason.NOT_HOST
    driver.execute(table_id, commands.StartGame(ANNA))
    assert driver.get_rejection(table_id, host_command) is RejectionReason.STALE


@pytest.mark.parametrize(
    ("keys", "expected"), [((), None), (("extra-100",), HouseRules(extra_kniffel=100))]
)
def test_every_rematch_keeps_the_hosts_selection(driver, keys, expected):
    driver.settings = EXTRA_KNIFFEL_BY_DEFAULT
    table_id = driver.open_lobby(BEN)
    driver.execute(table_id, commands.SetHouseRules(ANNA, keys))
    driver.execute(table_id, commands.StartGame(ANNA))
    for _rematch_index in range(2):
        driver.play_to_end(table_id)
        driver.request_rematch(table_id, BEN)
        table_id = driver.request_rematch(table_id, ANNA)
        assert driver[table_id].config.house_rules == expected


def test_a_second_table_inherits_the_hosts_selection(driver):
    table_id = driver.open_lobby(*range(1, 8), game="maexchen")
    driver.execute(table_id, commands.SetHouseRules(ANNA, ("three-lives",)))
    new_table = driver.create_table(CLARA, "maexchen", is_open_to_all=True)
    driver.execute(table_id, commands.JoinSecondTable(CLARA, new_table))
    assert driver[new_table.id].config.house_rules == THREE_LIVES
