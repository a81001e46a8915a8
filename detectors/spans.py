"""Turns tokens' tag chances into phrases, and phrases into a decision's fields."""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from whythread.detectors.encoder import Encoded, Floats
from whythread.detectors.head import FIELDS
from whythread.detectors.head_inputs import Segment
from whythread.detectors.prose import sentences
from whythread.detectors.stop_words import DANGLING
from whythread.detectors.words import Word, all_words, content_words, same_name, within_name

# The least chance at which a phrase is kept, chosen on the held-out corpus files. Names get a second look.
_FLOORS = {"choice": 0.08, "rationale": 0.2, "option": 0.1, "reason": 0.2, "revisit": 0.2, "subject": 0.2}
_NAMES = ("choice", "option", "subject")
_SURE_CHOICE = 0.8
# An option is the choice in other words if most of its words start as the choice's do. Stemmers miss foreign names.
_MOSTLY, _ROOT_LETTERS = 0.6, 6
# An option is dropped that is this much less likely than the best, or nearly as likely to be the subject.
_BESIDE_THE_BEST, _SUBJECT_ODDS = 0.25, 0.35
_EDGES = " \t\n,;:.!?—–-*_`\"'«»“”„"


@dataclass(frozen=True)
class Phrase:
    """`start` and `end` are places in the segment's text."""

    field: str
    segment: int
    start: int
    end: int
    text: str
    chance: float

    @property
    def place(self) -> tuple[int, int]:
        return self.segment, self.start

    def overlaps(self, other: "Phrase") -> bool:
        return self.segment == other.segment and self.start < other.end and other.start < self.end


@dataclass
class Fields:
    choice: Phrase | None = None
    rationale: Phrase | None = None
    revisit: Phrase | None = None
    subject: Phrase | None = None
    rejected: list[tuple[Phrase, Phrase | None]] = field(default_factory=list)

    @property
    def phrases(self) -> list[Phrase]:
        options = (phrase for pair in self.rejected for phrase in pair)
        return [phrase for phrase in (self.choice, self.subject, self.rationale, *options, self.revisit) if phrase]


def phrases_of(segments: Sequence[Segment], tags: Mapping[int, Floats]) -> list[Phrase]:
    """Every phrase worth considering, likeliest first."""
    found = [phrase for number, chances in tags.items() for phrase in _phrases(number, segments[number], chances)]
    return sorted(found, key=lambda phrase: -phrase.chance)


def by_decision(phrases: list[Phrase], anchor: int, text: str) -> list[list[Phrase]]:
    """A segment settles several decisions when several of its sentences each have a sure choice of their own."""
    choices = [p for p in phrases if p.field == "choice" and p.segment == anchor and p.chance > _SURE_CHOICE]
    starts: dict[int, Phrase] = {}
    for start, end in sentences(text):
        inside = next((choice for choice in choices if start <= choice.start < end), None)
        if inside and not any(within_name(inside.text, other.text) for other in starts.values()):
            starts[start] = inside
    if len(starts) < 2:
        return [phrases]
    cuts = [(anchor, start) for start in list(starts)[1:]]
    return [[phrase for phrase in phrases if bisect(cuts, phrase.place) == n] for n in range(len(starts))]


def fields_of(phrases: list[Phrase], rejection: float) -> Fields:
    """`rejection` is the chance that the decision only turns something down, and chooses nothing."""

    def of(name: str) -> list[Phrase]:
        return [phrase for phrase in phrases if phrase.field == name]

    choice = max(of("choice"), key=lambda p: p.chance - _against(p, of("option")), default=None)
    if choice and rejection > 0.35 + choice.chance / 2:
        choice = None
    options = [p for p in of("option") if not (choice and _repeats(p, choice)) and not _outdone(p, of("subject"))]
    best = max((option.chance for option in options), default=0)
    options = [p for p in options if p.chance > _BESIDE_THE_BEST * best and not _is_the_subject(p, of("subject"))]
    if not choice and not options:
        options = of("choice")[:1]
    names: list[Phrase] = []
    for option in options:
        if not any(within_name(option.text, name.text) for name in names):
            names.append(option)
    taken = [*names, *([choice] if choice else [])]
    subject = next((p for p in of("subject") if not any(_covers(other, p) for other in taken)), None)
    rationale = next((p for p in of("rationale") if not _outdone(p, of("reason"))), None)
    reasons = [reason for reason in of("reason") if not (rationale and reason.overlaps(rationale))]
    rejected = [
        (name, next((r for r in reasons if within_name(_blamed(r, options).text, name.text)), None)) for name in names
    ]
    if not rationale and not names:
        rationale = next(iter(reasons), None)
    rejected.sort(key=lambda pair: pair[0].place)
    return Fields(choice, rationale, next(iter(of("revisit")), None), subject, rejected)


