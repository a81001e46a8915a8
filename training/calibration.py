"""Fits the model that gives a finding its confidence, on the files that the head was not trained on."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from training.corpus import Story
from training.histories import turns_of
from whythread.detectors.encoder import Encoder, Floats
from whythread.detectors.head import Head
from whythread.detectors.local import LocalDetector
from whythread.detectors.signals import Signals


def train(held_out: list[Story], encoder: Encoder, head: Head) -> dict[str, Floats]:
    asked: dict[float, Signals] = {}

    def judge(signals: Signals) -> float:
        """Keeps everything, in the head's order, under a number by which a finding leads back to its signals."""
        number = 100 + signals["settles"]
        asked[number] = signals
        return number

    rows, answers, detector = [], [], LocalDetector(encoder, head, judge)
    for talk in (talk for story in held_out for talk in story.talks):
        found = [(f.turn, asked[f.confidence]) for f in detector.read(turns_of(talk)).findings if f.confidence > 1]
        taken: set[int] = set()
        for turn, signals in sorted(found, key=lambda pair: -pair[1]["settles"]):
            acts = talk.lines[turn].acts
            number = next((n for act in ("settles", "proposes") for n in acts.get(act, []) if n not in taken), 0)
            taken.add(number)
            rows.append(list(signals.values()))
            answers.append(number != 0)
    model = LogisticRegression(max_iter=1000).fit(rows, answers)
    return {"signals": np.array(list(signals)), "factors": model.coef_[0], "bias": model.intercept_[0]}
