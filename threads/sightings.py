"""Keeps the events that rest on some messages in step with what a detector now finds there."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence

from whythread.detectors import dates
from whythread.detectors.findings import Finding
from whythread.storage.records import EventRecord, Evidence, MessageRecord, SightingRecord
from whythread.storage.transaction import Transaction
from whythread.threads.digests import digest
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.placing import Found, place
from whythread.threads.scope import Scope


def bind(findings: Iterable[Finding], messages: Sequence[MessageRecord], detector: str) -> list[Found]:
    """Tie each finding to the messages that its turns stand for."""
    bound: list[Found] = []
    seen: Counter[int] = Counter()
    for exact in findings:
        # Each later message moves the chances a little. Rounded, they make a new reading only when they matter.
        finding = dataclasses.replace(exact, confidence=round(exact.confidence, 1), replaces=round(exact.replaces, 1))
        message = messages[finding.turn]
        evidence = tuple(
            Evidence(conversation=cited.conversation, message=cited.id, speaker=cited.speaker, quote=quote.text)
            for quote in finding.quotes
            for cited in [messages[quote.turn]]
        )
        seen[finding.turn] += 1
        sighting = SightingRecord(
            id=digest(message.conversation, message.id, seen[finding.turn]),
            event="",
            role="origin",
            conversation=message.conversation,
            message=message.id,
            at=message.time,
            detector=detector,
            digest=digest(dataclasses.replace(finding, quotes=()), evidence, message.time, message.undated),
            evidence=evidence,
        )
        happened_at = message.time if message.undated else dates.resolve(finding.dated_by, message.time)
        bound.append(Found(finding, sighting, happened_at, message.undated))
    return bound


def reconcile(scope: Scope, draft: Draft, messages: Sequence[MessageRecord], found: Sequence[Found]) -> None:
    """From the first finding that differs on, take the old ones back and place the new, as a first reading would.

    An event keeps its id through this, and one that a person has corrected or removed stays as they left it.
    """
    stored = {s.id: s for m in messages for s in draft.sightings_at(m.conversation, m.id) if s.role != "mention"}
    waiting = _lined_up(found, [sighting for sighting in stored.values() if is_judged(draft, sighting)])
    while waiting and (old := stored.get(waiting[0].sighting.id)) and old.digest == waiting[0].sighting.digest:
        del stored[waiting.pop(0).sighting.id]
    withdrawn = {id_: withdraw(draft, sighting) for id_, sighting in stored.items() if not is_judged(draft, sighting)}
    for one in waiting:
        if one.sighting.id not in stored or one.sighting.id in withdrawn:
            place(scope, draft, one, withdrawn.get(one.sighting.id))


def _lined_up(found: Sequence[Found], judged: Sequence[SightingRecord]) -> list[Found]:
    """Ids go by order within a message. If an edit has shifted that, a judged one goes back to the same words."""
    ids = [one.sighting.id for one in found]
    for old in judged:
        quotes = {
            n: one.sighting.evidence[0].quote for n, one in enumerate(found) if one.sighting.message == old.message
        }
        same = [n for n, quote in quotes.items() if quote == old.evidence[0].quote]
        if len(same) == 1 and old.id in ids:
            taken = ids.index(old.id)
            ids[taken], ids[same[0]] = ids[same[0]], old.id
    return [dataclasses.replace(one, sighting=one.sighting.but(id=id_)) for one, id_ in zip(found, ids, strict=True)]


def withdraw(draft: Draft, sighting: SightingRecord) -> EventRecord | None:
    """Take a sighting back, and give the event that went with it."""
    draft.remove(sighting)
    event = draft.events.get(sighting.event)
    if sighting.role != "origin" or not event or event.corrected:
        return None
    draft.remove(event)
    return event


def drop_orphans(transaction: Transaction, draft: Draft) -> list[int]:
    """When an event goes, its retellings lose their home. Gives their messages, which have to be read again."""
    gone = [after.id for _, after in draft.differences(EventRecord) if after.removed]
    orphans = [sighting for event in gone for sighting in draft.sightings_of(event) if sighting.role != "origin"]
    for sighting in orphans:
        draft.remove(sighting)
    retold = (transaction.messages.by_id(s.conversation, [s.message]) for s in orphans if s.role == "retelling")
    return [message.number for found in retold for message in found.values() if not message.removed]


def read_again(scope: Scope, transaction: Transaction, numbers: Sequence[int]) -> None:
    transaction.messages.mark(numbers, pending=True)
    read = [number for number, message in transaction.messages.by_number(numbers).items() if message.claude == "read"]
    transaction.messages.mark(read, claude="due" if scope.core.settings.with_claude else None)


def is_judged(ledger: Ledger, sighting: SightingRecord) -> bool:
    """Whether a person has corrected, or removed, the event that came of it."""
    event = ledger.events.get(sighting.event)
    return sighting.role == "origin" and (event is None or event.corrected)
