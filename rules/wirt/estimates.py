"""Clamping of estimated probabilities, which reserves 0 and 1 for exact results."""

MIN_ESTIMATE = 1e-6


def clamp_estimate(probability: float) -> float:
    """Return `probability` limited to the open interval (0, 1), so that it claims no certainty."""
    return min(max(probability, MIN_ESTIMATE), 1 - MIN_ESTIMATE)
