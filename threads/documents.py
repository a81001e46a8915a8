"""Applies events that were written in files, such as ADRs or our own Markdown, as changes to a space."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from whythread.storage.records import EventRecord, Evidence, RejectedOption
from whythread.threads import editing, graph, lookup, standing
from whythread.threads.digests import digest
from whythread.threads.forgetting.tombstones import Tombstones
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.requests import NewEvent
from whythread.threads.scope import Scope

EDITABLE = (
    "statement",
    "kind",
    "choice",
    "rationale",
    "rejected",
    "revisit_if",
    "failed",
    "author",
    "day",
    "supersedes",
    "depends_on",
)


@dataclass(frozen=True)
class WrittenEvent:
    """`base` has a digest of each field as it was when the file was written. Without it, the file's word is final."""

    id: str
    fields: NewEvent
    base: Mapping[str, str] | None = None
    retracted: bool = False
    superseded_by: Sequence[str] = ()
    evidence: Sequence[Evidence] = ()


@dataclass(frozen=True)
class Written:
    """One file. Where it names a `thread`, `base_title` is the digest of the title that that had."""

    name: str
    title: str
    events: Sequence[WrittenEvent]
    thread: str | None = None
    base_title: str | None = None


@dataclass
class Applied:
    added: int = 0
    changed: int = 0
    conflicts: list[str] = field(default_factory=list)


def apply(scope: Scope, documents: Sequence[Written]) -> Applied:
    documents = remembered(scope, documents)
    with scope.editing(f"apply {len(documents)} file{'s' * (len(documents) > 1)}") as draft:
        return apply_to(draft, documents)


def remembered(scope: Scope, documents: Sequence[Written]) -> list[Written]:
    """Less the events that the space has forgotten."""
    with scope.reading() as transaction:
        tombstones = Tombstones.of(transaction)
        buried = tombstones.buried_events(transaction, (one.id for document in documents for one in document.events))
    return [replace(one, events=[event for event in one.events if event.id not in buried]) for one in documents]


def apply_to(draft: Draft, documents: Sequence[Written]) -> Applied:
    """Events first and links after, since a file may point at one that comes later."""
    applied, links = Applied(), list[tuple[str, str, Sequence[str]]]()
    for document in documents:
        _retitle(draft, document, applied)
        for written in document.events:
            changes = _merge(draft, document, written, applied)
            links += [(written.id, link, changes[link]) for link in ("supersedes", "depends_on") if link in changes]
    for id_, link, targets in links:
        _link(draft, id_, link, targets)
    for written in (written for document in documents for written in document.events):
        for later in draft.live(written.superseded_by):
            _link(draft, later.id, "supersedes", [*later.supersedes, written.id])
    return applied


def digests(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: short_digest(fields[name]) for name in EDITABLE}


def note_id(statement: str) -> str:
    return f"e{digest(statement)[:9]}"


def short_digest(value: object) -> str:
    return digest(value)[:6]


def fields_of(ledger: Ledger, event: EventRecord) -> dict[str, Any]:
    """What a file shows of an event."""
    linked = {
        link: sorted(one.id for one in ledger.live(getattr(event, link))) for link in ("supersedes", "depends_on")
    }
    day = None if event.undated else event.happened_at.date()
    return _comparable(vars(event) | linked | {"day": day, "rejected": standing.rejected_by(ledger, event)})


def _comparable(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in EDITABLE} | {
        "rejected": [(one.option, one.reason) for one in fields["rejected"]]
    }


def _merge(draft: Draft, document: Written, written: WrittenEvent, applied: Applied) -> dict[str, Any]:
    """Take the fields that the file has changed. Where the store has changed one too, both texts are kept."""
    new = written.fields
    linked = {"supersedes": sorted(new.supersedes), "depends_on": sorted(new.depends_on)}
    theirs = _comparable(vars(new) | linked | {"day": new.happened_at and new.happened_at.date()})
    event = draft.events.get(written.id)
    if event is None:
        if written.base == digests(theirs) and draft.was_removed(EventRecord, written.id):
            return {}
        applied.added += 1
        draft.put(_changed(_blank(written.id, _thread(draft, document, written), new.statement), theirs, written))
        return theirs
    ours = fields_of(draft.base if written.id in draft.base.events else draft, event)
    base = written.base or digests(ours)
    edited = {
        name: value for name, value in theirs.items() if short_digest(value) != base.get(name) and value != ours[name]
    }
    if written.base is None:
        edited = {
            name: value
            for name, value in edited.items()
            if value and (name != "rejected" or not set(value) <= set(ours[name]))
        }
    for name in [name for name in edited if short_digest(ours[name]) != base.get(name)]:
        told = f"{document.name}: “{ours['statement']}” has as its {name} “{ours[name]}”,"
        told += f" and the file says “{edited.pop(name)}”"
        _keep_as_note(draft, event.thread, told, applied, (event.id,))
    if edited or (written.retracted and not event.retracted):
        applied.changed += 1
        draft.put(_changed(event, edited, written))
    return edited


def _changed(event: EventRecord, fields: Mapping[str, Any], written: WrittenEvent) -> EventRecord:
    plain = {
        name: value for name, value in fields.items() if name not in ("day", "rejected", "supersedes", "depends_on")
    }
    if "rejected" in fields:
        aliases = {one.option: one.aliases for one in event.rejected}
        plain["rejected"] = tuple(
            RejectedOption(option=o, reason=r, aliases=aliases.get(o, ())) for o, r in fields["rejected"]
        )
    if "day" in fields:
        plain |= {"happened_at": written.fields.happened_at or event.happened_at, "undated": fields["day"] is None}
    evidence = tuple(written.evidence) or event.evidence
    return event.but(
        **plain, evidence=evidence, retracted=event.retracted or written.retracted, confirmed=True, corrected=True
    )


def _blank(id_: str, thread: str, statement: str) -> EventRecord:
    now = datetime.now(UTC)
    return EventRecord(
        id=id_,
        thread=thread,
        kind="note",
        statement=statement,
        happened_at=now,
        recorded_at=now,
        origin="recorded",
        corrected=True,
    )


def _thread(draft: Draft, document: Written, written: WrittenEvent) -> str:
    if document.thread in draft.threads:
        return lookup.current(draft, draft.threads[document.thread or ""]).id
    earlier = draft.live(written.fields.supersedes) if document.thread is None else []
    return earlier[0].thread if earlier else editing.thread_titled(draft, document.title).id


def _retitle(draft: Draft, document: Written, applied: Applied) -> None:
    thread = draft.threads.get(document.thread or "")
    if thread and document.title != thread.title and short_digest(document.title) != document.base_title:
        if short_digest(thread.title) == document.base_title:
            applied.changed += 1
            draft.put(thread.but(title=document.title, named=True))
        else:
            told = f"{document.name}: the thread is now titled “{thread.title}”, and the file says “{document.title}”"
            _keep_as_note(draft, lookup.current(draft, thread).id, told, applied)


def _keep_as_note(draft: Draft, thread: str, told: str, applied: Applied, about: tuple[str, ...] = ()) -> None:
    applied.conflicts.append(told)
    if (id_ := note_id(told)) not in draft.events:
        draft.put(_blank(id_, thread, told).but(relates_to=about))


def _link(draft: Draft, id_: str, link: str, targets: Sequence[str]) -> None:
    sound = (one.id for one in draft.live(dict.fromkeys(targets)) if not graph.leads_to(draft, one.id, id_))
    draft.put(draft.events[id_].but(**{link: tuple(sound)}))
