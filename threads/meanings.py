"""The meanings of events' texts: from memory, else from the store, else from the encoder."""

from collections.abc import Sequence

from whythread.detectors import topics
from whythread.detectors.encoder import Floats
from whythread.detectors.findings import Gist
from whythread.detectors.meaning import Meaning, unpack_topic
from whythread.detectors.profile import Profile, profiles, texts_of
from whythread.storage.records import EventRecord
from whythread.threads.digests import digest
from whythread.threads.gists import gist_of
from whythread.threads.ledger import Ledger
from whythread.threads.recent import Recent
from whythread.threads.scope import Scope

_ENCODED_AT_ONCE = 256

# Together some 100 MB, when full.
_meanings: Recent[str, Meaning] = Recent(12_000)
_profiles: Recent[Gist, Profile] = Recent(2_000)


def profiles_of(scope: Scope, ledger: Ledger, events: Sequence[EventRecord]) -> list[Profile]:
    return profiles_of_gists(scope, ledger, [gist_of(event, ledger.threads.get(event.thread)) for event in events])


def profiles_of_gists(scope: Scope, ledger: Ledger, gists: Sequence[Gist]) -> list[Profile]:
    return _profiles.of(ledger.epoch, gists, lambda new: profiles(new, lambda texts: meanings_of(scope, ledger, texts)))


def meanings_of(scope: Scope, ledger: Ledger, texts: Sequence[str]) -> list[Meaning]:
    return _meanings.of(ledger.epoch, texts, lambda new: _stored_or_encoded(scope, ledger, new))


def topics_of(scope: Scope, ledger: Ledger, texts: Sequence[str]) -> list[Floats]:
    """Without their words, which for a whole space are nine tenths of the reading."""
    with scope.reading() as transaction:
        stored = transaction.vectors.sentence_vectors([_key(text) for text in texts])
    known = {text: unpack_topic(stored[key]) for text in texts if (key := _key(text)) in stored}
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    for start in range(0, len(missing), _ENCODED_AT_ONCE):
        known |= {m.text: m.topic for m in meanings_of(scope, ledger, missing[start : start + _ENCODED_AT_ONCE])}
    return [known[text] for text in texts]


def keys_in_use(ledger: Ledger) -> set[str]:
    """Those under which the meanings of its events are stored."""
    gists = (gist_of(event, ledger.threads.get(event.thread)) for event in ledger.events.values())
    return {_key(text) for gist in gists for text in texts_of(gist)}


def drop_outdated(scope: Scope) -> None:
    """Those that an earlier release's weights made are never read again."""
    with scope.writing() as transaction:
        transaction.vectors.drop_meanings_not_under(topics.version())


def _stored_or_encoded(scope: Scope, ledger: Ledger, texts: Sequence[str]) -> list[Meaning]:
    keys = {_key(text): text for text in texts}
    with scope.reading() as transaction:
        stored = transaction.vectors.meanings(list(keys))
    encoded = iter(_encoded(scope, ledger, [text for key, text in keys.items() if key not in stored]))
    return [Meaning.unpack(text, *stored[key]) if key in stored else next(encoded) for key, text in keys.items()]


def _encoded(scope: Scope, ledger: Ledger, texts: Sequence[str]) -> list[Meaning]:
    if not texts:
        return []
    meanings = [Meaning.of(encoded) for encoded in scope.models.encoder.encode_all(texts)]
    with scope.writing() as transaction:
        if ledger.epoch and transaction.space.epoch == ledger.epoch:
            transaction.vectors.save_meanings({_key(meaning.text): meaning.pack() for meaning in meanings})
    return meanings


def _key(text: str) -> str:
    return topics.version() + digest(text)
