"""Fits the two ways in which topic vectors are compared. `detectors.signals.Comparer` says what each is for."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from training.histories import History
from whythread.detectors.encoder import WIDTH, Floats, unit
from whythread.detectors.meaning import Meanings
from whythread.detectors.profile import profiles

# How much of the spread within topics is taken as even in all directions. More trusts the corpus less.
SHRINKAGE = 0.4
# The ridge penalty of the filing.
PENALTY = 2.0


@dataclass(frozen=True)
class Topic:
    """The vector of the heading that the corpus gives it, and a row for each text that is about it."""

    heading: Floats
    texts: Floats


def topics_in(history: History, meanings: Meanings) -> list[Topic]:
    texts: dict[str, list[Floats]] = defaultdict(list)
    for entry in history.entries:
        texts[entry.topic].append(profiles([entry.gist], meanings)[0].whole.topic)
    for probe in history.story.probes:
        if probe.decision:
            texts[history.story.labels[probe.decision].topic].append(meanings([probe.text])[0].topic)
    for aside in history.asides:
        if len(aside.topics) == 1:
            texts[min(aside.topics)].append(aside.remark.meaning.topic)
    return [Topic(unit(meanings([heading])[0].topic), unit(np.array(own))) for heading, own in texts.items()]


def fit(topics: list[Topic]) -> dict[str, Floats]:
    centre, projection = np.concatenate([topic.texts for topic in topics]).mean(axis=0), _whitening(topics)
    filing = _filing(topics, centre, projection)
    return {"centre": centre, "projection": projection.astype(np.float16), "filing": filing.astype(np.float16)}


def _whitening(topics: list[Topic]) -> Floats:
    """What varies while the topic stays is style, and should count for little."""
    spread = np.concatenate([topic.texts - topic.texts.mean(axis=0) for topic in topics if len(topic.texts) > 1])
    within = spread.T @ spread / len(spread)
    sizes, directions = np.linalg.eigh((1 - SHRINKAGE) * within + SHRINKAGE * np.eye(WIDTH) * within.trace() / WIDTH)
    return directions / np.sqrt(sizes / sizes.min())


def _filing(topics: list[Topic], centre: Floats, projection: Floats) -> Floats:
    """A ridge regression from each text to its topic's heading."""
    texts = np.concatenate([topic.texts for topic in topics]) - centre
    headings = unit((np.stack([topic.heading for topic in topics]) - centre) @ projection)
    wanted = np.repeat(headings, [len(topic.texts) for topic in topics], axis=0)
    return np.linalg.solve(texts.T @ texts + PENALTY * np.eye(WIDTH), texts.T @ (wanted - wanted.mean(axis=0)))
