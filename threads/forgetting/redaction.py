"""What is left of each of a space's records, now and as the history has them, once a target is forgotten."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from whythread.storage.queries import revive
from whythread.storage.records import (
    ENTITIES,
    ChangeRecord,
    DreamRecord,
    Entity,
    Entry,
    EventRecord,
    SightingRecord,
    SuggestionRecord,
    SummaryRecord,
    ThreadRecord,
)
from whythread.storage.transaction import Transaction
from whythread.threads import documents, upkeep
from whythread.threads.forgetting import events
from whythread.threads.forgetting.targets import Target
from whythread.threads.forgetting.tombstones import MASK
from whythread.threads.ledger import LINKS, Ledger
from whythread.threads.scope import snapshot


class Redaction:
    """It first looks at every event in every state that it has had, since the rest is derived from those."""

    def __init__(self, transaction: Transaction, ledger: Ledger, target: Target) -> None:
        self._ledger, self._target, self._masked = ledger, target, target.tombstones.masked
        self._machines = {name for name, _, role in transaction.erasure.speakers() if role != "user"}
        self._numbers = {str(message.number) for message in target.messages.values()}
        # The events that go; those and the ones that lose words; and the threads that any of them was ever on.
        self.destroyed: set[str] = set()
        self._touched: set[str] = set()
        self._touched_threads = set(target.threads)
        # For an event that stays, the texts that were merged into it from one that goes.
        self._copied: dict[str, set[str]] = {}
        stored = list(transaction.erasure.every(EventRecord))
        for event in stored:
            if self._examine(event) is None:
                self.destroyed.add(event.id)
                for kept in _merged_into(transaction, event):
                    self._copied.setdefault(kept.id, set()).update(events.texts_of(event) - events.texts_of(kept))
        self.destroyed.update(note.id for note in self._repeating_notes(stored))
        # A thread stays if an event that stays was ever on it, since a revert may put that back.
        lived_on = {one.thread for one in itertools.chain(stored, _past_events(transaction)) if self._examine(one)}
        self._destroyed_threads = target.threads | (self._touched_threads - lived_on)

    def entity(self, entity: Entity) -> Entity | None:
        left: Entity | None = entity
        match entity:
            case EventRecord():
                left = self._event(entity)
            case ThreadRecord():
                left = self._thread(entity)
            case SightingRecord() if entity.event in self.destroyed or self._target.covers(
                entity.conversation, entity.message
            ):
                left = None
            case SightingRecord():
                left = entity.but(evidence=tuple(c for c in entity.evidence if not self._target.covers_quote(c)))
            case SummaryRecord() if entity.thread in self._touched_threads:
                # Its row stays, empty, so that the next dream knows to write it again.
                left = None if entity.thread in self._destroyed_threads else entity.but(text="", removed=True)
            case SuggestionRecord() if self.is_drawn_on_by(entity):
                left = None
        return self._masked(left)

    def change(self, change: ChangeRecord) -> ChangeRecord | None:
        entries = tuple(filter(None, map(self._entry, change.entries)))
        return self._masked(change.but(entries=())).but(entries=entries) if entries or not change.entries else None

    def dream(self, dream: DreamRecord) -> DreamRecord:
        """A follow-up repeats the words of a suggestion, and says nothing of where they came from."""
        kept = [one for one in dream.report["suggestions"] if not self.is_drawn_on_by(one)]
        stored = self._ledger.all(SuggestionRecord).values()
        safe = {one.number for one in stored if dream.report["follow_ups"] and not self.is_drawn_on_by(one)}
        follow_ups = [one for one in dream.report["follow_ups"] if one["number"] in safe]
        return dream.but(report=self._masked(dream.report | {"suggestions": kept, "follow_ups": follow_ups}))

    def is_drawn_on_by(self, value: Any) -> bool:
        """Whether something derived names a touched event or thread, or quotes a message that goes."""
        match value:
            case str():
                return value in self._touched or value in self._touched_threads
            case BaseModel():
                return self.is_drawn_on_by(vars(value))
            case Mapping() if "quote" in value and self._target.covers(
                value["conversation"], value["message"], value["speaker"]
            ):
                return True
            case Mapping():
                return self.is_drawn_on_by([*value, *value.values()])
            case list() | tuple():
                return any(map(self.is_drawn_on_by, value))
        return False

    def _repeating_notes(self, stored: list[EventRecord]) -> list[EventRecord]:
        """A note on a failing tool quotes nothing, so it is traced through the suggestion that it came of."""
        suggestions = self._ledger.all(SuggestionRecord).values()
        of_tools = {one.text for one in suggestions if one.kind == "failing_tool" and self.is_drawn_on_by(one)}
        return [
            note
            for note in filter(_repeats_another, stored)
            if note.statement in of_tools or not self._touched.isdisjoint(note.relates_to)
        ]

    def _examine(self, event: EventRecord) -> EventRecord | None:
        if (left := self._left_of(event)) is not event:
            self._touched.add(event.id)
            self._touched_threads.add(event.thread)
        return left

    def _left_of(self, event: EventRecord) -> EventRecord | None:
        if event.id in self.destroyed:
            return None
        event = events.less_copied(event, self._copied[event.id]) if event.id in self._copied else event
        return events.left_of(event, self._target, self._ledger, self._machines)

    def _event(self, event: EventRecord) -> EventRecord | None:
        left = self._left_of(event)
        return left and left.but(**{link: tuple(dict.fromkeys(self._linked(left, link))) for link in LINKS})

    def _linked(self, event: EventRecord, link: str) -> Iterator[str]:
        """What superseded an event that goes still supersedes what that one did."""
        for id_ in getattr(event, link):
            if id_ not in self.destroyed:
                yield id_
            elif link == "supersedes" and id_ in self._ledger.events:
                yield from self._linked(self._ledger.events[id_], link)

    def _thread(self, thread: ThreadRecord) -> ThreadRecord | None:
        if thread.id in self._destroyed_threads:
            return None
        if thread.named or thread.id not in self._touched_threads:
            return thread
        left = [event for event in self._events_left_on(thread.id) if not event.retracted]
        return thread.but(title=upkeep.title_for(left) if left else MASK)

    def _events_left_on(self, thread: str) -> list[EventRecord]:
        in_order = sorted(self._ledger.all_events_of(thread), key=lambda event: event.happened_at)
        return list(filter(None, map(self._event, in_order)))

    def _entry(self, entry: Entry) -> Entry | None:
        if entry.kind == "message":
            return None if entry.id in self._numbers else self._masked(entry)
        states = {}
        for side, fields in (("before", entry.before), ("after", entry.after)):
            if fields is not None:
                left = self.entity(revive(ENTITIES[entry.kind], fields))
                if left is None or left.removed:
                    return None
                states[side] = snapshot(left)
        return entry.model_copy(update=states)


def _repeats_another(note: EventRecord) -> bool:
    """A dream's note, or one on a conflict with a file, whose id comes from its text."""
    return note.origin == "dream" or note.id == documents.note_id(note.statement)


def _merged_into(transaction: Transaction, event: EventRecord) -> Iterator[EventRecord]:
    """The event that took in a recorded one, as it was just before."""
    if event.retracted and event.relates_to and not event.evidence:
        for change in transaction.erasure.every(ChangeRecord):
            if any(one.id == event.id and one.after and one.after["retracted"] for one in change.entries):
                yield from (
                    revive(EventRecord, e.before) for e in change.entries if e.id in event.relates_to and e.before
                )


def _past_events(transaction: Transaction) -> Iterator[EventRecord]:
    entries = (entry for change in transaction.erasure.every(ChangeRecord) for entry in change.entries)
    states = (fields for entry in entries if entry.kind == "event" for fields in (entry.before, entry.after))
    return (revive(EventRecord, fields) for fields in states if fields)
