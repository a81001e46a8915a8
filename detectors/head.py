"""Runs our trained head over encoded segments: what each one does, and which words belong to a decision."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whythread.detectors.encoder import Encoded, Floats, Ints, open_session, unit

WEIGHTS = Path(__file__).with_name("weights")

# `rejection` and `replaces` are conditional on `settles`, and `failed` on `outcome`.
ACTS = (
    *("settles", "rejection", "replaces", "proposes", "retells", "attempt", "outcome", "failed"),
    *("asks", "corrects", "explains", "chat"),
)
# Tag 0 is "none"; field n begins with tag 2n + 1 and goes on with tag 2n + 2.
FIELDS = ("choice", "rationale", "option", "reason", "revisit", "subject")
# How many segments before and after the settling one may hold its fields.
REACH_BACK, REACH_ON = 12, 4
FLAGS, TIES = 8, 8
_LOOK = 6


@dataclass(frozen=True)
class Segment:
    """A run of one speaker's own words, starting at `start` in turn number `turn`."""

    turn: int
    start: int
    speaker: str
    by_assistant: bool
    encoded: Encoded


@dataclass(frozen=True)
class Reading:
    segments: Sequence[Segment]
    acts: list[dict[str, float]]
    memory: Floats


@dataclass(frozen=True)
class Tagging:
    """For each segment within reach of one that settles: its tokens' chances of each tag, and its own of being on
    that decision's topic."""

    tags: dict[int, Floats]
    on_topic: dict[int, float]


class Head:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._acts = open_session(weights / "acts.onnx")
        self._fields = open_session(weights / "fields.onnx")
        self._probes_file = weights / "probes.npz"

    def read(self, segments: Sequence[Segment]) -> Reading:
        """For the rarest acts, the networks' chance is mixed with that of a linear probe on the segment alone."""
        acts, memory = self.run(segments)
        logits = logit(acts) * self._probes["head"] + pooled(segments) @ self._probes["weights"] + self._probes["bias"]
        chances = sigmoid(logits)
        return Reading(segments, [dict(zip(ACTS, row, strict=True)) for row in chances.tolist()], memory)

    def small_talk(self, encoded: Encoded) -> float:
        """For a text with no conversation around it, by a probe alone: that costs a fraction of the networks."""
        score = encoded.middle.mean(axis=0, dtype=np.float32) @ self._probes["chat_weights"] + self._probes["chat_bias"]
        return float(sigmoid(score))

    def run(self, segments: Sequence[Segment]) -> tuple[Floats, Floats]:
        states = np.concatenate([segment.encoded.middle for segment in segments]).astype(np.float32)
        members, owners = layout(segments)
        inputs = {"states": states, "flags": flags(segments), "members": members, "owners": owners}
        acts, memory = self._acts.run(None, inputs)
        return acts, memory

    def tag(self, reading: Reading, anchor: int) -> Tagging:
        tokens, distances, ties = surroundings(reading.segments, anchor)
        (chances,) = self._fields.run(None, {"memory": reading.memory[tokens], "distances": distances, "ties": ties})
        own = {anchor + step - REACH_BACK: chances[distances == step] for step in np.unique(distances).tolist()}
        return Tagging(
            {n: rows[:, :-1] for n, rows in own.items()}, {n: float(rows[:, -1].mean()) for n, rows in own.items()}
        )

    @functools.cached_property
    def _probes(self) -> dict[str, Floats]:
        with np.load(self._probes_file) as stored:
            return dict(stored)


def pooled(segments: Sequence[Segment]) -> Floats:
    return np.stack([segment.encoded.middle.astype(np.float32).mean(axis=0) for segment in segments])


def logit(chances: Floats) -> Floats:
    bounded = chances.clip(1e-5, 1 - 1e-5)
    logits: Floats = np.log(bounded / (1 - bounded))
    return logits


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return chances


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
    """The tokens within reach of `anchor`, their segments' distances from it, and their ties to it and to the rest.

    The ties are what the encoder knows and a small head could not learn: which words and remarks belong together.
    """
    first = max(anchor - REACH_BACK, 0)
    near, at = segments[first : anchor + REACH_ON + 1], anchor - first
    owners = layout(near)[1]
    ids = np.concatenate([segment.encoded.ids for segment in near])
    words = unit(np.concatenate([segment.encoded.last for segment in near]).astype(np.float32))
    vectors = np.stack([segment.encoded.vector for segment in near])
    elsewhere = owners[:, None] != owners
    echoes, kin = (ids[:, None] == ids) & elsewhere, words @ words.T * elsewhere
    ties = (
        echoes.any(axis=1),
        echoes[:, owners == at].any(axis=1),
        np.array([segment.speaker == near[at].speaker for segment in near])[owners],
        2 * kin.max(axis=1),
        2 * kin[:, owners == at].max(axis=1),
        2 * words @ vectors[at],
        2 * (vectors @ vectors[at])[owners],
        2 * (vectors @ unit(vectors[max(at - 2, 0) : at + 1].sum(axis=0)))[owners],
    )
    start = sum(len(segment.encoded.ids) for segment in segments[:first])
    return np.arange(start, start + len(ids)), owners - at + REACH_BACK, np.stack(ties, axis=1).astype(np.float32)
