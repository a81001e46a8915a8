"""Holds each key to its rate of requests, within this process."""

import math
import threading
import time

from whythread.threads import limits
from whythread.threads.errors import Busy

_WINDOW_SECONDS = 60


class Pacer:
    def __init__(self) -> None:
        # For each key, when its current minute ends, and its requests in it.
        self._minutes: dict[str, tuple[float, int]] = {}
        self._lock = threading.Lock()

    def count(self, key: str) -> None:
        now = time.monotonic()
        with self._lock:
            ends, requests = self._minutes.get(key, (now, 0))
            if ends <= now:
                ends, requests = now + _WINDOW_SECONDS, 0
            self._minutes[key] = (ends, requests + 1)
        if requests >= limits.REQUESTS_PER_MINUTE:
            raise Busy(
                f"the key is over its limit of {limits.REQUESTS_PER_MINUTE:,} requests a minute", math.ceil(ends - now)
            )
