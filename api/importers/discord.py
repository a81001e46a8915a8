"""DiscordChatExporter's JSON, a channel to a file. System entries read like speech, and are left out by their type."""

import re
from collections.abc import Iterator
from typing import Any

from whythread.api.importers.source import Format, Hints, Item, Loose, Source, each, message, numbered
from whythread.threads.requests import ChatMessage

_SPEECH = ("Default", "Reply", "0", "19")
_SYSTEM = re.compile(r"\d+|Call|(?:Recipient|Channel|Guild|Thread|Poll)[A-Z][A-Za-z]+")


class _Author(Loose):
    id: str | None = None
    name: str
    nickname: str | None = None
    isBot: bool = False


class _Message(Loose):
    id: str
    type: str = "Default"
    timestamp: str | None = None
    content: str | None = None
    author: _Author


def _read(source: Source, hints: Hints) -> Iterator[Item]:
    channel = next(source.json_items("channel.id"), source.name)

    def convert(record: object) -> list[Any]:
        said = _Message.model_validate(record)
        if said.type not in _SPEECH and not _SYSTEM.fullmatch(said.type):
            raise ValueError(f"the type {said.type[:40]!r} is not known")
        return message(
            ChatMessage,
            conversation=f"discord {channel}",
            id=said.id,
            speaker=said.author.nickname or said.author.name,
            person=said.author.id,
            role="assistant" if said.author.isBot else "user",
            time=said.timestamp or hints.date,
            text=said.content or "" if said.type in _SPEECH else "",
        )

    return each(numbered("message", source.json_items("messages.item")), convert)


FORMAT = Format("Discord", lambda source: source.is_json_with("guild", "channel", "messages"), _read)
