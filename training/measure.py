"""Measures the local detector on the held-out corpus files: `python -m training.measure`."""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from training.corpus import Story, Talk, read_corpus
from training.encodings import KeepingEncoder
from training.histories import turns_of
from whythread.detectors.confidence import load_judge
from whythread.detectors.findings import Finding
from whythread.detectors.head import WEIGHTS, Head
from whythread.detectors.local import LocalDetector
from whythread.detectors.words import share_named


@dataclass
class Scores:
    hits: Counter[str] = field(default_factory=Counter)
    tries: Counter[str] = field(default_factory=Counter)

    def count(self, figure: str, hit: object) -> None:
        self.hits[figure] += bool(hit)
        self.tries[figure] += 1

    def __getitem__(self, figure: str) -> float:
        return self.hits[figure] / self.tries[figure]


def measure(detector: LocalDetector, stories: list[Story]) -> Scores:
    scores = Scores()
    for story in stories:
        for talk in story.talks:
            findings = detector.read(turns_of(talk)).findings
            _score(talk, findings, scores)
            if story.fully_marked:
                _score_verdicts(talk, findings, scores)
    return scores


def _score(talk: Talk, findings: list[Finding], scores: Scores) -> None:
    waiting = {number for line in talk.lines for number in line.acts.get("settles", [])}
    for finding in findings:
        acts = talk.lines[finding.turn].acts
        if finding.gist.kind in ("attempt", "outcome"):
            scores.count("trial_precision", "attempt" in acts or "outcome" in acts)
        elif not finding.retold:
            number = next((n for act in ("settles", "proposes") for n in acts.get(act, []) if n in waiting), None)
            scores.count("decision_precision", number)
            scores.count(f"right_at_confidence_from_{min(int(finding.confidence * 5), 4) / 5}", number)
            if number:
                waiting.remove(number)
                scores.count("decision_recall", True)
                _score_fields(talk, number, finding, scores)
    for _ in waiting:
        scores.count("decision_recall", False)
    for turn, line in enumerate(talk.lines):
        if "attempt" in line.acts or "outcome" in line.acts:
            scores.count("trial_recall", any(finding.turn == turn for finding in findings))


def _score_verdicts(talk: Talk, findings: list[Finding], scores: Scores) -> None:
    for finding in findings:
        acts = talk.lines[finding.turn].acts
        if finding.gist.kind == "outcome" and "outcome" in acts:
            figure = "failure_marked_failed" if "failed" in acts else "success_not_marked_failed"
            scores.count(figure, bool(finding.failed) == ("failed" in acts))


def _score_fields(talk: Talk, number: int, finding: Finding, scores: Scores) -> None:
    gist = finding.gist
    marked = [(s.mark, line.text[s.start : s.end]) for line in talk.lines for s in line.spans if s.decision == number]
    given = {
        "c": ("choice", [gist.choice]),
        "t": ("subject", [gist.subject]),
        "v": ("revisit", [gist.revisit_if]),
        "r": ("option_recall", [option.name for option in gist.rejected]),
        "b": ("reason", [option.reason for option in gist.rejected]),
        "w": ("rationale", [gist.rationale, *(option.reason for option in gist.rejected)]),
    }
    for mark, text in marked:
        figure, found = given[mark]
        scores.count(figure, any(_matches(text, one) for one in found))
    for option in gist.rejected:
        scores.count("option_precision", any(mark == "r" and _matches(text, option.name) for mark, text in marked))


def _matches(label: str, found: str | None) -> bool:
    return found is not None and share_named(label, found) >= 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    weights = parser.parse_args().weights
    detector = LocalDetector(KeepingEncoder(), Head(weights), load_judge(weights))
    scores = measure(detector, [story for story in read_corpus() if story.held_out])
    for figure in sorted(scores.tries):
        print(f"{figure:26}{scores[figure]:5.2f}  {scores.hits[figure]}/{scores.tries[figure]}")


if __name__ == "__main__":
    main()
