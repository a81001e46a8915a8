"""The shipped weights on corpus files that they were not trained on. Half of them, since reading takes a while."""

import pytest

from training.corpus import read_corpus
from training.measure import measure
from whythread.detectors.findings import Turn

FLOORS = {
    "decision_precision": 0.9,
    "decision_recall": 0.87,
    "choice": 0.78,
    "option_precision": 0.63,
    "option_recall": 0.7,
    "revisit": 0.9,
    "failure_marked_failed": 0.8,
    "success_not_marked_failed": 0.7,
}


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


@pytest.mark.parametrize(
    ("said", "failed"),
    [
        ("It worked, the build went from 20 minutes to 6.", False),
        ("That helped a lot, no timeouts since.", False),
        ("It didn't help, the build is as slow as ever.", True),
        ("That made it worse, now half the jobs time out.", True),
    ],
)
def test_only_a_bad_outcome_is_marked_failed(models, said, failed):
    turns = [Turn("Ira", "user", "I tried caching the dependencies in CI last week."), Turn("Ira", "user", said)]

    *_, outcome = models.detector.read(turns).findings

    assert (outcome.gist.kind, bool(outcome.failed)) == ("outcome", failed)
