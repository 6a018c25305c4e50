"""Wirtshaus with timed move selection. SIGUSR1 prints the Wirt's accumulated CPU seconds."""

import signal
from time import thread_time
from typing import Any
from unittest.mock import patch

from bot import cli
from rules.games.moves import Move
from rules.wirt.wirt import Wirt

LABEL = "Thinking: "


def main() -> None:
    choose, seconds = Wirt.choose_move, 0.0

    def choose_with_timing(*arguments: Any) -> Move:
        nonlocal seconds
        start = thread_time()
        move = choose(*arguments)
        seconds += thread_time() - start
        return move

    signal.signal(signal.SIGUSR1, lambda *_details: print(f"{LABEL}{seconds}", flush=True))
    with patch.object(Wirt, "choose_move", choose_with_timing):
        cli.main()
