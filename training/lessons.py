"""Walks a history as the product would, and writes down what each linking model should have said."""

import functools
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from training.corpus import Probe, Story
from training.histories import Entry, History
from whythread.detectors.encoder import Floats
from whythread.detectors.linking import Barred, Linker
from whythread.detectors.local import LocalDetector
from whythread.detectors.meaning import Meaning, Meanings
from whythread.detectors.profile import Profile, profiles
from whythread.detectors.signals import Comparer, Signals
from whythread.detectors.words import within_name

Event = tuple[Entry, Profile]

# How often placing puts two decisions on one thread, where they are on one topic and where they are not.
_PLACED = {True: 0.7, False: 0.08}
_PROPOSAL_CHARS = 200


@dataclass
class Lesson:
    """One call of a model: its rows, and for each the right answer, or None where the labels do not say."""

    story: str
    signals: tuple[str, ...]
    values: Floats
    answers: list[bool | None]
    # In a lesson on supersession, what the head made of the new decision's wording.
    replaces: float | None = None

    @property
    def rows(self) -> list[Signals]:
        return [dict(zip(self.signals, row, strict=True)) for row in self.values.tolist()]


class Teacher:
    def __init__(self, comparer: Comparer, detector: LocalDetector, meanings: Meanings) -> None:
        self.lessons: dict[str, list[Lesson]] = defaultdict(list)
        self._linker = Linker(comparer, self._note)
        self._detector, self._stance = detector, functools.cache(detector.stance)
        self._meanings = meanings
        self._story, self._model = "", ""
        self._rows: Sequence[Signals] = []
        self._signals: dict[str, tuple[str, ...]] = {}
        self._dice = random.Random(0)

    def study(self, history: History, strangers: Sequence[Entry] = ()) -> None:
        """`strangers` come from other files. Without them a model would learn that most things fit some thread."""
        self._story = history.story.name
        gists = [entry.gist for entry in history.entries]
        events = list(zip(history.entries, profiles(gists, self._meanings), strict=True))
        for place, event in enumerate(events):
            self._place(event, events[:place])
        for n, stranger in enumerate(strangers, 1):
            entry = replace(stranger, talk=-1, topic="", number=None)
            self._place((entry, *profiles([entry.gist], self._meanings)), events[: len(events) * n // len(strangers)])
        for aside in history.asides[::2]:
            threads = _threads(event for event in events if event[0].talk != aside.talk)
            self._about(aside.remark.meaning, aside.remark.acts["chat"], threads, aside.topics)
        for probe in history.story.probes:
            if probe.decision is None or any(entry.number == probe.decision for entry, _ in events):
                self._probe(probe, events, history)
        for text in _retellings(history.story):
            self._proposal(Probe("!", None, text), set(), events)

    def _place(self, event: Event, earlier: list[Event]) -> None:
        entry, profile = event
        threads = _threads(earlier)
        nearby = [any(other.talk == entry.talk for other, _ in thread) for thread in threads.values()]
        self._linker.same_topic(profile, _profiles(threads), nearby=nearby)
        self._answer(topic == entry.topic for topic in threads)
        if entry.number:
            rivals = _standing(earlier)
            together = [self._dice.random() < _PLACED[other.topic == entry.topic] for other, _ in rivals]
            nearby = [other.talk == entry.talk for other, _ in rivals]
            self._linker.supersedes(profile, [p for _, p in rivals], nearby=nearby, together=together)
            self._answer((other.number == entry.supersedes for other, _ in rivals), entry.replaces)

    def _about(self, text: Meaning, chat: float, threads: dict[str, list[Event]], topics: set[str]) -> None:
        self._linker.about(text, _profiles(threads), chat=chat)
        self._answer(topic in topics for topic in threads)

    def _probe(self, probe: Probe, events: list[Event], history: History) -> None:
        (text,) = self._meanings([probe.text])
        topics = {history.story.labels[probe.decision].topic} if probe.decision else set()
        if topics or probe.mark == ".":
            self._about(text, self._detector.small_talk(probe.text), _threads(events), topics)
        if probe.mark in "?.":
            replaced = {entry.supersedes for entry, _ in events if entry.supersedes}
            self._linker.answers(text, [p for _, p in events], superseded=[e.number in replaced for e, _ in events])
            self._answer(probe.decision is not None and entry.number == probe.decision for entry, _ in events)
        if probe.mark in "!.":
            self._proposal(probe, topics, events)
        if probe.mark != "?":
            open_ended = [(entry, profile) for entry, profile in events if profile.revisit]
            self._linker.meets(text, [profile for _, profile in open_ended])
            # News that falls short of a condition is still worth a look; only unrelated text is a plain no.
            near = probe.mark == "~" and probe.decision is None
            self._answer(None if near else probe.mark == "~" and e.number == probe.decision for e, _ in open_ended)

    def _proposal(self, probe: Probe, topics: set[str], events: list[Event]) -> None:
        barred = _barred(events)
        self._linker.proposes(*self._meanings([probe.text]), self._stance(probe.text), [one for _, one in barred])
        self._answer(_proposed(probe, topics, barred, self._rows))

    def _note(self, model: str, rows: Sequence[Signals]) -> list[float]:
        self._model, self._rows = model, rows
        return [0.0] * len(rows)

    def _answer(self, answers: Iterable[bool | None], replaces: float | None = None) -> None:
        if self._rows:
            signals = self._signals.setdefault(self._model, tuple(self._rows[0]))
            values = np.array([[row[name] for name in signals] for row in self._rows], np.float32)
            self.lessons[self._model].append(Lesson(self._story, signals, values, list(answers), replaces))


def _retellings(story: Story) -> list[str]:
    """To recall a decision is often to name what lost, and proposes nothing."""
    lines = (line for talk in story.talks for line in talk.lines)
    return [line.text for line in lines if set(line.acts) == {"retells"} and len(line.text) <= _PROPOSAL_CHARS]


def _proposed(
    probe: Probe, topics: set[str], barred: list[tuple[Entry, Barred]], rows: Sequence[Signals]
) -> list[bool | None]:
    """The labels name a decision, not which of its options is proposed: take the closest."""
    own = [n for n, (entry, _) in enumerate(barred) if probe.decision and entry.number == probe.decision]
    meant = max(own, key=lambda n: rows[n]["option_soft"] + rows[n]["option_cosine"], default=None)
    return [True if n == meant else None if entry.topic in topics else False for n, (entry, _) in enumerate(barred)]


def _barred(events: list[Event]) -> list[tuple[Entry, Barred]]:
    found = []
    for entry, profile in events:
        held = [p.choice for e, p in _standing(events) if e.topic == entry.topic and p.choice]
        dropped = [p.choice for e, p in events if e.number and e.number == entry.supersedes and p.choice]
        for option in [*profile.options, *dropped]:
            if not any(within_name(option.text, choice.text) for choice in held if choice is not profile.choice):
                found.append((entry, Barred(profile, option, held)))
    return found


def _standing(events: list[Event]) -> list[Event]:
    replaced = {entry.supersedes for entry, _ in events}
    return [(entry, profile) for entry, profile in events if entry.number and entry.number not in replaced]


def _threads(events: Iterable[Event]) -> dict[str, list[Event]]:
    threads: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        threads[event[0].topic].append(event)
    return threads


def _profiles(threads: dict[str, list[Event]]) -> list[list[Profile]]:
    return [[profile for _, profile in thread] for thread in threads.values()]
