"""Notices when a thread's topic comes up in another conversation, whether or not anything is decided there."""

from collections.abc import Collection, Sequence

from whythread.detectors.local import Remark
from whythread.detectors.meaning import Meaning
from whythread.detectors.prose import segments
from whythread.storage.records import EventRecord, MessageRecord, SightingRecord
from whythread.threads import passages
from whythread.threads.digests import digest
from whythread.threads.ledger import Draft
from whythread.threads.meanings import profiles_of
from whythread.threads.placing import is_from
from whythread.threads.scope import Scope
from whythread.threads.shortlist import by_thread, nearest_events, profiles_by_thread

# Chosen on the held-out corpus files. It is high because every message gets a try, and one is enough.
ABOUT = 0.7
_SMALL_TALK = 0.7
# Looking back holds every message's vector in memory, which a very large import cannot afford.
_LOOK_BACK_AMONG = 100_000
_SHORTLIST, _EARLIER_MESSAGES = 8, 3
# Few remarks with a lower topical cosine to every event are judged to be about one, so the model is spared them.
_WORTH_A_LOOK = 0.2


def follow(
    scope: Scope, draft: Draft, messages: Sequence[MessageRecord], remarks: Sequence[tuple[MessageRecord, Remark]]
) -> None:
    """Note the first mention of each thread in these messages; for a new thread, look for one in earlier talk."""
    for message in messages:
        for sighting in draft.sightings_at(message.conversation, message.id):
            if sighting.role == "mention":
                draft.remove(sighting)
    mentioned: set[str] = set()
    for message, remark in remarks:
        if message.role == "user" and not draft.sightings_at(message.conversation, message.id):
            event = _mentioned(scope, draft, message, remark, mentioned)
            if event:
                mentioned.add(event.thread)
                _note(draft, message, event)
    for before, event in draft.differences(EventRecord):
        if not before and event.thread not in draft.base.threads:
            _look_back(scope, draft, event)


def _mentioned(
    scope: Scope, draft: Draft, message: MessageRecord, remark: Remark, known: Collection[str] = ()
) -> EventRecord | None:
    """The event that a remark is about, unless its thread is `known` to be mentioned, or began in this conversation."""
    if remark.acts["chat"] > _SMALL_TALK or not draft.events:
        return None
    linker = scope.models.linker
    near = nearest_events(scope, draft, remark.meaning, _SHORTLIST)
    topical = linker.comparer.topical(remark.meaning)
    threads = by_thread(near)
    new = [
        own
        for id_, own in threads.items()
        if id_ not in known and not any(is_from(c.event, message.conversation) for c in own)
    ]
    if all(topical @ linker.comparer.topical(one.profile.whole) < _WORTH_A_LOOK for own in new for one in own):
        return None
    chances = linker.about(remark.meaning, profiles_by_thread(threads), chat=remark.acts["chat"])
    chance, thread = max(zip(chances, threads.values(), strict=True), key=lambda pair: pair[0])
    return thread[0].event if chance >= ABOUT and thread in new else None


def _look_back(scope: Scope, draft: Draft, event: EventRecord) -> None:
    with scope.reading() as transaction:
        if transaction.space.last_message > _LOOK_BACK_AMONG:
            return
    (profile,) = profiles_of(scope, draft, [event])
    for message in passages.said_elsewhere(scope, profile.whole, event.evidence[0].conversation, _EARLIER_MESSAGES):
        if draft.sightings_at(message.conversation, message.id):
            continue
        for start, end in segments(message.text)[:2]:
            said = message.text[start:end]
            remark = Remark(
                0, Meaning.of(scope.models.encoder.encode(said)), {"chat": scope.models.detector.small_talk(said)}
            )
            about = _mentioned(scope, draft, message, remark)
            if about and about.thread == event.thread:
                _note(draft, message, event)
                return


def _note(draft: Draft, message: MessageRecord, event: EventRecord) -> None:
    draft.put(
        SightingRecord(
            id=digest(message.conversation, message.id, "mention"),
            event=event.id,
            role="mention",
            conversation=message.conversation,
            message=message.id,
            at=message.time,
            detector="local",
        )
    )
