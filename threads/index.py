"""In-memory search over a space's events and passages, by words and by vectors."""

import math
import sys
import threading
from array import array
from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
import simsimd
from numpy.typing import NDArray

from whythread.detectors.encoder import WIDTH, Floats, Ints
from whythread.detectors.meaning import unpack_vector
from whythread.storage.search import NO_PLACE, Among, Pool, Wanted
from whythread.storage.vectors import PassageRow

K = TypeVar("K", bound=Hashable)

# BM25's usual saturation, and a mild length penalty: in chat, a long message is seldom mere padding.
_K1, _B = 1.2, 0.4


class Index(Generic[K]):
    """Rows only ever get added: one that changes dies, and returns in a new slot. Hold `lock` to use it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.revision = 0
        self.keys: list[K] = []
        self.slots: dict[K, int] = {}
        # In eight bits, each with its scale: a quarter of the memory, and of the time to scan it.
        self._vectors = np.zeros((0, WIDTH), np.int8)
        self._scales = array("f")
        self._lengths = array("f")
        self._alive = array("b")
        self._postings: dict[str, array[int]] = {}

    @property
    def alive(self) -> NDArray[np.bool_]:
        return np.array(self._alive, bool)

    @property
    def lengths(self) -> Floats:
        return np.array(self._lengths)

    def put(self, key: K, vector: Floats, terms: Collection[str]) -> int:
        self.drop(key)
        slot = self.slots[key] = len(self.keys)
        if slot == len(self._vectors):
            self._vectors.resize((slot + slot // 8 + 16, WIDTH), refcheck=False)
        self._vectors[slot], scale = _quantised(vector)
        self._scales.append(scale)
        self.keys.append(key)
        self._lengths.append(len(terms))
        self._alive.append(True)
        for term in terms:
            self._postings.setdefault(term, array("i")).append(slot)
        return slot

    def drop(self, key: K) -> None:
        if key in self.slots:
            self._alive[self.slots.pop(key)] = False

    def cosines(self, vector: Floats) -> Floats:
        query, scale = _quantised(vector)
        products = np.zeros((1, len(self.keys)), np.float32)
        if self.keys:
            simsimd.cdist(query[None], self._vectors[: len(self.keys)], "dot", out=products)
        cosines: Floats = products[0] * (np.array(self._scales) * scale)
        return cosines

    def word_scores(self, words: Iterable[Collection[str]]) -> Floats:
        """BM25, where each word is given as its stems and counts once."""
        scores = np.zeros(len(self.keys), np.float32)
        for stems in words:
            found = [np.array(self._postings[stem]) for stem in stems if stem in self._postings]
            if found:
                slots = np.unique(np.concatenate(found)) if len(found) > 1 else found[0]
                scores[slots] += math.log(1 + (len(self.keys) - len(slots) + 0.5) / (len(slots) + 0.5))
        lengths = self.lengths
        relative = lengths / max(lengths.mean(), 1) if len(lengths) else lengths
        return scores * (_K1 + 1) / (1 + _K1 * (1 - _B + _B * relative))

    def best(self, scores: Floats, count: int, among: NDArray[np.bool_]) -> list[K]:
        return [self.keys[slot] for slot in best_places(scores, count, among)]


class EventIndex(Index[str]):
    def __init__(self) -> None:
        super().__init__()
        # The digest of the text that each event was indexed by.
        self.digests: dict[str, str] = {}
        self.times = array("d")


class PassageIndex(Index[int]):
    """Knows also who said each passage, when, and what was said just before and after."""

    def __init__(self) -> None:
        super().__init__()
        self.times = array("d")
        self.numbers = array("i")
        self.before, self.after = array("i"), array("i")
        self._speakers: dict[str, int] = {}
        self.conversations: dict[str, int] = {}
        self.speaker_of, self.conversation_of = array("i"), array("i")
        self.by_person = array("b")
        self.acts: list[str] = []
        self.act_chances = array("f")
        self._order: dict[int, list[tuple[float, int, int]]] = {}

    def take(self, row: PassageRow) -> None:
        if row.number in self.slots:
            self._unlink(row.number)
            self.drop(row.number)
        if row.vector is None:
            return
        slot = self.put(row.number, unpack_vector(row.vector), row.terms.split())
        self.numbers.append(row.number)
        self.times.append(row.time.timestamp())
        self.speaker_of.append(self._speakers.setdefault(row.speaker, len(self._speakers)))
        self.conversation_of.append(self.conversations.setdefault(row.conversation, len(self.conversations)))
        self.by_person.append(row.role == "user")
        self.acts.append(sys.intern(row.act))
        self.act_chances.append(row.act_chance)
        self.before.append(NO_PLACE)
        self.after.append(NO_PLACE)
        order, entry = self._order.setdefault(self.conversation_of[slot], []), (self.times[slot], row.number, slot)
        place = bisect_left(order, entry)
        order.insert(place, entry)
        self._join(order, place)
        self._join(order, place + 1)

    def speakers(self) -> Collection[str]:
        with self.lock:
            return list(self._speakers)

    def pool(self, wanted: Wanted) -> Pool:
        with self.lock:
            times = np.array(self.times)
            return Pool(
                numbers=np.array(self.numbers),
                eligible=self.alive if wanted.as_of is None else self.alive & (times <= wanted.as_of.timestamp()),
                near=standardised(self.cosines(wanted.vector)),
                worded=standardised(self.word_scores(wanted.words)),
                lengths=self.lengths,
                times=times,
                by_speaker=np.array(self.speaker_of) == self._speakers.get(wanted.speaker or "", NO_PLACE),
                conversations=np.array(self.conversation_of),
                before=np.array(self.before),
                after=np.array(self.after),
            )

    def nearest(self, vector: Floats, limit: int, among: Among) -> list[int]:
        with self.lock:
            cosines = self.cosines(vector)
            fit = self.alive & np.array(self.by_person, bool) & (cosines > among.least)
            fit &= np.array(self.conversation_of) != self.conversations.get(among.outside or "", NO_PLACE)
            fit &= np.array(self.numbers) > among.after_number
            if among.after_time:
                fit &= np.array(self.times) > among.after_time.timestamp()
            return self.best(cosines, limit, fit)

    def act_of(self, number: int) -> tuple[float, str]:
        with self.lock:
            slot = self.slots.get(number)
            return (0, "") if slot is None else (self.act_chances[slot], self.acts[slot])

    def _unlink(self, number: int) -> None:
        slot = self.slots[number]
        order = self._order[self.conversation_of[slot]]
        place = bisect_left(order, (self.times[slot], number, slot))
        del order[place]
        self._join(order, place)

    def _join(self, order: Sequence[tuple[float, int, int]], place: int) -> None:
        """Make neighbours of the passages on either side of a place in their conversation."""
        first, second = (order[n][2] if 0 <= n < len(order) else NO_PLACE for n in (place - 1, place))
        if first != NO_PLACE:
            self.after[first] = second
        if second != NO_PLACE:
            self.before[second] = first


def standardised(scores: Floats) -> Floats:
    return (scores - scores.mean()) / max(float(scores.std()), 1e-6) if len(scores) else scores


def best_places(scores: Floats, count: int, among: NDArray[np.bool_]) -> Ints:
    places = np.flatnonzero(among)
    if len(places) > count:
        places = places[np.argpartition(-scores[places], count)[:count]]
    return places[np.argsort(-scores[places], kind="stable")]


def _quantised(vector: Floats) -> tuple[Ints, float]:
    scale = max(float(np.abs(vector).max()), 1e-9) / 127
    return np.rint(vector / scale).astype(np.int8), scale
