import re

import anyio
import httpx2
import pytest
from mcp import Client as McpClient
from mcp.client.streamable_http import streamable_http_client

from tests.support import BILLING, bearing, chat, make_key, run, run_json, served, stored_text
from whythread import Client, Denied, NotFound

ROLES = ["read", "write", "review", "admin"]
API, WEB = "/v1/spaces/{space}", "/spaces/{space}"


def under(prefix, listed):
    return {f"{method} {prefix}{path}".removesuffix("/") for method, path in re.findall(r"(\w+) (/\S*)", listed)}


# Written out apart from the handlers, so that a new route has to be thought about twice.
NEEDS = {
    "nothing": {
        "GET /health",
        "POST /sign-in",
        "POST /sign-out",
        "GET /static/{file_path}",
        "HEAD /static/{file_path}",
    },
    "a key": {"GET /", "GET /reference", "GET /metrics", "GET /openapi.json", "GET /v1/spaces", "POST /v1/recall"}
    | {"GET /schema/openapi.json", "GET /schema", "GET /schema/{path}", "POST /mcp"},
    "read": under(
        API,
        """GET /messages GET /reread GET /usage GET /threads GET /threads/{thread} GET /events GET /events/{event}
        POST /recall GET /index POST /check GET /events/{event}/chain GET /events/{event}/dependents GET /objections
        GET /graph GET /dreams GET /suggestions GET /preferences GET /changes""",
    )
    | under(
        WEB,
        """GET / GET /threads/{thread} GET /threads/{thread}/graph GET /events/{event} GET /conversation GET /history
        GET /review GET /backlog""",
    ),
    "write": under(API, "POST /messages POST /flush POST /threads POST /events PATCH /events/{event} POST /end-task")
    | under(
        WEB,
        """GET /new-event POST /new-event GET /events/{event}/edit POST /events/{event}/edit
        POST /events/{event}/verdict GET /import POST /import""",
    ),
    "review": under(
        API,
        """PATCH /threads/{thread} POST /threads/{thread}/merge POST /threads/{thread}/split POST /dreams
        POST /suggestions/accept POST /suggestions/decline POST /changes/{change}/revert""",
    )
    | under(WEB, "GET /threads/{thread}/arrange POST /threads/{thread}/arrange POST /revert POST /review"),
    "admin": under(API, "POST /reread PATCH /preferences POST /forget POST /readmit"),
}
TOOLS = {
    "recall": ("read", {"query": "Why?"}),
    "check": ("read", {"text": "MongoDB?"}),
    "threads": ("read", {}),
    "show": ("read", {"thread": "Jobs"}),
    "record": ("write", {"statement": "We use RQ", "topic": "Jobs"}),
    "next_stretch": ("write", {}),
    "report_findings": ("write", {"ticket": "none", "events": []}),
}


def routes_of(app):
    for route in app.routes:
        for method in route.methods - {"OPTIONS"} or {"POST"}:
            yield f"{method} {route.path_format}"


def outcome(service, route, key, space="team"):
    method, path = route.split()
    headers = (bearing(key) if key else {}) | {"accept": "application/json, text/event-stream"}
    reply = service.http.request(method, re.sub(r"{\w+}", "x", path.replace("{space}", space)), headers=headers)
    refusals = {"unidentified": reply.status_code == 401, "denied": "needs the role" in reply.text}
    refusals["absent"] = reply.status_code == 404 and "no space" in reply.text
    assert reply.status_code < 500, route
    return next((name for name, happened in refusals.items() if happened), "let in")


def with_tools(service, key, conversation):
    async def connected():
        async with (
            httpx2.AsyncClient(headers=bearing(key), trust_env=False) as http,
            McpClient(streamable_http_client(f"{service.url}/mcp", http_client=http)) as client,
        ):
            return await conversation(client)

    return anyio.run(connected)


