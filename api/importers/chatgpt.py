"""ChatGPT's `conversations.json`: an array of chats, or one chat. Each is a tree, of which one branch is shown."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from whythread.api.importers.source import Format, Hints, Item, Loose, Source, each, message, numbered
from whythread.threads.digests import digest

_SPEAKERS = {"user": "User", "assistant": "ChatGPT"}
# Citations are wrapped in private-use characters, or in lenticular brackets.
_CITATION = re.compile("\ue200.*?\ue201|【[^】]*†[^】]*】")


class _Author(Loose):
    role: Literal["user", "assistant", "system", "developer", "tool"]


class _Content(Loose):
    parts: list[Any] | None = None


class _Message(Loose):
    id: str | None = None
    author: _Author
    create_time: float | None = None
    content: _Content | None = None
    recipient: str | None = None
    metadata: dict[str, Any] | None = None


class _Node(Loose):
    parent: str | None = None
    message: Any = None


class _Chat(Loose):
    id: str | None = None
    conversation_id: str | None = None
    create_time: float | None = None
    current_node: str | None = None
    mapping: dict[str, _Node]


def _recognises(source: Source) -> bool:
    return source.is_json_with("mapping|current_node")


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    chats = source.json_items("item" if source.head[0] == "[" else "")
    return each(numbered("chat", chats), lambda chat: _messages(_Chat.model_validate(chat), hints))


def _messages(chat: _Chat, hints: Hints) -> Iterator[Item]:
    branch = [(id_, node.message) for id_, node in _shown_branch(chat) if node.message]
    conversation = chat.conversation_id or chat.id or digest(next(iter(chat.mapping), ""), chat.create_time)
    times = (raw.get("create_time") for _, raw in branch if isinstance(raw, dict))
    clock = chat.create_time or next((time for time in times if isinstance(time, int | float) and time), None)

    def convert(node: tuple[str, Any]) -> list[Any]:
        nonlocal clock
        said = _Message.model_validate(node[1])
        if not _is_visible(said):
            return []
        # The tree gives the order. A missing time, or one that runs backwards, takes that of the message before.
        clock = max(said.create_time or 0, clock or 0) or None
        return message(
            conversation=conversation,
            id=said.id or node[0],
            speaker=_SPEAKERS[said.author.role],
            role=said.author.role,
            time=datetime.fromtimestamp(clock, UTC) if clock else hints.date,
            text=_text(said),
        )

    return each(numbered("message", branch), convert)


def _shown_branch(chat: _Chat) -> list[tuple[str, _Node]]:
    parents = {node.parent for node in chat.mapping.values()}
    leaves = [id_ for id_ in chat.mapping if id_ not in parents]
    at = chat.current_node if chat.current_node in chat.mapping else next(reversed(leaves), None)
    branch: dict[str, _Node] = {}
    while at is not None and at in chat.mapping and at not in branch:
        branch[at] = chat.mapping[at]
        at = branch[at].parent
    return list(reversed(branch.items()))


def _is_visible(said: _Message) -> bool:
    hidden = (said.metadata or {}).get("is_visually_hidden_from_conversation")
    return said.author.role in _SPEAKERS and said.recipient in (None, "all") and not hidden


def _text(said: _Message) -> str:
    if not said.content:
        return ""
    parts = (part.get("text") if isinstance(part, dict) else part for part in said.content.parts or ())
    return _CITATION.sub("", "\n".join(part for part in parts if isinstance(part, str)))


FORMAT = Format("ChatGPT", _recognises, _read)
