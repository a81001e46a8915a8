import subprocess
import sys

import anthropic
import anyio
import pytest

import whythread
from tests.support import BILLING, EXAMPLES, recipe

PROMPT = "Should we move the invoices to MongoDB?"
CALL = {"model": "claude-sonnet-5-6", "max_tokens": 100, "messages": [{"role": "user", "content": PROMPT}]}


@pytest.fixture(autouse=True)
def polite(api):
    api.reply = lambda _: "You ruled that out."


def plain(space):
    return whythread.wrap(anthropic.Anthropic(), space, conversation="c").messages.create(**CALL).content[0].text


def streamed(space):
    with whythread.wrap(anthropic.Anthropic(), space, conversation="c").messages.stream(**CALL) as stream:
        return "".join(stream.text_stream)


def awaited(space):
    async def call():
        reply = await whythread.wrap(anthropic.AsyncAnthropic(), space, conversation="c").messages.create(**CALL)
        return reply.content[0].text

    return anyio.run(call)


def awaited_stream(space):
    async def call():
        client = whythread.wrap(anthropic.AsyncAnthropic(), space, conversation="c")
        events = await client.messages.create(**CALL, stream=True)
        return "".join([event.delta.text async for event in events if event.type == "content_block_delta"])

    return anyio.run(call)


@pytest.mark.parametrize("call", [plain, streamed, awaited, awaited_stream])
def test_a_call_gets_recall_first_and_is_recorded_after(api, space, history, call):
    assert call(space) == "You ruled that out."

    prompt, context = api.calls[0]["messages"][0]["content"]
    assert prompt["text"] == CALL["messages"][0]["content"] == PROMPT
    assert "Ruled out: MongoDB" in context["text"]
    assert [(message.role, message.text) for message in space.messages("c")] == [
        ("user", PROMPT),
        ("assistant", "You ruled that out."),
    ]


def test_each_request_starts_with_the_one_before_so_the_cache_holds(api, space, history):
    client, messages = whythread.wrap(anthropic.Anthropic(), space, conversation="c"), []
    for prompt in (PROMPT, "But why not MongoDB for invoices?", "And Kubernetes for hosting?"):
        messages.append({"role": "user", "content": prompt})
        reply = client.messages.create(**CALL | {"messages": messages, "system": "Be brief."})
        messages.append({"role": "assistant", "content": reply.content})

    first, second, third = api.calls
    assert (third["messages"][:3], second["messages"][:1], third["system"]) == (
        second["messages"],
        first["messages"],
        "Be brief.",
    )
    assert str(third).count("Ruled out: MongoDB") == str(third).count("Ruled out: Kubernetes") == 1
    assert len(space.messages("c")) == 6


def test_the_call_goes_ahead_when_the_memory_is_down(service):
    service.__exit__()

    assert plain(whythread.Client(service.url).space()) == "You ruled that out."


def test_the_manuals_recipe(api, history):
    exec(recipe("assistants.md", "The Anthropic SDK", "python"), {})

    assert "Ruled out: MongoDB" in str(api.calls[0])


def test_the_example_assistant_remembers_and_warns(api, space):
    api.reply = lambda _: "I suggest that we move billing to MongoDB."

    done = subprocess.run(
        [sys.executable, EXAMPLES / "assistant.py"], input=f"{BILLING}\n\n", capture_output=True, text=True, check=True
    )

    assert "You ruled out MongoDB" in done.stdout
