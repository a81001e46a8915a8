"""Claude.ai's `conversations.json`. Messages may be out of order, and share a time: the person's is then first."""

from collections.abc import Iterator
from typing import Any, Literal

from whythread.api.importers.source import Format, Hints, Item, Loose, Source, each, message, numbered


class _Message(Loose):
    uuid: str
    sender: Literal["human", "assistant"]
    created_at: str | None = None
    text: str | None = None
    content: list[dict[str, Any]] | None = None


class _Chat(Loose):
    uuid: str
    created_at: str | None = None
    chat_messages: list[Any]


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    chats = source.json_items("item" if source.head[0] == "[" else "")
    return each(numbered("chat", chats), lambda chat: _messages(_Chat.model_validate(chat), hints))


def _messages(chat: _Chat, hints: Hints) -> Iterator[Item]:
    def convert(record: object) -> list[Any]:
        said = _Message.model_validate(record)
        # `text` also holds stand-ins for tool blocks, so the blocks come first where there are any.
        blocks = [str(block.get("text") or "") for block in said.content or () if block.get("type") == "text"]
        speaker, role = ("User", "user") if said.sender == "human" else ("Claude", "assistant")
        time, text = said.created_at or chat.created_at or hints.date, "\n".join(blocks).strip() or said.text or ""
        return message(conversation=chat.uuid, id=said.uuid, speaker=speaker, role=role, time=time, text=text)

    items = each(numbered("message", chat.chat_messages), convert)
    return iter(sorted(items, key=lambda item: (str(getattr(item, "time", "")), getattr(item, "role", "") != "user")))


FORMAT = Format("Claude.ai", lambda source: source.is_json_with("chat_messages"), _read)
