"""The pages that read."""

from datetime import date, datetime, time

from litestar import Response
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery

from whythread.api.http import access
from whythread.api.web import diffs, drawing, marking
from whythread.api.web.rendering import WebRequest, go_to, page, space_url, zone_of
from whythread.api.web.routing import shows, space_page
from whythread.threads import browse, folding, history, reading, recall, requests, standing, tracing, views
from whythread.threads.dreaming import dream, review
from whythread.threads.errors import InvalidInput
from whythread.threads.requests import parse
from whythread.threads.scope import Scope

_MESSAGES_AROUND = 40


@shows("/", needs="a key")
def front(request: WebRequest, space: FromQuery[str] = "", q: FromQuery[str] = "") -> Response[str]:
    spaces = access.visible_spaces(request.scope) or access.caller_of(request.scope).named_spaces
    name = space or ("default" if "default" in spaces or not spaces else spaces[0])
    return _threads(request, access.scope_for(request.scope, name, source="web"), q)


@shows("/spaces/{space:str}")
def threads(
    request: WebRequest,
    memory: NamedDependency[Scope],
    q: FromQuery[str] = "",
    imported: FromQuery[str] = "",
    skipped: FromQuery[int] = 0,
    total: FromQuery[int] = 0,
) -> Response[str]:
    return _threads(request, memory, q, imported, skipped, total)


@shows("/spaces/{space:str}/threads/{thread:str}")
def thread(
    request: WebRequest,
    memory: NamedDependency[Scope],
    thread: FromPath[str],
    kind: FromQuery[str] = "",
    author: FromQuery[str] = "",
    as_of: FromQuery[str] = "",
    unfold: FromQuery[str] = "",
    changed: FromQuery[str] = "",
) -> Response[str]:
    """`unfold` is `all`, or the id of an event whose folds are to be open."""
    timeline = browse.timeline(memory, thread, _end_of_day(request, as_of))
    if timeline.merged_into:
        return go_to(f"{space_url(memory.space)}/threads/{timeline.merged_into}")
    shown = [event for event in timeline.events if kind in ("", event.kind) and author in ("", event.author)]
    # A summary tells of all its events, so a filtered timeline has none.
    rail = shown if kind or author else folding.fold(timeline)
    return space_page(
        request,
        memory,
        "thread.html",
        thread=timeline,
        rail=rail,
        has_folds=any(isinstance(item, folding.Fold) for item in rail),
        holding=[
            e for e in reversed(timeline.events) if e.kind in standing.SETTLING and e.status == "active" and e.confirmed
        ],
        authors=sorted({event.author for event in timeline.events if event.author}),
        linked=browse.linked(memory, timeline.events),
        filters={"kind": kind, "author": author, "as_of": as_of},
        unfold=unfold,
        changed=history.one(memory, changed) if changed else None,
    )


@shows("/spaces/{space:str}/threads/{thread:str}/graph")
def graph(request: WebRequest, memory: NamedDependency[Scope], thread: FromPath[str]) -> Response[str]:
    timeline = browse.timeline(memory, thread)
    return space_page(
        request, memory, "graph.html", thread=timeline, drawing=drawing.draw(tracing.exported(memory, timeline.id))
    )


@shows("/spaces/{space:str}/events/{event:str}")
def event(memory: NamedDependency[Scope], event: FromPath[str]) -> Response[str]:
    """A link to an event that outlasts a move to another thread."""
    found = browse.event(memory, event)
    return go_to(f"{space_url(memory.space)}/threads/{found.thread}", found.id, unfold=found.id)


@shows("/spaces/{space:str}/conversation")
def conversation(
    request: WebRequest,
    memory: NamedDependency[Scope],
    id: FromQuery[str],
    message: FromQuery[str] = "",
    event: FromQuery[str] = "",
) -> Response[str]:
    found = browse.event(memory, event) if event else None
    start = max(browse.place_of(memory, id, message) - _MESSAGES_AROUND, 0) if message else 0
    messages = browse.messages(memory, id, requests.Paging(limit=2 * _MESSAGES_AROUND + 1, cursor=str(start)))
    quotes = [cited for cited in found.evidence if cited.conversation == id] if found else []
    marked = [
        (one, marking.pieces(one.text, [c.quote for c in quotes if c.message == one.id])) for one in messages.items
    ]
    return space_page(
        request,
        memory,
        "conversation.html",
        id=id,
        messages=marked,
        at=message,
        event=found,
        earlier=start > 0,
        later=messages.next,
    )


@shows("/spaces/{space:str}/history")
def changes(request: WebRequest, memory: NamedDependency[Scope], cursor: FromQuery[str | None] = None) -> Response[str]:
    found = history.changes(memory, parse(requests.ChangeFilter, {"limit": 30, "cursor": cursor}))
    names = browse.names(memory)
    told = [(change, diffs.describe(change.entries, names)) for change in found.items]
    return space_page(request, memory, "history.html", changes=told, next=found.next)


@shows("/spaces/{space:str}/review")
def inbox(request: WebRequest, memory: NamedDependency[Scope]) -> Response[str]:
    names = browse.names(memory)
    pending = review.suggestions(memory, requests.SuggestionFilter(status="pending", limit=200)).items
    told = [(suggestion, diffs.describe(suggestion.diff, names)) for suggestion in pending]
    return space_page(
        request, memory, "review.html", suggestions=told, reports=dream.reports(memory, requests.Paging(limit=5)).items
    )


@shows("/spaces/{space:str}/backlog")
def backlog(memory: NamedDependency[Scope]) -> dict[str, int]:
    return {"left": reading.backlog(memory)}


@shows("/reference", needs="a key")
def reference(request: WebRequest) -> Response[str]:
    return page(request, "reference.html", space=None, document=request.app.openapi_schema.to_schema())


def _threads(
    request: WebRequest, memory: Scope, query: str, imported: str = "", skipped: int = 0, total: int = 0
) -> Response[str]:
    found = browse.overview(memory)
    answer: views.Recall | None = (
        recall.recall(memory, parse(requests.Question, {"query": query, "limit": 5})) if query.strip() else None
    )
    left = reading.backlog(memory)
    return space_page(
        request,
        memory,
        "threads.html",
        threads=found,
        titles={thread.id: thread.title for thread, _ in found},
        query=query,
        answer=answer,
        linked=browse.linked(memory, answer.events) if answer else {},
        reading={"left": left, "total": max(total, left), "problems": request.app.state.worker.problems},
        imported={"batch": imported, "skipped": skipped},
        today=datetime.now(zone_of(request)).date(),
    )


def _end_of_day(request: WebRequest, day: str) -> datetime | None:
    try:
        return datetime.combine(date.fromisoformat(day), time.max, zone_of(request)).astimezone() if day else None
    except (ValueError, OverflowError):
        raise InvalidInput(f"{day!r} is not a date such as 2025-03-03") from None
