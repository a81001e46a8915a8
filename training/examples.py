"""Turns the corpus into labelled segments, and mixes them into fresh conversations for each epoch."""

import dataclasses
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from training.corpus import Line, Span, Story, Talk
from whythread.detectors.encoder import Encoder, Floats, Ints
from whythread.detectors.head import ACTS, FIELDS
from whythread.detectors.head_inputs import Segment
from whythread.detectors.prose import segments

FIELD_OF_MARK = dict(zip("cwrbvt", FIELDS, strict=True)) | {"a": "choice"}
UNKNOWN = -1
_FULL_ONLY = ("failed", "asks", "corrects", "explains", "chat")
_LONGEST, _RETYPED_LINES = 56, 4
# A harmless `!` may be a proposal or not, so only those that concern a decision are used.
_SUGGESTS = {"!": 1, "*": 0, "?": 0, "~": 0}
_NAME_TAGS = [2 * FIELDS.index(name) + step for name in ("choice", "option") for step in (1, 2)]

Key = tuple[str, int]


@dataclass(frozen=True)
class Example:
    """A segment, its acts (1, 0 or `UNKNOWN`), what it is the anchor of, and its tokens' tags for each such thing."""

    segment: Segment
    acts: Floats
    anchors: list[Key]
    tags: dict[Key, Ints]
    fully_marked: bool
    # The topics that its message is about.
    topics: frozenset[tuple[str, str]]

    @property
    def idle(self) -> bool:
        return not self.anchors and not self.tags and not (self.acts[: ACTS.index("asks")] == 1).any()

    @property
    def stands_alone(self) -> bool:
        """Its labels hold without its conversation: it is idle, or settles something and says more than its name."""
        tags = self.tags.get(self.anchors[0]) if self.anchors else None
        named = tags is not None and 0 < np.isin(tags, _NAME_TAGS).sum() < len(tags) - 2
        return not self.segment.by_assistant and (self.idle or bool(named))


class Typings(NamedTuple):
    """One conversation as it was written and retyped, and the share of epochs that use it."""

    written: list[Example]
    retyped: list[Example]
    share: float


def typings(story: Story, talk: Talk, encoder: Encoder) -> Typings:
    """Only a short conversation is retyped. A long one has people of several habits in it anyway."""
    written = label(story, talk, encoder)
    is_short = len(talk.lines) <= _RETYPED_LINES
    return Typings(written, label(story, talk, encoder, retyped=True) if is_short else written, story.share)


def label(story: Story, talk: Talk, encoder: Encoder, *, retyped: bool = False) -> list[Example]:
    ranges = [(n, *found) for n, line in enumerate(talk.lines) for found in segments(line.text)]
    texts = [talk.lines[n].text[start:end] for n, start, end in ranges]
    encodings = encoder.encode_all(map(_retyped, texts) if retyped else texts)
    spans = _with_repeats(talk)
    examples = []
    for (n, start, end), encoded in zip(ranges, encodings, strict=True):
        line = talk.lines[n]
        own = [(first, last) for m, first, last in ranges if m == n]
        settled = [number for number in line.acts.get("settles", []) if _home(line, number, own) == (start, end)]
        anchors = [(story.name, number) for number in settled]
        tried = (f"{story.name} {talk.date}", n)
        if any(span.mark == "a" and start <= span.start < end for span in line.spans):
            anchors.append(tried)
        tags: dict[Key, Ints] = {}
        for span in spans[n]:
            inside = np.flatnonzero(
                (encoded.offsets[:, 1] > max(span.start - start, 0)) & (encoded.offsets[:, 0] < span.end - start)
            )
            if len(inside):
                key = (story.name, span.decision) if span.decision else tried
                row = tags.setdefault(key, np.zeros(len(encoded.ids), np.int64))
                row[inside] = 2 * FIELDS.index(FIELD_OF_MARK[span.mark]) + 2
                row[inside[0]] -= 1
        segment = Segment(n, start, line.speaker, line.speaker == "assistant", encoded)
        acts = _acts(story, line, settled, is_first=(start, end) == own[0])
        about = settled or [number for numbers in line.acts.values() for number in numbers]
        topics = frozenset((story.name, story.labels[number].topic) for number in about)
        examples.append(Example(segment, acts, anchors, tags, story.fully_marked, topics))
    return examples


def sentences_of(story: Story, encoder: Encoder) -> list[Example]:
    """The story's probes, each to be read by itself. They teach only whether a sentence suggests something."""
    probes = [probe for probe in story.probes if probe.decision and probe.mark in _SUGGESTS]
    examples = []
    for probe, encoded in zip(probes, encoder.encode_all(probe.text for probe in probes), strict=True):
        acts = np.array([_SUGGESTS[probe.mark] if act == "suggests" else UNKNOWN for act in ACTS], np.float32)
        examples.append(Example(Segment(0, 0, "", False, encoded), acts, [], {}, False, frozenset()))
    return examples


def _retyped(text: str) -> str:
    """As a tidier or a hastier person would type it, with every word in its place."""
    if text[0].islower():
        other = text[0].upper() + text[1:] + ("." if text[-1].isalnum() else "")
    else:
        other = text.lower().removesuffix(".") or text
    return other if abs(len(other) - len(text)) <= 1 else text


