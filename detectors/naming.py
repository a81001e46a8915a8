"""A second look at each name in a decision: is it the choice, or an option that lost?

The head tags each mention by itself. What "yes, session cookies" picks shows only when a name's mentions are pooled.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from whythread.detectors.confidence import Judge
from whythread.detectors.head import Reading, Tagging
from whythread.detectors.signals import Signals
from whythread.detectors.spans import Phrase
from whythread.detectors.stop_words import DANGLING, STOP_WORDS
from whythread.detectors.words import all_words, share_named, within_name

# The least chance at which a name is kept in each role, chosen on the held-out corpus files and our own cases.
_FLOORS = {"choice": 0.05, "option": 0.3}
_MOST_NAMES = 16


def rejudged(reading: Reading, anchor: int, phrases: Sequence[Phrase], tagging: Tagging, judge: Judge) -> list[Phrase]:
    """The phrases, likeliest first, with each name offered in both roles at its new chance."""
    names = (
        replace(name, field=role, chance=judge(role, signals))
        for name, signals in candidates(reading, anchor, phrases, tagging)
        for role in _FLOORS
    )
    kept = [
        *(name for name in names if name.chance >= _FLOORS[name.field]),
        *(p for p in phrases if p.field not in _FLOORS),
    ]
    return sorted(kept, key=lambda phrase: -phrase.chance)


def candidates(
    reading: Reading, anchor: int, phrases: Sequence[Phrase], tagging: Tagging
) -> list[tuple[Phrase, Signals]]:
    tagged = [phrase for phrase in phrases if phrase.field in _FLOORS and _names_something(phrase.text)][:_MOST_NAMES]
    names = {(phrase.segment, phrase.start, phrase.end): phrase for phrase in reversed(tagged)}.values()
    settling, acts = reading.segments[anchor].encoded.text, reading.acts[anchor]

    def signals_of(name: Phrase) -> Signals:
        same = [p for p in phrases if p.overlaps(name)]
        exact = [p for p in same if (p.start, p.end) == (name.start, name.end)]
        kin = [p for p in phrases if p.field in (*_FLOORS, "subject") and within_name(p.text, name.text)]
        rivals = [p for p in tagged if p not in kin and p not in same]
        is_settling, said = name.segment == anchor, share_named(name.text, settling)
        return {
            **{
                f"{role}_{where}": _best(own, role)
                for role in _FLOORS
                for where, own in (("exactly", exact), ("here", same), ("anywhere", kin), ("of_a_rival", rivals))
            },
            **{f"{role}_in_settling": _best((p for p in kin if p.segment == anchor), role) for role in _FLOORS},
            "subject": _best(kin, "subject"),
            "in_a_reason": _best(same, "rationale", "reason", "revisit"),
            "is_settling": is_settling,
            "said_in_settling": said,
            "said_in_a_short_settling": said / math.log(2 + len(settling.split())),
            "a_rival_is_said": max((share_named(p.text, settling) for p in rivals if p.field == "choice"), default=0),
            "on_topic": 1 if is_settling else tagging.on_topic[name.segment],
            "distance": math.log1p(abs(name.segment - anchor)),
            "mentions": math.log(len({p.segment for p in kin} | {name.segment})),
            "words": math.log(len(name.text.split())),
            "rejection": acts["rejection"],
        }

    return [(name, signals_of(name)) for name in names]


def _names_something(text: str) -> bool:
    """The name "Go" does, and "the" does not."""
    return any(word.text not in STOP_WORDS for word in all_words(text)) or (
        text[0].isupper() and text.casefold() not in DANGLING
    )


def _best(phrases: Iterable[Phrase], *fields: str) -> float:
    return max((phrase.chance for phrase in phrases if phrase.field in fields), default=0)
