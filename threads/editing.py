"""Recording and correcting events by hand."""

import contextlib
from datetime import UTC, datetime
from typing import Any

from whythread.detectors.findings import Turn
from whythread.storage.records import Entity, EventRecord, Evidence, RejectedOption, ThreadRecord
from whythread.threads import graph, lookup, placing, views
from whythread.threads.errors import Conflict, InvalidInput, NotFound, Unavailable
from whythread.threads.gists import fields_of, gist_of
from whythread.threads.ledger import LINKS, Draft, Ledger, new_id
from whythread.threads.present import event_view
from whythread.threads.requests import EventEdit, EventFields, NewEvent
from whythread.threads.scope import Scope

_TOLD = ("kind", "statement", "choice", "rationale", "rejected", "revisit_if", "aliases", "failed", "author", *LINKS)


def record(scope: Scope, new: NewEvent) -> views.Event:
    """With neither topic nor thread, the event joins the thread that it fits, or starts one."""
    new, now = scope.masked(new), datetime.now(UTC)
    fields = (_inferred(scope, new.statement) if new.infer else {}) | _given(new)
    event = EventRecord(
        **{"kind": new.kind, "happened_at": now, **fields},
        id=new_id("e"),
        thread="",
        recorded_at=now,
        evidence=_cited(scope, new),
        origin="recorded",
        corrected=True,
    )
    fitting = None if new.topic or new.thread else _fitting_thread(scope, event)
    with scope.editing("record an event") as draft:
        named = named_thread(draft, new)
        twin = _twin(draft, event, named, dated=new.happened_at is not None)
        if twin is None:
            thread = named or (fitting if fitting in draft.threads else placing.new_thread(draft, event.statement))
            event = put_linked(draft, event.but(thread=thread))
    return event_view(draft, twin or event)


def edit(scope: Scope, id_: str, wanted: EventEdit) -> views.Event:
    wanted = scope.masked(wanted)
    with scope.editing(_edit_action(wanted)) as draft:
        event = lookup.find_event(draft, id_)
        require_version(event, wanted.version)
        fields = _given(wanted)
        if "rejected" in fields:
            # An event is shown without its options' other names, so an editor has none to send back.
            known = {one.option: one.aliases for one in event.rejected}
            fields["rejected"] = tuple(
                one.model_copy(update={"aliases": one.aliases or known.get(one.option, ())})
                for one in fields["rejected"]
            )
        if thread := named_thread(draft, wanted):
            fields["thread"] = thread
        if wanted.status:
            fields["retracted"] = wanted.status == "retracted"
        if wanted.confirmed or fields.keys() - {"thread", "retracted"}:
            fields["confirmed"] = True  # A person who troubles to correct a finding takes it for real.
        if event.but(**fields) != event:
            event = put_linked(draft, event.but(**fields, corrected=True))
    return event_view(draft, event)


def require_version(entity: Entity, version: int) -> None:
    if entity.version != version:
        raise Conflict(
            f"{entity.entity} {entity.id} is at version {entity.version}, not {version}; read it again first"
        )


def named_thread(draft: Draft, fields: EventFields) -> str | None:
    if fields.thread:
        return lookup.current(draft, lookup.find_thread(draft, fields.thread)).id
    return thread_titled(draft, fields.topic).id if fields.topic else None


def thread_titled(draft: Draft, title: str) -> ThreadRecord:
    """To name a topic is to open its thread."""
    found = next(iter(lookup.titled(draft, title)), None)
    thread = found or ThreadRecord(id=new_id("t"), title=title, created_at=datetime.now(UTC))
    return draft.put(thread.but(named=True, state=thread.state or "open"))


def put_linked(draft: Draft, event: EventRecord) -> EventRecord:
    """Put an event whose new links all lead to events, and close no cycle."""
    before = draft.events.get(event.id)
    event = draft.put(event)
    for link in LINKS:
        for target in set(getattr(event, link)) - set(getattr(before, link, ())):
            if not draft.live([target]):
                raise NotFound(f"{link}: there is no event {target!r}")
            if target == event.id or (link != "relates_to" and graph.leads_to(draft, target, event.id)):
                raise InvalidInput(
                    f"{link}: a link to {target} would form a cycle, as that event leads back to this one"
                )
    return event


def _given(request: NewEvent | EventEdit) -> dict[str, Any]:
    fields = {name: getattr(request, name) for name in _TOLD if name in request.model_fields_set}
    if fields.get("statement", "") is None:
        raise InvalidInput("statement: an event cannot be without one")
    if "rejected" in fields:
        fields["rejected"] = [RejectedOption(**option.model_dump()) for option in request.rejected]
    if request.happened_at:
        fields |= {"happened_at": request.happened_at, "undated": False}
    return {name: tuple(dict.fromkeys(value)) if isinstance(value, list) else value for name, value in fields.items()}


def _inferred(scope: Scope, statement: str) -> dict[str, Any]:
    with contextlib.suppress(Unavailable):  # Without the encoder the statement is still kept, as it is.
        if finding := scope.models.detector.read_as_settled(Turn("", "user", statement)):
            return fields_of(finding.gist)
    return {}


def _cited(scope: Scope, new: NewEvent) -> tuple[Evidence, ...]:
    found = []
    with scope.reading() as transaction:
        for place, cited in enumerate(new.evidence):
            message = transaction.messages.by_id(cited.conversation, [cited.message]).get(cited.message)
            if message and cited.quote not in message.text:
                raise InvalidInput(f"evidence[{place}].quote: these words are not in message {cited.message!r}")
            speaker = message.speaker if message else cited.speaker or new.author or scope.who
            found.append(Evidence(**vars(cited) | {"speaker": speaker}))
    return tuple(found)


def _fitting_thread(scope: Scope, event: EventRecord) -> str | None:
    ledger = scope.ledger()
    if earlier := ledger.live([*event.supersedes, *event.outcome_of]):
        return earlier[0].thread
    if ledger.events:
        with contextlib.suppress(Unavailable):  # Without the encoder the event is still kept, on a thread of its own.
            return placing.neighbourhood(scope, ledger, gist_of(event)).thread
    return None


def _twin(ledger: Ledger, event: EventRecord, thread: str | None, *, dated: bool) -> EventRecord | None:
    """The same event, sent before. One that gives no time is the same as a like one of today that still stands."""
    for other in ledger.all_events_of(thread) if thread else ledger.events.values():
        if other.statement == event.statement and all(getattr(other, n) == getattr(event, n) for n in _TOLD):
            today = other.happened_at.date() == event.happened_at.date() and not ledger.linking_to(
                other.id, "supersedes"
            )
            if not other.retracted and (other.happened_at == event.happened_at if dated else today):
                return other
    return None


def _edit_action(wanted: EventEdit) -> str:
    verbs = {"status": "retract" if wanted.status == "retracted" else "restore", "confirmed": "confirm"}
    verbs |= dict.fromkeys(("thread", "topic"), "move")
    given = wanted.model_fields_set - {"version"}
    return f"{verbs.get(given.pop(), 'edit') if len(given) == 1 else 'edit'} an event"
