"""The routes under `/v1/spaces/{space}`. Each handler's docstring is its description in the OpenAPI document."""

from typing import Annotated, Any

from litestar import Request
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from whythread.api.http.access import caller_of
from whythread.api.http.routing import route
from whythread.threads import (
    arranging,
    browse,
    check,
    editing,
    history,
    intake,
    limits,
    preferences,
    reading,
    recall,
    requests,
    tracing,
    views,
)
from whythread.threads.claude import rereading, spending, work
from whythread.threads.dreaming import dream, review, schedule
from whythread.threads.forgetting import forget
from whythread.threads.requests import parse
from whythread.threads.scope import Scope


@route("POST", "/messages", needs="write")
def add_messages(
    memory: NamedDependency[Scope], data: JSONBody[requests.NewMessages], wait: FromQuery[bool] = False
) -> views.Receipt:
    """Store messages, all or none. With `wait`, reply once the local detector has read them."""
    intake.require_room(memory)
    receipt, conversations = intake.add(memory, data.messages)
    if wait:
        reading.catch_up(memory, conversations)
    return receipt


@route("GET", "/messages", needs="read")
def list_messages(
    memory: NamedDependency[Scope], paging: NamedDependency[requests.Paging], conversation: FromQuery[str]
) -> views.Page[views.Message]:
    """A conversation's messages, in order."""
    return browse.messages(memory, conversation, paging)


@route("POST", "/flush", needs="write")
def flush(memory: NamedDependency[Scope]) -> views.Reread:
    """Read all that waits now. With Claude on, that is without waiting for conversations to go quiet."""
    return work.flush(memory)


@route("GET", "/reread", needs="read")
def estimate_reread(memory: NamedDependency[Scope]) -> views.Estimate:
    """What a reread would send to Claude."""
    return rereading.estimate(memory)


@route("POST", "/reread", needs="admin")
def reread(memory: NamedDependency[Scope], data: JSONBody[requests.RereadRequest | None] = None) -> views.Reread:
    """Have Claude read what only the local detector has. Corrections stay."""
    return work.reread(memory, data.conversations if data else None)


@route("GET", "/usage", needs="read")
def show_usage(memory: NamedDependency[Scope]) -> views.Usage:
    """Tokens spent by day, what waits for Claude, and why."""
    return spending.usage(memory)


@route("GET", "/threads", needs="read")
def list_threads(
    memory: NamedDependency[Scope], paging: NamedDependency[requests.Paging], status: FromQuery[str | None] = None
) -> views.Page[views.Thread]:
    """Threads by recent activity, candidates too."""
    return browse.threads(memory, parse(requests.ThreadFilter, {**vars(paging), "status": status}))


@route("POST", "/threads", needs="write", status=201)
def open_thread(memory: NamedDependency[Scope], data: JSONBody[requests.NewThread]) -> views.Thread:
    """Open a thread, or give the one that has this title."""
    return arranging.open_thread(memory, data)


@route("GET", "/threads/{thread:str}", needs="read")
def show_thread(
    memory: NamedDependency[Scope], thread: FromPath[str], as_of: FromQuery[str | None] = None
) -> views.Timeline:
    """A thread with its events, summaries, and what stands ruled out."""
    return browse.timeline(memory, thread, parse(requests.AsOf, {"as_of": as_of}).as_of)


@route("PATCH", "/threads/{thread:str}", needs="review")
def edit_thread(
    memory: NamedDependency[Scope], thread: FromPath[str], data: JSONBody[requests.ThreadEdit]
) -> views.Thread:
    """Rename, close or reopen a thread."""
    return arranging.edit_thread(memory, thread, data)


@route("POST", "/threads/{thread:str}/merge", needs="review")
def merge_thread(memory: NamedDependency[Scope], thread: FromPath[str], data: JSONBody[requests.Merge]) -> views.Thread:
    """Move all of a thread's events into another."""
    return arranging.merge(memory, thread, data)


@route("POST", "/threads/{thread:str}/split", needs="review")
def split_thread(memory: NamedDependency[Scope], thread: FromPath[str], data: JSONBody[requests.Split]) -> views.Thread:
    """Move some of a thread's events to a new one."""
    return arranging.split(memory, thread, data)


@route("GET", "/events", needs="read")
def list_events(
    memory: NamedDependency[Scope],
    paging: NamedDependency[requests.Paging],
    thread: FromQuery[str | None] = None,
    as_of: FromQuery[str | None] = None,
    kind: FromQuery[str | None] = None,
    author: FromQuery[str | None] = None,
    status: FromQuery[str | None] = None,
) -> views.Page[views.Event]:
    """Events, oldest first, superseded ones too. Retracted ones only with `status=retracted`."""
    filters = {"thread": thread, "as_of": as_of, "kind": kind, "author": author, "status": status}
    return browse.events(memory, parse(requests.EventFilter, vars(paging) | filters))


@route("POST", "/events", needs="write", status=201)
def record_event(memory: NamedDependency[Scope], data: JSONBody[requests.NewEvent]) -> views.Event:
    """Record an event. Only `statement` is required."""
    return editing.record(memory, data)


@route("GET", "/events/{event:str}", needs="read")
def show_event(memory: NamedDependency[Scope], event: FromPath[str]) -> views.Event:
    """One event."""
    return browse.event(memory, event)


@route("PATCH", "/events/{event:str}", needs="write")
def edit_event(memory: NamedDependency[Scope], event: FromPath[str], data: JSONBody[requests.EventEdit]) -> views.Event:
    """Change the given fields, if the event is still at `version`."""
    return editing.edit(memory, event, data)


@route("POST", "/recall", needs="read")
def recall_events(memory: NamedDependency[Scope], data: JSONBody[requests.Question]) -> views.Recall:
    """What bears on a question or a prompt, best first, and the text to give a model."""
    return recall.recall(memory, data)


