"""Properties of the rating model for every number of players."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.ranking.ratings import MAX_GAME_WEIGHT, Rating, update_ratings

ratings = st.builds(Rating, st.floats(10, 40), st.floats(1, Rating().sigma))
totals = st.lists(st.integers(0, 12), min_size=2, max_size=40)


def compute_places(totals):
    return [1 + sum(other > total for other in totals) for total in totals]


@given(totals, ratings, st.lists(ratings, min_size=40, max_size=40), st.randoms())
def test_equal_ratings_change_in_the_order_of_their_places(
    totals, shared_rating, other_ratings, rng
):
    first_seat, second_seat = rng.sample(range(len(totals)), 2)
    old_ratings = [
        shared_rating if seat in (first_seat, second_seat) else other_ratings[seat]
        for seat in range(len(totals))
    ]
    new_ratings = update_ratings(old_ratings, compute_places(totals))
    if totals[first_seat] == totals[second_seat]:
        assert new_ratings[first_seat] == pytest.approx(new_ratings[second_seat])
    else:
        better_seat, worse_seat = (
            (first_seat, second_seat)
            if totals[first_seat] > totals[second_seat]
            else (second_seat, first_seat)
        )
        assert new_ratings[better_seat].display_value >= new_ratings[worse_seat].display_value
        assert new_ratings[better_seat].mu > new_ratings[worse_seat].mu


@given(totals, ratings)
def test_a_large_game_changes_a_rating_by_at_most_max_game_weight_duels(totals, rating):
    winner, loser = update_ratings([rating, rating], [1, 2])
    for new_rating in update_ratings([rating] * len(totals), compute_places(totals)):
        assert abs(new_rating.mu - rating.mu) <= MAX_GAME_WEIGHT * (winner.mu - rating.mu) + 1e-9
        assert new_rating.display_value - rating.display_value <= (MAX_GAME_WEIGHT + 1) * (
            winner.display_value - rating.display_value + 1
        )
        assert new_rating.display_value - rating.display_value >= (MAX_GAME_WEIGHT + 1) * (
            loser.display_value - rating.display_value - 1
        )


@given(st.lists(ratings, min_size=2, max_size=40))
def test_the_winners_rating_never_falls_and_the_last_players_never_rises(old_ratings):
    new_ratings = update_ratings(old_ratings, range(1, len(old_ratings) + 1))
    assert new_ratings[0].display_value >= old_ratings[0].display_value
    assert new_ratings[-1].display_value <= old_ratings[-1].display_value
