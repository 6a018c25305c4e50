"""Renders charts in a worker process, which starts on demand and exits when idle.

In a thread, matplotlib would delay every table by holding the GIL, and never release its memory.
The worker imports this module, so it must not import discord.py.
"""

import io
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type PlotFunction = Callable[[Figure], None]
"""Plots on an empty figure.

It is pickled, and the worker imports its module. That module must not import discord.py, and
should import matplotlib only inside functions, to keep it out of the bot's process.
"""

RENDER_TIMEOUT_SECONDS = 60
IDLE_TIMEOUT_SECONDS = 5 * 60

# An opaque background makes a chart legible in both Discord's light and dark theme.
BACKGROUND_COLOUR, TEXT_COLOUR, GRID_COLOUR = "#2b2d31", "#f2f3f5", "#4e5058"


class Chart(NamedTuple):
    plot: PlotFunction
    file_name: str
    description: str
    """What the picture shows, for screen readers. Discord allows 1024 characters."""


class ChartWorker:
    """Manages the worker process. All methods block and are thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._executor: ProcessPoolExecutor | None = None
        self._idle_timer: threading.Timer | None = None

    def render_png(self, plot: PlotFunction) -> bytes:
        """Return the chart that `plot` produces, retrying once if the process has died.

        Raises `TimeoutError` after `RENDER_TIMEOUT_SECONDS`, and any exception of `plot`.
        """
        with self._lock:
            try:
                return self._submit_plot(plot)
            except BrokenExecutor:
                return self._submit_plot(plot)
            finally:
                self._restart_idle_timer()

    def stop_process(self) -> None:
        with self._lock:
            if self._executor:
                self._executor.kill_workers()
                self._executor = None

    def _submit_plot(self, plot: PlotFunction) -> bytes:
        # Unlike "forkserver", "spawn" exists on every platform and leaves no server running.
        self._executor = self._executor or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), initializer=_initialize_worker
        )
        try:
            return self._executor.submit(_render_figure, plot).result(RENDER_TIMEOUT_SECONDS)
        except BrokenExecutor, TimeoutError:
            self.stop_process()
            raise

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = threading.Timer(IDLE_TIMEOUT_SECONDS, self.stop_process)
        self._idle_timer.daemon = True
        self._idle_timer.start()


render_png = ChartWorker().render_png


def remove_missing_glyphs(text: str) -> str:
    """Return `text` without the characters that the font lacks, or "?" if none remains."""
    from matplotlib import font_manager

    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    return "".join(filter(lambda character: font.get_char_index(ord(character)), text)) or "?"


def _initialize_worker() -> None:
    # Ctrl-C reaches the whole process group, but the bot finishes pending charts before it exits.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the bot does. If it is killed, the worker would otherwise wait forever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _render_figure(plot: PlotFunction) -> bytes:
    import matplotlib as mpl
    from matplotlib.figure import Figure

    mpl.rcParams.update({"font.size": 15, "text.color": TEXT_COLOUR, "text.parse_math": False})
    figure = Figure(figsize=(6.4, 4), facecolor=BACKGROUND_COLOUR, layout="constrained")
    plot(figure)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=125)
    return buffer.getvalue()