def test_every_route_and_tool_with_every_role(service, memory):
    memory.space("team").open_thread("Jobs")
    keys = {role: make_key(role, **{role: "team"}) for role in ROLES}
    stranger = make_key("stranger", admin="elsewhere")
    assert set(routes_of(service.app)) == set().union(*NEEDS.values())

    for needs, route in ((needs, route) for needs, routes in NEEDS.items() for route in routes):
        for nobody in (None, "wt_wrong"):
            assert outcome(service, route, nobody) == ("let in" if needs == "nothing" else "unidentified"), route
        assert outcome(service, route, stranger) == ("absent" if needs in ROLES else "let in"), route
        for role, key in keys.items():
            is_enough = needs not in ROLES or ROLES.index(role) >= ROLES.index(needs)
            assert outcome(service, route, key) == ("let in" if is_enough else "denied"), (route, role)

    async def call_all(client):
        assert {tool.name for tool in (await client.list_tools()).tools} == set(TOOLS)
        replies = {name: await client.call_tool(name, given | {"space": "team"}) for name, (_, given) in TOOLS.items()}
        return {name: reply.content[0].text for name, reply in replies.items()}

    assert all("no space 'team'" in text for text in with_tools(service, stranger, call_all).values())
    for role, key in keys.items():
        denied = {name for name, text in with_tools(service, key, call_all).items() if "needs the role" in text}
        assert denied == {name for name, (needs, _) in TOOLS.items() if ROLES.index(needs) > ROLES.index(role)}


def test_a_hidden_space_looks_like_one_that_does_not_exist(service, memory):
    memory.space("secret").record("We close the Leeds office")
    headers = bearing(make_key("bot", admin="team"))

    hidden, missing = (service.http.get(f"/v1/spaces/{name}/events", headers=headers) for name in ("secret", "nobody"))

    assert (hidden.status_code, hidden.text) == (404, missing.text.replace("nobody", "secret"))
    for path in ("/v1/spaces", "/", "/health", "/metrics"):
        assert "secret" not in service.http.get(path, headers=headers).text
    assert service.http.get("/?space=secret", headers=headers).status_code == 404


def test_one_assistant_recalls_across_its_three_spaces(service, memory):
    for name, choice in {"org": "Oracle", "team": "MySQL", "mine": "SQLite", "board": "Sybase"}.items():
        memory.space(name).record(f"The {name} database is {choice}", topic="Database", choice=choice)
    memory.space("team").add(chat("2025-01-10", "The database is slow today."))
    key = make_key("assistant", read="org", write="team", admin="mine")

    with Client(service.url, key=key) as client:
        recalled = client.recall("Which database do we use?")
        client.space("team").record("Backups run nightly")
        with pytest.raises(Denied, match="needs the role write in the space 'org'"):
            client.space("org").record("Backups run nightly")
        with pytest.raises(NotFound):
            client.recall("Which database?", spaces=["org", "board"])
        change = client.space("team").history()[0]

    assert {(e.space, e.choice) for e in recalled.events} == {("org", "Oracle"), ("team", "MySQL"), ("mine", "SQLite")}
    assert [passage.space for passage in recalled.passages] == ["team"]
    assert (change.who, change.key) == ("assistant", run_json("keys", "list")["items"][0]["id"])
    told = with_tools(service, key, lambda client: client.call_tool("recall", {"query": "Which database do we use?"}))
    assert re.findall(r"\(space: (\w+)\)", told.content[0].text).count("org") == 1
    assert "Sybase" not in told.content[0].text


def test_a_key_is_shown_once_and_revoking_the_last_opens_nothing(service, home):
    key = run("keys", "create", "laptop", "--read", "*").stdout.strip()
    assert service.api.get("events", headers=bearing(key)).status_code == 200
    assert key not in stored_text(home) + run("keys", "list", "--json").output
    assert "already a key" in run("keys", "create", "laptop", "--read", "x", status=2).stderr

    run("keys", "revoke", "laptop")

    refused = [service.api.get("events", headers=headers) for headers in (bearing(key), {})]
    assert [(reply.status_code, reply.headers["www-authenticate"]) for reply in refused] == [(401, "Bearer")] * 2


def test_the_owners_commands_go_on_using_the_service(service, space):
    space.add(chat("2025-01-10", BILLING))
    key = make_key("bot", read="elsewhere")

    assert "Postgres" in run("why", "Why not MongoDB?").output
    measured = service.http.get("/metrics", headers=bearing(key)).text
    assert 'route="/v1/spaces/{space}/recall",status="200"' in measured


def test_on_another_address_a_key_is_needed_before_any_is_made():
    with served("--host", "0.0.0.0") as (_, client):
        assert client.get("events").status_code == 401
        headers = bearing(make_key("bot", read="default")) | {"host": "memory.example"}
        assert client.get("events", headers=headers).status_code == 200


def test_a_reviewer_cannot_bring_old_preferences_back(service, space):
    space.prefer(version=0, keep_messages_days=1)
    space.prefer(version=1, keep_messages_days=None)

    reply = service.api.post(
        f"changes/{space.history()[0].id}/revert", headers=bearing(make_key("r", review="default"))
    )

    assert (reply.status_code, space.preferences().keep_messages_days) == (403, None)
