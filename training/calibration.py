"""Fits the models that take a second look at a decision and at its names, on files that the head was not trained on."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from training.corpus import Story, Talk
from training.examples import label
from training.histories import turns_of
from whythread.detectors import naming
from whythread.detectors.encoder import Encoder, Floats
from whythread.detectors.head import Head
from whythread.detectors.local import LocalDetector
from whythread.detectors.signals import Signals
from whythread.detectors.spans import phrases_of
from whythread.detectors.windows import windows
from whythread.detectors.words import share_named

Lesson = tuple[Signals, bool]


def train(held_out: list[Story], encoder: Encoder, head: Head) -> dict[str, Floats]:
    talks = [(story, talk) for story in held_out for talk in story.talks]
    names = [lesson for story, talk in talks for lesson in _names(story, talk, encoder, head)]
    lessons = {
        "decision": [lesson for _, talk in talks for lesson in _decisions(talk, encoder, head)],
        "choice": [(signals, mark == "c") for signals, mark in names],
        "option": [(signals, mark == "r") for signals, mark in names],
    }
    return {f"{model}.{name}": array for model, own in lessons.items() for name, array in _fit(own).items()}


def _decisions(talk: Talk, encoder: Encoder, head: Head) -> Iterator[Lesson]:
    asked: dict[float, Signals] = {}

    def judge(model: str, signals: Signals) -> float:
        """Keeps every decision, in the head's order, under a number by which it leads back to its signals."""
        if model != "decision":
            return signals[f"{model}_exactly"]
        asked[number := 100 + signals["settles"]] = signals
        return number

    findings, taken = LocalDetector(encoder, head, judge).read(turns_of(talk)).findings, {0}
    for found in sorted((one for one in findings if one.confidence in asked), key=lambda one: -one.confidence):
        acts = talk.lines[found.turn].acts
        number = next((n for act in ("settles", "proposes") for n in acts.get(act, []) if n not in taken), 0)
        taken.add(number)
        yield asked[found.confidence], number != 0


def _names(story: Story, talk: Talk, encoder: Encoder, head: Head) -> Iterator[tuple[Signals, str | None]]:
    """Each name around a labelled decision, with the mark of the span that it matches."""
    examples = label(story, talk, encoder)
    for window in windows(len(examples)):
        reading = head.read([example.segment for example in examples[window.start : window.stop]])
        for place in window.core:
            numbers = {number for name, number in examples[place].anchors if name == story.name}
            spans = [(s, line) for line in talk.lines for s in line.spans if s.decision in numbers and s.mark in "cr"]
            marked = {line.text[span.start : span.end]: span.mark for span, line in spans}
            if marked:
                tagging = head.tag(reading, anchor := place - window.start)
                for name, signals in naming.candidates(
                    reading, anchor, phrases_of(reading.segments, tagging.tags), tagging
                ):
                    best = max(marked, key=lambda text: _likeness(text, name.text))
                    yield signals, marked[best] if _likeness(best, name.text) > 0.6 else None


def _likeness(one: str, other: str) -> float:
    return (share_named(one, other) + share_named(other, one)) / 2


def _fit(lessons: list[Lesson]) -> dict[str, Floats]:
    rows, answers = zip(*lessons, strict=True)
    model = LogisticRegression(max_iter=1000).fit([list(row.values()) for row in rows], answers)
    return {"signals": np.array(list(rows[0])), "factors": model.coef_[0], "bias": model.intercept_[0]}
