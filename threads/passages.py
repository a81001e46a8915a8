"""Finds the messages that bear on a query: by words, vectors, neighbouring turns, speakers and dates."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from whythread.detectors import calendar
from whythread.detectors.encoder import Floats
from whythread.detectors.meaning import Meaning
from whythread.detectors.words import Word, all_words, content_words
from whythread.storage.records import MessageRecord
from whythread.threads.index import NO_SLOT, PassageIndex, standardised
from whythread.threads.scope import Scope

# A passage with a lower cosine than this to an event is seldom about it.
_NEAR = 0.35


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
    index = passage_index(scope)
    with index.lock:
        if not index.slots:
            return []
        times = np.array(index.times)
        among = index.alive if as_of is None else index.alive & (times <= as_of.timestamp())
        numbers = index.best(_scores(scope, index, query, times), limit, among)
    return messages_of(scope, numbers)


def said_elsewhere(scope: Scope, text: Meaning, conversation: str, limit: int) -> list[MessageRecord]:
    """What people said in other conversations that is nearest to the text."""
    index = passage_index(scope)
    with index.lock:
        cosines = index.cosines(text.vector)
        elsewhere = np.array(index.conversation_of) != index.conversations.get(conversation, NO_SLOT)
        numbers = index.best(
            cosines, limit, index.alive & np.array(index.by_person, bool) & elsewhere & (cosines > _NEAR)
        )
    return messages_of(scope, numbers)


def arrived_since(scope: Scope, text: Meaning, number: int, moment: datetime, limit: int) -> list[MessageRecord]:
    """What people said after a moment, and that arrived after a message, which is nearest to the text."""
    index = passage_index(scope)
    with index.lock:
        cosines = index.cosines(text.vector)
        later = (np.array(index.keys) > number) & (np.array(index.times) > moment.timestamp())
        numbers = index.best(cosines, limit, index.alive & np.array(index.by_person, bool) & later & (cosines > _NEAR))
    return messages_of(scope, numbers)


def vectors_of(scope: Scope, numbers: list[int]) -> Floats:
    index = passage_index(scope)
    with index.lock:
        return index.vectors(numbers)


def passage_index(scope: Scope) -> PassageIndex:
    with scope.reading() as transaction:
        space = transaction.space
        index = scope.core.remembered(scope.space, space.epoch).passages
        with index.lock:
            if index.revision < space.passage_revision:
                for row in transaction.vectors.passages_since(index.revision):
                    index.take(row)
                index.revision = space.passage_revision
    return index


def _scores(scope: Scope, index: PassageIndex, query: Meaning, times: Floats) -> Floats:
    speakers, names = _speakers_named(index, query.text)
    days = calendar.days_named(query.text)
    words = [word for word in content_words(query.text) if word not in names]
    own = standardised(index.cosines(_without(scope, query, names)))
    own += WEIGHTS.words * standardised(index.word_scores({word.stems for word in words}))
    scores = own + _from_around(index, own) + WEIGHTS.length * standardised(np.log1p(index.lengths.clip(max=40)))
    if speakers:
        scores += WEIGHTS.speaker * (np.array(index.speaker_of) == speakers[0])
    if days:
        scores += WEIGHTS.date * days.include(times)
    return scores


def _from_around(index: PassageIndex, own: Floats) -> Floats:
    """An answer often shares no word with the question, while the turn that asked for it does."""
    gains = np.append(np.where(index.alive, own.clip(min=0), 0), 0)  # The last stands for `NO_SLOT`.
    before, after = np.append(index.before, NO_SLOT), np.append(index.after, NO_SLOT)
    near = WEIGHTS.before * gains[before] + WEIGHTS.after * gains[after]
    near += WEIGHTS.two_away * (gains[before[before]] + gains[after[after]])
    conversations = np.array(index.conversation_of)
    peaks = np.zeros(len(index.conversations))
    np.maximum.at(peaks, conversations, gains[:-1])
    around: Floats = near[:-1] + WEIGHTS.conversation * peaks[conversations]
    return around


def _speakers_named(index: PassageIndex, query: str) -> tuple[list[int], list[Word]]:
    """The speakers that the query names, in its order, and the words that do so. A name is capitalised."""
    first_names = {w.stems: n for name, n in index.speakers.items() for w in list(all_words(name))[:1]}
    named = [
        (number, word)
        for word in all_words(query)
        if query[word.start].isupper()
        for stems, number in first_names.items()
        if stems & word.stems
    ]
    return [number for number, _ in named], [word for _, word in named]


def _without(scope: Scope, query: Meaning, names: list[Word]) -> Floats:
    """People do not say their own names, so a name in the query would draw it to what others said to them."""
    text = query.text
    for name in sorted(set(names), key=lambda word: -word.start):
        text = text[: name.start] + text[name.end :]
    return scope.models.encoder.encode(text).vector if names else query.vector


def messages_of(scope: Scope, numbers: list[int]) -> list[MessageRecord]:
    if not numbers:
        return []
    with scope.reading() as transaction:
        found = transaction.messages.by_number(numbers)
    return [found[number] for number in numbers if number in found and not found[number].removed]
