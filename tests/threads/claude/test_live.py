"""The one test that reaches the live API, and costs a few cents: `WHYTHREAD_LIVE_KEY=sk-… pytest -m live`."""

import os

import pytest

from tests.support import chat
from whythread import Memory

KEY = os.environ.get("WHYTHREAD_LIVE_KEY")


@pytest.mark.live
def test_claude_finds_a_decision_that_a_bare_assent_settles(monkeypatch):
    assert KEY, "set WHYTHREAD_LIVE_KEY to an Anthropic API key"
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    lines = [
        "Tom: mongo for billing?",
        "Maya: reports would hurt. postgres has transactions",
        "Tom: lunch?",
        "fine, maya's way",
    ]

    with Memory(detector="claude") as memory:
        memory.space().add(chat("2025-01-01", *lines))
        assert memory.space().flush().problem is None
        (event,) = memory.space().events(kind="decision")

    assert (event.origin, event.choice.lower()[:8], event.rejected[0].option.lower()[:5]) == (
        "claude",
        "postgres",
        "mongo",
    )
