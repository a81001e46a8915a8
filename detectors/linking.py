"""Seven tiny trained models that say how events, threads and free text bear on each other. Each gives chances."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whythread.detectors.encoder import Floats
from whythread.detectors.head import WEIGHTS, logit, sigmoid
from whythread.detectors.meaning import Meaning
from whythread.detectors.profile import Profile
from whythread.detectors.quantities import meets_threshold
from whythread.detectors.signals import Comparer, Signals, Stance, with_margins

# Takes a model's name and its rows. Training passes one that collects the rows, so both sides see the same signals.
Scorer = Callable[[str, Sequence[Signals]], list[float]]

# To name an option is not to propose it. How much the head's doubt of that counts; chosen on the held-out files.
_SUGGESTS_POWER = 0.3


@dataclass(frozen=True)
class Barred:
    """An option that stands rejected by `event`, and what stands chosen in its thread."""

    event: Profile
    option: Meaning
    held: Sequence[Meaning]


class Linker:
    def __init__(self, comparer: Comparer, score: Scorer) -> None:
        self.comparer = comparer
        self._score = score

    @classmethod
    def load(cls, weights: Path = WEIGHTS) -> "Linker":
        with np.load(weights / "linking.npz") as stored:
            arrays = dict(stored)
        return cls(Comparer(arrays["centre"], arrays["projection"], arrays["filing"]), scorer(arrays))

    def same_topic(self, new: Profile, threads: Sequence[Sequence[Profile]], *, nearby: Sequence[bool]) -> list[float]:
        """`nearby` says of each thread whether it has an event in the new one's conversation."""
        rows = [
            self.comparer.event_and_thread(new, thread) | {"nearby": near}
            for thread, near in zip(threads, nearby, strict=True)
        ]
        return self._chances("same_topic", rows, new.whole, threads, "centre", "whole_soft", "mean_heading")

    def supersedes(
        self, new: Profile, earlier: Sequence[Profile], *, nearby: Sequence[bool], together: Sequence[bool]
    ) -> list[float]:
        """`earlier` are standing decisions, and `together` says of each whether it is on the new one's thread."""
        rows = [
            self.comparer.succession(new, old) | {"nearby": near, "together": on_thread}
            for old, near, on_thread in zip(earlier, nearby, together, strict=True)
        ]
        return self._chances(
            "supersedes", rows, new.whole, [[old] for old in earlier], "whole_topical", "drops_choice_cosine"
        )

    def given_its_wording(self, supersedes: float, replaces: float) -> float:
        """The chance of a supersession, once the chance that the decision is worded as a change is known."""
        return self._score("worded", [worded(supersedes, replaces)])[0]

    def about(self, text: Meaning, threads: Sequence[Sequence[Profile]], *, chat: float) -> list[float]:
        """`chat` is the chance that the text is small talk."""
        rows = [self.comparer.text_and_thread(text, thread) | {"chat": chat**0.5} for thread in threads]
        return self._chances("about", rows, text, threads, "centre", "whole_soft")

    def answers(self, question: Meaning, events: Sequence[Profile], *, superseded: Sequence[bool]) -> list[float]:
        rows = [
            self.comparer.text_and_event(question, event) | {"superseded": gone}
            for event, gone in zip(events, superseded, strict=True)
        ]
        ranked_by = ("whole_cosine", "whole_topical", "whole_soft", "whole_hard", "best_part")
        return self._chances("answers", rows, question, [[event] for event in events], *ranked_by)

    def proposes(self, text: Meaning, stance: Stance, barred: Sequence[Barred]) -> list[float]:
        rows = [self.comparer.proposal(text, stance, one.event, one.option, one.held) for one in barred]
        ranked_by = ("option_soft", "option_topical", "offer_option", "whole_topical")
        chances = self._chances("proposes", rows, text, [[one.event] for one in barred], *ranked_by)
        return [chance * stance.acts["suggests"] ** _SUGGESTS_POWER for chance in chances]

    def meets(self, news: Meaning, events: Sequence[Profile]) -> list[float]:
        """Whether the news may have met each event's revisit condition. A number that falls short has not."""
        chances = self._score("meets", [self.comparer.condition(news, event) for event in events])
        short = (meets_threshold(news.text, event.gist.revisit_if or "") is False for event in events)
        return [0.0 if falls_short else chance for chance, falls_short in zip(chances, short, strict=True)]

    def _chances(
        self, model: str, rows: Sequence[Signals], text: Meaning, rivals: Sequence[Sequence[Profile]], *ranked_by: str
    ) -> list[float]:
        """Each row is judged against its rivals too."""
        apart = self.comparer.apart_from_the_crowd(text, rivals) if rows else []
        joined = [row | more for row, more in zip(rows, apart, strict=True)]
        return self._score(model, with_margins(joined, *ranked_by, "own_best"))


def worded(supersedes: float, replaces: float) -> Signals:
    """Both chances as log odds. An event stores `replaces` to a tenth, so its 0 and 1 are not certainties."""
    odds = logit(np.array([supersedes, np.clip(round(replaces, 1), 0.02, 0.98)]))
    return dict(zip(("supersedes", "replaces"), odds.tolist(), strict=True))


def scorer(arrays: Mapping[str, Floats]) -> Scorer:
    """Each model is one hidden layer, or none, over its signals, taken in the order of their stored names."""

    def score(model: str, rows: Sequence[Signals]) -> list[float]:
        if not rows:
            return []
        names = arrays[f"{model}.signals"].tolist()
        values = np.array([[row[name] for name in names] for row in rows], np.float32)
        if f"{model}.w1" in arrays:
            values = np.maximum(values @ arrays[f"{model}.w1"] + arrays[f"{model}.b1"], 0)
        logits = values @ arrays[f"{model}.w2"] + arrays[f"{model}.b2"]
        chances: list[float] = sigmoid(logits).tolist()
        return chances

    return score
