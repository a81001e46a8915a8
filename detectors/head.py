"""Runs our trained head over encoded segments: what each one does, and which words belong to a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whythread.detectors.encoder import Encoded, Floats, Ints, open_session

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
FLAGS = 4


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


class Head:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._acts = open_session(weights / "acts.onnx")
        self._fields = open_session(weights / "fields.onnx")

    def read(self, segments: Sequence[Segment]) -> Reading:
        states = np.concatenate([segment.encoded.middle for segment in segments]).astype(np.float32)
        members, owners = layout(segments)
        inputs = {"states": states, "flags": flags(segments), "members": members, "owners": owners}
        acts, memory = self._acts.run(None, inputs)
        return Reading(segments, [dict(zip(ACTS, row, strict=True)) for row in acts.tolist()], memory)

    def tag(self, reading: Reading, anchor: int) -> dict[int, Floats]:
        """For each segment within reach of the one that settles, its tokens' chances of each tag."""
        tokens, distances, echoes = surroundings(reading.segments, anchor)
        (tags,) = self._fields.run(None, {"memory": reading.memory[tokens], "distances": distances, "echoes": echoes})
        return {anchor + step - REACH_BACK: tags[distances == step] for step in np.unique(distances).tolist()}


def flags(segments: Sequence[Segment]) -> Floats:
    """The assistant speaks; the turn goes on; the same speaker as one and as two segments before."""
    rows = [
        (
            segment.by_assistant,
            n > 0 and segments[n - 1].turn == segment.turn,
            n > 0 and segments[n - 1].speaker == segment.speaker,
            n > 1 and segments[n - 2].speaker == segment.speaker,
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


def surroundings(segments: Sequence[Segment], anchor: int) -> tuple[Ints, Ints, Ints]:
    """The tokens within reach of `anchor`, their segments' distances from it, and where else each token is said."""
    owners = layout(segments)[1]
    tokens = np.flatnonzero((owners >= anchor - REACH_BACK) & (owners <= anchor + REACH_ON))
    ids, owners = np.concatenate([segment.encoded.ids for segment in segments])[tokens], owners[tokens]
    elsewhere = (ids[:, None] == ids) & (owners[:, None] != owners)
    echoes = elsewhere.any(axis=1).astype(np.int64) + elsewhere[:, owners == anchor].any(axis=1)
    return tokens, owners - anchor + REACH_BACK, echoes
