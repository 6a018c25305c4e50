from functools import partial
from random import Random
from statistics import fmean

import msgspec
import pytest
from msgspec.structs import replace

from benchmarks.maexchen_best_response import (
    build_claim_view,
    build_response_view,
    compute_best_response,
)
from benchmarks.maexchen_players import CASUAL, LOUD, NO_CLAIM, TIMID, TRUSTING
from benchmarks.maexchen_strength import Stammgast, create_scripted_player
from rules.games.maexchen import RANK_BY_VALUE, ClaimBasis, ClaimRecord, MaexchenRound
from rules.games.moves import Lift
from rules.wirt.advisor import Level
from rules.wirt.maexchen.advisor import MaexchenAdvisor
from rules.wirt.maexchen.equilibrium import RANKS
from rules.wirt.maexchen.opponent_model import (
    CLAIM_BUCKET_COUNT,
    OBSERVATION_WEIGHT,
    Frequency,
    OpponentModel,
    get_claim_bucket,
    observe_round,
)

CLAIMS = (ClaimRecord(0, 54, ClaimBasis.LOOKED), ClaimRecord(1, 61, ClaimBasis.LOOKED))
CAUGHT_LIE_ROUND = MaexchenRound(1, CLAIMS, answered_by=2, roll=32, loser=1, lives_lost=1)
ALWAYS = Frequency(9 * OBSERVATION_WEIGHT, 9 * OBSERVATION_WEIGHT)
LIAR = OpponentModel(lies=(ALWAYS,) * CLAIM_BUCKET_COUNT, losses=ALWAYS)


@pytest.fixture(scope="module")
def advisor():
    return MaexchenAdvisor()


def get_observed_frequencies(frequencies):
    return {
        index: frequency for index, frequency in enumerate(frequencies) if frequency.total_weight
    }


def test_each_seats_model_records_only_that_seats_moves():
    opener, liar, lifter, bystander = (
        observe_round(OpponentModel(), CAUGHT_LIE_ROUND, seat) for seat in range(4)
    )
    assert opener == bystander == OpponentModel()
    assert get_observed_frequencies(liar.lifts) == {
        RANK_BY_VALUE[54]: Frequency(0, OBSERVATION_WEIGHT)
    }
    assert get_observed_frequencies(liar.lies) == {
        get_claim_bucket(CLAIMS): Frequency(OBSERVATION_WEIGHT, OBSERVATION_WEIGHT)
    }
    assert get_observed_frequencies(lifter.lifts) == {
        RANK_BY_VALUE[61]: Frequency(OBSERVATION_WEIGHT, OBSERVATION_WEIGHT)
    }
    assert not get_observed_frequencies(lifter.lies)
    assert liar.losses == Frequency(OBSERVATION_WEIGHT, OBSERVATION_WEIGHT)
    assert lifter.losses == Frequency(0, OBSERVATION_WEIGHT)


def test_a_void_round_records_only_believed_claims():
    opponent_model = observe_round(OpponentModel(), MaexchenRound(1, CLAIMS), 1)
    assert get_observed_frequencies(opponent_model.lifts) == {
        RANK_BY_VALUE[54]: Frequency(0, OBSERVATION_WEIGHT)
    }
    assert get_observed_frequencies(opponent_model.lies) == {}
    assert observe_round(opponent_model, MaexchenRound(2, ()), 1) == opponent_model


@pytest.mark.parametrize(
    "completed_round",
    [
        MaexchenRound(
            1, (ClaimRecord(0, 61, ClaimBasis.REROLLED),), answered_by=1, roll=32, loser=0
        ),
        MaexchenRound(1, (ClaimRecord(0, 21, ClaimBasis.LOOKED),), answered_by=1, loser=1),
    ],
)
def test_blind_claims_and_giving_up_are_not_recorded(completed_round):
    for seat in (0, 1):
        opponent_model = observe_round(OpponentModel(), completed_round, seat)
        assert not get_observed_frequencies(opponent_model.lifts + opponent_model.lies)


def test_an_opponent_model_round_trips_in_under_600_bytes(advisor):
    rng = Random(1)
    stammgast = Stammgast(advisor, rng)
    stammgast.play_matches(create_scripted_player(CASUAL, rng), 200)
    encoded = msgspec.json.encode(stammgast.opponent_model)
    assert len(encoded) < 600
    assert msgspec.json.decode(encoded, type=OpponentModel) == stammgast.opponent_model
    assert msgspec.json.encode(OpponentModel()) == b"{}"


def test_an_empty_model_yields_the_equilibrium_strategy(advisor):
    for standing_rank in range(NO_CLAIM, RANK_BY_VALUE[21]):
        views = [build_claim_view(standing_rank, roll) for roll in RANKS]
        for view in views + [
            build_response_view(standing_rank, claim) for claim in RANKS[standing_rank + 1 :]
        ]:
            strategy = advisor.compute_strategy(view, OpponentModel())
            equilibrium = advisor.compute_strategy(view)
            assert strategy == pytest.approx(
                {move: equilibrium.get(move, 0) for move in strategy}, abs=1e-9
            )


def test_a_low_opponent_loss_rate_yields_the_equilibrium_strategy(advisor):
    view = build_response_view(RANK_BY_VALUE[61])
    winner_model = replace(LIAR, losses=Frequency(0, 9 * OBSERVATION_WEIGHT))
    assert advisor.compute_strategy(view, LIAR)[Lift()] == pytest.approx(1)
    assert advisor.compute_strategy(view, winner_model) == pytest.approx(
        advisor.compute_strategy(view)
    )


def test_the_wirt_level_ignores_the_opponent_model(advisor):
    view = build_response_view(RANK_BY_VALUE[61])

    def sample_responses(level, opponent_model):
        return [
            advisor.choose_move(view, level, Random(seed), opponent_model) for seed in range(20)
        ]

    assert (
        sample_responses(Level.WIRT, LIAR)
        == sample_responses(Level.WIRT, None)
        != sample_responses(Level.STAMMGAST, LIAR)
    )


def measure_trained_win_rate(advisor, opponent, rng):
    match_series = (Stammgast(advisor, rng).play_matches(opponent, 45) for _ in range(10))
    return fmean(won for results in match_series for won in results[20:])


@pytest.mark.parametrize("script", [TIMID, TRUSTING, LOUD], ids=["timid", "trusting", "loud"])
def test_the_stammgast_exploits_a_scripted_player(advisor, script):
    rng = Random(1)
    assert measure_trained_win_rate(advisor, create_scripted_player(script, rng), rng) > 0.72


def test_the_stammgast_wins_about_half_against_the_equilibrium(advisor):
    rng = Random(1)
    wirt = partial(advisor.choose_move, level=Level.WIRT, rng=rng)
    assert measure_trained_win_rate(advisor, wirt, rng) > 0.42


def test_the_stammgast_adapts_after_being_counter_exploited(advisor):
    rng, later_series = Random(1), []
    for _ in range(20):
        stammgast = Stammgast(advisor, rng)
        stammgast.play_matches(create_scripted_player(TRUSTING, rng), 20)
        later_series.append(
            stammgast.play_matches(
                create_scripted_player(
                    compute_best_response(advisor, stammgast.opponent_model), rng
                ),
                10,
            )
        )
    assert fmean(results[0] for results in later_series) < 0.3
    assert fmean(won for results in later_series for won in results[5:]) > 0.6
