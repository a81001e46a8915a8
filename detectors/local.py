"""The local detector: finds decisions, rejections, attempts and outcomes with no API key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from whythread.detectors import composing, motions, naming, wording
from whythread.detectors.confidence import Judge, signals_of
from whythread.detectors.encoder import Encoder
from whythread.detectors.findings import Finding, Gist, Turn
from whythread.detectors.head import FIELDS, Head, Reading, Tagging
from whythread.detectors.head_inputs import REACH_ON, Segment
from whythread.detectors.meaning import Meaning
from whythread.detectors.prose import segments
from whythread.detectors.signals import Stance
from whythread.detectors.spans import Phrase, by_decision, phrases_of, word_chances
from whythread.detectors.windows import SIZE, Window, windows
from whythread.detectors.words import content_words, within_name

# The least chance at which each act counts, chosen on the held-out corpus files.
MAY_SETTLE, SETTLES, RETELLS, ATTEMPT, OUTCOME = 0.04, 0.15, 0.6, 0.5, 0.6
# F1 on the held-out files is level from 0.4 to 0.6. A doubtful decision binds nobody, and a missed one is lost.
KEPT = 0.4
_CARRIED = 0.9
_SURELY = 0.8
# The talk around a decision says what it is about far better than "ok, do it" does, so the likeliest of it is quoted.
_ON_TOPIC, _TELLING_WORDS = 0.6, 3


@dataclass(frozen=True)
class Remark:
    """A segment of a turn, and the chance of each act in it."""

    turn: int
    meaning: Meaning
    acts: dict[str, float]


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    remarks: list[Remark]


class LocalDetector:
    def __init__(self, encoder: Encoder, head: Head, judge: Judge) -> None:
        self._encoder = encoder
        self._head = head
        self._judge = judge

    def read(self, turns: Sequence[Turn], core: range | None = None) -> Report:
        """Report on the turns in `core`, by default all. The others are context."""
        report = Report([], [])
        places = [
            (number, start, end)
            for number, turn in enumerate(turns)
            if turn.role != "tool"
            for start, end in segments(turn.text)
        ]
        put = motions.find(turns)
        votes = {turn for motion in put.values() for turn in motion.votes}
        for window in _passes(len(places)):
            wanted = [n - window.start for n in window.core if core is None or places[n][0] in core]
            if not wanted:
                continue
            reading = self._head.read(self._segments(turns, places[window.start : window.stop]))
            for anchor in wanted:
                segment = reading.segments[anchor]
                report.remarks.append(Remark(segment.turn, Meaning.of(segment.encoded), reading.acts[anchor]))
                if segment.turn in put:
                    report.findings.extend(self._carried(reading, anchor, put[segment.turn]))
                elif segment.turn not in votes:
                    for finding in self._findings(reading, anchor):
                        _add(finding, report.findings)
        return report

    def read_as_settled(self, turn: Turn) -> Finding | None:
        """The fields of a statement that is known to be a decision, whatever its wording."""
        places = [(0, start, end) for start, end in segments(turn.text)[:REACH_ON]]
        if not places:
            return None
        reading = self._head.read(self._segments([turn], places))
        return self._decision(reading, 0, *self._tagged(reading, 0), 1.0)

    def stance(self, text: str) -> Stance:
        """Read one sentence as if a person had said it to settle something."""
        encoded = self._encoder.encode(text)
        reading = self._head.read([Segment(0, 0, "", False, encoded)])
        words, chances, _ = word_chances(encoded, self._head.tag(reading, 0).tags[0])
        up, down = (chances[:, FIELDS.index(name)].tolist() for name in ("choice", "option"))
        return Stance(reading.acts[0], list(zip((word.text for word in words), up, down, strict=True)))

    def small_talk(self, text: str) -> float:
        return self._head.small_talk(self._encoder.encode(text))

    def _segments(self, turns: Sequence[Turn], places: list[tuple[int, int, int]]) -> list[Segment]:
        encodings = self._encoder.encode_all(turns[number].text[start:end] for number, start, end in places)
        return [
            Segment(number, start, turns[number].speaker, turns[number].role == "assistant", encoded)
            for (number, start, _), encoded in zip(places, encodings, strict=True)
        ]

    def _findings(self, reading: Reading, anchor: int) -> Iterator[Finding]:
        acts, segment = reading.acts[anchor], reading.segments[anchor]
        # An assistant advises; only people decide.
        may_decide = not segment.by_assistant and (acts["settles"] >= MAY_SETTLE or acts["retells"] >= RETELLS)
        if decisions := self._decisions(reading, anchor) if may_decide else []:
            yield from decisions
        elif acts["attempt"] >= ATTEMPT:
            phrases = phrases_of(reading.segments, self._head.tag(reading, anchor).tags)
            tried = next((p for p in phrases if p.field == "choice" and p.segment == anchor), None)
            yield composing.trial("attempt", reading, anchor, tried)
        elif acts["outcome"] >= OUTCOME and not segment.by_assistant:
            yield composing.trial("outcome", reading, anchor, None)

    def _decisions(self, reading: Reading, anchor: int) -> list[Finding]:
        acts, (phrases, tagging) = reading.acts[anchor], self._tagged(reading, anchor)
        retold = acts["retells"] >= RETELLS and acts["retells"] > acts["settles"]
        confidence = (
            acts["retells"] if retold else self._judge("decision", signals_of(reading, anchor, phrases, tagging))
        )
        if confidence < KEPT:
            return []
        groups = by_decision(phrases, anchor, reading.segments[anchor].encoded.text)
        return [replace(self._decision(reading, anchor, own, tagging, confidence), retold=retold) for own in groups]

    def _carried(self, reading: Reading, anchor: int, motion: motions.Motion) -> Iterator[Finding]:
        """A motion was worded to stand alone, so its own words are the statement."""
        segment = reading.segments[anchor]
        if motion.carried and segment.start == 0:
            found = self._decision(reading, anchor, *self._tagged(reading, anchor), _CARRIED)
            words = segment.encoded.text[motion.start :]
            yield replace(found, gist=replace(found.gist, statement=wording.plain(words))) if words else found

    def _tagged(self, reading: Reading, anchor: int) -> tuple[list[Phrase], Tagging]:
        tagging = self._head.tag(reading, anchor)
        return [p for p in phrases_of(reading.segments, tagging.tags) if _may_serve(p, reading, anchor)], tagging

    def _decision(
        self, reading: Reading, anchor: int, phrases: list[Phrase], tagging: Tagging, confidence: float
    ) -> Finding:
        judged = naming.rejudged(reading, anchor, phrases, tagging, self._judge)
        return composing.decision(reading, anchor, judged, _talk_around(reading, anchor, tagging), confidence)


def _may_serve(phrase: Phrase, reading: Reading, anchor: int) -> bool:
    """What another turn says in settling its own decision belongs to that one, unless it is being overturned."""
    is_another = reading.segments[phrase.segment].turn != reading.segments[anchor].turn
    return not is_another or reading.acts[phrase.segment]["settles"] < _SURELY or phrase.chance > _SURELY


def _talk_around(reading: Reading, anchor: int, tagging: Tagging) -> list[int]:
    """The segments on the decision's topic that say something and settle nothing, likeliest first."""
    return [
        number
        for number in sorted(tagging.on_topic, key=lambda number: -tagging.on_topic[number])
        if number != anchor and tagging.on_topic[number] >= _ON_TOPIC and reading.acts[number]["settles"] < SETTLES
        if len(content_words(reading.segments[number].encoded.text)) >= _TELLING_WORDS
    ]


def _passes(count: int) -> list[Window]:
    """Long turns can make far more segments than the head has learnt to read at once."""
    return [Window(0, count, range(count))] if count <= 2 * SIZE else list(windows(count))


def _add(finding: Finding, findings: list[Finding]) -> None:
    """Two people who agree to one thing, a turn or two apart, make one decision. The surer finding stays."""
    last = findings[-1] if findings else None
    if last and finding.turn - last.turn <= 3 and _says_the_same(last.gist, finding.gist):
        findings[-1] = max(last, finding, key=lambda found: found.confidence)
    else:
        findings.append(finding)


def _says_the_same(one: Gist, other: Gist) -> bool:
    if one.kind != other.kind or one.kind not in ("decision", "rejection"):
        return False
    first, second = (gist.choice or next((option.name for option in gist.rejected), None) for gist in (one, other))
    return bool(first and second and within_name(first, second))
