"""Finds the thread or the event that a caller names."""

from whythread.storage.records import EventRecord, ThreadRecord
from whythread.threads.errors import InvalidInput, NotFound
from whythread.threads.ledger import Ledger


def is_listed(ledger: Ledger, thread: ThreadRecord) -> bool:
    return thread.state != "merged" and (thread.named or bool(ledger.events_of(thread.id)))


def find_event(ledger: Ledger, id_: str) -> EventRecord:
    if id_ not in ledger.events:
        raise NotFound(f"there is no event {id_!r}")
    return ledger.events[id_]


def find_thread(ledger: Ledger, name: str, *, loosely: bool = False) -> ThreadRecord:
    """By id or title; `loosely`, also by a part of the title. Only reading is loose: an edit must not guess."""
    if name in ledger.threads:
        return ledger.threads[name]
    found = titled(ledger, name)
    if not found and loosely and name.strip():
        found = [t for t in ledger.threads.values() if name.casefold() in t.title.casefold() and is_listed(ledger, t)]
    if not found:
        raise NotFound(f"there is no thread {name!r}")
    if len(found) > 1:
        listed = ", ".join(f"{thread.title} ({thread.id})" for thread in found[:8])
        raise InvalidInput(f"{name!r} could be any of {len(found)} threads; give an id: {listed}")
    return found[0]


def titled(ledger: Ledger, title: str) -> list[ThreadRecord]:
    """The threads with this title. That of a merged thread leads to the one that took it in."""
    found = (current(ledger, t) for t in ledger.threads.values() if t.title.casefold() == title.casefold())
    return sorted({thread.id: thread for thread in found}.values(), key=lambda t: (not t.named, t.created_at))


def current(ledger: Ledger, thread: ThreadRecord) -> ThreadRecord:
    for _ in ledger.threads:
        if thread.merged_into is None or thread.merged_into not in ledger.threads:
            break
        thread = ledger.threads[thread.merged_into]
    return thread
