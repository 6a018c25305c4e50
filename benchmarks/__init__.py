"""Benchmarks, each of which reports its result and a baseline from the same run."""

import os

# Limit NumPy (as the bot does) and yatzy-solver to one thread. Both read this at import time.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"
