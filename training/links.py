"""Fits the linking models, and measures them on the held-out files."""

import functools
import random
import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from training import projections
from training.corpus import FOLDS, Story
from training.forking import side_by_side
from training.histories import Entry, History, blurred, detected, recorded
from training.lessons import Lesson, Teacher
from whythread.detectors.encoder import Encoder, Floats
from whythread.detectors.linking import Scorer, scorer, worded
from whythread.detectors.local import LocalDetector
from whythread.detectors.meaning import Meaning
from whythread.detectors.profile import texts_of
from whythread.detectors.signals import Comparer

HIDDEN, MEMBERS, PENALTY = 12, 3, 0.3


def train(stories: list[Story], encoder: Encoder, detector: LocalDetector, seed: int, jobs: int) -> dict[str, Floats]:
    arrays, lessons = prepare(stories, encoder, detector, seed, jobs)
    return arrays | fit(lessons, {story.name for story in stories if story.held_out}, seed)


def fit(lessons: dict[str, list[Lesson]], held_out: set[str], seed: int) -> dict[str, Floats]:
    arrays: dict[str, Floats] = {}
    for model, taught in lessons.items():
        fitted = _fit([lesson for lesson in taught if lesson.story not in held_out], seed)
        arrays |= {f"{model}.{name}": array for name, array in fitted.items()}
        _report(model, [lesson for lesson in taught if lesson.story in held_out], scorer(arrays))
    # The head's reading of the wording is too good on its own training files, so this one is fitted on the others.
    unseen = (lesson for lesson in lessons["supersedes"] if lesson.story in held_out)
    taught = [_worded(lesson, lesson.replaces, scorer(arrays)) for lesson in unseen if lesson.replaces is not None]
    arrays |= {f"worded.{name}": array for name, array in _fit_linear(taught).items()}
    _report("worded", taught, scorer(arrays))
    return arrays


def prepare(
    stories: list[Story], encoder: Encoder, detector: LocalDetector, seed: int, jobs: int
) -> tuple[dict[str, Floats], dict[str, list[Lesson]]]:
    """The projections, and each model's lessons."""
    meaning = functools.cache(lambda text: Meaning.of(encoder.encode(text)))

    def meanings(texts: Sequence[str]) -> list[Meaning]:
        return [meaning(text) for text in texts]

    dice, found = random.Random(seed), side_by_side(lambda story: detected(story, detector), stories, jobs)
    histories = [*found, *map(recorded, stories), *(blurred(h, dice) for h in found if not h.story.held_out)]
    strangers = [_strangers(history, histories, dice) for history in histories]
    encoder.encode_all(text for history in histories for entry in history.entries for text in texts_of(entry.gist))
    fitting = [history for history in found if not history.story.held_out]
    filed = [(history.story.fold, topic) for history in fitting for topic in projections.topics_in(history, meanings)]

    def study(fold: int) -> dict[str, list[Lesson]]:
        """A projection flatters the files that it was fitted on, so each file's lessons use one fitted on others."""
        comparer = Comparer(**projections.fit([topic for own, topic in filed if own != fold]))
        teacher = Teacher(comparer, detector, meanings)
        for history, own in zip(histories, strangers, strict=True):
            if history.story.fold == fold:
                teacher.study(history, own)
        return teacher.lessons

    folds = side_by_side(study, range(FOLDS), jobs)
    lessons = {model: [lesson for fold in folds for lesson in fold[model]] for model in folds[0]}
    return projections.fit([topic for _, topic in filed]), lessons


def _strangers(history: History, histories: list[History], dice: random.Random) -> list[Entry]:
    topics = {word for label in history.story.labels.values() for word in label.topic.split()}
    drawn = (dice.choice(other.entries) for other in dice.sample(histories, 6) if other.entries)
    return [entry for entry in drawn if topics.isdisjoint(entry.topic.split())]


def _fit(lessons: list[Lesson], seed: int) -> dict[str, Floats]:
    """A few small networks, laid side by side as one, with the scaling of signals folded in."""
    given = [answer for lesson in lessons for answer in lesson.answers]
    values = np.concatenate([lesson.values for lesson in lessons])[[answer is not None for answer in given]]
    answers = [answer for answer in given if answer is not None]
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-3
    penalty = PENALTY * min(1, 5000 / len(answers))
    members = [
        MLPClassifier((HIDDEN,), alpha=penalty, learning_rate_init=3e-3, max_iter=30, random_state=seed + n)
        for n in range(MEMBERS)
    ]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for member in members:
            member.fit((values - mean) / spread, answers)
    first = np.hstack([member.coefs_[0] for member in members]) / spread[:, None]
    return {
        "signals": np.array(lessons[0].signals),
        "w1": first,
        "b1": np.hstack([member.intercepts_[0] for member in members]) - mean @ first,
        "w2": np.hstack([member.coefs_[1][:, 0] for member in members]) / MEMBERS,
        "b2": np.mean([member.intercepts_[1] for member in members], axis=0),
    }


def _worded(lesson: Lesson, replaces: float, score: Scorer) -> Lesson:
    """The likeliest rival of a lesson on supersession, beside the head's reading of the new decision's wording."""
    chance, answer = max(zip(score("supersedes", lesson.rows), lesson.answers, strict=True))
    row = worded(chance, replaces)
    return Lesson(lesson.story, tuple(row), np.array([list(row.values())], np.float32), [answer])


def _fit_linear(lessons: list[Lesson]) -> dict[str, Floats]:
    answers = [answer for lesson in lessons for answer in lesson.answers]
    model = LogisticRegression().fit(np.concatenate([lesson.values for lesson in lessons]), answers)
    return {"signals": np.array(lessons[0].signals), "w2": model.coef_[0], "b2": model.intercept_}


def _report(model: str, lessons: list[Lesson], score: Scorer) -> None:
    """At each threshold: calls with a right row that put it first, and calls with none that stay quiet."""
    tops = [
        (*max(zip(score(model, lesson.rows), map(bool, lesson.answers), strict=True)), True in lesson.answers)
        for lesson in lessons
        if True in lesson.answers or None not in lesson.answers
    ]
    wanted = sum(has_right for _, _, has_right in tops)
    print(f"{model}: {wanted} held-out calls with a right answer, {len(tops) - wanted} with none")
    for threshold in (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        caught = sum(right and chance >= threshold for chance, right, _ in tops) / wanted
        quiet = sum(not has_right and chance < threshold for chance, _, has_right in tops) / (len(tops) - wanted)
        print(f"  at {threshold:.2f}: caught {caught:.2f}, quiet {quiet:.2f}")
