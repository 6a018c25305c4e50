from collections import Counter
from functools import partial
from itertools import cycle, islice, product
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from benchmarks.schocken_strength import simulate_losses
from benchmarks.simulation import iterate_positions, play_game
from rules.games.house_rules import PubRules
from rules.games.moves import Roll, Stop, TurnSixes
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Attempt
from rules.games.throwing import Throw
from rules.wirt.advisor import Level
from rules.wirt.schocken.pub_advisor import PubSchockenAdvisor
from rules.wirt.schocken.pub_showdown import Showdown, estimate_survival_probability
from rules.wirt.schocken.pub_turn import TurnModel, choose_baseline_move, normalize_throw

ALL_RULES = [PubRules(*flags) for flags in product((False, True), repeat=2)]


@pytest.fixture(scope="module")
def advisor():
    return PubSchockenAdvisor()


def create_player(advisor, level=Level.WIRT):
    return partial(advisor.choose_move, level=level, rng=Random(1))


def build_reply_view(faces, *earlier_turns, **fields):
    """Return the last seat's view after it throws `faces`, following `earlier_turns`."""
    attempts = tuple(Attempt(seat, throws) for seat, throws in enumerate(earlier_turns))
    first_position = PubSchocken.create_initial(len(earlier_turns) + 1, len(earlier_turns))
    return replace(
        first_position, attempts=attempts, throws=(Throw(faces, ()),), **fields
    ).get_player_view(None)


def build_two_throws(*faces):
    return Throw((2, 3, 5), ()), Throw(faces, ())


@pytest.mark.parametrize("rules", ALL_RULES)
@pytest.mark.parametrize("seat_count", range(2, 9))
def test_every_level_plays_legal_games_to_the_end(advisor, rules, seat_count):
    levels = islice(cycle(Level), ALL_RULES.index(rules), None)
    players = [create_player(advisor, level) for level in islice(levels, seat_count)]
    first_position = replace(PubSchocken.create_initial(seat_count, 0), rules=rules)
    assert play_game(first_position, players, Random(seat_count)).loser in range(seat_count)


def test_the_wirt_loses_far_less_often_than_baseline_players(advisor):
    losses = simulate_losses(
        PubSchocken, [create_player(advisor), *[choose_baseline_move] * 3], 150, Random(1)
    )
    assert fmean(losses) < 0.17  # an equal player would lose 0.25


def test_a_casual_player_beats_the_azubi_about_two_times_in_three(advisor):
    losses = simulate_losses(
        PubSchocken, [create_player(advisor, Level.AZUBI), choose_baseline_move], 100, Random(1)
    )
    assert fmean(losses) == pytest.approx(2 / 3, abs=0.13)


def test_the_move_does_not_depend_on_hidden_dice(advisor):
    opening = (Throw((1, 3, 5), ()), Throw((1, 2, 4), (0,)))
    first_position = replace(PubSchocken.create_initial(2, 0), throws=opening)
    for player_faces in [(1, 1, 2), (4, 5, 6), (6, 5, 3), (3, 3, 3)]:
        moves = set()
        for hidden in product(range(1, 7), repeat=2):
            game = first_position.apply_move(Roll((0,)), (1, *hidden).__getitem__).apply_move(
                Roll(), player_faces.__getitem__
            )
            moves.add(create_player(advisor)(game.get_player_view(1)))
        assert len(moves) == 1


def test_the_wirt_stops_on_a_weak_hand_only_if_a_visible_hand_is_weaker(advisor):
    def build_view_against(*faces):
        hidden = build_two_throws(4, 4, 2)
        return build_reply_view(
            (4, 4, 3), build_two_throws(1, 1, 6), (Throw(faces, ()),), hidden, deckel=(3, 3, 3, 4)
        )

    assert create_player(advisor)(build_view_against(2, 2, 3)) == Stop()
    assert create_player(advisor)(build_view_against(4, 5, 6)) != Stop()


def test_the_wirt_turns_sixes_at_any_indices(advisor):
    for faces, one_index in [((1, 6, 6), 0), ((6, 1, 6), 1), ((6, 6, 1), 2)]:
        view = build_reply_view(faces, build_two_throws(1, 1, 2))
        assert create_player(advisor)(view) == TurnSixes((one_index,))


def test_the_wirt_stops_on_a_jule_only_if_the_rule_is_enabled(advisor):
    view = partial(build_reply_view, (4, 2, 1), build_two_throws(1, 1, 2))
    assert create_player(advisor)(view(rules=PubRules(jule=True))) == Stop()
    assert create_player(advisor)(view(rules=PubRules())) != Stop()


def test_the_baseline_model_matches_simulated_turns():
    turn_model, first_position, rng = TurnModel(), PubSchocken.create_initial(2, 0), Random(1)
    endings = turn_model.compute_baseline_endings(first_position)
    assert [capped.sum() for capped in endings] == pytest.approx([1, 1, 1])
    frequencies = Counter()
    for _ in range(5000):
        game = next(
            game
            for game in iterate_positions(first_position, [choose_baseline_move], rng)
            if game.attempts
        )
        throws = game.attempts[0].throws
        frequencies[len(throws) - 1, turn_model.throw_indices[normalize_throw(throws[-1])]] += (
            1 / 5000
        )
    assert all(
        abs(endings[-1][ending] - frequency) < 0.01 for ending, frequency in frequencies.items()
    )


@pytest.mark.parametrize("opener", [0, 2])
def test_the_stop_values_match_simulated_rounds(opener):
    turn_model, rng, throw = TurnModel(), Random(1), Throw((2, 4, 6), ())

    def sample_position():
        hidden = Throw(tuple(rng.randint(1, 6) for _ in range(3)), ())
        attempts = (Attempt(opener, (throw, throw, hidden)),) if opener else ()
        return replace(PubSchocken.create_initial(3, 0), attempts=attempts, throws=(throw, throw))

    def simulate_round():
        positions = iterate_positions(
            sample_position().apply_move(Stop(), None), [choose_baseline_move] * 3, rng
        )
        last_position = next(game for game in positions if game.last)
        return (
            last_position.last.loser != 0
            if last_position.last.ended_half
            else estimate_survival_probability(last_position.deckel, 0, 3)
        )

    view = sample_position().get_player_view(0)
    stop_values = Showdown(turn_model, PubRules()).compute_stop_values(view)
    expected = stop_values[1][turn_model.throw_indices[throw]]
    assert fmean(simulate_round() for _ in range(3000)) == pytest.approx(expected, abs=0.005)
