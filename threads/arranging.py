"""Opening, renaming, closing, merging and splitting threads by hand."""

from collections.abc import Iterable

from whythread.storage.records import EventRecord, ThreadRecord
from whythread.threads import lookup, views
from whythread.threads.editing import require_version, thread_titled
from whythread.threads.errors import InvalidInput
from whythread.threads.ledger import Draft
from whythread.threads.present import thread_view
from whythread.threads.requests import Merge, NewThread, Split, ThreadEdit
from whythread.threads.scope import Scope


def open_thread(scope: Scope, new: NewThread) -> views.Thread:
    new = scope.masked(new)
    with scope.editing("open a thread") as draft:
        thread = thread_titled(draft, new.title)
    return thread_view(draft, thread)


def edit_thread(scope: Scope, name: str, wanted: ThreadEdit) -> views.Thread:
    wanted = scope.masked(wanted)
    verb = "rename" if wanted.title else "close" if wanted.status == "closed" else "open"
    with scope.editing(f"{verb} a thread") as draft:
        thread = _as_read(draft, name, wanted.version)
        if wanted.title:
            thread = thread.but(title=wanted.title, named=True)
        if wanted.status:
            thread = thread.but(state=wanted.status, dormant_at=None)
        thread = draft.put(thread)
    return thread_view(draft, thread)


def merge(scope: Scope, name: str, wanted: Merge) -> views.Thread:
    """Gives the thread that took the other in."""
    with scope.editing("merge threads") as draft:
        target = lookup.current(draft, lookup.find_thread(draft, wanted.into))
        merge_into(draft, _as_read(draft, name, wanted.version), target)
    return thread_view(draft, draft.threads[target.id])


def split(scope: Scope, name: str, wanted: Split) -> views.Thread:
    """Gives the thread that the events moved to."""
    wanted = scope.masked(wanted)
    with scope.editing("split a thread") as draft:
        thread = _as_read(draft, name, wanted.version)
        events = [lookup.find_event(draft, id_) for id_ in wanted.events]
        if stranger := next((event for event in events if event.thread != thread.id), None):
            raise InvalidInput(f"events: {stranger.id} is not on the thread {thread.title!r}")
        target = thread_titled(draft, wanted.title)
        if target.id == thread.id:
            raise InvalidInput("title: the new thread needs a title of its own")
        move(draft, events, target)
    return thread_view(draft, target)


def merge_into(draft: Draft, source: ThreadRecord, target: ThreadRecord) -> None:
    if source.id == target.id:
        raise InvalidInput("into: a thread cannot be merged into itself")
    move(draft, draft.all_events_of(source.id), target)
    draft.put(source.but(state="merged", merged_into=target.id))
    draft.put(target.but(state=target.state or "open"))


def move(draft: Draft, events: Iterable[EventRecord], target: ThreadRecord) -> None:
    for event in events:
        draft.put(event.but(thread=target.id, corrected=True))


def _as_read(draft: Draft, name: str, version: int) -> ThreadRecord:
    thread = lookup.find_thread(draft, name)
    require_version(thread, version)
    if thread.state == "merged":
        raise InvalidInput(f"the thread {thread.title!r} was merged into {thread.merged_into}; change that one")
    return thread
