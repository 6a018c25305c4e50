"""The draw: which entrants share a table. A table is a list of entrant indices."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

TARGET_TABLE_SIZE = 4
MAX_SIMULTANEOUS_TABLE_SIZE = 40
MAX_SWAP_COUNT = 150
"""Bounds the search where repeated pairs are unavoidable."""

type _MeetingCounts = Mapping[int, Counter[int]]
"""For each entrant, how often they have shared a table with each other entrant."""


def draw_simultaneous_tables(entrant_indices: Sequence[int], rng: Random) -> list[list[int]]:
    """Distribute `entrant_indices` at random over as few tables as possible."""
    table_count = math.ceil(len(entrant_indices) / MAX_SIMULTANEOUS_TABLE_SIZE)
    return _distribute_entrants(entrant_indices, table_count, rng)


def draw_small_tables(
    entrant_indices: Sequence[int], previous_tables: Iterable[Sequence[int]], rng: Random
) -> list[list[int]]:
    """Distribute `entrant_indices` over tables of about `TARGET_TABLE_SIZE` seats.

    A random draw is repaired by a min-conflicts search, so that few pairs of `previous_tables`
    meet again.
    """
    table_count = max(1, (len(entrant_indices) + TARGET_TABLE_SIZE // 2) // TARGET_TABLE_SIZE)
    tables = _distribute_entrants(entrant_indices, table_count, rng)
    meeting_counts = _count_meetings(previous_tables)
    for _ in range(MAX_SWAP_COUNT):
        conflicts = [
            (entrant, table)
            for table in tables
            for entrant in table
            if not meeting_counts[entrant].keys().isdisjoint(table)
        ]
        if not conflicts:
            break
        entrant, table = rng.choice(conflicts)
        _swap_entrant(entrant, table, tables, meeting_counts, rng)
    return tables


def _distribute_entrants(
    entrant_indices: Sequence[int], table_count: int, rng: Random
) -> list[list[int]]:
    shuffled = rng.sample(entrant_indices, len(entrant_indices))
    return [shuffled[offset::table_count] for offset in range(table_count)]


def _count_meetings(tables: Iterable[Sequence[int]]) -> _MeetingCounts:
    meeting_counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for table in tables:
        for entrant in table:
            meeting_counts[entrant].update(other for other in table if other != entrant)
    return meeting_counts


def _swap_entrant(
    entrant: int,
    table: list[int],
    tables: list[list[int]],
    meeting_counts: _MeetingCounts,
    rng: Random,
) -> None:
    """Swap `entrant` of `table` with a random partner for whom that lowers the repeat count.

    Failing that, make a swap that leaves the count equal, which lets the search cross a plateau.
    """

    def compute_cost(leaving: int, arriving: int, at_table: list[int]) -> int:
        return sum(
            meeting_counts[other].get(arriving, 0) - meeting_counts[other].get(leaving, 0)
            for other in at_table
            if other != leaving
        )

    candidates = [(partner, other) for other in tables if other is not table for partner in other]
    rng.shuffle(candidates)
    chosen_swap = None
    for partner, partner_table in candidates:
        cost = compute_cost(entrant, partner, table) + compute_cost(partner, entrant, partner_table)
        if cost <= 0:
            chosen_swap = partner, partner_table
        if cost < 0:
            break
    if chosen_swap is not None:
        partner, partner_table = chosen_swap
        table[table.index(entrant)] = partner
        partner_table[partner_table.index(partner)] = entrant
