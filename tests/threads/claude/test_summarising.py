import pytest

from tests.fake_anthropic import Fails
from whythread.threads.dreaming import dream
from whythread.threads.requests import DreamRequest

GOOD = "We took up swimming and ruled out running, until the pool closes. The rest was routine."


@pytest.fixture
def diary(claude):
    fields = {"topic": "Health", "happened_at": "2020-01-01"}
    claude.record("Swim", choice="swimming", rejected=[{"option": "running"}], revisit_if="the pool closes", **fields)
    for number in range(29):
        claude.record(f"Routine entry {chr(0x430 + number)}", kind="note", **fields)
    return claude


def year(space):
    return next(summary.text for summary in space.show("Health").summaries if summary.period == "year")


def test_claude_writes_the_summaries_that_are_shown_once(api, diary):
    api.reply = lambda data: {"summary": GOOD} if "must_keep" in data else {"lessons": []}

    assert diary.dream().status == "done"
    diary.dream()

    assert (year(diary), len(api.calls)) == (GOOD, 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"summary": None}, "not the JSON"),
        ({"summary": GOOD.replace("running", "the other thing")}, "dropped"),
        ({"summary": GOOD.replace(", until the pool closes", "")}, "dropped"),
        (Fails(401), "refused the key"),
    ],
)
def test_a_bad_summary_is_refused_and_the_report_says_so(api, diary, reply, cause):
    api.reply = lambda _: reply
    events = diary.events()

    report = diary.dream()

    assert (report.status, len(events), diary.events()) == ("failed", 30, events)
    assert cause in report.text
    assert "Ruled out: running" in year(diary)


def test_an_event_added_while_the_model_writes_is_covered_by_the_next_dream(api, diary):
    def slow(_):
        diary.record("No sugar", topic="Health", happened_at="2020-01-01")
        return {"summary": GOOD}

    api.reply = slow
    diary.dream()
    diary.dream()

    assert "No sugar" in year(diary)


def test_the_night_uses_a_batch(api, diary):
    api.reply = lambda _: {"summary": GOOD}

    dream.dream(diary._scope, DreamRequest(), nightly=True)
    assert (len(api.batches), api.calls) == (1, [])

    diary.flush()
    assert year(diary) == GOOD
