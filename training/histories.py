"""The corpus as the linking models meet it: events as the detector finds them, and as an assistant records them."""

import dataclasses
import random
from dataclasses import dataclass

from training.corpus import Line, Story, Talk
from whythread.detectors.findings import Finding, Gist, Option, Turn
from whythread.detectors.local import LocalDetector, Remark
from whythread.detectors.words import content_words


@dataclass(frozen=True)
class Entry:
    """An event, with its labels. Attempts and outcomes have no number."""

    gist: Gist
    talk: int
    topic: str
    number: int | None = None
    supersedes: int | None = None
    # The head's chance, from the wording alone, that it takes the place of an earlier decision.
    replaces: float | None = None


@dataclass(frozen=True)
class Aside:
    """Something that a person said which is no event, and the topics that it is about."""

    remark: Remark
    talk: int
    topics: set[str]


@dataclass(frozen=True)
class History:
    story: Story
    entries: list[Entry]
    asides: list[Aside]


def turns_of(talk: Talk) -> list[Turn]:
    return [
        Turn(line.speaker, "assistant" if line.speaker == "assistant" else "user", line.text) for line in talk.lines
    ]


def detected(story: Story, detector: LocalDetector) -> History:
    history = History(story, [], [])
    for place, talk in enumerate(story.talks):
        report = detector.read(turns_of(talk))
        for finding in report.findings:
            if entry := _labelled(finding, story, place, {entry.number for entry in history.entries}):
                history.entries.append(entry)
        for remark in report.remarks:
            line = talk.lines[remark.turn]
            if story.fully_marked and line.speaker != "assistant" and "settles" not in line.acts:
                history.asides.append(Aside(remark, place, _topics(line, story)))
    return history


def blurred(history: History, dice: random.Random) -> History:
    """The detector misses more in unseen files than in its training files, so some fields are taken away, and
    words that are no options are put in."""

    def blur(entry: Entry) -> Entry:
        quote = dice.choice(entry.gist.quotes)
        words = [quote[word.start : word.end] for word in content_words(quote)]
        junk = [Option(dice.choice(words))] if words and entry.number and dice.random() < 0.25 else []
        gist = dataclasses.replace(
            entry.gist,
            subject=entry.gist.subject if dice.random() < 0.6 else None,
            rejected=(*(option for option in entry.gist.rejected if dice.random() < 0.75), *junk),
            quotes=(*(quote for quote in entry.gist.quotes[:-1] if dice.random() < 0.65), *entry.gist.quotes[-1:]),
        )
        return dataclasses.replace(entry, gist=gist)

    return History(history.story, [blur(entry) for entry in history.entries], [])


def recorded(story: Story) -> History:
    entries = [
        Entry(_recorded(story, talk, number), place, label.topic, number, label.supersedes)
        for place, talk in enumerate(story.talks)
        for line in talk.lines
        for number in line.acts.get("settles", [])
        for label in [story.labels[number]]
    ]
    return History(story, entries, [])


def _recorded(story: Story, talk: Talk, number: int) -> Gist:
    said = {
        span.mark + span.option: line.text[span.start : span.end]
        for line in talk.lines
        for span in line.spans
        if span.decision == number
    }
    told = (line.text for line in talk.lines if number in line.acts.get("settles", []) + line.acts.get("proposes", []))
    return Gist(
        kind="rejection" if story.labels[number].kind == "rejection" else "decision",
        statement=" ".join(told),
        subject=story.labels[number].topic,
        choice=said.get("c"),
        rationale=said.get("w"),
        rejected=tuple(Option(name, said.get(f"b{mark[1]}")) for mark, name in said.items() if mark[0] == "r"),
        revisit_if=said.get("v"),
    )


def _labelled(finding: Finding, story: Story, place: int, taken: set[int | None]) -> Entry | None:
    line = story.talks[place].lines[finding.turn]
    if finding.gist.kind in ("attempt", "outcome"):
        topics = _topics(line, story)
        return Entry(finding.gist, place, min(topics)) if topics else None
    number = next((n for act in ("settles", "proposes") for n in line.acts.get(act, []) if n not in taken), None)
    if number is None:
        return None
    label = story.labels[number]
    return Entry(finding.gist, place, label.topic, number, label.supersedes, finding.replaces)


def _topics(line: Line, story: Story) -> set[str]:
    return {story.labels[number].topic for numbers in line.acts.values() for number in numbers}