def _against(choice: Phrase, options: list[Phrase]) -> float:
    return max((option.chance for option in options if option.overlaps(choice)), default=0) / 2


def _repeats(option: Phrase, choice: Phrase) -> bool:
    """ "Cloudflare" is not turned down by choosing "Cloudflare in front", unless the wording insists."""
    if option.overlaps(choice) or same_name(option.text, choice.text):
        return True
    chosen, own = ({word.text[:_ROOT_LETTERS] for word in content_words(name.text)} for name in (choice, option))
    is_reworded = len(own & chosen) > _MOSTLY * len(own)
    return (is_reworded or within_name(option.text, choice.text)) and option.chance < _SURE_CHOICE


def _is_the_subject(option: Phrase, subjects: list[Phrase]) -> bool:
    return any(
        subject.chance > option.chance * _SUBJECT_ODDS and same_name(subject.text, option.text) for subject in subjects
    )


def _outdone(phrase: Phrase, rivals: list[Phrase]) -> bool:
    return any(rival.overlaps(phrase) and rival.chance > phrase.chance for rival in rivals)


def _covers(name: Phrase, subject: Phrase) -> bool:
    return same_name(name.text, subject.text) and name.chance > subject.chance


def _blamed(reason: Phrase, options: list[Phrase]) -> Phrase:
    """The option that a reason speaks against: the one named last before it, best of all in its own segment."""

    def distance(option: Phrase) -> tuple[bool, bool, int, int]:
        apart = abs(option.segment - reason.segment)
        return apart > 0, option.place > (reason.segment, reason.end), apart, abs(option.start - reason.start)

    return min(options, key=distance)


def word_chances(encoded: Encoded, tags: Floats) -> tuple[list[Word], Floats, NDArray[np.bool_]]:
    """Each word, its chance of lying in each field, and whether it opens a phrase of that field."""
    words = list(all_words(encoded.text))
    owns = encoded.tokens_of(words)
    begins, goes_on = tags[:, 1::2], tags[:, 2::2]
    inside = owns @ (begins + goes_on) / np.maximum(owns.sum(axis=1, keepdims=True), 1)
    return words, inside, (begins - goes_on)[owns.argmax(axis=1)] > 0.15


def _phrases(number: int, segment: Segment, tags: Floats) -> Iterator[Phrase]:
    text = segment.encoded.text
    words, inside, opens = word_chances(segment.encoded, tags)
    for column, name in enumerate(FIELDS):
        for first, last in _runs(inside[:, column], opens[:, column], _FLOORS[name]):
            while last > first and words[last].text in DANGLING and name in _NAMES:
                last -= 1
            start, end = _whole(text, words[first].start, words[last].end)
            yield Phrase(name, number, start, end, text[start:end], float(inside[first : last + 1, column].mean()))


def _runs(chances: Floats, opens: NDArray[np.bool_], floor: float) -> Iterator[tuple[int, int]]:
    """Grow each peak over the neighbours that are nearly half as likely, up to where another phrase opens."""
    free = np.ones(len(chances), bool)
    for peak in np.argsort(-chances, kind="stable").tolist():
        if chances[peak] < floor:
            return
        if not free[peak]:
            continue
        fits = free & (chances > 0.4 * chances[peak])
        first = last = peak
        while first > 0 and fits[first - 1] and not (opens[first] and chances[first - 1] < 0.9 * chances[peak]):
            first -= 1
        while last + 1 < len(chances) and fits[last + 1] and not opens[last + 1]:
            last += 1
        is_a_tail = not free[max(first - 1, 0) : last + 2].all() and chances[peak] < 0.5
        if not is_a_tail:
            yield first, last
        free[first : last + 1] = False


def _whole(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen to the spaces around, so that "Node.js" and "$4.50" stay whole, then drop the punctuation at the edges."""
    low, high = start, end
    while low > max(start - 20, 0) and not text[low - 1].isspace() and text[low - 1].isascii():
        low -= 1
    while high < min(end + 20, len(text)) and not text[high].isspace() and text[high].isascii():
        high += 1
    phrase = text[low:high]
    edges = _EDGES + ("" if phrase.count("(") == phrase.count(")") and phrase[0] != "(" else "()")
    return min(start, high - len(phrase.lstrip(edges))), max(end, low + len(phrase.rstrip(edges)))
