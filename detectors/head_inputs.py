"""What the head is given beside the encoder's states: who speaks, and which words and remarks belong together."""

import functools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whythread.detectors import pointing
from whythread.detectors.encoder import Encoded, Floats, Ints, unit
from whythread.detectors.stop_words import STOP_WORDS
from whythread.detectors.words import all_words

# How many segments before and after the settling one may hold its fields.
REACH_BACK, REACH_ON = 12, 4
FLAGS, TIES = 8, 15
_LOOK, _ROOT_LETTERS = 6, 5


@dataclass(frozen=True)
class Segment:
    """A run of one speaker's own words, starting at `start` in turn number `turn`."""

    turn: int
    start: int
    speaker: str
    by_assistant: bool
    encoded: Encoded

    @functools.cached_property
    def roots(self) -> Ints:
        """For each token, a number that every form of its word shares: "Mongo" and "mongodb". 0 in a stop word."""
        words = [word for word in all_words(self.encoded.text) if word.text not in STOP_WORDS]
        numbers = np.array([1 + zlib.crc32(min(word.stems)[:_ROOT_LETTERS].encode()) for word in words], np.int64)
        roots: Ints = (self.encoded.tokens_of(words) * numbers[:, None]).max(axis=0, initial=0)
        return roots


def flags(segments: Sequence[Segment]) -> Floats:
    """The assistant speaks; the turn goes on; the same speaker as one and as two segments before; and how near
    in meaning the segment is to the one before, to the one before that, and to the nearest just before and after."""
    vectors = np.stack([segment.encoded.vector for segment in segments])
    cosines = np.pad(vectors @ vectors.T, ((0, 0), (_LOOK, _LOOK)))
    rows = [
        (
            segment.by_assistant,
            n > 0 and segments[n - 1].turn == segment.turn,
            n > 0 and segments[n - 1].speaker == segment.speaker,
            n > 1 and segments[n - 2].speaker == segment.speaker,
            *(2 * cosines[n, n + _LOOK - 2 : n + _LOOK]),
            2 * cosines[n, n : n + _LOOK].max(),
            2 * cosines[n, n + _LOOK + 1 : n + 2 * _LOOK + 1].max(),
        )
        for n, segment in enumerate(segments)
    ]
    return np.array(rows, np.float32)


def layout(segments: Sequence[Segment]) -> tuple[Ints, Ints]:
    """Each segment's token numbers, padded with -1, and each token's segment number."""
    sizes = np.array([len(segment.encoded.ids) for segment in segments], np.int64)
    steps = np.arange(sizes.max(), dtype=np.int64)
    members = np.where(steps < sizes[:, None], (sizes.cumsum() - sizes)[:, None] + steps, -1)
    return members, np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)


def surroundings(segments: Sequence[Segment], anchor: int) -> tuple[Ints, Ints, Floats]:
    """The tokens within reach of `anchor`, their segments' distances from it, and their ties to it and to the rest."""
    first = max(anchor - REACH_BACK, 0)
    near, at = segments[first : anchor + REACH_ON + 1], anchor - first
    owners = layout(near)[1]
    ties = (*_ties_of_sense(near, at, owners), *_ties_of_words(near, at, owners), *_ties_of_lists(near, at))
    start = sum(len(segment.encoded.ids) for segment in segments[:first])
    return np.arange(start, start + len(owners)), owners - at + REACH_BACK, np.stack(ties, axis=1).astype(np.float32)


def _ties_of_sense(near: Sequence[Segment], at: int, owners: Ints) -> list[Floats]:
    """What the encoder knows, and a small head could not learn."""
    words = unit(np.concatenate([segment.encoded.last for segment in near]).astype(np.float32))
    vectors = np.stack([segment.encoded.vector for segment in near])
    kin = words @ words.T * (owners[:, None] != owners)
    return [
        2 * kin.max(axis=1),
        2 * kin[:, owners == at].max(axis=1),
        2 * words @ vectors[at],
        2 * (vectors @ vectors[at])[owners],
        2 * (vectors @ unit(vectors[max(at - 2, 0) : at + 1].sum(axis=0)))[owners],
    ]


def _ties_of_words(near: Sequence[Segment], at: int, owners: Ints) -> list[Ints]:
    """Whether the settling speaker says the token, and where else it, or another form of its word, is said."""
    ids, roots = np.concatenate([one.encoded.ids for one in near]), np.concatenate([one.roots for one in near])
    elsewhere = owners[:, None] != owners
    echoes, forms = (ids[:, None] == ids) & elsewhere, (roots[:, None] == roots) & (roots > 0) & elsewhere
    places = (owners == at, owners > at, owners < owners[:, None], owners > owners[:, None])
    return [
        np.array([segment.speaker == near[at].speaker for segment in near])[owners],
        roots > 0,
        echoes.any(axis=1),
        echoes[:, owners == at].any(axis=1),
        *((forms & place).any(axis=1) for place in places),
    ]


def _ties_of_lists(near: Sequence[Segment], at: int) -> list[Ints]:
    """Whether the token lies in the numbered item that the settling segment points at, or in another."""
    items = [np.zeros(len(segment.encoded.ids), np.int64) for segment in near]
    for n, segment in enumerate(near[:at]):
        if n and near[n - 1].turn == segment.turn:
            items[n][:] = items[n - 1][-1]
        for start, number in pointing.items(segment.encoded.text):
            items[n][segment.encoded.offsets[:, 1] > start] = number
    numbers = np.concatenate(items)
    picked = pointing.pointed_at(near[at].encoded.text, numbers[numbers > 0][-1]) if numbers.any() else None
    return [2 * (numbers == picked), (numbers > 0) & (numbers != picked) & (picked is not None)]
