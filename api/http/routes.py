"""The routes under `/v1/spaces/{space}`. Each handler's docstring is its description in the OpenAPI document."""

import functools
from typing import Annotated, Any

import litestar
from litestar import Router
from litestar.datastructures import State
from litestar.di import Provide
from litestar.openapi import ResponseSpec
from litestar.params import Parameter

from whythread.api.http.guards import refuse_unknown_parameters
from whythread.api.http.problems import MEDIA_TYPE, Problem
from whythread.threads import (
    arranging,
    browse,
    dream,
    editing,
    history,
    intake,
    limits,
    reading,
    recall,
    requests,
    views,
)
from whythread.threads.requests import parse
from whythread.threads.scope import Core, Scope

_REFUSALS = {400: "Bad input", 403: "Not allowed", 404: "Not found", 409: "It has moved on", 503: "Not now"}
_OPTIONS: dict[str, Any] = {
    "sync_to_thread": True,
    "responses": {
        status: ResponseSpec(Problem, description=meaning, media_type=MEDIA_TYPE, generate_examples=False)
        for status, meaning in _REFUSALS.items()
    },
}
get = functools.partial(litestar.get, **_OPTIONS)
post = functools.partial(litestar.post, status_code=200, **_OPTIONS)
patch = functools.partial(litestar.patch, **_OPTIONS)


@post("/messages")
def add_messages(memory: Scope, data: requests.NewMessages, wait: bool = False) -> views.Receipt:
    """Store messages, all or none. With `wait`, reply once the local detector has read them."""
    receipt = intake.add(memory, data.messages)
    if wait:
        reading.catch_up(memory, {message.conversation for message in data.messages})
    return receipt


@get("/messages")
def list_messages(memory: Scope, paging: requests.Paging, conversation: str) -> views.Page[views.Message]:
    """A conversation's messages, in order."""
    return browse.messages(memory, conversation, paging)


@get("/threads")
def list_threads(memory: Scope, paging: requests.Paging, status: str | None = None) -> views.Page[views.Thread]:
    """Threads by recent activity, candidates too."""
    return browse.threads(memory, parse(requests.ThreadFilter, {**vars(paging), "status": status}))


@post("/threads", status_code=201)
def open_thread(memory: Scope, data: requests.NewThread) -> views.Thread:
    """Open a thread, or give the one that has this title."""
    return arranging.open_thread(memory, data)


@get("/threads/{thread:str}")
def show_thread(memory: Scope, thread: str, as_of: str | None = None) -> views.Timeline:
    """A thread with its events, summaries, and what stands ruled out."""
    return browse.timeline(memory, thread, parse(requests.AsOf, {"as_of": as_of}).as_of)


@patch("/threads/{thread:str}")
def edit_thread(memory: Scope, thread: str, data: requests.ThreadEdit) -> views.Thread:
    """Rename, close or reopen a thread."""
    return arranging.edit_thread(memory, thread, data)


@post("/threads/{thread:str}/merge")
def merge_thread(memory: Scope, thread: str, data: requests.Merge) -> views.Thread:
    """Move all of a thread's events into another."""
    return arranging.merge(memory, thread, data)


@post("/threads/{thread:str}/split")
def split_thread(memory: Scope, thread: str, data: requests.Split) -> views.Thread:
    """Move some of a thread's events to a new one."""
    return arranging.split(memory, thread, data)


@get("/events")
def list_events(
    memory: Scope,
    paging: requests.Paging,
    thread: str | None = None,
    as_of: str | None = None,
    kind: str | None = None,
    author: str | None = None,
    status: str | None = None,
) -> views.Page[views.Event]:
    """Events, oldest first, superseded ones too. Retracted ones only with `status=retracted`."""
    filters = {"thread": thread, "as_of": as_of, "kind": kind, "author": author, "status": status}
    return browse.events(memory, parse(requests.EventFilter, vars(paging) | filters))


@post("/events", status_code=201)
def record_event(memory: Scope, data: requests.NewEvent) -> views.Event:
    """Record an event. Only `statement` is required."""
    return editing.record(memory, data)


@get("/events/{event:str}")
def show_event(memory: Scope, event: str) -> views.Event:
    """One event."""
    return browse.event(memory, event)


@patch("/events/{event:str}")
def edit_event(memory: Scope, event: str, data: requests.EventEdit) -> views.Event:
    """Change the given fields, if the event is still at `version`."""
    return editing.edit(memory, event, data)


@post("/recall")
def recall_events(memory: Scope, data: requests.Question) -> views.Recall:
    """What bears on a question or a prompt, best first, and the text to give a model."""
    return recall.recall(memory, data)


@post("/dreams")
def run_dream(memory: Scope, data: requests.DreamRequest | None = None) -> views.DreamReport:
    """Run the nightly pass now."""
    return dream.dream(memory, data or requests.DreamRequest())


@get("/dreams")
def list_dreams(memory: Scope, paging: requests.Paging) -> views.Page[views.DreamReport]:
    """Dreams' reports, newest first."""
    return dream.reports(memory, paging)


@get("/changes")
def list_changes(memory: Scope, paging: requests.Paging, batch: str | None = None) -> views.Page[views.Change]:
    """The history, newest first."""
    return history.changes(memory, parse(requests.ChangeFilter, {**vars(paging), "batch": batch}))


@post("/changes/{change:str}/revert")
def revert_change(memory: Scope, change: str, wait: bool = False) -> views.Reverted:
    """Revert a change, or a whole batch such as an import or a dream."""
    reverted = history.revert(memory, change)
    if wait:
        reading.catch_up_if_possible(memory)
    return reverted


def _memory(state: State, space: str) -> Scope:
    core: Core = state.core
    return core.scope(space, who="api", source="http")


def _paging(limit: Annotated[int, Parameter(ge=1, le=limits.PAGE)] = 50, cursor: str | None = None) -> requests.Paging:
    return parse(requests.Paging, {"limit": limit, "cursor": cursor})


def router() -> Router:
    return Router(
        "/v1/spaces/{space:str}",
        route_handlers=[value for value in globals().values() if isinstance(value, litestar.handlers.HTTPRouteHandler)],
        dependencies={
            "memory": Provide(_memory, sync_to_thread=False),
            "paging": Provide(_paging, sync_to_thread=False),
        },
        guards=[refuse_unknown_parameters],
    )
