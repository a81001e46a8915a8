"""Turns a request to forget into the messages, threads and names that have to go."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from whythread.storage.records import EventRecord, Evidence, MessageRecord, SightingRecord, SuggestionRecord
from whythread.storage.transaction import Transaction
from whythread.threads import lookup
from whythread.threads.errors import NotFound
from whythread.threads.forgetting.people import Person, Speaker
from whythread.threads.forgetting.tombstones import Tombstones
from whythread.threads.ledger import Ledger
from whythread.threads.requests import Forget

# A message's conversation and id.
Place = tuple[str, str]
Quoting = EventRecord | SightingRecord | SuggestionRecord


@dataclass(frozen=True)
class Target:
    """`tombstones` already know the `person`, by the `digests` that have yet to be stored."""

    what: str
    tombstones: Tombstones
    messages: dict[Place, MessageRecord]
    threads: frozenset[str] = frozenset()
    conversation: str | None = None
    person: Person | None = None
    digests: frozenset[str] = frozenset()
    names: frozenset[str] = field(default_factory=frozenset)

    def covers(self, conversation: str | None, message: str | None, speaker: str | None = None) -> bool:
        is_in_it = self.conversation is not None and conversation == self.conversation
        return is_in_it or (conversation, message) in self.messages or speaker in self.names

    def covers_quote(self, cited: Evidence) -> bool:
        return self.covers(cited.conversation, cited.message, cited.speaker)


def requested(transaction: Transaction, ledger: Ledger, request: Forget) -> Target:
    if request.person:
        again, (speakers, _) = Tombstones.of(transaction).is_forgotten(request.person), _speakers(transaction, ledger)
        return _person(transaction, Person.named([request.person, *request.aliases], speakers, again=again))
    if request.thread:
        return _thread(transaction, ledger, lookup.current(ledger, lookup.find_thread(ledger, request.thread)).id)
    tombstones = _tombstones(transaction)
    request = tombstones.masked(request)
    found = _messages(transaction, lambda m: m.conversation == request.conversation and request.message in (None, m.id))
    if not found:
        within = f"message {request.message!r} in " if request.message else ""
        raise NotFound(f"there is no {within}conversation {request.conversation!r}")
    if request.message:
        return Target("a message", tombstones, found)
    return Target("a conversation", tombstones, found, conversation=request.conversation)


def member(transaction: Transaction, ledger: Ledger, id_: str, names: Iterable[str]) -> Target:
    return _person(transaction, Person.member(id_, list(names), *_speakers(transaction, ledger)))


def unquoted(transaction: Transaction, ledger: Ledger, before: datetime) -> Target:
    """Old messages on which nothing rests, and that no reader has still to get to."""
    sightings, suggestions = ledger.all(SightingRecord).values(), ledger.all(SuggestionRecord).values()
    quoting: Iterable[Quoting] = (
        *ledger.events.values(),
        *sightings,
        *suggestions,
    )
    kept = {(cited.conversation, cited.message) for one in quoting for cited in one.evidence}
    kept |= {(sighting.conversation, sighting.message) for sighting in sightings}

    def has_expired(message: MessageRecord) -> bool:
        is_read = not (message.pending or message.fault) and message.claude in (None, "read", "failed")
        return message.time < before and is_read and (message.conversation, message.id) not in kept

    return Target("old messages", _tombstones(transaction), _messages(transaction, has_expired))


def _person(transaction: Transaction, person: Person) -> Target:
    """Where nobody else spoke, the assistant's replies go too: they repeat what it was told."""
    known = _tombstones(transaction)
    digests = frozenset(known.digest(*fact) for fact in person.facts())
    theirs, shared = set(), set()
    for message in transaction.erasure.every(MessageRecord):
        if (message.speaker, message.person) in person.speakers:
            theirs.add(message.conversation)
        elif message.role == "user":
            shared.add(message.conversation)
    alone = theirs - shared
    found = _messages(transaction, lambda m: m.conversation in alone or (m.speaker, m.person) in person.speakers)
    tombstones = Tombstones(known.salt, known.of_people | digests)
    return Target("a person", tombstones, found, person=person, digests=digests, names=frozenset(person.own_names))


def _thread(transaction: Transaction, ledger: Ledger, thread: str) -> Target:
    """With the messages that it quotes or was seen in, which would otherwise be recalled, and found again."""
    events = ledger.all_events_of(thread)
    sightings = [sighting for event in events for sighting in ledger.sightings_of(event.id)]
    quoting: Iterable[Quoting] = (*events, *sightings)
    places = {(cited.conversation, cited.message) for one in quoting for cited in one.evidence}
    places |= {(sighting.conversation, sighting.message) for sighting in sightings}
    merged = frozenset(one.id for one in ledger.threads.values() if lookup.current(ledger, one).id == thread)
    found = _messages(transaction, lambda message: (message.conversation, message.id) in places)
    return Target("a thread", _tombstones(transaction), found, threads=merged)


def _speakers(transaction: Transaction, ledger: Ledger) -> tuple[set[Speaker], set[str]]:
    """All of them, and those who are known only as the authors of recorded events."""
    speakers = {(name, id_) for name, id_, _ in transaction.erasure.speakers()}
    authors = {event.author for event in ledger.events.values() if event.author} - {name for name, _ in speakers}
    return speakers | {(author, None) for author in authors}, authors


def _messages(transaction: Transaction, goes: Callable[[MessageRecord], bool]) -> dict[Place, MessageRecord]:
    """Without their words, which could fill the memory."""
    found = filter(goes, transaction.erasure.every(MessageRecord))
    return {(message.conversation, message.id): message.but(text="", tool_calls=()) for message in found}


def _tombstones(transaction: Transaction) -> Tombstones:
    return Tombstones.of(transaction) if transaction.space.salt else Tombstones(secrets.token_hex(16))
