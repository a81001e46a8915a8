import json

import pytest

from whythread import InvalidInput


def node(parent, role, *parts, time=1_700_000_000, **fields):
    content = {"content_type": "text", "parts": list(parts)}
    return {"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content, **fields}}


def export(id_="c1", **fields):
    mapping = {
        "root": {"parent": None, "message": None},
        "s": node("root", "system", "You are helpful"),
        "q": node("s", "user", {"asset_pointer": "file"}, "Which database?", time=None),
        "old": node("q", "assistant", "An answer that was regenerated"),
        "call": node("q", "assistant", "print(1)", recipient="python"),
        "out": node("call", "tool", "1"),
        "a": node("out", "assistant", "Postgres.\ue200cite\ue202turn0\ue201"),
    }
    return {
        "id": id_,
        "title": "Databases",
        "create_time": 1_699_999_000,
        "current_node": "a",
        "mapping": mapping,
    } | fields


@pytest.mark.parametrize("content", [export(), [export()], [export(current_node=None)]])
def test_only_the_visible_messages_of_the_shown_branch_are_read(load, content):
    result, messages = load(content)

    assert result.messages == 2
    assert [(m.id, m.role, m.text) for m in messages] == [
        ("q", "user", "Which database?"),
        ("a", "assistant", "Postgres."),
    ]


def test_null_titles_and_times_are_read_and_a_broken_chat_is_named(load):
    timeless = export("c3", create_time=None, mapping={"q": node(None, "user", "Hello", time=None)})

    result, messages = load([export(title=None), {"id": "c2", "mapping": 7}, timeless])

    assert (result.messages, result.skipped) == (3, 1)
    assert result.problems == ["export chat 2: mapping: Input should be a valid dictionary"]
    assert [message.undated for message in messages] == [False, False, True]


def test_a_file_that_is_cut_short_stores_nothing(load, space):
    with pytest.raises(InvalidInput, match="cut short"):
        load(json.dumps([export(), export("c2")])[:-40])

    assert space.history() == []
