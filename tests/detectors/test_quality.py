"""The shipped weights on corpus files that they were not trained on. Half of them, since reading takes a while."""

import pytest

from training.corpus import read_corpus
from training.measure import measure
from whythread.detectors.findings import Turn

FLOORS = {"decision_precision": 0.9, "decision_recall": 0.84, "choice": 0.73, "option_recall": 0.68, "revisit": 0.85}


def test_the_held_out_files(models):
    scores = measure(models.detector, [story for story in read_corpus() if story.held_out][::2])

    assert {figure: scores[figure] for figure, floor in FLOORS.items() if scores[figure] < floor} == {}


@pytest.mark.parametrize(
    "said",
    [
        "We decided against Kubernetes.",
        "I've decided to quit coffee.",
        "I decided to sell the car because I never drive it.",
        "Мы решили не заводить собаку.",
    ],
)
def test_the_plainest_wording_needs_no_rival_and_no_context(models, said):
    (finding,) = models.detector.read([Turn("Ira", "user", said)]).findings

    assert finding.gist.kind in ("decision", "rejection")


@pytest.mark.parametrize(
    ("said", "choice"), [("fine, sqlite then. one file, no server", "sqlite"), ("no to bierzemy Reacta", "Reacta")]
)
def test_a_terse_pick_needs_no_context(models, said, choice):
    (finding,) = models.detector.read([Turn("Ira", "user", said)]).findings

    assert finding.gist.choice == choice


@pytest.mark.parametrize(
    ("said", "rejected"),
    [
        ("For the newsletter we'll use Buttondown rather than Mailchimp, it's cheaper.", ["Mailchimp"]),
        ("The search index goes to Meilisearch, because Elasticsearch needs too much memory.", ["Elasticsearch"]),
    ],
)
def test_what_a_decision_is_about_is_not_listed_as_rejected(models, said, rejected):
    (finding,) = models.detector.read([Turn("Ira", "user", said)]).findings

    assert [option.name for option in finding.gist.rejected] == rejected
