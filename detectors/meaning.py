"""A text's meaning as vectors: one for the whole, one for its topic, and one for each word that says something."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whythread.detectors.encoder import WIDTH, Encoded, Floats, Ints, unit
from whythread.detectors.salience import rarity
from whythread.detectors.topics import topic_of
from whythread.detectors.words import content_words, forms_offered, forms_sought

_LEAST_WEIGHT = 0.2
# Below this cosine two words in context are unrelated; read off the corpus.
_UNRELATED = 0.45
_MOST_WORDS, _SENTENCE_CHARS = 120, 90


@dataclass(frozen=True, eq=False)
class Meaning:
    text: str
    vector: Floats
    topic: Floats
    weights: Floats
    packed_words: Ints

    @classmethod
    def of(cls, encoded: Encoded) -> "Meaning":
        words = content_words(encoded.text)[:_MOST_WORDS]
        owns = encoded.tokens_of(words)
        vectors = owns.astype(np.float32) @ encoded.last.astype(np.float32)
        packed = np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)).astype(np.int8)
        rarest = (owns * encoded.ids).max(axis=1, initial=1) * np.maximum(owns.sum(axis=1), 1) ** 2
        vector, topic, weights = (
            part.astype(np.float16).astype(np.float32)  # As they will be once stored.
            for part in (encoded.vector, topic_of(encoded), rarity(rarest).clip(min=_LEAST_WEIGHT))
        )
        return cls(encoded.text, vector, topic, weights, packed)

    @classmethod
    def joined(cls, parts: Sequence["Meaning"]) -> "Meaning":
        """Costs no pass of the encoder, and keeps each part's words as they were meant there. In the vector, a few
        words count for less than a sentence, and a paragraph for no more."""
        if len(parts) == 1:
            return parts[0]
        whole = cls(
            "\n".join(part.text for part in parts),
            unit(
                sum((min(len(part.text), _SENTENCE_CHARS) * part.vector for part in parts), np.zeros(WIDTH, np.float32))
            ),
            np.sum([part.topic for part in parts], axis=0),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.packed_words for part in parts]),
        )
        vars(whole)["words"] = [word for part in parts for word in part.words]
        return whole

    @classmethod
    def unpack(cls, text: str, vectors: bytes, words: bytes) -> "Meaning":
        count = len(words) // (WIDTH + 2)
        weights = np.frombuffer(words, np.float16, count).astype(np.float32)
        vector, topic = unpack_vector(vectors).reshape(2, WIDTH)
        return cls(text, vector, topic, weights, np.frombuffer(words, np.int8, -1, 2 * count).reshape(-1, WIDTH))

    def pack(self) -> tuple[bytes, bytes]:
        return pack_vector(np.stack([self.vector, self.topic])), pack_vector(self.weights) + self.packed_words.tobytes()

    @functools.cached_property
    def words(self) -> list[str]:
        return [word.text for word in content_words(self.text)[:_MOST_WORDS]]

    @functools.cached_property
    def forms(self) -> frozenset[str]:
        """What another text's `sought` forms must meet for a word to count as said here."""
        return frozenset(form for word in self.words for form in forms_offered(word))

    @functools.cached_property
    def sought(self) -> list[frozenset[str]]:
        return [forms_sought(word) for word in self.words]

    def cosine(self, other: "Meaning") -> float:
        return float(self.vector @ other.vector)


Meanings = Callable[[Sequence[str]], list[Meaning]]


class Overlap(NamedTuple):
    """How much of one text another has: word for word (`hard`), and allowing for other words of like sense (`soft`)."""

    hard: float = 0.0
    soft: float = 0.0
    # The weight of the words found, of those not found, and the best and worst match among them all.
    found: float = 0.0
    missing: float = 0.0
    best: float = 0.0
    worst: float = 0.0


@functools.lru_cache(512)
def overlap(wanted: Meaning | None, within: Meaning | None) -> Overlap:
    if not wanted or not within or not wanted.words or not within.words:
        return Overlap()
    # A plain loop: over so few words, each call into numpy would cost more than all of it.
    said, cosines = within.forms, (word_vectors(wanted) @ word_vectors(within).T).max(axis=1).tolist()
    total = found = near = best = worst = 0.0
    for forms, cosine, weight in zip(wanted.sought, cosines, wanted.weights.tolist(), strict=True):
        match = (cosine - _UNRELATED) / (1 - _UNRELATED) if cosine > _UNRELATED else 0.0
        if not said.isdisjoint(forms):
            match, found = 0.7 + 0.3 * match, found + weight
        total, near = total + weight, near + match * weight
        best, worst = max(best, match * weight), max(worst, (1 - match) * weight)
    return Overlap(found / total, near / total, math.log1p(found), math.log1p(max(total - near, 0)), best, worst)


def pack_vector(vector: Floats) -> bytes:
    return vector.astype(np.float16).tobytes()


def unpack_topic(vectors: bytes) -> Floats:
    return unpack_vector(vectors)[WIDTH:]


def unpack_vector(packed: bytes) -> Floats:
    return np.frombuffer(packed, np.float16).astype(np.float32)


@functools.lru_cache(512)
def word_vectors(meaning: Meaning) -> Floats:
    return unit(meaning.packed_words.astype(np.float32))
