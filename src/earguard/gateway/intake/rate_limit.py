"""Each session's request rate, so that one looping client can't take the gateway from every other call."""

import time
from collections import OrderedDict
from collections.abc import Callable

from earguard.web.errors import ApiError

BURST = 300
PER_SECOND = 50


class RateLimit:
    """A token bucket for each session. A full bucket is the same as none, so it is forgotten."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        # When each bucket will be full again, least recently used first.
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def __len__(self) -> int:
        return len(self._full_at)

    def admit(self, session_id: str) -> None:
        """Raises a 429. A refused request takes no token, so the session recovers at the stated rate."""
        now, buckets = self._clock(), self._full_at
        while buckets and next(iter(buckets.values())) <= now:
            buckets.popitem(last=False)
        full_at = max(buckets.get(session_id, now), now)
        if round((full_at - now) * PER_SECOND) >= BURST:
            message = (
                f"This session is over its limit of {PER_SECOND} requests a second, in bursts of {BURST}. "
                "Check that each call has its own session id."
            )
            raise ApiError(429, "rate_limit_exceeded", message)
        buckets[session_id] = full_at + 1 / PER_SECOND
        buckets.move_to_end(session_id)
