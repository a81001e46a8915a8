"""The rounds of Claude's work on a space. One process does them at a time."""

import contextlib
from collections.abc import Callable, Iterable, Sequence

from whythread.detectors.claude.api import ClaudeDown, NoBatches
from whythread.threads import reading, views
from whythread.threads.claude import batches, learning, rereading, spending, summarising
from whythread.threads.scope import Scope

SETTLERS: dict[str, batches.Settler] = {
    "reading": rereading.settle,
    "summary": summarising.settle,
    "lessons": learning.settle,
}
_AT_ONCE = {"summary": summarising.write_now, "lessons": learning.note_now}


def advance(scope: Scope, *, flush: bool = False) -> views.Reread:
    """Use finished batches, send what is in line, and read what is due. `flush` waits for neither quiet nor a pause."""
    spending.require_claude(scope)
    if flush:
        reading.catch_up(scope)
    if flush or not spending.is_paused(scope):
        with scope.holding("claude", wait=flush) as got, spending.noting_outages(scope):
            if got:
                batches.collect(scope, SETTLERS)
                rereading.read_due(scope, flush=flush)
                try:
                    batches.send(scope, rereading.errands(scope), SETTLERS)
                except NoBatches:
                    rereading.read_due(scope, flush=True)
    if flush:
        reading.catch_up(scope)
    return spending.progress(scope)


def flush(scope: Scope) -> views.Reread:
    """Read to the end with whichever detector is on, so that a caller need not know which that is."""
    if scope.core.settings.with_claude:
        return advance(scope, flush=True)
    reading.catch_up(scope)
    return views.Reread(waiting=0, failed=0, problem=None)


def reread(scope: Scope, conversations: Sequence[str] | None = None) -> views.Reread:
    """Upgrade what the local detector found. A few stretches are read at once; more go in a batch."""
    spending.require_claude(scope)
    rereading.queue(scope, conversations)
    return advance(scope, flush=True)


def run_errands(scope: Scope, make: Callable[[list[str]], Iterable[batches.Errand]], *, in_batch: bool) -> list[str]:
    """A dream's errands, made knowing the ids of those that are out. Gives what failed; in a batch, nothing has yet."""
    failures: list[str] = []
    with scope.holding("claude"), spending.noting_outages(scope):
        try:
            batches.collect(scope, SETTLERS)
            with scope.reading() as transaction:
                out = [errand.ticket["id"] for errand in transaction.errands.all() if "id" in errand.ticket]
            errands = list(make(out))
            if in_batch:
                with contextlib.suppress(NoBatches):
                    batches.send(scope, errands, SETTLERS)
                    return []
            for errand in errands:
                failures += filter(None, [_AT_ONCE[errand.kind](scope, errand)])
        except ClaudeDown as error:
            failures.append(f"Claude could not be asked: {error}")
            raise
    return failures
