"""Cuts conversations into stretches for a large model, and picks the threads that it should see with each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel

from whythread.detectors.claude import extraction
from whythread.detectors.claude.api import Prompt
from whythread.storage.records import EventRecord, MessageRecord
from whythread.storage.transaction import Transaction
from whythread.threads import passages, sightings, standing
from whythread.threads.context import record_line
from whythread.threads.ledger import Ledger, in_time
from whythread.threads.present import event_view
from whythread.threads.reading import Stretch
from whythread.threads.scope import Scope
from whythread.threads.shortlist import event_index

# Long enough that the instructions are a small part of a call, short enough that the reply is never cut off.
STRETCH_MESSAGES, STRETCH_CHARS = 120, 40_000
_CONTEXT_MESSAGES = 8
_THREADS, _EVENTS_PER_THREAD = 10, 6


class Ticket(BaseModel):
    """What the numbers in a prompt stand for. Messages are given as number and version."""

    messages: list[tuple[int, int]]
    first_new: int
    threads: list[tuple[str, list[str]]]

    @property
    def events(self) -> list[str]:
        return [event for _, events in self.threads for event in events]

    @property
    def new(self) -> list[int]:
        return [number for number, _ in self.messages[self.first_new :]]


@dataclass(frozen=True)
class Brief:
    prompt: Prompt[extraction.Reply]
    ticket: Ticket


def next_stretch(transaction: Transaction, conversation: str, state: str | None) -> Stretch | None:
    """The conversation's first run of messages that stand so with Claude, after a little context."""
    first = transaction.messages.first_with_claude(conversation, state)
    if first is None:
        return None
    place = transaction.messages.place_of(first)
    start = max(place - _CONTEXT_MESSAGES, 0)
    messages = transaction.messages.stretch(conversation, start, place + STRETCH_MESSAGES)
    stop = place - start + len(list(run_of(messages[place - start :], state)))
    opener = transaction.messages.opener_of(first) if start == 0 else []
    return Stretch(opener + messages[:stop], range(len(opener) + place - start, len(opener) + stop))


def halves(stretch: Stretch) -> list[Stretch]:
    middle = (stretch.core.start + stretch.core.stop) // 2
    start = max(middle - _CONTEXT_MESSAGES // 2, 0)
    second = Stretch(stretch.messages[start:], range(middle - start, stretch.core.stop - start))
    return [Stretch(stretch.messages[:middle], range(stretch.core.start, middle)), second]


def brief(scope: Scope, stretch: Stretch) -> Brief:
    ledger = scope.ledger()
    threads = _concerned(scope, ledger, stretch)
    shown = [
        extraction.Shown(ledger.threads[thread].title, [record_line(event_view(ledger, event)) for event in events])
        for thread, events in threads.items()
    ]
    first = stretch.own[0]
    ticket = Ticket(
        messages=[(message.number, message.version) for message in stretch.messages],
        first_new=stretch.core.start,
        threads=[(thread, [event.id for event in events]) for thread, events in threads.items()],
    )
    day = "unknown" if first.undated else first.time.date().isoformat()
    return Brief(extraction.prompt(stretch.turns, stretch.core.start, day, shown), ticket)


def run_of(messages: list[MessageRecord], state: str | None) -> Iterator[MessageRecord]:
    size = 0
    for place, message in enumerate(messages):
        size += len(message.text) if message.role != "tool" else 0
        if message.claude != state or (place and size > STRETCH_CHARS):
            return
        yield message


def _concerned(scope: Scope, ledger: Ledger, stretch: Stretch) -> dict[str, list[EventRecord]]:
    """The threads nearest to any of the messages, each with what stands in it, less the stand-ins to be replaced."""
    seen = (s for message in stretch.own for s in ledger.sightings_at(message.conversation, message.id))
    stand_ins = {s.event for s in seen if s.role == "origin" and not sightings.is_judged(ledger, s)}
    # A message keeps no topic vector. Its plain one lies in the same space, and is near enough for a shortlist.
    vectors = scope.models.linker.comparer.project(passages.vectors_of(scope, [m.number for m in stretch.own]))
    index, end = event_index(scope, ledger), stretch.own[-1].time
    with index.lock:
        cosines = np.max([np.full(len(index.keys), -1.0), *map(index.cosines, vectors)], axis=0)
        nearest = index.best(cosines, 20 * _THREADS, index.alive)
    # What came later matters only to an old chat that is read late, so it takes the places that are left.
    events = sorted(
        ledger.live(id_ for id_ in nearest if id_ not in stand_ins), key=lambda event: event.happened_at > end
    )
    threads: dict[str, list[EventRecord]] = {}
    for event in events:
        if event.thread in threads or len(threads) < _THREADS:
            own = threads.setdefault(event.thread, [])
            if len(own) < _EVENTS_PER_THREAD and not standing.successors(ledger, event, stretch.own[0].time):
                own.append(event)
    return {thread: sorted(own, key=in_time) for thread, own in threads.items()}
