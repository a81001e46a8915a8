"""Lists and looks up threads, events and conversations."""

import base64
import functools
import json
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TypeVar

from whythread.storage.records import EventRecord, ThreadRecord
from whythread.threads import standing, views
from whythread.threads.errors import InvalidInput, NotFound
from whythread.threads.ledger import Ledger, in_time
from whythread.threads.present import event_view, thread_view, timeline_view
from whythread.threads.requests import EventFilter, Paging, ThreadFilter
from whythread.threads.scope import Scope

T = TypeVar("T")
V = TypeVar("V")
Place = tuple[float, float, str]

ACTIVITY_MONTHS = 12


def threads(scope: Scope, wanted: ThreadFilter) -> views.Page[views.Thread]:
    """The most recently active first. Merged ones are listed only on request."""
    ledger = scope.ledger()
    found = [
        thread
        for thread in ledger.threads.values()
        if (standing.thread_status(ledger, thread) == wanted.status if wanted.status else is_listed(ledger, thread))
    ]
    return paged(
        found,
        wanted,
        lambda thread: (-standing.last_activity(ledger, thread).timestamp(), 0, thread.id),
        lambda thread: thread_view(ledger, thread),
    )


def timeline(scope: Scope, thread: str, as_of: datetime | None = None) -> views.Timeline:
    ledger = scope.ledger()
    return _timeline(ledger, find_thread(ledger, thread, loosely=True).id, as_of)


def events(scope: Scope, wanted: EventFilter) -> views.Page[views.Event]:
    """Oldest first. Retracted ones are listed only on request."""
    ledger, as_of = scope.ledger(), wanted.as_of
    pool = ledger.all_events_of(find_thread(ledger, wanted.thread).id) if wanted.thread else ledger.events.values()
    found = [
        event
        for event in pool
        if (as_of is None or event.happened_at <= as_of)
        and wanted.kind in (None, event.kind)
        and wanted.author in (None, event.author)
        and (standing.status_of(ledger, event, as_of) == wanted.status if wanted.status else not event.retracted)
    ]
    return paged(found, wanted, _place_in_time, lambda event: event_view(ledger, event, as_of))


def event(scope: Scope, id_: str) -> views.Event:
    ledger = scope.ledger()
    return event_view(ledger, find_event(ledger, id_))


def messages(scope: Scope, conversation: str, paging: Paging) -> views.Page[views.Message]:
    start, stored_as = numbered_cursor(paging) or 0, scope.masked(conversation, "conversation")
    with scope.reading() as transaction:
        found = transaction.messages.stretch(stored_as, start, start + paging.limit + 1)
    if not found and not start:
        raise NotFound(f"there is no conversation {conversation!r}")
    items = [views.Message.model_validate(message) for message in found[: paging.limit]]
    return views.Page(items=items, next=str(start + paging.limit) if len(found) > paging.limit else None)


def place_of(scope: Scope, conversation: str, message: str) -> int:
    """How many messages come before this one."""
    stored_as, id_ = scope.masked(conversation, "conversation"), scope.masked(message, "message")
    with scope.reading() as transaction:
        found = transaction.messages.by_id(stored_as, [id_]).get(id_)
        if found is None or found.removed:
            raise NotFound(f"message {message!r} of conversation {conversation!r} is not stored")
        return transaction.messages.place_of(found)


def overview(scope: Scope) -> list[tuple[views.Thread, list[int]]]:
    """Every thread, the most recently active first, with its events in each month up to the space's latest."""
    ledger = scope.ledger()
    listed = [thread_view(ledger, thread) for thread in ledger.threads.values() if is_listed(ledger, thread)]
    latest = max((_month(event.happened_at) for event in ledger.live(ledger.events)), default=0)
    months = range(latest - ACTIVITY_MONTHS + 1, latest + 1)
    counts = Counter((event.thread, _month(event.happened_at)) for event in ledger.live(ledger.events))
    listed.sort(key=lambda thread: (-thread.last_at.timestamp(), thread.id))
    return [(thread, [counts[thread.id, month] for month in months]) for thread in listed]


def linked(scope: Scope, events: Iterable[views.Event]) -> dict[str, views.Event]:
    """The events that these link to, or are superseded by."""
    ledger, known = scope.ledger(), {event.id: event for event in events}
    ids = {id_ for e in known.values() for id_ in e.supersedes + e.superseded_by + e.depends_on + e.relates_to}
    return {event.id: known.get(event.id) or event_view(ledger, event) for event in ledger.live(ids)}


def names(scope: Scope) -> dict[str, str]:
    """The title of each thread and the statement of each event, by id."""
    ledger = scope.ledger()
    return {t.id: t.title for t in ledger.threads.values()} | {e.id: e.statement for e in ledger.live(ledger.events)}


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


def paged(items: Iterable[T], paging: Paging, place_of: Callable[[T], Place], view: Callable[[T], V]) -> views.Page[V]:
    """The cursor is the last item's place, so that what is added meanwhile shifts no page."""
    placed = sorted(((place_of(item), item) for item in items), key=lambda pair: pair[0])
    if paging.cursor:
        last = _read_cursor(paging.cursor)
        placed = [pair for pair in placed if pair[0] > last]
    page = placed[: paging.limit]
    cursor = base64.urlsafe_b64encode(json.dumps(page[-1][0]).encode()).decode() if len(placed) > len(page) else None
    return views.Page(items=[view(item) for _, item in page], next=cursor)


def numbered_cursor(paging: Paging) -> int | None:
    if paging.cursor is not None and not is_number(paging.cursor):
        raise _bad_cursor()
    return int(paging.cursor) if paging.cursor else None


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


@functools.lru_cache(4)
def _timeline(ledger: Ledger, thread: str, as_of: datetime | None) -> views.Timeline:
    """A ledger never changes, and a reader goes back and forth on one thread."""
    return timeline_view(ledger, ledger.threads[thread], as_of)


def _month(moment: datetime) -> int:
    return 12 * moment.year + moment.month


def _place_in_time(event: EventRecord) -> Place:
    happened_at, recorded_at, id_ = in_time(event)
    return happened_at.timestamp(), recorded_at.timestamp(), id_


def _read_cursor(cursor: str) -> Place:
    try:
        first, second, id_ = json.loads(base64.urlsafe_b64decode(cursor))
        return float(first), float(second), str(id_)
    except (ValueError, TypeError):
        raise _bad_cursor() from None


def _bad_cursor() -> InvalidInput:
    return InvalidInput("cursor: not one that this list gave; pass the `next` of the page before")
