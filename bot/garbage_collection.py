"""Garbage collector settings for many short interactions. See docs/performance.md."""

import gc

YOUNG_GENERATION_THRESHOLD = 20_000
"""About the objects of 100 concurrent interactions, which the default would scan repeatedly."""


def configure_garbage_collector() -> None:
    gc.freeze()  # a full collection would otherwise scan all imports, and delay interactions
    gc.set_threshold(YOUNG_GENERATION_THRESHOLD)
