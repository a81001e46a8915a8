import json

import pytest

from tests.fake_anthropic import Fails
from tests.support import run
from whythread import InvalidInput


def options(space, text, **given):
    return [conflict.option for conflict in space.check(text, **given).conflicts]


def test_a_rejected_option_is_a_conflict_with_its_event_and_reason(space, history):
    (conflict,) = space.check("Let's move the invoices to MongoDB.").conflicts

    assert (conflict.event.id, conflict.option, conflict.reason) == (
        history["postgres"].id,
        "MongoDB",
        "reporting joins are painful",
    )


def test_what_was_abandoned_or_rejected_by_a_superseded_decision_still_conflicts(space, history):
    assert options(space, "Let's go back to RQ for the background jobs.") == ["RQ"]
    assert options(space, "I suggest Celery for the background jobs.") == ["Celery"]


def test_what_was_tried_and_failed_conflicts(space, history):
    tried = space.record("Tried melatonin for sleep", kind="attempt", choice="melatonin", topic="Sleep")
    assert options(space, "You could take melatonin to sleep better.") == []

    space.record("It only made me groggy", kind="outcome", failed=True, outcome_of=[tried.id])

    assert space.check("You could take melatonin to sleep better.").conflicts[0].reason == "It only made me groggy"


@pytest.mark.parametrize(
    "harmless",
    [
        "Let's add a retry policy to the Huey jobs.",
        "Let's use Postgres for the billing refunds too.",
        "Remove the leftover Celery imports.",
        "Let's order pizza on Friday.",
        "Their README says:\n> Let's move the invoices to MongoDB.",
        "",
    ],
)
def test_the_current_choice_another_topic_and_a_mere_mention_are_no_conflict(space, history, harmless):
    assert options(space, harmless) == []


def test_an_option_that_was_brought_back_is_no_conflict(space, history):
    space.record("Jobs move to Celery", choice="Celery", supersedes=[history["huey"].id])

    assert options(space, "I suggest Celery for the background jobs.") == []


def test_a_conflict_is_found_deep_in_a_draft_reply(space, history):
    filler = " ".join(f"Step {number} is to tidy the module and rerun the linter." for number in range(80))

    assert options(space, f"{filler} I recommend that we deploy on Kubernetes. {filler}") == ["Kubernetes"]


def test_news_that_passes_a_threshold_asks_for_a_revisit(space, history):
    assert [event.id for event in space.check("The team has grown to 15.").revisits] == [history["heroku"].id]
    assert space.check("The team has grown to 9.").revisits == []


def test_the_exit_status_tells_a_script(history):
    assert "MongoDB: reporting joins" in run("check", "Let's move the invoices to MongoDB.", status=1).output
    assert "No conflict" in run("check", "-", input="Let's order pizza.").output


def test_claude_judges_the_shortlist_and_the_local_verdict_covers_an_outage(api, space, claude, history):
    text = "Put the bills in a schemaless store."
    api.reply = lambda data: {
        "conflicts": [99, *(o["number"] for o in data["ruled_out"] if o["option"] == "MongoDB")],
        "revisits": [],
    }

    assert options(claude, text, judge=True) == ["MongoDB"]
    assert json.loads(api.calls[0]["messages"][0]["content"])["text"] == text

    api.script = [Fails(401)]
    assert claude.check(text, judge=True) == space.check(text)
    with pytest.raises(InvalidInput, match="Claude is off"):
        space.check(text, judge=True)


def test_a_new_option_of_the_same_kind_is_no_conflict(space, history):
    assert space.check("Let's try Dramatiq for the background jobs.").conflicts == []


@pytest.mark.parametrize("text", ["My last company had endless trouble with MongoDB.", "Why did we turn MongoDB down?"])
def test_to_mention_a_rejected_option_is_not_to_propose_it(space, history, text):
    assert space.check(text).conflicts == []
    assert [one.option for one in space.check("MongoDB would suit billing better.").conflicts] == ["MongoDB"]
