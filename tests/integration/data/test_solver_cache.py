import multiprocessing
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from data import solver_cache as cache
from rules.games.scorecard import Variant
from rules.wirt.solvable import VARIANTS

VARIANT, OTHER_VARIANT = VARIANTS[2:]
"""The two variants that are fastest to solve."""


@pytest.fixture
def cache_path(solutions, solutions_dir, tmp_path):
    """Return a copy of a valid cache file in a temporary directory."""
    cache_path = cache.get_cache_path(tmp_path, VARIANT)
    shutil.copy(cache.get_cache_path(solutions_dir, VARIANT), cache_path)
    return cache_path


def load_with_progress(directory, load_function=cache.load_solution):
    progress = []
    return load_function(directory, VARIANT, lambda *report: progress.append(report)), progress


def test_a_valid_cache_is_loaded_without_solving(solutions, solutions_dir):
    loaded = cache.load_solutions(solutions_dir, lambda *_: pytest.fail("solved again"))
    np.testing.assert_equal(loaded, solutions)


def test_recomputing_ignores_the_cache_and_reports_progress(cache_path):
    _, progress = load_with_progress(cache_path.parent, cache.recompute_solution)
    assert len(progress) > 5
    assert progress == sorted(progress, key=lambda report: report[1])
    assert progress[-1] == (VARIANT, 1)


@pytest.mark.parametrize(
    "corrupt",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[:-1], id="truncated"),
        pytest.param(
            lambda data: data[:9999] + bytes([data[9999] ^ 1]) + data[10000:], id="bit flip"
        ),
    ],
)
def test_a_corrupt_file_is_recomputed_and_replaced(solutions, cache_path, corrupt):
    cache_path.write_bytes(corrupt(cache_path.read_bytes()))
    solution, progress = load_with_progress(cache_path.parent)
    assert progress
    np.testing.assert_equal(solution, solutions[VARIANT])
    assert not load_with_progress(cache_path.parent)[1]


def test_another_variants_file_is_not_trusted(solutions, solutions_dir, cache_path):
    shutil.copy(cache.get_cache_path(solutions_dir, OTHER_VARIANT), cache_path)
    np.testing.assert_equal(load_with_progress(cache_path.parent)[0], solutions[VARIANT])


def test_a_file_from_other_source_code_is_not_trusted(cache_path, monkeypatch):
    assert cache._read_solution(cache_path, VARIANT)
    monkeypatch.setattr(cache, "SOURCES", (*cache.SOURCES, Path(__file__)))
    assert cache._read_solution(cache_path, VARIANT) is None


def test_only_one_of_two_concurrent_loads_solves(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(load_with_progress, [tmp_path / "new"] * 2)
    np.testing.assert_equal(first[0], second[0])
    assert bool(first[1]) != bool(second[1])


def test_a_directory_that_cannot_be_written_is_an_os_error(cache_path):
    with pytest.raises(NotADirectoryError):
        load_with_progress(cache_path / "wirt")


def test_a_solver_error_is_propagated_and_leaves_no_file(tmp_path):
    with pytest.raises(TypeError, match="str"):
        cache.recompute_solution(tmp_path, Variant(dice_count="five"), lambda *_: None)
    assert not list(tmp_path.glob("*.tables"))


def test_a_killed_solver_raises_an_os_error(tmp_path):
    def kill_solver(*_progress):
        for solver in multiprocessing.active_children():
            solver.kill()

    with pytest.raises(OSError, match="was killed"):
        cache.recompute_solution(tmp_path, VARIANT, kill_solver)
