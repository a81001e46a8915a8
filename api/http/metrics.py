"""Times and logs each request, and tells Prometheus of that, the backlog and the tokens. No label names a space."""

import logging
import time
from collections.abc import Iterator

from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from whythread.api.http.access import caller_of
from whythread.threads.scope import Core

log = logging.getLogger(__name__)

MEDIA_TYPE = "text/plain; version=0.0.4"


class Metrics(Collector):
    def __init__(self, core: Core) -> None:
        self._core, self._registry = core, CollectorRegistry()
        self._latency = Histogram(
            "whythread_request_seconds", "Time to answer.", ("method", "route", "status"), registry=self._registry
        )
        ProcessCollector(registry=self._registry)
        self._registry.register(self)

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        totals = self._core.totals()
        yield GaugeMetricFamily("whythread_backlog_messages", "Messages that wait to be read.", totals.pending)
        yield GaugeMetricFamily("whythread_set_aside_messages", "Messages that broke the detector.", totals.set_aside)
        tokens = CounterMetricFamily("whythread_claude_tokens", "Tokens spent, in all spaces.", labels=["kind"])
        for kind, count in totals.tokens.items():
            tokens.add_metric([kind], count)
        yield tokens

    def middleware(self, app: ASGIApp) -> ASGIApp:
        async def measured(scope: Scope, receive: Receive, send: Send) -> None:
            started = time.perf_counter()

            async def noting(message: Message) -> None:
                await send(message)
                if message["type"] == "http.response.start":
                    self._note(scope, message["status"], time.perf_counter() - started)

            await app(scope, receive, noting)

        return measured

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        """By the route's pattern: its real path and its query can hold a title or a question."""
        request = {"method": scope.get("method"), "route": scope["path_template"], "status": status}
        self._latency.labels(**request).observe(seconds)
        about = {
            "space": scope["path_params"].get("space"),
            "key": caller_of(scope).key,
            "ms": round(1000 * seconds, 1),
        }
        log.info("request", extra={"fields": request | about})
