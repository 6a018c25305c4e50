"""The cache of solved variants: one file per variant, recomputed if it is missing or invalid.

A file is a checksum followed by one NumPy record, whose fields are the solution's arrays. The
checksum also covers the variant and the solver's source code, so an outdated file is invalid.
"""

import hashlib
import io
import signal
from collections.abc import Callable
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

import numpy as np
from filelock import FileLock

from rules.wirt import solvable
from rules.wirt.advisor import Solution
from rules.wirt.solvable import SOURCES, VARIANTS, Variant, get_variant_key

type ProgressReporter = Callable[[Variant, float], None]
"""A callback that receives the variant being solved and the completed fraction, from 0 to 1."""


def load_solutions(
    directory: Path,
    report_progress: ProgressReporter,
    is_cancelled: Callable[[], bool] | None = None,
) -> dict[Variant, Solution]:
    """Return the solution of every variant, solving those that are not cached in `directory`.

    Two variants are loaded at a time, because one takes longer than the rest.
    `report_progress` is therefore called from worker threads. Raise `CancelledError` soon after
    `is_cancelled` returns True.
    """
    with ThreadPoolExecutor(2) as pool:
        solutions = pool.map(
            lambda variant: load_solution(directory, variant, report_progress, is_cancelled),
            VARIANTS,
        )
        return dict(zip(VARIANTS, solutions, strict=True))


def load_solution(
    directory: Path,
    variant: Variant,
    report_progress: ProgressReporter,
    is_cancelled: Callable[[], bool] | None = None,
) -> Solution:
    path = get_cache_path(directory, variant)
    if solution := _read_solution(path, variant):
        return solution
    with _create_lock(path):
        # Another process may have solved it while this one waited.
        return _read_solution(path, variant) or _solve_in_subprocess(
            path, variant, report_progress, is_cancelled
        )


def recompute_solution(
    directory: Path, variant: Variant, report_progress: ProgressReporter
) -> Solution:
    """Solve `variant` even if it is cached, and replace its file in `directory`."""
    path = get_cache_path(directory, variant)
    with _create_lock(path):
        return _solve_in_subprocess(path, variant, report_progress)


def get_cache_path(directory: Path, variant: Variant) -> Path:
    return directory / f"{get_variant_key(variant)}.tables"


def _create_lock(path: Path) -> FileLock:
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_suffix(".lock"))


def _compute_checksum(archive: io.BufferedIOBase, variant: Variant) -> bytes:
    source_bytes = repr(variant).encode() + b"".join(
        map(Path.read_bytes, (*SOURCES, Path(__file__)))
    )
    return hashlib.file_digest(archive, lambda: hashlib.sha256(source_bytes)).digest()


def _read_solution(path: Path, variant: Variant) -> Solution | None:
    if not path.exists():
        return None
    with path.open("rb") as file:
        stored_checksum = file.read(hashlib.sha256().digest_size)
        if stored_checksum != _compute_checksum(file, variant):
            return None
        file.seek(len(stored_checksum))
        np.lib.format.read_magic(file)
        shape, _order, fields = np.lib.format.read_array_header_1_0(file)
        # Memory-mapped, so that only the pages that are read become resident.
        record = np.asarray(np.memmap(file, fields, "r", file.tell(), shape))
    return {name: record[name] for name in fields.names or ()}


def _solve_in_subprocess(
    path: Path,
    variant: Variant,
    report_progress: ProgressReporter,
    is_cancelled: Callable[[], bool] | None = None,
) -> Solution:
    """Solve `variant` into `path` and return it. Raise `OSError` if the solver is killed.

    A subprocess is used because it releases all of the solver's memory when it exits.
    """
    receiver, sender = Pipe(duplex=False)
    # Ctrl-C also reaches the subprocess, whose KeyboardInterrupt would be re-raised in this thread.
    with ProcessPoolExecutor(
        1,
        max_tasks_per_child=1,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_DFL),
    ) as pool:
        future = pool.submit(_write_solution, path, variant, sender.send)
        while not future.done() or receiver.poll():
            if is_cancelled and is_cancelled():
                pool.kill_workers()
                raise CancelledError
            if receiver.poll(0.05):
                report_progress(variant, receiver.recv())
    with suppress(BrokenExecutor):
        future.result()
        if solution := _read_solution(path, variant):
            return solution
    raise OSError(f"solving {path.stem} was killed, perhaps for lack of memory")


def _write_solution(path: Path, variant: Variant, report_progress: Callable[[float], None]) -> None:
    arrays = solvable.solve_variant(variant, report_progress)
    fields = np.dtype(
        [(name, array.dtype, array.shape) for name, array in arrays.items()], align=True
    )
    archive, staged_path = io.BytesIO(), path.with_suffix(".draft")
    np.save(archive, np.array(tuple(arrays.values()), fields))
    staged_path.write_bytes(_compute_checksum(archive, variant) + archive.getvalue())
    staged_path.replace(path)  # a running bot may have the old file mapped
