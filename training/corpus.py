"""Reads the labelled corpus. `corpus/README.md` defines the marks."""

import re
import sys
import zlib
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).with_name("corpus")
FOLDS = 8

_NUMBERED_ACTS = {"settles", "proposes", "retells", "about"}
_PLAIN_ACTS = {"attempt", "outcome", "failed", "asks", "corrects", "explains", "chat"}
_ACT = re.compile(r"\[([a-z]+)((?: \d+)*)\] *")
_SPAN = re.compile(r"\{(?:([cwvt])(\d+)|([rb])(\d+)([a-z])|(a)) ([^{}]+)\}")
_DECISION = re.compile(r"= (\d+) (decision|rejection) \| ([^|]+?)(?: \| supersedes (\d+))?")
_PROBE = re.compile(r"([?!*~]) (\d+|-) \| (.+)|\. \| (.+)")


@dataclass(frozen=True)
class Span:
    mark: str
    decision: int | None
    option: str
    start: int
    end: int


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    acts: dict[str, list[int]]
    spans: list[Span]


@dataclass(frozen=True)
class Talk:
    date: str
    lines: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Label:
    kind: str
    topic: str
    supersedes: int | None


@dataclass(frozen=True)
class Probe:
    """A question (`?`), proposal (`!`), mere mention (`*`), piece of news (`~`) or idle prompt (`.`), and the
    decision it concerns."""

    mark: str
    decision: int | None
    text: str


@dataclass
class Story:
    """One file: the conversations of one space."""

    name: str
    fully_marked: bool = False
    # The share of the head's epochs that use it.
    share: float = 1.0
    talks: list[Talk] = field(default_factory=list)
    labels: dict[int, Label] = field(default_factory=dict)
    probes: list[Probe] = field(default_factory=list)

    @property
    def fold(self) -> int:
        """Depends on the name alone, so that a new file moves no other."""
        return zlib.crc32(self.name.encode()) % FOLDS

    @property
    def held_out(self) -> bool:
        """No model is trained on such a file: it calibrates them, sets thresholds and tests quality."""
        return self.fold == 0


def read_corpus() -> list[Story]:
    return [read_story(path) for path in sorted(FOLDER.glob("*.txt"))]


def read_story(path: Path) -> Story:
    story = Story(path.stem)
    for number, row in enumerate(path.read_text("utf-8").splitlines(), 1):
        try:
            _read_row(row.strip(), story)
        except ValueError as error:
            raise ValueError(f"{path.name} line {number}: {error}") from None
    if faults := _faults(story):
        raise ValueError(f"{path.name}: {'; '.join(faults)}")
    return story


def _read_row(row: str, story: Story) -> None:
    if not row or row.startswith("language: "):
        return
    if row == "marks: full":
        story.fully_marked = True
    elif found := re.fullmatch(r"share: (0\.\d+)", row):
        story.share = float(found[1])
    elif re.fullmatch(r"# \d{4}-\d\d-\d\d", row):
        story.talks.append(Talk(row[2:]))
    elif found := _DECISION.fullmatch(row):
        story.labels[int(found[1])] = Label(found[2], found[3], int(found[4]) if found[4] else None)
    elif found := _PROBE.fullmatch(row):
        decision = int(found[2]) if (found[2] or "").isdigit() else None
        story.probes.append(Probe(found[1] or ".", decision, found[3] or found[4]))
    elif story.talks:
        story.talks[-1].lines.append(_read_line(row))
    else:
        raise ValueError("a message before the first date")


def _read_line(row: str) -> Line:
    acts: dict[str, list[int]] = {}
    while found := _ACT.match(row):
        numbers = [int(number) for number in found[2].split()]
        if found[1] not in (_NUMBERED_ACTS if numbers else _PLAIN_ACTS):
            raise ValueError(f"unknown mark {found[0].strip()}")
        acts.setdefault(found[1], []).extend(numbers)
        row = row[found.end() :]
    speaker, colon, marked = row.partition(": ")
    if not colon or len(speaker) > 40:
        raise ValueError("expected `speaker: text`")
    marked = marked.replace("\\n", "\n")
    text, spans, position = "", [], 0
    for found in _SPAN.finditer(marked):
        text += marked[position : found.start()]
        number = found[2] or found[4]
        mark, end = found[1] or found[3] or found[6], len(text) + len(found[7])
        spans.append(Span(mark, int(number) if number else None, found[5] or "", len(text), end))
        text += found[7]
        position = found.end()
    text += marked[position:]
    if "{" in text or "}" in text:
        raise ValueError("a brace that is not a mark")
    return Line(speaker, text, acts, spans)


def _faults(story: Story) -> list[str]:
    lines = [line for talk in story.talks for line in talk.lines]
    settled = [number for line in lines for number in line.acts.get("settles", [])]
    faults = [f"decision {n} is settled {settled.count(n)} times" for n in story.labels if settled.count(n) != 1]
    named = {number for line in lines for numbers in line.acts.values() for number in numbers}
    named |= {probe.decision for probe in story.probes if probe.decision}
    named |= {label.supersedes for label in story.labels.values() if label.supersedes}
    faults += [f"decision {number} has no `=` line" for number in named - set(story.labels)]
    for talk in story.talks:
        here = {number for line in talk.lines for number in line.acts.get("settles", [])}
        marked = {span.decision for line in talk.lines for span in line.spans if span.decision}
        faults += [f"a span of decision {n} lies in {talk.date}, which does not settle it" for n in marked - here]
    return faults


if __name__ == "__main__":
    for name in sys.argv[1:]:
        checked = read_story(Path(name))
        print(f"{checked.name}: {sum(len(t.lines) for t in checked.talks)} messages, {len(checked.labels)} decisions")
