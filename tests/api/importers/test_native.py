import json

import pytest

from tests.support import BILLING, chat
from whythread import InvalidInput

MESSAGES = chat("2025-01-01", "Tom: Привет", BILLING)
LINES = "\n".join(json.dumps(message, ensure_ascii=False) for message in MESSAGES)


@pytest.mark.parametrize(
    "content",
    [
        MESSAGES,
        {"messages": MESSAGES},
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        json.dumps(MESSAGES).encode("utf-16"),
    ],
    ids=["list", "body", "lines", "windows", "utf-16"],
)
def test_our_own_messages(load, content):
    result, messages = load(content)

    assert (result.messages, result.events) == (2, 1)
    assert [message.text for message in messages] == ["Привет", BILLING]


def test_importing_again_adds_nothing(load):
    load(MESSAGES)

    again, _ = load(LINES)

    assert (again.messages, again.events, again.duplicates, again.batch) == (2, 0, 2, None)


def test_a_document_with_an_unknown_field_is_refused_whole(load, space):
    with pytest.raises(InvalidInput, match="export message 2: txet: unknown field"):
        load([MESSAGES[0], MESSAGES[1] | {"txet": "x"}])

    assert space.history() == []


def test_a_bad_line_is_skipped_with_its_place(load):
    result, _ = load(LINES.replace("\n", "\n{broken\n"))

    assert (result.messages, result.skipped) == (2, 1)
    assert result.problems[0].startswith("export line 2: ")


@pytest.mark.parametrize(
    ("content", "cause"), [("", "is empty"), ('{"a": 1}', "known: .*ChatGPT"), (bytes(range(256)), "no known")]
)
def test_an_unknown_format_names_the_known_ones(load, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        load(content)