@route("GET", "/index", needs="read")
def show_index(
    memory: NamedDependency[Scope],
    max_chars: Annotated[int, QueryParameter(ge=0, le=limits.CONTEXT_CHARS)] = limits.USUAL_CONTEXT_CHARS,
) -> views.Index:
    """The threads and what holds in each, as text for the start of a model's conversation."""
    return recall.index(memory, max_chars)


@route("POST", "/check", needs="read")
def check_text(memory: NamedDependency[Scope], data: JSONBody[requests.Proposal]) -> views.Check:
    """Whether a proposal or a draft reply puts forward something that stands ruled out."""
    return check.check(memory, data)


@route("GET", "/events/{event:str}/chain", needs="read")
def show_chain(memory: NamedDependency[Scope], event: FromPath[str]) -> views.Page[views.Event]:
    """How we got here: the decisions that superseded one another around this one, oldest first."""
    return views.Page(items=tracing.chain(memory, event), next=None)


@route("GET", "/events/{event:str}/dependents", needs="read")
def list_dependents(memory: NamedDependency[Scope], event: FromPath[str]) -> views.Page[views.Event]:
    """What rests on this decision, if it falls."""
    return views.Page(items=tracing.dependents(memory, event), next=None)


@route("GET", "/objections", needs="read")
def list_objections(memory: NamedDependency[Scope], option: FromQuery[str]) -> views.Page[views.Objection]:
    """Everything that was ever said against an option, in any thread, oldest first."""
    return views.Page(items=tracing.objections(memory, option), next=None)


@route("GET", "/graph", needs="read")
def show_graph(memory: NamedDependency[Scope], thread: FromQuery[str | None] = None) -> views.Graph:
    """The graph of a thread, or of the whole space, as node-link JSON and as Mermaid."""
    return tracing.exported(memory, thread)


@route("POST", "/dreams", needs="review")
def run_dream(memory: NamedDependency[Scope], data: JSONBody[requests.DreamRequest | None] = None) -> views.DreamReport:
    """Run the nightly pass now."""
    return dream.dream(memory, data or requests.DreamRequest())


@route("GET", "/dreams", needs="read")
def list_dreams(
    memory: NamedDependency[Scope], paging: NamedDependency[requests.Paging]
) -> views.Page[views.DreamReport]:
    """Dreams' reports, newest first."""
    return dream.reports(memory, paging)


@route("GET", "/suggestions", needs="read")
def list_suggestions(
    memory: NamedDependency[Scope], paging: NamedDependency[requests.Paging], status: FromQuery[str | None] = None
) -> views.Page[views.Suggestion]:
    """What dreams have suggested: the pending ones first, by rank."""
    return review.suggestions(memory, parse(requests.SuggestionFilter, {**vars(paging), "status": status}))


@route("POST", "/suggestions/accept", needs="review")
def accept_suggestions(
    memory: NamedDependency[Scope], data: JSONBody[requests.Numbers]
) -> views.Page[views.Suggestion]:
    """Accept suggestions, each as one change. 409 for one whose events have moved on."""
    return views.Page(items=review.accept(memory, data.numbers), next=None)


@route("POST", "/suggestions/decline", needs="review")
def decline_suggestions(
    memory: NamedDependency[Scope], data: JSONBody[requests.Numbers]
) -> views.Page[views.Suggestion]:
    """Decline suggestions. They do not return."""
    return views.Page(items=review.decline(memory, data.numbers), next=None)


@route("GET", "/preferences", needs="read")
def show_preferences(memory: NamedDependency[Scope]) -> views.Preferences:
    """What this space asks of the dream."""
    return preferences.of(memory.ledger())


@route("PATCH", "/preferences", needs="admin")
def edit_preferences(memory: NamedDependency[Scope], data: JSONBody[requests.PreferencesEdit]) -> views.Preferences:
    """Change the given preferences, if they are still at `version`."""
    return preferences.edit(memory, data)


@route("POST", "/end-task", needs="write")
def end_task(memory: NamedDependency[Scope]) -> views.Preferences:
    """Say that a task has ended. If the space prefers `dream_after_task`, a dream follows."""
    return schedule.end_task(memory)


@route("GET", "/changes", needs="read")
def list_changes(
    memory: NamedDependency[Scope], paging: NamedDependency[requests.Paging], batch: FromQuery[str | None] = None
) -> views.Page[views.Change]:
    """The history, newest first."""
    return history.changes(memory, parse(requests.ChangeFilter, {**vars(paging), "batch": batch}))


@route("POST", "/changes/{change:str}/revert", needs="review")
def revert_change(
    request: Request[Any, Any, Any],
    memory: NamedDependency[Scope],
    change: FromPath[str],
    wait: FromQuery[bool] = False,
) -> views.Reverted:
    """Revert a change, or a whole batch such as an import or a dream."""
    reverted = history.revert(memory, change, as_admin=caller_of(request.scope).may("admin", memory.space))
    if wait:
        reading.catch_up_if_possible(memory)
    return reverted


@route("POST", "/forget", needs="admin")
def forget_something(
    memory: NamedDependency[Scope], data: JSONBody[requests.Forget], wait: FromQuery[bool] = False
) -> views.Forgotten:
    """Destroy a person, conversation, message or thread, or the whole space. This cannot be reverted."""
    forgotten = forget.forget(memory, data)
    if wait:
        reading.catch_up_if_possible(memory)
    return forgotten


@route("POST", "/readmit", needs="admin")
def readmit_person(memory: NamedDependency[Scope], data: JSONBody[requests.Readmit]) -> views.Change:
    """Stop masking a forgotten person's name and dropping their new messages. Nothing comes back."""
    return forget.readmit(memory, data)
