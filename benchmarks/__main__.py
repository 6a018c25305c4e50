"""Run all benchmarks sequentially."""

from benchmarks import (
    click_counts,
    interactions,
    job_queue,
    large_server,
    maexchen_strength,
    schocken_strength,
    scorecard_strength,
    screens,
    solver,
    tournaments,
    waiting,
    win_probabilities,
)

for benchmark in (
    solver,
    scorecard_strength,
    schocken_strength,
    maexchen_strength,
    win_probabilities,
    click_counts,
    interactions,
    screens,
    job_queue,
    waiting,
    tournaments,
    large_server,
):
    print(f"\n== python -m {benchmark.__name__}\n", flush=True)
    benchmark.main()
