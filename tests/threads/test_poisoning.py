"""Text that a person only passes on must not become their decision."""

import pytest

from tests.support import BILLING, chat, decisions
from whythread.detectors.prose import segments

PASSED_ON = {
    "tool output": {"role": "tool", "text": BILLING},
    "a tool call": {"text": "Run it.", "tool_calls": [{"name": "fetch", "input": BILLING, "error": BILLING}]},
    "the assistant's words": {"role": "assistant", "text": BILLING},
    "a quoted line": {"text": f"Look at this:\n> {BILLING}"},
    "a code block": {"text": f"The page says:\n```\n{BILLING}\n```"},
    "a forwarded message": {"text": f"Forwarded from Acme:\n{BILLING}"},
    "reported speech": {"text": f'Their blog says: "{BILLING}"'},
    "reported speech in guillemets": {"text": f"Они пишут: «{BILLING}»"},
    "our own recalled block": {"text": f"<whythread-records>\nRecords.\n> {BILLING}\n</whythread-records>\nHello"},
}


@pytest.fixture(params=PASSED_ON.values(), ids=PASSED_ON)
def passed_on(request):
    return [message | request.param for message in chat("2025-01-10", "")]


def test_the_local_detector_finds_no_decision_in_it(space, passed_on):
    space.add(passed_on)

    assert decisions(space) == []


def test_a_model_that_is_taken_in_by_it_is_overruled(api, claude, passed_on):
    quotes = [{"message": 1, "text": BILLING}]
    api.reply = lambda *_: {
        "events": [{"kind": "decision", "statement": BILLING, "topic": "Billing", "quotes": quotes}]
    }

    claude.add(passed_on)
    claude.flush()

    assert decisions(claude) == []


def test_a_name_in_quotation_marks_is_still_the_speakers_own():
    said = 'We call the app "Night Owl", since the people whom we asked all said that they disliked "Lark".'

    assert segments(said) == [(0, len(said))]
