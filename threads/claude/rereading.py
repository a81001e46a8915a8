"""Has Claude read stretches of conversation: at once, or in a batch where nobody is waiting."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from whythread.detectors.claude import extraction
from whythread.detectors.claude.api import Answer, BadReply, estimate_tokens
from whythread.storage.messages import Queue
from whythread.threads import views
from whythread.threads.claude import applying, briefing, spending
from whythread.threads.claude.batches import Errand
from whythread.threads.reading import Stretch
from whythread.threads.scope import Scope

QUIET = timedelta(minutes=5)
# Up to this many calls are made at once: a batch costs half, but may take hours.
_FEW_CALLS = 3
# A refusal is narrowed down to a quarter of its stretch, and no further: each halving is paid for.
_REFUSAL_SPLITS = 2
# The JSON around a message, and the threads shown with a stretch, in characters.
_PER_MESSAGE, _PER_CALL = 20, 2500
_UNREAD = (None, "failed")


def estimate(scope: Scope, conversations: Sequence[str] | None = None) -> views.Estimate:
    queues = _unread(scope, conversations)
    calls, messages = sum(map(_calls, queues)), sum(queue.messages for queue in queues)
    size = sum(queue.characters for queue in queues) + messages * _PER_MESSAGE + calls * _PER_CALL
    return views.Estimate(messages=messages, calls=calls, tokens=estimate_tokens("reading", size, calls))


def queue(scope: Scope, conversations: Sequence[str] | None = None) -> None:
    """Put in line whatever Claude has not read, or failed to."""
    queues = _unread(scope, conversations)
    state = "due" if sum(map(_calls, queues)) <= _FEW_CALLS else "for batch"
    with scope.writing() as transaction:
        transaction.messages.requeue([queue.conversation for queue in queues], _UNREAD, state)


def read_due(scope: Scope, *, flush: bool) -> None:
    """Read the conversations that have gone quiet or grown long; with `flush`, all that wait."""
    while stretch := _next_due(scope, flush=flush):
        _read(scope, stretch)


def errands(scope: Scope) -> Iterator[Errand]:
    """One for each stretch that is in line for a batch. Each must be claimed before the next is asked for."""
    with scope.reading() as transaction:
        queues = [queue for queue in transaction.messages.queues("for batch") if not queue.pending]
    for one in queues:
        while True:
            with scope.reading() as transaction:
                stretch = briefing.next_stretch(transaction, one.conversation, "for batch")
            if stretch is None:
                break
            brief = briefing.brief(scope, stretch)
            yield Errand("reading", brief.prompt, brief.ticket.model_dump(), brief.ticket.new)


def settle(scope: Scope, ticket: dict[str, object], result: Answer | str) -> None:
    """What a batch did not get to goes into another. What went wrong in it is asked directly, where it can be split."""
    parsed = briefing.Ticket.model_validate(ticket)
    if isinstance(result, Answer):
        with contextlib.suppress(BadReply):
            _apply(scope, parsed, result.parsed(extraction.Reply))
    with scope.writing() as transaction:
        left = [
            number for number, message in transaction.messages.by_number(parsed.new).items() if message.claude == "sent"
        ]
        transaction.messages.mark(left, claude="for batch" if result in ("expired", "canceled") else "due")


def _read(scope: Scope, stretch: Stretch, splits: int = 0) -> None:
    brief = briefing.brief(scope, stretch)
    try:
        is_blank = not any(message.text.strip() for message in stretch.own if message.role != "tool")
        _apply(scope, brief.ticket, extraction.Reply(events=[]) if is_blank else spending.ask(scope, brief.prompt))
    except BadReply as error:
        if len(stretch.own) > 1 and (
            error.fault == "too long" or (error.fault == "refused" and splits < _REFUSAL_SPLITS)
        ):
            for half in briefing.halves(stretch):
                _read(scope, half, splits + 1)
            return
        with scope.writing() as transaction:
            transaction.messages.mark(brief.ticket.new, claude="failed")
        spending.note_problem(scope, f"Claude could not read a stretch: {error}; `whythread reread` tries it again")


def _apply(scope: Scope, ticket: briefing.Ticket, reply: extraction.Reply) -> None:
    applied = applying.apply(scope.acting_as(scope.core.settings.claude_model, "detection"), ticket, reply, "claude")
    if applied and applied.dropped:
        spending.count(scope, dropped=applied.dropped)


def _next_due(scope: Scope, *, flush: bool) -> Stretch | None:
    with scope.reading() as transaction:
        ready = (
            queue for queue in transaction.messages.queues("due") if not queue.pending and (flush or _is_ripe(queue))
        )
        first = next(ready, None)
        return briefing.next_stretch(transaction, first.conversation, "due") if first else None


def _is_ripe(queue: Queue) -> bool:
    is_long = queue.messages >= briefing.STRETCH_MESSAGES or queue.characters >= briefing.STRETCH_CHARS
    return is_long or datetime.now(UTC) - queue.last_arrival > QUIET


def _unread(scope: Scope, conversations: Sequence[str] | None) -> list[Queue]:
    wanted = None if conversations is None else set(conversations)
    with scope.reading() as transaction:
        queues = (queue for state in _UNREAD for queue in transaction.messages.queues(state))
        return [queue for queue in queues if wanted is None or queue.conversation in wanted]


def _calls(queue: Queue) -> int:
    return math.ceil(max(queue.messages / briefing.STRETCH_MESSAGES, queue.characters / briefing.STRETCH_CHARS))
