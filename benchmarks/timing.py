"""Times requests as a program sends them: over one connection that stays open."""

import http.client
import json
import statistics
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple
from urllib.parse import quote, urlsplit


class Latency(NamedTuple):
    """In milliseconds."""

    p50: float
    p95: float

    @classmethod
    def of(cls, seconds: Iterable[float]) -> "Latency":
        cuts = statistics.quantiles(seconds, n=20)
        return cls(1000 * cuts[9], 1000 * cuts[18])

    def __str__(self) -> str:
        return f"p50 {self.p50:.1f} ms, p95 {self.p95:.1f} ms"


class Caller:
    def __init__(self, url: str) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=1800)

    def post(self, space: str, path: str, **body: object) -> float:
        """Gives the seconds that it took, until the reply was parsed."""
        started = time.perf_counter()
        self._connection.request("POST", f"/v1/spaces/{quote(space)}/{path}", json.dumps(body).encode())
        reply = self._connection.getresponse()
        told = json.load(reply)
        if reply.status >= 400:
            raise SystemExit(f"{path}: {told}")
        return time.perf_counter() - started

    def reconnect(self) -> None:
        """The service closes a connection that has been idle for some seconds."""
        self._connection.close()

    def recall(self, space: str, questions: Iterable[str]) -> list[float]:
        """After one that is not counted, in which the process loads the space."""
        self.reconnect()
        self.post(space, "recall", query="Is it warm yet?")
        return [self.post(space, "recall", query=question) for question in questions]


def timed(call: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - started
