"""Finds the messages that bear on a query: by words, vectors, neighbouring turns, speakers and dates."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from whythread.detectors import calendar
from whythread.detectors.encoder import WIDTH, Floats, unit
from whythread.detectors.meaning import Meaning, unpack_vector
from whythread.detectors.words import Word, all_words, content_words
from whythread.storage.records import MessageRecord
from whythread.storage.search import NO_PLACE, Among, Pool, Search, Wanted
from whythread.storage.transaction import Transaction
from whythread.threads.index import PassageIndex, best_places, standardised
from whythread.threads.scope import Scope

# A passage with a lower cosine than this to an event is seldom about it.
_NEAR = 0.35
# How many a database shortlists. It knows nothing of the dates that a query names, so then it has to give more.
_SHORTLIST, _SHORTLIST_BY_DATE = 30, 200


@dataclass(frozen=True)
class Weights:
    """In standard deviations of the vector score. Set by hand; on LoCoMo, halving any one costs at most 0.01."""

    words: float = 0.8
    length: float = 0.5
    before: float = 0.35
    after: float = 0.2
    two_away: float = 0.15
    conversation: float = 0.3
    speaker: float = 2.5
    date: float = 3.0


WEIGHTS = Weights()


def search(scope: Scope, query: Meaning, limit: int, as_of: datetime | None = None) -> list[MessageRecord]:
    with scope.reading() as transaction:
        searched, days = _search_of(scope, transaction), calendar.days_named(query.text)
        speaker, names = _speaker_named(searched.speakers(), query.text)
        words = {word.stems for word in content_words(query.text) if word not in names}
        count = max(limit, _SHORTLIST_BY_DATE if days else _SHORTLIST)
        pool = searched.pool(Wanted(_without(scope, query, names), words, speaker, as_of, count))
        if not len(pool.numbers):
            return []
        return _messages(transaction, pool.numbers[best_places(_scores(pool, days), limit, pool.eligible)].tolist())


def said_elsewhere(scope: Scope, text: Meaning, conversation: str, limit: int) -> list[MessageRecord]:
    """What people said in other conversations that is nearest to the text."""
    return _nearest(scope, text, limit, Among(_NEAR, outside=conversation))


def arrived_since(scope: Scope, text: Meaning, number: int, moment: datetime, limit: int) -> list[MessageRecord]:
    """What people said after a moment, and that arrived after a message, which is nearest to the text."""
    return _nearest(scope, text, limit, Among(_NEAR, after_number=number, after_time=moment))


def vectors_of(scope: Scope, numbers: list[int]) -> Floats:
    with scope.reading() as transaction:
        return unpack_vector(b"".join(transaction.vectors.of_passages(numbers))).reshape(-1, WIDTH)


def messages_of(scope: Scope, numbers: list[int]) -> list[MessageRecord]:
    with scope.reading() as transaction:
        return _messages(transaction, numbers)


def passage_index(scope: Scope) -> PassageIndex:
    """The dream compares each remark with all the others, so it uses this whatever the database can do."""
    with scope.reading() as transaction:
        return _index(scope, transaction)


def _search_of(scope: Scope, transaction: Transaction) -> Search:
    return transaction.search or _index(scope, transaction)


def _index(scope: Scope, transaction: Transaction) -> PassageIndex:
    space = transaction.space
    index = scope.core.remembered(scope.space, space.epoch).passages
    with index.lock:
        if index.revision < space.passage_revision:
            for row in transaction.vectors.passages_since(index.revision):
                index.take(row)
            index.revision = space.passage_revision
    return index


def _nearest(scope: Scope, text: Meaning, limit: int, among: Among) -> list[MessageRecord]:
    with scope.reading() as transaction:
        return _messages(transaction, _search_of(scope, transaction).nearest(text.vector, limit, among))


def _scores(pool: Pool, days: calendar.Days | None) -> Floats:
    own = pool.near + WEIGHTS.words * pool.worded
    scores = own + _from_around(pool, own) + WEIGHTS.length * standardised(np.log1p(pool.lengths.clip(max=40)))
    scores[pool.by_speaker] += WEIGHTS.speaker
    if days:
        scores[days.include(pool.times)] += WEIGHTS.date
    return scores


def _from_around(pool: Pool, own: Floats) -> Floats:
    """An answer often shares no word with the question, while the turn that asked for it does."""
    gains = np.append(own.clip(min=0) * pool.eligible, np.float32(0))  # The last stands for `NO_PLACE`.
    before, after = np.append(pool.before, NO_PLACE), np.append(pool.after, NO_PLACE)
    earlier, later = gains[before], gains[after]
    near = WEIGHTS.before * earlier + WEIGHTS.after * later + WEIGHTS.two_away * (earlier[before] + later[after])
    peaks = np.zeros(pool.conversations.max() + 1, gains.dtype)
    np.maximum.at(peaks, pool.conversations, gains[:-1])
    around: Floats = near[:-1] + WEIGHTS.conversation * peaks[pool.conversations]
    return around


def _speaker_named(speakers: Iterable[str], query: str) -> tuple[str | None, list[Word]]:
    """The first speaker that the query names, and the words that name any. A name is capitalised."""
    first_names = {word.stems: name for name in speakers for word in list(all_words(name))[:1]}
    named = [
        (name, word)
        for word in all_words(query)
        if query[word.start].isupper()
        for stems, name in first_names.items()
        if stems & word.stems
    ]
    return next((name for name, _ in named), None), [word for _, word in named]


def _without(scope: Scope, query: Meaning, names: list[Word]) -> Floats:
    """People do not say their own names, so a name in the query would draw it to what others said to them."""
    if not names:
        return query.vector
    encoded = scope.models.encoder.encode(query.text)
    return unit(encoded.last[~encoded.tokens_of(names).any(axis=0)].sum(axis=0, dtype=np.float32))


def _messages(transaction: Transaction, numbers: list[int]) -> list[MessageRecord]:
    found = transaction.messages.by_number(numbers)
    return [found[number] for number in numbers if number in found and not found[number].removed]
