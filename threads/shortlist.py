"""Narrows a space to the few events, or threads, that the linking models should look at."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from whythread.detectors.meaning import Meaning
from whythread.detectors.profile import Profile, parts_of
from whythread.detectors.words import stems_of, terms
from whythread.storage.records import EventRecord
from whythread.threads.digests import digest
from whythread.threads.gists import gist_of
from whythread.threads.index import EventIndex, standardised
from whythread.threads.ledger import Draft, Ledger, in_time
from whythread.threads.meanings import profiles_of, topics_of
from whythread.threads.scope import Scope


@dataclass(frozen=True)
class Candidate:
    event: EventRecord
    profile: Profile


def nearest_events(
    scope: Scope, ledger: Ledger, text: Meaning, count: int, as_of: datetime | None = None
) -> list[Candidate]:
    """Best first, by words and vectors together; then the events that a draft has added."""
    stored = ledger.base if isinstance(ledger, Draft) else ledger
    index = event_index(scope, stored)
    with index.lock:
        words = index.word_scores(stems_of(text.text))
        scores = standardised(index.cosines(scope.models.linker.comparer.topical(text))) + 0.6 * standardised(words)
        among = index.alive if as_of is None else index.alive & (np.array(index.times) <= as_of.timestamp())
        ids = index.best(scores, count, among)
    if isinstance(ledger, Draft):
        ids += [after.id for _, after in ledger.differences(EventRecord) if after.id not in ids]
    return candidates(scope, ledger, ledger.live(ids))


def candidates(scope: Scope, ledger: Ledger, events: list[EventRecord]) -> list[Candidate]:
    return [Candidate(*pair) for pair in zip(events, profiles_of(scope, ledger, events), strict=True)]


def by_thread(found: Iterable[Candidate]) -> dict[str, list[Candidate]]:
    threads: dict[str, list[Candidate]] = {}
    for candidate in found:
        threads.setdefault(candidate.event.thread, []).append(candidate)
    return threads


def profiles_by_thread(threads: dict[str, list[Candidate]]) -> list[list[Profile]]:
    return [[candidate.profile for candidate in thread] for thread in threads.values()]


def event_index(scope: Scope, ledger: Ledger) -> EventIndex:
    """The space's index of events, brought up to the ledger."""
    index = scope.core.remembered(scope.space, ledger.epoch).events
    with index.lock:
        if index.revision < ledger.revision:
            _update(scope, ledger, index)
    return index


def _update(scope: Scope, ledger: Ledger, index: EventIndex) -> None:
    renamed = {thread.id for thread in ledger.threads.values() if thread.revision > index.revision and thread.named}
    changed = [e for e in ledger.events.values() if e.revision > index.revision or e.thread in renamed]
    for id_ in (index.slots.keys() - ledger.events.keys()) | {event.id for event in changed if event.retracted}:
        index.drop(id_)
        index.digests.pop(id_, None)
    gists = [(e, gist_of(e, ledger.threads.get(e.thread))) for e in sorted(changed, key=in_time) if not e.retracted]
    fresh = [(e, gist) for e, gist in gists if index.digests.get(e.id) != digest(gist, e.happened_at)]
    texts = [part for _, gist in fresh for part in parts_of(gist)]
    topics = dict(zip(texts, topics_of(scope, ledger, texts) if texts else [], strict=True))
    for event, gist in fresh:
        topic = np.sum([topics[part] for part in parts_of(gist)], axis=0)
        said = " ".join([*gist.parts, gist.revisit_if or ""])
        index.put(event.id, scope.models.linker.comparer.project(topic), terms(said))
        index.times.append(event.happened_at.timestamp())
        index.digests[event.id] = digest(gist, event.happened_at)
    index.revision = ledger.revision
