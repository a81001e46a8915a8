"""What names and jargon mean. The encoder knows everyday words, but not that Snowflake is a data warehouse."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from whythread.detectors.encoder import Floats, Ints, unit
from whythread.detectors.head import WEIGHTS
from whythread.detectors.words import Word, all_words

FILE = WEIGHTS / "glossary.npz"
_MOST_WORDS = 4
_BREAK = re.compile(r"[.,;:!?]\s|\n")
_POSSESSIVE = re.compile("['’]s$")
# Polish declines foreign names: "na Kubernetesie", "z Redisem". A short one is too often another word's stem.
_DECLINED = re.compile(r"([a-z]{5,}?)'?(?:ie|em|owi|u|a)")


@dataclass(frozen=True)
class Gloss:
    """A name where a text has it, and the direction of what it means."""

    name: Word
    vector: Floats


def glosses(text: str) -> Iterator[Gloss]:
    """The longest name at each place. One that is an everyday word too, like Rabbit, is listed with its capitals."""
    rows, vectors = _glossary()
    for clause in _clauses(text):
        start, keys = 0, [key_of([word]) for word in clause]
        while start < len(clause):
            tried = _spellings(text, clause[start], keys[start : start + _MOST_WORDS])
            key, size = next((one for one in tried if one[0] in rows), ("", 1))
            if key:
                name = Word(key, clause[start].start, clause[start + size - 1].end)
                yield Gloss(name, unit(vectors[rows[key]].astype(np.float32)))
            start += size


def key_of(name: Iterable[Word]) -> str:
    """English words are not stemmed: "Rails" is no rail. The dash keeps the stem of "które" from being Ktor."""
    return " ".join(word.text.removesuffix("'s") if word.text.isascii() else f"{min(word.stems)}-" for word in name)


def _clauses(text: str) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in all_words(text):
        if clause and _BREAK.search(text, clause[-1].end, word.start):
            yield clause
            clause = []
        clause.append(word)
    yield clause


def _spellings(text: str, first: Word, keys: list[str]) -> Iterator[tuple[str, int]]:
    """What a name that starts with `first` may be listed under, each with how many words it takes. The best first."""
    yield from ((" ".join(keys[:size]), size) for size in range(len(keys), 0, -1))
    yield _POSSESSIVE.sub("", text[first.start : first.end]), 1
    if declined := _DECLINED.fullmatch(first.text):
        yield declined[1], 1


@functools.cache
def _glossary() -> tuple[dict[str, int], Ints]:
    with np.load(FILE) as stored:
        return dict(zip(stored["keys"].tolist(), stored["rows"].tolist(), strict=True)), stored["vectors"]
