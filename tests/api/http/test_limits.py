import json

import pytest

from tests.support import bearing, chat, make_key
from whythread.threads import limits, reading

(MESSAGE,) = chat("2025-01-10", "Hello")


def nested(depth):
    return (
        '{"messages": ['
        + json.dumps(MESSAGE)[:-1]
        + f', "tool_calls": [{{"name": "x", "input": {"[" * depth}{"]" * depth}}}]}}]}}'
    )


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (lambda: b" " * (limits.BODY_BYTES + 1), 413, "32 MB"),
        (lambda: json.dumps({"messages": [MESSAGE | {"text": "a" * (limits.MESSAGE_CHARS + 1)}]}), 400, "1000000 char"),
        (lambda: json.dumps({"messages": [MESSAGE] * (limits.MESSAGES_PER_BATCH + 1)}), 400, "10000 items"),
        (lambda: nested(limits.NESTING + 2), 400, "32 levels"),
        (lambda: nested(100_000), 400, "32 levels"),
    ],
    ids=["body", "message", "batch", "nesting", "deep nesting"],
)
def test_past_a_limit_the_refusal_names_it_and_nothing_is_stored(service, body, status, named):
    reply = service.api.post("messages", content=body(), headers={"content-type": "application/json"})

    assert (reply.status_code, named in reply.json()["detail"]) == (status, True), reply.text
    assert service.core.spaces() == []


def test_a_key_over_its_rate_waits_and_others_do_not(service, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_PER_MINUTE", 3)
    hasty, calm = (bearing(make_key(name, read="default")) for name in ("hasty", "calm"))

    *allowed, refused = [service.api.get("events", headers=hasty) for _ in range(4)]

    assert [reply.status_code for reply in (*allowed, refused)] == [200, 200, 200, 429]
    assert "3 requests a minute" in refused.json()["detail"]
    assert 0 < int(refused.headers["retry-after"]) <= 60
    assert service.api.get("events", headers=calm).status_code == 200


def test_a_full_backlog_refuses_messages_until_it_is_read(service, scope, monkeypatch):
    monkeypatch.setattr(limits, "BACKLOG", 2)
    later = {"messages": chat("2025-01-11", "Three")}
    with scope.holding("reading"):
        service.api.post("messages", json={"messages": chat("2025-01-10", "One", "Two")})
        refused = service.api.post("messages", json=later)
        assert "whythread_backlog_messages 2.0" in service.http.get("/metrics").text
    reading.catch_up(scope)

    assert (refused.status_code, refused.headers["retry-after"]) == (429, "60")
    assert "backlog" in refused.json()["detail"]
    assert service.api.post("messages", json=later).json()["accepted"] == 1
