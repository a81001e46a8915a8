"""The shipped weights on corpus files that they were not trained on. Half of them, since reading takes a while."""

from training.corpus import read_corpus
from training.measure import measure

FLOORS = {"decision_precision": 0.88, "decision_recall": 0.82, "choice": 0.73, "option_recall": 0.6, "revisit": 0.85}


def test_the_held_out_files(models):
    scores = measure(models.detector, [story for story in read_corpus() if story.held_out][::2])

    assert {figure: scores[figure] for figure, floor in FLOORS.items() if scores[figure] < floor} == {}
