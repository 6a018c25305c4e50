from collections import Counter
from itertools import combinations
from random import Random

import pytest

from rules.tournament.handlers.seating import draw_simultaneous_tables, draw_small_tables


def get_sizes(tables):
    return sorted(map(len, tables))


def draw_rounds(entrant_count, round_count, seed):
    rng = Random(seed)
    tables = []
    for _ in range(round_count):
        tables += draw_small_tables(range(entrant_count), tables, rng)
    return tables


def count_meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize(
    "sizes", [[3], [4], [5], [3, 3], [3, 4], [4, 4], [4, 5], [3, 3, 4], [4, 4, 5], [4] * 50]
)
def test_small_tables_have_about_four_seats(sizes):
    assert get_sizes(draw_small_tables(range(sum(sizes)), [], Random(0))) == sizes


@pytest.mark.parametrize("sizes", [[3], [40], [20, 21], [27, 27, 27], [40] * 5])
def test_simultaneous_tables_have_up_to_forty_seats(sizes):
    assert get_sizes(draw_simultaneous_tables(range(sum(sizes)), Random(0))) == sizes


def test_every_field_size_is_partitioned_evenly():
    rng = Random(0)
    for entrant_count in range(3, 201):
        entrants = list(range(entrant_count))
        small_tables = draw_small_tables(entrants, [], rng)
        assert set(get_sizes(small_tables)) <= {3, 4, 5}
        for tables in (small_tables, draw_simultaneous_tables(entrants, rng)):
            assert sorted(entrant for table in tables for entrant in table) == entrants
            assert get_sizes(tables)[-1] - get_sizes(tables)[0] <= 1


def test_no_pair_meets_twice_in_three_rounds_among_24_or_more():
    # The smallest fields leave the search the fewest solutions, so they get more seeds.
    for entrant_count in range(24, 201):
        for seed in range(20 if entrant_count < 30 else 1):
            meetings = count_meetings(draw_rounds(entrant_count, 3, seed))
            assert max(meetings.values()) == 1, f"{entrant_count=}, {seed=}"


def test_unavoidable_repeats_are_spread_over_all_pairs():
    meetings = count_meetings(draw_rounds(8, 7, seed=0))
    assert len(meetings) == 28
    assert max(meetings.values()) <= 4  # The mean is 3.
