"""The life cycle of the chart worker process."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from cogs.coach.chart import WinChart
from cogs.stats.chart import ProgressChart, Series, plot_progress
from cogs.ui import charts

PNG_SIGNATURE = b"\x89PNG"
PLOT = partial(plot_progress, ProgressChart("Title", ["1", "2"], [Series("Wins", [10, 20])]))


def get_worker_process(worker):
    return psutil.Process(worker._executor.submit(os.getpid).result())


def wait_for_exit(process):
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline, f"process {process.pid} is still running"
            time.sleep(0.01)


@pytest.fixture(scope="module")
def worker():
    worker = charts.ChartWorker()
    yield worker
    worker.stop_process()


def test_process_is_reused_and_does_not_import_discord(worker):
    assert worker.render_png(PLOT).startswith(PNG_SIGNATURE)
    process = get_worker_process(worker)
    worker.render_png(WinChart("Title", "Turn", [1, 2], [0.5, 1.0], []).plot_curve)
    assert get_worker_process(worker) == process
    modules = worker._executor.submit(eval, "list(__import__('sys').modules)").result()
    assert "matplotlib" in modules
    assert "discord" not in modules


def test_killed_process_is_replaced(worker):
    worker.render_png(PLOT)
    get_worker_process(worker).kill()
    assert worker.render_png(PLOT).startswith(PNG_SIGNATURE)


def test_process_exits_when_idle(worker, monkeypatch):
    worker.render_png(PLOT)
    process = get_worker_process(worker)
    monkeypatch.setattr(charts, "IDLE_TIMEOUT_SECONDS", 0)
    worker.render_png(PLOT)
    wait_for_exit(process)


def test_process_is_killed_after_a_timeout(worker, monkeypatch):
    worker.render_png(PLOT)
    process = get_worker_process(worker)
    monkeypatch.setattr(charts, "RENDER_TIMEOUT_SECONDS", 0)
    with pytest.raises(TimeoutError):
        worker.render_png(PLOT)
    wait_for_exit(process)


def test_process_exits_when_its_parent_is_killed():
    script = "from cogs.ui import charts; charts.render_png(id); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    assert children
    for child in children:
        wait_for_exit(child)
