"""The shipped weights on corpus files that they were not trained on. The floors lie a little under what they reach."""

from training.corpus import read_corpus
from training.measure import measure

FLOORS = {"decision_precision": 0.8, "decision_recall": 0.8, "choice": 0.72, "option_recall": 0.55, "revisit": 0.85}


def test_the_held_out_files(models):
    scores = measure(models.detector, [story for story in read_corpus() if story.held_out])

    assert {figure: scores[figure] for figure, floor in FLOORS.items() if scores[figure] < floor} == {}
