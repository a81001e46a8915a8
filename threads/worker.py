"""The service's background work: reading new messages, and dreaming each night."""

import importlib
import logging
import threading
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import takewhile
from typing import Literal

from whythread.detectors.background import give_way
from whythread.detectors.encoder_files import ENCODER_ID
from whythread.threads import reading, views
from whythread.threads.claude import spending, work
from whythread.threads.dreaming import schedule
from whythread.threads.errors import Unavailable, trace
from whythread.threads.models import load_models
from whythread.threads.scope import Core, Scope, explained

log = logging.getLogger(__name__)

# Another process may add messages, and cannot wake us.
_POLL_SECONDS = 2
_NIGHT_POLL_SECONDS = 20
_CLAUDE_POLL_SECONDS = 20
_RETRY_SECONDS = 30
# A flood is so many messages in one pause: ten times what can be read.
_FLOOD_MESSAGES, _FLOOD_PAUSE_SECONDS, _FLOOD_PAUSES = 100, 0.1, 30


class Worker:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._stopping = threading.Event()
        self._problems: dict[str, str] = {}
        self._received = core.received
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        """Returns once the models are loaded, or are known to be missing."""
        self._attempt("reading", self._warm_up)
        jobs: dict[str, Callable[[], None]] = {"reading": self._read, "dreaming": self._dream}
        if self._core.settings.with_claude:
            jobs["asking Claude"] = self._ask_claude
        self._threads = [
            threading.Thread(target=self._repeat, args=job, name=job[0], daemon=True) for job in jobs.items()
        ]
        for thread in self._threads:
            thread.start()

    def stop(self, patience: float = 10) -> None:
        """Work that outlasts our patience is cut off with the process, which it is built to survive."""
        self._stopping.set()
        self._core.arrivals.set()
        for thread in self._threads:
            thread.join(patience / len(self._threads))

    @property
    def problems(self) -> list[str]:
        return list(self._problems.values())

    def health(self) -> views.Health:
        totals, problems, settings = self._core.totals(), self.problems, self._core.settings
        if totals.set_aside:
            problems.append(f"{totals.set_aside} messages broke the detector, and were set aside; the log names them")
        if settings.with_claude:
            problems += dict.fromkeys(
                filter(None, (spending.progress(self._scope(s)).problem for s in self._core.spaces()))
            )
        status: Literal["ok", "degraded"] = "degraded" if problems else "ok"
        return views.Health(status=status, detector=settings.detector, backlog=totals.pending, problems=problems)

    def _repeat(self, name: str, job: Callable[[], None]) -> None:
        """The pause after a failure starts short, since a database that restarts is soon back."""
        give_way()
        pause = 1
        while not self._stopping.is_set():
            if self._attempt(name, job):
                pause = 1
            else:
                self._stopping.wait(pause)
                pause = min(2 * pause, _RETRY_SECONDS)

    def _attempt(self, name: str, job: Callable[[], None]) -> bool:
        try:
            job()
        except Unavailable as error:
            log.warning("%s waits: %s", name, error)
            self._problems[name] = str(error)
        except Exception as error:  # noqa: BLE001
            log.error("%s failed: %s", name, trace(error))
            self._problems[name] = f"{name} failed with {type(error).__name__}; see the log"
        else:
            self._problems.pop(name, None)
        return name not in self._problems

    def _warm_up(self) -> None:
        with explained():
            to_mend = self._core.store.spaces_to_mend(ENCODER_ID)
        for space in to_mend:
            reading.renew_vectors(self._scope(space))
            spending.note_problem(self._scope(space), None)  # A restart may well be the cure.
        importlib.import_module("networkx")  # It takes most of a second, which no request should pay.
        load_models(self._core.settings)

    def _read(self) -> None:
        """A window from each space in turn, so that one large import starves no other space."""
        load_models(self._core.settings)
        self._let_a_flood_land()
        self._core.arrivals.clear()
        read = self._in_each(self._core.spaces(pending=True), lambda scope: reading.read_next(scope, wait=False))
        if not read and not self._stopping.is_set():
            self._core.arrivals.wait(_POLL_SECONDS)

    def _let_a_flood_land(self) -> None:
        """Reading could not keep up with it anyway, and would only hold up those who wait to be acknowledged."""
        for _ in range(_FLOOD_PAUSES):
            before, self._received = self._received, self._core.received
            if self._received - before < _FLOOD_MESSAGES or self._stopping.wait(_FLOOD_PAUSE_SECONDS):
                return

    def _ask_claude(self) -> None:
        self._in_each(self._core.spaces(), work.advance)
        self._stopping.wait(_CLAUDE_POLL_SECONDS)

    def _dream(self) -> None:
        candidates = schedule.candidates(self._core, datetime.now().astimezone())
        self._in_each(candidates, lambda scope: schedule.dream_if_due(scope, datetime.now().astimezone()))
        with explained():
            self._core.store.sweep()
        self._stopping.wait(_NIGHT_POLL_SECONDS)

    def _in_each(self, spaces: Iterable[str], job: Callable[[Scope], object]) -> bool:
        """A job gives True where it has more to do at once. A space that fails starves no other: its error is raised,
        and so reported, once none of them has more."""
        has_more, errors = False, []
        for space in takewhile(lambda _: not self._stopping.is_set(), spaces):
            try:
                has_more |= job(self._scope(space)) is True
            except Exception as error:  # noqa: BLE001
                errors.append(error)
        if errors and not has_more:
            raise errors[0]
        return has_more

    def _scope(self, space: str) -> Scope:
        return self._core.scope(space, who="whythread", source="worker")
