"""The official client, over both transports, set up as the manual says."""

import json
import os
from urllib.parse import urlsplit

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support import WHYTHREAD, chat, recipe


@pytest.fixture
def over_http(service):
    address = urlsplit(recipe("assistants.md", "MCP", "text").strip())
    return f"{service.url}{address.path}?{address.query}"


@pytest.fixture
def over_stdio():
    server = json.loads(recipe("assistants.md", "MCP", "json"))["mcpServers"]["whythread"]
    return StdioServerParameters(command=WHYTHREAD, args=server["args"], env=dict(os.environ))


def talk(server, conversation):
    async def connected():
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result.content
                return result.content[0].text

            await conversation(client, call)

    anyio.run(connected)


@pytest.mark.parametrize("transport", ["over_http", "over_stdio"])
def test_an_assistant_records_recalls_and_is_warned(request, transport, space):
    async def conversation(client, call):
        assert "return to it and decide on it" in client.instructions
        assert {"recall", "check", "record", "threads", "show"} <= {
            tool.name for tool in (await client.list_tools()).tools
        }
        rejected = [{"option": "MongoDB", "reason": "joins are painful"}]
        await call(
            "record", statement="Billing runs on Postgres", topic="Billing", choice="Postgres", rejected=rejected
        )

        assert "Ruled out: MongoDB (joins are painful)" in await call("recall", query="Why not MongoDB?")
        assert "Conflict: MongoDB" in await call("check", text="Let's move billing to MongoDB.")
        assert "Billing (open" in await call("threads")
        assert space.events()[0].id in await call("show", thread="Billing")
        assert "no thread 'Pets'" in await call("show", thread="Pets", fails=True)
        assert await call("threads", space="another") == "There are no threads yet."

    talk(request.getfixturevalue(transport), conversation)

    assert space.history()[0].source == "mcp"


def test_the_connected_assistant_catches_up_through_the_same_checks(over_http, space):
    space.add(chat("2025-01-01", "Tom: the blue van or the red one?", "heads it is"))
    found = {"kind": "decision", "statement": "The van is the blue one", "choice": "blue van", "topic": "Van"}

    async def conversation(client, call):
        assert "report_findings" in (await client.get_prompt("catch_up")).messages[0].content.text
        unread = json.loads(await call("next_stretch"))
        assert unread["stretch"]["new_messages"][1] == [2, "Ira", "heads it is"]
        events = [
            found | {"quotes": [{"message": 2, "text": quote}]} for quote in ("heads it is", "the blue, for sure")
        ]

        assert json.loads(await call("report_findings", ticket=unread["ticket"], events=events)) == {
            "kept": 1,
            "dropped": 1,
        }
        assert "no open ticket" in await call("report_findings", ticket=unread["ticket"], events=events, fails=True)
        assert json.loads(await call("next_stretch"))["ticket"] is None

    talk(over_http, conversation)

    assert [(event.choice, event.origin) for event in space.events()] == [("blue van", "assistant")]


def test_a_foreign_origin_is_refused(service):
    assert service.http.post("/mcp", json={}, headers={"origin": "https://evil.example"}).status_code == 403
