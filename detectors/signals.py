"""What the linking models see: cosines and word matches between events, threads and free text."""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from whythread.detectors import novelty
from whythread.detectors.encoder import WIDTH, Floats, unit
from whythread.detectors.meaning import Meaning, Overlap, overlap, word_vectors
from whythread.detectors.profile import Profile
from whythread.detectors.quantities import meets_threshold
from whythread.detectors.words import alike, same_name

Signals = dict[str, float]

# A crowd of two says little about what is usual, so its centre is drawn toward that of all talk.
_STRANGERS = 3
# Where the head marks no word as put forward, all count alike.
_ANY_WORD = 0.03


@dataclass(frozen=True)
class Stance:
    """How a text treats what it names: its acts, and each word's chance of being put forward and of being put down."""

    acts: Mapping[str, float]
    words: Sequence[tuple[str, float, float]]


class Comparer:
    """`projection` keeps the directions of a topic vector that tell topics apart, and damps those of style. `filing`
    turns it into the heading that a person would file it under, so that a replica and a partition meet at "database".
    """

    def __init__(self, centre: Floats, projection: Floats, filing: Floats) -> None:
        self._centre = centre.astype(np.float32)
        self._projection = projection.astype(np.float32)
        self._filing = filing.astype(np.float32)
        self.topical = functools.lru_cache(4096)(self._topical)
        self._heading = functools.lru_cache(4096)(lambda m: unit((unit(m.topic) - self._centre) @ self._filing))
        self._parts = functools.lru_cache(2048)(lambda event: np.array([self.topical(part) for part in event.parts]))
        # Several models ask about the same pair in turn.
        self.events = functools.lru_cache(64)(self._events)
        self.text_and_event = functools.lru_cache(64)(self._text_and_event)

    def project(self, topics: Floats) -> Floats:
        return unit((unit(topics) - self._centre) @ self._projection)

    def apart_from_the_crowd(self, text: Meaning, groups: Sequence[Sequence[Profile]]) -> list[Signals]:
        """In a bakery everything is about baking. These cosines are of what is left when that much is taken away."""
        wholes = [text, *(event.whole for group in groups for event in group)]
        rows = [Signals(crowd=math.log(len(wholes))) for _ in groups]
        ends = np.cumsum([len(group) for group in groups], dtype=int)
        for name, vectors in (
            ("own", [unit(m.topic) - self._centre for m in wholes]),
            ("own_topical", map(self.topical, wholes)),
            ("own_heading", map(self._heading, wholes)),
        ):
            stacked = np.array(list(vectors))
            left = unit(stacked - stacked.sum(axis=0) / (len(wholes) + _STRANGERS))
            cosines = (left[1:] @ left[0]).tolist()
            for row, group, end in zip(rows, groups, ends.tolist(), strict=True):
                own = cosines[end - len(group) : end]
                row |= {f"{name}_best": max(own), f"{name}_mean": sum(own) / len(own)}
        return rows

    def _events(self, new: Profile, old: Profile) -> Signals:
        both, parts = bool(new.subject and old.subject), self._parts(new) @ self._parts(old).T
        return {
            "best_parts": float(parts.max()),
            "mean_parts": float(parts.max(axis=1).mean()),
            "subject_in_old": float((self._parts(old) @ self.topical(new.subject)).max()) if new.subject else 0,
            "subject_in_new": float((self._parts(new) @ self.topical(old.subject)).max()) if old.subject else 0,
            **self._texts("whole", new.whole, old.whole),
            "heading": float(self._heading(new.whole) @ self._heading(old.whole)),
            **_overlap("back", old.whole, new.whole),
            **self._texts("subjects", new.subject, old.subject),
            "both_subjects": both,
            "subjects_clash": both and max(_within(new.subject, old.whole), _within(old.subject, new.whole)) < 0.3,
            "new_subject_said": _within(new.subject, old.whole),
            "old_subject_said": _within(old.subject, new.whole),
            **self._names("choices", [new.choice], [old.choice]),
            **self._names("drops_choice", new.options, [old.choice]),
            **self._names("revives_option", [new.choice], old.options),
            **self._names("options", new.options, old.options),
            "old_choice_said": _within(old.choice, new.whole),
            "old_name_said": max((_within(name, new.whole) for name in old.names), default=0),
            "new_name_said": max((_within(name, old.whole) for name in new.names), default=0),
        }

    def succession(self, new: Profile, old: Profile) -> Signals:
        return self.events(new, old) | {
            "new_rejects": new.gist.kind == "rejection",
            "old_rejects": old.gist.kind == "rejection",
            "same_subject": bool(new.subject and old.subject and same_name(new.subject.text, old.subject.text)),
            "new_has_options": bool(new.options),
            "old_has_choice": bool(old.choice),
        }

    def event_and_thread(self, new: Profile, thread: Sequence[Profile]) -> Signals:
        signals = self._over(new.whole, thread, [self.events(new, old) for old in thread])
        signals["quotes"] = math.log(len(new.parts))
        return signals | {"has_subject": bool(new.subject), "is_trial": new.gist.kind in ("attempt", "outcome")}

    def _text_and_event(self, text: Meaning, event: Profile) -> Signals:
        return {
            "best_part": float((self._parts(event) @ self.topical(text)).max()),
            "best_part_cosine": max(part.cosine(text) for part in event.parts),
            **self._texts("whole", text, event.whole),
            "heading": float(self._heading(text) @ self._heading(event.whole)),
            **self._texts("subject", event.subject, text),
            **self._texts("choice", event.choice, text),
            "has_subject": bool(event.subject),
            "has_choice": bool(event.choice),
            "option_said": max((_within(option, text) for option in event.options), default=0),
            "option_cosine": max((option.cosine(text) for option in event.options), default=0),
            "event_words": math.log1p(len(event.whole.words)),
            "text_words": math.log1p(len(text.words)),
        }

    def text_and_thread(self, text: Meaning, thread: Sequence[Profile]) -> Signals:
        return self._over(text, thread, [self.text_and_event(text, event) for event in thread])

    def proposal(
        self, text: Meaning, stance: Stance, event: Profile, option: Meaning, held: Sequence[Meaning]
    ) -> Signals:
        """`held` is what stands chosen in the event's thread."""
        own = [word for word in option.words if not any(alike(word, w) for choice in held for w in choice.words)]
        named = [(up, down) for word, up, down in stance.words if any(alike(word, other) for other in option.words)]
        said = {word for word in own if any(alike(word, other) for other, _, _ in stance.words)}
        return {
            **self.text_and_event(text, event),
            **self._texts("option", option, text),
            "option_words": math.log1p(len(option.words)),
            "own_words_said": len(said) / len(own) if own else 0,
            "held_said": max((_within(choice, text) for choice in held), default=0),
            "nearer_than_held": option.cosine(text) - max((choice.cosine(text) for choice in held), default=0.2),
            **self._offer(text, stance, event, option, held),
            "option_part": self._nearest_part_naming(option, event, text),
            "choice_part": self._nearest_part_naming(event.choice, event, text),
            "has_reason": any(one.reason for one in event.gist.rejected if one.name == option.text),
            "was_abandoned": all(one.text != option.text for one in event.options),
            "rivals": math.log1p(len(event.gist.rejected)),
            **novelty.signals_of(text, {word: up for word, up, _ in stance.words}, event.whole, option),
            "put_forward": max((up for up, _ in named), default=0),
            "put_down": max((down for _, down in named), default=0),
            **_acts(stance.acts, "proposes", "settles", "rejection", "retells", "attempt", "outcome", "asks", "chat"),
        }

    def condition(self, text: Meaning, event: Profile) -> Signals:
        return {
            **self._texts("condition", event.revisit, text),
            **_overlap("news", text, event.revisit),
            "cosine": text.cosine(event.whole),
            "threshold_met": meets_threshold(text.text, event.gist.revisit_if or "") is True,
        }

    def _offer(
        self, text: Meaning, stance: Stance, event: Profile, option: Meaning, held: Sequence[Meaning]
    ) -> Signals:
        """Compares the words that the text puts forward, and not all of it, which is near whatever shares its topic."""
        chances = {word: up for word, up, _ in stance.words}
        weights = np.array([chances.get(word, 0) + _ANY_WORD for word in text.words], np.float32) * text.weights
        offer = self.project(weights @ word_vectors(text))

        def cosine(*names: Meaning | None) -> float:
            return max((float(offer @ self.topical(name)) for name in names if name), default=0)

        def match(*names: Meaning) -> float:
            known = np.concatenate([np.zeros((1, WIDTH), np.float32), *map(word_vectors, names)])
            return float(weights @ (word_vectors(text) @ known.T).max(axis=1) / max(weights.sum(), 1e-6))

        return {
            "offer_option": cosine(option),
            "offer_held": cosine(*held),
            "offer_subject": cosine(event.subject),
            "offer_in_option": match(option),
            "offer_in_held": match(*held),
            "offer_in_event": match(event.whole),
        }

    def _nearest_part_naming(self, name: Meaning | None, event: Profile, text: Meaning) -> float:
        """What was said around a name tells what it is."""
        naming = (part for part in event.parts if name and name.text in part.text)
        return max((float(self.topical(part) @ self.topical(text)) for part in naming), default=0)

    def _topical(self, meaning: Meaning) -> Floats:
        return self.project(meaning.topic)

    def _over(self, text: Meaning, thread: Sequence[Profile], pairs: list[Signals]) -> Signals:
        best = dict(zip(pairs[0], map(max, zip(*(pair.values() for pair in pairs), strict=True)), strict=True))
        centre = unit(np.sum([self.topical(event.whole) for event in thread], axis=0))
        return best | {
            "centre": float(centre @ self.topical(text)),
            "mean_topical": sum(pair["whole_topical"] for pair in pairs) / len(pairs),
            "mean_heading": sum(pair["heading"] for pair in pairs) / len(pairs),
            "mean_soft": sum(pair["whole_soft"] for pair in pairs) / len(pairs),
            "events": math.log(len(pairs)),
        }

    def _texts(self, name: str, wanted: Meaning | None, within: Meaning | None) -> Signals:
        return {
            f"{name}_cosine": wanted.cosine(within) if wanted and within else 0,
            f"{name}_topical": float(self.topical(wanted) @ self.topical(within)) if wanted and within else 0,
            **_overlap(name, wanted, within),
        }

    def _names(self, name: str, some: Iterable[Meaning | None], others: Sequence[Meaning | None]) -> Signals:
        pairs = [(one, other) for one in some for other in others if one and other]
        return {
            f"{name}_cosine": max((one.cosine(other) for one, other in pairs), default=0),
            f"{name}_hard": max((overlap(a, b).hard + overlap(b, a).hard for a, b in pairs), default=0) / 2,
        }


def with_margins(rows: Sequence[Signals], *names: str) -> list[Signals]:
    """Add how far each row leads its best rival, and the crowd, on the named signals."""
    widened = [dict(row) for row in rows]
    for name in names:
        ranked = [*sorted((row[name] for row in rows), reverse=True), *[0.1] * 5]
        crowd = sum(ranked[1:5]) / 4
        for row in widened:
            row[f"{name}_margin"] = row[name] - ranked[1 if row[name] == ranked[0] else 0]
            row[f"{name}_lead"] = row[name] - crowd
    return widened


def _overlap(name: str, wanted: Meaning | None, within: Meaning | None) -> Signals:
    return dict(zip(_overlap_names(name), overlap(wanted, within), strict=True))


@functools.cache
def _overlap_names(name: str) -> list[str]:
    return [f"{name}_{part}" for part in Overlap._fields]


def _within(wanted: Meaning | None, within: Meaning | None) -> float:
    return overlap(wanted, within).soft


def _acts(acts: Mapping[str, float], *names: str) -> Signals:
    return {f"act_{name}": acts[name] ** 0.5 for name in names}
