"""Latency and rate limits of the fake Discord server."""

import math
import time
from dataclasses import dataclass, field
from random import Random

CHANNEL_LIMITED_ROUTES = ("create_message", "edit_message", "delete_message")


@dataclass(frozen=True)
class Latency:
    """Round-trip times: uniform between two bounds, with occasional spikes."""

    min_seconds: float = 0.1
    max_seconds: float = 0.4
    spike_probability: float = 0.02
    spike_seconds: float = 2
    rng: Random = field(default_factory=lambda: Random(0))

    @classmethod
    def from_fixed(cls, seconds):
        return cls(seconds, seconds, spike_probability=0)

    def sample_round_trip(self):
        if self.rng.random() < self.spike_probability:
            return self.spike_seconds
        return self.rng.uniform(self.min_seconds, self.max_seconds)

    def sample_event_delay(self):
        """Return a one-way gateway delay. It has no spikes, which would stall the whole shard."""
        return self.rng.uniform(self.min_seconds, self.max_seconds) / 2


@dataclass(frozen=True)
class RateLimits:
    """Limits for requests with the bot token. Interaction tokens are exempt."""

    channel_limit: int = 5
    """Per window and channel, separately for each of `CHANNEL_LIMITED_ROUTES`."""
    channel_window_seconds: float = 5
    global_limit: int = 50
    global_window_seconds: float = 1


class Bucket:
    """A fixed window that starts with its first request."""

    def __init__(self, limit, window_seconds):
        self.limit, self.window_seconds = limit, window_seconds
        self.remaining, self.resets_at = limit, -math.inf

    @property
    def reset_after(self):
        return max(math.ceil(1000 * (self.resets_at - time.monotonic())), 1) / 1000

    def try_acquire(self):
        if (now := time.monotonic()) >= self.resets_at:
            self.remaining, self.resets_at = self.limit, now + self.window_seconds
        if not self.remaining:
            return False
        self.remaining -= 1
        return True


class RateLimiter:
    def __init__(self, limits):
        """If `limits` is None, only `block_globally` causes a 429."""
        self.limits = limits
        self._global_bucket = limits and Bucket(limits.global_limit, limits.global_window_seconds)
        self._channel_buckets = {}
        self._blocked_until = 0

    def block_globally(self, seconds):
        self._blocked_until = time.monotonic() + seconds

    def check_request(self, request):
        """Count `request`, and return its response headers and the body of a 429 or None."""
        if (retry_after := self._blocked_until - time.monotonic()) > 0:
            return _build_rejection({}, retry_after, is_global=True)
        if not self.limits:
            return {}, None
        if not self._global_bucket.try_acquire():
            return _build_rejection({}, self._global_bucket.reset_after, is_global=True)
        if request.route not in CHANNEL_LIMITED_ROUTES:
            return {}, None
        bucket = self._channel_buckets.setdefault(
            (request.route, request.path["channel_id"]),
            Bucket(self.limits.channel_limit, self.limits.channel_window_seconds),
        )
        is_allowed = bucket.try_acquire()
        headers = {
            "X-RateLimit-Bucket": request.route,
            "X-RateLimit-Limit": str(bucket.limit),
            "X-RateLimit-Remaining": str(bucket.remaining),
            "X-RateLimit-Reset": f"{time.time() + bucket.reset_after:.3f}",
            "X-RateLimit-Reset-After": f"{bucket.reset_after:.3f}",
        }
        if is_allowed:
            return headers, None
        return _build_rejection(headers, bucket.reset_after, is_global=False)


def _build_rejection(headers, retry_after, is_global):
    headers = headers | {
        "Retry-After": str(math.ceil(retry_after)),
        "X-RateLimit-Scope": "global" if is_global else "user",
    }
    if is_global:
        headers["X-RateLimit-Global"] = "true"
    body = {"message": "You are being rate limited.", "retry_after": retry_after}
    return headers, body | {"global": is_global}