def _home(line: Line, decision: int, ranges: list[tuple[int, int]]) -> tuple[int, int]:
    """The segment of a long message that counts as settling the decision."""
    marked = sorted((s for s in line.spans if s.decision == decision), key=lambda span: "crtwbv".index(span.mark))
    return next((found for span in marked for found in ranges if found[0] <= span.start < found[1]), ranges[-1])


def _acts(story: Story, line: Line, settled: list[int], *, is_first: bool) -> Floats:
    acts = {act: (1 if is_first else UNKNOWN) if act in line.acts else 0 for act in ACTS}
    labels = [story.labels[number] for number in settled]
    acts["settles"] = int(bool(labels))
    acts["rejection"] = int(labels[0].kind == "rejection") if labels else UNKNOWN
    acts["replaces"] = int(labels[0].supersedes is not None) if labels else UNKNOWN
    acts["suggests"] = UNKNOWN
    if "outcome" not in line.acts:
        acts["failed"] = UNKNOWN
    if not story.fully_marked:
        acts |= dict.fromkeys(_FULL_ONLY, UNKNOWN)
    return np.array([acts[act] for act in ACTS], np.float32)


def _with_repeats(talk: Talk) -> list[list[Span]]:
    """The corpus marks a name once; its other mentions in the conversation are just as right."""
    spans = [list(line.spans) for line in talk.lines]
    named = [(s, line.text[s.start : s.end]) for line in talk.lines for s in line.spans if s.mark in "crt"]
    for span, name in named:
        for n, line in enumerate(talk.lines):
            for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", line.text, re.IGNORECASE):
                taken = (other for other in spans[n] if other.decision == span.decision)
                if len(name) > 2 and not any(o.start < found.end() and found.start() < o.end for o in taken):
                    spans[n].append(dataclasses.replace(span, start=found.start(), end=found.end()))
    return spans


def mixed(typings: list[Typings], dice: random.Random) -> Iterator[list[Example]]:
    """An epoch's conversations, each in one of its typings: alone, joined to another or woven through it, with idle
    talk put in. Some messages also come with no conversation around them."""
    talks = [own.retyped if dice.random() < 0.35 else own.written for own in typings if dice.random() < own.share]
    alone = (example for talk in talks if len(talk) > 2 for example in talk if example.stands_alone)
    yield from ([example] for example in alone if dice.random() < (0.12 if example.anchors else 0.05))
    idle = [example for talk in talks for example in talk if example.idle and not example.segment.by_assistant]
    # Real conversations often decide nothing. The corpus's seldom do, so the head would pick a message in each.
    quiet = [own for talk in talks if (own := [example for example in talk if example.idle])]
    for _ in range(len(quiet) // 14):
        yield [example for talk in dice.sample(quiet, dice.choice((1, 2, 2, 3, 6, 12))) for example in talk][:_LONGEST]
    pieces = [piece for n in range(len(talks)) for piece in _cut(_with_a_tail(talks, n, dice), dice)]
    waiting = dice.sample(pieces, len(pieces))
    while waiting:
        talk, roll = list(waiting.pop()), dice.random()
        while roll < 0.25 and waiting and len(talk) < 30 and dice.random() < 0.8:
            talk += waiting.pop()
        if roll > 0.93 and waiting and len(talk) > 4:
            talk = _woven(talk, waiting.pop(), dice)
        if dice.random() < 0.25:
            for _ in range(dice.randint(1, 3)):
                talk.insert(dice.randint(0, len(talk)), dice.choice(idle))
        first = dice.randint(_LONGEST // 2, _LONGEST) if len(talk) > _LONGEST else _LONGEST
        yield talk[:first]
        yield from (talk[start : start + _LONGEST] for start in range(first, len(talk), _LONGEST))


def _with_a_tail(talks: list[list[Example]], number: int, dice: random.Random) -> list[Example]:
    """The corpus's conversations tend to end on their decision, and real ones run on. So that the head does not go by
    that, idle talk is added from a conversation nearby, which is mostly of the same people."""
    talk, nearby = talks[number], [*talks[max(number - 3, 0) : number], *talks[number + 1 : number + 4]]
    idle = [example for example in dice.choice(nearby) if example.idle]
    if len(talk) <= 2 or dice.random() > 0.65:
        return talk
    size = dice.randint(1, 4)
    start = dice.choice((len(idle) - size, dice.randint(0, len(idle))))
    return talk + idle[max(start, 0) :][:size]


def _cut(talk: list[Example], dice: random.Random) -> list[list[Example]]:
    """Now and then in two, as a conversation that is still going on is, but never just before something is settled."""
    places = [n for n in range(2, len(talk) - 2) if not any(example.anchors for example in talk[n : n + 3])]
    if not places or dice.random() > 0.25:
        return [talk]
    place = dice.choice(places)
    named_before = {key for example in talk[:place] for key in example.tags}
    is_orphaned = any(key in named_before for example in talk[place:] for key in example.anchors)
    return [talk[:place], talk if is_orphaned else talk[place:]]


def _woven(one: list[Example], other: list[Example], dice: random.Random) -> list[Example]:
    woven: list[Example] = []
    while one or other:
        step = dice.randint(2, 5)
        woven += one[:step]
        one, other = other, one[step:]
    return woven
