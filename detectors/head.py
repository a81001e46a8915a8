"""Runs our trained head over encoded segments: what each one does, and which words belong to a decision."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whythread.detectors.encoder import Encoded, Floats, open_session
from whythread.detectors.head_inputs import REACH_BACK, Segment, flags, layout, surroundings

WEIGHTS = Path(__file__).with_name("weights")

# `rejection` and `replaces` are conditional on `settles`, and `failed` on `outcome`. `proposes` is said of a proposal
# that is later settled, and `suggests` of a sentence by itself that puts something forward, and does not just name it.
ACTS = (
    *("settles", "rejection", "replaces", "proposes", "retells", "attempt", "outcome", "failed"),
    *("asks", "corrects", "explains", "chat", "suggests"),
)
# Tag 0 is "none"; field n begins with tag 2n + 1 and goes on with tag 2n + 2.
FIELDS = ("choice", "rationale", "option", "reason", "revisit", "subject")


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
