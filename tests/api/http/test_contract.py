import time

import pytest

from tests.support import BILLING, chat

CONTRACT_FIELDS = {
    *("id", "thread", "kind", "status", "version", "statement", "choice", "rationale", "rejected", "revisit_if"),
    *("supersedes", "happened_at", "recorded_at", "author", "evidence"),
}


def problem(reply, status):
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert reply.json()["status"] == status
    return reply.json()["detail"]


def test_messages_in_threads_and_answers_out(service):
    receipt = service.api.post("messages?wait=true", json={"messages": chat("2025-03-03", BILLING)})
    assert receipt.json() == {"accepted": 1, "duplicates": 0}

    (event,) = service.api.get("events").json()["items"]
    assert event.keys() >= CONTRACT_FIELDS
    assert event["happened_at"] == "2025-03-03T09:00:00Z"
    assert event["evidence"] == [{"conversation": "2025-03-03", "message": "m1", "speaker": "Ira", "quote": BILLING}]
    assert service.api.post("dreams", json={"now": "2030-01-01T03:00:00Z"}).json()["summaries"] == 4
    thread = service.api.get(f"threads/{event['thread']}").json()
    assert {summary["period"] for summary in thread["summaries"]} == {"day", "week", "month", "year"}
    recalled = service.api.post("recall", json={"query": "Why Postgres for billing?"}).json()
    assert (recalled["answered"], recalled["events"][0]["id"], recalled["passages"][0]["id"]) == (
        True,
        event["id"],
        "m1",
    )


def test_the_worker_reads_what_nobody_waits_for(service):
    service.api.post("messages", json={"messages": chat("2025-03-03", BILLING)})

    while service.http.get("/health").json()["backlog"]:
        time.sleep(0.05)

    assert len(service.api.get("events").json()["items"]) == 1


def test_an_edit_that_lost_a_race_gets_409(service):
    event = service.api.post("events", json={"statement": "Jobs run on RQ"}).json()

    assert service.api.patch(f"events/{event['id']}", json={"version": 1, "choice": "RQ"}).json()["version"] == 2
    lost = service.api.patch(f"events/{event['id']}", json={"version": 1, "choice": "Huey"})
    assert "at version 2, not 1" in problem(lost, 409)


@pytest.mark.parametrize("path", ["events", "threads", "changes"])
def test_a_list_comes_whole_through_its_pages(service, path):
    for number in range(5):
        service.api.post("events", json={"statement": "Yes", "topic": f"Topic {number}", "happened_at": "2025-01-01"})

    ids, query = [], {"limit": 2}
    while query.get("cursor", True):
        page = service.api.get(path, params=query).json()
        ids += [item["id"] for item in page["items"]]
        query["cursor"] = page["next"]

    assert ids == [item["id"] for item in service.api.get(path).json()["items"]]
    assert len(set(ids)) == 5


def test_recall_takes_any_text(service):
    service.api.post("events", json={"statement": "The engine is in Rust", "rejected": [{"option": "C++"}]})

    for query in ["", " ", '"', "NEAR(a b) OR *", "\x00", "🙂", "数据库", "word " * 50_000]:
        assert service.api.post("recall", json={"query": query}).status_code == 200
    assert service.api.post("recall", json={"query": "why don't we use C++?"}).json()["answered"]


def test_bad_input_is_refused_by_name(service):
    api = service.api
    refusals = {
        "unknown query parameter 'thraed'": api.get("events?thraed=x"),
        "as_of: expected an ISO 8601 time": api.get("events?as_of=now"),
        "limit": api.get("threads?limit=201"),
        "cursor": api.get("threads?cursor=zzz"),
        "max_char: unknown field": api.post("recall", json={"query": "x", "max_char": 1}),
        "statement: Field required": api.post("events", json={}),
        "messages[0].role": api.post("messages", json={"messages": [chat("2025-01-01", "Hi")[0] | {"role": "boss"}]}),
        "JSON is malformed": api.post("events", content="{nope}"),
        "body": api.post("events", json=[1]),
        "nested": api.post("events", content="[" * 100_000),
    }

    for cause, reply in refusals.items():
        assert cause in problem(reply, 400)
    assert "no thread 'x'" in problem(api.get("threads/x"), 404)
    assert service.http.get("/v1/spaces").json()["items"] == []


def test_a_foreign_host_or_origin_is_refused(service):
    foreign = [
        {"origin": "https://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"host": "evil.example"},
    ]

    for headers in foreign:
        problem(service.api.post("events", content='{"statement": "x"}', headers=headers), 403)
        problem(service.http.get("/health", headers=headers), 403)
    assert service.api.post("events", json={"statement": "x"}, headers={"origin": service.url}).status_code == 201


def test_the_openapi_document_describes_every_route(service):
    paths = service.http.get("/openapi.json").json()["paths"]

    assert "/v1/spaces/{space}/recall" in paths
    assert all(operation["description"] for path in paths.values() for operation in path.values())
