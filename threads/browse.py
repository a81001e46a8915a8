"""Lists and shows threads, events and conversations."""

import functools
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from whythread.storage.records import EventRecord
from whythread.threads import standing, views
from whythread.threads.errors import NotFound
from whythread.threads.ledger import Ledger, in_time
from whythread.threads.lookup import find_event, find_thread, is_listed
from whythread.threads.paging import Place, numbered_cursor, paged
from whythread.threads.present import event_view, thread_view, timeline_view
from whythread.threads.requests import EventFilter, Paging, ThreadFilter
from whythread.threads.scope import Scope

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


@functools.lru_cache(4)
def _timeline(ledger: Ledger, thread: str, as_of: datetime | None) -> views.Timeline:
    """A ledger never changes, and a reader goes back and forth on one thread."""
    return timeline_view(ledger, ledger.threads[thread], as_of)


def _month(moment: datetime) -> int:
    return 12 * moment.year + moment.month


def _place_in_time(event: EventRecord) -> Place:
    happened_at, recorded_at, id_ = in_time(event)
    return happened_at.timestamp(), recorded_at.timestamp(), id_
