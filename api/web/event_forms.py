"""Adding and correcting events."""

import json
from datetime import datetime, time, timedelta, timezone
from typing import Any

from litestar import Response
from litestar.datastructures import FormMultiDict
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery

from whythread.api.web.rendering import WebRequest, go_to, space_url, zone_of
from whythread.api.web.routing import accepts, shows, space_page
from whythread.threads import browse, editing, history, requests, standing, views
from whythread.threads.errors import Conflict, InvalidInput, NotFound
from whythread.threads.requests import parse
from whythread.threads.scope import Scope

# What a form holds: text as it was typed, and the ids of the superseded events.
Typed = dict[str, Any]

_TEXTS = (
    "kind",
    "statement",
    "choice",
    "rationale",
    "rejected",
    "revisit_if",
    "failed",
    "author",
    "day",
    "thread",
    "topic",
)
_VERDICTS: dict[str, dict[str, Any]] = {"retract": {"status": "retracted"}, "confirm": {"confirmed": True}}


@shows("/spaces/{space:str}/new-event", needs="write")
def new_event(request: WebRequest, memory: NamedDependency[Scope], thread: FromQuery[str] = "") -> Response[str]:
    today = datetime.now(zone_of(request)).date().isoformat()
    return _form_page(
        request,
        memory,
        dict.fromkeys(_TEXTS, "") | {"kind": "decision", "day": today, "thread": thread, "supersedes": []},
    )


@accepts("/spaces/{space:str}/new-event", needs="write")
def add_event(
    request: WebRequest, memory: NamedDependency[Scope], form: NamedDependency[FormMultiDict]
) -> Response[str]:
    typed = _typed(form)
    try:
        event = editing.record(
            memory, parse(requests.NewEvent, _fields(request, {name: one for name, one in typed.items() if one}))
        )
    except (InvalidInput, NotFound) as error:
        return _form_page(request, memory, typed, error=str(error), status=400)
    return _show(memory, event.thread, event.id)


@shows("/spaces/{space:str}/events/{event:str}/edit", needs="write")
def edit_event(request: WebRequest, memory: NamedDependency[Scope], event: FromPath[str]) -> Response[str]:
    found = browse.event(memory, event)
    return _form_page(request, memory, _as_typed(request, found), found)


@accepts("/spaces/{space:str}/events/{event:str}/edit", needs="write")
def save_event(
    request: WebRequest, memory: NamedDependency[Scope], event: FromPath[str], form: NamedDependency[FormMultiDict]
) -> Response[str]:
    """Only what the person changed is sent, so that after a lost race the other's remaining edits are kept."""
    was = _as_read(form)
    changed = {name: value for name, value in _typed(form).items() if value != was.get(name)}
    try:
        saved = editing.edit(
            memory, event, parse(requests.EventEdit, {"version": form.get("version"), **_fields(request, changed)})
        )
    except Conflict:
        now = browse.event(memory, event)
        theirs = _as_typed(request, now)
        clashes = {name: theirs[name] for name in _TEXTS if theirs[name] != was.get(name)}
        return _form_page(request, memory, theirs | changed, now, lost_race=clashes, status=409)
    except (InvalidInput, NotFound) as error:
        as_read = {"version": form.get("version"), "was": was}
        return _form_page(
            request, memory, _typed(form), browse.event(memory, event), error=str(error), status=400, **as_read
        )
    return _show(memory, saved.thread, saved.id)


@accepts("/spaces/{space:str}/events/{event:str}/verdict", needs="write")
def judge_event(
    memory: NamedDependency[Scope], event: FromPath[str], form: NamedDependency[FormMultiDict]
) -> Response[str]:
    verdict, _, version = str(form.get("verdict", "")).partition(" ")
    saved = editing.edit(memory, event, parse(requests.EventEdit, {"version": version, **_VERDICTS.get(verdict, {})}))
    return _show(
        memory, saved.thread, None if saved.status == "retracted" else saved.id, history.last_about(memory, saved.id)
    )


def _show(memory: Scope, thread: str, event: str | None, change: str | None = None) -> Response[str]:
    return go_to(
        f"{space_url(memory.space)}/threads/{thread}", event or "", unfold=event, changed=None if event else change
    )


def _form_page(
    request: WebRequest,
    memory: Scope,
    typed: Typed,
    event: views.Event | None = None,
    *,
    status: int = 200,
    **more: Any,
) -> Response[str]:
    threads = [thread for thread, _ in browse.overview(memory)]
    own = next((thread for thread in threads if thread.id == typed["thread"]), None)
    rivals = [
        other
        for other in (browse.timeline(memory, own.id).events if own else ())
        if other.kind in standing.SETTLING and (other.status == "active" or other.id in typed["supersedes"])
        if not event or other.id != event.id
    ]
    elsewhere = [
        browse.event(memory, id_) for id_ in (event.supersedes if event else ()) if all(id_ != r.id for r in rivals)
    ]
    context = {
        "error": None,
        "lost_race": None,
        "version": event and event.version,
        "was": event and _as_typed(request, event),
    }
    return space_page(
        request,
        memory,
        "event_form.html",
        status=status,
        typed=typed,
        event=event,
        threads=threads,
        thread=own,
        rivals=rivals + elsewhere,
        **context | more,
    )


def _typed(form: FormMultiDict) -> Typed:
    texts = {name: str(form.get(name, "")).replace("\r\n", "\n").strip() for name in _TEXTS}
    return texts | {"supersedes": sorted(map(str, form.getall("supersedes", [])))}


def _as_read(form: FormMultiDict) -> Typed:
    try:
        return dict(json.loads(form.get("was", "")))
    except (ValueError, TypeError):
        raise InvalidInput("the form is incomplete; reload it") from None


def _as_typed(request: WebRequest, event: views.Event) -> Typed:
    rejected = (
        ": ".join(" ".join(part.split()) for part in (one.option, one.reason) if part) for one in event.rejected
    )
    return {name: getattr(event, name, None) or "" for name in _TEXTS} | {
        "rejected": "\n".join(rejected),
        "failed": {None: "", True: "yes", False: "no"}[event.failed],
        "day": "" if event.undated else event.happened_at.astimezone(zone_of(request)).date().isoformat(),
        "supersedes": sorted(event.supersedes),
    }


def _fields(request: WebRequest, typed: Typed) -> dict[str, Any]:
    fields = {name: None if value == "" else value for name, value in typed.items()}
    if "rejected" in typed:
        fields["rejected"] = [requests.option_from(line) for line in typed["rejected"].splitlines() if line.strip()]
    if fields.get("topic"):
        fields.pop("thread", None)
    if day := fields.pop("day", None):
        now = datetime.now(zone_of(request)).astimezone(zone_of(request))
        fields["happened_at"] = (
            now
            if day == now.date().isoformat()
            else f"{day}T{time(12, tzinfo=timezone(now.utcoffset() or timedelta()))}"
        )
    return fields
