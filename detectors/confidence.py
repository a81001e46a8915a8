"""A second look at what may be a decision, now that its fields are known. Its chance is the finding's confidence.

The head judges a segment before it knows whether anything is chosen there, and is too sure of itself. This small
logistic model is fitted on files that the head never saw, so of findings at 0.7, about seven in ten are right.
"""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from whythread.detectors.head import WEIGHTS, Reading, Tagging, logit
from whythread.detectors.signals import Signals
from whythread.detectors.spans import Phrase

# Takes a model's name, and its signals.
Judge = Callable[[str, Signals], float]

_NEAR = 3


def signals_of(reading: Reading, anchor: int, phrases: Sequence[Phrase], tagging: Tagging) -> Signals:
    acts = reading.acts[anchor]

    def best(*fields: str, here: bool = False) -> float:
        return max((p.chance for p in phrases if p.field in fields and (p.segment == anchor or not here)), default=0)

    others = [own["settles"] for n, own in enumerate(reading.acts) if 0 < abs(n - anchor) <= _NEAR]
    named_in = {phrase.segment for phrase in phrases if phrase.field in ("choice", "option")} - {anchor}
    return {
        **{act: float(logit(np.array(acts[act]))) for act in ("settles", "retells", "proposes", "chat", "attempt")},
        **{act: acts[act] for act in ("corrects", "explains")},
        "named": best("choice", "option"),
        "named_here": best("choice", "option", here=True),
        "option": best("option"),
        "reasoned": best("rationale", "reason"),
        "reasoned_here": best("rationale", "reason", "revisit", here=True),
        "subject": best("subject"),
        "named_on_topic": max((tagging.on_topic[n] for n in named_in), default=0.5),
        "follows_its_topic": tagging.on_topic.get(anchor - 1, 0.5),
        "rival": max(others, default=0),
        "tokens": math.log(len(reading.segments[anchor].encoded.ids)),
        "wordiness": math.log(np.mean([len(one.encoded.ids) for one in reading.segments if not one.by_assistant])),
        "segments": math.log(len(reading.segments)),
    }


def load_judge(weights: Path = WEIGHTS) -> Judge:
    with np.load(weights / "confidence.npz") as stored:
        arrays = {name: array.tolist() for name, array in stored.items()}

    def judge(model: str, signals: Signals) -> float:
        factors = zip(arrays[f"{model}.signals"], arrays[f"{model}.factors"], strict=True)
        return 1 / (1 + math.exp(-arrays[f"{model}.bias"] - sum(factor * signals[name] for name, factor in factors)))

    return judge
