import pytest

from rules.games.house_rules import HouseRules, MaexchenRules, PubRules
from rules.games.registry import GameName
from rules.tournament.commands import (
    Actor,
    AnonymizeUser,
    Cancel,
    Join,
    MoveStart,
    RemoveEntrant,
    Start,
    Tick,
    Withdraw,
)
from rules.tournament.errors import ErrorReason
from rules.tournament.formats import FORMATS
from rules.tournament.game_tables import create_table
from rules.tournament.phases import CalledOff, CallOffReason, RoundRunning
from rules.tournament.record import TournamentRecord
from tests.unit.tournament.driver import (
    DAY,
    MODERATOR,
    NOW,
    ORGANIZER,
    START,
    TournamentDriver,
    build_player,
    expect_rejection,
)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"round_count": 0}, ErrorReason.INVALID_ROUND_COUNT),
        ({"round_count": 13}, ErrorReason.INVALID_ROUND_COUNT),
        ({"name": "x" * 41}, ErrorReason.NAME_TOO_LONG),
        ({"starts_at": NOW}, ErrorReason.START_IN_PAST),
        ({"starts_at": NOW + 61 * DAY}, ErrorReason.START_TOO_FAR_AHEAD),
    ],
)
def test_options_out_of_range_are_rejected(options, reason):
    with expect_rejection(reason):
        TournamentDriver(1, **options)


def test_organizer_is_entered_and_a_repeated_join_adds_no_seat():
    driver = TournamentDriver(3)
    driver.join_users(2, 2)
    driver.start_tournament()
    assert driver.get_seated_user_ids() == [1, 2, 3]


def test_start_needs_three_entrants():
    driver = TournamentDriver(3)
    driver.apply_command(Withdraw(3))
    with expect_rejection(ErrorReason.TOO_FEW_PLAYERS):
        driver.start_tournament()


def test_organizer_who_withdrew_starts_without_a_seat():
    driver = TournamentDriver(4)
    driver.apply_command(Withdraw(1))
    driver.start_tournament()
    assert driver.get_seated_user_ids() == [2, 3, 4]


def test_full_tournament_admits_a_user_only_after_a_withdrawal():
    driver = TournamentDriver(200)
    driver.join_users(200)
    with expect_rejection(ErrorReason.TOURNAMENT_FULL):
        driver.join_users(201)
    driver.apply_command(Withdraw(7))
    driver.join_users(201)
    with expect_rejection(ErrorReason.TOURNAMENT_FULL):
        driver.join_users(7)


@pytest.mark.parametrize("command", [Withdraw(99), RemoveEntrant(ORGANIZER, 99)])
def test_unknown_user_cannot_be_taken_out(command):
    with expect_rejection(ErrorReason.NOT_ENTERED):
        TournamentDriver(3).apply_command(command)


@pytest.mark.parametrize(
    "build_command",
    [Start, Cancel, lambda actor: MoveStart(actor, START), lambda actor: RemoveEntrant(actor, 3)],
)
def test_only_organizer_and_moderators_manage(build_command):
    with expect_rejection(ErrorReason.NOT_AUTHORIZED):
        TournamentDriver(3).apply_command(build_command(Actor(2)))
    for actor in (ORGANIZER, MODERATOR):
        driver = TournamentDriver(3)
        before = driver.tournament
        driver.apply_command(build_command(actor))
        assert driver.tournament != before


def test_entrants_may_start_once_the_organizer_has_deleted_their_data():
    driver = TournamentDriver(4)
    driver.apply_command(AnonymizeUser(1))
    for command in (Start(Actor(99)), Cancel(Actor(2)), Cancel(ORGANIZER)):
        with expect_rejection(ErrorReason.NOT_AUTHORIZED):
            driver.apply_command(command)
    driver.apply_command(Start(Actor(2)))
    assert driver.get_seated_user_ids() == [2, 3, 4]


@pytest.mark.parametrize("command", [Start(ORGANIZER), MoveStart(ORGANIZER, START)])
def test_running_tournament_cannot_be_started_again(command):
    driver = TournamentDriver(3)
    driver.start_tournament()
    assert driver.phase == RoundRunning()
    with expect_rejection(ErrorReason.ALREADY_STARTED):
        driver.apply_command(command)


def test_idle_sign_up_is_called_off_a_week_after_its_last_change():
    driver = TournamentDriver(2)
    driver.now += 6 * DAY
    driver.join_users(3)
    driver.now += 6 * DAY
    assert driver.apply_command(Tick()) == []
    driver.advance_to_due_time()
    assert driver.phase == CalledOff(NOW + 13 * DAY, CallOffReason.NEVER_STARTED)
    with expect_rejection(ErrorReason.ALREADY_ENDED):
        driver.apply_command(Join(build_player(4)))


def test_every_game_has_a_format():
    assert set(FORMATS) == set(GameName)


JULE = HouseRules(schocken=PubRules(jule=True))


@pytest.mark.parametrize(
    ("game", "chosen", "expected"),
    [
        (GameName.SCHOCKEN, None, HouseRules()),
        (GameName.SCHOCKEN, JULE, JULE),
        (GameName.MAEXCHEN, None, HouseRules(maexchen=MaexchenRules(three_lives=True))),
        (
            GameName.MAEXCHEN,
            HouseRules(maexchen=MaexchenRules(second_roll=True)),
            HouseRules(maexchen=MaexchenRules(second_roll=True, three_lives=True)),
        ),
        (GameName.KNIFFEL, None, None),
    ],
)
def test_tables_get_the_house_rules_of_the_format(game, chosen, expected):
    tournament = TournamentDriver(3, game, house_rules=chosen).tournament
    record = TournamentRecord(id=1, guild_id=1, language="en", tournament=tournament, channel_id=1)
    assert create_table(record, 1, (), None, 0).config.house_rules == expected
